fn anim_load(palette: AnimPalette, at: u32) -> vec4u {
    if palette.is_past {
        return anim_past(at);
    }
    return anim_present(at);
}

// The same skin, with its curves, in the frame before. For a character that was not there then, or has teleported,
// it is this frame's, so there is no motion.
fn anim_previous(palette: AnimPalette) -> AnimPalette {
    return AnimPalette(palette.footer, palette.matrices, palette.curves, anim_present(palette.footer).y != 0u);
}

