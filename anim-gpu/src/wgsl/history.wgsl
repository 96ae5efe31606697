fn anim_load(palette: AnimPalette, at: u32) -> vec4u {
    if palette.is_past {
        return anim_past(at);
    }
    return anim_present(at);
}

// The same skin, with its curves, in the frame before. For a character that was not there then, or has teleported,
// it is this frame's, so there is no motion.
fn anim_previous(palette: AnimPalette) -> AnimPalette {
    let footer = anim_present(palette.footer);
    if footer.y == 0u || palette.is_past {
        return palette;
    }
    // It may have shared another record then.
    let shift = footer.z - anim_past(palette.footer).z;
    return AnimPalette(palette.footer, palette.matrices + shift, palette.curves + 2u * shift, true);
}

