//! Questions about a skeleton's tree, which level order makes quick to answer.

use crate::{Joint, Skeleton};

impl Skeleton {
    /// `top` and all beneath it, parents first.
    pub(crate) fn subtree(&self, top: Joint) -> Vec<Joint> {
        let mut joints = vec![top];
        for next in 0.. {
            let Some(&parent) = joints.get(next) else { break };
            joints.extend(self.children(parent));
        }
        joints
    }

    pub(crate) fn sole_child(&self, parent: Joint) -> Option<Joint> {
        Some(self.children(parent)).filter(|children| children.len() == 1)?.next()
    }

    pub(crate) fn is_above(&self, upper: Joint, lower: Joint) -> bool {
        self.lineage(lower).skip(1).take_while(|&joint| joint >= upper).any(|joint| joint == upper)
    }

    /// The lowest joint whose subtree has both.
    pub(crate) fn common_ancestor(&self, mut a: Joint, mut b: Joint) -> Option<Joint> {
        while a != b {
            (a, b) = (a.min(b), self.parent(a.max(b))?);
        }
        Some(a)
    }

    /// For each joint, whether it is one of `joints`.
    pub(crate) fn marked(&self, joints: impl Iterator<Item = Joint>) -> Vec<bool> {
        let mut marks = vec![false; self.joints().len()];
        joints.for_each(|joint| marks[joint.index()] = true);
        marks
    }

    /// For each joint, the nearest one above it that `counts`.
    pub(crate) fn nearest_above(&self, counts: impl Fn(Joint) -> bool) -> Vec<Option<Joint>> {
        let mut nearest = Vec::with_capacity(self.joints().len());
        for joint in self.joints() {
            nearest.push(
                self.parent(joint)
                    .and_then(|parent| if counts(parent) { Some(parent) } else { nearest[parent.index()] }),
            );
        }
        nearest
    }
}

/// How many ancestors each joint has.
pub fn depths(skeleton: &Skeleton) -> Vec<usize> {
    let mut depths = Vec::with_capacity(skeleton.joints().len());
    for joint in skeleton.joints() {
        depths.push(skeleton.parent(joint).map_or(0, |parent| depths[parent.index()] + 1));
    }
    depths
}
