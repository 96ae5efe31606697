// One skin of one character, in this frame or the last. Its fields are private.
struct AnimPalette {
    footer: u32,
    matrices: u32,
    // In halves of a texel.
    curves: u32,
    is_past: bool,
}

// The character at `index` in its batch, and the skin with that number among the batch's.
fn anim_palette(index: u32, skin: u32) -> AnimPalette {
    let records = anim_present(0u);
    let offsets = anim_present(1u + skin);
    let own = records.x + (index - records.z) * records.y;
    let footer = own + records.y - 1u;
    // It may share an earlier character's.
    let record = own - anim_present(footer).z;
    return AnimPalette(footer, record + offsets.x, 2u * record + offsets.y, false);
}

// The three rows of a slot's matrix: `vec4f(point, 1.0) * matrix` moves a point into model space.
fn anim_joint(palette: AnimPalette, slot: u32) -> mat3x4f {
    let at = palette.matrices + 3u * slot;
    return mat3x4f(
        bitcast<vec4f>(anim_load(palette, at)),
        bitcast<vec4f>(anim_load(palette, at + 1u)),
        bitcast<vec4f>(anim_load(palette, at + 2u)),
    );
}

// The value of the skeleton's curve with this index.
fn anim_curve(palette: AnimPalette, curve: u32) -> f32 {
    return bitcast<f32>(anim_curve_entry(palette, curve).x);
}

// The index of the first curve after this one that is not zero. If there is none, it is past the last curve.
fn anim_next_curve(palette: AnimPalette, curve: u32) -> u32 {
    return curve + anim_curve_entry(palette, curve).y;
}

fn anim_curve_entry(palette: AnimPalette, curve: u32) -> vec2u {
    let at = palette.curves + curve;
    return anim_half(anim_load(palette, at >> 1u), at);
}

fn anim_half(texel: vec4u, number: u32) -> vec2u {
    return select(texel.xy, texel.zw, (number & 1u) == 1u);
}

