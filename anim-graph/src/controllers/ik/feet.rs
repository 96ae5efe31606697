use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::internal::{hash_floats, require};
use anim_core::{Feet, Ground, IkError, IntoTicks, PoseEditor, Skeleton, Ticks};

use super::{Solver, Wants, World, ik_controller};
use crate::{AnyHandle, GraphError, PoseModifier, Step, Unwired};

/// A foot this near to where it is easing to has arrived, so that a character at rest is not evaluated again.
const ARRIVED: f32 = 1e-4;

ik_controller! {
    /// Its input's pose, standing on the ground that the engine has found beneath each foot.
    ///
    /// [`Evaluator::foot_probes`](crate::Evaluator::foot_probes) says where to look for it.
    FeetController(feet: Feet, Footings), Channels::ROTATION | Channels::TRANSLATION
}

#[derive(Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Footings {
    /// None for a foot that has never been told of its ground.
    feet: Vec<Option<Footing>>,
    easing: Ticks,
}

/// The ground of one foot, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Footing {
    sample: Option<Ground>,
    /// It follows the samples. Those of one plane all keep it on that plane, so a slope causes no lag.
    eased: Ground,
    /// How far the foot is on that ground, and not on the floor of its clip.
    hold: f32,
}

impl FeetController {
    /// The pose of `input`, which is on `skeleton`, until it is [told of the ground](Self::set_ground).
    pub fn new(input: impl Into<AnyHandle>, skeleton: &Arc<Skeleton>, feet: &Arc<Feet>) -> Unwired<Self> {
        let footings = Footings { feet: vec![None; feet.ankles().len()], easing: Ticks::frames(1, 25) };
        Self::wanting(input.into(), skeleton, feet, footings)
    }

    /// Gives the ground beneath foot number `foot`, or none if it is in the air. This is in world space, which is
    /// model space until [`set_world`](Self::set_world) says otherwise.
    ///
    /// A foot takes its first sample at once, and [eases](Self::set_easing) to later ones as the graph advances.
    #[inline]
    pub fn set_ground(&mut self, foot: usize, ground: impl Into<Option<Ground>>) -> Result<(), GraphError> {
        let sample = ground.into().map(checked).transpose()?;
        let Footings { feet, easing } = &mut self.0.wants;
        let count = feet.len();
        match feet.get_mut(foot).ok_or(IkError::UnknownFoot { foot, count })? {
            Some(footing) if *easing > Ticks::ZERO => {
                footing.sample = sample;
                footing.eased = sample.filter(|_| footing.hold == 0.0).unwrap_or(footing.eased);
            }
            footing => *footing = Some(Footing::settled(sample)),
        }
        Ok(())
    }

    /// The time in which a foot goes 63% of the way to a new ground.
    pub fn easing(&self) -> Ticks {
        self.0.wants.easing
    }

    /// Keeps the ground that an earlier version of it had beneath each ankle.
    #[cfg(feature = "graph-files")]
    pub(crate) fn take_over(&mut self, old: &Self) {
        let footing = |ankle| old.0.wants.feet[old.feet().ankles().position(|it| it == ankle)?];
        self.0.wants.feet = self.feet().ankles().map(footing).collect();
    }

    /// Sets the time in which a foot goes 63% of the way to a new ground, such as the next stair: 0.04 s by default.
    pub fn set_easing(&mut self, time: impl IntoTicks) -> Result<(), GraphError> {
        let time = time.into_ticks()?;
        check_easing(time)?;
        self.0.wants.easing = time;
        Ok(())
    }

    /// Puts every foot on its latest ground at once, as after a teleport.
    pub fn settle(&mut self) {
        self.0.wants.feet.iter_mut().flatten().for_each(|footing| *footing = Footing::settled(footing.sample));
    }
}

impl Footing {
    fn settled(sample: Option<Ground>) -> Self {
        let eased = sample.unwrap_or(Ground { point: Vec3::ZERO, normal: Vec3::Y });
        Self { sample, eased, hold: sample.map_or(0.0, |_| 1.0) }
    }

    /// Leaves the share `left` of the way to its sample.
    fn ease(&mut self, left: f32) {
        let towards = |from: Vec3, to: Vec3| {
            let gap = (from - to) * left;
            if gap.abs().max_element() < ARRIVED || !gap.is_finite() { to } else { to + gap }
        };
        if let Some(Ground { point, normal }) = self.sample {
            self.eased = Ground { point: towards(self.eased.point, point), normal: towards(self.eased.normal, normal) };
        }
        self.hold = towards(Vec3::splat(self.hold), self.sample.map_or(Vec3::ZERO, |_| Vec3::ONE)).x;
    }

    #[inline]
    fn in_model(&self, world: &World, up: Vec3) -> Option<Ground> {
        let point = world.to_model.transform_point(self.eased.point);
        let normal = Vec3::from_array(world.from_model.axes().map(|axis| axis.dot(self.eased.normal)));
        match self.hold {
            1.0.. => Some(Ground { point, normal }),
            ..=0.0 => None,
            hold => Some(Ground {
                point: point - up * (point.dot(up) * (1.0 - hold)),
                normal: up.lerp(normal.normalize_or(up), hold),
            }),
        }
    }
}

impl Hash for Footing {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.sample.is_some(), self.hold.to_bits()).hash(hasher);
        for Ground { point, normal } in self.sample.iter().chain([&self.eased]) {
            hash_floats([point.to_array(), normal.to_array()].as_flattened(), hasher);
        }
    }
}

impl Clone for Footings {
    fn clone(&self) -> Self {
        Self { feet: self.feet.clone(), easing: self.easing }
    }

    fn clone_from(&mut self, source: &Self) {
        self.feet.clone_from(&source.feet);
        self.easing = source.easing;
    }
}

impl Wants for Footings {
    fn is_set(&self) -> bool {
        self.feet.iter().flatten().any(|footing| footing.hold > 0.0)
    }

    fn heap_bytes(&self) -> usize {
        self.feet.capacity() * size_of::<Option<Footing>>()
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        if step.duration() > Ticks::ZERO {
            let left = libm::expf(-(step.duration().count() as f32) / self.easing.count() as f32);
            for footing in self.feet.iter_mut().flatten() {
                let before = *footing;
                footing.ease(left);
                if *footing != before {
                    step.mark_changed();
                }
            }
        }
    }
}

impl Solver<Feet, Footings> {
    fn check_wants(&self) -> Result<(), IkError> {
        require(self.wants.feet.len() == self.definition.ankles().len(), "the grounds", "one for each foot")?;
        for Footing { sample, eased, hold } in self.wants.feet.iter().flatten() {
            sample.map(checked).transpose()?;
            let is_finite = eased.point.is_finite() && eased.normal.is_finite();
            require(is_finite && (0.0..=1.0).contains(hold), "a foot's ground", "finite")?;
        }
        check_easing(self.wants.easing)
    }
}

impl PoseModifier for Solver<Feet, Footings> {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        self.definition.place(pose, |foot| self.wants.feet[foot].as_ref()?.in_model(&self.world, self.definition.up()));
    }
}

/// `ground` with a normal of unit length.
#[inline]
fn checked(Ground { point, normal }: Ground) -> Result<Ground, IkError> {
    require(point.is_finite(), "the ground's point", "finite")?;
    let normal =
        normal.try_normalize().ok_or(IkError::Value { name: "the ground's normal", rule: "finite and not zero" })?;
    Ok(Ground { point, normal })
}

fn check_easing(time: Ticks) -> Result<(), IkError> {
    require(time >= Ticks::ZERO, "the feet's easing", "0 s or more")
}
