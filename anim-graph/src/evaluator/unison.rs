//! Runs a bundle whose plans take the same [`Step`]s as one plan, with a character in each lane.

use anim_core::internal::{Chorus, RootPin};
use anim_core::{Kernels, Skeleton, Ticks};

use super::BUNDLE;
use super::routine::Step;
use crate::{Op, SlotIndex};

/// The most joints and curves in all the slots after the first. Their choruses then take about a core's own cache.
const MOST_BLOCKS: usize = 2048;

/// The plans of a bundle, which [`Choruses`] can run.
#[derive(Clone, Copy)]
pub(super) struct Unison<'a> {
    /// One plan after another.
    ops: &'a [Op<'a>],
    steps: usize,
    slot_count: usize,
}

impl<'a> Unison<'a> {
    /// That of the plans that lie between `edges`, if they are alike.
    #[inline(always)]
    pub(super) fn of(ops: &'a [Op<'a>], edges: &[usize], slot_count: usize) -> Option<Self> {
        let lead = &ops[..edges[1]];
        let is_as_long = |&[start, end]: &[usize; 2]| end - start == lead.len();
        let is_shared = |(step, op): (usize, &Op<'_>)| {
            let mut others = ops[step..].iter().step_by(lead.len()).skip(1);
            Step::of(op).is_some_and(|lead| others.all(|own| Step::of(own) == Some(lead)))
        };
        let is_small = |it: &Skeleton| (slot_count - 1) * (it.joints().len() + it.curves().len()) <= MOST_BLOCKS;
        let fits = |op: &Op<'_>| match op {
            Op::Sample { clip, .. } => is_small(clip.skeleton()),
            Op::Clear { skeleton, .. } => is_small(skeleton),
            _ => true,
        };
        let is_unison =
            edges.array_windows().all(is_as_long) && lead.iter().enumerate().all(is_shared) && lead.iter().all(fits);
        is_unison.then_some(Self { ops, steps: lead.len(), slot_count })
    }

    /// What each plan has at `step`. Spare lanes keep `lead`.
    #[inline(always)]
    fn lanes<T: Copy>(self, step: usize, lead: T, of: impl Fn(&Op<'_>) -> Option<T>) -> [T; BUNDLE] {
        let mut lanes = [lead; BUNDLE];
        for (lane, op) in lanes.iter_mut().zip(self.ops[step..].iter().step_by(self.steps)) {
            *lane = of(op).unwrap_or(lead);
        }
        lanes
    }
}

/// A chorus for each slot of a plan.
#[derive(Debug, Default)]
pub(super) struct Choruses(Vec<Chorus>);

impl Choruses {
    /// Hands `output` the poses for each skin, which needs only the first `joints` joints.
    #[inline(always)]
    pub(super) fn run(&mut self, kernels: Kernels, unison: Unison<'_>, joints: usize, mut output: impl FnMut(&Chorus)) {
        self.0.resize_with(self.0.len().max(unison.slot_count), Chorus::default);
        for (step, op) in unison.ops[..unison.steps].iter().enumerate() {
            match *op {
                Op::Sample { into, clip, time } => {
                    self.0[into.index()].sample(kernels, clip, &unison.lanes(step, time, time_of), joints);
                }
                Op::Pin { into, clip, time } => {
                    if let Some(pin) = RootPin::of(clip) {
                        self.0[into.index()].pin(pin, &unison.lanes(step, time, time_of)[..kernels.width()]);
                    }
                }
                Op::Clear { into, skeleton, kind } => self.0[into.index()].clear(kernels, skeleton, kind),
                Op::Blend { into, from, weight, mask } => {
                    let [into, from] = self.pair(into, from);
                    into.blend(kernels, from, &unison.lanes(step, weight, weight_of), mask);
                }
                Op::Add { into, from, weight, mask, .. } => {
                    let [into, from] = self.pair(into, from);
                    into.add(kernels, from, &unison.lanes(step, weight, weight_of), mask);
                }
                Op::Copy { into, from } => {
                    let [into, from] = self.pair(into, from);
                    into.copy(from);
                }
                Op::Skin { from, .. } => output(&self.0[from.index()]),
                _ => unreachable!("no other operation is a step"),
            }
        }
    }

    #[inline(always)]
    fn pair(&mut self, into: SlotIndex, from: SlotIndex) -> [&mut Chorus; 2] {
        self.0.get_disjoint_mut([into.index(), from.index()]).expect("a plan never combines a slot with itself")
    }
}

#[inline(always)]
fn time_of(op: &Op<'_>) -> Option<Ticks> {
    if let Op::Sample { time, .. } | Op::Pin { time, .. } = *op { Some(time) } else { None }
}

#[inline(always)]
fn weight_of(op: &Op<'_>) -> Option<f32> {
    if let Op::Blend { weight, .. } | Op::Add { weight, .. } = *op { Some(weight) } else { None }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use anim_core::{Clip, Mask, RawClip, RawJoint, Tolerance, Transform};

    use super::*;
    use crate::{BlendController, Graph, Handle, InterpolatorController, MaskController, Plan, Skin, SkinController};

    /// A graph that plays two clips on so many joints.
    fn playing(joints: u32) -> (Graph, Arc<Skeleton>, [Handle<InterpolatorController>; 2]) {
        let joint = |source| RawJoint { name: "joint".into(), source, parent: None, rest: Transform::IDENTITY };
        let skeleton = Skeleton::new(&Vec::from_iter((0..joints).map(joint)), &[]).unwrap();
        let mut graph = Graph::new();
        let players = [(); 2].map(|()| {
            let clip = Clip::bake(&RawClip::default(), &Tolerance::for_skeleton(&skeleton)).unwrap();
            graph.add(InterpolatorController::looping(&clip)).unwrap()
        });
        (graph, skeleton, players)
    }

    fn are_in_unison(graphs: &[Graph]) -> bool {
        let (mut plan, mut edges) = (Plan::default(), vec![0]);
        for graph in graphs {
            plan.append_skins(graph);
            edges.push(plan.ops().len());
        }
        Unison::of(plan.ops(), &edges, plan.slot_count()).is_some()
    }

    /// Whether characters of so many joints that blend two clips by these weights are in unison.
    fn blend_in_unison(joints: u32, weights: [f32; 3]) -> bool {
        let (mut graph, skeleton, players) = playing(joints);
        let blend = graph.add(BlendController::new(players)).unwrap();
        graph.add(SkinController::new(blend, &Skin::at_rest(&skeleton).unwrap())).unwrap();
        are_in_unison(&weights.map(|weight| {
            graph[blend].set_delta(weight);
            graph.clone()
        }))
    }

    #[test]
    fn weights_may_differ_but_clips_may_not() {
        assert!(blend_in_unison(5, [0.2, 0.5, 0.9]));
        assert!(!blend_in_unison(5, [0.2, 0.5, 1.0]));
        assert!(!blend_in_unison(5, [0.0, 0.0, 1.0]));
    }

    #[test]
    fn a_huge_rig_takes_only_one_chorus() {
        assert!(blend_in_unison(2048, [0.5; 3]) && blend_in_unison(2049, [0.0; 3]));
        assert!(!blend_in_unison(2049, [0.5; 3]));
    }

    #[test]
    fn masks_over_the_rest_pose_are_in_unison() {
        let (mut graph, skeleton, players) = playing(5);
        let masks = [0, 1].map(|side| Mask::from_flags(&skeleton, &[0, 1, 0, 1, 2].map(|it| it == side)).unwrap());
        let mix = graph.add(MaskController::new(players.into_iter().zip(&masks))).unwrap();
        graph.add(SkinController::new(mix, &Skin::at_rest(&skeleton).unwrap())).unwrap();
        assert!(are_in_unison(&[graph.clone(), graph]));
    }
}
