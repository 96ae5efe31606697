//! Small captures, and what the tests ask of them.

use anim_core::{IntoTicks, Kernels, Model, Pose};
use glam::Vec3;

pub(crate) const ARM: &str = "\
HIERARCHY
ROOT Hips
{
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Arm
  {
    OFFSET 0 10 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0 0.5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.25
0 92 0 0 0 0 0 0 0
4 92 0 90 0 0 90 0 0
";

/// One joint with these channels and frames, and a tip at (1, 2, 3).
pub(crate) fn lone_joint(channels: &str, frames: &[&str]) -> String {
    format!(
        "HIERARCHY ROOT a {{ OFFSET 10 20 30 CHANNELS {} {channels} End Site {{ OFFSET 1 2 3 }} }}\n\
         MOTION\nFrames: {}\nFrame Time: 1\n{}",
        channels.split_whitespace().count(),
        frames.len(),
        frames.join("\n")
    )
}

pub(crate) fn load(text: &str) -> Model {
    anim_io::load_bytes(text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn refusal(text: &str) -> String {
    anim_io::load_bytes(text.as_bytes()).expect_err("the file should be refused").to_string()
}

pub(crate) fn pose(model: &Model, seconds: f64) -> Pose {
    let mut pose = model.skeleton().rest().clone();
    Kernels::detect().sample(&model.clips()[0], seconds.into_ticks().unwrap(), &mut pose);
    pose
}

#[track_caller]
pub(crate) fn assert_at(model: &Model, joint: &str, seconds: f64, expected: [f32; 3]) {
    let found =
        model.skeleton().model_matrices(&pose(model, seconds))[model.joint(joint).unwrap().index()].translation();
    assert!(found.distance(Vec3::from(expected)) < 2e-3, "`{joint}` is at {found}, not {expected:?}");
}
