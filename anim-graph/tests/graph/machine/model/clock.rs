//! A clip's clock, as a point that moves along the clip's laps laid end to end.

use std::sync::Arc;

use anim_graph::{EventKind, InterpolatorController, Marker, Ticks};

use crate::machine::assets::Take;

/// Positions are counted in this many parts to the tick.
pub(super) const PARTS: i128 = 1 << 32;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(super) position: i128,
    pub(crate) rate: f32,
}

impl Clock {
    pub(crate) const START: Self = Self { position: 0, rate: 1.0 };

    pub(super) fn velocity(self) -> i128 {
        (f64::from(self.rate) * PARTS as f64) as i128
    }

    pub(crate) fn time(self, length: i64) -> i64 {
        self.position.div_euclid(PARTS).clamp(0, length.into()) as i64
    }

    pub(crate) fn keep_within(&mut self, length: i64) {
        self.position = self.position.min(i128::from(length) * PARTS);
    }

    /// The first tick by which it has gone `distance`.
    pub(super) fn ticks_for(self, distance: i128) -> i64 {
        let speed = self.velocity().abs();
        ((distance.max(0) + speed - 1) / speed).min(i64::MAX.into()) as i64
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) take: &'static Take,
    pub(crate) loops: bool,
    pub(crate) clock: Clock,
    /// It was put where it is, so the markers there have not fired.
    was_placed: bool,
    has_finished: bool,
}

/// What a player did in a step.
#[derive(Default)]
pub(super) struct Journey {
    /// The ranges that may stay open from the step before.
    pub(super) holds: Vec<&'static Marker>,
    /// Ranges are listed whether or not they were open.
    pub(super) events: Vec<(i64, EventKind)>,
}

impl Player {
    pub(crate) fn new(take: &'static Take, loops: bool, rate: f32) -> Self {
        Self { take, loops, clock: Clock { rate, ..Clock::START }, was_placed: true, has_finished: false }
    }

    pub(super) fn time(&self) -> i64 {
        self.clock.time(self.take.raw.duration.count())
    }

    pub(super) fn seek(&mut self, time: i64) {
        let length = self.take.raw.duration.count();
        let wraps = self.loops && length > 0 && !(0..=length).contains(&time);
        let time = if wraps { time.rem_euclid(length) } else { time.clamp(0, length) };
        if time != self.time() {
            (self.clock.position, self.was_placed, self.has_finished) = (i128::from(time) * PARTS, true, false);
        }
    }

    pub(super) fn run(&mut self, ticks: i64, is_moving: bool) -> Journey {
        let (markers, clock, mut journey) = (&self.take.raw.markers, self.clock, Journey::default());
        let speed = clock.velocity().abs();
        if speed == 0 || !is_moving {
            journey.holds.extend(markers.iter().filter(|it| (it.start..=it.end).contains(&Ticks::new(self.time()))));
            return journey;
        }
        // From here on, distances are from the end that the clock runs away from.
        let length = i128::from(self.take.raw.duration.count()) * PARTS;
        let along = |position: i128| if clock.rate < 0.0 { length - position } else { position };
        let start = along(clock.position).max(0);
        let (here, end) = (start.min(length), start + speed * i128::from(ticks));
        let is_ahead = |point: i128| point > here || (point == here && self.was_placed);

        // At one point: ranges end, then instants, then ranges begin, then the lap ends.
        let mut points = Vec::new();
        for marker in markers {
            let [a, b] = [marker.start, marker.end].map(|time| along(i128::from(time.count()) * PARTS));
            let (near, far, shared) = (a.min(b), a.max(b), Arc::new(marker.clone()));
            if near == far {
                points.push((near, 1, EventKind::Marker(shared)));
                continue;
            }
            if !is_ahead(near) && is_ahead(far) {
                journey.holds.push(marker);
                journey.events.extend((here < far).then(|| (0, EventKind::RangeBegan(shared.clone()))));
            }
            points.extend([(far, 0, EventKind::RangeEnded(shared.clone())), (near, 2, EventKind::RangeBegan(shared))]);
        }
        points.sort_by_key(|&(point, order, _)| (point, order));

        // A lap is left in the tick after the one in which it ends.
        let wraps = self.loops && length > 0;
        let last = if wraps { (end - speed).max(start) / length } else { 0 };
        let limit = i128::from(InterpolatorController::LOOP_LIMIT);
        for lap in (0..last.min(limit)).chain([last]) {
            let mut report = |point: i128, kind| {
                journey.events.extend(
                    (lap * length + point <= end).then(|| (clock.ticks_for(lap * length + point - start), kind)),
                );
            };
            points.iter().filter(|it| lap > 0 || is_ahead(it.0)).for_each(|it| report(it.0, it.2.clone()));
            if wraps && (lap > 0 || start < length) {
                report(length, EventKind::Looped);
            }
            if lap + 1 == limit && last > limit {
                report(length, EventKind::LoopsSkipped((last - limit).try_into().unwrap_or(u64::MAX)));
            }
        }
        let is_at_end = !self.loops && end >= length;
        if is_at_end && !(self.has_finished && start >= length) {
            journey.events.push((clock.ticks_for(length - start), EventKind::Finished));
        }
        self.clock.position = along(if wraps { end - last * length } else { end.min(length) });
        (self.was_placed, self.has_finished) = (false, is_at_end);
        journey
    }
}
