//! Small assets written out by hand, and assertions.

use std::fmt::Display;
use std::sync::Arc;

use anim_core::glam::{DQuat, Quat, Vec3};
use anim_core::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn every_level() -> impl Iterator<Item = Kernels> {
    SimdLevel::available().map(|level| Kernels::at(level).unwrap())
}

/// Joint `n` is named `jn` and has the source `n`.
pub(crate) fn raw_joints(joints: impl IntoIterator<Item = (Option<u32>, Transform)>) -> Vec<RawJoint> {
    let joint = |(source, (parent, rest))| RawJoint { name: format!("j{source}"), source, parent, rest };
    (0..).zip(joints).map(joint).collect()
}

/// Each joint is the parent of the next.
pub(crate) fn chain(rests: impl IntoIterator<Item = Transform>) -> Arc<Skeleton> {
    Skeleton::new(&raw_joints((0_u32..).map(|index| index.checked_sub(1)).zip(rests)), &[]).unwrap()
}

pub(crate) fn lone_joint(rest: Transform) -> (Arc<Skeleton>, Joint) {
    let skeleton = chain([rest]);
    let joint = nth(&skeleton, 0);
    (skeleton, joint)
}

pub(crate) fn nth(skeleton: &Skeleton, source: u32) -> Joint {
    skeleton.joint_from_source(source).unwrap()
}

pub(crate) fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation(Vec3::new(x, y, z))
}

pub(crate) fn turned(rotation: Quat) -> Transform {
    Transform { rotation, ..Transform::IDENTITY }
}

pub(crate) fn scaled(scale: Vec3) -> Transform {
    Transform { scale, ..Transform::IDENTITY }
}

pub(crate) fn turn(axis: Vec3, degrees: f64) -> Quat {
    DQuat::from_axis_angle(axis.as_dvec3().normalize(), degrees.to_radians()).as_quat()
}

pub(crate) fn seconds(seconds: f64) -> Ticks {
    seconds.into_ticks().unwrap()
}

pub(crate) fn linear<T: Keyable>(keys: impl IntoIterator<Item = (f64, T)>) -> Track<T> {
    let (times, values): (Vec<_>, _) = keys.into_iter().unzip();
    Track::linear(KeyTimes::new(times).unwrap(), values).unwrap()
}

pub(crate) fn held<T: Keyable>(value: T) -> Track<T> {
    Track::constant(value).unwrap()
}

pub(crate) fn raw_clip(channels: impl IntoIterator<Item = Channel>) -> RawClip {
    RawClip { name: "clip".into(), channels: channels.into_iter().collect(), ..RawClip::default() }
}

pub(crate) fn bake(skeleton: &Arc<Skeleton>, channels: impl IntoIterator<Item = Channel>) -> Arc<Clip> {
    Clip::bake(&raw_clip(channels), &Tolerance::for_skeleton(skeleton)).unwrap()
}

/// With no tolerance, so that whatever moves stays an exact track.
pub(crate) fn bake_exactly(skeleton: &Arc<Skeleton>, channels: impl IntoIterator<Item = Channel>) -> Arc<Clip> {
    Clip::bake(&raw_clip(channels), &Tolerance::for_skeleton(skeleton).scaled(0.0)).unwrap()
}

pub(crate) fn sample(clip: &Clip, time: Ticks) -> Pose {
    let mut pose = Pose::default();
    Kernels::detect().sample(clip, time, &mut pose);
    pose
}

pub(crate) fn palette(kernels: Kernels, skin: &Skin, pose: &Pose) -> Vec<JointMatrix> {
    let mut palette = vec![JointMatrix::IDENTITY; skin.joints().len()];
    kernels.palette(skin, pose, &mut PaletteScratch::default(), &mut palette);
    palette
}

pub(crate) fn skinned(kernels: Kernels, mesh: &Mesh, palette: &[JointMatrix], weights: &[f32]) -> Vec<SkinnedVertex> {
    let mut vertices = vec![SkinnedVertex { position: Vec3::NAN, normal: Vec3::NAN }; mesh.positions().len()];
    kernels.skin(mesh, palette, weights, &mut vertices);
    vertices
}

pub(crate) fn points(positions: impl IntoIterator<Item = Vec3>) -> RawMesh {
    RawMesh { positions: positions.into_iter().collect(), ..RawMesh::default() }
}

pub(crate) fn part(skin: &Skin, mesh: RawMesh) -> Part {
    let (node, mesh, material) = (skin.joints()[0], Mesh::new(mesh).unwrap(), Material::default());
    Part { node, surface: 0, mesh, skin: 0, first_slot: 0, first_morph: 0, material }
}

pub(crate) fn raw_model(skin: &Arc<Skin>, mesh: RawMesh) -> RawModel {
    let (skeleton, parts) = (skin.skeleton().clone(), vec![part(skin, mesh)]);
    RawModel {
        skeleton,
        skins: vec![skin.clone()],
        parts,
        clips: Vec::new(),
        coordinates: Default::default(),
        warnings: Vec::new(),
    }
}

/// Unlike `==` on numbers, these tell -0 from 0.
pub(crate) fn bits<T: bytemuck::Pod>(values: &[T]) -> Vec<u32> {
    bytemuck::cast_slice(values).to_vec()
}

pub(crate) fn pose_bits(skeleton: &Skeleton, pose: &Pose) -> Vec<u32> {
    let numbers = |local: Transform| [bits(&[local.translation, local.scale]), bits(&[local.rotation])].concat();
    skeleton.joints().flat_map(|joint| numbers(pose.local(joint))).chain(bits(pose.curves())).collect()
}

/// In radians, whatever the signs and lengths.
pub(crate) fn angle_between(a: DQuat, b: DQuat) -> f64 {
    let difference = a.conjugate() * b;
    2.0 * difference.xyz().length().atan2(difference.w.abs())
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_same_turn(actual: Quat, expected: Quat) {
    let (angle, length) = (angle_between(actual.as_dquat(), expected.as_dquat()), actual.as_dquat().length());
    assert!(angle <= 2e-3 && (length - 1.0).abs() <= 1e-3, "{actual} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_says<T>(result: Result<T, impl Display>, words: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(words), "{message}");
}

/// Each part's positions in the pose that `clip` has at `time`.
pub(crate) fn posed(model: &Model, clip: &str, time: f64) -> Vec<Vec<Vec3>> {
    let pose = sample(model.clip(clip).unwrap(), seconds(time));
    model.posed_parts(&pose).map(|vertices| vertices.iter().map(|vertex| vertex.position).collect()).collect()
}

/// One unit across, from the origin along X and Y, facing Z, with the top of its texture at Y = 1.
pub(crate) fn square() -> RawMesh {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let uvs = [corners.map(|[x, y]| [x, 1.0 - y].into()).into(), Vec::new()];
    RawMesh { uvs, triangles: vec![[0, 1, 2], [0, 2, 3]], ..points(corners.map(|[x, y]| Vec3::new(x, y, 0.0))) }
}

/// A `shoulder` at the origin and an `elbow` 2 along X, with no parts. In `Bend`, the elbow turns a quarter about Z in 1 s.
pub(crate) fn arm() -> ModelEditor {
    let mut builder = SkeletonBuilder::new();
    let shoulder = builder.add_joint("shoulder", None, Transform::IDENTITY);
    builder.add_joint("elbow", shoulder, at(2.0, 0.0, 0.0));
    let mut editor = ModelEditor::new(&builder.build().unwrap());
    let bend = linear([(0.0, Quat::IDENTITY), (1.0, turn(Vec3::Z, 90.0))]);
    editor.add_clip(RawClip { name: "Bend".into(), ..raw_clip([Channel::Rotation(nth(editor.skeleton(), 1), bend)]) });
    editor
}
