//! Keeping looping clips in step, by setting their rates for each span.
//!
//! A group keeps no phase of its own: it takes its leader's. Each clip then runs by its own clock, so events and root
//! motion need nothing more.

use std::ops::Range;

use anim_core::internal::Cycle;
use anim_core::{Playback, Ticks};

use super::lead::hand_over;
use super::{Director, FINEST};
use crate::clock::{RATE_LIMIT, Rate};
use crate::graph::walk::{Looking, Waiting, Walk};
use crate::graph::{Node, Nodes};
use crate::handle::NodeKey;
use crate::transport::Drive;
use crate::{AnyHandle, Graph, GraphError, InterpolatorController};

/// Clips that end a span at a footfall are a few ticks to either side of it. This much phase ahead, all are past it.
const AHEAD: f64 = 1e-6;
/// A clip farther out of phase than this jumps into it. A nearer one catches up.
const MOST_LAG: f64 = 1e-3;

/// How the looping clips beneath a controller keep in step.
///
/// Their shared cycle lasts the mean of their own, by weight and at their own rates. Only the clip with the most weight
/// reports instant markers, so that a footstep sounds once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum SyncMode {
    /// Each keeps its own time.
    #[default]
    Off,
    /// Each is the same share of the way through its loop.
    Phase,
    /// Their [footfalls](anim_core::Marker::footfall) land together. Those with none, such as an idle, keep their own
    /// time; but if none has any, this is [`Phase`](Self::Phase).
    Footfalls,
}

/// A clip of a group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    key: NodeKey,
    /// Which of its controller's clips it is.
    voice: usize,
    weight: f32,
    /// The ticks of the clip to a whole phase where it now is, with the sign of its rate.
    period: f64,
    lag: f64,
}

impl Member {
    #[inline]
    pub(super) fn player(self, nodes: &Nodes) -> &InterpolatorController {
        nodes[self.key].controller.voice(self.voice).expect("nothing is rewired while deciding").0
    }

    #[inline]
    pub(super) fn player_mut(self, nodes: &mut Nodes) -> &mut InterpolatorController {
        nodes[self.key].controller.voice_mut(self.voice).expect("nothing is rewired while deciding")
    }
}

impl Graph {
    /// Sets how the looping clips beneath a controller keep in step: those of a blend, a transition, a fade or any other.
    ///
    /// A clip beneath two such controllers keeps in step with the upper one's.
    pub fn set_sync(&mut self, handle: impl Into<AnyHandle>, sync: SyncMode) -> Result<(), GraphError> {
        let key = self.key(handle.into())?;
        self.nodes[key].info.sync = sync;
        self.note_needs(key);
        Ok(())
    }

    /// What [`set_sync`](Self::set_sync) set.
    pub fn sync(&self, handle: impl Into<AnyHandle>) -> Result<SyncMode, GraphError> {
        Ok(self.node(handle.into())?.info.sync)
    }

    /// Moves each fade beneath `root` to the middle of its current slice of time, until the shifts are undone.
    ///
    /// The group's pace then holds for the whole slice, and so owes nothing to where the caller's steps end.
    fn centre_fades(&mut self, root: NodeKey, director: &mut Director, waiting: &mut Waiting) {
        if !director.is_fading {
            return;
        }
        let look = |key, node: &Node, _| {
            if let Some(elapsed) = node.controller.time_in_fade() {
                let into_slice = Ticks::new(elapsed.count() % FINEST.count());
                director.shifts.push((key, FINEST.scaled(0.5) - into_slice));
                director.hold_for(Some(FINEST - into_slice));
            }
        };
        Looking(&self.nodes, look).start(&[root], waiting);
        director.shifts.iter().for_each(|&(key, shift)| self.nodes[key].controller.shift_fades(shift));
    }

    pub(super) fn synchronize(&mut self, director: &mut Director, waiting: &mut Waiting) {
        director.members.clear();
        for group in 0..director.groups.len() {
            let (key, mode) = director.groups[group];
            self.centre_fades(key, director, waiting);
            let (mode, members) = gather(&self.nodes, key, mode, &mut director.members, waiting);
            director.shifts.drain(..).for_each(|(key, shift)| self.nodes[key].controller.shift_fades(-shift));
            let (horizon, has_jumped) = align(&mut self.nodes, &mut director.members[members], mode);
            self.is_clean &= !has_jumped;
            director.hold_for(horizon);
        }
        for &key in &director.driven {
            for voice in 0.. {
                let Some(player) = self.nodes[key].controller.voice_mut(voice) else { break };
                if player.transport.is_driven() && !has(&director.members, key, voice) {
                    player.transport.set_drive(Drive::Own);
                }
            }
        }
    }
}

#[inline]
fn has(members: &[Member], key: NodeKey, voice: usize) -> bool {
    members.iter().any(|member| (member.key, member.voice) == (key, voice))
}

/// Adds the clips beneath `root` that no group has yet, and says how they can keep in step and where they are listed.
fn gather(
    nodes: &Nodes,
    root: NodeKey,
    mode: SyncMode,
    members: &mut Vec<Member>,
    waiting: &mut Waiting,
) -> (SyncMode, Range<usize>) {
    let (first, mut has_footfalls) = (members.len(), false);
    let look = |key, node: &Node, weight: f32| {
        for (voice, (player, share)) in (0..).map_while(|voice| node.controller.voice(voice)).enumerate() {
            let (transport, clip) = (&player.transport, &player.clip);
            let runs = transport.playback == Playback::Loop
                && transport.drive != Drive::Paused
                && !transport.rate().is_paused();
            let is_in_loop = player.time() >= clip.settings().loop_start && Cycle::by_laps(clip).is_some();
            if runs && is_in_loop && !has(&members[..first], key, voice) {
                has_footfalls |= mode == SyncMode::Footfalls && Cycle::by_footfalls(clip).is_some();
                members.push(Member { key, voice, weight: weight * share, period: 0.0, lag: 0.0 });
            }
        }
    };
    Looking(nodes, look).start(&[root], waiting);
    if has_footfalls {
        members.extract_if(first.., |member| Cycle::by_footfalls(&member.player(nodes).clip).is_none()).for_each(drop);
    }
    (if has_footfalls { SyncMode::Footfalls } else { SyncMode::Phase }, first..members.len())
}

#[inline]
fn cycle(player: &InterpolatorController, mode: SyncMode) -> Cycle<'_> {
    let cycle =
        if mode == SyncMode::Footfalls { Cycle::by_footfalls(&player.clip) } else { Cycle::by_laps(&player.clip) };
    cycle.expect("only clips that have one are gathered")
}

/// Sets the members' rates. Says how long until one meets a footfall, and whether one had to jump.
fn align(nodes: &mut Nodes, members: &mut [Member], mode: SyncMode) -> (Option<Ticks>, bool) {
    let leads = |member: &Member| member.player(nodes).transport.drive == Drive::Leading;
    let Some(source) =
        members.iter().rev().copied().max_by(|a, b| leads(a).cmp(&leads(b)).then(a.weight.total_cmp(&b.weight)))
    else {
        return (None, false);
    };
    let leading = source.player(nodes);
    if members.len() == 1 {
        source.player_mut(nodes).transport.set_drive(Drive::Leading);
        return (None, false);
    }
    let leader = members.iter().fold(source, |best, &other| if other.weight > best.weight { other } else { best });

    let phase = cycle(leading, mode).phase_at(leading.time()) * f64::from(leading.rate().signum());

    let (mut period, mut total, mut to_footfall, mut has_jumped) = (0.0, 0.0, f64::INFINITY, false);
    for member in members.iter_mut() {
        let player = member.player_mut(nodes);
        let (cycle, rate) = (cycle(player, mode), f64::from(player.rate()));
        let (own, sign) = (cycle.phase_at(player.time()), rate.signum());
        let gap = phase * sign - own;
        let gap = gap - (gap + 0.5_f64.copysign(gap)) as i64 as f64;
        let (stretch, ticks) = cycle.stretch_at(own + gap + AHEAD * sign);
        (member.period, member.lag) = (ticks * sign, gap * sign);
        if gap.abs() > MOST_LAG {
            let time = cycle.time_at(own + gap);
            player.transport.seek(&*player.clip, time);
            (member.lag, has_jumped) = (0.0, true);
        }
        // A group that does not show at all goes at the plain mean of its paces.
        let weight = f64::from(member.weight) + if leader.weight > 0.0 { 0.0 } else { 1.0 };
        (period, total) = (period + weight * ticks / rate.abs(), total + weight);
        to_footfall = to_footfall.min(AHEAD + if rate > 0.0 { stretch.end } else { -stretch.start });
    }
    if leader.weight > source.weight {
        hand_over(nodes, source, leader, mode);
    }
    let period = period / total;
    for member in members {
        let transport = &mut member.player_mut(nodes).transport;
        transport.drive =
            if (member.key, member.voice) == (leader.key, leader.voice) { Drive::Leading } else { Drive::Following };
        let rate = ((member.period * (1.0 + member.lag) / period) as f32).clamp(-RATE_LIMIT, RATE_LIMIT);
        transport.clock.rate = rate.try_into().unwrap_or(Rate::ZERO);
    }
    ((mode == SyncMode::Footfalls).then(|| Ticks::new((to_footfall * period + 0.5) as i64)), has_jumped)
}
