use anim_core::glam::{Vec3, vec3};
use anim_core::{Channel, JointMap, RawModel, Retargeter};

use super::retargeting::without_curves;
use super::{Placed, Player, frames, mannequin_joints, renamed, retargeted, rig, walker, with_random_axes};
use crate::fixtures::{assert_near, linear, raw_clip};

/// The walker as bare joints, so that its soles are as the models' are.
fn motion() -> RawModel {
    RawModel { clips: vec![without_curves(&walker().clips[0])], ..rig(&mannequin_joints()) }
}

/// Short legs, wide hips and long feet.
fn dwarf() -> Vec<Placed> {
    let mut joints = mannequin_joints();
    for (name, _, at, _) in &mut joints {
        let x = 0.2_f32.copysign(at.x);
        *at = match name.split('.').next().unwrap() {
            "root" => *at,
            "thigh" => vec3(x, 0.5, 0.0),
            "shin" => vec3(x, 0.36, 0.0),
            "foot" => vec3(x, 0.12, 0.0),
            "toe" => vec3(x, 0.0, 0.2),
            _ => *at - Vec3::Y * 0.45,
        };
    }
    joints
}

/// The heel and the ball of a foot, by frame. At rest they are on the ground, under the ankle and the toe.
fn sole(model: &RawModel, player: &Player, [foot, toe]: [&str; 2]) -> [Vec<Vec3>; 2] {
    let rest = model.skeleton.model_matrices(model.skeleton.rest());
    let rest = |name| rest[model.skeleton.joint(name).unwrap().index()];
    [foot, toe].map(|above| {
        let local = rest(foot).inverse().unwrap().transform_point(rest(above).translation().with_y(0.0));
        frames().map(|time| player.matrix(foot, time).transform_point(local)).collect()
    })
}

/// The most that the model's heels and balls move in a frame in which the walker's are still, and the lowest they get.
fn slide_and_depth(model: &RawModel, player: &Player, rename: impl Fn(&str) -> String) -> (f32, f32) {
    let motion = motion();
    let original = Player::new(&motion, &motion.clips[0]);
    let (mut slide, mut depth, mut contacts) = (0.0_f32, f32::MAX, 0);
    for side in ["L", "R"] {
        let names = [format!("foot.{side}"), format!("toe.{side}")];
        let theirs = sole(model, player, [&rename(&names[0]), &rename(&names[1])]);
        for (ours, theirs) in sole(&motion, &original, [&names[0], &names[1]]).iter().zip(theirs) {
            depth = theirs.iter().fold(depth, |depth, point| depth.min(point.y));
            for frame in (1..ours.len()).filter(|&frame| ours[frame].distance(ours[frame - 1]) < 1e-4) {
                (slide, contacts) = (slide.max(theirs[frame].distance(theirs[frame - 1])), contacts + 1);
            }
        }
    }
    assert!(contacts > 30, "the walker's feet were planted only {contacts} times");
    (slide, depth)
}

#[track_caller]
fn assert_planted((slide, depth): (f32, f32)) {
    assert!(slide < 2e-4 && depth.abs() < 1e-3, "feet slide {slide} m in a frame, and get as low as {depth} m");
}

#[test]
fn feet_neither_slide_nor_sink_on_other_legs() {
    let model = rig(&with_random_axes(dwarf()));
    assert_planted(slide_and_depth(&model, &Player::new(&model, &retargeted(&motion(), &model)), str::to_owned));
}

#[test]
fn feet_that_hang_from_the_root_are_planted_too() {
    let mut joints = dwarf();
    joints.iter_mut().filter(|joint| joint.0.starts_with("foot")).for_each(|joint| joint.1 = Some("root".into()));
    let model = rig(&with_random_axes(joints));
    assert_planted(slide_and_depth(&model, &Player::new(&model, &retargeted(&motion(), &model)), str::to_owned));
}

#[test]
fn legs_with_unknown_names_are_found_by_their_shape() {
    let rename = |name: &str| format!("j{}", mannequin_joints().iter().position(|joint| joint.0 == name).unwrap());
    let motion = RawModel { clips: motion().clips, ..rig(&renamed(mannequin_joints(), rename)) };
    let model = rig(&renamed(dwarf(), rename));
    assert_eq!(
        Retargeter::new(&motion, &model, &JointMap::guess(&motion.skeleton, &model.skeleton)).unwrap().feet(),
        2
    );
    assert_planted(slide_and_depth(&model, &Player::new(&model, &retargeted(&motion, &model)), rename));
}

#[test]
fn up_to_128_legs_are_found() {
    for (legs, found) in [(128, 128), (129, 128)] {
        let mut joints = super::limb(&[("body", [0.0, 1.0, 0.0])]);
        for leg in 0..legs {
            let names = ["a", "b", "c"].map(|part| format!("{part}{leg}"));
            let x = leg as f32;
            let mut own =
                super::limb(&[(&names[0], [x, 1.0, 0.0]), (&names[1], [x, 0.5, 0.1]), (&names[2], [x, 0.0, 0.0])]);
            own[0].1 = Some("body".into());
            joints.extend(own);
        }
        let centipede = rig(&joints);
        let map = JointMap::guess(&centipede.skeleton, &centipede.skeleton);
        assert_eq!(Retargeter::new(&centipede, &centipede, &map).unwrap().feet(), found);
    }
}

#[test]
fn a_capture_that_rests_at_the_origin_and_walks_on_a_stage_is_put_on_the_ground() {
    let mut joints = mannequin_joints();
    joints[1..].iter_mut().for_each(|joint| joint.2.y -= 0.96);
    let mut capture = RawModel { clips: motion().clips, ..rig(&joints) };
    let root = capture.skeleton.joint("root").unwrap();
    *capture.clips[0].channels.last_mut().unwrap() =
        Channel::Translation(root, linear([(0.0, Vec3::Y * 3.0), (1.0, vec3(0.0, 3.0, 1.3))]));
    let model = rig(&dwarf());
    let (slide, depth) = slide_and_depth(&model, &Player::new(&model, &retargeted(&capture, &model)), str::to_owned);
    // The ankle's height and the foot's tilt are estimates here.
    assert!(slide < 3e-3 && depth.abs() < 5e-3, "feet slide {slide} m in a frame, and get as low as {depth} m");
}

#[test]
fn a_loop_still_loops_and_knees_bend_forwards() {
    let model = rig(&with_random_axes(dwarf()));
    let player = Player::new(&model, &retargeted(&motion(), &model));
    for (name, ..) in dwarf() {
        assert_near(player.bone("root", &name, 1.0), player.bone("root", &name, 0.0), 1e-4);
    }
    for time in frames() {
        assert!(player.bone("thigh.L", "shin.L", time).cross(player.bone("shin.L", "foot.L", time)).x > 0.0);
    }
}

#[test]
fn a_mesh_stays_above_the_ground() {
    let (motion, model) =
        (RawModel { clips: vec![retargeted(&motion(), &rig(&dwarf()))], ..rig(&dwarf()) }, anim_core::mannequin());
    let player = Player::new(&walker(), &retargeted(&motion, &walker()));
    for time in frames() {
        let pose = crate::fixtures::sample(&player.0, crate::fixtures::seconds(time));
        let lowest = model.posed_parts(&pose).flatten().map(|vertex| vertex.position.y).fold(f32::MAX, f32::min);
        assert!(lowest.abs() < 5e-3, "the lowest vertex is at {lowest} m at {time} s");
    }
}

#[test]
fn a_motion_whose_feet_stop_short_does_not_lift_the_models() {
    let (model, mesh, full) = (walker(), anim_core::mannequin(), motion());
    let original = Player::new(&model, &model.clips[0]);
    for missing in ["nothing", "toe"] {
        let mut joints = mannequin_joints();
        joints.retain(|joint| !joint.0.starts_with(missing));
        let mut capture = rig(&joints);
        let same = |joint| capture.skeleton.joint(full.skeleton.joint_name(joint)).ok();
        let channels = full.clips[0].channels.iter().cloned().filter_map(|channel| match channel {
            Channel::Rotation(joint, track) => Some(Channel::Rotation(same(joint)?, track)),
            Channel::Translation(joint, track) => Some(Channel::Translation(same(joint)?, track)),
            _ => None,
        });
        capture.clips.push(raw_clip(channels.collect::<Vec<_>>()));
        let player = Player::new(&model, &retargeted(&capture, &model));
        for time in frames() {
            let lift = player.at("foot.L", time).y - original.at("foot.L", time).y;
            let pose = crate::fixtures::sample(&player.0, crate::fixtures::seconds(time));
            let left = mesh.posed_parts(&pose).flatten().map(|vertex| vertex.position).filter(|point| point.x > 0.0);
            let lowest = left.map(|point| point.y).fold(f32::MAX, f32::min);
            assert!(lift.abs() < 5e-3, "with {missing} missing, the ankle is {lift} m high at {time} s");
            assert!(lowest > -1e-3, "with {missing} missing, the foot is down to {lowest} m at {time} s");
        }
    }
}
