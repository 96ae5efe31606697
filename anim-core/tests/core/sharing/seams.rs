use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::{Channel, RawModel};

use super::{Player, limb, mannequin_joints, rig};
use crate::fixtures::{assert_near, linear, raw_clip, seconds, turn};

/// A figure 1 high whose hips end `gap` from where they start, and whose `angles` about `axis` are a frame apart.
fn closed(gap: Vec3, axis: Vec3, angles: impl Fn(u8) -> f64, is_root: bool) -> Player {
    let model: RawModel = rig(&limb(&[("hips", [0.0; 3]), ("head", [0.0, 1.0, 0.0])]));
    let hips = model.skeleton.joint("hips").unwrap();
    let turns: Vec<(f64, Quat)> = (0..=30).map(|frame| (f64::from(frame) / 30.0, turn(axis, angles(frame)))).collect();
    let mut clip = raw_clip([
        Channel::Translation(hips, linear([(0.0, Vec3::ZERO), (1.0, gap)])),
        Channel::Rotation(hips, linear(turns)),
    ]);
    clip.settings.root_motion = is_root.then_some(hips);
    Player::new(&model, &clip.with_closed_seam(&model).unwrap())
}

#[test]
fn a_gap_is_spread_over_the_clip() {
    // Up to 45 degrees and back to 30, of which 15 are taken out by the middle.
    let player = closed(vec3(0.02, 0.01, 0.0), Vec3::Z, |frame| f64::from((frame * 3).min(60 - frame)), false);
    assert_near(player.at("head", 1.0), Vec3::Y, 1e-6);
    assert_near(player.at("head", 0.5), [-0.5, 0.75_f32.sqrt(), 0.0], 1e-6);
}

#[test]
fn travel_is_kept_but_not_a_change_of_height() {
    assert_near(closed(vec3(0.5, 0.05, 2.0), Vec3::Z, |_| 0.0, false).at("hips", 1.0), [0.5, 0.0, 2.0], 1e-6);
}

#[test]
fn a_root_motion_joint_keeps_its_turn() {
    let front =
        |is_root| closed(Vec3::ZERO, Vec3::Y, |frame| f64::from(frame) * 3.0, is_root).matrix("hips", 1.0).axes()[2];
    assert_near(front(true), Vec3::X, 1e-6);
    assert_near(front(false), Vec3::Z, 1e-6);
}

#[test]
fn a_calibration_pose_in_the_first_frame_is_left_out() {
    let player = closed(Vec3::ZERO, Vec3::Z, |frame| if frame == 0 { 0.0 } else { 90.0 }, false);
    [0.0, 0.5, 1.0].into_iter().for_each(|time| assert_near(player.at("head", time), Vec3::NEG_X, 1e-6));
}

#[test]
fn a_clip_that_loops_from_later_on_ends_as_it_is_there() {
    let model = rig(&limb(&[("lift", [0.0; 3])]));
    let heights = [(0.0, 0.0), (1.01, 4.0), (2.01, 9.0), (3.01, 6.0)].map(|(time, y)| (time, Vec3::Y * y));
    let mut clip = raw_clip([Channel::Translation(model.skeleton.joint("lift").unwrap(), linear(heights))]);
    clip.settings.loop_start = seconds(1.01);
    let player = Player::new(&model, &clip.with_closed_seam(&model).unwrap());
    for (time, y) in [(0.505, 2.0), (1.01, 4.0), (1.51, 6.0), (3.01, 4.0)] {
        assert_near(player.at("lift", time), Vec3::Y * y, 1e-4);
    }
}

#[test]
fn only_what_the_whole_body_does_is_travel() {
    let mut joints = mannequin_joints();
    joints.extend(["prop", "target"].map(|name| (name.into(), Some("root".into()), Vec3::ZERO, Quat::IDENTITY)));
    let model = rig(&joints);
    let slide = |(name, by): (&str, Vec3)| {
        let joint = model.skeleton.joint(name).unwrap();
        let rest = model.skeleton.rest().local(joint).translation;
        Channel::Translation(joint, linear([(0.0, rest), (1.0, rest + by)]))
    };
    for walked in [Vec3::ZERO, Vec3::Z * 2.0] {
        let slides = [("hips", walked), ("hand.R", Vec3::X), ("prop", Vec3::NEG_X), ("target", walked + Vec3::X * 0.5)];
        let player = Player::new(&model, &raw_clip(slides.map(slide)).with_closed_seam(&model).unwrap());
        for (name, travel) in [("hips", walked), ("hand.R", walked), ("prop", Vec3::ZERO), ("target", walked)] {
            assert_near(player.at(name, 1.0) - player.at(name, 0.0), travel, 1e-5);
        }
    }
}
