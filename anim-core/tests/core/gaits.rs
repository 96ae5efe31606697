//! Footfalls and speeds, found in the mannequin's clips.

use std::sync::{Arc, LazyLock};

use anim_core::glam::{Quat, Vec3};
use anim_core::internal::Cycle;
use anim_core::{
    Axes, Axis, Channel, Clip, Coordinates, GaitError, GaitMeter, JointMatrix, KeyTimes, Marker, Model, Playback,
    RawClip, Ticks, Track, Transform, Unit, mannequin, raw_mannequin,
};

static MODEL: LazyLock<Model> = LazyLock::new(mannequin);

fn meter_of(model: &Model, up: Axis) -> GaitMeter {
    GaitMeter::new(model.skeleton(), &["foot.L", "foot.R"].map(|name| model.joint(name).unwrap()), up).unwrap()
}

fn meter() -> GaitMeter {
    meter_of(&MODEL, Axis::Y)
}

fn walk_with(edit: impl FnOnce(&mut RawClip)) -> Arc<Clip> {
    let mut raw = MODEL.clip("Walk").unwrap().to_raw();
    edit(&mut raw);
    Clip::bake(&raw, MODEL.tolerance()).unwrap()
}

/// Whether two shares of a loop are within `tolerance` of each other, either way round.
fn is_near(a: f64, b: f64, tolerance: f64) -> bool {
    ((a - b + 0.5).rem_euclid(1.0) - 0.5).abs() < tolerance
}

#[test]
fn gaits_have_the_speed_and_the_landings_that_they_were_made_with() {
    // The ball of the foot is within 2.5 cm of the ground from 0.08 to 0.57 of the walk, and 0.04 to 0.35 of the run.
    for (name, speed, middle) in [("Walk", 1.3, 0.325), ("Run", 3.5, 0.195)] {
        let clip = MODEL.clip(name).unwrap();
        let gait = meter().measure(clip);
        assert!(gait.velocity.distance(Vec3::Z * speed) < 0.01 * speed, "{gait:?}");
        assert_eq!((gait.footfalls.len(), gait.root), (2, None), "{gait:?}");
        let share = |time: Ticks| time.seconds() / clip.duration().seconds();
        for fall in &gait.footfalls {
            let landing = 0.5 * f64::from(fall.foot().unwrap());
            assert!(is_near(share(fall.start), landing, 0.03), "{gait:?}");
            assert!(is_near(share(fall.start + fall.mid_stance().unwrap()), landing + middle, 0.03), "{gait:?}");
        }
    }
}

#[test]
fn a_footfalls_name_says_which_foot() {
    let ankles = ["foot.L", "foot.R", "foot.L", "foot.R"].map(|name| MODEL.joint(name).unwrap());
    let gait = GaitMeter::new(MODEL.skeleton(), &ankles, Axis::Y).unwrap().measure(MODEL.clip("Walk").unwrap());
    let mut names: Vec<_> = gait.footfalls.iter().map(|fall| (fall.foot().unwrap(), fall.name.as_str())).collect();
    names.sort_unstable();
    assert_eq!(names, [(0, "footfall.L"), (1, "footfall.R"), (2, "footfall.L2"), (3, "footfall.R2")]);
}

#[test]
fn a_clip_that_takes_no_step_comes_back_as_it_was() {
    for clip in ["Idle", "Wave", "Aim", "Attack"].map(|name| MODEL.clip(name).unwrap()) {
        assert_eq!(meter().annotate(clip).unwrap().id(), clip.id(), "{}", clip.name());
    }
    let empty = Clip::bake(&RawClip::default(), MODEL.tolerance()).unwrap();
    assert_eq!(meter().measure(&empty), Default::default());
}

#[test]
fn a_jump_lands_once_and_goes_nowhere() {
    let gait = meter().measure(MODEL.clip("Jump").unwrap());
    assert_eq!((gait.velocity, gait.footfalls.len()), (Vec3::ZERO, 2));
    assert!(gait.footfalls.iter().all(|fall| (fall.start.seconds() - 0.9).abs() < 0.04), "{gait:?}");
}

#[test]
fn a_walk_is_measured_sideways_and_backwards() {
    let half = 0.5_f32.sqrt();
    for (turn, heading) in [([0.0, half, 0.0, half], Vec3::X), ([0.0, 1.0, 0.0, 0.0], Vec3::NEG_Z)] {
        let turn = Channel::Rotation(MODEL.joint("root").unwrap(), Track::constant(Quat::from_array(turn)).unwrap());
        let gait = meter().measure(&walk_with(|raw| raw.channels.push(turn)));
        assert!(gait.velocity.distance(heading * 1.3) < 0.013 && gait.footfalls.len() == 2, "{gait:?}");
    }
}

#[test]
fn units_and_axes_do_not_matter() {
    let coordinates = Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) };
    let model = Model::new(raw_mannequin().converted(coordinates).unwrap()).unwrap();
    let gait = meter_of(&model, Axis::Z).measure(model.clip("Walk").unwrap());
    assert!(gait.velocity.distance(Vec3::NEG_Y * 130.0) < 1.3 && gait.footfalls.len() == 2, "{gait:?}");
}

#[test]
fn a_walk_that_travels_gains_root_motion_and_no_ground_velocity() {
    let root = MODEL.joint("root").unwrap();
    let path = Track::linear(KeyTimes::new([0.0, 1.0]).unwrap(), vec![Vec3::ZERO, Vec3::Z * 1.3]).unwrap();
    let clip = meter().annotate(&walk_with(|raw| raw.channels.push(Channel::Translation(root, path)))).unwrap();
    assert_eq!((clip.settings().root_motion, clip.settings().ground_velocity), (Some(root), Vec3::ZERO));
    assert_eq!(clip.markers().count(), 2);
    assert!(meter().measure(&clip).velocity.distance(Vec3::Z * 1.3) < 1e-3);
    assert!(clip.motion(Ticks::ZERO, Ticks::SECOND).translation().distance(Vec3::Z * 1.3) < 1e-3);
}

#[test]
fn a_clip_played_once_does_not_land_where_it_starts() {
    let gait = meter().measure(&walk_with(|raw| raw.settings.playback = Playback::Once));
    assert!(gait.footfalls.iter().all(|fall| fall.start.seconds() > 0.4), "{gait:?}");
    assert_eq!(gait.footfalls[0].foot(), Some(1));
}

#[test]
fn an_authors_footfalls_and_speed_are_kept() {
    let authored = walk_with(|raw| {
        raw.markers = vec![Marker::footfall("left", 0, 0.95).unwrap(), Marker::footfall("right", 1, 0.5).unwrap()];
        raw.settings.ground_velocity = Vec3::Z;
    });
    let clip = meter().annotate(&authored).unwrap();
    assert_eq!(clip.markers().map(|marker| marker.name.as_str()).collect::<Vec<_>>(), ["right", "left"]);
    assert_eq!(clip.settings().ground_velocity, Vec3::Z);
    assert!(is_near(Cycle::by_footfalls(&clip).unwrap().time_at(0.0).seconds(), 0.325, 0.03));
    assert_eq!(meter().annotate(&clip).unwrap().id(), clip.id());
}

#[test]
fn a_slide_is_how_far_a_foot_goes_while_it_is_down() {
    let (rest, root) = (MODEL.skeleton().rest(), MODEL.joint("root").unwrap());
    let frame = |x: f32, height: f32| -> (JointMatrix, _) {
        let mut pose = rest.clone();
        pose.set_local(root, Transform::from_translation(Vec3::Y * height));
        (Transform::from_translation(Vec3::X * x).to_matrix(), pose)
    };
    let frames = [frame(0.0, 0.0), frame(0.03, -0.02), frame(1.0, 0.1), frame(2.0, 0.0), frame(2.01, 0.0)];
    assert!((meter().slide(frames) - 0.03).abs() < 1e-6);
}

#[test]
fn a_character_has_from_2_to_256_feet() {
    let meter = |count| GaitMeter::new(MODEL.skeleton(), &vec![MODEL.joint("foot.L").unwrap(); count], Axis::Y);
    [1, 257].into_iter().for_each(|count| assert_eq!(meter(count).unwrap_err(), GaitError::Count { count }));
    assert!(meter(2).is_ok() && meter(256).is_ok());
}
