use std::hash::{Hash, Hasher};

use glam::{DQuat, Vec3};

use super::error::{check_descent, check_unit, require, unit};
use super::posing::{rest_matrix, seen_at_rest};
use super::{Goal, IkError, TwoBone};
use crate::id::hash_floats;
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
        require(is_across, "a limb's bend", "across the resting limb, not along it")?;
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

    #[inline(always)]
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
    #[inline(always)]
    pub(super) fn reach_from(&self, pose: &mut PoseEditor<'_>, posed: Posed, goal: Goal, pole: Option<Vec3>) {
        if !is_even(&posed.middle_parent) {
            return self.reach_stretched(pose, goal, pole);
        }
        let back = self.bend(pose, &posed, goal.position, pole).conjugate();
        if let Some([y, z]) = goal.axes {
            // Turning the goal back is quicker than working out where the tip's parent has gone.
            let axes = [(back * y.as_dvec3()).as_vec3(), (back * z.as_dvec3()).as_vec3()];
            pose.orient(self.joints[2], &posed.tip_parent, axes);
        }
    }

    #[cold]
    fn reach_stretched(&self, pose: &mut PoseEditor<'_>, goal: Goal, pole: Option<Vec3>) {
        for _ in 0..STRETCHED_PASSES {
            self.bend(pose, &self.posed(pose), goal.position, pole);
        }
        // Nothing stretched lies above the root, so its turn is exact.
        let TwoBone { root, tip, .. } = self.posed(pose).bones;
        pose.turn_in_parent(self.joints[0], super::arc((tip - root).as_dvec3(), (goal.position - root).as_dvec3()));
        if let Some(axes) = goal.axes {
            pose.orient(self.joints[2], &self.posed(pose).tip_parent, axes);
        }
    }

    /// Turns the root and the middle joint, and gives the whole turn of the lower bone.
    #[inline(always)]
    fn bend(&self, pose: &mut PoseEditor<'_>, posed: &Posed, target: Vec3, pole: Option<Vec3>) -> DQuat {
        let solution = posed.bones.solve(target, pole);
        let (upper, lower) = (solution.upper.as_dquat(), solution.lower.as_dquat());
        pose.turn_in_parent(self.joints[0], upper);
        pose.turn_under(self.joints[1], &posed.middle_parent, upper.conjugate() * lower);
        lower
    }
}

impl Hash for Limb {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.joints.iter().for_each(|joint| joint.hash(hasher));
        hash_floats(&self.bend.to_array(), hasher);
    }
}

/// Whether `matrix` scales alike in all directions.
#[inline(always)]
fn is_even(matrix: &JointMatrix) -> bool {
    let [x, y, z] = matrix.axes();
    let size = x.length_squared();
    let stretch = (y.length_squared() - size).abs() + (z.length_squared() - size).abs();
    stretch + x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs() <= 2e-4 * size
}
