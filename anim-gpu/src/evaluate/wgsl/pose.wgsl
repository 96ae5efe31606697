// The maths of one joint. It follows the CPU's kernels term for term, since their series are not exact.

// A joint's local transform. A curve is one too, with its value in `translation.x`.
struct Local {
    rotation: vec4f,
    translation: vec3f,
    scale: vec3f,
}

const UNTURNED = vec4f(0.0, 0.0, 0.0, 1.0);
const IDENTITY = mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0));

// Along the shorter arc, from the series of sin(tθ) / sin(θ) in cos(θ) - 1, and so not quite of unit length.
fn slerp(start: vec4f, end: vec4f, fraction: f32) -> vec4f {
    let cosine = dot(start, end);
    let x = abs(cosine) - 1.0;
    let t = vec2f(1.0 - fraction, fraction);
    let square = t * t;
    let first = t * (square - 1.0) * (1.0 / 3.0);
    let second = first * (square - 4.0) * (1.0 / 10.0);
    let third = second * (square - 9.0) * (1.0 / 21.0);
    let tail = third * (square - 16.0) * (1.8 / 36.0);
    let weights = t + x * (first + x * (second + x * (third + x * tail)));
    return start * weights.x + end * select(weights.y, -weights.y, cosine < 0.0);
}

fn renormalized(rotation: vec4f) -> vec4f {
    return rotation * (1.5 - 0.5 * dot(rotation, rotation));
}

fn product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn turned(rotation: vec4f, point: vec3f) -> vec3f {
    return point + 2.0 * cross(rotation.xyz, cross(rotation.xyz, point) + rotation.w * point);
}

fn blended(base: Local, layer: Local, weight: f32) -> Local {
    return Local(
        renormalized(slerp(base.rotation, layer.rotation, weight)),
        base.translation + (layer.translation - base.translation) * weight,
        base.scale + (layer.scale - base.scale) * weight,
    );
}

// The series only holds up to a weight of 1, so a larger one is applied in parts.
fn added(base: Local, layer: Local, weight: f32, parts: u32) -> Local {
    let part = slerp(UNTURNED, layer.rotation, weight / f32(parts));
    var rotation = base.rotation;
    for (var done = 0u; done < parts; done++) {
        rotation = renormalized(product(rotation, part));
    }
    let scale = base.scale * ((layer.scale - 1.0) * weight + 1.0);
    let limit = vec3f(1e18);
    return Local(rotation, clamp(base.translation + layer.translation * weight, -limit, limit), clamp(scale, -limit, limit));
}

// As in a palette, a `mat3x4f` holds the three rows of an affine matrix.
fn to_matrix(local: Local) -> mat3x4f {
    let q = local.rotation;
    let twice = 2.0 * q.xyz;
    let squares = q.xyz * twice;
    let pairs = q.yxx * twice.zzy;
    let w = q.w * twice;
    return mat3x4f(
        vec4f(vec3f(1.0 - squares.y - squares.z, pairs.z - w.z, pairs.y + w.y) * local.scale, local.translation.x),
        vec4f(vec3f(pairs.z + w.z, 1.0 - squares.x - squares.z, pairs.x - w.x) * local.scale, local.translation.y),
        vec4f(vec3f(pairs.y - w.y, pairs.x + w.x, 1.0 - squares.x - squares.y) * local.scale, local.translation.z),
    );
}

// Applies `inner`, and then `outer`.
fn composed(outer: mat3x4f, inner: mat3x4f) -> mat3x4f {
    return mat3x4f(
        inner * outer[0].xyz + vec4f(0.0, 0.0, 0.0, outer[0].w),
        inner * outer[1].xyz + vec4f(0.0, 0.0, 0.0, outer[1].w),
        inner * outer[2].xyz + vec4f(0.0, 0.0, 0.0, outer[2].w),
    );
}

// `local` after a turn and then a shift in model space, where `above` is its parent's model matrix.
fn moved_in_model_space(local: Local, above: mat3x4f, turn: vec4f, shift: vec3f) -> Local {
    let cofactors = mat3x3f(
        cross(above[1].xyz, above[2].xyz),
        cross(above[2].xyz, above[0].xyz),
        cross(above[0].xyz, above[1].xyz),
    );
    let volume = dot(above[0].xyz, cofactors[0]);
    if volume == 0.0 {
        return local;
    }
    let position = shift + turned(turn, vec4f(local.translation, 1.0) * above);
    let translation = cofactors * (position - UNTURNED * above) / volume;
    var axis = cofactors * turn.xyz / abs(volume);
    if dot(axis, axis) > 0.0 {
        axis = normalize(axis) * length(turn.xyz);
    }
    return Local(normalize(product(vec4f(axis, turn.w), local.rotation)), translation, local.scale);
}

