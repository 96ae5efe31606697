use anim_core::Interpolation::{Cubic, Linear, Step};
use anim_core::glam::{Vec2, Vec3, Vec4, vec2};
use anim_core::*;

use crate::fixtures::*;

#[test]
fn tracks_hold_vectors_of_two_and_four() {
    let scroll = Track::through(Linear, [(0.0, Vec2::ZERO), (2.0, vec2(1.0, 4.0))]).unwrap();
    assert_eq!(scroll.sample(seconds(0.5)), vec2(0.25, 1.0));
    let blink = Track::through(Step, [(0.0, Vec4::X), (1.0, Vec4::W)]).unwrap();
    assert_eq!([0.9, 1.0].map(|time| blink.sample(seconds(time))), [Vec4::X, Vec4::W]);
}

#[test]
fn a_bezier_track_follows_its_control_points() {
    // (27·0 + 27·4 + 9·(-2) + 1·1) / 64, (0 + 12 - 6 + 1) / 8, and then (1 + 9 + 15 + 2) / 8.
    let handles = [(99.0, 4.0), (-2.0, 3.0), (5.0, 99.0)].map(|(before, after)| Handles { before, after });
    let times = KeyTimes::new([0.0, 2.0, 2.5]).unwrap();
    let track = Track::bezier(times.clone(), vec![0.0, 1.0, 2.0], handles.into()).unwrap();
    for (time, value) in [(0.5, 1.421875), (1.0, 0.875), (2.0, 1.0), (2.25, 3.375), (3.0, 2.0)] {
        assert!((track.sample(seconds(time)) - value).abs() < 1e-5, "at {time}");
    }

    let short = Track::bezier(times.clone(), vec![0.0; 3], handles[..2].into());
    assert_eq!(short, Err(TrackError::Tangents { times: 3, tangents: 2 }));
    let broken = vec![handles[0], Handles { before: f32::NAN, after: 0.0 }, handles[2]];
    assert_eq!(Track::bezier(times.clone(), vec![0.0; 3], broken), Err(TrackError::BadValue { key: 1 }));
    assert_eq!(Track::bezier(times, vec![0.0; 4], handles.into()), Err(TrackError::Length { times: 3, values: 4 }));
}

#[test]
fn a_smooth_track_is_catmull_rom() {
    // Halfway along the middle of four even keys is (-a + 9b + 9c - d) / 16.
    let track = Track::through(Cubic, [(0.0, 0.0), (1.0, 1.0), (2.0, 4.0), (3.0, 2.0)]).unwrap();
    assert!((track.sample(seconds(1.5)) - 43.0 / 16.0).abs() < 1e-6);

    let jumping = Track::through(Cubic, [(0.0, 0.0), (1.0, 1.0), (1.0, 9.0), (3.0, 11.0)]).unwrap();
    assert!((jumping.sample(seconds(0.75)) - 0.75).abs() < 1e-6 && (jumping.sample(seconds(1.5)) - 9.5).abs() < 1e-5);
}

#[test]
fn a_smooth_track_of_rotations_ignores_their_signs() {
    let keys = [(0.0, turn(Vec3::Z, 0.0)), (1.0, -turn(Vec3::Z, 40.0)), (2.0, turn(Vec3::Z, 80.0))];
    let track = Track::through(Cubic, keys).unwrap();
    for time in [0.25, 0.5, 1.0, 1.75] {
        assert_same_turn(track.sample(seconds(time)), turn(Vec3::Z, 40.0 * time));
    }
}

#[test]
fn unsorted_and_nan_keys_are_refused() {
    for interpolation in [Step, Linear, Cubic] {
        let error = |keys: [(f64, f32); 2]| Track::through(interpolation, keys).unwrap_err().to_string();
        assert_eq!(error([(1.0, 0.0), (0.5, 0.0)]), "key 1 at 0.5 s is earlier than the key before it");
        assert!(error([(0.0, 0.0), (1.0, f32::NAN)]).starts_with("key 1 is not finite"));
        assert!(error([(f64::NAN, 0.0), (1.0, 0.0)]).starts_with("key 0: NaN s is not a usable time"));
    }
}
