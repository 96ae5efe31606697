//! Palettes for as many characters at once as the kernels have lanes.

use anim_core::internal::{Ahead, TEAM, palettes_ahead_of, prefetch_keys};
use anim_core::{JointMatrix, Pose};

use super::machine::Machine;
use super::{Evaluator, Outfit, Work, take_curves};
use crate::{Graph, Op};

/// How many characters at most are evaluated together: the widest kernels' width.
pub(crate) const BUNDLE: usize = 16;

/// A bundle's poses by skin, so that each skin's palettes can be made together. The last skin's stay in the machine.
#[derive(Debug, Default)]
pub(super) struct Posed {
    earlier: Vec<Pose>,
    skins: usize,
    characters: usize,
}

impl Evaluator {
    /// Writes the palettes of `graphs`, which all have the same skins or else wear `outfit`, each from its start in
    /// `out`, and fetches `ahead` as it does.
    ///
    /// Sampling leaves the memory idle, so `meanwhile` is called before each graph is sampled, with its place among
    /// them and `out` from its start. Nothing is written to `out` until all have been.
    #[inline(always)]
    pub(crate) fn write_bundle<'a>(
        &mut self,
        graphs: impl Iterator<Item = &'a Graph> + Clone,
        outfit: Option<&Outfit>,
        (out, starts): (&mut [JointMatrix], &mut [usize]),
        mut ahead: Ahead,
        mut meanwhile: impl FnMut(usize, &[JointMatrix]),
    ) {
        let Some(first) = graphs.clone().next() else { return };
        self.with_plan(|plan, Work { machine, scratch, posed }| {
            // All are planned first, so that it is known in good time which clips will be read.
            let mut edges = [0; BUNDLE + 1];
            for (end, graph) in edges[1..].iter_mut().zip(graphs) {
                plan.append_skins(graph);
                machine.make_room(plan);
                *end = plan.ops().len();
            }
            let ops = |place: usize| &plan.ops()[edges[place]..edges[place + 1]];
            let (joints, copied) = outfit.map_or((usize::MAX, 0), |outfit| (outfit.joint_count, outfit.copied_bytes));
            posed.make_room(first.skins().count(), starts.len());
            posed.fill(machine, ops, joints, |place| {
                ahead.fetch(copied);
                meanwhile(place, &out[starts[place]..]);
            });
            for (number, own) in first.skins().enumerate() {
                let skin = outfit.map_or(own, |outfit| &outfit.skins[number]);
                palettes_ahead_of(
                    machine.kernels,
                    (skin, posed.of(number, machine)),
                    scratch,
                    (out, starts),
                    &mut ahead,
                );
                starts.iter_mut().for_each(|start| *start += skin.joints().len());
            }
        });
    }

    /// Writes the curves of the graph at `place` in the last [`write_bundle`](Self::write_bundle).
    #[inline]
    pub(crate) fn write_bundle_curves(&self, place: usize, mut out: &mut [f32]) {
        let Work { machine, posed, .. } = &self.work;
        (0..posed.skins).for_each(|skin| take_curves(&posed.of(skin, machine)[place], &mut out));
    }
}

impl Posed {
    #[inline(always)]
    fn make_room(&mut self, skins: usize, characters: usize) {
        (self.skins, self.characters) = (skins, characters);
        let len = skins.saturating_sub(1) * characters;
        if self.earlier.len() < len {
            self.earlier.resize_with(len, Pose::default);
        }
    }

    /// Runs the plan of the character at each place, a team at a time.
    #[inline(always)]
    fn fill<'a>(
        &mut self,
        machine: &mut Machine,
        ops: impl Fn(usize) -> &'a [Op<'a>],
        joints: usize,
        mut meanwhile: impl FnMut(usize),
    ) {
        let (count, mut skins_done, mut is_uniform) = (self.characters, [0; BUNDLE], false);
        for first in (0..count).step_by(TEAM) {
            let (mut plans, mut last_slots): ([&[Op<'_>]; TEAM], [_; TEAM]) = Default::default();
            for (member, place) in (first..count).take(TEAM).enumerate() {
                if !is_uniform && place + TEAM < count {
                    prefetch_clips(ops(place + TEAM), ops(place));
                }
                meanwhile(place);
                if let [ops @ .., Op::Skin { from, .. }] = ops(place) {
                    (plans[member], last_slots[member]) = (ops, Some(*from));
                }
            }
            is_uniform = machine.run_team(plans, first, joints, |place, pose| {
                self.earlier[skins_done[place] * count + place].clone_from(pose);
                skins_done[place] += 1;
            });
            (first..).zip(last_slots.into_iter().flatten()).for_each(|(place, slot)| machine.keep(slot, place));
        }
    }

    #[inline(always)]
    fn of<'a>(&'a self, skin: usize, machine: &'a Machine) -> &'a [Pose] {
        if skin + 1 == self.skins {
            machine.first_slots(self.characters)
        } else {
            &self.earlier[skin * self.characters..][..self.characters]
        }
    }
}

/// Asks for the clips of `later` that `now` does not have in the same place. A crowd of one kind asks for nothing.
#[inline(always)]
fn prefetch_clips(later: &[Op<'_>], now: &[Op<'_>]) {
    for (place, op) in later.iter().enumerate() {
        if let Op::Sample { clip, time, .. } = *op
            && !matches!(now.get(place), Some(Op::Sample { clip: other, .. }) if std::ptr::eq(clip, *other))
        {
            prefetch_keys(clip, time);
        }
    }
}
