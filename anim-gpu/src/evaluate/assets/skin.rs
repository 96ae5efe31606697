//! How a workgroup walks a skin's hierarchy. `evaluate.wgsl` reads what this writes.
//!
//! It takes the joints that the skin needs in *rounds* of [`LANES`], depth first and with each joint's largest branch
//! last. Few ancestors then have children still to come, so any skeleton fits in a few kilobytes of shared memory.
//!
//! | Texels | Holds |
//! |---|---|
//! | 1 | the number of rounds |
//! | 1 for each round | where its lanes start, how many there are, and how many jumps it takes |
//! | 4 for each slot | its number, the address of its joint's next slot or zero, and its inverse bind matrix |
//! | 1 for each lane | its joint and the cell to keep it in, a cell for each jump, and the address of its first slot |

use std::collections::HashMap;

use anim_graph::{Joint, Skeleton, Skin};

use super::Asset;
use crate::store::Texel;

/// The threads of a workgroup.
pub(in crate::evaluate) const LANES: usize = 64;
/// A matrix for each lane, and those that wait for later rounds. Each of those has over twice the next one's descendants.
pub(in crate::evaluate) const CELLS: usize = LANES + Skeleton::LIMIT.ilog2() as usize + 2;

const NO_CELL: u8 = u8::MAX;

impl Asset for Skin {
    fn key(&self) -> u64 {
        self.id().to_bits()
    }

    fn describe(&self) -> String {
        format!("a skin of {} joints", self.joints().len())
    }

    fn texels(&self) -> Vec<Texel> {
        let (skeleton, mut order) = (self.skeleton(), depth_first(self));
        let mut texels = vec![[order.len().div_ceil(LANES) as u32, 0, 0, 0]; 1 + order.len().div_ceil(LANES)];
        let mut first_slots = HashMap::new();
        for (slot, (joint, inverse_bind)) in (0..).zip(self.slots()) {
            let next = first_slots.insert(joint, texels.len() as u32);
            texels.push([slot, next.unwrap_or(0), 0, 0]);
            texels.extend(inverse_bind.0.map(|row| row.map(f32::to_bits)));
        }
        let parent_and_round = |(place, &joint): (usize, &Joint)| Some((skeleton.parent(joint)?, place / LANES));
        let last_needed: HashMap<_, _> = order.iter().enumerate().filter_map(parent_and_round).collect();

        let mut cells = [None; CELLS];
        for (round, joints) in order.chunks_mut(LANES).enumerate() {
            // So that neighbouring threads read neighbouring memory.
            joints.sort_unstable();
            cells[..LANES].iter_mut().enumerate().for_each(|(lane, cell)| *cell = joints.get(lane).copied());
            let jumps = jumps(skeleton, &cells);
            texels[1 + round] = [texels.len() as u32, joints.len() as u32, jumps.len() as u32, 0];

            let is_awaited = |joint: &Joint| last_needed.get(joint).is_some_and(|&last| last > round);
            cells[LANES..].iter_mut().for_each(|cell| *cell = cell.filter(is_awaited));
            for (lane, joint) in joints.iter().enumerate() {
                let mut kept_in = NO_CELL.into();
                if is_awaited(joint) {
                    kept_in = (LANES..CELLS).find(|&cell| cells[cell].is_none()).expect("few joints wait at once");
                    cells[kept_in] = Some(*joint);
                }
                let own_jumps: [u8; 8] = std::array::from_fn(|jump| jumps.get(jump).map_or(NO_CELL, |to| to[lane]));
                let [early, late] = [0, 1].map(|half| u32::from_le_bytes(own_jumps.as_chunks().0[half]));
                let first_slot = first_slots.get(joint).copied().unwrap_or(0);
                texels.push([(kept_in << 16 | joint.index()) as u32, early, late, first_slot]);
            }
        }
        texels
    }
}

/// The skin's joints and their ancestors, depth first, with each joint's largest branch last.
fn depth_first(skin: &Skin) -> Vec<Joint> {
    let skeleton = skin.skeleton();
    let mut sizes = vec![0_usize; skeleton.joints().len()];
    skin.joints().iter().for_each(|joint| sizes[joint.index()] = 1);
    for joint in skeleton.joints().rev() {
        if let Some(parent) = skeleton.parent(joint).filter(|_| sizes[joint.index()] > 0) {
            sizes[parent.index()] = sizes[parent.index()].max(1) + sizes[joint.index()];
        }
    }
    let (mut order, mut waiting, mut parent) = (Vec::new(), Vec::new(), None);
    loop {
        let start = waiting.len();
        waiting.extend(skeleton.children(parent).filter(|child| sizes[child.index()] > 0));
        waiting[start..].sort_by_key(|child| std::cmp::Reverse(sizes[child.index()]));
        parent = waiting.pop();
        match parent {
            Some(joint) => order.push(joint),
            None => return order,
        }
    }
}

/// For each jump, the cell whose matrix each lane puts in front of its own: its parent's, then that one's, and so on.
fn jumps(skeleton: &Skeleton, cells: &[Option<Joint>; CELLS]) -> Vec<[u8; LANES]> {
    let parents = std::array::from_fn(|lane| {
        let parent = cells[lane].and_then(|joint| skeleton.parent(joint));
        parent.and_then(|_| cells.iter().position(|&cell| cell == parent)).map_or(NO_CELL, |cell| cell as u8)
    });
    // A cell past the lanes holds a whole model matrix, so nothing is above it.
    let doubled = |above: &[u8; LANES]| Some(above.map(|cell| *above.get(usize::from(cell)).unwrap_or(&NO_CELL)));
    std::iter::successors(Some(parents), doubled).take_while(|above| *above != [NO_CELL; LANES]).collect()
}
