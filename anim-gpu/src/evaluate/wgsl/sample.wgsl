// Samples the clips that `assets/clip.rs` lays out.

@group(0) @binding(0) var<storage> assets: array<vec4u>;

const ROTATION = 0u;
const TRANSLATION = 1u;
const SCALE = 2u;

const STEP = 0u;
const LINEAR = 1u;

// One time of one clip.
struct Moment {
    clip: u32,
    elements: u32,
    // The words at which the rows on either side start.
    rows: vec2u,
    fraction: f32,
    // The low and high halves of the time, for exact tracks.
    ticks: vec2u,
}

fn asset_floats(at: u32) -> vec4f {
    return bitcast<vec4f>(assets[at]);
}

fn asset_word(at: u32) -> u32 {
    return assets[at >> 2u][at & 3u];
}

fn moment_of(clip: u32, row: u32, fraction: f32, ticks: vec2u) -> Moment {
    let header = assets[clip];
    let rows = 4u * (clip + header.y) + vec2u(row, min(row + 1u, header.w)) * header.z;
    return Moment(clip, header.x, rows, fraction, ticks);
}

fn sampled(moment: Moment, element: u32) -> Local {
    // A plan for several skins can have clips of another skeleton between those that matter.
    let at = moment.clip + 1u + min(element, moment.elements - 1u);
    return Local(
        sample_channel(moment, at, ROTATION),
        sample_channel(moment, at, TRANSLATION).xyz,
        sample_channel(moment, at, SCALE).xyz,
    );
}

fn sample_channel(moment: Moment, element_at: u32, property: u32) -> vec4f {
    let channel = assets[element_at + property * moment.elements];
    let origin = bitcast<vec3f>(channel.xyz);
    if channel.w == 0u {
        return select(vec4f(origin, 0.0), unprojected(origin), property == ROTATION);
    }
    let details = moment.clip + (channel.w >> 1u);
    if (channel.w & 1u) == 1u {
        return sample_track(details, moment.ticks, property);
    }
    let packing = assets[details];
    let steps = bitcast<vec3f>(packing.xyz);
    let before = unpacked(moment.rows.x + (packing.w >> 5u), packing.w & 31u);
    let after = unpacked(moment.rows.y + (packing.w >> 5u), packing.w & 31u);
    if property == ROTATION {
        return slerp(unprojected(before * steps + origin), unprojected(after * steps + origin), moment.fraction);
    }
    return vec4f((before + (after - before) * moment.fraction) * steps + origin, 0.0);
}

// Three keys of so many bits each, from a word on.
fn unpacked(at: u32, bits: u32) -> vec3f {
    let words = vec3u(asset_word(at), asset_word(at + 1u), asset_word(at + 2u));
    let last = select(words.xy, words.yz, bits >= 16u);
    let keys = vec3u(words.x, shifted(words.xy, bits), shifted(last, (2u * bits) & 31u));
    return vec3f(keys & vec3u((1u << bits) - 1u));
}

fn shifted(pair: vec2u, bits: u32) -> u32 {
    return (pair.x >> bits) | ((pair.y << 1u) << (31u - bits));
}

fn unprojected(point: vec3f) -> vec4f {
    let scale = 2.0 / (dot(point, point) + 1.0);
    return vec4f(point * scale, scale - 1.0);
}

fn sample_track(track: u32, ticks: vec2u, property: u32) -> vec4f {
    let header = assets[track];
    let key_size = 2u + header.y;
    // The last key that is not after the time, or else the first.
    var key = track + 1u;
    for (var count = header.x; count > 1u; count -= count / 2u) {
        let middle = key + count / 2u * key_size;
        key = select(key, middle, !is_before(ticks, assets[middle].xy));
    }
    let time = assets[key];
    let value = asset_floats(key + 1u);
    if header.y == STEP {
        return value;
    }
    let passed = vec2u(ticks.x - time.x, ticks.y - time.y - u32(ticks.x < time.x));
    let elapsed = select(0.0, f32(passed.y) * 4294967296.0 + f32(passed.x), is_before(time.xy, ticks));
    let fraction = elapsed * bitcast<f32>(time.z);
    if header.y == LINEAR {
        let change = asset_floats(key + 2u) * fraction;
        return select(value + change, along_arc(value, change), property == ROTATION);
    }
    var point = value;
    if fraction > 0.0 {
        let rest = 1.0 - fraction;
        let handles = asset_floats(key + 2u) * rest + asset_floats(key + 3u) * fraction;
        let end = asset_floats(key + key_size + 1u);
        point = value * (rest * rest * rest) + handles * (3.0 * rest * fraction) + end * (fraction * fraction * fraction);
    }
    if property == ROTATION {
        // A spline of rotations can pass through zero, where it has no direction.
        return normalize(select(value, point, dot(point, point) > 0.0));
    }
    return point;
}

fn is_before(a: vec2u, b: vec2u) -> bool {
    return select(bitcast<i32>(a.y) < bitcast<i32>(b.y), a.x < b.x, a.y == b.y);
}

// By Taylor's series of cos(x) and sin(x) / x, since WGSL's own may be out by 5e-4.
fn along_arc(start: vec4f, change: vec4f) -> vec4f {
    let square = dot(change, change);
    var both = vec2f(1.0);
    for (var power = 12; power > 0; power -= 2) {
        let n = f32(power);
        both = 1.0 - both * square / (n * vec2f(n - 1.0, n + 1.0));
    }
    return start * both.x + change * both.y;
}

