//! A clock that runs over a clip, and the events that it meets.

use anim_core::{Clip, Cue, CueKind, Playback, Ticks};

use crate::clock::{Clock, Fine, fine};
use crate::{EventKind, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Progress {
    /// Put here and not yet moved, so markers at this very time are still to come.
    Fresh,
    Running,
    /// At the end, and has said so.
    Finished,
}

pub(crate) const LOOP_LIMIT: u32 = 64;

/// A clock seen from the end of the clip that it runs away from, so that reverse play needs no code of its own.
pub(crate) struct Playhead<'a> {
    clip: &'a Clip,
    playback: Playback,
    clock: Clock,
    progress: Progress,
    is_reversed: bool,
    length: Fine,
    /// The distance run in this lap. A loop can be past its end by less than a tick's travel: the next tick wraps it.
    run: Fine,
}

impl<'a> Playhead<'a> {
    pub(crate) fn new(clip: &'a Clip, playback: Playback, clock: Clock, progress: Progress) -> Self {
        let (length, is_reversed) = (fine(clip.duration()), clock.rate.per_tick() < 0);
        let run = if is_reversed { length - clock.position() } else { clock.position() };
        Self { clip, playback, clock, progress, is_reversed, length, run: run.max(0) }
    }

    /// Runs for `step`, and returns the clock and the progress afterwards.
    pub(crate) fn advance(mut self, step: &mut Step<'_>) -> (Clock, Progress) {
        let speed = self.clock.rate.per_tick().abs();
        if speed == 0 || !step.is_moving() {
            let time = self.clock.time_within(self.clip.duration());
            for marker in self.clip.markers().filter(|marker| marker.start <= time && time <= marker.end) {
                step.keep_range(marker);
            }
            return (self.clock, self.progress);
        }
        let mut lap = self.current_lap(speed * Fine::from(step.duration().count()));
        for count in 1.. {
            self.report(&lap, step);
            // A lap that ends in the step's last tick is not left until the next, so that a clock can be stopped there.
            let sure_to_reach = (lap.target - speed).max(lap.origin);
            if !self.loops() || sure_to_reach < self.length {
                break;
            }
            let skipped = if count == LOOP_LIMIT { sure_to_reach / self.length - 1 } else { 0 };
            if skipped > 0 {
                step.emit(
                    self.when(self.length, &lap),
                    EventKind::LoopsSkipped(skipped.try_into().unwrap_or(u64::MAX)),
                );
            }
            let distance = self.length * (1 + skipped);
            lap = Lap { origin: lap.origin - distance, target: lap.target - distance, entry: 0, passed: -1 };
        }
        let is_at_end = self.playback == Playback::Once && lap.target >= self.length;
        if is_at_end && !self.has_finished() {
            step.emit(self.when(self.length, &lap), EventKind::Finished);
        }
        let run = if self.loops() { lap.target } else { lap.target.min(self.length) };
        if run != self.run {
            step.mark_changed();
        }
        self.clock.set_position(if self.is_reversed { self.length - run } else { run });
        (self.clock, if is_at_end { Progress::Finished } else { Progress::Running })
    }

    pub(crate) fn time_to_next_event(&self) -> Option<Ticks> {
        let lap = self.current_lap(0);
        let has_end = self.loops() || (self.playback == Playback::Once && !self.has_finished());
        let cue = self.cues_after(lap.passed).next().map(|cue| self.distance_to(cue.time));
        let next = cue.or(has_end.then_some(self.length))?;
        (self.clock.rate.per_tick() != 0).then(|| self.when(next, &lap))
    }

    /// Whether it has finished and said so, and more time would change nothing.
    pub(crate) fn is_parked(&self) -> bool {
        self.playback == Playback::Once && self.has_finished()
    }

    fn loops(&self) -> bool {
        self.playback == Playback::Loop && self.length > 0
    }

    fn has_finished(&self) -> bool {
        self.progress == Progress::Finished && self.run >= self.length
    }

    fn current_lap(&self, travel: Fine) -> Lap {
        let entry = self.run.min(self.length);
        let passed = entry - Fine::from(self.progress == Progress::Fresh);
        Lap { origin: self.run, target: self.run + travel, entry, passed }
    }

    /// How far into a lap the clip's `time` is.
    fn distance_to(&self, time: Ticks) -> Fine {
        if self.is_reversed { self.length - fine(time) } else { fine(time) }
    }

    /// The time in the step at which the clock is `distance` into `lap`.
    fn when(&self, distance: Fine, lap: &Lap) -> Ticks {
        self.clock.rate.ticks_to_cover(distance - lap.origin)
    }

    /// The cues beyond `passed`, in the order that the clock meets them.
    fn cues_after(&self, passed: Fine) -> impl Iterator<Item = &'a Cue> + use<'a> {
        let (cues, is_reversed) = (self.clip.cues(), self.is_reversed);
        let (before, after) =
            cues.split_at(cues.partition_point(|cue| (self.distance_to(cue.time) > passed) == is_reversed));
        let mut ahead = if is_reversed { before } else { after }.iter();
        std::iter::from_fn(move || if is_reversed { ahead.next_back() } else { ahead.next() })
    }

    fn report(&self, lap: &Lap, step: &mut Step<'_>) {
        for marker in self.clip.markers().filter(|marker| marker.is_range()) {
            let [a, b] = [marker.start, marker.end].map(|time| self.distance_to(time));
            if a.min(b) <= lap.passed && lap.entry < a.max(b) {
                step.begin_range(Ticks::ZERO, marker);
            }
        }
        for cue in self.cues_after(lap.passed).take_while(|cue| self.distance_to(cue.time) <= lap.target) {
            let time = self.when(self.distance_to(cue.time), lap);
            match (cue.kind, self.is_reversed) {
                (CueKind::Instant, _) => step.emit(time, EventKind::Marker(cue.marker.clone())),
                (CueKind::Start, false) | (CueKind::End, true) => step.enter_range(time, &cue.marker),
                (CueKind::End, false) | (CueKind::Start, true) => step.end_range(time, &cue.marker),
            }
        }
        if self.loops() && lap.entry < self.length && self.length <= lap.target {
            step.emit(self.when(self.length, lap), EventKind::Looped);
        }
    }
}

/// One pass over the clip within a step, as distances from that pass's start.
struct Lap {
    /// Where the clock was when the step began: below zero if that was in an earlier lap.
    origin: Fine,
    /// Where it will be when the step ends.
    target: Fine,
    /// Where this step comes into the lap.
    entry: Fine,
    /// The farthest point whose cues have fired.
    passed: Fine,
}
