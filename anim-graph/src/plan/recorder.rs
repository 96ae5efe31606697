use anim_core::internal::RootPin;
use anim_core::{Channels, Clip, Joint, Mask, Pose, PoseKind, Skeleton, Ticks};

use super::{Op, Plan, Slot};
use crate::clamped::Clamped;
use crate::graph::Nodes;
use crate::handle::NodeKey;
use crate::{AverageLayer, Layer, PoseModifier};

/// What a [`Controller`](crate::Controller) records its operations through.
pub struct Recorder<'a, 'plan> {
    pub(super) plan: &'plan mut Plan<'a>,
    pub(super) nodes: &'a Nodes,
    pub(super) inputs: &'a [NodeKey],
}

impl<'a> Recorder<'a, '_> {
    /// How many inputs the controller has.
    #[inline]
    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    /// The pose of input number `input`. Inputs that are not asked for cost nothing.
    #[inline(always)]
    pub fn input(&mut self, input: usize) -> Slot {
        self.plan.record(self.nodes, self.inputs[input])
    }

    /// What input number `input` gives.
    #[inline]
    pub fn signature(&self, input: usize) -> crate::Signature<'a> {
        self.nodes[self.inputs[input]].signature()
    }

    /// The pose of `clip` at `time`.
    #[inline(always)]
    pub fn sample(&mut self, clip: &'a Clip, time: Ticks) -> Slot {
        let slot = self.plan.push(clip.kind(), |into| Op::Sample { into, clip, time });
        if self.plan.pins_roots && RootPin::of(clip).is_some() {
            self.plan.ops.push(Op::Pin { into: slot.index, clip, time });
        }
        slot
    }

    /// The rest pose, or the additive pose that adds nothing.
    pub fn clear(&mut self, skeleton: &'a Skeleton, kind: PoseKind) -> Slot {
        self.plan.push(kind, |into| Op::Clear { into, skeleton, kind })
    }

    /// The `channels` of `pose`, which is of that `kind`, with the others [cleared](Self::clear).
    pub fn load(&mut self, skeleton: &'a Skeleton, kind: PoseKind, pose: &'a Pose, channels: Channels) -> Slot {
        let slot = self.clear(skeleton, kind);
        self.plan.ops.push(Op::Load { into: slot.index, pose, channels });
        slot
    }

    /// Input `from` blended towards input `to` by `weight`, from 0 to 1. At either end, only one is evaluated.
    #[inline]
    pub fn blend_inputs(&mut self, from: usize, to: usize, weight: f32) -> Slot {
        if weight <= 0.0 {
            self.input(from)
        } else if weight >= 1.0 {
            self.input(to)
        } else {
            let (base, layer) = (self.input(from), self.input(to));
            self.blend(base, layer, weight, None)
        }
    }

    /// `base` moved towards `layer` by `weight`, clamped to 0 to 1, times the mask. All must be for one skeleton.
    #[inline]
    pub fn blend(&mut self, base: Slot, layer: Slot, weight: f32, mask: Option<&'a Mask>) -> Slot {
        let weight = Clamped::<1>::from(weight).into();
        self.plan.combine(base, layer, |into, from| Op::Blend { into, from, weight, mask })
    }

    /// The average of the poses that `record` gives for `sources`, by their weights. Those of no weight are not asked
    /// for, and if there are no others, there is no average.
    #[inline(always)]
    pub(crate) fn average<T>(
        &mut self,
        sources: impl IntoIterator<Item = (T, f32)>,
        mut record: impl FnMut(T, &mut Self) -> Slot,
    ) -> Option<Slot> {
        let mut sources = sources.into_iter().filter(|(_, weight)| *weight > 0.0);
        let (first, mut total) = sources.next()?;
        let mut pose = record(first, self);
        for (source, weight) in sources {
            let next = record(source, self);
            total += weight;
            pose = self.blend(pose, next, weight / total, None);
        }
        Some(pose)
    }

    /// [`blend`](Self::blend), with the rotations blended in model space.
    pub(crate) fn blend_in_model_space(
        &mut self,
        skeleton: &'a Skeleton,
        (base, layer): (Slot, Slot),
        weight: f32,
        mask: Option<&'a Mask>,
    ) -> Slot {
        let weight = Clamped::<1>::from(weight).into();
        self.plan.combine(base, layer, |into, from| Op::BlendInModelSpace { into, from, weight, mask, skeleton })
    }

    pub(crate) fn average_in(&mut self, base: Slot, top: Slot, layer: AverageLayer<'a>) -> Slot {
        self.plan.combine(base, top, |into, from| Op::Average { into, from, layer })
    }

    /// The pose of input number `input`, moved by `weight`, from 0 to 1, towards what `modifier` makes of it.
    pub fn modify_input(&mut self, input: usize, modifier: &'a dyn PoseModifier, weight: f32) -> Slot {
        let (skeleton, pose) = (&**self.signature(input).skeleton, self.input(input));
        let (base, changed) = match weight {
            1.0.. => (None, self.plan.owned(pose)),
            _ if weight > 0.0 => {
                let copy = self.plan.copy(&pose);
                (Some(pose), copy)
            }
            _ => return pose,
        };
        self.plan.ops.push(Op::Modify { into: changed.index, skeleton, modifier });
        match base {
            Some(base) => self.blend(base, changed, weight, None),
            None => changed,
        }
    }

    /// `base` with the additive pose `delta` applied by `weight`, clamped as a [`Layer`]'s is, times the mask.
    #[inline]
    pub fn add(&mut self, base: Slot, delta: Slot, weight: f32, mask: Option<&'a Mask>) -> Slot {
        let (onto, weight) = (base.kind, Layer::clamp(weight));
        self.plan.combine(base, delta, |into, from| Op::Add { onto, into, from, weight, mask })
    }

    /// `base` with `joint` put where `source` of `other` is in model space. Each joint comes with its skeleton.
    pub(crate) fn attach(
        &mut self,
        base: Slot,
        joint: (&'a Skeleton, Joint),
        other: Slot,
        source: (&'a Skeleton, Joint),
    ) -> Slot {
        let (skeletons, joint, source) = ([joint.0, source.0], joint.1, source.1);
        self.plan.combine(base, other, |into, from| Op::Attach { into, from, skeletons, joint, source })
    }
}
