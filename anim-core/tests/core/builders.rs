use std::sync::Arc;

use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::*;

use crate::fixtures::*;

fn names(skeleton: &Skeleton, joints: impl Iterator<Item = Joint>) -> Vec<&str> {
    joints.map(|joint| skeleton.joint_name(joint)).collect()
}

/// Each bone has the one before it as its parent, and is 1 above that.
fn tower(bones: &[&str], curves: &[&str]) -> Arc<Skeleton> {
    let mut builder = SkeletonBuilder::new();
    bones.iter().fold(None, |parent, name| Some(builder.add_joint(*name, parent, at(0.0, 1.0, 0.0))));
    curves.iter().for_each(|name| builder.add_curve(*name, 0.0));
    builder.build().unwrap()
}

fn local(builder: &ClipBuilder, skeleton: &Arc<Skeleton>, name: &str, time: f64) -> Transform {
    let clip = builder.bake(&Tolerance::for_skeleton(skeleton)).unwrap();
    sample(&clip, seconds(time)).local(skeleton.joint(name).unwrap())
}

#[test]
fn joints_are_added_to_a_skeleton_and_walked() {
    let first = tower(&["hips", "spine", "head"], &["smile"]);
    assert_eq!(first.to_builder().build().unwrap().id(), first.id());

    let mut builder = first.to_builder();
    let tail = builder.add_joint("tail", builder.joint("hips").unwrap(), at(0.0, 0.0, -1.0));
    builder.add_joint("tip", tail, at(0.0, 0.0, -2.0));
    builder.add_joint("prop", None, Transform::IDENTITY);
    builder.rename(first.joint("spine").unwrap().into(), "back");
    builder.set_rest(tail, at(0.0, 0.0, -3.0));
    let skeleton = builder.build().unwrap();

    let children = |name| names(&skeleton, skeleton.children(skeleton.joint(name).unwrap()));
    assert_eq!(names(&skeleton, skeleton.children(None)), ["hips", "prop"]);
    assert_eq!(["hips", "back", "head"].map(children), [vec!["back", "tail"], vec!["head"], vec![]]);
    let tip = skeleton.model_matrices(skeleton.rest())[skeleton.joint("tip").unwrap().index()];
    assert_eq!((tip.translation(), skeleton.curves().len()), (vec3(0.0, 1.0, -5.0), 1));

    assert_says(builder.joint("tial"), "the nearest is `tail`");
    builder.set_rest(tail, at(f32::NAN, 0.0, 0.0));
    assert_says(builder.build(), "(`tail`) has a rest transform that is not finite");
}

#[test]
fn new_joints_avoid_the_sources_in_use() {
    let root = |source| RawJoint { name: String::new(), source, parent: None, rest: Transform::IDENTITY };
    let mut builder = Skeleton::new(&[root(u32::MAX), root(0), root(2)], &[]).unwrap().to_builder();
    (0..2).for_each(|_| _ = builder.add_joint("new", None, Transform::IDENTITY));
    assert_eq!(builder.build().unwrap().joints().len(), 5);
}

#[test]
fn keys_go_in_by_time_or_by_frame() -> Result<(), EditError> {
    let skeleton = tower(&["box"], &[]);
    let mut clip = ClipBuilder::new("move", &skeleton);
    clip.set_frame_rate(60)?;
    clip.at(0.0)?.transform("box", Transform::IDENTITY)?;
    clip.at_frame(900).transform("box", at(0.0, 0.0, -5.0))?.rotation("box", turn(Vec3::Y, 90.0))?;
    clip.at(30.0)?.translation(nth(&skeleton, 0), Vec3::ZERO)?.scale("box", Vec3::splat(3.0))?;

    assert_near(local(&clip, &skeleton, "box", 6.0).translation, [0.0, 0.0, -2.0], 1e-3);
    assert_same_turn(local(&clip, &skeleton, "box", 6.0).rotation, turn(Vec3::Y, 36.0));
    let late = local(&clip, &skeleton, "box", 27.0);
    assert_near(late.translation, [0.0, 0.0, -1.0], 1e-3);
    assert_near(late.scale, [2.6; 3], 2e-3);
    assert_same_turn(late.rotation, turn(Vec3::Y, 90.0));
    Ok(())
}

#[test]
fn a_clip_takes_steps_markers_settings_and_a_length() -> Result<(), EditError> {
    let skeleton = tower(&["box"], &["blink", "other", "blink"]);
    let mut builder = ClipBuilder::new("blink", &skeleton);
    builder.at(0.0)?.curve("other", 0.0)?;
    builder.set_interpolation(Interpolation::Step);
    builder.at(0.0)?.curve("blink", 0.25)?;
    builder.at(1.0)?.curve("blink", 1.0)?.curve("other", 1.0)?;
    builder.set_duration(2.0)?;
    builder.add_marker(Marker::instant("sound", 1.5)?.with("file", "blink.ogg").with("volume", 0.5));
    builder.settings_mut().playback = Playback::Once;
    let clip = builder.bake(&Tolerance::for_skeleton(&skeleton))?;

    assert_near(Vec3::from_slice(sample(&clip, seconds(0.75)).curves()), [0.25, 0.75, 0.25], 1e-3);
    let marker = clip.markers().next().unwrap();
    assert_eq!((marker.text("file"), marker.number("volume")), (Some("blink.ogg"), Some(0.5)));
    assert_eq!((clip.duration(), clip.settings().playback), (seconds(2.0), Playback::Once));
    Ok(())
}

#[test]
fn poses_are_appended_as_frames_at_any_rate() -> Result<(), EditError> {
    let skeleton = tower(&["box"], &[]);
    for rate in [30, 11] {
        let (mut clip, mut pose) = (ClipBuilder::new("frames", &skeleton), skeleton.rest().clone());
        clip.set_frame_rate(rate)?;
        for x in [0.0, 1.0, 4.0, 9.0] {
            pose.set_local(nth(&skeleton, 0), at(x, 0.0, 0.0));
            clip.next_frame().pose(&pose)?;
        }
        assert_eq!(clip.build()?.end(), Ticks::frames(3, rate));
        assert_near(local(&clip, &skeleton, "box", 2.5 / f64::from(rate)).translation, [6.5, 0.0, 0.0], 1e-3);
    }
    Ok(())
}

#[test]
fn a_frame_is_copied_from_another_skeleton_by_name() -> Result<(), EditError> {
    let donor = tower(&["head", "armature", "neck", "head"], &["frown", "smile"]);
    let mut nod = ClipBuilder::new("nod", &donor);
    nod.at(0.0)?.rotation(nth(&donor, 3), Quat::IDENTITY)?.curve("smile", 0.0)?;
    nod.at(1.0)?.rotation(nth(&donor, 3), turn(Vec3::X, 80.0))?.curve("smile", 1.0)?;
    let nod = nod.bake(&Tolerance::for_skeleton(&donor))?;

    let skeleton = tower(&["neck", "head", "hat"], &["smile"]);
    let mut copy = ClipBuilder::new("copy", &skeleton);
    copy.next_frame().frame_of(&nod, 0.25)?;
    let pose = sample(&*copy.bake(&Tolerance::for_skeleton(&skeleton))?, Ticks::ZERO);
    assert_same_turn(pose.local(skeleton.joint("head")?).rotation, turn(Vec3::X, 20.0));
    assert_eq!(pose.local(skeleton.joint("hat")?), at(0.0, 1.0, 0.0));
    assert!((pose.curves()[0] - 0.25).abs() < 1e-3);

    assert_says(ClipBuilder::new("", &tower(&["wheel"], &[])).next_frame().frame_of(&nod, 0.0), "no name of a joint");
    assert_says(copy.next_frame().frame_of(&*nod.additive()?, 0.0), "clip `nod` is additive");
    Ok(())
}

#[test]
fn morph_weights_are_keyed_and_found_by_name() -> Result<(), EditError> {
    let mut editor = arm();
    let [face, teeth] = [(); 2].map(|()| editor.add_part("shoulder", square()).unwrap());
    let push = |position| MorphTarget { deltas: vec![MorphDelta { position, ..MorphDelta::default() }] };
    editor.add_morph_target(face, "smile", push(Vec3::X))?;
    editor.add_morph_target(face, "blink", push(Vec3::Y))?;
    let own = editor.add_morph_target(teeth, "smile", push(Vec3::Z))?;
    let model = editor.finish()?;
    assert_eq!(model.parts()[teeth].morph(model.skeleton(), "smile"), Ok(own));
    assert_says(model.parts()[teeth].morph(model.skeleton(), "blink"), "there is no morph target named `blink`");

    let mut talk = ClipBuilder::new("Talk", model.skeleton());
    talk.at(0.0)?.curve("smile", 0.5)?;
    talk.at(1.0)?.morphs(&model.parts()[face], &[1.0, 0.25])?;
    assert_says(talk.at(2.0)?.morphs(&model.parts()[face], &[1.0]), "there are 1 weights for 2 morph targets");
    editor.add_clip(talk.build()?);
    let parts = posed(&editor.finish()?, "Talk", 0.5);
    assert_near(parts[face][0], [0.75, 0.25, 0.0], 1e-3);
    assert_near(parts[teeth][0], [0.0, 0.0, 0.5], 1e-3);
    Ok(())
}

#[test]
fn bad_keys_are_refused_and_change_nothing() -> Result<(), EditError> {
    let (skeleton, other) = (tower(&["hips", "head"], &["smile"]), tower(&["a", "b", "c"], &[]));
    let mut clip = ClipBuilder::new("nod", &skeleton);
    clip.at(1.0)?.scale("head", Vec3::ONE)?;
    let before = clip.build()?;

    assert_says(clip.at(0.5)?.pose(skeleton.rest()), "the scale of `head` has a key at 1 s already");
    assert_says(clip.at(2.0)?.transform("head", scaled(Vec3::NAN)), "the scale of `head` at 2 s is not finite");
    assert_says(clip.at(2.0)?.rotation("head", Quat::IDENTITY * 0.0), "a rotation of zero length");
    assert_says(clip.at(2.0)?.curve("smile", f32::INFINITY), "the curve `smile` at 2 s is not finite");
    assert_says(clip.at(2.0)?.curve("simle", 0.0), "the nearest is `smile`");
    assert_says(clip.at(2.0)?.scale("haed", Vec3::ONE), "the nearest is `head`");
    assert_says(clip.at(2.0)?.scale(nth(&other, 2), Vec3::ONE), "there is no joint 2: there are 2");
    assert_says(clip.at(2.0)?.pose(other.rest()), "the pose is of another skeleton");
    assert_says(clip.at(f32::NAN), "NaN s is not a usable time");
    assert_says(clip.at(-0.5), "a clip starts at 0 s, so it cannot take keys at -0.5 s");
    assert_says(clip.set_frame_rate(0), "a frame rate cannot be zero");
    assert_says(clip.bake(&Tolerance::for_skeleton(&other)), "clip `nod` is for another skeleton");
    assert_eq!(clip.build()?, before);

    clip.next_frame().scale("head", Vec3::ONE)?;
    assert_eq!(clip.build()?.end(), Ticks::frames(31, 30));
    Ok(())
}

#[test]
fn a_copied_frame_keeps_curves_of_one_name_apart() -> Result<(), EditError> {
    let (donor, own) = (tower(&["head"], &["smile"; 2]), tower(&["head", "hat"], &["smile"; 2]));
    let (mut grin, mut copy) = (donor.rest().clone(), ClipBuilder::new("copy", &own));
    grin.curves_mut().copy_from_slice(&[0.25, 0.75]);
    copy.next_frame().pose_of(&donor, &grin)?;
    assert_eq!(sample(&*copy.bake(&Tolerance::for_skeleton(&own))?, Ticks::ZERO).curves(), [0.25, 0.75]);
    Ok(())
}
