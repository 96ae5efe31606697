@group(0) @binding(2) var<storage, read_write> records: array<vec4u>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let texel = anim_thread(id, workgroups);
    if texel < job.texels {
        records[destination(texel)] = inbox(texel);
    }
}
