//! The controllers that follow a [`Target`].

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::internal::hash_floats;
use anim_core::{Chain, Gaze, IkError, Limb, PoseEditor, Skeleton};

use super::{Solver, Target, Wants, ik_controller};
use crate::{AnyHandle, GraphError, PoseModifier, Unwired};

#[derive(Clone, Debug, Default, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Targets {
    target: Option<Target>,
    pole: Option<Target>,
}

impl Wants for Targets {
    fn is_set(&self) -> bool {
        self.target.is_some()
    }
}

impl<D> Solver<D, Targets> {
    fn check_wants(&self) -> Result<(), IkError> {
        self.checked(self.wants.target).and(self.checked(self.wants.pole)).map(drop)
    }

    #[inline]
    fn checked(&self, target: Option<Target>) -> Result<Option<Target>, IkError> {
        target.iter().try_for_each(|target| target.check(&self.skeleton)).map(|()| target)
    }
}

macro_rules! following_controller {
    ($(#[$docs:meta])* $name:ident($getter:ident: $definition:ty)) => {
        ik_controller!($(#[$docs])* $name($getter: $definition, Targets), Channels::ROTATION);

        impl $name {
            /// The pose of `input`, which is on `skeleton`, until it is [given a target](Self::set_target).
            pub fn new(input: impl Into<AnyHandle>, skeleton: &Arc<Skeleton>, $getter: &Arc<$definition>) -> Unwired<Self> {
                Self::wanting(input.into(), skeleton, $getter, Targets::default())
            }

            /// What it follows.
            pub fn target(&self) -> Option<Target> {
                self.0.wants.target
            }

            /// Follows `target` from now on, or nothing. To let go without a jump, first bring the weight to 0.
            #[inline]
            pub fn set_target(&mut self, target: impl Into<Option<Target>>) -> Result<(), GraphError> {
                self.0.wants.target = self.0.checked(target.into())?;
                Ok(())
            }
        }
    };
}

following_controller! {
    /// Its input's pose, with an arm or a leg reaching for a target.
    TwoBoneController(limb: Limb)
}

following_controller! {
    /// Its input's pose, with a head, a spine or a turret turned towards a target.
    LookAtController(gaze: Gaze)
}

following_controller! {
    /// Its input's pose, with a chain of any length reaching for a target.
    ChainController(chain: Chain)
}

impl TwoBoneController {
    /// The point that the elbow or knee points towards.
    pub fn pole(&self) -> Option<Target> {
        self.0.wants.pole
    }

    /// Points the elbow or knee towards `pole`. With none, it keeps as near as it can to where the input has it.
    #[inline]
    pub fn set_pole(&mut self, pole: impl Into<Option<Target>>) -> Result<(), GraphError> {
        self.0.wants.pole = self.0.checked(pole.into())?;
        Ok(())
    }
}

impl PoseModifier for Solver<Limb, Targets> {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        let Some(target) = &self.wants.target else { return };
        let goal = target.goal(pose, &self.world);
        let pole = self.wants.pole.as_ref().map(|pole| pole.goal(pose, &self.world).position);
        self.definition.reach(pose, goal, pole);
    }
}

impl PoseModifier for Solver<Gaze, Targets> {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        let Some(target) = &self.wants.target else { return };
        let goal = target.goal(pose, &self.world);
        self.definition.look_at(pose, goal.position);
    }
}

impl PoseModifier for Solver<Chain, Targets> {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        let Some(target) = &self.wants.target else { return };
        let goal = target.goal(pose, &self.world);
        self.definition.reach(pose, goal);
    }
}
