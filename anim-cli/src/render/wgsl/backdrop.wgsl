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

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let ray = normalize(pixel.ray);
    if ray.y > -1e-4 {
        return vec4f(sky(ray), 1.0);
    }
    let position = view.eye - ray * (view.eye.y / ray.y);
    return vec4f(shade(GROUND, position, vec3f(0.0, 1.0, 0.0), sunshine(position)), 1.0);
}
