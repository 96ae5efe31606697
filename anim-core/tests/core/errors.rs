//! Each error names its cause and its place.

use anim_core::glam::{Quat, Vec2, Vec3};
use anim_core::*;

use crate::fixtures::*;

#[test]
fn bad_skeletons() {
    let with_parents =
        |parents: &[Option<u32>]| raw_joints(parents.iter().map(|&parent| (parent, Transform::IDENTITY)));
    let new = |joints: Vec<RawJoint>| Skeleton::new(&joints, &[]);
    assert_says(new([with_parents(&[None]), with_parents(&[None])].concat()), "two joints have the number 0");
    assert_says(new(with_parents(&[None, Some(7)])), "joint 1 (`j1`) has the parent 7, which does not exist");
    assert_says(new(with_parents(&[None, Some(1)])), "joint 1 (`j1`) has no root");
    assert_says(new(with_parents(&[Some(1), Some(0)])), "its ancestors form a cycle");
    for rest in [at(f32::NAN, 0.0, 0.0), scaled(Vec3::INFINITY), turned(Quat::from_array([0.0; 4]))] {
        assert_says(new(raw_joints([(None, rest)])), "joint 0 (`j0`) has a rest transform that is not finite");
    }
    assert_says(Skeleton::new(&[], &[RawCurve { name: "smile".into(), rest: f32::NAN }]), "curve `smile`");
}

#[test]
fn bad_names() {
    let model = mannequin();
    assert_says(model.clip("walk"), "there is no clip named `walk`; the nearest is `Walk`");
    assert_says(model.joint("hand_R"), "the nearest is `hand.R`");
    assert_says(model.skeleton().curve("breathe"), "there is no curve named `breathe`; the nearest is `breath`");
    assert_eq!(chain([]).joint("hips").unwrap_err().to_string(), "there is no joint named `hips`");
}

#[test]
fn bad_tracks() {
    let two = || KeyTimes::new([0.0, 1.0]).unwrap();
    assert_says(KeyTimes::new([0.0_f32; 0]), "there are no keys");
    assert_says(KeyTimes::new([0.0, f32::NAN]), "key 1: NaN s is not a usable time");
    assert_says(KeyTimes::new([0.0, 2.0, 1.5]), "key 2 at 1.5 s is earlier than the key before it");
    assert_says(Track::linear(two(), vec![0.0]), "there are 2 key times but 1 values");
    assert_says(Track::cubic(two(), vec![0.0; 2], Vec::new()), "there are 2 key times but 0 pairs of tangents");
    assert_says(Track::step(two(), vec![0.0, f32::INFINITY]), "key 1 is not finite");
    assert_says(Track::constant(Quat::from_array([0.0; 4])), "a rotation of zero length");
    let tangents = [0.0, f32::NAN].map(|leaving| Tangents { arriving: 0.0, leaving });
    assert_says(Track::cubic(two(), vec![0.0; 2], tangents.into()), "key 1 is not finite");
}

#[test]
fn bad_clips() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let other = chain([Transform::IDENTITY; 2]);
    let new = |channels: &[Channel]| Clip::bake(&raw_clip(channels.to_vec()), &Tolerance::for_skeleton(&skeleton));
    let slide = |joint, x| Channel::Translation(joint, linear([(0.0, Vec3::ZERO), (1.0, Vec3::X * x)]));
    assert_says(new(&[slide(joint, 1.0), slide(nth(&other, 1), 1.0)]), "clip `clip`: channel 1 drives a joint");
    assert_says(new(&[slide(joint, 1.0), slide(joint, 2.0)]), "has two channels for the translation of `j0`");
    assert_says(
        new(&[slide(joint, RawClip::VALUE_LIMIT.next_up())]),
        "the translation of `j0` has values beyond ±1e15",
    );

    let clip = new(&[slide(joint, RawClip::VALUE_LIMIT)]).unwrap();
    for (start, end) in [(-0.5, 0.5), (0.5, 1.5), (0.75, 0.25)] {
        let words = format!("the marker `cut` from {start} s to {end} s must run forwards, within the 1 s of clip");
        assert_says(clip.with_markers([Marker::range("cut", start, end).unwrap()]), &words);
    }
    assert_says(clip.additive().unwrap().additive(), "clip `clip` is additive already");
    assert_says(clip.additive_to(other.rest()), "are for different skeletons");
    let mut reference = skeleton.rest().clone();
    reference.set_local(joint, at(f32::NAN, 0.0, 0.0));
    assert_says(clip.additive_to(&reference), "clip `clip`: the translation of `j0`: key 0 is not finite");
}

#[test]
fn bad_meshes() {
    let two = || points([Vec3::ZERO, Vec3::X]);
    let influenced =
        |slot, weight| RawMesh { influences: vec![Influence::default(), Influence { slot, weight }], ..two() };
    let morphed = |vertex, x, times| {
        let deltas = vec![MorphDelta { vertex, position: Vec3::X * x, ..MorphDelta::default() }; times];
        RawMesh { morph_targets: vec![MorphTarget::default(), MorphTarget { deltas }], ..two() }
    };
    for (mesh, words) in [
        (RawMesh { normals: vec![Vec3::Y], ..two() }, "1 normals do not fit 2 vertices"),
        (RawMesh { influences: vec![Influence::default(); 3], ..two() }, "3 influences do not fit 2 vertices"),
        (RawMesh { influences: vec![Influence::default()], ..points([]) }, "1 influences do not fit 0 vertices"),
        (points([Vec3::ZERO, Vec3::NAN]), "entry 1 of the positions is not finite"),
        (RawMesh { uvs: [Vec::new(), vec![Vec2::ZERO, Vec2::INFINITY]], ..two() }, "entry 1 of the texture"),
        (RawMesh { triangles: vec![[0, 1, 2]], ..two() }, "triangle 0 uses vertex 2, but there are only 2"),
        (influenced(0, -1.0), "vertex 1 has the weight -1 on slot 0"),
        (influenced(0, f32::NAN), "vertex 1 has the weight NaN"),
        (influenced(65_535, 1.0), "on slot 65535"),
        (morphed(2, 1.0, 1), "morph target 1 has a change to vertex 2"),
        (morphed(1, f32::NAN, 1), "morph target 1 has a change to vertex 1"),
        (morphed(1, f32::MAX, 2), "morph target 1 has a change to vertex 1"),
    ] {
        assert_says(Mesh::new(mesh), words);
    }
    assert_eq!(Mesh::new(influenced(65_534, 1.0)).unwrap().slot_count(), 65_535);
}

#[test]
fn bad_skins() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let stranger = nth(&chain([Transform::IDENTITY; 2]), 1);
    assert_says(Skin::new(&skeleton, []), "a skin has 0 joints");
    assert_says(Skin::new(&skeleton, [(stranger, JointMatrix::IDENTITY)]), "there is no joint 1 in a skeleton of 1");
    assert_says(Skin::new(&skeleton, [(joint, JointMatrix([[f32::NAN; 4]; 3]))]), "of joint `j0` is not finite");

    let skin = Skin::at_rest(&skeleton).unwrap();
    let plain = part(&skin, points([Vec3::ZERO]));
    let morphing = part(&skin, RawMesh { morph_targets: vec![MorphTarget::default()], ..points([Vec3::ZERO]) });
    assert_says(skin.covering([&Part { node: stranger, ..plain.clone() }]), "there is no joint 1");
    assert_says(skin.covering([&Part { first_slot: 1, ..plain.clone() }]), "on `j0` needs 2 joints in its skin");
    assert_says(skin.covering([&Part { first_slot: usize::MAX, ..plain }]), "but there are only 1");
    assert_says(skin.covering([&morphing]), "needs 1 curves for its morph targets, but there are only 0");
}

#[test]
fn bad_models() {
    let skin = Skin::at_rest(&chain([Transform::IDENTITY])).unwrap();
    let raw = || raw_model(&skin, points([Vec3::ZERO]));
    assert_says(Model::new(RawModel { skeleton: chain([]), ..raw() }), "skin 0 is for another skeleton");
    assert_says(Model::new(RawModel { skins: Vec::new(), ..raw() }), "there is no skin 0: the model has 0");
    assert_says(Model::new(raw()).unwrap().skin(1), "there is no skin 1: the model has 1");
    for fraction in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_says(Model::with_tolerance(raw(), fraction), "a tolerance must be finite and above zero");
    }
    let parts = vec![Part { first_slot: 1, ..raw().parts.remove(0) }];
    assert_says(Model::new(RawModel { parts, ..raw() }), "needs 2 joints");
    let late = RawClip { markers: vec![Marker::instant("step", 1.0).unwrap()], ..raw_clip([]) };
    assert_says(Model::new(RawModel { clips: vec![raw_clip([]), late], ..raw() }), "(clip number 1)");

    // The first vertex comes to infinity minus infinity, which a box around the others would hide.
    let stretch = JointMatrix([[1e30, -1e30, 0.0, 0.0]; 3]);
    let skin = Skin::new(skin.skeleton(), [(skin.joints()[0], stretch)]).unwrap();
    assert_says(Model::new(raw_model(&skin, points([Vec3::splat(1e30), Vec3::ZERO]))), "size at rest is not finite");
}

#[test]
#[should_panic = "different skeletons"]
fn blending_poses_of_different_skeletons_panics() {
    let [a, b] = [1.0, 2.0].map(|x| chain([at(x, 0.0, 0.0)]));
    Kernels::detect().blend(&mut a.rest().clone(), b.rest(), 0.5, None);
}

#[test]
#[should_panic = "another skeleton"]
fn model_matrices_of_another_skeletons_pose_panic() {
    let [a, b] = [1.0, 2.0].map(|x| chain([at(x, 0.0, 0.0)]));
    a.model_matrices(b.rest());
}
