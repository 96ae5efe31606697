// Runs the plans that `code.rs` writes, for one joint or curve. A whole workgroup takes the same branches.

@group(0) @binding(1) var<storage> plans: array<u32>;

const SAMPLE = 0u;
const PIN = 1u;
const CLEAR = 2u;
const COPY = 3u;
const BLEND = 4u;
const ADD = 5u;
const AVERAGE = 6u;

const NONE = 0xffffffffu;

var<private> poses: array<Local, SLOTS>;

// An array stays in registers only if every index is a constant, as it is once these loops are unrolled.
fn pose_in(slot: u32) -> Local {
    var pose = poses[0];
    for (var other = 1u; other < SLOTS; other++) {
        if other == slot {
            pose = poses[other];
        }
    }
    return pose;
}

fn keep_pose(slot: u32, pose: Local) {
    for (var other = 0u; other < SLOTS; other++) {
        if other == slot {
            poses[other] = pose;
        }
    }
}

fn plan_float(at: u32) -> f32 {
    return bitcast<f32>(plans[at]);
}

fn plan_vector(at: u32) -> vec3f {
    return vec3f(plan_float(at), plan_float(at + 1u), plan_float(at + 2u));
}

// What the last of the operations from `span.x` up to `span.y` makes of an element of `skeleton`.
fn run_plan(span: vec2u, skeleton: u32, element: u32, is_joint: bool) -> Local {
    var pose: Local;
    var moment: Moment;
    var at = span.x;
    while at < span.y {
        let kind = plans[at] & 7u;
        let slot = (plans[at] >> 3u) & 15u;
        let operand = plans[at] >> 7u;
        switch kind {
            case SAMPLE: {
                let halves = plans[at + 1u] & 3u;
                var ticks = vec2u();
                if halves > 0u {
                    ticks = vec2u(plans[at + 3u], select(0u, plans[at + 2u + halves], halves > 1u));
                }
                moment = moment_of(operand, plans[at + 1u] >> 2u, plan_float(at + 2u), ticks);
                pose = sampled(moment, element);
                at += 3u + halves;
            }
            case PIN: {
                if is_joint && element == operand {
                    let turn = vec4f(plan_vector(at + 1u), plan_float(at + 4u));
                    pose = pinned(pose, moment, skeleton, element, turn, plan_vector(at + 5u));
                }
                at += 8u;
            }
            case CLEAR: {
                pose = Local(UNTURNED, vec3f(), vec3f(1.0));
                if operand == 0u {
                    pose = at_rest(skeleton, element);
                }
                at += 1u;
            }
            case COPY: {
                pose = pose_in(operand);
                at += 1u;
            }
            case ADD: {
                let weight = plan_float(at + 1u);
                let parts = select(1u, u32(weight) + 1u, weight > 1.0);
                pose = added(pose_in(slot), pose_in(operand), masked(at + 1u, element), parts);
                at += 3u;
            }
            case AVERAGE: {
                let layers = (operand >> 4u) & 511u;
                let share = average_share(at + 1u, layers, operand >> 13u, element);
                pose = blended(pose_in(slot), pose_in(operand & 15u), share);
                at += 1u + 2u * layers;
            }
            case BLEND, default: {
                let base = pose_in(slot);
                pose = pose_in(operand);
                let weight = masked(at + 1u, element);
                // Through a mask of ones and zeros, the CPU only chooses.
                if plan_float(at + 1u) != 1.0 || !is_hard(plans[at + 2u]) {
                    pose = blended(base, pose, weight);
                } else if weight == 0.0 {
                    pose = base;
                }
                at += 3u;
            }
        }
        keep_pose(slot, pose);
    }
    return pose;
}

fn at_rest(skeleton: u32, element: u32) -> Local {
    let at = skeleton + 1u + 3u * element;
    return Local(asset_floats(at), asset_floats(at + 1u).xyz, asset_floats(at + 2u).xyz);
}

fn parent_of(skeleton: u32, joint: u32) -> u32 {
    return assets[skeleton + 2u + 3u * joint].w;
}

// The weight at `at` in the plan, times the mask that follows it.
fn masked(at: u32, element: u32) -> f32 {
    let mask = plans[at + 1u];
    if mask == NONE {
        return plan_float(at);
    }
    return plan_float(at) * bitcast<f32>(asset_word(4u * mask + 1u + element));
}

fn is_hard(mask: u32) -> bool {
    return mask != NONE && assets[mask].x != 0u;
}

// How far to blend towards number `own` of some layers, so that in the end each counts by its weight.
fn average_share(first: u32, layers: u32, own: u32, element: u32) -> f32 {
    var so_far = 0.0;
    var total = 0.0;
    for (var layer = 0u; layer < layers; layer++) {
        total += masked(first + 2u * layer, element);
        so_far = select(so_far, total, layer == own);
    }
    let weight = masked(first + 2u * own, element);
    return select(0.0, weight / (so_far + max(1.0 - total, 0.0)), weight > 0.0);
}

// Takes root motion out of a joint that has just been sampled. Its thread samples its few ancestors itself.
fn pinned(local: Local, moment: Moment, skeleton: u32, joint: u32, turn: vec4f, shift: vec3f) -> Local {
    var ancestor = parent_of(skeleton, joint);
    if ancestor == NONE {
        return Local(product(turn, local.rotation), shift + turned(turn, local.translation), local.scale);
    }
    var above = IDENTITY;
    while ancestor != NONE {
        above = composed(to_matrix(sampled(moment, ancestor)), above);
        ancestor = parent_of(skeleton, ancestor);
    }
    return moved_in_model_space(local, above, turn, shift);
}

