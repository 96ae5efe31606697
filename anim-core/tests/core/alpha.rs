use anim_core::*;

use crate::fixtures::seconds;

fn straight(seconds: f64, ramp: f64, to: f32) -> Option<Slope> {
    Some(Slope { seconds, ramp: Ramp::Straight { seconds: ramp, to } })
}

fn smooth(seconds: f64, ramp: f64) -> Option<Slope> {
    Some(Slope { seconds, ramp: Ramp::Smooth { seconds: ramp } })
}

#[track_caller]
fn assert_values(raw: RawAlpha, expected: &[(f64, f32)]) {
    let mut alpha = Alpha::new(raw).unwrap();
    for &(time, value) in expected {
        alpha.set_time(time).unwrap();
        assert!((alpha.value() - value).abs() < 1e-5, "{} is not {value} at {time}", alpha.value());
    }
}

#[test]
fn straight_ramps_are_part_of_their_slopes() {
    let (rise, fall) = (straight(2.0, 0.5, 0.6), straight(2.0, 0.5, 0.3));
    let raw = RawAlpha { delay: 1.0, rise, hold: 1.0, fall, rest: 1.0, repeat: Repeat::Times(1) };
    assert_values(raw, &[(0.5, 0.0), (1.25, 0.3), (2.5, 0.86667), (4.0, 1.0), (4.25, 0.65), (4.75, 0.25), (6.0, 0.0)]);

    let mut alpha = Alpha::new(raw).unwrap();
    assert_eq!([alpha.duration(), alpha.total_duration()], [6.0, 7.0].map(|it| Some(seconds(it))));
    alpha.advance(6.75).unwrap();
    assert!(!alpha.is_finished());
    assert_eq!((alpha.advance(0.25), alpha.is_finished(), alpha.end_value()), (Ok(0.0), true, 0.0));
    alpha.reset();
    assert_eq!((alpha.time(), alpha.is_finished()), (Ticks::ZERO, false));
}

#[test]
fn smooth_ramps_repeat_after_one_delay() {
    let (rise, fall) = (smooth(2.0, 0.5), smooth(1.0, 0.25));
    let raw = RawAlpha { delay: 1.0, rise, hold: 1.0, fall, rest: 1.0, repeat: Repeat::Forever };
    assert_values(
        raw,
        &[(1.25, 0.041667), (2.0, 0.5), (2.75, 0.958333), (3.5, 1.0), (4.75, 0.166667), (6.5, 0.166667)],
    );
    assert_eq!(Alpha::new(raw).unwrap().duration(), None);

    let twice = RawAlpha { repeat: Repeat::Times(2), ..raw };
    assert_values(twice, &[(7.0, 0.5), (12.0, 0.0)]);
    assert_eq!(Alpha::new(twice).unwrap().total_duration(), Some(seconds(11.0)));
    // Cut to half of the slope: 2t² on the way up.
    assert_values(RawAlpha { rise: smooth(1.0, 9.0), ..RawAlpha::default() }, &[(0.25, 0.125), (0.75, 0.875)]);
}

#[test]
fn a_fall_alone_starts_at_one() {
    let raw = RawAlpha { delay: 1.0, rise: None, fall: Some(Slope::even(2.0)), ..RawAlpha::default() };
    assert_values(raw, &[(0.0, 1.0), (1.0, 1.0), (1.5, 0.75), (9.0, 0.0)]);
}

#[test]
fn the_first_step_is_not_a_frame_late() {
    assert!((Alpha::rising(1.0).unwrap().advance(0.25).unwrap() - 0.25).abs() < 1e-6);
}

#[test]
fn a_ramp_that_falls_to_zero_stays_there() {
    let raw = RawAlpha { fall: straight(2.0, 0.5, 0.0), ..RawAlpha::default() };
    assert_values(raw, &[(1.25, 0.5), (1.5, 0.0), (1.6, 0.0), (2.9, 0.0)]);
}

#[test]
fn a_rise_alone_rests_at_one() {
    assert_values(RawAlpha { rest: 1.0, ..RawAlpha::default() }, &[(1.5, 1.0), (3.0, 1.0)]);
    assert_eq!(Alpha::rising(1.0).unwrap().end_value(), 1.0);
}

#[test]
fn a_ramp_of_no_length_is_no_ramp() {
    for rise in [straight(2.0, 0.0, 0.6), smooth(2.0, 0.0)] {
        assert_values(RawAlpha { rise, ..RawAlpha::default() }, &[(0.0, 0.0), (0.5, 0.25)]);
    }
}

#[test]
fn slopes_of_no_length_are_cuts() {
    let (rise, fall) = (smooth(0.0, 1.0), Some(Slope::even(0.0)));
    let square = RawAlpha { delay: 0.0, rise, hold: 1.0, fall, rest: 1.0, repeat: Repeat::Forever };
    assert_values(square, &[(0.0, 1.0), (1.0, 0.0), (2.0, 1.0)]);
    assert_values(
        RawAlpha { delay: 1.0, rise, repeat: Repeat::Forever, ..RawAlpha::default() },
        &[(0.5, 0.0), (1.0, 1.0)],
    );
}

#[test]
fn a_loop_keeps_its_pace_after_six_days() {
    let mut alpha = Alpha::new(RawAlpha { repeat: Repeat::Forever, ..RawAlpha::default() }).unwrap();
    alpha.advance(524_288.0).unwrap();
    (0..15).for_each(|_| _ = alpha.advance(1.0_f32 / 60.0).unwrap());
    assert!((alpha.value() - 0.25).abs() < 1e-6);
}

#[test]
fn it_runs_back_from_its_end_at_once() {
    let mut alpha = Alpha::rising(1.0).unwrap();
    alpha.advance(5.0).unwrap();
    assert!((alpha.advance(-0.25).unwrap() - 0.75).abs() < 1e-6);
    assert_eq!(alpha.advance(-5.0), Ok(0.0));
}

#[test]
fn bad_times_are_refused() {
    let base = RawAlpha::default();
    for (raw, message) in [
        (RawAlpha { hold: -1.0, ..base }, "the hold takes -1 s"),
        (RawAlpha { delay: f64::NAN, ..base }, "the delay takes NaN s"),
        (RawAlpha { rise: smooth(1.0, -1.0), ..base }, "the ramp takes -1 s"),
        (
            RawAlpha { fall: straight(1.0, 2.0, 0.5), ..base },
            "the ramp takes 2 s, but it is part of a fall of only 1 s",
        ),
        (RawAlpha { rise: straight(1.0, 0.5, f32::NAN), ..base }, "a value to move from or to is not finite"),
        (RawAlpha { repeat: Repeat::Times(0), ..base }, "there must be at least one cycle"),
    ] {
        let error = Alpha::new(raw).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    let mut alpha = Alpha::rising(1.0).unwrap();
    alpha.advance(0.5).unwrap();
    assert!(alpha.advance(f32::NAN).is_err() && alpha.set_time(f64::INFINITY).is_err());
    assert_eq!(alpha.time(), seconds(0.5));
}
