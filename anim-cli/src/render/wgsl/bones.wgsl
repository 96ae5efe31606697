// An octahedron for each bone, in front of everything else.

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) color: vec3f,
}

const BEAD_RADIUS = 0.009;

@vertex
fn vertex(@builtin(vertex_index) number: u32, @location(0) head: vec3f, @location(1) tail: vec3f) -> Pixel {
    let span = distance(head, tail);
    var along = vec3f(0.0, 1.0, 0.0);
    var ends = vec2f(-BEAD_RADIUS, BEAD_RADIUS);
    var waist = 0.0;
    var radius = BEAD_RADIUS;
    var color = vec3f(1.0, 0.62, 0.04);
    if span > 1e-6 {
        along = (tail - head) / span;
        ends = vec2f(0.0, span);
        waist = 0.18 * span;
        radius = clamp(0.09 * span, 0.003, 0.016);
        color = vec3f(0.02, 0.42, 0.85);
    }
    let side = normalize(cross(along, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(along.z) > 0.7)));
    let face = number / 3u;
    let corner = number % 3u;
    let angle = 1.5707963 * f32(face + corner);
    let rim = along * waist + (side * cos(angle) + cross(along, side) * sin(angle)) * radius;
    let position = head + select(rim, along * select(ends.x, ends.y, face >= 4u), corner == 2u);
    // Squeezed into the nearest depths, where bones still hide each other.
    return Pixel(view.to_clip * vec4f(position, 1.0) * vec4f(1.0, 1.0, 0.05, 1.0), position, color);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let light = 0.5 + 0.5 * dot(facet(pixel.position), view.sun);
    return vec4f(pixel.color * (0.15 + light * light), 1.0);
}
