struct AnimPart {
    skin: u32,
    first_slot: u32,
    first_morph: u32,
    morph_count: u32,
    morph_table: u32,
    vertex_count: u32,
    // WebGL2 wants a multiple of 16 bytes.
    padding: vec2u,
}

// What skinning leaves alone. A mesh with no texture coordinates has zeros, and one with no colours is white.
struct AnimSurface {
    uv0: vec2f,
    uv1: vec2f,
    color: vec4f,
}

// The bound part's skin of the character at `index` in its batch.
fn anim_mesh_palette(index: u32) -> AnimPalette {
    return anim_palette(index, anim_part.skin);
}

// A vertex of the bound part, morphed and then skinned by all its influences, in model space.
fn anim_mesh_skin(palette: AnimPalette, vertex: u32) -> AnimVertex {
    let sets = anim_mesh(5u * vertex + 4u).zw;
    var rows = anim_blend(palette, anim_mesh_slots(sets.x), anim_mesh_floats(sets.x + 1u));
    for (var at = sets.x + 2u; at < sets.y; at += 2u) {
        rows += anim_blend(palette, anim_mesh_slots(at), anim_mesh_floats(at + 1u));
    }
    return anim_transform(rows, anim_mesh_morph(palette, vertex));
}

// The same with dual quaternions.
fn anim_mesh_skin_dual(palette: AnimPalette, vertex: u32) -> AnimVertex {
    let sets = anim_mesh(5u * vertex + 4u).zw;
    var blend = anim_dual_start(anim_mesh_morph(palette, vertex));
    for (var at = sets.x; at < sets.y; at += 2u) {
        blend = anim_dual_add(blend, palette, anim_mesh_slots(at), anim_mesh_floats(at + 1u));
    }
    return anim_dual_finish(blend);
}

// A vertex of the bound part, morphed but not skinned. Targets whose weight is zero are stepped over.
fn anim_mesh_morph(palette: AnimPalette, vertex: u32) -> AnimVertex {
    var morphed = anim_mesh_vertex(vertex);
    let blocks = (anim_part.vertex_count + 31u) >> 5u;
    let bit = 1u << (vertex & 31u);
    for (var morph = 0u; morph < anim_part.morph_count;) {
        let curve = anim_curve_entry(palette, anim_part.first_morph + morph);
        let weight = bitcast<f32>(curve.x);
        let number = morph * blocks + (vertex >> 5u);
        let block = anim_half(anim_mesh(anim_part.morph_table + (number >> 1u)), number);
        if weight != 0.0 && (block.x & bit) != 0u {
            let at = block.y + 3u * anim_count_bits(block.x & (bit - 1u));
            morphed.position += anim_mesh_floats(at).xyz * weight;
            morphed.normal += anim_mesh_floats(at + 1u).xyz * weight;
            morphed.tangent += anim_mesh_floats(at + 2u) * weight;
        }
        // A record that was never uploaded is all zeros.
        morph += max(curve.y, 1u);
    }
    return morphed;
}

// A vertex of the bound part as it was modelled. Its tangent is zero if the mesh has none.
fn anim_mesh_vertex(vertex: u32) -> AnimVertex {
    let at = 5u * vertex;
    return AnimVertex(anim_mesh_floats(at).xyz, anim_mesh_floats(at + 1u).xyz, anim_mesh_floats(at + 2u));
}

fn anim_mesh_surface(vertex: u32) -> AnimSurface {
    let at = 5u * vertex;
    let uv0 = vec2f(anim_mesh_floats(at).w, anim_mesh_floats(at + 1u).w);
    return AnimSurface(uv0, bitcast<vec2f>(anim_mesh(at + 4u).xy), anim_mesh_floats(at + 3u));
}

fn anim_mesh_slots(at: u32) -> vec4u {
    return anim_mesh(at) + anim_part.first_slot;
}

fn anim_mesh_floats(at: u32) -> vec4f {
    return bitcast<vec4f>(anim_mesh(at));
}

// WebGL2's GLSL has nothing for `countOneBits` to become.
fn anim_count_bits(bits: u32) -> u32 {
    let pairs = bits - ((bits >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return (((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
}

