//! A clip's or a timeline's clock, as a point that moves along its laps laid end to end.

use std::sync::Arc;

use anim_graph::{EventKind, InterpolatorController, Marker, Playback, Ticks};

use super::clamped;
use super::clock::{Clock, PARTS};
use crate::machine::assets::Take;

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) take: &'static Take,
    /// Its rate is the one that was asked for.
    pub(crate) clock: Clock,
    pub(crate) is_paused: bool,
    playback: Playback,
    is_returning: bool,
    /// It was put where it is, so the markers there have not fired.
    was_placed: bool,
    has_finished: bool,
    /// It ran back to the start of its loop, and may be a little past it.
    has_overrun: bool,
}

/// What a player did in a step.
#[derive(Default)]
pub(super) struct Journey {
    /// The ranges that may stay open from the step before.
    pub(super) holds: Vec<&'static Marker>,
    /// Ranges are listed whether or not they were open.
    pub(super) events: Vec<(i64, EventKind)>,
}

/// One pass over the clip. Its points are measured from the end that it runs away from.
#[derive(Clone, Copy)]
struct Lap {
    is_reversed: bool,
    entry: i128,
    finish: i128,
    /// Whether the markers at its entry fire.
    is_fresh: bool,
    /// How far the clock travels in the step before it is at the entry.
    delay: i128,
}

impl Player {
    pub(crate) fn new(take: &'static Take, playback: Playback) -> Self {
        let (is_paused, is_returning, has_finished, has_overrun) = Default::default();
        Self {
            take,
            playback,
            clock: Clock::START,
            was_placed: true,
            is_paused,
            is_returning,
            has_finished,
            has_overrun,
        }
    }

    pub(crate) fn load(&mut self, take: &'static Take, playback: Playback) {
        *self = Self { clock: Clock { rate: self.clock.rate, ..Clock::START }, ..Self::new(take, playback) };
    }

    pub(super) fn time(&self) -> i64 {
        self.clock.time(self.take.raw.duration.count())
    }

    pub(crate) fn set_playback(&mut self, playback: Playback) {
        (self.playback, self.is_returning) = (playback, self.is_returning && playback == Playback::PingPong);
    }

    pub(crate) fn play(&mut self) {
        self.is_paused = false;
        let lap = self.lap(0);
        if self.playback == Playback::Once && self.has_finished && lap.entry == lap.finish {
            self.rewind();
        }
    }

    pub(crate) fn rewind(&mut self) {
        self.place(if self.clock.velocity() < 0 { self.take.raw.duration.count() } else { 0 });
        self.is_returning = false;
    }

    pub(crate) fn hold(&mut self, position: f32) {
        self.seek((self.take.raw.duration.count() as f64 * f64::from(clamped(position, 1.0))).round() as i64);
        self.is_paused = true;
    }

    pub(super) fn seek(&mut self, time: i64) {
        let (start, length) = (self.take.raw.settings.loop_start.count(), self.take.raw.duration.count());
        let mut place = time.clamp(0, length);
        if self.repeats() && place != time {
            let period = length - start;
            let into_two_laps = (time - start).rem_euclid(2 * period);
            self.is_returning = self.playback == Playback::PingPong && into_two_laps >= period;
            place = start + if self.is_returning { 2 * period - into_two_laps } else { into_two_laps % period };
        }
        if place != self.time() {
            self.place(place);
        }
    }

    fn place(&mut self, time: i64) {
        self.clock.position = i128::from(time) * PARTS;
        (self.was_placed, self.has_finished, self.has_overrun) = (true, false, false);
    }

    fn repeats(&self) -> bool {
        self.playback != Playback::Once && self.take.raw.duration > Ticks::ZERO
    }

    /// The start of its loop, and its end.
    fn extent(&self) -> [i128; 2] {
        [self.take.raw.settings.loop_start, self.take.raw.duration].map(|time| i128::from(time.count()) * PARTS)
    }

    /// The lap that it is in, or one of those to come.
    fn lap(&self, number: i128) -> Lap {
        let ([loop_start, length], position) = (self.extent(), self.clock.position);
        let (period, bounces) = (length - loop_start, self.playback == Playback::PingPong);
        if number == 0 {
            let is_reversed = self.clock.velocity() * if self.is_returning { -1 } else { 1 } < 0;
            let is_in_loop = self.repeats() && (position >= loop_start || self.has_overrun);
            let finish = if is_reversed && is_in_loop { period } else { length };
            let here = if is_reversed { length - position } else { position }.max(0);
            let entry = here.min(finish);
            return Lap { is_reversed, entry, finish, is_fresh: self.was_placed, delay: entry - here };
        }
        let first = self.lap(0);
        // After bouncing off the very start, it goes through what comes before the loop once more.
        let intro = if bounces && first.is_reversed { first.finish - period } else { 0 };
        let is_reversed = first.is_reversed != (bounces && number % 2 == 1);
        let (entry, finish) = if is_reversed { (0, period) } else { (loop_start, length) };
        let delay = first.delay + first.finish - first.entry + (number - 1) * period;
        let (entry, delay) = if number == 1 { (entry - intro, delay) } else { (entry, delay + intro) };
        Lap { is_reversed, entry, finish, is_fresh: !bounces, delay }
    }

    pub(super) fn run(&mut self, ticks: i64, is_moving: bool) -> Journey {
        let (markers, clock, mut journey) = (&self.take.raw.markers, self.clock, Journey::default());
        let speed = clock.velocity().abs();
        if speed == 0 || self.is_paused || !is_moving {
            journey.holds.extend(markers.iter().filter(|it| (it.start..=it.end).contains(&Ticks::new(self.time()))));
            return journey;
        }
        let ([loop_start, length], first, travel) = (self.extent(), self.lap(0), speed * i128::from(ticks));
        let along = |lap: Lap, position: i128| if lap.is_reversed { length - position } else { position };
        // A lap is left in the tick after the one in which it ends.
        let sure = (travel - speed).max(0);
        let last = match self.repeats() && sure >= self.lap(1).delay {
            true => 2 + (sure - self.lap(2).delay).div_euclid(length - loop_start).max(-1),
            false => 0,
        };
        let limit = i128::from(InterpolatorController::LOOP_LIMIT);
        for number in (0..last.min(limit)).chain([last]) {
            let lap @ Lap { entry, finish, .. } = self.lap(number);
            let is_ahead = |point: i128| point > entry || (point == entry && lap.is_fresh);
            // At one point: ranges that it is put in begin, ranges end, then instants, ranges begin, and the lap ends.
            let mut points = Vec::new();
            for marker in markers {
                let [a, b] = [marker.start, marker.end].map(|time| along(lap, i128::from(time.count()) * PARTS));
                let (near, far, shared) = (a.min(b), a.max(b), Arc::new(marker.clone()));
                if near == far {
                    points.extend(is_ahead(near).then_some((near, 2, EventKind::Marker(shared))));
                    continue;
                }
                let is_inside = !is_ahead(near) && entry < far.min(finish);
                let is_leaving = number == 0 && far == entry && lap.is_fresh;
                journey.holds.extend(((is_inside && lap.delay <= 0) || is_leaving).then_some(marker));
                let began = EventKind::RangeBegan(shared.clone());
                points.extend(is_inside.then(|| (entry, 0, began.clone())));
                points.extend((is_ahead(near) && near < finish).then_some((near, 3, began)));
                let end = if far > finish {
                    (entry < finish).then_some((finish, 4))
                } else {
                    is_ahead(far).then_some((far, 1))
                };
                points.extend(end.map(|(point, order)| (point, order, EventKind::RangeEnded(shared))));
            }
            points.extend((self.repeats() && entry < finish).then_some((finish, 5, EventKind::Looped)));
            if number + 1 == limit && last > limit {
                points.push((finish, 6, EventKind::LoopsSkipped((last - limit).try_into().unwrap_or(u64::MAX))));
            }
            if self.playback == Playback::Once && !(self.has_finished && entry == finish) {
                points.push((finish, 7, EventKind::Finished));
            }
            points.sort_by_key(|&(point, order, _)| (point, order));
            let met = points.into_iter().filter(|&(point, ..)| point <= finish && lap.delay + point - entry <= travel);
            journey.events.extend(met.map(|(point, _, kind)| (clock.ticks_for(lap.delay + point - entry), kind)));
        }
        let lap = self.lap(last);
        let end = lap.entry + travel - lap.delay;
        self.clock.position = along(lap, if self.repeats() { end } else { end.min(length) });
        self.is_returning ^= lap.is_reversed != first.is_reversed;
        (self.was_placed, self.has_finished) = (false, self.playback == Playback::Once && end >= length);
        self.has_overrun = end >= lap.finish && lap.finish < length;
        journey
    }
}
