//! Runs a bundle whose plans differ only in their times and weights as one plan, with a character in each lane.

use std::ptr;

use anim_core::internal::{Chorus, ClipLayout, RootPin};
use anim_core::{Kernels, Mask, Ticks};

use super::BUNDLE;
use crate::{Op, SlotIndex};

/// A chorus is as large as sixteen poses, so many of them would not stay in the cache.
const MOST_SLOTS: usize = 8;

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
        let is_alike = |&[start, end]: &[usize; 2]| {
            end - start == lead.len() && lead.iter().zip(&ops[start..end]).all(|(lead, own)| are_alike(lead, own))
        };
        let suits = |op: &Op<'_>| !matches!(op, Op::Sample { clip, .. } if !Chorus::can_sample(clip));
        let is_unison = slot_count <= MOST_SLOTS && lead.iter().all(suits) && edges[1..].array_windows().all(is_alike);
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

#[inline(always)]
fn are_alike(lead: &Op<'_>, other: &Op<'_>) -> bool {
    let address = |mask: Option<&Mask>| mask.map(ptr::from_ref);
    match (*lead, *other) {
        (Op::Sample { into, clip, .. }, Op::Sample { into: slot, clip: own, .. }) => {
            into == slot && (ptr::eq(clip, own) || ClipLayout::of(clip).address() == ClipLayout::of(own).address())
        }
        (Op::Blend { into, from, weight, mask }, Op::Blend { into: to, from: by, weight: own, mask: over }) => {
            (into, from, address(mask)) == (to, by, address(over)) && Chorus::blend_alike([weight, own], mask)
        }
        (Op::Add { into, from, weight, mask, .. }, Op::Add { into: to, from: by, weight: own, mask: over, .. }) => {
            (into, from, address(mask)) == (to, by, address(over)) && Chorus::add_alike([weight, own])
        }
        (Op::Pin { into, clip, .. }, Op::Pin { into: slot, clip: own, .. }) => into == slot && ptr::eq(clip, own),
        (Op::Copy { into, from }, Op::Copy { into: to, from: by }) => (into, from) == (to, by),
        (Op::Skin { from, .. }, Op::Skin { from: own, .. }) => from == own,
        _ => false,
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
                _ => unreachable!("no other operations are alike"),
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
