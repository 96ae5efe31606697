@group(2) @binding(0) var<storage> indices: array<u32>;
// Vectors would be padded to 16 bytes.
@group(2) @binding(1) var<storage, read_write> vertices: array<array<f32, 10>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let thread = anim_thread(id, workgroups);
    let character = thread / anim_part.vertex_count;
    if character < arrayLength(&indices) {
        let vertex = skin(anim_mesh_palette(indices[character]), thread % anim_part.vertex_count);
        vertices[thread] = array(
            vertex.position.x, vertex.position.y, vertex.position.z,
            vertex.normal.x, vertex.normal.y, vertex.normal.z,
            vertex.tangent.x, vertex.tangent.y, vertex.tangent.z, vertex.tangent.w,
        );
    }
}
