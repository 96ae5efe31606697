use anim_graph::glam::Vec2;
use anim_graph::{Axes, ClipSettings, Coordinates, Model, mannequin};

use super::*;

/// The built-in character, changed.
fn showing(model: Model) -> Desk {
    let mut desk = Desk::new();
    let mut document = desk.viewer.show.document.clone();
    document.model = model.into();
    desk.viewer.show = Show::new(document, Subject::Clip(0)).unwrap();
    desk
}

#[test]
fn a_clip_loops_at_the_chosen_speed_and_logs_its_events() {
    let mut desk = Desk::new();
    desk.choose("Attack");
    desk.act(Action::SetSpeed(0.5));
    desk.wait(2000);
    assert_eq!(desk.milliseconds(), 200.0);
    assert_eq!(desk.log(), ["0.30 range began: hit", "0.43 range ended: hit", "0.80 looped"]);
    let hit = sheet::Mark { name: "hit".into(), span: Ticks::frames(9, 30)..Ticks::frames(13, 30) };
    assert_eq!(desk.player().sheet().marks, [hit]);
}

#[test]
fn without_looping_a_clip_stops_at_its_end_and_plays_again_from_its_start() {
    let mut desk = Desk::new();
    desk.choose("Walk");
    desk.act(Action::ToggleLooping);
    desk.wait(1500);
    assert_eq!((desk.milliseconds(), desk.viewer.is_playing), (1000.0, false));
    desk.act(Action::TogglePlaying);
    desk.wait(100);
    assert_eq!(desk.milliseconds(), 100.0);
}

#[test]
fn scrubbing_pauses_and_stays_within_the_clip() {
    let mut desk = Desk::new();
    desk.choose("Walk");
    for (action, milliseconds) in [
        (Action::Seek(at(500)), 500.0),
        (Action::StepForward, 533.0),
        (Action::Seek(at(5000)), 1000.0),
        (Action::StepBack, 967.0),
        (Action::Seek(at(-1)), 0.0),
    ] {
        desk.act(action);
        desk.wait(100);
        assert_eq!(desk.milliseconds(), milliseconds);
    }
}

#[test]
fn a_held_morph_outlasts_a_change_of_clip_until_it_is_released() {
    let mut desk = Desk::new();
    desk.act(Action::HoldMorph("breath".into(), 0.25));
    desk.choose("Idle");
    desk.act(Action::Seek(at(2000)));
    let cast = &mut desk.viewer.show.cast;
    assert_eq!(cast.crowd.curves(cast.members[0]).unwrap(), [0.25]);
    desk.act(Action::ReleaseMorph("breath".into()));
    assert!((desk.viewer.show.pose.curves()[0] - 1.0).abs() < 0.01);
    assert_eq!(desk.weights(at(2000)), ["breath 1.00"]);
}

#[test]
fn root_motion_adds_up_over_laps_and_follows_a_scrub() {
    let walk = mannequin().clip("Walk").unwrap().clone();
    let walk = walk.with_settings(ClipSettings { ground_velocity: 2.0 * Vec3::Z, ..walk.settings().clone() }).unwrap();
    let mut raw = mannequin().to_raw();
    raw.clips.clear();
    let mut desk = showing(Model::new(raw).unwrap().with_clips([walk]).unwrap());
    desk.wait(1500);
    assert!(desk.travel().abs_diff_eq(3.0 * Vec3::Z, 1e-4));
    desk.act(Action::Seek(at(250)));
    assert!(desk.travel().abs_diff_eq(2.5 * Vec3::Z, 1e-4));
    let path = desk.player().path();
    assert!((path[0].z - 2.0).abs() < 0.05 && (path[path.len() - 1].z - 4.0).abs() < 0.05);
}

#[test]
fn a_skeleton_with_no_mesh_has_bounds_a_path_and_a_camera_that_follows_it() {
    let mut desk = Desk::with("slide.bvh", &slide(100));
    desk.act(Action::Seek(at(1000)));
    let Show { bounds, stand, player, .. } = &desk.viewer.show;
    assert!(bounds.center().abs_diff_eq(Vec3::new(50.0, 5.0, 0.0), 0.01));
    assert!(player.path().last().unwrap().abs_diff_eq(100.0 * Vec3::X, 0.01));
    // Five heights along, less the leash.
    assert!(stand.focus(player.actor.travel).abs_diff_eq(Vec3::new(4.8, 0.5, 0.0), 0.01));
}

#[test]
fn a_clip_of_no_length_holds_still_and_does_not_flood_the_log() {
    let mut desk = Desk::with("pose.bvh", &slide(7).replace("Frames: 2", "Frames: 1").replace("7 0 0\n", ""));
    desk.wait(1000);
    desk.act(Action::Seek(at(100)));
    assert!(desk.milliseconds() == 0.0 && desk.log().len() <= 1, "{:?}", desk.log());
}

#[test]
fn a_model_with_z_up_keeps_its_axes_and_stands_as_one_with_y_up() {
    let turned = mannequin().to_raw().converted(Coordinates { unit: None, axes: Some(Axes::Z_UP) }).unwrap();
    let head = |Desk { viewer: Viewer { show, .. }, .. }: Desk| {
        let head = show.joints[show.document.model.joint("head").unwrap().index()].translation();
        (head, show.to_world().transform_point(head))
    };
    let ((own, placed), (_, expected)) = (head(showing(Model::new(turned).unwrap())), head(Desk::new()));
    assert!(own.z > 1.4 && placed.y > 0.8 && placed.abs_diff_eq(expected, 1e-3));
}

#[test]
fn the_camera_stays_above_the_ground_however_it_is_dragged() {
    let (mut orbit, mut random) = (Orbit::default(), fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let mut drag = || Vec2::new(random.f32(), random.f32()) - 0.5;
        orbit.turn(drag());
        orbit.pan(drag(), Vec3::ONE);
        orbit.zoom(1.0 + drag().x);
        let camera = orbit.camera(0.5 * Vec3::Y, Vec3::ONE);
        assert!(camera.eye.y > 0.0 && camera.to_clip(1.5).is_finite());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_file_that_loads_can_be_played_and_scrubbed() {
    let (mut pending, mut played) = (vec![PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus")], 0);
    while let Some(path) = pending.pop() {
        pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let Ok(document) = Document::read(sources(Some(path.clone())), None) else { continue };
        let mut desk = Desk::new();
        desk.viewer.show = desk.viewer.show.succeeded_by(document).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        [Action::SetCrowd(3), Action::StepForward, Action::Seek(at(300))]
            .into_iter()
            .for_each(|it| desk.viewer.apply(it));
        desk.settle();
        assert_eq!(desk.viewer.error, None, "{path:?}");
        assert!(desk.viewer.show.to_world().is_finite() && desk.viewer.show.stand.room.is_finite(), "{path:?}");
        played += 1;
    }
    assert!(played > 80, "{played}");
}
