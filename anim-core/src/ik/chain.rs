use std::mem;

use glam::DVec3;

use super::error::check_descent;
use super::error::require;
use super::turns::away_from;
use super::{Goal, IkError, arc};
use crate::{Joint, JointMatrix, PoseEditor, Skeleton};

const PASSES: usize = 64;
/// Near enough, as a share of the chain's length.
const TOLERANCE: f64 = 1e-5;
/// A chain that keeps within this share of its length of the line to its target is too straight to bend by itself.
const NEARLY_STRAIGHT: f64 = 0.05;

/// Any number of joints in a row, such as a tail, a tentacle or a long neck. They bend freely in all directions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Chain {
    joints: Vec<Joint>,
}

/// A joint of a chain, relative to the first, and the length of the bone that leads to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    point: DVec3,
    length: f64,
}

impl Chain {
    /// The chain of every joint from `root` down to `tip`.
    pub fn new(skeleton: &Skeleton, root: Joint, tip: Joint) -> Result<Self, IkError> {
        check_descent(skeleton, [root, tip])?;
        let mut joints: Vec<_> = skeleton.lineage(tip).take_while(|&joint| joint >= root).collect();
        joints.reverse();
        Ok(Self { joints })
    }

    /// The chain that bends only at `joints`, which run from its root to its tip.
    pub fn through(skeleton: &Skeleton, joints: &[Joint]) -> Result<Self, IkError> {
        let chain = Self { joints: joints.into() };
        chain.check(skeleton).map(|()| chain)
    }

    /// Its joints, from root to tip.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Checks that it can be used on `skeleton`.
    pub fn check(&self, skeleton: &Skeleton) -> Result<(), IkError> {
        require(self.joints.len() >= 2, "a chain's joints", "two or more")?;
        check_descent(skeleton, self.joints.iter().copied())
    }

    /// Bends the chain, from the shape that it has, to bring its tip as near to `goal` as its bones allow.
    pub fn reach(&self, pose: &mut PoseEditor<'_>, goal: Goal) {
        let (root, tip) = (self.joints[0], self.joints[self.joints.len() - 1]);
        let Some(into_chain) = pose.parent_model(root).inverse() else { return };
        let (goal, origin) = (goal.transformed(&into_chain), pose.local(root).translation.as_dvec3());

        let mut links = mem::take(pose.links());
        links.clear();
        links.push(Link { point: DVec3::ZERO, length: 0.0 });
        let mut parent = JointMatrix::IDENTITY;
        for &[joint, next] in self.joints.array_windows() {
            parent = pose.parent_given(next, (joint, parent * pose.local(joint).to_matrix()));
            let point = parent.transform_point(pose.local(next).translation).as_dvec3() - origin;
            links.push(Link { point, length: point.distance(links[links.len() - 1].point) });
        }
        solve(&mut links, goal.position.as_dvec3() - origin);

        parent = JointMatrix::IDENTITY;
        for (&[joint, next], link) in self.joints.array_windows().zip(&links[1..]) {
            let local = pose.local(joint);
            if let Some(into_parent) = parent.inverse() {
                let from =
                    pose.parent_given(next, (joint, local.to_matrix())).transform_point(pose.local(next).translation);
                let to = into_parent.transform_point((origin + link.point).as_vec3());
                let [from, to] = [from, to].map(|point| (point - local.translation).as_dvec3());
                // A bone of no length has no direction but what rounding gives it.
                pose.turn_in_parent(joint, arc(from, if link.length > 0.0 { to } else { from }));
            }
            parent = pose.parent_given(next, (joint, parent * pose.local(joint).to_matrix()));
        }
        *pose.links() = links;
        if let Some(axes) = goal.axes {
            pose.orient(tip, &parent, axes);
        }
    }
}

/// FABRIK, with help where it stalls: on a straight chain, and near the end of its reach.
fn solve(links: &mut [Link], target: DVec3) {
    let (length, distance) = (links.iter().map(|link| link.length).sum::<f64>(), target.length());
    if !(length > 0.0 && (length + distance).is_finite()) {
        return;
    }
    let last = links.len() - 1;
    let aim = target.normalize_or(links[last].point.normalize_or(DVec3::Y));
    if distance < length {
        bow(links, aim, length, distance);
        for _ in 0..PASSES {
            pull(links, target, aim);
            if links[last].point.distance(target) <= TOLERANCE * length {
                break;
            }
        }
    }
    if (links[last].point.length() - distance).abs() > TOLERANCE * length {
        lean(links, aim, distance);
    }
    let swing = arc(links[last].point, target);
    if distance > TOLERANCE * length {
        links.iter_mut().for_each(|link| link.point = swing * link.point);
    }
}

/// Drags the chain to `target` by its tip, and then back to the origin by its root.
fn pull(links: &mut [Link], target: DVec3, aim: DVec3) {
    let last = links.len() - 1;
    links[last].point = target;
    for place in (1..last).rev() {
        let leader = links[place + 1];
        links[place].point = leader.point + (links[place].point - leader.point).normalize_or(-aim) * leader.length;
    }
    for place in 1..=last {
        let (leader, link) = (links[place - 1].point, &mut links[place]);
        link.point = leader + (link.point - leader).normalize_or(aim) * link.length;
    }
}

/// Curves a chain that lies along the line to its target, and is too long for it.
fn bow(links: &mut [Link], aim: DVec3, length: f64, distance: f64) {
    let end = links[links.len() - 1].point;
    let line = end.normalize_or(aim);
    let strays = links.iter().map(|link| link.point).chain([aim * distance]);
    let stray = strays.map(|point| point.reject_from_normalized(line).length()).fold(0.0, f64::max);
    let straightness = (1.0 - stray / (NEARLY_STRAIGHT * length)).max(0.0);
    let bulge = links.iter().map(|link| link.point).sum();
    let side = away_from(line, bulge).unwrap_or_else(|| line.any_orthonormal_vector());
    // About the height of the parabola that takes up the slack.
    let height = straightness * (0.375 * length * end.distance(aim * distance).min(length - distance)).sqrt();
    let mut along = 0.0;
    for link in links {
        along += link.length / length;
        link.point += side * (4.0 * height * along * (1.0 - along)) + (aim * distance - end) * (along * straightness);
    }
}

/// Leans every bone towards `aim` or a little away from it, until the chain spans `distance` or is straight.
fn lean(links: &mut [Link], aim: DVec3, distance: f64) {
    let leaning = |from: DVec3, link: &Link, share: f64| {
        (link.point - from).lerp(aim * link.length, share).normalize_or(aim) * link.length
    };
    let span = |share| links.array_windows().map(|[from, to]| leaning(from.point, to, share)).sum::<DVec3>().length();
    let (mut short, mut enough) = if span(0.0) < distance { (0.0, 1.0) } else { (-1.0, 0.0) };
    if span(short) > distance {
        return;
    }
    if span(enough) > distance {
        for _ in 0..20 {
            let share = f64::midpoint(short, enough);
            *(if span(share) < distance { &mut short } else { &mut enough }) = share;
        }
    }
    let (mut old, mut new) = (DVec3::ZERO, DVec3::ZERO);
    for link in links {
        new += leaning(old, link, enough);
        old = mem::replace(&mut link.point, new);
    }
}
