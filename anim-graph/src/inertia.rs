//! Inertialization: what the old motion differed from the new one by, dying away.

use std::hash::{Hash, Hasher};

use anim_core::glam::{Quat, Vec3};
use anim_core::{Compose, Keyable, Pose, PoseKind, Skeleton, Ticks, Transform};

use crate::duplicate::Permit;
use crate::{Controller, Duplicate, PoseController, Recorder, Signature, Slot, WiringError};

/// Speeds are measured over this long, which is short beside a frame and long beside rounding.
pub(crate) const GLANCE: Ticks = Ticks::frames(1, 1200);
/// The most that u(1 − u)² comes to.
const PEAK: f32 = 4.0 / 27.0;
/// An additive rotation takes the shorter arc, so it must stay under half a turn.
const MOST_DRIFT: f32 = 3.0;
const LEAST_SCALE: f32 = 1e-4;

/// The two terms of a Hermite curve that ends at rest, each as an additive pose.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Inertia {
    offset: PoseController,
    /// How far the difference in speed carries the pose, at its farthest.
    drift: PoseController,
    elapsed: Ticks,
    length: Ticks,
}

impl Inertia {
    pub(crate) fn new(skeleton: &std::sync::Arc<Skeleton>) -> Self {
        let [offset, drift] = [(); 2].map(|()| PoseController::blank(skeleton, PoseKind::Additive));
        Self { offset, drift, elapsed: Ticks::ZERO, length: Ticks::ZERO }
    }

    pub(crate) fn check(&self, signature: Signature<'_>) -> Result<(), WiringError> {
        [&self.offset, &self.drift]
            .into_iter()
            .try_for_each(|it| signature.expect_asset("easing", it.pose().skeleton_id()))
    }

    #[inline]
    pub(crate) fn time_left(&self) -> Ticks {
        if self.length > Ticks::ZERO { self.length - self.elapsed } else { Ticks::ZERO }
    }

    pub(crate) fn stop(&mut self) {
        self.length = Ticks::ZERO;
    }

    #[inline]
    pub(crate) fn shift(&mut self, time: Ticks) {
        self.elapsed = self.elapsed + time;
    }

    /// Keeps the old pose as it is now and as it was a [`GLANCE`] ago, for [`start`](Self::start).
    pub(crate) fn remember(&mut self, [now, before]: &[Pose; 2]) {
        self.stop();
        self.offset.pose_mut().clone_from(now);
        self.drift.pose_mut().clone_from(before);
    }

    /// Starts, given the new pose as it is now and as it will be after a [`GLANCE`].
    pub(crate) fn start(&mut self, skeleton: &Skeleton, [new, soon]: &[Pose; 2], length: Ticks) {
        (self.elapsed, self.length) = (Ticks::ZERO, length);
        let gain = (length.seconds() / GLANCE.seconds()) as f32 * PEAK;
        let (offset, drift) = (self.offset.pose_mut(), self.drift.pose_mut());
        for joint in skeleton.joints() {
            let (old, before, new, soon) =
                (offset.local(joint), drift.local(joint), new.local(joint), soon.local(joint));
            // Loading would otherwise normalise it, and so change the state.
            let turn = new.rotation.conjugate().after(old.rotation).normalized();
            let spin = spin(before.rotation.conjugate().after(old.rotation))
                - spin(turn.conjugate().after(new.rotation.conjugate().after(soon.rotation)).after(turn));
            let stretch = ratio(old.scale, new.scale);
            let growth = (old.scale - before.scale) - stretch * (soon.scale - new.scale);
            let speed = (old.translation - before.translation) - (soon.translation - new.translation);
            let gap = Transform { translation: old.translation - new.translation, rotation: turn, scale: stretch };
            let (rotation, scale) = (rotation_by(spin * gain), ratio(old.scale + growth * gain, old.scale));
            let finite = |transform: Transform| if transform.is_finite() { transform } else { Transform::IDENTITY };
            offset.set_local(joint, finite(gap));
            drift.set_local(joint, finite(Transform { translation: speed * gain, rotation, scale }));
        }
        let curves = offset.curves_mut().iter_mut().zip(drift.curves_mut()).zip(new.curves().iter().zip(soon.curves()));
        for ((old, before), (new, soon)) in curves {
            (*old, *before) = (*old - new, ((*old - *before) - (soon - new)) * gain);
        }
    }

    pub(crate) fn record<'a>(&'a self, pose: Slot, plan: &mut Recorder<'a, '_>) -> Slot {
        let done = (self.elapsed.count().max(0) as f64 / self.length.count() as f64) as f32;
        let left = (1.0 - done) * (1.0 - done);
        [(&self.offset, left * (1.0 + 2.0 * done)), (&self.drift, left * done / PEAK)].into_iter().fold(
            pose,
            |pose, (term, weight)| {
                let term = term.record(plan);
                plan.add(pose, term, weight.min(1.0), None)
            },
        )
    }

    pub(crate) fn duplicate(&self, permit: Permit) -> Self {
        Self { offset: self.offset.duplicate(permit), drift: self.drift.duplicate(permit), ..*self }
    }

    pub(crate) fn restore(&mut self, source: &Self, permit: Permit) {
        self.offset.restore(&source.offset, permit);
        self.drift.restore(&source.drift, permit);
        (self.elapsed, self.length) = (source.elapsed, source.length);
    }

    pub(crate) fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.elapsed, self.length).hash(&mut hasher);
        self.offset.hash_state(hasher);
        self.drift.hash_state(hasher);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.offset.heap_bytes() + self.drift.heap_bytes()
    }
}

/// A small rotation's axis times its angle.
fn spin(rotation: Quat) -> Vec3 {
    rotation.xyz() * 2.0_f32.copysign(rotation.w)
}

fn rotation_by(spin: Vec3) -> Quat {
    let (sine, cosine) = libm::sincosf(spin.length().min(MOST_DRIFT) / 2.0);
    Quat::from_vec4((spin.normalize_or_zero() * sine).extend(cosine))
}

fn ratio(scale: Vec3, unit: Vec3) -> Vec3 {
    Vec3::select(unit.abs().cmplt(Vec3::splat(LEAST_SCALE)), Vec3::ONE, scale / unit)
}
