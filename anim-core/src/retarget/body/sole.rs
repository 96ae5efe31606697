use std::collections::BTreeMap;

use glam::DVec3;

use super::{Body, Leg, Toes};
use crate::retarget::posture::Posture;
use crate::{Joint, Rig};

/// A point that moves with a joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub(super) joint: Joint,
    local: DVec3,
}

impl Point {
    pub(crate) fn new(posture: &Posture<'_>, joint: Joint, position: DVec3) -> Self {
        Self { joint, local: posture[joint].to_local(position) }
    }

    pub(crate) fn at(&self, posture: &Posture<'_>) -> DVec3 {
        posture[self.joint].matrix.transform_point3(self.local)
    }
}

/// The underside of a foot.
pub(crate) struct Sole {
    /// The heel and the ball, on which a planted foot rolls.
    pub(crate) pivots: [Point; 2],
    /// The points that can be its lowest.
    hull: Vec<Point>,
    /// Whether it is known how far the foot reaches: from a mesh, or from a joint beyond the toes' own.
    pub(crate) has_tip: bool,
    pub(crate) toes: Option<Toes>,
    /// Where the leg ends. It is the ankle, unless the foot hangs from something else and has been moved away.
    pub(crate) leg_end: Point,
}

impl Sole {
    /// The sole of a foot that is flat at the height `ground`. With no `hull`, it is the shadow of the foot's joints.
    pub(super) fn new(body: &Body<'_>, leg: &Leg, ground: f64, hull: Option<&[Point]>) -> Self {
        let posture = &body.reference;
        let under = |joint: Joint| body.level(posture.position(joint)) + body.up * ground;
        let joints = posture.skeleton.subtree(leg.ankle);
        let ball = leg.toes.or(joints.last().copied()).unwrap_or(leg.ankle);
        let shadow = || joints.iter().map(|&joint| Point::new(posture, joint, under(joint))).collect();
        let points = hull.map_or_else(shadow, <[_]>::to_vec);
        Self {
            pivots: [leg.ankle, ball].map(|joint| Point::new(posture, leg.ankle, under(joint))),
            toes: Toes::new(body, leg, &points),
            hull: points,
            has_tip: hull.is_some() || posture.skeleton.children(ball).len() > 0,
            leg_end: Point::new(posture, leg.knee, posture.position(leg.ankle)),
        }
    }

    /// The height of its lowest point.
    pub(crate) fn lowest(&self, posture: &Posture<'_>, up: DVec3) -> f64 {
        self.hull.iter().map(|point| point.at(posture).dot(up)).fold(f64::MAX, f64::min)
    }

    /// How far above the ground its `ankle` is when it is flat.
    pub(crate) fn ankle_height(&self, posture: &Posture<'_>, ankle: Joint) -> f64 {
        self.pivots[0].at(posture).distance(posture.position(ankle))
    }

    /// The outermost vertices that each joint of each foot carries, if every foot carries some.
    pub(super) fn hulls(rig: Rig<'_>, rest: &Posture<'_>, legs: &[Leg]) -> Option<Vec<Vec<Point>>> {
        let feet: Vec<_> = legs.iter().map(|leg| rig.skeleton.subtree(leg.ankle)).collect();
        let mut carried: BTreeMap<_, _> = feet.iter().flatten().map(|&joint| (joint, Vec::new())).collect();
        for (joint, position) in vertices(rig, rest) {
            carried.get_mut(&joint).into_iter().for_each(|positions| positions.push(position));
        }
        let hull = |foot: &Vec<Joint>| {
            let points =
                foot.iter().flat_map(|&joint| outermost(&carried[&joint]).map(move |at| Point::new(rest, joint, at)));
            Some(points.collect::<Vec<_>>()).filter(|points| !points.is_empty())
        };
        feet.iter().map(hull).collect()
    }
}

/// Each vertex at rest, with the joint that moves it most.
fn vertices(rig: Rig<'_>, rest: &Posture<'_>) -> impl Iterator<Item = (Joint, DVec3)> {
    let parts = rig.parts.iter().filter_map(|part| Some((part, rig.skins.get(part.skin)?)));
    let parts =
        parts.filter(|(part, skin)| skin.skeleton().id() == rig.skeleton.id() && part.check_against(skin).is_ok());
    parts.flat_map(move |(part, skin)| {
        part.mesh.positions().iter().zip(part.mesh.influences()).map(move |(&position, influences)| {
            let slot = |influence: &crate::Influence| part.first_slot + influence.slot as usize;
            let moved = influences.iter().map(|influence| {
                let local = skin.inverse_binds()[slot(influence)].transform_point(position).as_dvec3();
                rest[skin.joints()[slot(influence)]].matrix.transform_point3(local) * f64::from(influence.weight)
            });
            (skin.joints()[slot(&influences[0])], moved.sum())
        })
    })
}

/// The farthest of `positions` in each of 124 directions.
fn outermost(positions: &[DVec3]) -> impl Iterator<Item = DVec3> {
    let directions = (0..125).map(|code| DVec3::from([code % 5, code / 5 % 5, code / 25].map(f64::from)) - 2.0);
    let farthest = |direction: DVec3| {
        (0..positions.len()).max_by(|&a, &b| positions[a].dot(direction).total_cmp(&positions[b].dot(direction)))
    };
    let indices: std::collections::BTreeSet<_> =
        directions.filter(|direction| *direction != DVec3::ZERO).filter_map(farthest).collect();
    indices.into_iter().map(|index| positions[index])
}
