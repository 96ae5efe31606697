//! A clip's or a timeline's clock, with how it is being played.

use anim_core::{Playback, Ticks};

use crate::Step;
use crate::clock::{Clock, Rate, fine};
use crate::playhead::{Course, Playhead};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Progress {
    /// Put here and not yet moved, so markers at this very time are still to come.
    Fresh,
    Running,
    /// At the end, and has said so.
    Finished,
    /// Has run back to the start of the loop, or a little past it, and so is not in what comes before.
    AtLoopStart,
    /// Has taken the lead from a clip that had already reported the footfall which it is coming to.
    Preceded,
    /// Has taken the lead from a clip that had yet to report the footfall which it has just passed.
    Owing,
}

/// What sets the pace of a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Drive {
    Own,
    Paused,
    /// It is kept in step with others, which take their phase from it.
    Leading,
    /// It is kept in step with a leader, which reports the instants for both.
    Following,
}

#[derive(Clone, Copy, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Transport {
    /// Its rate is the one in force.
    pub(crate) clock: Clock,
    /// The rate that was asked for.
    rate: Rate,
    pub(crate) playback: Playback,
    pub(crate) progress: Progress,
    pub(crate) drive: Drive,
    /// On the way back, in ping-pong.
    is_returning: bool,
}

impl Transport {
    pub(crate) fn new(playback: Playback) -> Self {
        let (clock, rate) = (Clock::START, Rate::ONE);
        Self { clock, rate, playback, progress: Progress::Fresh, drive: Drive::Own, is_returning: false }
    }

    #[inline(always)]
    pub(crate) fn time(&self, course: &impl Course) -> Ticks {
        self.clock.time_within(course.duration())
    }

    pub(crate) fn rate(&self) -> Rate {
        self.rate
    }

    pub(crate) fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
        self.set_drive(self.drive);
    }

    pub(crate) fn set_playback(&mut self, playback: Playback) {
        self.playback = playback;
        self.is_returning &= playback == Playback::PingPong;
        self.set_drive(self.drive);
    }

    #[inline]
    pub(crate) fn set_drive(&mut self, drive: Drive) {
        self.drive = drive;
        self.clock.rate = match drive {
            Drive::Paused => Rate::ZERO,
            _ if self.is_returning => -self.rate,
            _ => self.rate,
        };
    }

    #[inline]
    pub(crate) fn is_driven(&self) -> bool {
        matches!(self.drive, Drive::Leading | Drive::Following)
    }

    /// How long until it has come `distance` from the end that it plays from, unless it never will.
    pub(crate) fn time_to_pass(&self, course: &impl Course, distance: Ticks) -> Option<Ticks> {
        let position = self.clock.position();
        let left =
            fine(distance) - if self.rate.per_tick() < 0 { fine(course.duration()) - position } else { position };
        if left <= 0 || self.is_returning {
            Some(Ticks::ZERO)
        } else {
            (!self.is_still()).then(|| self.clock.rate.ticks_to_cover(left))
        }
    }

    /// The same share of the way through a course whose length has changed.
    #[cfg(feature = "graph-files")]
    pub(crate) fn stretched(mut self, old_length: Ticks, length: Ticks) -> Self {
        if old_length != length {
            let time = i128::from(self.clock.time_within(old_length).count()) * i128::from(length.count());
            self.clock.set_position(fine(Ticks::new((time / i128::from(old_length.count().max(1))) as i64)));
        }
        self
    }

    pub(crate) fn resume(&mut self) {
        if self.drive == Drive::Paused {
            self.set_drive(Drive::Own);
        }
    }

    pub(crate) fn turn_round(&mut self) {
        (self.is_returning, self.clock.rate) = (!self.is_returning, -self.clock.rate);
    }

    /// Whether time passing does not move it.
    #[inline(always)]
    pub(crate) fn is_still(&self) -> bool {
        self.clock.rate.is_paused()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.playback == Playback::Once && self.progress == Progress::Finished
    }

    /// Rewinds, unless it is being held somewhere.
    pub(crate) fn restart(&mut self, course: &impl Course) {
        if self.drive != Drive::Paused {
            self.rewind(course);
        }
    }

    /// Goes to the end that it plays from, with the markers there still to come.
    pub(crate) fn rewind(&mut self, course: &impl Course) {
        self.clock.set_position(if self.rate.per_tick() < 0 { fine(course.duration()) } else { 0 });
        (self.progress, self.is_returning) = (Progress::Fresh, false);
        self.set_drive(if self.drive == Drive::Paused { Drive::Paused } else { Drive::Own });
    }

    #[inline]
    pub(crate) fn seek(&mut self, course: &impl Course, time: Ticks) {
        let clamped = time.clamp(Ticks::ZERO, course.duration());
        let wraps = time != clamped && self.playback != Playback::Once && course.duration() > Ticks::ZERO;
        let time = if wraps { self.wrap(course, time) } else { clamped };
        // Setting the time that it has must neither fire that time's events again, nor lose those still to come.
        if time != self.time(course) {
            self.progress = Progress::Fresh;
            self.clock.set_position(fine(time));
        }
    }

    fn wrap(&mut self, course: &impl Course, time: Ticks) -> Ticks {
        let (start, end) = (course.loop_start(), course.duration());
        let (beyond, period) = (time.count() - start.count(), (end - start).count());
        let into_lap = Ticks::new(beyond.rem_euclid(period));
        let is_returning = self.playback == Playback::PingPong && beyond.div_euclid(period) % 2 != 0;
        if is_returning != self.is_returning {
            self.turn_round();
        }
        if is_returning { end - into_lap } else { start + into_lap }
    }

    #[inline]
    pub(crate) fn advance(&mut self, course: &impl Course, step: &mut Step<'_>) {
        *self = self.on(course).advance(step);
    }

    #[inline]
    pub(crate) fn on<C: Course>(self, course: &C) -> Playhead<'_, C> {
        Playhead::new(course, self)
    }

    /// Runs for `step` if that meets no marker and no end, which is most steps, and says whether it moved.
    #[inline(always)]
    pub(crate) fn glide(&mut self, course: &impl Course, step: Ticks) -> Option<bool> {
        let (length, cues) = (course.duration(), course.cues());
        let moved = self.clock.after(step)?;
        let (from, to) = (self.clock.whole_ticks(), moved.whole_ticks());
        let (low, high) = (from.min(to), from.max(to));
        if low <= Ticks::ZERO || high >= length || (to <= from && low <= course.loop_start()) {
            return self.is_at_rest(course).then_some(false);
        }
        if !cues.is_empty() {
            let is_clear = cues.get(cues.partition_point(|cue| cue.time < low)).is_none_or(|cue| cue.time > high);
            if !is_clear || self.progress != Progress::Running {
                return None;
            }
        }
        if self.is_still() {
            return Some(false);
        }
        (self.clock, self.progress) = (moved, Progress::Running);
        Some(true)
    }

    #[inline(never)]
    fn is_at_rest(&self, course: &impl Course) -> bool {
        (self.is_still() && course.cues().is_empty()) || self.on(course).is_parked()
    }

    /// Takes back a [`glide`](Self::glide) that succeeded.
    pub(crate) fn unglide(&mut self, step: Ticks) {
        if self.progress == Progress::Running {
            self.clock.shift(-step);
        }
    }

    /// A still clock opens no ranges, so it cannot glide when it starts again.
    #[inline]
    pub(crate) fn may_glide(&self, course: &impl Course) -> bool {
        !self.is_still() || course.cues().is_empty()
    }
}
