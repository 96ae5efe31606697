// Dual-quaternion skinning by four influences. The first must be the heaviest.
fn anim_skin_dual(palette: AnimPalette, slots: vec4u, weights: vec4f, vertex: AnimVertex) -> AnimVertex {
    return anim_dual_finish(anim_dual_add(anim_dual_start(vertex), palette, slots, weights));
}

// A vertex that is part of the way through dual-quaternion skinning. Its fields are private.
//
// Each joint's dual quaternion is taken about the vertex itself. For rigid joints that changes nothing, and it lets a
// scaled joint say where it puts the vertex without a pivot to scale about.
struct AnimDual {
    vertex: AnimVertex,
    real: vec4f,
    dual: vec4f,
    stretch: mat3x3f,
    heaviest: vec4f,
}

// For more than four influences: start, add each four, and finish.
fn anim_dual_start(vertex: AnimVertex) -> AnimDual {
    return AnimDual(vertex, vec4f(0.0), vec4f(0.0), mat3x3f(vec3f(0.0), vec3f(0.0), vec3f(0.0)), vec4f(0.0));
}

fn anim_dual_add(so_far: AnimDual, palette: AnimPalette, slots: vec4u, weights: vec4f) -> AnimDual {
    var blend = so_far;
    for (var place = 0u; place < 4u; place++) {
        let weight = weights[place];
        if weight != 0.0 {
            let rows = anim_joint(palette, slots[place]);
            let axes = anim_axes(rows);
            let turn = anim_rotation(axes);
            let unit = anim_quaternion(turn);
            blend.heaviest = select(blend.heaviest, unit, all(blend.heaviest == vec4f(0.0)));
            let rotation = unit * select(weight, -weight, dot(unit, blend.heaviest) < 0.0);
            let shift = vec4f(blend.vertex.position, 1.0) * rows;
            blend.real += rotation;
            blend.dual += vec4f(shift * rotation.w + cross(shift, rotation.xyz), -dot(shift, rotation.xyz));
            blend.stretch += transpose(turn) * axes * weight;
        }
    }
    return blend;
}

fn anim_dual_finish(blend: AnimDual) -> AnimVertex {
    let scale = inverseSqrt(dot(blend.real, blend.real));
    let real = blend.real * scale;
    let dual = blend.dual * scale;
    let position = real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz);
    let stretch = blend.stretch;
    let axes = mat3x3f(anim_rotate(real, stretch[0]), anim_rotate(real, stretch[1]), anim_rotate(real, stretch[2]));
    return anim_turn(axes, position, blend.vertex);
}

fn anim_rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// The rotation that keeps the X axis and the XY plane. A mirror is left to Z.
fn anim_rotation(axes: mat3x3f) -> mat3x3f {
    let x = anim_direction(axes[0], anim_direction(cross(axes[1], axes[2]), vec3f(1.0, 0.0, 0.0)));
    let any_square = normalize(cross(x, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(x.x) < 0.6)));
    let square = cross(x, axes[1]);
    // Of axes that are all but parallel, rounding would choose the plane.
    let z = anim_direction(select(vec3f(0.0), square, dot(square, square) > 1e-8 * dot(axes[1], axes[1])), any_square);
    return mat3x3f(x, cross(z, x), z);
}

// Each candidate is the quaternion times one of its own components, so the largest is the most exact.
fn anim_quaternion(turn: mat3x3f) -> vec4f {
    let x = turn[0];
    let y = turn[1];
    let z = turn[2];
    let by_x = vec4f(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y);
    let by_y = vec4f(by_x.y, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
    let by_z = vec4f(by_x.z, by_y.z, 1.0 - x.x - y.y + z.z, x.y - y.x);
    let by_w = vec4f(by_x.w, by_y.w, by_z.w, 1.0 + x.x + y.y + z.z);
    return normalize(select(select(by_w, by_z, by_z.z >= by_w.w), select(by_y, by_x, by_x.x >= by_y.y), z.z <= 0.0));
}

