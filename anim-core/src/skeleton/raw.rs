use std::collections::VecDeque;

use crate::{Joint, Skeleton, Transform};

/// A joint as its author describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct RawJoint {
    /// A label, which may be empty or repeat.
    pub name: String,
    /// Any number that no other joint has, such as the node's index in its file.
    pub source: u32,
    /// The `source` of its parent.
    pub parent: Option<u32>,
    /// Its local transform wherever a clip leaves it alone. A scale within 2e-6 of 1 is taken as 1.
    pub rest: Transform,
}

/// A curve as its author describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct RawCurve {
    /// A label, which may be empty or repeat.
    pub name: String,
    /// Its value wherever a clip leaves it alone.
    pub rest: f32,
}

/// Why joints and curves do not make a skeleton.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum SkeletonError {
    #[error("{count} {kind} are more than the limit of {}", Skeleton::LIMIT)]
    TooLarge { kind: &'static str, count: usize },
    #[error("two joints have the number {number}")]
    RepeatedSource { number: u32 },
    #[error("joint {number} (`{name}`) has the parent {parent}, which does not exist")]
    MissingParent { number: u32, name: String, parent: u32 },
    #[error("joint {number} (`{name}`) has no root: its ancestors form a cycle")]
    Cycle { number: u32, name: String },
    #[error("joint {number} (`{name}`) has a rest transform that is not finite, or a rotation of zero length")]
    BadRest { number: u32, name: String },
    #[error("curve `{name}` has a rest value that is not finite")]
    BadCurve { name: String },
}

impl Skeleton {
    /// Its joints as they would be described again, in its own order.
    pub(crate) fn raw_joints(&self) -> Vec<RawJoint> {
        let raw = |joint| RawJoint {
            name: self.joint_name(joint).into(),
            source: self.source(joint),
            parent: self.parent(joint).map(|parent| self.source(parent)),
            rest: self.rest().local(joint),
        };
        self.joints().map(raw).collect()
    }

    pub(crate) fn raw_curves(&self) -> Vec<RawCurve> {
        let raw = |(curve, &rest)| RawCurve { name: self.curve_name(curve).into(), rest };
        self.curves().zip(self.rest().curves()).map(raw).collect()
    }
}

/// The joints breadth first, each with its parent's place in that order.
pub(super) fn level_order(joints: &[RawJoint]) -> Result<Vec<(&RawJoint, Option<Joint>)>, SkeletonError> {
    let mut by_source: Vec<_> = joints.iter().enumerate().map(|(index, joint)| (joint.source, index)).collect();
    by_source.sort_unstable();
    if let Some([(number, _), _]) = by_source.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(SkeletonError::RepeatedSource { number: *number });
    }
    let mut children = vec![Vec::new(); joints.len()];
    let mut queue = VecDeque::new();
    for (index, joint) in joints.iter().enumerate() {
        let Some(parent) = joint.parent else {
            queue.push_back((index, None));
            continue;
        };
        let found = by_source
            .binary_search_by_key(&parent, |&(source, _)| source)
            .map_err(|_| SkeletonError::MissingParent { number: joint.source, name: joint.name.clone(), parent })?;
        children[by_source[found].1].push(index);
    }
    let mut ordered = Vec::with_capacity(joints.len());
    while let Some((index, parent)) = queue.pop_front() {
        let joint = Joint(ordered.len() as u16);
        queue.extend(children[index].drain(..).map(|child| (child, Some(joint))));
        ordered.push((&joints[index], parent));
    }
    // Only joints that no root leads to are still listed as somebody's child.
    match children.iter().flatten().next().map(|&index| &joints[index]) {
        Some(joint) => Err(SkeletonError::Cycle { number: joint.source, name: joint.name.clone() }),
        None => Ok(ordered),
    }
}
