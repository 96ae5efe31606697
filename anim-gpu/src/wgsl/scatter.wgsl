struct Job {
    texels: u32,
    stride: u32,
    // Of the target, if it is a texture.
    size: vec2u,
}

@group(0) @binding(1) var<uniform> job: Job;

// Where a texel of the inbox belongs. A record's footer says where the record does.
fn destination(texel: u32) -> u32 {
    let within = texel % job.stride;
    return inbox(texel - within + job.stride - 1u).x + within;
}

