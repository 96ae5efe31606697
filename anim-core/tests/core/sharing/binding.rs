use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::{
    Axes, Binder, Channel, Channels, Coordinates, Marker, RawClip, RawCurve, RawJoint, RawModel, Skeleton, Transform,
    UnboundTrack, Unit, raw_mannequin,
};

use super::{Player, frames, mannequin_joints, renamed, rig, rotate, walker, with_random_axes};
use crate::fixtures::{assert_near, held, turn};

fn bound(motion: &RawModel, model: &RawModel) -> RawClip {
    let binder = Binder::new(motion, model).unwrap();
    assert!(!binder.retargets());
    binder.bind(&motion.clips[0]).unwrap().clip
}

/// Every joint of the walker is where `expect` takes it, under the name that `rename` gives it.
#[track_caller]
fn assert_walks(player: &Player, rename: impl Fn(&str) -> String, expect: impl Fn(Vec3) -> Vec3, tolerance: f32) {
    let walker = walker();
    let original = Player::new(&walker, &walker.clips[0]);
    for (name, ..) in &mannequin_joints()[1..] {
        frames()
            .for_each(|time| assert_near(player.at(&rename(name), time), expect(original.at(name, time)), tolerance));
    }
}

#[test]
fn a_clip_bound_to_its_own_skeleton_is_unchanged() {
    let walker = walker();
    let ids = [&bound(&walker, &walker), &walker.clips[0]].map(|clip| Player::new(&walker, clip).0.id());
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn prefixes_case_and_punctuation_are_ignored() {
    let spellings: [fn(&str) -> String; 6] = [
        |name| format!("mixamorig:{name}"),
        |name| format!("mixamorig12_{name}"),
        |name| format!("Armature|{name}"),
        |name| format!("Bip001 {name}"),
        |name| format!("DEF-{name}"),
        |name| name.to_uppercase().replace(['.', '_'], " "),
    ];
    for rename in spellings {
        let model = rig(&renamed(mannequin_joints(), rename));
        assert_walks(&Player::new(&model, &bound(&walker(), &model)), rename, |point| point, 1e-5);
    }
}

#[test]
fn each_track_that_does_not_bind_is_reported_until_it_is_renamed() {
    let rename = |name: &str| name.replace("hips", "bassin");
    let (mut motion, model) = (walker(), rig(&renamed(mannequin_joints(), rename)));
    motion.clips[0].channels.retain(|channel| !matches!(channel, Channel::Curve(..)));
    motion.clips[0].channels.push(Channel::Curve(motion.skeleton.curve("breath").unwrap(), held(1.0)));
    let track = |name: &str, property| UnboundTrack { name: name.into(), property };
    let mut unbound = Binder::new(&motion, &model).unwrap().bind(&motion.clips[0]).unwrap().unbound;
    unbound.sort_by_key(|track| track.property.bits());
    assert_eq!(
        unbound,
        [track("hips", Channels::ROTATION), track("hips", Channels::TRANSLATION), track("breath", Channels::CURVES)]
    );

    let result = Binder::renaming(&motion, &model, &[("hips", "bassin"), ("tail", "queue")])
        .unwrap()
        .bind(&motion.clips[0])
        .unwrap();
    assert_eq!(result.unbound, [track("breath", Channels::CURVES)]);
    assert_walks(&Player::new(&model, &result.clip), rename, |point| point, 1e-5);
    let error = Binder::renaming(&motion, &model, &[("hips", "basin")]).err().unwrap();
    assert_eq!(error.to_string(), "cannot rename `hips`: there is no joint named `basin`; the nearest is `bassin`");
}

#[test]
fn units_and_axes_are_reconciled_whether_or_not_the_files_tell_them() {
    let coordinates = Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) };
    let to_z_up = |point: Vec3| vec3(point.x, -point.z, point.y) * 100.0;
    let turned_root = raw_mannequin().converted(coordinates).unwrap();
    let mut turned_offsets = mannequin_joints();
    turned_offsets.iter_mut().for_each(|joint| joint.2 = to_z_up(joint.2));
    for model in [turned_root, rig(&turned_offsets)] {
        // The last is a file that claims the wrong ones.
        for coordinates in [coordinates, Coordinates::UNKNOWN, Coordinates::METRES_Y_UP] {
            let model = RawModel { coordinates, ..model.clone() };
            assert_walks(&Player::new(&model, &bound(&walker(), &model)), str::to_owned, to_z_up, 1e-3);
        }
    }
}

#[test]
fn an_armature_node_that_hides_a_scale_and_a_turn_is_allowed_for() {
    let mut joints = mannequin_joints();
    let quarter = turn(Vec3::X, 90.0);
    joints.iter_mut().for_each(|joint| joint.2 *= 100.0);
    let inner = rig(&joints).skeleton;
    let joint = |joint| {
        let (parent, rest) = (inner.parent(joint), inner.rest().local(joint));
        let rest = if parent.is_none() { Transform { rotation: quarter.conjugate(), ..rest } } else { rest };
        RawJoint {
            name: inner.joint_name(joint).into(),
            source: inner.source(joint),
            parent: parent.map_or(Some(99), |up| Some(inner.source(up))),
            rest,
        }
    };
    let rest = Transform { translation: Vec3::ZERO, rotation: quarter, scale: Vec3::splat(0.01) };
    let joints: Vec<_> = inner
        .joints()
        .map(joint)
        .chain([RawJoint { name: "Armature".into(), source: 99, parent: None, rest }])
        .collect();
    let model = RawModel { skeleton: Skeleton::new(&joints, &[]).unwrap(), ..rig(&[]) };
    let there = RawModel { clips: vec![bound(&walker(), &model)], ..model };
    assert_walks(&Player::new(&there, &there.clips[0]), str::to_owned, |point| point, 1e-5);
    assert_walks(&Player::new(&walker(), &bound(&there, &walker())), str::to_owned, |point| point, 1e-5);
}

#[test]
fn a_model_of_other_proportions_keeps_its_bones_though_the_clip_keys_them() {
    let mut motion = walker();
    let forearm = motion.skeleton.joint("forearm.L").unwrap();
    motion.clips[0]
        .channels
        .push(Channel::Translation(forearm, held(motion.skeleton.rest().local(forearm).translation)));
    let mut joints = mannequin_joints();
    // Half the size, with arms as long as before.
    for (name, _, at, _) in &mut joints {
        let shoulder = vec3(0.19_f32.copysign(at.x), 1.39, 0.0);
        *at = if name.starts_with("forearm") || name.starts_with("hand") { *at - shoulder * 0.5 } else { *at * 0.5 };
    }
    let model = rig(&joints);
    let (original, player) = (Player::new(&motion, &motion.clips[0]), Player::new(&model, &bound(&motion, &model)));
    for time in frames() {
        assert_near(player.at("foot.R", time), original.at("foot.R", time) * 0.5, 1e-5);
        assert_near(
            player.bone("upper_arm.L", "forearm.L", time),
            original.bone("upper_arm.L", "forearm.L", time),
            1e-5,
        );
    }
}

#[test]
fn the_same_names_on_other_joint_axes_are_retargeted() {
    let (motion, model) = (walker(), rig(&with_random_axes(mannequin_joints())));
    let binder = Binder::new(&motion, &model).unwrap();
    assert!(binder.retargets());
    // The motion's soles are a mesh's and the model's are not, so its feet roll a little differently.
    assert_walks(
        &Player::new(&model, &binder.bind(&motion.clips[0]).unwrap().clip),
        str::to_owned,
        |point| point,
        0.08,
    );
}

#[test]
fn a_humanoid_that_shares_only_a_few_names_is_retargeted() {
    let rename = |name: &str| match name.split_once('.') {
        Some((part, "L")) => format!("Left_{part}"),
        Some((part, _)) => format!("Right_{part}"),
        None => name.into(),
    };
    let (motion, model) = (walker(), rig(&renamed(mannequin_joints(), rename)));
    let binder = Binder::new(&motion, &model).unwrap();
    assert!(binder.retargets());
    assert_walks(&Player::new(&model, &binder.bind(&motion.clips[0]).unwrap().clip), rename, |point| point, 0.08);
}

#[test]
fn what_a_clip_leaves_unkeyed_is_as_its_own_file_rests() {
    let mut joints = mannequin_joints();
    joints.iter_mut().find(|joint| joint.0 == "head").unwrap().3 = turn(Vec3::Y, 30.0);
    let motion = RawModel { clips: vec![RawClip::default()], ..rig(&joints) };
    let head = Player::new(&walker(), &bound(&motion, &walker())).matrix("head", 0.0);
    assert_near(head.axes()[2], rotate(turn(Vec3::Y, 30.0), Vec3::Z), 1e-6);
}

#[test]
fn repeated_names_go_by_their_parents_and_settings_follow() {
    let skeleton = |joints: &[(&str, Option<u32>)], curves: &[&str]| {
        let joint = |(source, &(name, parent)): (u32, &(&str, _))| RawJoint {
            name: name.into(),
            source,
            parent,
            rest: Transform::IDENTITY,
        };
        let curves: Vec<_> = curves.iter().map(|&name| RawCurve { name: name.into(), rest: 0.0 }).collect();
        RawModel {
            skeleton: Skeleton::new(&(0..).zip(joints).map(joint).collect::<Vec<_>>(), &curves).unwrap(),
            ..rig(&[])
        }
    };
    let motion = skeleton(&[("a", None), ("b", None), ("tip", Some(0)), ("tip", Some(1))], &["smile"]);
    let model = skeleton(&[("b", None), ("a", None), ("tip", Some(0)), ("tip", Some(1))], &["Smile", "blink", "Smile"]);
    let tip_of_a = [(&motion, 2), (&model, 3)].map(|(model, source)| model.skeleton.joint_from_source(source).unwrap());
    let (turned, curves): (_, Vec<_>) = (held(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)), model.skeleton.curves().collect());
    let channels = vec![Channel::Curve(curves[0], held(0.5)), Channel::Rotation(tip_of_a[0], turned.clone())];
    let mut clip = RawClip { channels, markers: vec![Marker::instant("hit", 0.0).unwrap()], ..RawClip::default() };
    clip.settings.root_motion = Some(tip_of_a[0]);

    let result = Binder::new(&motion, &model).unwrap().bind(&clip).unwrap().clip;
    let smiles = [0, 2].map(|curve| Channel::Curve(curves[curve], held(0.5)));
    assert_eq!(result.channels, [&smiles[..], &[Channel::Rotation(tip_of_a[1], turned)]].concat());
    assert_eq!((result.settings.root_motion, result.markers), (Some(tip_of_a[1]), clip.markers));
}

#[test]
fn a_ground_velocity_is_turned_and_scaled_with_the_tracks() {
    let mut motion = walker();
    motion.clips[0].settings.ground_velocity = Vec3::Z * 2.0;
    let model =
        raw_mannequin().converted(Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) }).unwrap();
    for clip in [bound(&motion, &model), super::retargeted(&motion, &model)] {
        assert_near(clip.settings.ground_velocity, [0.0, -200.0, 0.0], 1e-3);
    }
}
