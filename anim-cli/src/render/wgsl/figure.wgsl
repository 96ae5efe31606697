// Skinned surfaces. This follows the WGSL of `anim-gpu`, and a function `skin` that is one of its methods.

struct Material {
    color: vec4f,
    to_image: mat2x4f,
    cutoff: f32,
    uv_set: u32,
    has_texture: u32,
}

@group(3) @binding(0) var<uniform> material: Material;
@group(3) @binding(1) var base_image: texture_2d<f32>;
@group(3) @binding(2) var base_sampler: sampler;

struct Instance {
    @location(0) row_x: vec4f,
    @location(1) row_y: vec4f,
    @location(2) row_z: vec4f,
    @location(3) dye_and_shade: vec4f,
    @location(4) index: u32,
}

// At the centroid, since a triangle smaller than a pixel would otherwise have its colours extrapolated.
struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) @interpolate(perspective, centroid) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, instance: Instance) -> Pixel {
    let skinned = skin(anim_mesh_palette(instance.index), number);
    let placed = anim_transform(mat3x4f(instance.row_x, instance.row_y, instance.row_z), skinned);
    let surface = anim_mesh_surface(number);
    let tint = select(instance.dye_and_shade.www, instance.dye_and_shade.xyz, all(surface.color.rgb > vec3f(0.5)));
    let uv = vec4f(select(surface.uv0, surface.uv1, material.uv_set == 1u), 1.0, 0.0) * material.to_image;
    let color = material.color * surface.color * vec4f(tint, 1.0);
    return Pixel(view.to_clip * vec4f(placed.position, 1.0), placed.position, placed.normal, color, uv);
}

fn base_color(pixel: Pixel) -> vec4f {
    if material.has_texture == 0u {
        return pixel.color;
    }
    return pixel.color * textureSample(base_image, base_sampler, pixel.uv);
}

fn lit(pixel: Pixel) -> vec4f {
    let color = base_color(pixel);
    // The winding cannot tell a back from a mirrored front, but the triangle's own plane can.
    let normal = normalize(select(pixel.normal, -pixel.normal, dot(pixel.normal, facet(pixel.position)) < 0.0));
    // Lifted off the surface, or the wide filter would let the surface shade itself.
    let sun = sunshine(pixel.position + normal * (3.0 * view.texel));
    return vec4f(shade(color.rgb, pixel.position, normal, sun), color.a);
}

@fragment
fn opaque(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(lit(pixel).rgb, 1.0);
}

@fragment
fn masked(pixel: Pixel) -> @location(0) vec4f {
    let color = lit(pixel);
    if color.a < material.cutoff {
        discard;
    }
    return vec4f(color.rgb, 1.0);
}

@fragment
fn blended(pixel: Pixel) -> @location(0) vec4f {
    return lit(pixel);
}

@fragment
fn shadow(pixel: Pixel) {
    if base_color(pixel).a < material.cutoff {
        discard;
    }
}
