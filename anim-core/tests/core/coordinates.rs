//! Converting a model's unit and axes.

use anim_core::glam::Vec3;
use anim_core::*;

use crate::fixtures::*;

const CENTIMETRES_Z_UP: Coordinates = Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) };

/// An arm 100 up Z, with a vertex 50 along X from it. The clip moves the root 200 along -Y and turns it about Z.
fn crane(coordinates: Coordinates) -> RawModel {
    let skeleton = chain([at(0.0, 0.0, 0.0), at(0.0, 0.0, 100.0)]);
    let (root, arm) = (nth(&skeleton, 0), nth(&skeleton, 1));
    let skin = Skin::new(&skeleton, [(arm, at(0.0, 0.0, -100.0).to_matrix())]).unwrap();
    let clip = raw_clip([
        Channel::Translation(root, linear([(0.0, Vec3::ZERO), (1.0, Vec3::new(0.0, -200.0, 0.0))])),
        Channel::Rotation(root, linear([(0.0, turn(Vec3::Z, 0.0)), (1.0, turn(Vec3::Z, 90.0))])),
        Channel::Scale(root, held(Vec3::ONE)),
    ]);
    RawModel { clips: vec![clip], coordinates, ..raw_model(&skin, points([Vec3::new(50.0, 0.0, 100.0)])) }
}

/// Where the vertex is at rest, and at the end of the clip.
fn vertex(raw: RawModel) -> [Vec3; 2] {
    let model = Model::new(raw).unwrap();
    let poses = [model.skeleton().rest().clone(), sample(&model.clips()[0], Ticks::SECOND)];
    poses.map(|pose| model.posed_parts(&pose).next().unwrap()[0].position)
}

#[test]
fn centimetres_with_z_up_become_metres_with_y_up() {
    let raw = crane(CENTIMETRES_Z_UP).converted(Coordinates::METRES_Y_UP).unwrap();
    assert_eq!(raw.coordinates, Coordinates::METRES_Y_UP);
    let [root, arm] = [0, 1].map(|source| raw.skeleton.rest().local(nth(&raw.skeleton, source)));
    assert_eq!((root.scale, arm), (Vec3::ONE, at(0.0, 0.0, 1.0)));
    let [rest, end] = vertex(raw);
    assert_near(rest, [0.5, 1.0, 0.0], 1e-6);
    assert_near(end, [0.0, 1.0, 1.5], 1e-3);
}

#[test]
fn left_handed_axes_are_mirrored() {
    let axes = Axes::new(Axis::X, Axis::Z, Axis::Y).ok();
    let [rest, end] =
        vertex(crane(Coordinates { axes, ..CENTIMETRES_Z_UP }).converted(Coordinates::METRES_Y_UP).unwrap());
    assert_near(rest, [0.5, 1.0, 0.0], 1e-6);
    assert_near(end, [0.0, 1.0, -1.5], 1e-3);
}

#[test]
fn what_either_side_leaves_unknown_is_kept() {
    let unknown_unit =
        crane(Coordinates { unit: None, ..CENTIMETRES_Z_UP }).converted(Coordinates::METRES_Y_UP).unwrap();
    assert_eq!(unknown_unit.coordinates, Coordinates { unit: None, axes: Some(Axes::Y_UP) });
    assert_near(vertex(unknown_unit)[0], [50.0, 100.0, 0.0], 1e-4);

    let any_axes = crane(CENTIMETRES_Z_UP).converted(Coordinates { axes: None, ..Coordinates::METRES_Y_UP }).unwrap();
    assert_eq!(any_axes.coordinates, Coordinates { unit: Some(Unit::METRE), axes: Some(Axes::Z_UP) });
    assert_near(vertex(any_axes)[0], [0.5, 0.0, 1.0], 1e-6);
}

#[test]
fn an_additive_clip_keeps_its_rotations() {
    let mut raw = crane(CENTIMETRES_Z_UP);
    raw.clips[0].kind = PoseKind::Additive;
    let converted = raw.clone().converted(Coordinates::METRES_Y_UP).unwrap();
    assert_eq!(converted.clips[0].channels[1..], raw.clips[0].channels[1..]);
    let Channel::Translation(_, offsets) = &converted.clips[0].channels[0] else { panic!("it was a translation") };
    assert_near(offsets.values()[1], [0.0, 0.0, 2.0], 1e-6);
}

#[test]
fn units_and_axes_are_checked() {
    assert!([0.0, -1.0, f64::NAN, f64::INFINITY].into_iter().all(|metres| Unit::new(metres).is_err()));
    assert_eq!(Axes::new(Axis::X, Axis::NegX, Axis::Z), Err(CoordinatesError::Axes([Axis::X, Axis::NegX, Axis::Z])));
}

#[test]
fn a_vertex_takes_its_share_of_dual_quaternions() {
    // Half way between no turn and a quarter turn: 0.707 out along the diagonal if linear, and 1 if not.
    let skeleton = chain([Transform::IDENTITY, turned(turn(Vec3::Z, 90.0))]);
    let skin = Skin::new(&skeleton, skeleton.joints().map(|joint| (joint, JointMatrix::IDENTITY))).unwrap();
    let influences = [0, 1].map(|slot| Influence { slot, weight: 0.5 }).repeat(3);
    let mesh = RawMesh { influences, dual_quaternion_shares: vec![0.0, 0.5, 1.0], ..points([Vec3::X; 3]) };
    let model = Model::new(raw_model(&skin, mesh)).unwrap();
    for (vertex, along) in
        model.posed_parts(skeleton.rest()).next().unwrap().iter().zip([0.5, 0.603_55, 0.5_f32.sqrt()])
    {
        assert_near(vertex.position, [along, along, 0.0], 1e-4);
    }
}
