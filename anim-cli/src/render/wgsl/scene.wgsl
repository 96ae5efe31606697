// The light, shadows and haze that every shader shares. Colours are linear.

struct View {
    to_clip: mat4x4f,
    to_shadow: mat4x4f,
    to_ray: mat4x4f,
    eye: vec3f,
    haze: f32,
    sun: vec3f,
    // The width in the world of a texel of the shadow map.
    texel: f32,
    // How many lines the ground has in a unit, or 0.
    ruling: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const SUNLIGHT = vec3f(1.42, 1.2, 0.9);
const SKYLIGHT = vec3f(0.3, 0.37, 0.52);
const GROUNDLIGHT = vec3f(0.24, 0.19, 0.14);

fn sky(direction: vec3f) -> vec3f {
    let sunward = smoothstep(-0.9, 0.3, dot(direction, view.sun));
    let horizon = mix(vec3f(0.74, 0.78, 0.81), vec3f(0.96, 0.85, 0.71), sunward);
    return mix(vec3f(0.09, 0.3, 0.7), horizon, exp(-13.0 * max(direction.y, 0.0)));
}

// The share of the sun that reaches a point.
fn sunshine(position: vec3f) -> f32 {
    let place = (view.to_shadow * vec4f(position, 1.0)).xyz;
    let outside = smoothstep(0.96, 1.0, max(abs(place.x), abs(place.y)));
    if outside >= 1.0 || place.z >= 1.0 {
        return 1.0;
    }
    let stride = 1.25 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var tap = 0u; tap < 16u; tap++) {
        let at = place.xy * vec2f(0.5, -0.5) + 0.5 + (vec2f(vec2u(tap & 3u, tap >> 2u)) - 1.5) * stride;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, at, place.z);
    }
    return mix(lit / 16.0, 1.0, outside);
}

// A matt surface, as the camera sees it. `lit` is its share of the sun.
fn shade(color: vec3f, position: vec3f, normal: vec3f, lit: f32) -> vec3f {
    let sun = SUNLIGHT * max(dot(normal, view.sun), 0.0) * lit;
    let light = color * (sun + mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y));
    let ray = position - view.eye;
    return mix(sky(normalize(ray)), soften(light), exp(-pow(length(ray) * view.haze, 1.5)));
}

// Eases bright colours towards 1 and keeps their hue, which clipping would not.
fn soften(light: vec3f) -> vec3f {
    let peak = max(0.7, max(light.r, max(light.g, light.b)));
    return light * (1.0 - 0.09 / (peak - 0.4)) / peak;
}

// The normal of the triangle under a pixel, on the camera's side.
fn facet(position: vec3f) -> vec3f {
    let normal = cross(normalize(dpdx(position)), normalize(dpdy(position)));
    return normalize(select(normal, -normal, dot(normal, position - view.eye) > 0.0));
}
