use std::collections::BTreeMap;

use super::Side;
use super::vocabulary::{self as terms, Label, Terms};
use crate::{Joint, Skeleton};

/// A part of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Hips,
    /// From above the hips to where the arms branch.
    Spine,
    Neck,
    Head,
    Clavicle(Side),
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    /// Counted from 0, the thumb.
    Finger(Side, usize),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
    Toes(Side),
}

impl Role {
    /// Every role of one side.
    pub(crate) fn limb(side: Side) -> impl Iterator<Item = Self> {
        let single = [
            Self::Clavicle,
            Self::UpperArm,
            Self::Forearm,
            Self::Hand,
            Self::Thigh,
            Self::Shin,
            Self::Foot,
            Self::Toes,
        ];
        single.map(|role| role(side)).into_iter().chain((0..5).map(move |finger| Self::Finger(side, finger)))
    }
}

/// The joints of each part of a body, parents first, as far as a skeleton's names and hierarchy tell them.
#[derive(Default)]
pub(crate) struct Humanoid(BTreeMap<Role, Vec<Joint>>);

impl Humanoid {
    pub(crate) fn recognize(skeleton: &Skeleton) -> Self {
        let search = Search { skeleton, labels: skeleton.names.iter().map(|name| Label::of(name)).collect() };
        let mut body = Self::default();
        for side in Side::BOTH {
            body.find_leg(&search, side);
            body.find_arm(&search, side);
        }
        body.find_trunk(&search);
        body.0.retain(|_, chain| !chain.is_empty());
        body
    }

    pub(crate) fn chain(&self, role: Role) -> &[Joint] {
        self.0.get(&role).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn joint(&self, role: Role) -> Option<Joint> {
        self.chain(role).first().copied()
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (Role, &[Joint])> {
        self.0.iter().map(|(&role, chain)| (role, chain.as_slice()))
    }

    pub(crate) fn has_legs(&self) -> bool {
        Side::BOTH.into_iter().all(|side| self.joint(Role::Shin(side)).is_some())
    }

    /// The same body in the joints of another skeleton.
    pub(crate) fn carried(&self, to: impl Fn(Joint) -> Option<Joint>) -> Self {
        Self(self.parts().map(|(role, chain)| (role, chain.iter().copied().filter_map(&to).collect())).collect())
    }

    fn set(&mut self, role: Role, joint: Option<Joint>) -> Option<Joint> {
        self.0.insert(role, joint.into_iter().collect());
        joint
    }

    fn find_leg(&mut self, search: &Search<'_>, side: Side) -> Option<Joint> {
        let find = |terms, above| search.find(terms, Some(side), search.beneath(above));
        let thigh = self.set(Role::Thigh(side), find(terms::THIGH, None))?;
        let shin = self.set(Role::Shin(side), find(terms::SHIN, Some(thigh)))?;
        // A rig made for IK hangs its feet from the root.
        let foot = find(terms::FOOT, Some(shin)).filter(|&foot| search.term(foot) != search.term(shin));
        let foot = foot.or_else(|| find(&terms::FOOT[..2], None)).or_else(|| find(terms::FOOT, Some(shin)));
        let foot = self.set(Role::Foot(side), foot)?;
        let toes = find(terms::TOES, Some(foot));
        // A mesh is often named after its joint.
        self.set(Role::Toes(side), toes.filter(|&toes| search.name(toes) != search.name(foot)))
    }

    fn find_arm(&mut self, search: &Search<'_>, side: Side) -> Option<()> {
        let find = |terms, above| search.find(terms, Some(side), search.beneath(above));
        let upper = self.set(Role::UpperArm(side), find(terms::UPPER_ARM, None))?;
        self.set(Role::Clavicle(side), search.find(terms::CLAVICLE, Some(side), search.above(upper)));
        let forearm = self.set(Role::Forearm(side), find(terms::FOREARM, Some(upper)))?;
        let hand = self.set(Role::Hand(side), find(terms::HAND, Some(forearm)));
        for (finger, terms) in terms::FINGERS.into_iter().enumerate() {
            let mut chain = Vec::new();
            while let Some(next) = find(terms, chain.last().copied().or(hand).or(Some(forearm)))
                && chain.len() < 5
            {
                chain.push(next);
            }
            // Of more than three joints, one numbered 4 is the fingertip, and the first is in the palm.
            chain.retain(|&joint| search.labels[joint.index()].is_some_and(|label| label.number != Some(4)));
            self.0.insert(Role::Finger(side, finger), chain.split_off(chain.len().saturating_sub(3)));
        }
        Some(())
    }

    fn find_trunk(&mut self, search: &Search<'_>) -> Option<()> {
        let fork = |role: fn(Side) -> Role| search.fork(self.joint(role(Side::Left))?, self.joint(role(Side::Right))?);
        let (seat, chest) = (fork(Role::Thigh), fork(Role::UpperArm));
        let Some(waist) = seat.zip(chest).and_then(|(seat, chest)| search.fork(seat, chest)).or(seat) else {
            self.set(Role::Hips, search.find(terms::HIPS, None, search.beneath(None)));
            return None;
        };
        let named = search.skeleton.lineage(waist).find(|&joint| terms::HIPS.contains(&search.term(joint)));
        self.set(Role::Hips, named.or(Some(waist)));

        let beneath = || search.beneath(Some(waist));
        let last_neck = || beneath().into_iter().rfind(|&joint| terms::NECK.contains(&search.term(joint)));
        let head = search.find(terms::HEAD, None, beneath()).or_else(last_neck);
        // Rigify numbers its neck and head as more of the spine.
        let spine = |joint: &Joint| search.term(*joint) == terms::SPINE[0];
        let head = head.or_else(|| search.beneath(Some(chest?)).into_iter().rfind(spine));
        let head = self.set(Role::Head, head);
        // A Biped's arms hang from its neck.
        let is_neck = |joint: &Joint| terms::NECK.contains(&search.term(*joint)) || Some(*joint) == head;
        let chest = search.skeleton.lineage(chest.or(head)?).find(|joint| !is_neck(joint))?;
        self.0.insert(Role::Spine, search.path(waist, chest));
        self.0.insert(Role::Neck, search.path(chest, search.skeleton.parent(head?)?));
        Some(())
    }
}

struct Search<'a> {
    skeleton: &'a Skeleton,
    labels: Vec<Option<Label>>,
}

impl Search<'_> {
    fn name(&self, joint: Joint) -> &str {
        self.skeleton.joint_name(joint)
    }

    fn term(&self, joint: Joint) -> &'static str {
        self.labels[joint.index()].map_or("", |label| label.term)
    }

    /// The first of `among` with the best of `terms`.
    fn find(&self, terms: Terms, side: Option<Side>, among: Vec<Joint>) -> Option<Joint> {
        let is = |joint: &Joint, term| {
            self.labels[joint.index()].is_some_and(|label| (label.term, label.side) == (term, side))
        };
        terms.iter().find_map(|&term| among.iter().copied().find(|joint| is(joint, term)))
    }

    /// The descendants of `top`, or every joint.
    fn beneath(&self, top: Option<Joint>) -> Vec<Joint> {
        top.map_or_else(|| self.skeleton.joints().collect(), |top| self.skeleton.subtree(top).split_off(1))
    }

    fn above(&self, joint: Joint) -> Vec<Joint> {
        self.skeleton.lineage(joint).skip(1).collect()
    }

    fn fork(&self, a: Joint, b: Joint) -> Option<Joint> {
        self.skeleton.common_ancestor(a, b)
    }

    /// The joints below `top` down to `bottom`, or none if that is not beneath it.
    fn path(&self, top: Joint, bottom: Joint) -> Vec<Joint> {
        let mut path: Vec<_> = self.skeleton.lineage(bottom).collect();
        path.truncate(path.iter().position(|&joint| joint == top).unwrap_or(0));
        path.reverse();
        path
    }
}
