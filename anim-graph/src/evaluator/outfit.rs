//! Palettes for other skins than a graph's own, which have the same slots and follow fewer joints.

use std::sync::Arc;

use anim_core::{JointMatrix, Skin};

use super::{Evaluator, Work, take_curves};
use crate::Graph;

/// A stand-in for each of a graph's skins.
#[derive(Clone, Debug)]
pub(crate) struct Outfit {
    pub(super) skins: Vec<Arc<Skin>>,
    /// They follow no joint from this index on.
    pub(super) joint_count: usize,
}

impl Outfit {
    pub(crate) fn new(skins: Vec<Arc<Skin>>) -> Self {
        let joint_count = skins.iter().flat_map(|skin| skin.joints()).map(|joint| joint.index() + 1).max().unwrap_or(0);
        Self { skins, joint_count }
    }
}

impl PartialEq for Outfit {
    fn eq(&self, other: &Self) -> bool {
        self.skins.iter().map(|skin| skin.id()).eq(other.skins.iter().map(|skin| skin.id()))
    }
}

impl Evaluator {
    /// Writes palettes that are `share` of the way from one outfit's to another's, and the curves.
    pub(crate) fn write_between(
        &mut self,
        graph: &Graph,
        [from, to]: [&Outfit; 2],
        share: f32,
        mut out: &mut [JointMatrix],
        mut curves: &mut [f32],
    ) {
        let mut goal = std::mem::take(&mut self.matrices);
        let mut skins = from.skins.iter().zip(&to.skins);
        self.with_plan(|plan, Work { machine, scratch, .. }| {
            let kernels = machine.kernels;
            plan.record_skins(graph);
            machine.run(plan, |_, pose| {
                let Some((from, to)) = skins.next() else { return };
                let out = out.split_off_mut(..from.joints().len()).unwrap_or_default();
                goal.resize(out.len(), JointMatrix::IDENTITY);
                kernels.palette(from, pose, scratch, out);
                kernels.palette(to, pose, scratch, &mut goal);
                for (matrix, goal) in out.iter_mut().zip(&goal) {
                    let entries = matrix.0.as_flattened_mut().iter_mut().zip(goal.0.as_flattened());
                    entries.for_each(|(entry, goal)| *entry += (goal - *entry) * share);
                }
                take_curves(pose, &mut curves);
            });
        });
        self.matrices = goal;
    }
}
