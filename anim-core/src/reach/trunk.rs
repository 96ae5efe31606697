use glam::Vec3;

use super::MorphReach;
use crate::{Joint, JointMatrix, Pose};

/// The chain from a root down to the anchor, and where every joint is from there at rest.
#[derive(Debug)]
pub(crate) struct Trunk {
    /// Each joint of the chain, with its parent's model matrix at rest.
    pub(super) chain: Vec<(Joint, JointMatrix)>,
    pub(super) anchor: Vec3,
    /// The length of the chain, from the origin.
    pub(super) length: f32,
    pub(super) joints: Vec<Station>,
    /// Of the joints themselves.
    pub(super) reach: Reach,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    /// The most that its ancestors magnify it.
    pub(super) magnification: f32,
    /// Its largest scale, or 1 if it is scaled to nothing.
    pub(super) unit: f32,
    /// From the anchor, along bones.
    distance: f32,
    pub(super) branch: Branch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Branch {
    /// On the chain, above the anchor.
    Above,
    Anchor,
    Beneath,
    Beside,
}

/// How far some points can be from the anchor, while offsets and scales are at rest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    pub(super) radius: f32,
    pub(super) morphs: MorphReach,
    /// Some of the points are not beneath the anchor, and stay behind when it travels.
    pub(super) has_stragglers: bool,
}

impl Trunk {
    pub(crate) fn new(parents: &[Option<Joint>], rest: &Pose) -> Self {
        let mut trunk =
            Self { chain: Vec::new(), anchor: Vec3::ZERO, length: 0.0, joints: Vec::new(), reach: Reach::default() };
        let mut frame = JointMatrix::IDENTITY;
        let mut branches = vec![Branch::Beside; parents.len()];
        for joint in chain(parents) {
            trunk.chain.push((joint, frame));
            frame = frame * rest.local(joint).to_matrix();
            branches[joint.index()] = Branch::Above;
        }
        trunk.chain.last().into_iter().for_each(|(anchor, _)| branches[anchor.index()] = Branch::Anchor);
        trunk.anchor = frame.translation();

        // First the distance from the origin along the chain, and then from the chain along the branches.
        let mut bones = Vec::with_capacity(parents.len());
        for (index, (parent, branch)) in parents.iter().zip(branches).enumerate() {
            let (local, parent) = (rest.local(Joint(index as u16)), parent.map(|parent| trunk.joints[parent.index()]));
            let magnification = parent.map_or(1.0, |parent| parent.magnification * parent.unit);
            let unit = Some(local.scale.abs().max_element()).filter(|&unit| unit > 0.0).unwrap_or(1.0);
            let is_beneath = parent.is_some_and(|parent| matches!(parent.branch, Branch::Anchor | Branch::Beneath));
            bones.push(local.translation.length() * magnification);
            if branch != Branch::Beside {
                trunk.length += bones[index];
            }
            let branch = if is_beneath { Branch::Beneath } else { branch };
            trunk.joints.push(Station { magnification, unit, distance: trunk.length, branch });
        }
        for (index, (parent, bone)) in parents.iter().zip(bones).enumerate() {
            let from = parent.map_or(trunk.length, |parent| trunk.joints[parent.index()].distance);
            let station = &mut trunk.joints[index];
            station.distance = if station.is_on_chain() { trunk.length - station.distance } else { from + bone };
        }
        trunk.reach = trunk.reach_of((0..parents.len()).map(|index| (Joint(index as u16), 0.0, MorphReach::default())));
        trunk
    }

    pub(crate) fn anchor_joint(&self) -> Option<Joint> {
        self.chain.last().map(|&(joint, _)| joint)
    }

    /// The reach of points that are within a radius of a joint in its own space, and can morph a further distance.
    pub(crate) fn reach_of(&self, points: impl Iterator<Item = (Joint, f32, MorphReach)>) -> Reach {
        points.fold(Reach::default(), |reach, (joint, radius, morphs)| {
            let Station { magnification, unit, distance, branch } = self.joints[joint.index()];
            Reach {
                radius: reach.radius.max(distance + radius * magnification * unit),
                morphs: reach.morphs.max(morphs.scaled(magnification * unit)),
                has_stragglers: reach.has_stragglers || matches!(branch, Branch::Above | Branch::Beside),
            }
        })
    }

    /// Whether `weights` differ along the chain, so that a blend could take its joints from different clips.
    pub(crate) fn is_split_by(&self, weights: &[f32]) -> bool {
        self.chain.array_windows().any(|[(a, _), (b, _)]| weights[a.index()] != weights[b.index()])
    }
}

impl Station {
    pub(super) fn is_on_chain(&self) -> bool {
        matches!(self.branch, Branch::Above | Branch::Anchor)
    }
}

/// From a root down to the first joint with several children that have children. Empty if nothing branches so.
fn chain(parents: &[Option<Joint>]) -> Vec<Joint> {
    let mut has_children = vec![false; parents.len()];
    parents.iter().flatten().for_each(|parent| has_children[parent.index()] = true);
    // In level order, the limbs of one parent are neighbours.
    let limbs: Vec<_> = (0..parents.len()).filter(|&joint| has_children[joint]).collect();
    let fork = limbs.array_windows().map(|&[a, b]| (parents[a], parents[b])).find(|(a, b)| a == b);
    let mut chain: Vec<_> =
        std::iter::successors(fork.and_then(|fork| fork.0), |joint| parents[joint.index()]).collect();
    chain.reverse();
    chain
}
