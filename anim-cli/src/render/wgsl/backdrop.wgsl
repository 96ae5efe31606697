// The sky and an endless ground, behind everything: what sinks below the ground is still seen.

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

const GROUND = vec3f(0.52, 0.45, 0.36);

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Pixel {
    let at = vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0;
    return Pixel(vec4f(at, 1.0, 1.0), (view.to_ray * vec4f(at, 1.0, 0.0)).xyz);
}

// How much of a pixel the ground's lines cover. They fade out where they would crowd together.
fn lines(cell: vec2f) -> f32 {
    let pixel = max(fwidth(cell), vec2f(1e-6));
    let cover = saturate(1.0 - abs(cell - round(cell)) / pixel) * saturate(1.0 - 5.0 * pixel);
    return max(cover.x, cover.y);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let ray = normalize(pixel.ray);
    let position = view.eye - ray * (view.eye.y / min(ray.y, -1e-4));
    let ground = GROUND * (1.0 - 0.4 * sign(view.ruling) * lines(position.xz * view.ruling));
    if ray.y > -1e-4 {
        return vec4f(sky(ray), 1.0);
    }
    return vec4f(shade(ground, position, vec3f(0.0, 1.0, 0.0), sunshine(position)), 1.0);
}
