//! A clock that runs over a clip or a timeline, and the events that it meets.

use anim_core::internal::repeated;
use anim_core::{Clip, Cue, CueKind, Marker, Motion, Playback, Ticks};

use crate::clock::{Fine, fine, whole_ticks};
use crate::transport::{Drive, Progress, Transport};
use crate::{EventKind, Step};

pub(crate) const LOOP_LIMIT: u32 = 64;

/// What a clock can run over.
pub(crate) trait Course {
    fn duration(&self) -> Ticks;

    fn loop_start(&self) -> Ticks;

    fn cues(&self) -> &[Cue];

    fn travels(&self) -> bool;

    fn motion(&self, from: Ticks, to: Ticks) -> Motion;

    fn ranges(&self) -> impl Iterator<Item = &std::sync::Arc<Marker>> {
        self.cues().iter().filter(|cue| cue.kind == CueKind::Start).map(|cue| &cue.marker)
    }
}

impl Course for Clip {
    #[inline(always)]
    fn duration(&self) -> Ticks {
        self.duration()
    }

    #[inline(always)]
    fn loop_start(&self) -> Ticks {
        self.settings().loop_start
    }

    #[inline(always)]
    fn cues(&self) -> &[Cue] {
        self.cues()
    }

    fn travels(&self) -> bool {
        self.travels()
    }

    fn motion(&self, from: Ticks, to: Ticks) -> Motion {
        self.motion(from, to)
    }
}

/// A transport on its course.
pub(crate) struct Playhead<'a, C> {
    course: &'a C,
    transport: Transport,
    length: Fine,
    loop_start: Fine,
}

/// One pass over the course within a step. Distances are from the end that it runs away from, so that reverse play needs
/// no code of its own.
struct Lap {
    is_reversed: bool,
    /// Where the clock was when the step began: before the entry if that was in an earlier lap. It can be past the
    /// finish by less than a tick's travel, and then the next tick wraps it.
    origin: Fine,
    /// Where it will be when the step ends.
    target: Fine,
    /// Where this step comes into the lap.
    entry: Fine,
    /// The farthest point whose cues have fired.
    passed: Fine,
    finish: Fine,
}

impl<'a, C: Course> Playhead<'a, C> {
    #[inline]
    pub(crate) fn new(course: &'a C, transport: Transport) -> Self {
        Self { course, transport, length: fine(course.duration()), loop_start: fine(course.loop_start()) }
    }

    /// Runs for `step`, and returns the transport afterwards.
    pub(crate) fn advance(mut self, step: &mut Step<'_>) -> Transport {
        let speed = self.transport.clock.rate.per_tick().abs();
        if speed == 0 || !step.is_moving() {
            let time = self.transport.time(self.course);
            for marker in self.course.ranges().filter(|marker| marker.start <= time && time <= marker.end) {
                step.keep_range(marker);
            }
            return self.transport;
        }
        let mut lap = self.current_lap(speed * Fine::from(step.duration().count()));
        let (start, had_finished) = (lap.origin, self.has_finished(&lap));
        let mut motion = (step.wants_motion() && self.course.travels()).then_some(Motion::NONE);
        let mut is_preceded = self.transport.progress == Progress::Preceded;
        if self.transport.progress == Progress::Owing {
            self.report_last_footfall(&lap, step);
        }
        for count in 1.. {
            self.report(&lap, &mut is_preceded, step);
            motion = motion.map(|so_far| so_far.then(self.motion(&lap, lap.entry, lap.target.min(lap.finish))));
            // A lap that ends in the step's last tick is not left until the next, so that a clock can be stopped there.
            let sure_to_reach = (lap.target - speed).max(lap.origin);
            if !self.repeats() || sure_to_reach < lap.finish {
                if count > 1 || lap.target.min(lap.finish) != start {
                    step.mark_changed();
                }
                break;
            }
            let period = self.length - self.loop_start;
            let skipped = if count == LOOP_LIMIT { (sure_to_reach - lap.finish) / period } else { 0 };
            if skipped > 0 {
                let skipped = skipped.try_into().unwrap_or(u64::MAX);
                step.emit_ending(self.when(lap.finish, &lap), EventKind::LoopsSkipped(skipped));
                motion = motion.map(|so_far| so_far.then(self.motion_of_laps_after(&lap, skipped)));
            }
            let next = self.lap_after(&lap, skipped);
            if next.is_reversed != lap.is_reversed {
                self.transport.turn_round();
            }
            lap = next;
        }
        motion.into_iter().for_each(|motion| step.travel(motion));
        let is_at_end = lap.target >= lap.finish;
        self.transport.progress = match self.transport.playback {
            Playback::Once if is_at_end => Progress::Finished,
            _ if is_at_end && lap.finish < self.length => Progress::AtLoopStart,
            _ if is_preceded => Progress::Preceded,
            _ => Progress::Running,
        };
        if self.transport.progress == Progress::Finished && !had_finished {
            step.emit_ending(self.when(lap.finish, &lap), EventKind::Finished);
        }
        let run = if self.repeats() { lap.target } else { lap.target.min(lap.finish) };
        self.transport.clock.set_position(self.mirrored(run, &lap));
        self.transport
    }

    pub(crate) fn time_to_next_event(&self) -> Option<Ticks> {
        let lap = self.current_lap(0);
        let owed = (self.transport.progress == Progress::Owing).then_some(lap.origin);
        let cue = owed.or_else(|| Some(self.cues_ahead(&lap).next()?.0)).filter(|_| !self.transport.is_still());
        cue.map(|distance| self.when(distance, &lap)).or_else(|| self.time_to_end())
    }

    /// How long until it loops, turns round or finishes.
    pub(crate) fn time_to_end(&self) -> Option<Ticks> {
        let lap = self.current_lap(0);
        let has_end = self.repeats() || (self.transport.playback == Playback::Once && !self.has_finished(&lap));
        (has_end && !self.transport.is_still()).then(|| self.when(lap.finish, &lap))
    }

    /// Whether it has finished and said so, and more time would change nothing.
    pub(crate) fn is_parked(&self) -> bool {
        self.transport.playback == Playback::Once && self.has_finished(&self.current_lap(0))
    }

    fn repeats(&self) -> bool {
        self.transport.playback != Playback::Once && self.length > 0
    }

    fn has_finished(&self, lap: &Lap) -> bool {
        self.transport.progress == Progress::Finished && lap.origin >= lap.finish
    }

    fn current_lap(&self, travel: Fine) -> Lap {
        let Transport { clock, progress, .. } = self.transport;
        let (position, is_reversed) = (clock.position(), clock.rate.per_tick() < 0);
        let is_in_loop = self.repeats() && (position >= self.loop_start || progress == Progress::AtLoopStart);
        let finish = self.length - if is_reversed && is_in_loop { self.loop_start } else { 0 };
        let origin = if is_reversed { self.length - position } else { position }.max(0);
        let entry = origin.min(finish);
        let passed = entry - Fine::from(progress == Progress::Fresh);
        Lap { is_reversed, origin, target: origin + travel, entry, passed, finish }
    }

    fn lap_after(&self, lap: &Lap, skipped: Fine) -> Lap {
        let bounces = self.transport.playback == Playback::PingPong;
        let is_reversed = lap.is_reversed != (bounces && skipped % 2 == 0);
        let period = self.length - self.loop_start;
        let (entry, finish) = match is_reversed {
            true => (0, period),
            false if bounces && skipped == 0 => (self.length - lap.finish, self.length),
            false => (self.loop_start, self.length),
        };
        let shift = lap.finish - entry + skipped * period;
        // The cues where it turns round have just fired.
        let passed = entry - Fine::from(!bounces);
        Lap { is_reversed, origin: lap.origin - shift, target: lap.target - shift, entry, passed, finish }
    }

    /// A place on the course as a distance into `lap`, or the reverse.
    fn mirrored(&self, position: Fine, lap: &Lap) -> Fine {
        if lap.is_reversed { self.length - position } else { position }
    }

    /// The time in the step at which the clock is `distance` into `lap`.
    fn when(&self, distance: Fine, lap: &Lap) -> Ticks {
        self.transport.clock.rate.ticks_to_cover(distance - lap.origin)
    }

    fn motion(&self, lap: &Lap, from: Fine, to: Fine) -> Motion {
        self.course.motion(whole_ticks(self.mirrored(from, lap)), whole_ticks(self.mirrored(to, lap)))
    }

    fn motion_of_laps_after(&self, lap: &Lap, count: u64) -> Motion {
        let next = self.lap_after(lap, 0);
        let count = if self.transport.playback == Playback::PingPong { count % 2 } else { count };
        repeated(self.motion(&next, next.entry, next.finish), count)
    }

    /// The cues still to come in `lap`, with their distances, in the order that the clock meets them.
    fn cues_ahead(&self, lap: &Lap) -> impl Iterator<Item = (Fine, &'a Cue)> {
        let (cues, distance) = (self.course.cues(), move |cue: &Cue| self.mirrored(fine(cue.time), lap));
        let (before, after) =
            cues.split_at(cues.partition_point(|cue| (distance(cue) > lap.passed) == lap.is_reversed));
        let mut ahead = if lap.is_reversed { before } else { after }.iter();
        let in_order = std::iter::from_fn(move || if lap.is_reversed { ahead.next_back() } else { ahead.next() });
        in_order.map(move |cue| (distance(cue), cue)).take_while(|&(distance, _)| distance <= lap.finish)
    }

    #[cold]
    fn report_last_footfall(&self, lap: &Lap, step: &mut Step<'_>) {
        let in_loop = self.course.cues().iter().filter(|cue| fine(cue.time) >= self.loop_start);
        let period = (self.length - self.loop_start).max(1);
        let since = |cue: &&Cue| (lap.origin - self.mirrored(fine(cue.time), lap)).rem_euclid(period);
        let last = in_loop.filter(|cue| cue.kind == CueKind::Instant && cue.marker.foot().is_some()).min_by_key(since);
        last.into_iter().for_each(|cue| step.emit(Ticks::ZERO, EventKind::Marker(cue.marker.clone())));
    }

    /// While it `is_preceded`, the next footfall is not its to report.
    fn report(&self, lap: &Lap, is_preceded: &mut bool, step: &mut Step<'_>) {
        let extent = |marker: &Marker| {
            let [a, b] = [marker.start, marker.end].map(|time| self.mirrored(fine(time), lap));
            (a.min(b), a.max(b))
        };
        for marker in self.course.ranges() {
            let (near, far) = extent(marker);
            if near <= lap.passed && lap.entry < far.min(lap.finish) {
                step.begin_range(self.when(lap.entry, lap), marker);
            }
        }
        for (distance, cue) in self.cues_ahead(lap).take_while(|&(distance, _)| distance <= lap.target) {
            let time = self.when(distance, lap);
            match (cue.kind, lap.is_reversed) {
                (CueKind::Instant, _) if *is_preceded && cue.marker.foot().is_some() => *is_preceded = false,
                (CueKind::Instant, _) if self.transport.drive == Drive::Following => {}
                (CueKind::Instant, _) => step.emit(time, EventKind::Marker(cue.marker.clone())),
                (CueKind::Start, false) | (CueKind::End, true) if distance == lap.finish => {}
                (CueKind::Start, false) | (CueKind::End, true) => step.enter_range(time, &cue.marker),
                (CueKind::End, false) | (CueKind::Start, true) => step.end_range(time, &cue.marker),
            }
        }
        if self.repeats() && lap.entry < lap.finish && lap.finish <= lap.target {
            let time = self.when(lap.finish, lap);
            // Ranges that reach back before the loop's start.
            self.course.ranges().filter(|marker| extent(marker).1 > lap.finish).for_each(|it| step.end_range(time, it));
            step.emit_ending(time, EventKind::Looped);
        }
    }
}
