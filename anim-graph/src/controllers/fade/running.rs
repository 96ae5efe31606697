//! How time passes in a [`FadeController`](super::FadeController).

use anim_core::internal::repeated;
use anim_core::{Motion, Playback, Ticks};

use super::{Deck, Request};
use crate::playhead::LOOP_LIMIT;
use crate::step::Voice;
use crate::{Controller, EventKind, InterpolatorController, Step};

impl Deck {
    /// The step is cut wherever a fade or the current clip ends, so that what follows gets the time left over.
    pub(super) fn advance(&mut self, step: &mut Step<'_>) {
        let (mut now, mut successions) = (Ticks::ZERO, 0);
        self.report_requests(step);
        self.settle(step, now);
        loop {
            let wait = [self.mix.time_to_settle(), self.time_to_end()].into_iter().flatten().min();
            let length = wait.unwrap_or(Ticks::MAX).min(step.duration() - now);
            self.run(step, now, length);
            now = now + length;
            if self.settle(step, now) {
                successions += 1;
                now = if successions % LOOP_LIMIT == 0 { self.skip_circles(step, now) } else { now };
            }
            if now == step.duration() {
                break;
            }
        }
        let players_may_glide = self.mix.sources.iter().all(|source| source.item.may_glide());
        self.may_glide = players_may_glide && step.is_moving();
    }

    pub(super) fn time_to_next_event(&self) -> Option<Ticks> {
        let has_news = self.is_clip_new || self.last_request.wrapping_sub(self.last_ended) > 1;
        let is_due = has_news || self.has_completed() || self.successor().is_some();
        let players = self.mix.sources.iter().map(|source| source.item.time_to_next_event());
        players.chain([self.mix.time_to_settle(), is_due.then_some(Ticks::ZERO)]).flatten().min()
    }

    fn report_requests(&mut self, step: &mut Step<'_>) {
        while self.last_request.wrapping_sub(self.last_ended) > 1 {
            self.last_ended = self.last_ended.wrapping_add(1);
            step.emit(Ticks::ZERO, EventKind::Interrupted(Request(self.last_ended)));
        }
        if let Some(player) = self.current().filter(|_| self.is_clip_new) {
            step.emit(Ticks::ZERO, EventKind::ClipChanged(player.clip.clone()));
        }
        self.is_clip_new = false;
    }

    /// How long until the current clip ends, if anything comes of that.
    fn time_to_end(&self) -> Option<Ticks> {
        let player = self.current().filter(|player| self.is_blocked || player.playback() == Playback::Once)?;
        player.transport.on(&*player.clip).time_to_end()
    }

    fn run(&mut self, step: &mut Step<'_>, start: Ticks, length: Ticks) {
        if self.is_blocked && step.is_moving() {
            let has_no_length = self.current().is_none_or(|player| player.clip.duration() == Ticks::ZERO);
            self.is_blocked = !has_no_length && self.time_to_end().is_none_or(|wait| wait > length);
        }
        if self.mix.is_fading() && length > Ticks::ZERO {
            step.mark_changed();
        }
        let current = self.mix.current().map(|source| source.id);
        for index in 0..self.mix.sources.len() {
            let source = &self.mix.sources[index];
            let [before, after] = [Ticks::ZERO, length].map(|ahead| self.mix.weight_after(source, ahead));
            let voice =
                Voice { id: source.id, reports_endings: current == Some(source.id), share: (before + after) / 2.0 };
            self.mix.sources[index].item.advance(&mut step.part(start, length, voice, after));
        }
        self.mix.advance(length);
    }

    /// Says whether a next clip has started.
    fn settle(&mut self, step: &mut Step<'_>, now: Ticks) -> bool {
        self.mix.settle(|voice| step.end_ranges_of(voice, now));
        if self.has_completed() {
            self.last_ended = self.last_request;
            step.emit(now, EventKind::Completed(Request(self.last_request)));
        }
        let Some(next) = self.successor().cloned() else { return false };
        let settings = next.settings();
        self.start(InterpolatorController::new(&next, settings.ending()).controller, settings.blend_duration);
        self.mix.settle(|voice| step.end_ranges_of(voice, now));
        step.mark_changed();
        step.emit(now, EventKind::ClipChanged(next));
        true
    }

    /// If the clip that has just started leads back to itself, passes over all the whole circles left in the step.
    /// Gives the time after them.
    #[cold]
    fn skip_circles(&self, step: &mut Step<'_>, now: Ticks) -> Ticks {
        let Some(first) = self.current().map(|player| &player.clip) else { return now };
        let chain = std::iter::successors(Some(first), |clip| self.clips.after(clip).ok().flatten());
        let Some(last) = chain.clone().skip(1).take(self.clips.clips().len()).position(|clip| clip == first) else {
            return now;
        };
        let circle = chain.take(last + 1);
        let period = circle.clone().fold(Ticks::ZERO, |sum, clip| sum + clip.duration()).count().max(1);
        let count = (step.duration() - now).count() / period;
        if count > 0 {
            step.emit(now, EventKind::LoopsSkipped(count.unsigned_abs()));
            let motion = circle.fold(Motion::NONE, |sum, clip| sum.then(clip.motion(Ticks::ZERO, clip.duration())));
            step.travel(repeated(motion, count.unsigned_abs()));
        }
        now + Ticks::new(count * period)
    }

    fn has_completed(&self) -> bool {
        let is_done = |player: &InterpolatorController| match player.playback() {
            Playback::Once => player.is_finished(),
            Playback::Loop | Playback::PingPong => self.mix.time_to_settle().is_none(),
        };
        self.last_ended != self.last_request && self.current().is_some_and(is_done)
    }

    fn successor(&self) -> Option<&std::sync::Arc<anim_core::Clip>> {
        self.clips.after(&self.current().filter(|player| player.is_finished())?.clip).ok().flatten()
    }

    /// Runs for `step` if nothing happens in it, and says whether the pose changed.
    #[inline(always)]
    pub(crate) fn glide(&mut self, step: Ticks) -> Option<bool> {
        let is_fading = self.mix.is_fading();
        match &mut self.mix.sources[..] {
            _ if !self.may_glide => None,
            [only] if !is_fading => only.item.glide(step),
            _ => self.glide_while_fading(step),
        }
    }

    #[inline]
    fn glide_while_fading(&mut self, step: Ticks) -> Option<bool> {
        if self.mix.time_to_settle().is_some_and(|wait| wait <= step) {
            return None;
        }
        if let Some(stuck) = self.mix.sources.iter_mut().position(|source| source.item.glide(step).is_none()) {
            self.mix.sources[..stuck].iter_mut().for_each(|source| source.item.transport.unglide(step));
            return None;
        }
        self.mix.advance(step);
        Some(self.mix.is_fading())
    }

    /// Takes back a [`glide`](Self::glide) that succeeded.
    pub(crate) fn unglide(&mut self, step: Ticks) {
        self.mix.sources.iter_mut().for_each(|source| source.item.transport.unglide(step));
        self.mix.advance(-step);
    }
}
