// A workgroup writes one character's record, with a thread for each joint or curve. `feed.rs` lays out its tasks,
// and `assets/skin.rs` the rounds in which it takes the joints.

@group(0) @binding(2) var<storage, read_write> records: array<vec4u>;

const NO_CELL = 255u;
const INFINITY = vec4u(0x7f800000u);

// A matrix for each lane, and then those of earlier rounds that still have children to come.
var<workgroup> cells: array<mat3x4f, CELLS>;
// A curve for each lane, and then the one that follows them.
var<workgroup> curve_values: array<f32, LANES + 1u>;
var<workgroup> curve_gaps: array<u32, LANES + 1u>;

@compute @workgroup_size(LANES)
fn main(
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let skins = plans[1];
    for (var character = group.x; character < plans[0]; character += groups.x) {
        let task = 4u + 4u * skins + character * (1u + 2u * skins);
        let record = plans[task] >> 1u;
        // Backwards, since each curve says how far it is to the next that is not zero.
        var next_curve = vec2u();
        for (var later = skins; later > 0u; later--) {
            let skin = 4u * later;
            let skeleton = plans[skin + 1u];
            let span = vec2u(plans[task + 2u * later - 1u], plans[task + 2u * later]);
            write_palette(lane, span, skeleton, plans[skin], record + plans[skin + 2u]);
            next_curve = write_curves(lane, span, skeleton, 2u * record + plans[skin + 3u], next_curve);
        }
        if lane == 0u {
            records[record + plans[2] - 1u] = vec4u(record, plans[task] & 1u, 0u, 0u);
        }
    }
}

fn write_palette(lane: u32, span: vec2u, skeleton: u32, skin: u32, palette: u32) {
    for (var number = 0u; number < assets[skin].x; number++) {
        let this_round = assets[skin + 1u + number];
        let own = assets[skin + this_round.x + min(lane, this_round.y - 1u)];
        var model = to_matrix(run_plan(span, skeleton, own.x & 0xffffu, true));
        // Each jump doubles the stretch of ancestors that a matrix includes.
        for (var jump = 0u; jump < this_round.z; jump++) {
            cells[lane] = model;
            workgroupBarrier();
            let above = extractBits(select(own.y, own.z, jump >= 4u), 8u * (jump & 3u), 8u);
            if above != NO_CELL {
                model = composed(cells[above], model);
            }
            workgroupBarrier();
        }
        if lane < this_round.y {
            if (own.x >> 16u) != NO_CELL {
                cells[own.x >> 16u] = model;
            }
            write_slots(model, skin, own.w, palette);
        }
    }
}

fn write_slots(model: mat3x4f, skin: u32, first: u32, palette: u32) {
    var slot = first;
    while slot != 0u {
        let at = skin + slot;
        let link = assets[at];
        let rows = composed(model, mat3x4f(asset_floats(at + 1u), asset_floats(at + 2u), asset_floats(at + 3u)));
        let bits = array(bitcast<vec4u>(rows[0]), bitcast<vec4u>(rows[1]), bitcast<vec4u>(rows[2]));
        // As on the CPU, a matrix that has overflowed is zero.
        let is_finite = all(max(max(bits[0] & INFINITY, bits[1] & INFINITY), bits[2] & INFINITY) < INFINITY);
        records[palette + 3u * link.x] = select(vec4u(), bits[0], is_finite);
        records[palette + 3u * link.x + 1u] = select(vec4u(), bits[1], is_finite);
        records[palette + 3u * link.x + 2u] = select(vec4u(), bits[2], is_finite);
        slot = link.y;
    }
}

// Writes curves from half-texel `start` on, given the entry that follows them, and returns their first entry.
fn write_curves(lane: u32, span: vec2u, skeleton: u32, start: u32, following: vec2u) -> vec2u {
    let counts = assets[skeleton];
    var next = following;
    for (var end = counts.y; end > 0u; end -= min(end, LANES)) {
        let count = min(end, LANES);
        let curve = end - count + min(lane, count - 1u);
        let value = run_plan(span, skeleton, counts.x + curve, false).translation.x;
        if lane < count {
            curve_values[lane] = value;
        }
        if lane == 0u {
            curve_values[count] = bitcast<f32>(next.x);
            curve_gaps[count] = next.y;
        }
        workgroupBarrier();
        if lane < count {
            var found = lane + 1u;
            while found <= count && curve_values[found] == 0.0 {
                found++;
            }
            curve_gaps[lane] = select(found, count + next.y, found > count) - lane;
        }
        workgroupBarrier();
        // Two curves share a texel, which only one thread may write.
        if lane < count && ((start + curve) & 1u) == 0u {
            records[(start + curve) >> 1u] = vec4u(curve_entry(lane), curve_entry(lane + 1u));
        }
        next = curve_entry(0u);
        workgroupBarrier();
    }
    return next;
}

fn curve_entry(lane: u32) -> vec2u {
    return vec2u(bitcast<u32>(curve_values[lane]), curve_gaps[lane]);
}
