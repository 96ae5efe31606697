const WORKGROUP = 64u;

// Numbers the threads of a rectangle of workgroups, row after row.
fn anim_thread(id: vec3u, workgroups: vec3u) -> u32 {
    return id.y * workgroups.x * WORKGROUP + id.x;
}

