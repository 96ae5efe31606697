//! Inputs of any length, for seeing how loading and baking grow.

use anim_graph::glam::{Quat, Vec3};
use anim_graph::{Channel, KeyTimes, RawClip, RawModel, Track};
use anim_io::Format;
use anyhow::Result;

use crate::dense_capture;

/// As many as an optical capture has without fingers.
const JOINTS: u32 = 31;

/// One clip of smooth, noisy turns of every joint, each keyed at the times that `times` gives it.
fn swaying(joints: u32, mut times: impl FnMut() -> Result<KeyTimes>) -> Result<RawModel> {
    let mut model = dense_capture(joints, 1, 0)?;
    let mut random = fastrand::Rng::with_seed(7);
    let mut direction = move || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let mut channels = Vec::new();
    for joint in model.skeleton.joints() {
        let (times, size, pace) = (times()?, direction() * 0.5, direction().as_dvec3() * 6.0);
        let wave = |seconds: f64| size * (pace * seconds).map(libm::sin).as_vec3();
        let turns = times.iter().map(|time| Quat::from_scaled_axis(wave(time.seconds()) + direction() * 1e-3));
        channels.push(Channel::Rotation(joint, Track::linear(times.clone(), turns.collect())?));
        if model.skeleton.parent(joint).is_none() {
            let laps = times.iter().map(|time| wave(time.seconds() / 10.0) * 20.0);
            channels.push(Channel::Translation(joint, Track::linear(times.clone(), laps.collect())?));
        }
    }
    model.clips = vec![RawClip { channels, ..RawClip::default() }];
    Ok(model)
}

/// A capture of 31 joints, whose key times are `f32`, as in glTF.
pub fn take(frames: u32, period: f64) -> Result<RawModel> {
    let times = KeyTimes::new((0..frames).map(|frame| (f64::from(frame) * period) as f32))?;
    swaying(JOINTS, || Ok(times.clone()))
}

/// Ten seconds of that capture as BVH, repeated to fill `seconds` at 120 Hz, with its frame time written as given.
pub fn bvh_take(seconds: usize, frame_time: &str) -> Result<Vec<u8>> {
    let text = String::from_utf8(Format::of("take.bvh")?.encode(&take(1200, 1.0 / 120.0)?)?.bytes)?;
    let (hierarchy, motion) = text.split_once("MOTION\n").unwrap_or_default();
    let rows = motion.split_inclusive('\n').skip(2).cycle().take(120 * seconds);
    let header = format!("{hierarchy}MOTION\nFrames: {}\nFrame Time: {frame_time}\n", 120 * seconds);
    Ok(std::iter::once(header.as_str()).chain(rows).collect::<String>().into_bytes())
}

/// A clip in which each of `tracks` has `keys` at times of its own.
pub fn scattered_keys(tracks: u32, keys: u32) -> Result<RawModel> {
    let mut random = fastrand::Rng::with_seed(7);
    swaying(tracks, || Ok(KeyTimes::new((0..keys).map(|key| (f64::from(key) + random.f64() * 0.9) / 30.0))?))
}

/// An MD3 file with one tag and 300 vertices, all of which move in every frame.
pub fn md3_take(frames: u32) -> Vec<u8> {
    const VERTICES: u32 = 300;
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (tags_at, surface_at) = (108 + 56 * frames, 108 + 168 * frames);
    let (vertices_at, length) = (108 + 8 * VERTICES, 108 + 8 * VERTICES * (frames + 1));
    let mut bytes =
        [&b"IDP3"[..], &words(&[15]), &[0; 68], &words(&[frames, 1, 1, 0, 108, tags_at, surface_at])].concat();
    bytes.resize(surface_at as usize + 72, 0);
    bytes.extend(words(&[frames, 0, VERTICES, 0, 108, 108, 108, vertices_at, length]));
    bytes.resize((surface_at + vertices_at) as usize, 0);
    let mut random = fastrand::Rng::with_seed(7);
    bytes.extend((0..4 * VERTICES * frames).flat_map(|_| random.i16(-2000..2000).to_le_bytes()));
    bytes
}
