//! Writes MD3 files, and asks about the models that they make.

use std::fs;

use anim_core::{IntoTicks, Kernels, Model, Pose};
use anim_io::LoadError;
use glam::Vec3;

/// One triangle, whose corners in frame `f` are (f, 0, 0), (f, 1, 0) and (f + 1, 0, 0): clockwise from above.
///
/// In frame `f` each tag is at (0, 0, 10 + f), a quarter turn about Z.
pub(crate) fn md3(frames: i32, tags: &[&str], shader: &str) -> Vec<u8> {
    let tag_count = tags.len() as i32;
    let (tags_at, surface_bytes) = (108 + 56 * frames, 212 + 24 * frames);
    let surface_at = tags_at + 112 * tag_count * frames;
    let mut bytes = [b"IDP3".to_vec(), integers(&[15]), name("model")].concat();
    bytes.extend(integers(&[0, frames, tag_count, 1, 0, 108, tags_at, surface_at, surface_at + surface_bytes]));
    bytes.resize(tags_at as usize, 0);
    for frame in 0..frames {
        for tag in tags {
            bytes.extend(name(tag));
            bytes.extend(floats(&[0.0, 0.0, 10.0 + frame as f32, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0]));
        }
    }
    bytes.extend(
        [b"IDP3".to_vec(), name("Body_1"), integers(&[0, frames, 1, 3, 1, 176, 108, 188, 212, surface_bytes])].concat(),
    );
    bytes.extend([name(shader), integers(&[0, 0, 1, 2]), floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 0.0])].concat());
    for x in (0..frames).map(|frame| (frame % 500) as i16 * 64) {
        let vertices = [[x, 0, 0, 0x0000], [x, 64, 0, 0x0040], [x + 64, 0, 0, 0x4040]];
        bytes.extend(vertices.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    }
    bytes
}

fn name(text: &str) -> Vec<u8> {
    text.bytes().chain([0]).chain(std::iter::repeat(b'?')).take(64).collect()
}

fn integers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Loads the first of `files` from a folder of them all.
pub(crate) fn load(files: &[(&str, &[u8])]) -> Result<Model, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    anim_io::load(folder.path().join(files[0].0))
}

/// A model of twenty frames with this `animation.cfg`.
pub(crate) fn with_config(config: &str) -> Result<Model, LoadError> {
    load(&[("beast.md3", &md3(20, &["tag_mouth"], "")), ("animation.cfg", config.as_bytes())])
}

pub(crate) fn pose(model: &Model, clip: usize, seconds: f64) -> Pose {
    let mut pose = model.skeleton().rest().clone();
    Kernels::detect().sample(&model.clips()[clip], seconds.into_ticks().unwrap(), &mut pose);
    pose
}

/// Checks where the first vertex of each part is.
#[track_caller]
pub(crate) fn assert_corners(model: &Model, pose: &Pose, expected: &[[f32; 3]]) {
    let found: Vec<_> = model.posed_parts(pose).map(|vertices| vertices[0].position).collect();
    let is_near = found.iter().zip(expected).all(|(found, &expected)| found.distance(Vec3::from(expected)) < 1e-3);
    assert!(is_near && found.len() == expected.len(), "{found:?} are not {expected:?}");
}
