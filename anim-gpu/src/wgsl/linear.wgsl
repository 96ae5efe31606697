struct AnimVertex {
    position: vec3f,
    normal: vec3f,
    // With the bitangent's sign in `w`.
    tangent: vec4f,
}

// Linear-blend skinning by four influences.
fn anim_skin(palette: AnimPalette, slots: vec4u, weights: vec4f, vertex: AnimVertex) -> AnimVertex {
    return anim_transform(anim_blend(palette, slots, weights), vertex);
}

// Four influences' share of a vertex's matrix. For more, add these up. The slot of a zero weight is not read.
fn anim_blend(palette: AnimPalette, slots: vec4u, weights: vec4f) -> mat3x4f {
    return anim_weighted(palette, slots.x, weights.x) + anim_weighted(palette, slots.y, weights.y)
        + anim_weighted(palette, slots.z, weights.z) + anim_weighted(palette, slots.w, weights.w);
}

fn anim_weighted(palette: AnimPalette, slot: u32, weight: f32) -> mat3x4f {
    if weight == 0.0 {
        return mat3x4f(vec4f(0.0), vec4f(0.0), vec4f(0.0));
    }
    return anim_joint(palette, slot) * weight;
}

// A vertex through the three rows of any affine matrix. Its normal and tangent come out right under any scale, and of
// unit length unless the matrix flattens them, in which case they stay as they were.
fn anim_transform(rows: mat3x4f, vertex: AnimVertex) -> AnimVertex {
    return anim_turn(anim_axes(rows), vec4f(vertex.position, 1.0) * rows, vertex);
}

fn anim_axes(rows: mat3x4f) -> mat3x3f {
    return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

fn anim_turn(axes: mat3x3f, position: vec3f, vertex: AnimVertex) -> AnimVertex {
    // Cofactors give the inverse transpose with no inverse, but for the determinant's sign.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    let normal = anim_direction(cofactors * vertex.normal * handedness, vertex.normal);
    let tangent = anim_direction(axes * vertex.tangent.xyz, vertex.tangent.xyz);
    return AnimVertex(position, normal, vec4f(tangent, vertex.tangent.w * handedness));
}

fn anim_direction(vector: vec3f, otherwise: vec3f) -> vec3f {
    let square = dot(vector, vector);
    if square >= 1.17549435e-38 {
        return vector * inverseSqrt(square);
    }
    return otherwise;
}

