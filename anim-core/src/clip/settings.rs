use super::set::plain;
use glam::{Mat3, Vec3};

use crate::id::Fingerprint;
use crate::{Axis, ClipError, Joint, RootAxes, Skeleton, Ticks};

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Playback {
    /// Holds its last frame.
    Once,
    /// Starts again. Exactly at the end it still shows its last frame.
    Loop,
    /// Runs back to its start, then forwards again.
    PingPong,
}

/// How a clip's author wants it played, by whatever is given no other instructions.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipSettings {
    /// What it does at its end, unless it has a [`next`](Self::next). By default it loops.
    pub playback: Playback,
    /// Where each lap after the first begins, so that what comes before is played once.
    pub loop_start: Ticks,
    /// The clip to fade to after playing once. Case, spaces and punctuation are ignored, unless they tell clips apart.
    pub next: Option<String>,
    /// Whether it refuses to be faded away from before its end.
    pub is_blocking: bool,
    /// How long a fade into it takes. By default 0.2 s.
    pub blend_duration: Ticks,
    /// The joint whose motion should move the character, not its pose.
    pub root_motion: Option<Joint>,
    /// Which parts of that joint's motion do.
    pub root_axes: RootAxes,
    /// How fast a clip that walks on the spot carries the character, each second.
    pub ground_velocity: Vec3,
    /// What the distance that the clip carries the character is multiplied by.
    pub velocity_scale: f32,
}

impl ClipSettings {
    /// The settings of a clip that says nothing.
    pub const DEFAULT: Self = Self {
        playback: Playback::Loop,
        loop_start: Ticks::ZERO,
        next: None,
        is_blocking: false,
        blend_duration: Ticks::frames(1, 5),
        root_motion: None,
        root_axes: RootAxes::GROUND,
        ground_velocity: Vec3::ZERO,
        velocity_scale: 1.0,
    };

    /// What the clip does at its end, with [`next`](Self::next) taken into account.
    pub fn ending(&self) -> Playback {
        if self.next.is_some() { Playback::Once } else { self.playback }
    }

    /// Whether [`next`](Self::next) could mean a clip of this name.
    pub fn leads_to(&self, name: &str) -> bool {
        self.next.as_ref().is_some_and(|next| plain(next).eq(plain(name)))
    }

    /// For a clip whose directions go through `turn`, which only swaps and negates coordinates, and whose lengths are
    /// multiplied by `factor`.
    pub(crate) fn change_space(&mut self, turn: Mat3, factor: f32) {
        let Self { root_motion, root_axes, ground_velocity, .. } = self;
        *ground_velocity = turn * *ground_velocity * factor;
        if root_motion.is_some() {
            root_axes.along = (turn * Vec3::from(root_axes.along)).cmpne(Vec3::ZERO);
            let turned = |old: Axis| Axis::ALL.into_iter().find(|new| new.vector() == turn * old.vector());
            root_axes.yaw = root_axes.yaw.and_then(turned);
        }
    }

    pub(super) fn check(&self, clip: &str, duration: Ticks, skeleton: &Skeleton) -> Result<(), ClipError> {
        let fault = if self.loop_start != Ticks::ZERO && !(Ticks::ZERO..duration).contains(&self.loop_start) {
            format!("its loop starts at {}, which is not within its {duration}", self.loop_start)
        } else if self.blend_duration < Ticks::ZERO {
            format!("its blend duration of {} is negative", self.blend_duration)
        } else if !self.velocity_scale.is_finite() {
            format!("its velocity scale of {} is not finite", self.velocity_scale)
        } else if !self.ground_velocity.is_finite() {
            format!("its ground velocity of {} is not finite", self.ground_velocity)
        } else if self.root_motion.is_some_and(|joint| joint.index() >= skeleton.joints().len()) {
            "its root motion is on a joint that the skeleton does not have".into()
        } else {
            return Ok(());
        };
        Err(ClipError::Settings { clip: clip.into(), fault })
    }

    pub(super) fn add_to(&self, fingerprint: &mut Fingerprint) {
        let Self {
            playback,
            loop_start,
            next,
            is_blocking,
            blend_duration,
            root_motion,
            root_axes,
            ground_velocity,
            velocity_scale,
        } = self;
        fingerprint.value([*playback as u8, u8::from(*is_blocking), u8::from(next.is_some())]);
        fingerprint.value(*loop_start).value(*blend_duration).slice(root_motion.as_slice()).value(*velocity_scale);
        fingerprint
            .value([root_axes.along.bitmask(), root_axes.yaw.map_or(u32::MAX, |axis| axis as u32)])
            .value(*ground_velocity);
        fingerprint.slice(next.as_deref().unwrap_or_default().as_bytes());
    }
}

impl Default for ClipSettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}
