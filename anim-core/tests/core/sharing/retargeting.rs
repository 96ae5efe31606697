use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::{Channel, JointMap, Marker, PoseKind, RawClip, RawModel, RetargetError, Retargeter};

use super::{Player, frames, limb, mannequin_joints, renamed, retargeted, rig, rotate, walker, with_random_axes};
use crate::fixtures::{assert_near, held, linear, raw_clip, seconds, turn};

#[test]
fn p35_proportions_come_from_the_model() {
    let mut motion =
        rig(&limb(&[("hips", [0.0, 100.0, 0.0]), ("knee", [0.0, 55.0, 0.0]), ("ankle", [0.0, 10.0, 0.0])]));
    let joint = |name| motion.skeleton.joint(name).unwrap();
    let channels = [
        Channel::Translation(joint("hips"), held(vec3(0.0, 90.0, 200.0))),
        Channel::Translation(joint("ankle"), held(Vec3::Y * -45.0)),
    ];
    motion.clips.push(raw_clip(channels));
    let model = rig(&limb(&[("hips", [0.0, 0.5, 0.0]), ("knee", [0.0, 0.25, 0.0]), ("ankle", [0.0, 0.05, 0.0])]));
    let player = Player::new(&model, &retargeted(&motion, &model));
    assert_near(player.at("hips", 0.0), [0.0, 0.45, 1.0], 1e-6);
    assert_near(player.bone("knee", "ankle", 0.0), [0.0, -0.2, 0.0], 1e-6);
}

#[test]
fn p36_an_a_pose_follows_a_t_pose() {
    let mut motion = rig(&limb(&[("arm", [0.0; 3]), ("hand", [1.0, 0.0, 0.0])]));
    let raise = linear([(0.0, Quat::IDENTITY), (1.0, turn(Vec3::Z, 90.0))]);
    motion.clips.push(raw_clip([Channel::Rotation(motion.skeleton.joint("arm").unwrap(), raise)]));
    // The end of the bone need not be mapped.
    for end in ["hand", "tip"] {
        let mut joints = limb(&[("arm", [0.0; 3]), (end, [0.5_f32.sqrt(), -(0.5_f32.sqrt()), 0.0])]);
        joints[0].3 = turn(Vec3::Z, -45.0) * turn(Vec3::X, 90.0);
        let model = rig(&joints);
        let player = Player::new(&model, &retargeted(&motion, &model));
        assert_near(player.bone("arm", end, 0.0), Vec3::X, 1e-6);
        assert_near(player.bone("arm", end, 1.0), Vec3::Y, 1e-6);
    }
}

#[test]
fn p36_a_rig_retargeted_to_itself_or_to_a_renamed_copy_is_unchanged() {
    let motion = RawModel { clips: walker().clips, ..rig(&mannequin_joints()) };
    let motion = RawModel { clips: vec![without_curves(&motion.clips[0])], ..motion };
    assert_eq!(retargeted(&motion, &motion), motion.clips[0]);
    let copy = rig(&with_random_axes(renamed(mannequin_joints(), |name| format!("copy:{name}"))));
    let (original, player) = (Player::new(&motion, &motion.clips[0]), Player::new(&copy, &retargeted(&motion, &copy)));
    for (name, ..) in mannequin_joints() {
        frames().for_each(|time| assert_near(player.at(&format!("copy:{name}"), time), original.at(&name, time), 1e-4));
    }
}

pub(super) fn without_curves(clip: &RawClip) -> RawClip {
    let channels = clip.channels.iter().filter(|channel| !matches!(channel, Channel::Curve(..))).cloned().collect();
    RawClip { channels, ..clip.clone() }
}

#[test]
fn arms_point_the_same_way_on_another_hierarchy_rest_pose_facing_and_axes() {
    // Facing +X with Z up, in centimetres, in a T-pose, with no chest or clavicles and a twist joint in each arm.
    let to_model = |point: Vec3| vec3(point.z, point.x, point.y);
    let mut joints = mannequin_joints();
    joints.retain(|joint| joint.0 != "chest" && !joint.0.starts_with("shoulder"));
    for (name, parent, at, _) in &mut joints {
        let reach = ["upper_arm", "forearm", "hand"].iter().position(|part| name.starts_with(part));
        *at = reach.map_or(*at, |reach| vec3((0.2 + 0.4 * reach as f32).copysign(at.x), 1.4, 0.0));
        *parent = match (reach, name.as_str()) {
            (Some(0), _) | (_, "neck") => Some("spine".into()),
            (Some(1), _) => Some(name.replace("forearm", "twist")),
            _ => parent.take(),
        };
    }
    for (side, x) in [("L", 0.4), ("R", -0.4)] {
        joints.push((format!("twist.{side}"), Some(format!("upper_arm.{side}")), vec3(x, 1.4, 0.0), Quat::IDENTITY));
    }
    joints.iter_mut().for_each(|joint| joint.2 = to_model(joint.2) * 100.0);
    let (motion, model) = (walker(), rig(&with_random_axes(joints)));
    let (original, player) =
        (Player::new(&motion, &motion.clips[0]), Player::new(&model, &retargeted(&motion, &model)));
    for time in frames() {
        for (from, to) in [("upper_arm.L", "forearm.L"), ("forearm.R", "hand.R")] {
            assert_near(player.bone(from, to, time), to_model(original.bone(from, to, time).normalize()) * 40.0, 1e-3);
        }
    }
    assert_near(player.at("hips", 1.0) - player.at("hips", 0.0), [130.0, 0.0, 0.0], 0.1);
}

#[test]
fn mirroring_exchanges_left_and_right() {
    let mut motion = walker();
    motion.clips[0].markers =
        vec![Marker::footfall("step_L", 0, 0.0).unwrap(), Marker::instant("Right foot", 0.5).unwrap()];
    let map = JointMap::guess(&motion.skeleton, &motion.skeleton);
    let mirrored = Retargeter::mirroring(&motion, &motion, &map).unwrap().retarget(&motion.clips[0]).unwrap();
    assert_eq!(Vec::from_iter(mirrored.markers.iter().map(|marker| &marker.name)), ["step_R", "Left foot"]);
    assert_eq!(mirrored.markers[0].foot(), Some(1));
    let (original, player) = (Player::new(&motion, &motion.clips[0]), Player::new(&motion, &mirrored));
    for (name, ..) in mannequin_joints() {
        let twin = name.replace(".L", ".?").replace(".R", ".L").replace(".?", ".R");
        frames().for_each(|time| {
            assert_near(player.at(&twin, time), original.at(&name, time) * vec3(-1.0, 1.0, 1.0), 1e-4)
        });
    }
}

#[test]
fn something_with_no_legs_is_mirrored_across_its_own_middle() {
    let mut joints = limb(&[("body", [0.0; 3]), ("wing_l", [0.0, 0.0, 1.0]), ("tip_l", [0.0, 0.0, 2.0])]);
    joints.extend(limb(&[("body", [0.0; 3]), ("wing_r", [0.0, 0.0, -1.0]), ("tip_r", [0.0, 0.0, -2.0])]).split_off(1));
    let mut bird = rig(&joints);
    let flap = turn(vec3(1.0, 1.0, 0.0).normalize(), -60.0);
    bird.clips.push(raw_clip([Channel::Rotation(bird.skeleton.joint("wing_l").unwrap(), held(flap))]));
    let map = JointMap::guess(&bird.skeleton, &bird.skeleton);
    let player =
        Player::new(&bird, &Retargeter::mirroring(&bird, &bird, &map).unwrap().retarget(&bird.clips[0]).unwrap());
    assert_near(player.bone("wing_r", "tip_r", 0.0), rotate(flap, Vec3::Z) * vec3(1.0, 1.0, -1.0), 1e-6);
    assert_near(player.at("tip_l", 0.0), [0.0, 0.0, 2.0], 1e-6);
}

#[test]
fn what_cannot_be_retargeted_is_refused() {
    let (motion, model) = (walker(), rig(&limb(&[("hips", [0.0, 1.0, 0.0])])));
    let (map, empty) =
        (JointMap::guess(&motion.skeleton, &model.skeleton), JointMap::new(&motion.skeleton, &model.skeleton));
    assert_eq!(Retargeter::new(&motion, &model, &empty).err(), Some(RetargetError::EmptyMap));
    assert_eq!(Retargeter::new(&model, &motion, &map).err(), Some(RetargetError::ForeignMap));
    let back = JointMap::guess(&model.skeleton, &motion.skeleton);
    assert_eq!(Retargeter::mirroring(&model, &motion, &back).err(), Some(RetargetError::NoSides));
    let foreign = Retargeter::new(&model, &motion, &back).unwrap().retarget(&motion.clips[0]);
    assert!(matches!(foreign, Err(RetargetError::ForeignClip { .. })));

    let retarget = |clip| Retargeter::new(&motion, &model, &map).unwrap().retarget(&clip);
    assert!(matches!(
        retarget(RawClip { kind: PoseKind::Additive, ..RawClip::default() }),
        Err(RetargetError::Additive { .. })
    ));
    assert!(matches!(
        retarget(RawClip { duration: seconds(1e9), ..RawClip::default() }),
        Err(RetargetError::TooLong { .. })
    ));
    // One frame more than fits 22 joints.
    let too_long = retarget(RawClip { duration: anim_core::Ticks::frames(2_272_727, 30), ..RawClip::default() });
    assert!(matches!(too_long, Err(RetargetError::TooLong { keys: 50_000_016, .. })));
}

#[test]
fn collapsed_mirrored_and_huge_joints_give_a_clip_or_an_error() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut done = 0;
    for _ in 0..300 {
        let mut spoil = |mut joints: Vec<super::Placed>| {
            for _ in 0..random.usize(0..6) {
                let (joint, other) = (random.usize(..joints.len()), random.usize(..joints.len()));
                joints[joint].2 = [joints[other].2, Vec3::ZERO, -joints[joint].2, Vec3::splat(1e12)][random.usize(..4)];
            }
            rig(&joints)
        };
        let (mut motion, model) = (spoil(mannequin_joints()), spoil(with_random_axes(mannequin_joints())));
        let mut clip = without_curves(&walker().clips[0]);
        let joint = motion.skeleton.joints().nth(random.usize(..22)).unwrap();
        clip.channels
            .push(Channel::Scale(joint, held([Vec3::ZERO, Vec3::NEG_ONE, Vec3::X, Vec3::ONE][random.usize(..4)])));
        motion.clips.push(clip);
        let map = JointMap::guess(&motion.skeleton, &model.skeleton);
        let new = if random.bool() { Retargeter::new } else { Retargeter::mirroring };
        done += usize::from(
            new(&motion, &model, &map).and_then(|retargeter| retargeter.retarget(&motion.clips[0])).is_ok(),
        );
        anim_core::Binder::new(&motion, &model).and_then(|binder| binder.bind(&motion.clips[0])).ok();
    }
    assert!(done > 270, "only {done} were retargeted");
}
