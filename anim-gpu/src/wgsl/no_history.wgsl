fn anim_load(palette: AnimPalette, at: u32) -> vec4u {
    return anim_present(at);
}

