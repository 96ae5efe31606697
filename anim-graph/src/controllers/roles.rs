//! What the graph needs to know of the controllers that it directs.

use anim_core::Ticks;

use super::{AnyController, InterpolatorController};
use crate::Port;
use crate::switch::Switch;

impl AnyController {
    pub(crate) fn needs_decisions(&self) -> bool {
        self.switch().is_some() || matches!(self, Self::Custom(custom) if custom.watches_pose())
    }

    #[inline]
    pub(crate) fn switch(&self) -> Option<&Switch> {
        match self {
            Self::Selector(selector) => Some(&selector.0.switch),
            Self::StateMachine(machine) => Some(&machine.0.switch),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn switch_mut(&mut self) -> Option<&mut Switch> {
        match self {
            Self::Selector(selector) => Some(&mut selector.0.switch),
            Self::StateMachine(machine) => Some(&mut machine.0.switch),
            _ => None,
        }
    }

    /// For one that runs only some of its inputs, the first of those from number `from` on, or a number past them all.
    #[inline(always)]
    pub(crate) fn next_input(&self, from: usize) -> Option<usize> {
        match self {
            Self::BlendSpace(space) => Some(space.next_input(from)),
            other => other.switch().map(|switch| switch.next_input(from)),
        }
    }

    /// The value of each setting that a parameter can be bound to, but for those of a clock.
    pub(crate) fn settings(&self) -> Vec<(Port, f32)> {
        match self {
            Self::Blend(it) => vec![(Port::Delta, it.delta())],
            Self::BlendSpace(it) => vec![(Port::X, it.position().x), (Port::Y, it.position().y)],
            Self::Selector(it) => vec![(Port::Choice, it.choice() as f32)],
            Self::Layer(it) => (0..it.layer_count()).map(|layer| (Port::Layer(layer), it.weight(layer))).collect(),
            Self::Override(it) => vec![(Port::Weight, it.weight())],
            Self::TwoBone(it) => vec![(Port::Weight, it.weight())],
            Self::LookAt(it) => vec![(Port::Weight, it.weight())],
            Self::Chain(it) => vec![(Port::Weight, it.weight())],
            Self::Feet(it) => vec![(Port::Weight, it.weight())],
            _ => Vec::new(),
        }
    }

    /// How long the fade that it has under way has run.
    #[inline]
    pub(crate) fn time_in_fade(&self) -> Option<Ticks> {
        match self {
            Self::Transition(transition) => transition.elapsed(),
            Self::Fade(fade) => fade.0.mix.elapsed(),
            other => other.switch()?.mix.elapsed(),
        }
    }

    /// Moves its fades by `time`, which may be negative, and does nothing else, so that the opposite move undoes it.
    pub(crate) fn shift_fades(&mut self, time: Ticks) {
        match self {
            Self::Transition(transition) => transition.shift(time),
            Self::Fade(fade) => fade.0.mix.advance(time),
            other => other.switch_mut().into_iter().for_each(|switch| switch.shift(time)),
        }
    }

    /// The clip that it plays, or is fading to.
    pub(crate) fn player(&self) -> Option<&InterpolatorController> {
        if let Self::Fade(fade) = self { fade.current() } else { self.downcast_ref() }
    }

    pub(crate) fn player_mut(&mut self) -> Option<&mut InterpolatorController> {
        if let Self::Fade(fade) = self { fade.current_mut() } else { self.downcast_mut() }
    }

    /// One of the clips that it plays, by number, with its weight.
    #[inline]
    pub(crate) fn voice(&self, voice: usize) -> Option<(&InterpolatorController, f32)> {
        match self {
            Self::Interpolator(player) if voice == 0 => Some((player, 1.0)),
            Self::Fade(fade) => fade.0.mix.sources.get(voice).map(|source| (&source.item, fade.0.mix.weight(source))),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn voice_mut(&mut self, voice: usize) -> Option<&mut InterpolatorController> {
        match self {
            Self::Interpolator(player) if voice == 0 => Some(player),
            Self::Fade(fade) => fade.0.mix.sources.get_mut(voice).map(|source| &mut source.item),
            _ => None,
        }
    }
}
