use anim_core::Interpolation::{Cubic, Linear, Step};
use anim_core::glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use anim_core::*;

use crate::fixtures::*;

/// A quarter of the way through.
fn quarter<T: Keyable>(from: T, to: T) -> T {
    Tween::new(from, to, Alpha::rising(2.0).unwrap()).unwrap().advance(0.5).unwrap()
}

fn second() -> Alpha {
    Alpha::rising(1.0).unwrap()
}

#[test]
fn one_tween_moves_every_kind_of_value() {
    assert_near(quarter(Vec3::ZERO, vec3(4.0, 0.0, -8.0)), [1.0, 0.0, -2.0], 1e-6);
    assert_near(quarter(Vec3::ONE, Vec3::splat(3.0)), [1.5; 3], 1e-6);
    assert_same_turn(quarter(Quat::IDENTITY, turn(Vec3::Y, 160.0)), turn(Vec3::Y, 40.0));
    assert!(quarter(vec4(1.0, 0.0, 0.0, 1.0), Vec4::Z).abs_diff_eq(vec4(0.75, 0.0, 0.25, 0.75), 1e-6));
    assert!((quarter(1.0, 0.0) - 0.75).abs() < 1e-6);
    assert_eq!(quarter(Switch::new(2), Switch::new(9)).index(), 4);
    assert_eq!(quarter(Switch::new(9), Switch::new(2)).index(), 7);
}

#[test]
fn a_tween_ends_exactly_on_its_target() {
    // In `f32`, 1e8 + (0.1 - 1e8) is 0.
    let mut tween = Tween::new(1e8, 0.1, second()).unwrap().eased(Easing::Out(Ease::Elastic));
    assert_eq!(tween.value(), 1e8);
    assert_eq!((tween.advance(1.0), tween.is_finished()), (Ok(0.1), true));
    tween.alpha_mut().reset();
    assert_eq!(tween.value(), 1e8);
}

#[test]
fn rotations_turn_evenly_by_the_shorter_arc_and_overshoot() {
    let (axis, start) = (vec3(1.0, 2.0, -2.0), turn(Vec3::X, 70.0));
    for degrees in [0.0, 0.001, 4.0, 90.0, 179.9] {
        for sign in [1.0, -2.0] {
            let tween = Tween::new(start, start * turn(axis, degrees) * sign, second()).unwrap();
            for easing in [Easing::Linear, Easing::InOut(Ease::Back), Easing::Out(Ease::Elastic)] {
                for alpha in (0..=40).map(|step| step as f32 / 40.0) {
                    let found = tween.clone().eased(easing).at(alpha).as_dquat();
                    let expected = start * turn(axis, degrees * f64::from(easing.apply(alpha)));
                    assert!(angle_between(found, expected.as_dquat()) < 1e-6, "{degrees} at {alpha}");
                    assert!((found.length() - 1.0).abs() < 5e-7);
                }
            }
        }
    }
}

#[test]
fn a_switch_never_leaves_its_range() {
    let tween = Tween::new(Switch::new(10), Switch::new(20), second()).unwrap().eased(Easing::InOut(Ease::Back));
    assert_eq!([0.25, 0.5, 0.75].map(|alpha| tween.at(alpha).index()), [10, 15, 20]);
}

#[test]
fn a_path_moves_position_and_rotation_through_its_knots() {
    let knot = |x, z, degrees| Placement::new(vec3(x, 0.0, z), turn(Vec3::Y, degrees));
    let knots = [(1.0, knot(0.0, 0.0, 0.0)), (1.25, knot(4.0, 0.0, 90.0)), (2.0, knot(4.0, 6.0, 240.0))];
    let mut path = Tween::along(Track::through(Linear, knots).unwrap(), Alpha::rising(8.0).unwrap());
    for (step, expected) in [(1.0, knot(2.0, 0.0, 45.0)), (3.0, knot(4.0, 2.0, 140.0)), (9.0, knots[2].1)] {
        let found = Transform::from(path.advance(step).unwrap());
        assert_near(found.translation, expected.position, 1e-5);
        assert_same_turn(found.rotation, expected.rotation);
    }
    let curved = Tween::along(Track::through(Cubic, knots).unwrap(), second());
    assert_near(curved.at(0.25).position, knots[1].1.position, 1e-5);
}

/// From the customary formulas, evaluated apart: in, out and both, each at 0.3, and both at 0.8.
#[test]
fn easings_have_their_customary_values() {
    for (ease, expected) in [
        (Ease::Sine, [0.108993, 0.45399, 0.206107, 0.904508]),
        (Ease::Quad, [0.09, 0.51, 0.18, 0.92]),
        (Ease::Cubic, [0.027, 0.657, 0.108, 0.968]),
        (Ease::Quart, [0.0081, 0.7599, 0.0648, 0.9872]),
        (Ease::Quint, [0.00243, 0.83193, 0.03888, 0.99488]),
        (Ease::Expo, [0.007812, 0.875, 0.03125, 0.992188]),
        (Ease::Circ, [0.046061, 0.714143, 0.1, 0.958258]),
        (Ease::Back, [-0.0802, 0.907132, -0.078833, 1.092556]),
        (Ease::Elastic, [-0.003906, 0.875, 0.023939, 1.003906]),
        (Ease::Bounce, [0.069375, 0.680625, 0.045, 0.88625]),
    ] {
        let cases =
            [(Easing::In(ease), 0.3), (Easing::Out(ease), 0.3), (Easing::InOut(ease), 0.3), (Easing::InOut(ease), 0.8)];
        for ((easing, time), expected) in cases.into_iter().zip(expected) {
            assert!((easing.apply(time) - expected).abs() < 1e-5, "{easing:?} at {time}");
            assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|time| easing.apply(time)), [0.0, 0.0, 1.0, 1.0]);
        }
    }
    assert_eq!(Easing::Smooth.apply(0.25), 0.15625);
    assert!((Easing::In(Ease::Bounce).apply(0.05) - 0.015469).abs() < 1e-5);
}

#[test]
fn ends_that_are_not_finite_are_refused() {
    assert_eq!(Tween::new(0.0, f32::NAN, second()).unwrap_err(), TweenError::NotFinite);
    assert_eq!(Tween::new(f32::MIN, f32::MAX, second()).unwrap_err(), TweenError::NotFinite);
    assert_eq!(Tween::new(Quat::IDENTITY * 0.0, Quat::IDENTITY, second()).unwrap_err(), TweenError::NotFinite);
}

#[derive(Default)]
struct Storm {
    strength: f32,
    speed: Vec2,
    is_loud: bool,
    untouched: u8,
}

/// Strength has no key at 1.5, and speed has none at 2.
fn sandstorm() -> PropertyClip<Storm> {
    let strength = Track::through(Linear, [(0.0, 0.0), (1.0, 0.8), (2.0, 1.0)]).unwrap();
    let speed = Track::through(Linear, [(0.0, Vec2::ZERO), (1.0, vec2(0.2, 0.0)), (1.5, Vec2::X)]).unwrap();
    let loud = Track::through(Step, [(0.0, Switch::new(0)), (1.0, Switch::new(1))]).unwrap();
    PropertyClip::<Storm>::new("sandstorm")
        .with(strength, |storm, value| storm.strength = value)
        .with(speed, |storm, value| storm.speed = value)
        .with(loud, |storm, value| storm.is_loud = value.index() == 1)
}

#[test]
fn a_property_clip_bridges_the_keys_left_out() {
    let (clip, mut storm) = (sandstorm(), Storm { untouched: 7, ..Storm::default() });
    assert_eq!((clip.name(), clip.duration()), ("sandstorm", seconds(2.0)));
    for (time, strength, speed) in [(0.5, 0.4, 0.1), (1.25, 0.85, 0.6), (1.5, 0.9, 1.0), (5.0, 1.0, 1.0)] {
        clip.sample(seconds(time), &mut storm);
        assert!((storm.strength - strength).abs() < 1e-6 && (storm.speed.x - speed).abs() < 1e-6, "at {time}");
        assert_eq!((storm.is_loud, storm.untouched), (time >= 1.0, 7));
    }
}

#[test]
fn a_property_clip_loops_and_ping_pongs() {
    for (playback, expected) in
        [(Playback::Loop, [0.9, 0.0, 1.0, 0.4, 1.0]), (Playback::PingPong, [0.4, 0.0, 1.0, 0.9, 0.0])]
    {
        let (clip, mut storm) = (sandstorm().with_playback(playback), Storm::default());
        for (time, strength) in [-0.5, 0.0, 2.0, 2.5, 4.0].into_iter().zip(expected) {
            clip.sample(seconds(time), &mut storm);
            assert!((storm.strength - strength).abs() < 1e-6, "{playback:?} at {time}");
        }
        let mut number = 0.0;
        PropertyClip::new("still")
            .with(held(3.0), |to, value| *to = value)
            .with_playback(playback)
            .sample(Ticks::SECOND, &mut number);
        assert_eq!(number, 3.0);
    }
}

#[test]
fn tweens_and_property_clips_allocate_nothing() {
    let (clip, mut storm) = (sandstorm(), Storm::default());
    let counted = allocation_counter::measure(|| {
        clip.sample(Ticks::SECOND, &mut storm);
        storm.speed = quarter(Vec2::ZERO, Vec2::ONE);
    });
    assert_eq!((counted.count_total, storm.strength), (0, 0.8));
}
