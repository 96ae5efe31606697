//! Builds a swinging sign from nothing, and shoots at it: `cargo run -p anim-core --example signpost`.

use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::{
    Capsules, ClipBuilder, EditError, Interpolation, JointMatrix, Kernels, Marker, Model, ModelEditor, PaletteScratch,
    Pose, PosedModel, RawMesh, Ray, SkeletonBuilder, Ticks, Transform,
};

fn signpost() -> Result<Model, EditError> {
    let mut builder = SkeletonBuilder::new();
    let post = builder.add_joint("post", None, Transform::IDENTITY);
    builder.add_joint("hinge", post, Transform::from_translation(2.0 * Vec3::Y));
    let skeleton = builder.build()?;

    let mut swing = ClipBuilder::new("Swing", &skeleton);
    swing.set_interpolation(Interpolation::Cubic);
    for (frame, angle) in [(0, 0.0), (15, 1.2), (30, 0.0)] {
        swing.at_frame(frame).rotation("hinge", Quat::from_rotation_x(angle))?;
    }
    swing.add_marker(Marker::instant("sound", 0.5)?.with("file", "creak.ogg"));

    let positions = [(-0.5, 1.0), (0.5, 1.0), (0.5, 2.0), (-0.5, 2.0)].map(|(x, y)| vec3(x, y, 0.0)).into();
    let mut editor = ModelEditor::new(&skeleton);
    let board =
        editor.add_part("post", RawMesh { positions, triangles: vec![[0, 1, 2], [0, 2, 3]], ..RawMesh::default() })?;
    (0..4).try_for_each(|vertex| editor.set_weights(board, vertex, [("hinge", 1.0)]))?;
    editor.add_clip(swing.build()?);
    editor.finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sign = signpost()?;
    let (skin, kernels) = (sign.skin(0)?, Kernels::detect());
    let (mut surface, capsules) = (PosedModel::new(&sign), Capsules::fit(&sign, 0)?);
    let (mut pose, mut scratch) = (Pose::default(), PaletteScratch::default());
    let mut palette = vec![JointMatrix::IDENTITY; skin.joints().len()];

    let shot = Ray::new(vec3(0.0, 1.3, 5.0), Vec3::NEG_Z)?;
    let describe = |distance: Option<f32>| distance.map_or("missed".into(), |distance| format!("{distance:.2} m"));
    println!("frame  board   capsule");
    for frame in (0..=30).step_by(5) {
        kernels.sample(sign.clip("Swing")?, Ticks::frames(frame, 30), &mut pose);
        kernels.palette(skin, &pose, &mut scratch, &mut palette);
        surface.set_pose(&pose);
        let exact = describe(surface.cast(&shot).map(|hit| hit.distance));
        println!("{frame:5}  {exact}  {}", describe(capsules.cast(&shot, &palette).map(|hit| hit.distance)));
    }
    Ok(())
}
