//! The orders in which the palette kernels visit a skin's joints.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use super::lanes::Tiles;
use crate::planes::LANES;
use crate::{Joint, JointMatrix, Skeleton};

/// The joints that a skin needs, parents first.
#[derive(Debug)]
pub(crate) struct Walk {
    /// The blocks of the pose that hold them.
    pub(super) blocks: Vec<u16>,
    /// None of them is scaled at rest.
    pub(super) is_unscaled: bool,
    /// Their rest pose or inverse binds are large enough for a palette to overflow.
    is_vast: bool,
    /// For one character: limbs take turns, longest first, so that a joint seldom waits for its parent.
    pub(super) turns: Vec<Turn>,
    /// For a bundle: depth first, which keeps few matrices in use and writes a typical palette front to back.
    pub(super) descent: Vec<Descent>,
    /// How many matrices the descent keeps at once. The first is the identity that roots start from.
    pub(super) depth: usize,
    /// Each slot that is left out because an earlier one has the same joint and inverse bind, after that one.
    pub(super) twins: Vec<[u16; 2]>,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Turn {
    pub(super) inverse_bind: JointMatrix,
    /// Where the first row of its local matrix is, among the quads of the blocks' tiles.
    pub(super) quad: u32,
    /// Its parent's turn, counted from 1, or 0 for a root.
    pub(super) parent: u32,
    pub(super) slot: u16,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Descent {
    pub(super) inverse_bind: JointMatrix,
    pub(super) rest_translation: [f32; 3],
    pub(super) rest_scale: [f32; 3],
    pub(super) joint: Joint,
    pub(super) slot: u16,
    /// Where its parent's model matrix is kept, and where its own goes. An only child takes its parent's place.
    pub(super) parent: u16,
    pub(super) own: u16,
}

/// The slot of a joint that is only an ancestor. It is past any palette's end.
const NO_SLOT: u16 = u16::MAX;
/// A joint's product takes about as long to finish as this many take to start.
const LATENCY: usize = 6;

/// Times itself, or the longest offsets that layers can add up to, this is still far from the largest `f32`.
const VAST: f32 = 1e12;

/// A joint and one of its slots.
type Visit = (Joint, u16);
type Children = BTreeMap<Option<Joint>, Vec<Visit>>;

impl Walk {
    pub(crate) fn new(skeleton: &Skeleton, joints: &[Joint], inverse_binds: &[JointMatrix]) -> Self {
        let twins = twins(joints, inverse_binds);
        let mut visits = visits(skeleton, joints);
        visits.retain(|&(_, slot)| twins.binary_search_by_key(&slot, |&[_, twin]| twin).is_err());
        let mut blocks: Vec<_> = visits.iter().map(|&(joint, _)| joint.0 / LANES as u16).collect();
        blocks.dedup();
        let mut children = Children::new();
        visits.iter().for_each(|&visit| children.entry(skeleton.parent(visit.0)).or_default().push(visit));
        let lane = |joint: Joint| {
            LANES * blocks.partition_point(|&block| block < joint.0 / LANES as u16) + joint.index() % LANES
        };
        let inverse_bind = |slot: u16| inverse_binds.get(usize::from(slot)).copied().unwrap_or_default();
        let turn = |((joint, slot), parent): (Visit, u32)| Turn {
            inverse_bind: inverse_bind(slot),
            quad: (lane(joint) / LANES * 3 * LANES + Tiles::position(joint.index() % LANES)) as u32,
            parent,
            slot,
        };
        let turns = take_turns(skeleton, &visits, children.clone()).into_iter().map(turn).collect();
        let descent = descend(children, |(joint, slot), parent, own| {
            let rest = skeleton.rest().local(joint);
            let (rest_translation, rest_scale) = (rest.translation.into(), rest.scale.into());
            Descent { inverse_bind: inverse_bind(slot), rest_translation, rest_scale, joint, slot, parent, own }
        });
        let depth = descent.iter().map(|step| usize::from(step.own) + 1).max().unwrap_or(1);
        let is_unscaled = visits.iter().all(|&(joint, _)| skeleton.rest().local(joint).scale == glam::Vec3::ONE);
        let rests = visits.iter().map(|&(joint, _)| skeleton.rest().local(joint));
        let growth: f32 = rests.clone().map(|rest| rest.scale.abs().max_element().max(1.0)).product();
        let bind_entries = inverse_binds.iter().flat_map(|bind| bind.0.as_flattened()).copied();
        let mut numbers = rests.flat_map(|rest| rest.translation.to_array()).chain(bind_entries);
        let is_vast = growth > VAST || numbers.any(|number| number.abs() > VAST);
        Self { blocks, is_unscaled, is_vast, turns, descent, depth, twins }
    }

    /// Fills the slots that the walk leaves out, and clears any whose scales have multiplied past `f32`.
    #[inline(always)]
    pub(super) fn finish(&self, is_scaled: bool, palette: &mut [JointMatrix]) {
        self.twins.iter().for_each(|&[first, twin]| palette[usize::from(twin)] = palette[usize::from(first)]);
        if (is_scaled || self.is_vast) && !JointMatrix::are_finite(palette) {
            palette.iter_mut().for_each(|matrix| *matrix = matrix.finite_or_zero());
        }
    }
}

fn twins(joints: &[Joint], inverse_binds: &[JointMatrix]) -> Vec<[u16; 2]> {
    let mut firsts = BTreeMap::new();
    let slots = joints.iter().zip(inverse_binds).zip(0..NO_SLOT);
    let pairs =
        slots.map(|((joint, bind), slot)| [*firsts.entry((joint, bytemuck::bytes_of(bind))).or_insert(slot), slot]);
    pairs.filter(|[first, slot]| first != slot).collect()
}

/// Each slot, and each ancestor that has none, by joint.
fn visits(skeleton: &Skeleton, joints: &[Joint]) -> Vec<Visit> {
    let mut visits: Vec<_> = joints.iter().copied().zip(0..NO_SLOT).collect();
    let mut needed: BTreeSet<_> = joints.iter().copied().collect();
    for &joint in joints {
        let ancestors = skeleton.lineage(joint).skip(1).take_while(|&ancestor| needed.insert(ancestor));
        visits.extend(ancestors.map(|ancestor| (ancestor, NO_SLOT)));
    }
    visits.sort_unstable();
    visits
}

/// The visits in order, each with its parent's turn.
fn take_turns(skeleton: &Skeleton, visits: &[Visit], mut children: Children) -> Vec<(Visit, u32)> {
    let mut heights = BTreeMap::new();
    for &(joint, _) in visits.iter().rev() {
        let above = *heights.entry(Some(joint)).or_insert(0) + 1;
        heights.entry(skeleton.parent(joint)).and_modify(|height| *height = above.max(*height)).or_insert(above);
    }
    let (mut order, mut ready, mut in_flight) = (Vec::new(), BinaryHeap::new(), VecDeque::from([(None, 0)]));
    while order.len() < visits.len() {
        let is_done = |turn: u32, ready: &BinaryHeap<_>| ready.is_empty() || turn as usize + LATENCY <= order.len() + 1;
        while let Some((parent, turn)) = in_flight.pop_front_if(|&mut (_, turn)| is_done(turn, &ready)) {
            let released = children.remove(&parent).into_iter().flatten();
            ready.extend(released.map(|visit| (heights[&Some(visit.0)], Reverse(visit), turn)));
        }
        let Some((_, Reverse(visit), parent)) = ready.pop() else { break };
        order.push((visit, parent));
        in_flight.push_back((Some(visit.0), order.len() as u32));
    }
    order
}

fn descend(mut children: Children, step: impl Fn(Visit, u16, u16) -> Descent) -> Vec<Descent> {
    let mut last_first = |parent| {
        let mut children = children.remove(&parent).unwrap_or_default();
        children.sort_by_key(|&(_, slot)| Reverse(slot));
        children
    };
    let mut steps = Vec::new();
    let mut pending: Vec<_> = last_first(None).into_iter().map(|root| (root, 0, 1)).collect();
    while let Some(((joint, slot), parent, own)) = pending.pop() {
        let children = last_first(Some(joint));
        let below = own + u16::from(children.len() > 1);
        pending.extend(children.into_iter().map(|child| (child, own, below)));
        steps.push(step((joint, slot), parent, own));
    }
    steps
}
