//! Where a clip takes its character.

use glam::{DQuat, DVec3, Quat, Vec3};

use crate::time::evenly_to;
use crate::{Clip, Compose, Joint, JointMatrix, Kernels, Keyable, Motion, Pose, PoseKind, Skeleton, Ticks, Transform};

/// Keys at 24, 30, 40, 60 and 120 Hz all fall on this grid.
const SPACING: Ticks = Ticks::frames(1, 120);
/// Over an hour at that spacing. Longer clips get a wider one.
const MOST_INTERVALS: i64 = 1 << 19;

/// At least two evenly spaced times from zero to `duration`, close enough to follow a joint by.
pub(crate) fn even_times(duration: Ticks) -> impl Iterator<Item = Ticks> {
    let ticks = duration.count().max(1);
    evenly_to(Ticks::new(ticks), ((ticks - 1) / SPACING.count() + 1).min(MOST_INTERVALS) as u64)
}

/// The part of a root joint's path that moves the character, at evenly spaced times.
///
/// The pose is given back exactly what this takes from it, so the spacing limits only how the two share the motion.
#[derive(Debug)]
pub(crate) struct Travel {
    joint: Joint,
    /// Where the joint is at time zero, which is what the character turns about.
    pivot: DVec3,
    intervals_per_tick: f64,
    places: Box<[(Vec3, Quat)]>,
}

impl Travel {
    pub(super) fn of(clip: &Clip) -> Option<Box<Self>> {
        let (joint, axes) =
            (clip.settings().root_motion.filter(|_| clip.kind() == PoseKind::Whole)?, clip.settings().root_axes);
        let mut lineage: Vec<_> = clip.skeleton().lineage(joint).collect();
        lineage.reverse();
        let (kernels, mut pose) = (Kernels::detect(), Pose::default());
        let mut place_at = |time| {
            kernels.sample(clip, time, &mut pose);
            let model = lineage.iter().fold(JointMatrix::IDENTITY, |above, &it| above * pose.local(it).to_matrix());
            (
                model.translation(),
                lineage.iter().fold(Quat::IDENTITY, |above, &it| above.after(pose.local(it).rotation)),
            )
        };
        let (pivot, facing) = place_at(Ticks::ZERO);
        let mut heading = Quat::IDENTITY;
        let place = |time| {
            let (position, rotation) = place_at(time);
            heading = axes
                .yaw
                .and_then(|up| twist(rotation.after(facing.conjugate()), up.vector(), heading))
                .unwrap_or(heading);
            let shift = Vec3::select(axes.along, position - pivot, Vec3::ZERO);
            (if shift.is_finite() { shift } else { Vec3::ZERO }, heading)
        };
        let places: Box<[_]> = even_times(clip.duration()).map(place).collect();
        Some(Box::new(Self {
            joint,
            pivot: if pivot.is_finite() { pivot.as_dvec3() } else { DVec3::ZERO },
            intervals_per_tick: (places.len() - 1) as f64 / clip.duration().count().max(1) as f64,
            places,
        }))
    }

    /// From the clip's start to `time`.
    #[inline]
    fn at(&self, time: Ticks) -> Motion {
        let position = time.count().max(0) as f64 * self.intervals_per_tick;
        let row = (position as usize).min(self.places.len() - 2);
        let (fraction, (from, to)) = ((position - row as f64).min(1.0), (self.places[row], self.places[row + 1]));
        let shift = from.0.as_dvec3().lerp(to.0.as_dvec3(), fraction);
        if (from.1, to.1) == (Quat::IDENTITY, Quat::IDENTITY) {
            return Motion { translation: shift, rotation: DQuat::IDENTITY };
        }
        let rotation = (from.1.as_dquat() * (1.0 - fraction) + to.1.as_dquat() * fraction).normalize();
        Motion { translation: self.pivot + shift - rotation * self.pivot, rotation }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.places)
    }
}

/// The part of `rotation` about `up`, with the sign that is nearer `before`. Upside down, there is none to speak of.
fn twist(rotation: Quat, up: Vec3, before: Quat) -> Option<Quat> {
    let twist = Quat::from_vec4((up * rotation.xyz().dot(up)).extend(rotation.w)).as_dquat();
    let sign = 1.0_f64.copysign(twist.dot(before.as_dquat()));
    (twist.length_squared() > 0.01).then(|| (twist * sign).normalize().as_quat())
}

impl Clip {
    /// Whether its [settings](Self::settings) have it move the character.
    #[inline]
    pub fn travels(&self) -> bool {
        self.travel.is_some() || (self.settings().ground_velocity != Vec3::ZERO && self.kind() == PoseKind::Whole)
    }

    /// How the character moves as the clip goes straight from one of its times to another, in either direction.
    #[inline]
    pub fn motion(&self, from: Ticks, to: Ticks) -> Motion {
        let settings = self.settings();
        let at = |time: Ticks| {
            let Motion { translation, rotation } = self.travel.as_ref().map_or(Motion::NONE, |travel| travel.at(time));
            let translation = translation + settings.ground_velocity.as_dvec3() * time.seconds();
            Motion { translation: translation * f64::from(settings.velocity_scale), rotation }
        };
        at(from).inverse().then(at(to))
    }
}

/// What takes out of a clip's poses the part of its root joint's movement that [`Clip::motion`] gives the character.
#[derive(Clone, Copy, Debug)]
pub struct RootPin<'a> {
    travel: &'a Travel,
    skeleton: &'a Skeleton,
}

impl<'a> RootPin<'a> {
    /// That of `clip`, if it has root motion.
    #[inline]
    pub fn of(clip: &'a Clip) -> Option<Self> {
        clip.travel.as_deref().map(|travel| Self { travel, skeleton: clip.skeleton() })
    }

    /// The joint that it moves at `time`, and the move in model space.
    #[inline]
    pub fn at(self, time: Ticks) -> (Joint, Motion) {
        (self.travel.joint, self.travel.at(time).inverse())
    }

    /// Pins `pose`, which is the clip's at `time`.
    pub fn apply(self, time: Ticks, pose: &mut Pose) {
        let (joint, local) = self.pinned(time, |joint| pose.local(joint));
        pose.set_local(joint, local);
    }

    /// The joint that it moves and its new local transform, given each joint's at `time`.
    #[inline]
    pub(crate) fn pinned(self, time: Ticks, local_of: impl Fn(Joint) -> Transform) -> (Joint, Transform) {
        let (joint, back) = self.at(time);
        let local = local_of(joint);
        let Some(parent) = self.skeleton.parent(joint) else {
            let translation = (back.translation + back.rotation * local.translation.as_dvec3()).as_vec3();
            return (joint, Transform { translation, rotation: back.rotation().after(local.rotation), ..local });
        };
        let lineage = self.skeleton.lineage(parent);
        let above = lineage.fold(JointMatrix::IDENTITY, |below, it| local_of(it).to_matrix() * below);
        let Some(into_parent) = above.inverse() else { return (joint, local) };
        let position = above.transform_point(local.translation).as_dvec3();
        let translation = into_parent.transform_point((back.translation + back.rotation * position).as_vec3());
        let rotation = into_parent.turn_seen_through(back.rotation()).after(local.rotation);
        (joint, Transform { translation, rotation: rotation.normalized(), ..local })
    }
}
