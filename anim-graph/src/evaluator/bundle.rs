//! Palettes for as many characters at once as the kernels have lanes.

use anim_core::internal::{Ahead, TEAM, palettes_ahead_of, prefetch_keys};
use anim_core::{JointMatrix, Pose};

use super::{Evaluator, Outfit, Work, take_curves};
use crate::{Graph, Op};

/// How many characters at most are evaluated together: the widest kernels' width.
pub(crate) const BUNDLE: usize = 16;

impl Evaluator {
    /// Writes the palettes of `graphs`, which all have the same skins or else wear `outfit`, each from its start in `out`.
    ///
    /// Sampling leaves the memory idle, so `meanwhile` is called before each graph is sampled, with its place among
    /// them and `out` from its start. Nothing is written to `out` until all have been. `ahead` is fetched as it is.
    #[inline(always)]
    pub(crate) fn write_bundle<'a>(
        &mut self,
        mut graphs: impl Iterator<Item = &'a Graph> + Clone,
        outfit: Option<&Outfit>,
        (out, starts): (&mut [JointMatrix], &mut [usize]),
        mut ahead: Ahead,
        mut meanwhile: impl FnMut(usize, &[JointMatrix]),
    ) {
        let (count, joints) = (starts.len(), outfit.map_or(usize::MAX, |outfit| outfit.joint_count));
        self.with_plan(|plan, Work { machine, scratch, early, early_len }| {
            let kernels = machine.kernels;
            // All are planned first, so that it is known in good time which clips will be read.
            let mut edges = [0; BUNDLE + 1];
            for (end, graph) in edges[1..].iter_mut().zip(graphs.clone()) {
                plan.append_skins(graph);
                machine.make_room(plan);
                *end = plan.ops().len();
            }
            let ops = |place: usize| &plan.ops()[edges[place]..edges[place + 1]];
            // The poses are set aside by skin, so that each skin's palettes can be made together. The last skin's stay
            // in the machine.
            let Some(graph) = graphs.next() else { return };
            *early_len = (graph.skins().count() - 1) * count;
            if early.len() < *early_len {
                early.resize_with(*early_len, Pose::default);
            }
            let (mut outputs, mut is_uniform) = ([0; BUNDLE], false);
            for first in (0..count).step_by(TEAM) {
                let (mut plans, mut lasts): ([&[Op<'_>]; TEAM], [_; TEAM]) = Default::default();
                for (member, place) in (first..count).take(TEAM).enumerate() {
                    if !is_uniform && place + TEAM < count {
                        prefetch_clips(ops(place + TEAM), ops(place));
                    }
                    meanwhile(place, &out[starts[place]..]);
                    let [ops @ .., Op::Skin { from, .. }] = ops(place) else { unreachable!("a plan ends with a skin") };
                    (plans[member], lasts[member]) = (ops, Some(*from));
                }
                is_uniform = machine.run_team(plans, first, joints, |place, pose| {
                    early[outputs[place] * count + place].clone_from(pose);
                    outputs[place] += 1;
                });
                (first..).zip(lasts.into_iter().flatten()).for_each(|(place, slot)| machine.keep(slot, place));
            }
            for (number, own) in graph.skins().enumerate() {
                let poses = early[..*early_len].get(number * count..(number + 1) * count);
                let skin = outfit.map_or(own, |outfit| &outfit.skins[number]);
                let poses = poses.unwrap_or(machine.first_slots(count));
                palettes_ahead_of(kernels, (skin, poses), scratch, (out, starts), &mut ahead);
                starts.iter_mut().for_each(|start| *start += skin.joints().len());
            }
        });
    }

    /// Writes the curves of the graph at `place` among the `count` of the last [`write_bundle`](Self::write_bundle).
    #[inline]
    pub(crate) fn write_bundle_curves(&self, place: usize, count: usize, mut out: &mut [f32]) {
        let Work { machine, early, early_len, .. } = &self.work;
        let poses = early[..*early_len].iter().skip(place).step_by(count).chain([&machine.first_slots(count)[place]]);
        poses.for_each(|pose| take_curves(pose, &mut out));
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
