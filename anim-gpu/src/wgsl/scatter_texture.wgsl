struct Point {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) value: vec4u,
}

@vertex
fn place(@builtin(vertex_index) texel: u32) -> Point {
    let at = destination(texel);
    let center = (vec2f(vec2u(at % job.size.x, at / job.size.x)) + 0.5) / vec2f(job.size);
    return Point(vec4f(2.0 * center.x - 1.0, 1.0 - 2.0 * center.y, 0.0, 1.0), inbox(texel));
}

@fragment
fn store(point: Point) -> @location(0) vec4u {
    return point.value;
}
