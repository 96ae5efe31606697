mod request;
mod running;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, Clip, ClipError, ClipSet, PoseKind, Ticks};
pub use request::{ClipChoice, FadeOptions, Request};

use crate::crossfade::Crossfade;
use crate::duplicate::Permit;
use crate::{
    Clocked, Controller, Duplicate, GraphError, Inputs, InterpolatorController, Recorder, Signature, Slot, Step,
    Unwired, WiringError,
};

/// With this many clips showing at once, a request for one of them fades back to it, and does not start another.
const MOST_PLAYERS: usize = 8;
/// Each request that is still open is an event in the next step, so a saved graph may claim only so many.
const MOST_SAVED_REQUESTS: u32 = 1_000_000;

/// Plays any clip on request, and fades from whatever is showing with no pop, even in the middle of another fade.
///
/// It obeys each clip's [settings](anim_core::ClipSettings): how it ends, what plays next, whether it blocks, and how
/// long a fade into it takes. Until it is asked to play, it gives the rest pose. Its clock is the current clip's.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FadeController(pub(crate) Box<Deck>);

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Deck {
    pub(crate) mix: Crossfade<InterpolatorController>,
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    clips: Arc<ClipSet>,
    last_player: u32,
    last_request: u32,
    /// Requests end in the order that they were made.
    last_ended: u32,
    is_blocked: bool,
    is_clip_new: bool,
    /// Not part of its state: nothing has been asked of it since a step last ran in full.
    #[cfg_attr(feature = "serde", serde(skip))]
    may_glide: bool,
}

impl FadeController {
    /// A controller that finds clips by name among `clips`, such as [`Model::clip_set`](anim_core::Model::clip_set).
    pub fn new(clips: &Arc<ClipSet>) -> Unwired<Self> {
        Unwired::leaf(Self(Box::new(Deck {
            mix: Crossfade::new(),
            clips: clips.clone(),
            last_player: 0,
            last_request: 0,
            last_ended: 0,
            is_blocked: false,
            is_clip_new: false,
            may_glide: false,
        })))
    }

    /// The clips that it knows by name.
    pub fn clips(&self) -> &Arc<ClipSet> {
        &self.0.clips
    }

    /// Cuts to a clip, given by itself or by name. If that is the current clip and is paused or stopped, it goes on.
    /// Otherwise like [`fade_to`](Self::fade_to).
    #[doc(alias = "setAnim")]
    pub fn play(&mut self, clip: &(impl ClipChoice + ?Sized)) -> Result<Request, GraphError> {
        let request = self.fade_with(clip, FadeOptions::new().over(Ticks::ZERO))?;
        if self.current().is_some_and(|current| !current.is_playing()) {
            self.current_mut().into_iter().for_each(InterpolatorController::play);
        }
        Ok(request)
    }

    /// Fades to a clip, given by itself or by name, over its blend duration.
    ///
    /// Asking for the current clip changes nothing and gives the last request again, unless that clip has finished. So
    /// a loop can be asked for in every frame. While a blocking clip plays, it fails with [`GraphError::Blocked`].
    #[doc(alias = "fade-to")]
    pub fn fade_to(&mut self, clip: &(impl ClipChoice + ?Sized)) -> Result<Request, GraphError> {
        self.fade_with(clip, FadeOptions::new())
    }

    /// [`fade_to`](Self::fade_to), with options.
    pub fn fade_with(
        &mut self,
        clip: &(impl ClipChoice + ?Sized),
        options: FadeOptions,
    ) -> Result<Request, GraphError> {
        let deck = &mut *self.0;
        let clip = clip.choose(&deck.clips)?;
        deck.check(clip)?;
        let duration = options.duration.transpose()?.unwrap_or(clip.settings().blend_duration);
        let (start, rate) = (options.start.transpose()?, options.rate.unwrap_or(1.0).try_into()?);
        if let Some(current) = deck.current() {
            let ends_a_fade =
                duration <= Ticks::ZERO && deck.mix.time_to_settle().is_some_and(|wait| wait > Ticks::ZERO);
            if current.clip == *clip && !current.is_finished() && !options.restarts && !ends_a_fade {
                return Ok(Request(deck.last_request));
            }
            if deck.is_blocked && !options.is_forced {
                return Err(GraphError::Blocked { clip: current.clip.name().into() });
            }
        }
        let mut player =
            InterpolatorController::new(clip, options.playback.unwrap_or(clip.settings().ending())).controller;
        player.transport.set_rate(rate);
        player.restart();
        start.into_iter().for_each(|time| player.seek(time));
        deck.start(player, duration);
        (deck.last_request, deck.is_clip_new, deck.may_glide) = (deck.last_request.wrapping_add(1), true, false);
        Ok(Request(deck.last_request))
    }

    /// The clip that it is playing or fading to.
    pub fn current(&self) -> Option<&InterpolatorController> {
        self.0.current()
    }

    /// That clip, to pause, stop, scrub or speed up.
    pub fn current_mut(&mut self) -> Option<&mut InterpolatorController> {
        self.0.may_glide = false;
        self.0.mix.current_mut().map(|source| &mut source.item)
    }

    /// Each clip that is showing, with its weight. The weights sum to 1.
    pub fn players(&self) -> impl ExactSizeIterator<Item = (&InterpolatorController, f32)> {
        self.0.mix.sources.iter().map(|source| (&source.item, self.0.mix.weight(source)))
    }

    /// Carries on from an earlier version of it on the same skeleton, with its own clips in place of their namesakes.
    #[cfg(feature = "graph-files")]
    pub(crate) fn take_over(&mut self, old: &Self) {
        let clips = self.0.clips.clone();
        self.restore(old, crate::duplicate::PERMIT);
        for player in self.0.mix.sources.iter_mut().map(|source| &mut source.item) {
            let is_from_set = old.0.clips.clip(player.clip.name()).is_ok_and(|it| *it == player.clip);
            if let Some(clip) =
                clips.clip(player.clip.name()).ok().filter(|it| is_from_set && it.kind() == PoseKind::Whole)
            {
                player.transport = player.transport.stretched(player.clip.duration(), clip.duration());
                player.clip = clip.clone();
            }
        }
        (self.0.clips, self.0.may_glide) = (clips, false);
    }

    /// Whether a fade is under way.
    pub fn is_fading(&self) -> bool {
        self.0.mix.time_to_settle().is_some_and(|wait| wait > Ticks::ZERO)
    }

    /// Whether a blocking clip has yet to reach its end, for the first time if it loops.
    pub fn is_blocked(&self) -> bool {
        self.0.is_blocked
    }
}

impl Deck {
    #[inline]
    fn current(&self) -> Option<&InterpolatorController> {
        self.mix.current().map(|source| &source.item)
    }

    fn check(&self, clip: &Clip) -> Result<(), GraphError> {
        if clip.skeleton().id() != self.clips.skeleton().id() {
            return Err(ClipError::Foreign { clip: clip.name().into() }.into());
        }
        if clip.kind() != PoseKind::Whole {
            return Err(GraphError::AdditiveClip { clip: clip.name().into() });
        }
        Ok(self.clips.after(clip).map(drop)?)
    }

    fn start(&mut self, player: InterpolatorController, duration: Ticks) {
        self.is_blocked = player.clip.settings().is_blocking;
        let is_full = self.mix.sources.len() >= MOST_PLAYERS && duration > Ticks::ZERO;
        if is_full {
            let is_parked = |player: &InterpolatorController| player.transport.on(&*player.clip).is_parked();
            self.mix.merge(|a, b| a.clip == b.clip && a.time() == b.time() && is_parked(a) && is_parked(b));
        }
        let is_alike = |other: &InterpolatorController| other.clip == player.clip && !other.is_finished();
        let twin = self.mix.sources.iter_mut().rfind(|source| is_full && is_alike(&source.item)).map(|twin| {
            // All but its time, which would pop.
            twin.item.transport.set_rate(player.transport.rate());
            twin.item.transport.set_playback(player.playback());
            twin.item.transport.resume();
            twin.id
        });
        self.last_player = self.last_player.wrapping_add(1);
        self.mix.fade_to(twin.unwrap_or(self.last_player), player, duration);
    }
}

impl Duplicate for FadeController {
    fn duplicate(&self, permit: Permit) -> Self {
        let mut copy = Self::new(&self.0.clips).controller;
        copy.restore(self, permit);
        copy
    }

    fn restore(&mut self, source: &Self, permit: Permit) {
        let (deck, Deck { mix, clips, last_player, last_request, last_ended, is_blocked, is_clip_new, may_glide }) =
            (&mut *self.0, &*source.0);
        deck.mix.restore(mix, |player| player.duplicate(permit));
        super::share(&mut deck.clips, clips);
        (deck.last_player, deck.last_request, deck.last_ended) = (*last_player, *last_request, *last_ended);
        (deck.is_blocked, deck.is_clip_new, deck.may_glide) = (*is_blocked, *is_clip_new, *may_glide);
    }
}

impl Controller for FadeController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(0)?;
        // A request checks its own clip, but a saved graph can hold any.
        if self.players().any(|(player, _)| self.0.check(&player.clip).is_err()) {
            return Err(WiringError::ForeignAsset { asset: "clip" });
        }
        if self.0.last_request.wrapping_sub(self.0.last_ended) > MOST_SAVED_REQUESTS {
            return Err(WiringError::Damaged { part: "requests" });
        }
        Ok(Signature { skeleton: self.0.clips.skeleton(), kind: PoseKind::Whole })
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let pose = self.0.mix.record(plan, InterpolatorController::record);
        pose.unwrap_or_else(|| plan.clear(self.0.clips.skeleton(), PoseKind::Whole))
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        let Deck { mix, clips, last_player, last_request, last_ended, is_blocked, is_clip_new, may_glide: _ } =
            &*self.0;
        (clips.id(), last_player, last_request, last_ended, is_blocked, is_clip_new).hash(&mut hasher);
        mix.hash_state(hasher);
        mix.sources.iter().for_each(|source| source.item.hash_state(hasher));
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        self.0.advance(step);
    }

    fn time_to_next_event(&self) -> Option<Ticks> {
        self.0.time_to_next_event()
    }

    fn restart(&mut self) {
        self.current_mut().into_iter().for_each(Controller::restart);
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Deck>() + self.0.mix.heap_bytes()
    }

    fn channels(&self, _: Channels) -> Channels {
        self.players().map(|(player, _)| player.clip.channels()).collect()
    }

    fn clock(&self) -> Option<&dyn Clocked> {
        Some(self.current()?)
    }

    fn clock_mut(&mut self) -> Option<&mut dyn Clocked> {
        Some(self.current_mut()?)
    }
}
