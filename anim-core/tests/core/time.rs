use std::time::Duration;

use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;

/// The frames of `span` seconds from `start`, each as an `f32` and exactly. The rate is `frames` in `seconds`.
fn frames((frames, seconds): (i64, i64), start: i64, span: i64) -> impl Iterator<Item = (f32, Ticks)> {
    let exact = move |frame| Ticks::new(frame * (Ticks::SECOND.count() * seconds / frames));
    (start * frames / seconds..(start + span) * frames / seconds).map(exact).map(|time| (time.seconds() as f32, time))
}

const NTSC: [(i64, i64); 4] = [(24_000, 1001), (30_000, 1001), (60_000, 1001), (120_000, 1001)];

#[test]
fn common_frames_snap_even_an_hour_in() {
    for rate in [24, 25, 30, 48, 50, 60, 90, 100, 120, 240] {
        for (rounded, exact) in [-10, 0, 600, 3590].into_iter().flat_map(|start| frames((rate, 1), start, 10)) {
            assert_eq!(rounded.into_ticks(), Ok(exact), "{rounded} at {rate} Hz");
        }
    }
}

#[test]
fn finer_frames_snap_while_an_f32_can_tell_them_apart() {
    let times = frames((144, 1), 0, 500).chain(NTSC.into_iter().flat_map(|rate| frames(rate, 0, 15)));
    for (rounded, exact) in times {
        assert_eq!(rounded.into_ticks(), Ok(exact), "{rounded}");
    }
}

#[test]
fn frames_that_were_multiplied_out_in_f32_snap() {
    for rate in [24, 25, 30, 60, 120] {
        for frame in 0..2000 {
            assert_eq!((frame as f32 * (1.0 / rate as f32)).into_ticks(), Ok(Ticks::frames(frame, rate)));
        }
    }
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn snapping_keeps_order_and_moves_a_time_only_by_its_rounding(frame in -500_000..500_000_i32, rate in 0..3_usize) {
        let mut time = (f64::from(frame) / [120.0, 144.0, 120.0 / 1.001][rate]) as f32;
        (0..4).for_each(|_| time = time.next_down());
        let neighbors: Vec<_> = std::iter::successors(Some(time), |time| Some(time.next_up())).take(9).collect();
        let snapped = KeyTimes::new(neighbors.iter().copied()).unwrap();
        for (&time, ticks) in neighbors.iter().zip(snapped.iter()) {
            prop_assert!((ticks.seconds() - f64::from(time)).abs() <= f64::from(time.abs() * f32::EPSILON) + 2e-9);
        }
    }
}

#[test]
fn unusable_times_are_refused() {
    for time in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 2.1e9, -1e30] {
        assert!(time.into_ticks().is_err() && f64::from(time).into_ticks().is_err());
    }
    assert!(Duration::MAX.into_ticks().is_err() && Marker::instant("step", f32::NAN).is_err());
    let message = f32::NAN.into_ticks().unwrap_err().to_string();
    assert_eq!(message, "NaN s is not a usable time: it must be finite and within ±2000000000 s");
}

#[test]
fn arithmetic_saturates() {
    let max = Ticks::MAX;
    assert_eq!((2e9_f32.into_ticks(), (-2e9_f64).into_ticks()), (Ok(max), Ok(-max)));
    assert_eq!([max + max, max - -max, max.scaled(f32::INFINITY), Ticks::frames(i32::MAX, 1)], [max; 4]);
    assert_eq!([Ticks::new(i64::MIN), -max - max, max.scaled(-1e30), Ticks::frames(i32::MIN, 1)], [-max; 4]);
    assert_eq!([max.scaled(f32::NAN), 1e-40_f32.into_ticks().unwrap()], [Ticks::ZERO; 2]);
}

#[test]
fn times_convert_and_print() {
    assert_eq!(Duration::from_millis(1500).into_ticks(), Ok(Ticks::frames(3, 2)));
    assert_eq!([Ticks::new(3).scaled(0.5), Ticks::new(-3).scaled(0.5)], [Ticks::new(2), Ticks::new(-2)]);
    assert_eq!(Ticks::frames(3, 2).to_string(), "1.5 s");
}
