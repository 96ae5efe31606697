//! Plans as words. `plan.wgsl` reads what this writes.
//!
//! An operation's first word holds its kind in 3 bits, the slot that it writes in 4, and an operand.
//!
//! | Kind | Operand | Further words |
//! |---|---|---|
//! | Sample | the clip | the row, with how many halves of the time come last; the fraction; those halves, for exact tracks |
//! | Pin | the joint | a rotation and a translation |
//! | Clear | whether the pose is additive | |
//! | Copy | the slot to read | |
//! | Blend, Add | the slot to read | a weight and a mask |
//! | Average | the slot to read, the number of layers, and which this is | a weight and a mask for each |

use std::sync::Arc;

use anim_graph::internal::{ClipLayout, RootPin};
use anim_graph::{Clip, Mask, Op, Plan, PoseKind, Skin, SlotIndex, Ticks};

use super::assets::{MaskOn, NONE};
use super::library::Reader;

/// The most poses that a plan can work on at once.
pub(super) const SLOT_LIMIT: usize = 16;
/// The most texels of assets that an operand can tell apart.
pub(super) const ADDRESS_LIMIT: u32 = 1 << 25;
/// The most words in one plan: some 300 clips, blended.
pub(super) const WORD_LIMIT: usize = 2048;

#[derive(Clone, Copy)]
enum Kind {
    Sample,
    Pin,
    Clear,
    Copy,
    Blend,
    Add,
    Average,
}

impl Kind {
    #[inline(always)]
    fn word(self, into: SlotIndex, operand: u32) -> u32 {
        self as u32 | (into.index() as u32) << 3 | operand << 7
    }
}

/// Turns the plans of characters that wear the same skins into words.
pub(super) struct Coder<'a> {
    assets: Reader<'a>,
    skins: &'a [Arc<Skin>],
    /// For each slot, the start and end of the operations that its pose comes from. As pairs they would be
    /// written in halves and read whole, which stalls the processor.
    starts: [u32; SLOT_LIMIT],
    ends: [u32; SLOT_LIMIT],
}

impl<'a> Coder<'a> {
    pub(super) fn new(assets: Reader<'a>, skins: &'a [Arc<Skin>]) -> Self {
        Self { assets, skins, starts: Default::default(), ends: Default::default() }
    }

    /// Adds the operations of `plan` to `code`, and to `spans` the start and end of those that each skin needs.
    ///
    /// It fails, perhaps having added some, if the shader cannot run the plan.
    #[inline(always)]
    pub(super) fn encode(&mut self, plan: &Plan<'_>, code: &mut Vec<u32>, spans: &mut Vec<u32>) -> Option<()> {
        if plan.slot_count() > SLOT_LIMIT {
            return None;
        }
        let code_limit = code.len() + WORD_LIMIT;
        for op in plan.ops() {
            let here = code.len() as u32;
            let (into, start) = match *op {
                Op::Sample { into, clip, time } => {
                    self.sample(into, clip, time, code)?;
                    (into, here)
                }
                Op::Blend { into, from, weight, mask } | Op::Add { into, from, weight, mask, .. } => {
                    let kind = if matches!(op, Op::Blend { .. }) { Kind::Blend } else { Kind::Add };
                    code.extend_from_slice(&[kind.word(into, from.index() as u32), weight.to_bits(), self.mask(mask)?]);
                    (into, self.start(into).min(self.start(from)))
                }
                Op::Skin { from, .. } => {
                    spans.extend_from_slice(&[self.start(from), self.ends[from.index() % SLOT_LIMIT]]);
                    continue;
                }
                _ => self.rare(op, code)?,
            };
            let into = into.index() % SLOT_LIMIT;
            (self.starts[into], self.ends[into]) = (start, code.len() as u32);
        }
        (code.len() <= code_limit).then_some(())
    }

    #[inline(always)]
    fn sample(&mut self, into: SlotIndex, clip: &Clip, time: Ticks, code: &mut Vec<u32>) -> Option<()> {
        let (word, (row, fraction)) =
            (Kind::Sample.word(into, self.assets.address(clip)?), ClipLayout::of(clip).locate(time));
        let (row, fraction) = ((row as u32) << 2, fraction.to_bits());
        if ClipLayout::of(clip).exact().is_empty() {
            code.extend_from_slice(&[word, row, fraction]);
        } else {
            let ticks = time.count().max(0);
            let (low, high) = (ticks as u32, (ticks >> u32::BITS) as u32);
            code.extend_from_slice(&[word, row | (1 + u32::from(high > 0)), fraction, low]);
            code.extend((high > 0).then_some(high));
        }
        Some(())
    }

    /// Gives the slot that `op` writes, and the first word that its pose comes from.
    #[inline(never)]
    fn rare(&mut self, op: &Op<'_>, code: &mut Vec<u32>) -> Option<(SlotIndex, u32)> {
        let here = code.len() as u32;
        match *op {
            Op::Pin { into, clip, time } => {
                let (joint, back) = RootPin::of(clip)?.at(time);
                code.push(Kind::Pin.word(into, joint.index() as u32));
                code.extend(back.rotation().to_array().map(f32::to_bits));
                code.extend(back.translation().to_array().map(f32::to_bits));
                Some((into, self.start(into)))
            }
            Op::Clear { into, kind, .. } => {
                code.push(Kind::Clear.word(into, (kind == PoseKind::Additive).into()));
                Some((into, here))
            }
            Op::Copy { into, from } => {
                code.push(Kind::Copy.word(into, from.index() as u32));
                Some((into, self.start(from)))
            }
            Op::Average { into, from, layer } => {
                let operand = from.index() | layer.peers().count() << 4 | layer.index() << 13;
                code.push(Kind::Average.word(into, operand as u32));
                for (weight, mask) in layer.peers() {
                    code.extend([weight.to_bits(), self.mask(mask)?]);
                }
                Some((into, self.start(into).min(self.start(from))))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn start(&self, slot: SlotIndex) -> u32 {
        self.starts[slot.index() % SLOT_LIMIT]
    }

    #[inline(always)]
    fn mask(&mut self, mask: Option<&Mask>) -> Option<u32> {
        let Some(mask) = mask else { return Some(NONE) };
        let skeleton = self.skins.iter().map(|skin| skin.skeleton()).find(|it| it.id() == mask.skeleton_id())?;
        self.assets.address(&MaskOn(mask, skeleton))
    }
}
