//! What a clip's feet tell of it: when they land, and how fast it goes.

mod footfalls;
mod slide;
mod trace;

use std::sync::Arc;

use glam::Vec3;

use crate::{Axis, Clip, ClipError, ClipSettings, Joint, Marker, RootAxes, Skeleton, Ticks};
use trace::Trace;

/// Why joints cannot serve as a character's feet.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum GaitError {
    #[error("{count} feet were given, but a character has from 2 to 256")]
    Count { count: usize },
    #[error("the feet do not hang from one joint")]
    Unjoined,
}

/// Measures a character's clips by its feet. The ground is taken to be level.
#[derive(Clone, Debug)]
pub struct GaitMeter {
    skeleton: Arc<Skeleton>,
    /// Each foot's ankle and ball, which are the same joint if it has no toes.
    soles: Vec<[Joint; 2]>,
    /// The lowest joint that all the feet hang from.
    hips: Joint,
    up: Axis,
    /// What thresholds are in proportion to, so that units do not matter.
    leg_length: f32,
}

/// What [`GaitMeter::measure`] finds in a clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// A [footfall](Marker::footfall) for each landing, by time, with its [mid-stance](Marker::mid_stance). They are
    /// named `footfall.L` and `footfall.R`, then `footfall.L2` and so on for further pairs of feet.
    pub footfalls: Vec<Marker>,
    /// How far the character goes each second, on average, before any velocity scale.
    pub velocity: Vec3,
    /// The joint that takes it there, or none if the clip stays on the spot.
    pub root: Option<Joint>,
}

impl GaitMeter {
    /// A meter for these ankle joints, in pairs with the left first. The first child of each is the ball of the foot.
    pub fn new(skeleton: &Arc<Skeleton>, ankles: &[Joint], up: Axis) -> Result<Self, GaitError> {
        if !(2..=256).contains(&ankles.len()) {
            return Err(GaitError::Count { count: ankles.len() });
        }
        let hips = ankles.iter().try_fold(ankles[0], |hips, &ankle| skeleton.common_ancestor(hips, ankle));
        let hips = hips.ok_or(GaitError::Unjoined)?;
        let rest = skeleton.model_matrices(skeleton.rest());
        let reach = |top: Joint| rest[top.index()].translation().distance(rest[ankles[0].index()].translation());
        // A rig made for IK hangs its feet from the root, beside the pelvis.
        let leg_length = skeleton.children(hips).map(reach).fold(reach(hips), f32::max);
        let soles = ankles.iter().map(|&ankle| [ankle, skeleton.children(ankle).next().unwrap_or(ankle)]).collect();
        Ok(Self { skeleton: skeleton.clone(), soles, hips, up, leg_length })
    }

    /// Finds a clip's footfalls and its velocity: that of its root if it travels, and else that of the ground under
    /// its planted feet. A clip that takes no step and does not travel, such as an idle, has neither.
    ///
    /// # Panics
    /// If `clip` is of another skeleton.
    pub fn measure(&self, clip: &Clip) -> Gait {
        assert_eq!(clip.skeleton().id(), self.skeleton.id(), "the clip is of another skeleton");
        let Some(trace) = Trace::of(self, clip) else { return Gait::default() };
        let on_the_spot = trace.ground_velocity();
        let travel = trace.travel().filter(|(_, velocity)| velocity.length() > on_the_spot.length());
        let ground = if travel.is_some() { Vec3::ZERO } else { on_the_spot };
        let footfalls = trace.footfalls(ground);
        let velocity = if footfalls.is_empty() { Vec3::ZERO } else { ground };
        Gait { footfalls, velocity: travel.map_or(velocity, |it| it.1), root: travel.map(|it| it.0) }
    }

    /// The clip made ready to keep in step with others and to move its character, by what [`measure`](Self::measure)
    /// finds. The two share their keys.
    ///
    /// It gains footfalls, and a ground velocity if it walks on the spot or root motion if it travels. Any of these
    /// that it already has are kept, and its own footfalls gain a [mid-stance](Marker::mid_stance).
    ///
    /// # Panics
    /// If `clip` is of another skeleton.
    pub fn annotate(&self, clip: &Clip) -> Result<Arc<Clip>, ClipError> {
        let Gait { footfalls, velocity, root } = self.measure(clip);
        let mut markers: Vec<_> = clip.markers().map(|marker| with_stance(marker, &footfalls, clip)).collect();
        if markers.iter().all(|marker| marker.foot().is_none()) {
            markers.extend(footfalls);
        }
        let mut settings = clip.settings().clone();
        if root.is_none() && settings.ground_velocity == Vec3::ZERO {
            settings.ground_velocity = velocity;
        } else if root.is_some() && !clip.travels() {
            let level = RootAxes { along: self.up.vector().cmpeq(Vec3::ZERO), yaw: Some(self.up) };
            let root_axes = if settings.root_axes == RootAxes::GROUND { level } else { settings.root_axes };
            settings = ClipSettings { root_motion: root, root_axes, ..settings };
        }
        clip.with_markers(markers)?.with_settings(settings)
    }

    fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up.vector() * self.height(vector)
    }

    fn height(&self, point: Vec3) -> f32 {
        point.dot(self.up.vector())
    }
}

/// An author's own marker, with the nearest mid-stance of its foot if it is a footfall that has none.
fn with_stance(marker: &Marker, found: &[Marker], clip: &Clip) -> Marker {
    let of_foot = found.iter().filter(|fall| fall.foot() == marker.foot() && marker.mid_stance().is_none());
    let middles = of_foot.filter_map(|fall| Some(fall.start + fall.mid_stance()? - marker.start));
    let laps = middles.flat_map(|delay| [delay, delay - clip.loop_length(), delay + clip.loop_length()]);
    let nearest: Option<Ticks> = laps.min_by_key(|delay| delay.count().abs());
    nearest.map_or_else(|| marker.clone(), |delay| marker.clone().with_mid_stance(delay))
}
