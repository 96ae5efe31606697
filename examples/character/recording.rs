//! Saves a run as a clip, with a patch of the hillside beneath it, for `anim render` to show.

use anim_examples::ground_under;
use anim_graph::glam::vec3;
use anim_graph::{ClipBuilder, Model, Pose, RawMesh, Transform};
use anyhow::Result;

/// The clip is called `Recording`.
pub(crate) fn save(model: &Model, frames: &[Pose], path: &str) -> Result<()> {
    let mut editor = model.edit();
    let mut builder = model.skeleton().to_builder();
    builder.add_joint("hillside", None, Transform::IDENTITY);
    editor.set_skeleton(&builder.build()?)?;
    let corners =
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| ground_under(vec3(x, 0.0, z)).point);
    editor.add_part(
        "hillside",
        RawMesh { positions: corners.into(), triangles: vec![[0, 1, 2], [0, 2, 3]], ..RawMesh::default() },
    )?;

    let mut clip = ClipBuilder::new("Recording", editor.skeleton());
    clip.set_frame_rate(60)?;
    for (frame, pose) in (0..).zip(frames) {
        clip.at_frame(frame).pose_of(model.skeleton(), pose)?;
    }
    editor.add_clip(clip.build()?);
    anim_io::save(&editor.finish()?, path)?;
    Ok(())
}
