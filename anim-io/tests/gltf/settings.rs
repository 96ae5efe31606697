//! Clip settings, effects and extra tracks, in each of Trial's spellings.

use anim_core::{ClipSettings, Marker, Playback, PoseKind, Ticks};
use serde_json::{Value, json};

use crate::builder::{Gltf, pose};

/// A clip of two seconds whose first track is `knee` and second `hip`, and an empty one named `Run Fast`.
fn file(extras: Value, trial: Value) -> Gltf {
    let mut gltf = Gltf::with_nodes(json!([{"name": "hip", "children": [1]}, {"name": "knee"}]));
    gltf.channel(1, "translation", "LINEAR", &[0.0, 2.0], &[0.0_f32; 6]);
    gltf.channel(1, "scale", "LINEAR", &[0.0], &[1.0_f32; 3]);
    gltf.channel(0, "translation", "LINEAR", &[0.0], &[0.0_f32; 3]);
    gltf.set("/animations/0/extras", extras);
    gltf.set("/animations/0/extensions/SHIRAKUMO_trial", trial);
    gltf.set("/animations/1", json!({"name": "Run Fast"}));
    gltf
}

fn settings(extras: Value, trial: Value) -> ClipSettings {
    let model = file(extras, trial).load();
    assert_eq!(model.warnings(), [""; 0]);
    model.clips()[0].settings().clone()
}

fn root(extras: Value, trial: Value) -> Option<String> {
    let model = file(extras, trial).load();
    model.clips()[0].settings().root_motion.map(|joint| model.skeleton().joint_name(joint).into())
}

fn trial(trial: Value) -> Gltf {
    file(json!({}), trial)
}

#[test]
fn a_clip_that_says_nothing_loops_and_fades_in_over_a_fifth_of_a_second() {
    for extras in [json!({}), json!("a note"), json!({"author": "Ada", "next": null})] {
        let found = settings(extras, json!({}));
        assert_eq!((found.ending(), found.blend_duration.seconds(), found.velocity_scale), (Playback::Loop, 0.2, 1.0));
        assert_eq!((found.is_blocking, found.root_motion), (false, None));
    }
}

#[test]
fn the_document_and_the_extension_spell_the_same_settings() {
    let document = json!({"next": "runFast", "loop": false, "forward-kinematic": true, "velocity-scale": 2.5,
        "blocking-p": true, "blend-duration": 0.5});
    let extension =
        json!({"next": "runFast", "loop": false, "type": "Physical", "velocityScale": 2.5, "blendDuration": 0.5});
    let expected = ClipSettings {
        playback: Playback::Once,
        loop_start: Ticks::ZERO,
        next: Some("runFast".into()),
        is_blocking: true,
        blend_duration: Ticks::frames(1, 2),
        root_motion: trial(json!({})).load().joint("knee").ok(),
        velocity_scale: 2.5,
        ..ClipSettings::DEFAULT
    };
    assert_eq!(settings(document, json!({})), expected);
    assert_eq!(settings(json!({}), extension), expected);
}

#[test]
fn root_motion_is_the_first_track_or_the_one_chosen() {
    for key in ["root-motion", "forward-kinematic"] {
        let choices = [(json!(true), "knee"), (json!(0), "knee"), (json!(1), "hip"), (json!("hip"), "hip")];
        for (choice, joint) in choices {
            assert_eq!(root(json!({key: choice}), json!({})).unwrap(), joint);
        }
        assert_eq!(root(json!({key: false}), json!({})), None);
    }
    assert_eq!(root(json!({}), json!({"rootMotion": true})).unwrap(), "knee");
    assert!(!settings(json!({}), json!({"rootMotion": true})).is_blocking);
}

#[test]
fn the_extension_wins_wherever_it_speaks() {
    let extras = json!({"loop": 0, "blocking-p": 1, "root-motion": "hip", "blend-duration": 1, "velocity-scale": 3});
    let found = settings(extras.clone(), json!({"loop": true, "type": "DEFAULT", "blendDuration": 0.25}));
    assert_eq!((found.playback, found.is_blocking, found.root_motion), (Playback::Loop, false, None));
    assert_eq!((found.blend_duration.seconds(), found.velocity_scale), (0.25, 3.0));
    let found = settings(extras, json!({}));
    assert_eq!((found.playback, found.is_blocking), (Playback::Once, true));
}

#[test]
fn next_overrides_loop_and_finds_its_clip_however_it_is_spelt() {
    for next in ["runFast", "run_fast", "Run Fast"] {
        let model = trial(json!({"next": next, "loop": true})).load();
        assert_eq!(model.clips()[0].settings().ending(), Playback::Once);
        assert_eq!(model.clip_set().after(&model.clips()[0]).unwrap().unwrap().name(), "Run Fast");
    }
    assert_eq!(settings(json!({}), json!({"next": ""})).ending(), Playback::Loop);
}

#[test]
fn blocking_has_no_root_motion_and_additive_only_stops_a_clip() {
    let found = settings(json!({}), json!({"type": "blocking"}));
    assert_eq!((found.is_blocking, found.root_motion), (true, None));
    let model = trial(json!({"type": "ADDITIVE", "next": "runFast"})).load();
    let clip = &model.clips()[0];
    assert_eq!(
        (clip.settings().playback, &clip.settings().next, clip.kind()),
        (Playback::Once, &None, PoseKind::Whole)
    );
}

#[test]
fn a_duration_that_was_single_precision_is_exact() {
    let found = settings(json!({}), json!({"blendDuration": 0.10000000149011612}));
    assert_eq!(found.blend_duration, Ticks::frames(1, 10));
}

#[test]
fn effects_are_markers() {
    let effects = json!([
        {"effect": "step", "start": 0.5, "extras": {"sound": "gravel", "volume": 0.8, "left": true}},
        {"effect": "cut", "start": 1, "end": 2.000001},
    ]);
    let raw = trial(json!({"effects": effects})).read();
    let step = Marker::instant("step", 0.5).unwrap().with("sound", "gravel").with("volume", 0.8).with("left", true);
    assert_eq!(raw.clips[0].markers, [step, Marker::range("cut", 1.0, 2.0).unwrap()]);
    assert_eq!(raw.warnings, [""; 0]);
}

#[test]
fn effects_outside_the_clip_are_cut_or_left_out_by_name() {
    let effects = json!([{"effect": "late", "start": 3}, {"effect": "long", "start": -1, "end": 5}]);
    let raw = trial(json!({"effects": effects})).read();
    assert_eq!(raw.clips[0].markers, [Marker::range("long", 0.0, 2.0).unwrap()]);
    assert_eq!(
        raw.warnings,
        [
            "animations[0].extensions.SHIRAKUMO_trial.effects[0]: `late` is left out, because it is not within the clip's 2 s",
            "animations[0].extensions.SHIRAKUMO_trial.effects[1]: `long` is cut to the clip's 2 s",
        ]
    );
}

#[test]
fn extra_tracks_are_stepped_curves_that_clips_share() {
    let mut gltf = trial(json!({"extraTracks": {"damage": {"times": [0, 1, 3], "values": [2, 7, 0]}}}));
    gltf.set("/animations/1/extensions/SHIRAKUMO_trial/extraTracks/damage", json!({"times": [0], "values": [1]}));
    let model = gltf.load();
    assert_eq!(model.skeleton().curve("damage").unwrap().index(), 0);
    assert_eq!(model.skeleton().rest().curves(), [0.0]);
    assert_eq!(model.clips()[0].duration().seconds(), 3.0);
    for (seconds, expected) in [(0.99, 2.0), (1.0, 7.0), (2.9, 7.0), (3.0, 0.0)] {
        assert!((pose(&model, seconds).curves()[0] - expected).abs() < 5e-4);
    }
}

#[test]
fn what_may_be_another_programs_is_a_warning() {
    let model = file(json!({"loop": "pingpong"}), json!({"type": "odd"})).load();
    assert_eq!(*model.clips()[0].settings(), ClipSettings::DEFAULT);
    assert_eq!(
        model.warnings(),
        [
            "animations[0].extras.loop: left out, because it is not true or false",
            "animations[0].extensions.SHIRAKUMO_trial.type: `odd` is unknown, and taken as default",
        ]
    );
}

#[test]
fn bad_settings_are_refused_with_their_place() {
    let track = |times: Value| json!({"extraTracks": {"x": {"times": times, "values": [0, 0]}}});
    for (gltf, expected) in [
        (trial(json!({"next": "Run Slow"})), "no clip named `Run Slow`; the nearest is `Run Fast`"),
        (trial(json!({"loop": "yes"})), "animations[0].extensions.SHIRAKUMO_trial.loop: "),
        (trial(json!({"blendDuration": 1e30})), "SHIRAKUMO_trial.blendDuration: "),
        (trial(json!({"velocityScale": 1e50})), "SHIRAKUMO_trial.velocityScale: 1e50 is too large"),
        (trial(track(json!([1, 0]))), "extraTracks.x: key 1 at 0 s is earlier"),
        (trial(track(json!([0]))), "extraTracks.x: there are 1 key times but 2 values"),
        (trial(json!({"effects": [{"effect": "a", "start": 1, "end": 0}]})), "effects[0]: `a` ends at 0 s, before"),
        (file(json!({"root-motion": "hips"}), json!({})), "extras.root-motion: there is no joint named `hips`"),
        (file(json!({"root-motion": 2}), json!({})), "extras.root-motion: there is no track 2"),
    ] {
        assert!(gltf.error().contains(expected), "{}", gltf.error());
    }
    let mut circle = trial(json!({}));
    circle.set("/animations/1/extras/next", json!("run-fast"));
    assert!(circle.error().contains("lead back to it"));
}
