//! The order in which the palette kernels visit a skin's joints.

use std::collections::{BTreeMap, BTreeSet};

use super::lanes::Tiles;
use crate::planes::{LANES, Plane};
use crate::{Joint, JointMatrix, Skeleton};

/// The joints that a skin needs, depth first, so that a parent's matrix is mostly still in registers.
#[derive(Debug)]
pub(crate) struct Walk {
    pub(super) steps: Vec<Step>,
    /// For each step, the rows of its inverse bind matrix, each repeated across a vector.
    pub(super) binds: Vec<[Plane; 3]>,
    /// The blocks of the pose that hold those joints.
    pub(super) blocks: Vec<u16>,
    /// How many matrices it keeps at once, counting the identity that roots start from.
    pub(super) depth: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) joint: Joint,
    /// Its place among the lanes of the walk's blocks.
    pub(super) lane: u16,
    /// Where the first row of its local matrix is, among the quads of those blocks' tiles.
    pub(super) quad: u32,
    /// Past the palette's end if the joint is only an ancestor.
    pub(super) slot: u32,
    /// The kept matrix of its parent, unless that was the step before.
    pub(super) recall: Option<u16>,
    /// Where to keep its own matrix, if it has several children.
    pub(super) keep: Option<u16>,
}

/// A joint in one slot, or in none.
type Visit = (Joint, u32);

impl Walk {
    pub(crate) fn new(skeleton: &Skeleton, joints: &[Joint], inverse_binds: &[JointMatrix]) -> Self {
        let visits = visits(skeleton, joints);
        let block_of = |joint: Joint| joint.0 / LANES as u16;
        let mut blocks: Vec<_> = visits.iter().map(|&(joint, _)| block_of(joint)).collect();
        blocks.dedup();
        let mut children = BTreeMap::<_, Vec<Visit>>::new();
        visits.iter().for_each(|&visit| children.entry(skeleton.parent(visit.0)).or_default().push(visit));

        let mut walk = Self { steps: Vec::new(), binds: Vec::new(), blocks, depth: 1 };
        let mut take_children = |parent, kept: u16| {
            let mut children = children.remove(&parent).unwrap_or_default();
            // Popped in the order of their slots, which makes the writes to a typical palette sequential.
            children.sort_by_key(|&(_, slot)| std::cmp::Reverse(slot));
            let first = children.len().wrapping_sub(1);
            children.into_iter().enumerate().map(move |(index, child)| (child, kept, index == first))
        };
        let mut pending: Vec<_> = take_children(None, 0).map(|(root, kept, _)| (root, kept, false)).collect();
        while let Some(((joint, slot), kept, follows_parent)) = pending.pop() {
            let children = take_children(Some(joint), kept + 1);
            let keep = (children.len() > 1).then_some(kept + 1);
            pending.extend(children.map(|(child, _, is_first)| (child, keep.unwrap_or(kept), is_first)));
            walk.depth = walk.depth.max(keep.map_or(0, |keep| usize::from(keep) + 1));

            let (block, lane) = (walk.blocks.partition_point(|&block| block < block_of(joint)), joint.index() % LANES);
            let (quad, lane) = ((3 * LANES * block + Tiles::position(lane)) as u32, (LANES * block + lane) as u16);
            walk.steps.push(Step { joint, lane, quad, slot, recall: (!follows_parent).then_some(kept), keep });
            let inverse_bind = inverse_binds.get(slot as usize).copied().unwrap_or_default();
            walk.binds.push(inverse_bind.0.map(|row| bytemuck::cast([row; 4])));
        }
        walk
    }
}

/// Each slot, and each ancestor that has none, by joint.
fn visits(skeleton: &Skeleton, joints: &[Joint]) -> Vec<Visit> {
    let mut visits: Vec<_> = joints.iter().copied().zip(0..).collect();
    let mut needed: BTreeSet<_> = joints.iter().copied().collect();
    for &joint in joints {
        let ancestors = skeleton.lineage(joint).skip(1).take_while(|&ancestor| needed.insert(ancestor));
        visits.extend(ancestors.map(|ancestor| (ancestor, u32::MAX)));
    }
    visits.sort_unstable();
    visits
}
