use std::hash::{Hash, Hasher};

use glam::Vec3;

use super::error::{check_descent, check_unit, unit};
use super::posing::{hash_floats, rest_matrix, seen_at_rest};
use super::{Goal, IkError, TwoBone};
use crate::{Joint, JointMatrix, PoseEditor, Skeleton};

/// A bone that is stretched unevenly changes its length as it turns, so such a limb is solved again, this many times.
const STRETCHED_PASSES: usize = 12;

/// An arm or a leg of a skeleton, for two-bone IK. Any joints between the three named keep their local transforms.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Limb {
    joints: [Joint; 3],
    /// In the space of the first joint.
    bend: Vec3,
}

/// A limb as a pose has it, in the space of its root's parent.
pub(super) struct Posed {
    pub(super) bones: TwoBone,
    middle_parent: JointMatrix,
    pub(super) tip_parent: JointMatrix,
}

impl Limb {
    /// The limb through a shoulder, an elbow and a wrist, or a hip, a knee and an ankle.
    ///
    /// `bend` is where the middle joint points in the rest pose, in model space: forwards for a knee, and backwards
    /// for an elbow. It decides how a straight limb bends.
    pub fn new(skeleton: &Skeleton, joints: [Joint; 3], bend: Vec3) -> Result<Self, IkError> {
        check_descent(skeleton, joints)?;
        let bend = unit(bend, "a limb's bend")?;
        let [root, _, tip] = joints.map(|joint| rest_matrix(skeleton, Some(joint)).translation());
        let is_across = (tip - root).normalize_or_zero().dot(bend).abs() < 0.999;
        IkError::require(is_across, "a limb's bend", "across the resting limb, not along it")?;
        Ok(Self { joints, bend: seen_at_rest(skeleton, Some(joints[0]), bend) })
    }

    /// Its root, middle and tip.
    #[inline]
    pub fn joints(&self) -> [Joint; 3] {
        self.joints
    }

    /// Checks that it can be used on `skeleton`.
    pub fn check(&self, skeleton: &Skeleton) -> Result<(), IkError> {
        check_descent(skeleton, self.joints).and(check_unit(self.bend, "a limb's bend"))
    }

    /// Turns the limb to bring its tip as near to `goal` as its bones allow, with its middle joint pointing towards
    /// the point `pole`, or else as near as can be to where it points now. Both are in model space.
    pub fn reach(&self, pose: &mut PoseEditor<'_>, goal: Goal, pole: Option<Vec3>) {
        if let Some(into_limb) = pose.parent_model(self.joints[0]).inverse() {
            let pole = pole.map(|pole| into_limb.transform_point(pole));
            self.reach_from(pose, self.posed(pose), goal.transformed(&into_limb), pole);
        }
    }

    #[inline]
    pub(super) fn posed(&self, pose: &PoseEditor<'_>) -> Posed {
        let [root, middle, tip] = self.joints;
        let upper = pose.local(root).to_matrix();
        let middle_parent = pose.parent_given(middle, (root, upper));
        let lower = middle_parent * pose.local(middle).to_matrix();
        let tip_parent = pose.parent_given(tip, (middle, lower));
        let (tip, bend) = (tip_parent.transform_point(pose.local(tip).translation), upper.transform_vector(self.bend));
        let bones = TwoBone { root: upper.translation(), middle: lower.translation(), tip, bend };
        Posed { bones, middle_parent, tip_parent }
    }

    /// [`reach`](Self::reach), with everything in the space of the root's parent.
    pub(super) fn reach_from(&self, pose: &mut PoseEditor<'_>, mut posed: Posed, goal: Goal, pole: Option<Vec3>) {
        let [root, middle, tip] = self.joints;
        let passes = if is_even(&posed.middle_parent) { 1 } else { STRETCHED_PASSES };
        for _ in 0..passes {
            let solution = posed.bones.solve(goal.position, pole);
            let (upper, lower) = (solution.upper.as_dquat(), solution.lower.as_dquat());
            pose.turn_in_parent(root, upper);
            pose.turn_under(middle, &posed.middle_parent, upper.conjugate() * lower);
            if passes == 1 && goal.axes.is_none() {
                return;
            }
            posed = self.posed(pose);
        }
        if passes > 1 {
            // Nothing stretched lies above the root, so its turn is exact.
            let TwoBone { root: from, tip, .. } = posed.bones;
            pose.turn_in_parent(root, super::arc((tip - from).as_dvec3(), (goal.position - from).as_dvec3()));
            posed = self.posed(pose);
        }
        if let Some(axes) = goal.axes {
            pose.orient(tip, &posed.tip_parent, axes);
        }
    }
}

impl Hash for Limb {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.joints.iter().for_each(|joint| joint.hash(hasher));
        hash_floats(&self.bend.to_array(), hasher);
    }
}

/// Whether `matrix` scales alike in all directions.
#[inline]
fn is_even(matrix: &JointMatrix) -> bool {
    let [x, y, z] = matrix.axes();
    let size = x.length_squared();
    let stretch = (y.length_squared() - size).abs() + (z.length_squared() - size).abs();
    stretch + x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs() <= 2e-4 * size
}
