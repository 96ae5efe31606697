//! A clip's root motion, and its time as a phase.

use std::sync::{Arc, LazyLock};

use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::internal::{Cycle, RootPin};
use anim_core::{
    Channel, Clip, ClipSettings, Kernels, KeyTimes, Marker, Model, Pose, RawClip, RootAxes, Ticks, Track, mannequin,
};

static MODEL: LazyLock<Model> = LazyLock::new(mannequin);

fn at(seconds: f32) -> Ticks {
    Ticks::SECOND.scaled(seconds)
}

fn about(axis: Vec3, degrees: f32) -> Quat {
    let (sin, cos) = libm::sincosf(degrees.to_radians() / 2.0);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// In a second, `joint` goes from (1, 1, 0) to (3, 2, 4) and turns a quarter to the left.
fn curve(joint: &str, root_axes: RootAxes, more: Option<Channel>) -> Arc<Clip> {
    let (joint, times) = (MODEL.joint(joint).unwrap(), KeyTimes::new([0.0, 1.0]).unwrap());
    let path = Track::linear(times.clone(), vec![vec3(1.0, 1.0, 0.0), vec3(3.0, 2.0, 4.0)]).unwrap();
    let turn = Track::linear(times, vec![Quat::IDENTITY, about(Vec3::Y, 90.0)]).unwrap();
    let channels =
        [Channel::Translation(joint, path), Channel::Rotation(joint, turn)].into_iter().chain(more).collect();
    let settings = ClipSettings { root_motion: Some(joint), root_axes, ..ClipSettings::DEFAULT };
    Clip::bake(&RawClip { channels, settings, ..RawClip::default() }, MODEL.tolerance()).unwrap()
}

fn marked(loop_start: f32, falls: &[(u8, f32)]) -> Arc<Clip> {
    let markers = falls.iter().map(|&(foot, time)| Marker::footfall("step", foot, at(time)).unwrap());
    let clip = MODEL.clip("Idle").unwrap().with_markers(markers).unwrap();
    clip.with_settings(ClipSettings { loop_start: at(loop_start), ..ClipSettings::DEFAULT }).unwrap()
}

#[test]
fn motion_takes_the_chosen_axes_and_turns_about_the_root_joint() {
    // A quarter turn takes the joint's place, (1, 0) over the ground, to (0, -1), and it must end at (3, 4).
    let straight = RootAxes { yaw: None, ..RootAxes::GROUND };
    for (axes, end, degrees) in [
        (straight, vec3(2.0, 0.0, 4.0), 0.0),
        (RootAxes::GROUND, vec3(3.0, 0.0, 5.0), 90.0),
        (RootAxes::ALL, vec3(3.0, 1.0, 5.0), 90.0),
    ] {
        let motion = curve("hips", axes, None).motion(at(0.0), at(1.0));
        assert!(motion.translation().distance(end) < 1e-3, "{motion:?}");
        assert!(motion.rotation().abs_diff_eq(about(Vec3::Y, degrees), 1e-3), "{motion:?}");
    }
}

#[test]
fn motion_is_the_same_however_time_is_cut() {
    let clip = curve("root", RootAxes::GROUND, None);
    let cut = clip.motion(at(0.1), at(0.93)).then(clip.motion(at(0.93), at(0.31))).then(clip.motion(at(0.31), at(0.7)));
    let whole = clip.motion(at(0.1), at(0.7));
    assert!(cut.translation().distance(whole.translation()) < 1e-6);
    assert!(cut.rotation().abs_diff_eq(whole.rotation(), 1e-6));
}

#[test]
fn a_pinned_pose_moved_by_the_motion_is_the_authored_pose() {
    let root = MODEL.joint("root").unwrap();
    let tipped = Channel::Rotation(root, Track::constant(about(Vec3::X, 30.0)).unwrap());
    let scaled = Channel::Scale(root, Track::constant(Vec3::splat(0.5)).unwrap());
    for (joint, above) in [("root", None), ("hips", None), ("hips", Some(tipped)), ("hips", Some(scaled))] {
        let (clip, mut pose) = (curve(joint, RootAxes::GROUND, above), Pose::default());
        let mut places = Vec::new();
        for time in [0.0, 0.337, 1.0].map(at) {
            Kernels::detect().sample(&clip, time, &mut pose);
            let authored = MODEL.skeleton().model_matrices(&pose);
            RootPin::of(&clip).unwrap().apply(time, &mut pose);
            let (world, pinned) = (clip.motion(Ticks::ZERO, time).to_matrix(), MODEL.skeleton().model_matrices(&pose));
            let pairs = authored.iter().zip(&pinned).skip(usize::from(joint != "root"));
            pairs.for_each(|(a, b)| assert!(a.translation().distance((world * *b).translation()) < 1e-4, "{joint}"));
            places.push(pinned[MODEL.joint(joint).unwrap().index()].translation().with_y(0.0));
        }
        assert!(places.iter().all(|place| place.distance(places[0]) < 1e-3), "{joint}: {places:?}");
    }
}

#[test]
fn ground_velocity_is_scaled_and_leaves_the_pose_alone() {
    let settings = ClipSettings { ground_velocity: Vec3::Z * 2.0, velocity_scale: 1.5, ..ClipSettings::DEFAULT };
    let clip = MODEL.clip("Walk").unwrap().with_settings(settings).unwrap();
    assert!(clip.travels() && RootPin::of(&clip).is_none());
    assert_eq!(clip.motion(at(0.75), at(0.25)).translation(), Vec3::Z * -1.5);
}

#[test]
fn a_cycle_spans_the_loop_and_a_gait_needs_footfalls_in_it() {
    let clip = marked(2.0, &[(0, 1.0)]);
    let cycle = Cycle::by_laps(&clip).unwrap();
    assert_eq!((cycle.phase_at(at(2.5)), cycle.time_at(-0.25)), (0.25, at(3.5)));
    assert!(Cycle::by_footfalls(&clip).is_none());
}

#[test]
fn a_gait_counts_strides_from_the_first_foot() {
    let clip = marked(0.0, &[(1, 0.5), (0, 1.0), (1, 1.5), (0, 3.0)]);
    let gait = Cycle::by_footfalls(&clip).unwrap();
    for (time, phase) in [(1.0, 0.0), (1.25, 0.25), (2.25, 0.75), (3.0, 1.0), (3.75, 1.25), (0.5, 1.5), (0.75, 1.75)] {
        assert_eq!((gait.phase_at(at(time)), gait.time_at(phase - 2.0)), (phase, at(time)));
    }
    assert_eq!(gait.stretch_at(0.625), (-0.125..0.375, at(3.0).count() as f64));
}

#[test]
fn a_gait_counts_from_mid_stance_across_the_seam() {
    let fall = Marker::footfall("step", 0, 3.5).unwrap().with_mid_stance(at(1.0));
    let clip = MODEL.clip("Idle").unwrap().with_markers([fall]).unwrap();
    assert_eq!(Cycle::by_footfalls(&clip).unwrap().time_at(0.0), at(0.5));
}
