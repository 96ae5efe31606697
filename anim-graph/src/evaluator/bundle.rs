//! Palettes for as many characters at once as the kernels have lanes.

use std::mem;

use anim_core::internal::prefetch_keys;
use anim_core::{JointMatrix, Pose};

use super::machine::Lease;
use super::{Evaluator, Outfit, Work, take_curves};
use crate::{Graph, Op};

/// How many characters at most are evaluated together: the widest kernels' width.
pub(crate) const BUNDLE: usize = 16;

/// How many characters ahead their clips are fetched.
const LEAD: usize = 2;

impl Evaluator {
    /// Writes the palettes of `graphs`, which all have the same skins or else wear `outfit`, each from its start in `out`.
    ///
    /// Sampling leaves the memory idle, so `meanwhile` is called before each graph is sampled, with its place among
    /// them and `out` from its start. Nothing is written to `out` until all have been.
    #[inline(always)]
    pub(crate) fn write_bundle<'a>(
        &mut self,
        graphs: impl Iterator<Item = &'a Graph> + Clone,
        outfit: Option<&Outfit>,
        out: &mut [JointMatrix],
        starts: &mut [usize],
        mut meanwhile: impl FnMut(usize, &[JointMatrix]),
    ) {
        let (count, joints) = (starts.len(), outfit.map_or(usize::MAX, |outfit| outfit.joint_count));
        self.with_plan(|plan, Work { machine, scratch, posed }| {
            let kernels = machine.kernels;
            // All are planned first, so that it is known in good time which clips will be read.
            let mut edges = [0; BUNDLE + 1];
            for (end, graph) in edges[1..].iter_mut().zip(graphs.clone()) {
                plan.append_skins(graph);
                machine.make_room(plan);
                *end = plan.ops().len();
            }
            let ops = |place: usize| &plan.ops()[edges[place]..edges[place + 1]];
            // The poses are set aside by skin, so that each skin's palettes can be made together.
            for place in 0..count {
                if place + LEAD < count {
                    prefetch_clips(ops(place + LEAD), ops(place));
                }
                meanwhile(place, &out[starts[place]..]);
                let (ops, mut place) = (ops(place), place);
                machine.run_ops(ops, joints, |_, pose, lease| {
                    if posed.len() <= place {
                        posed.resize_with(place + count, Pose::default);
                    }
                    match lease {
                        Lease::Keep => mem::swap(&mut posed[place], pose),
                        Lease::Borrow => posed[place].clone_from(pose),
                    }
                    place += count;
                });
            }
            let skins = graphs.take(1).flat_map(Graph::skins).enumerate();
            for ((number, own), poses) in skins.zip(posed.chunks(count.max(1))) {
                let skin = outfit.map_or(own, |outfit| &outfit.skins[number]);
                kernels.palettes(skin, poses, scratch, out, starts);
                starts.iter_mut().for_each(|start| *start += skin.joints().len());
            }
        });
    }

    /// Writes the curves of the graph at `place` among the `count` of the last [`write_bundle`](Self::write_bundle).
    #[inline]
    pub(crate) fn write_bundle_curves(&self, place: usize, count: usize, mut out: &mut [f32]) {
        self.work.posed[place..].iter().step_by(count).for_each(|pose| take_curves(pose, &mut out));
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
