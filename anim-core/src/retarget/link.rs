use glam::{DMat3, DQuat, DVec3};

use super::posture::{Posture, scale_mixer};
use crate::{Joint, JointMap, Retargeter, Transform};

/// How one joint of the model follows one of the motion.
pub(super) struct Link {
    driver: Joint,
    /// From the joint's axes to its driver's.
    axes: DMat3,
    travel: Travel,
}

enum Travel {
    /// The bone keeps its offset.
    None,
    /// The hips go where the motion's do.
    Carried,
    /// A root moves in model space by as much as its driver does.
    Shifted,
    /// A joint whose parent follows its driver's slides and stretches with it. The matrix is between the two parents.
    Local(DMat3),
}

impl Link {
    /// For each joint of the model, given the `turns` that align it.
    pub(super) fn all(retargeter: &Retargeter<'_>, map: &JointMap, turns: &[DQuat]) -> Vec<Option<Self>> {
        let Retargeter { from, to, turn, ratio, hips, .. } = retargeter;
        let (from, to, parents) = (&from.reference, &to.reference, map.mapped_parents());
        let trunk = map.model.marked(map.model.lineage(*hips));
        let aligned = |joint: Joint| DMat3::from_quat(turns[joint.index()]);
        let link = |joint: Joint| {
            let driver = map.driver(joint)?;
            let between = map.paired_parent(joint).map(|parent| {
                (aligned(parent) * to[parent].matrix.matrix3).inverse()
                    * *turn
                    * from.parent(driver).matrix.matrix3
                    * *ratio
            });
            let travel = match between.filter(DMat3::is_finite) {
                _ if joint == *hips => Travel::Carried,
                _ if trunk[joint.index()] || parents[joint.index()].is_none() => Travel::Shifted,
                Some(between) => Travel::Local(between),
                None => Travel::None,
            };
            Some(Self {
                driver,
                axes: (*turn * from[driver].axes).transpose() * aligned(joint) * to[joint].axes,
                travel,
            })
        };
        map.model.joints().map(link).collect()
    }

    /// Sets the local transform of `joint`, whose parent must be in place.
    pub(super) fn follow(
        &self,
        retargeter: &Retargeter<'_>,
        motion: &Posture<'_>,
        pose: &mut Posture<'_>,
        joint: Joint,
    ) {
        let (from, to) = (&retargeter.from.reference, &retargeter.to.reference);
        let (now, rest) = (motion.locals[self.driver.index()], from.locals[self.driver.index()]);
        let Transform { translation, scale, .. } = to.locals[joint.index()];
        let growth = (now.scale / rest.scale).as_dvec3() - DVec3::ONE;
        let growth = if growth.is_finite() { scale_mixer(self.axes) * growth } else { DVec3::ZERO };
        pose.locals[joint.index()].scale = scale + scale * growth.as_vec3();
        pose.locals[joint.index()].translation = translation;
        pose.orient(joint, pose.parent(joint).axes, retargeter.turn * motion[self.driver].axes * self.axes);

        let position = motion.position(self.driver);
        match self.travel {
            Travel::None => {}
            Travel::Carried => pose.move_to(joint, retargeter.carry(position)),
            Travel::Shifted => {
                let shift = retargeter.carry(position) - retargeter.carry(from.position(self.driver));
                pose.move_to(joint, to.position(joint) + shift);
            }
            Travel::Local(between) => {
                pose.locals[joint.index()].translation +=
                    (between * (now.translation - rest.translation).as_dvec3()).as_vec3();
            }
        }
    }
}
