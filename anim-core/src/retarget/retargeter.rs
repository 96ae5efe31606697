use glam::{DMat3, DVec3, Quat, Vec3};

use super::align::Alignment;
use super::body::{Body, Landmarks, Leg};
use super::keys::{Column, Frames, check_fits, is_stepped};
use super::landmarks;
use super::link::Link;
use super::names::{Role, match_curves, swap_sides};
use super::posture::{Posture, nearest_axis};
use super::stride::Stride;
use crate::{Channel, Curve, Joint, JointMap, Marker, PoseKind, RawClip, RawModel, RetargetError, Rig, Ticks};

/// The scale of a motion stays within this factor of the ratio of the legs, so that knees bend much as they did.
const LEG_MISMATCH: f64 = 1.25;

/// Remakes a motion's clips for a model with another hierarchy, other proportions, joint axes or rest pose.
///
/// Each mapped bone points where the motion's does. The hips travel in proportion to their height, bones keep their
/// lengths, and feet that are planted in the motion stay planted on the model's ground.
///
/// ```
/// use anim_core::{Clip, JointMap, Retargeter};
///
/// # let (capture, hero) = (anim_core::raw_mannequin(), anim_core::mannequin());
/// let map = JointMap::guess(&capture.skeleton, hero.skeleton());
/// let walk = Retargeter::new(&capture, &hero, &map)?.retarget(&capture.clips[0])?;
/// let walk = Clip::bake(&walk, hero.tolerance())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Retargeter<'a> {
    map: JointMap,
    pub(super) curves: Vec<Option<Curve>>,
    is_mirrored: bool,
    pub(super) from: Body<'a>,
    pub(super) to: Body<'a>,
    /// From the motion's directions to the model's. It only swaps and negates coordinates.
    pub(super) turn: DMat3,
    /// From the motion's lengths to the model's.
    pub(super) ratio: f64,
    /// The model's joint that travels.
    pub(super) hips: Joint,
    /// Each leg of the motion, with the model's.
    pub(super) legs: Vec<(Leg, Leg)>,
    /// The way that each knee points, in its thigh's axes.
    pub(super) knee_directions: Vec<DVec3>,
    /// By the model's joints.
    links: Vec<Option<Link>>,
}

impl<'a> Retargeter<'a> {
    /// The most frames times joints that one clip can have. An hour at 120 Hz fits 115 joints.
    pub const KEY_LIMIT: u64 = 50_000_000;

    /// Compares the two rigs. Unless the motion stands on the ground at rest, its clips show where the ground is.
    pub fn new(motion: &'a RawModel, model: impl Into<Rig<'a>>, map: &JointMap) -> Result<Self, RetargetError> {
        Self::build(motion, model.into(), map, None)
    }

    /// The same, with left and right exchanged. The model can be the motion's own.
    ///
    /// Curves and markers that are named for a side change sides too.
    pub fn mirroring(motion: &'a RawModel, model: impl Into<Rig<'a>>, map: &JointMap) -> Result<Self, RetargetError> {
        let (rest, twins) = (Posture::at_rest(&motion.skeleton), super::names::counterparts(&motion.skeleton));
        let gaps = motion
            .skeleton
            .joints()
            .filter_map(|joint| Some(rest.position(joint) - rest.position(twins[joint.index()]?)));
        let sideways = nearest_axis(gaps.map(DVec3::abs).sum()).ok_or(RetargetError::NoSides)?;
        Self::build(motion, model.into(), map, Some(sideways))
    }

    fn build(
        motion: &'a RawModel,
        model: Rig<'a>,
        map: &JointMap,
        mirror: Option<DVec3>,
    ) -> Result<Self, RetargetError> {
        if (map.motion.id(), map.model.id()) != (motion.skeleton.id(), model.skeleton.id()) {
            return Err(RetargetError::ForeignMap);
        }
        motion.clips.iter().try_for_each(|clip| check_fits(clip, &motion.skeleton))?;
        let humanoid = landmarks::humanoid(map);
        let map = if mirror.is_some() { map.mirrored() } else { map.clone() };
        let legs: Vec<_> =
            Leg::all(model, &humanoid, &map).into_iter().filter_map(|leg| Some((leg.driver(&map)?, leg))).collect();
        let (from_legs, to_legs): (Vec<_>, Vec<_>) = legs.iter().copied().unzip();
        let (from_hips, hips) = landmarks::hips(&map, &humanoid, &to_legs).ok_or(RetargetError::EmptyMap)?;

        let (rig, head) = (Rig::from(motion), humanoid.joint(Role::Head).and_then(|head| map.driver(head)));
        let clips: Vec<_> = motion.clips.iter().filter(|clip| clip.kind == PoseKind::Whole).collect();
        let from = Body::new(rig, &Landmarks { hips: from_hips, head, legs: from_legs }, &clips);
        let to = Body::new(model, &Landmarks { hips, head: None, legs: to_legs.clone() }, &[]);
        let turn = match from.axes().zip(to.axes()) {
            // A mirrored map has exchanged the legs already. Front must stay front.
            Some((from, to)) => to * flip(mirror.map(|_| DVec3::Z)) * from.transpose(),
            None => rig.turn_to(&model).unwrap_or(turn_between_axes(from.up, to.up)) * flip(mirror),
        };
        let ratio = ratio(&from, &to, &map).or(rig.scale_to(&model)).unwrap_or(1.0);
        let turns =
            Alignment { map: &map, from: &from, to: &to, turn, humanoid: &humanoid, hips, legs: &to_legs }.turns();

        let rename = if mirror.is_some() { swap_sides } else { str::to_owned };
        let mut retargeter = Self {
            curves: match_curves(&map.motion, &map.model, rename),
            knee_directions: to_legs.iter().map(|leg| to.knee_direction(leg)).collect(),
            is_mirrored: mirror.is_some(),
            links: Vec::new(),
            map,
            from,
            to,
            turn,
            ratio,
            hips,
            legs,
        };
        retargeter.links = Link::all(&retargeter, &retargeter.map, &turns);
        Ok(retargeter)
    }

    /// What the motion's distances are multiplied by.
    pub fn scale(&self) -> f32 {
        self.ratio as f32
    }

    /// How many feet it keeps planted: none, if it found no legs among the mapped joints.
    pub fn feet(&self) -> usize {
        self.legs.len()
    }

    /// One of the motion's clips, for the model. It has a key for each frame, and at least 30 a second.
    ///
    /// Curves go by name. Markers and settings are kept.
    pub fn retarget(&self, clip: &RawClip) -> Result<RawClip, RetargetError> {
        check_fits(clip, &self.map.motion)?;
        if self.map.is_identity() && !self.is_mirrored {
            return Ok(clip.clone());
        }
        if clip.kind == PoseKind::Additive {
            return Err(RetargetError::Additive { clip: clip.name.clone() });
        }
        let mut channels = self.joint_channels(clip)?;
        channels.extend(super::copy::curve_channels(clip, &self.curves));
        let mut retargeted = super::copy::with_channels(clip, channels, |root| {
            self.map.pairs().find(|&(from, _)| from == root).map_or(Some(self.hips), |(_, to)| Some(to))
        });
        retargeted.settings.change_space(self.turn.as_mat3(), self.scale());
        if self.is_mirrored {
            retargeted.markers.iter_mut().for_each(mirror);
        }
        Ok(retargeted)
    }

    /// Where a point of the motion's space is in the model's.
    pub(super) fn carry(&self, point: DVec3) -> DVec3 {
        self.to.anchor + self.turn * (point - self.from.anchor) * self.ratio
    }

    fn joint_channels(&self, clip: &RawClip) -> Result<Vec<Channel>, RetargetError> {
        let (motion, model) = (&self.map.motion, &self.map.model);
        let frames = Frames::of(clip).limited(clip, motion.joints().len().max(model.joints().len()))?;
        let mut strides = vec![Stride::default(); self.legs.len()];
        if !strides.is_empty() && self.loops(clip) {
            self.perform(clip, frames, &mut strides, |_| {});
            strides = strides.iter().map(Stride::closed).collect();
        }
        let new = |joint| (joint, Column::<Quat>::new(), Column::<Vec3>::new(), Column::<Vec3>::new());
        let mut columns: Vec<_> =
            self.map.pairs().map(|(_, joint)| joint).chain(self.unmapped_toes()).map(new).collect();
        self.perform(clip, frames, &mut strides, |pose| {
            for (joint, rotations, translations, scales) in &mut columns {
                let local = pose.locals[Joint::index(*joint)];
                rotations.push(local.rotation);
                translations.push(local.translation);
                scales.push(local.scale);
            }
        });

        let (times, is_stepped, mut channels) = (frames.key_times(), is_stepped(clip), Vec::new());
        for (joint, rotations, translations, scales) in columns {
            let rest = model.rest().local(joint);
            let overflow = |error| RetargetError::overflow(clip, model, joint, error);
            let rotation = rotations.track(&times, is_stepped, rest.rotation).map_err(overflow)?;
            let translation = translations.track(&times, is_stepped, rest.translation).map_err(overflow)?;
            let scale = scales.track(&times, is_stepped, rest.scale).map_err(overflow)?;
            channels.extend(Channel::of_joint(joint, rotation, translation, scale));
        }
        Ok(channels)
    }

    fn perform(&self, clip: &RawClip, frames: Frames, strides: &mut [Stride], mut record: impl FnMut(&Posture<'_>)) {
        let (mut motion, mut pose) = (Posture::at_rest(&self.map.motion), Posture::at_rest(&self.map.model));
        for time in frames.times() {
            motion.sample(clip, time);
            self.unmapped_toes().for_each(|toes| pose.locals[toes.index()] = self.to.reference.locals[toes.index()]);
            for (joint, link) in self.map.model.joints().zip(&self.links) {
                link.iter().for_each(|link| link.follow(self, &motion, &mut pose, joint));
                pose.place(joint);
            }
            self.plant_feet(&motion, &mut pose, strides);
            record(&pose);
        }
    }

    /// The only joints that move with nothing to follow.
    fn unmapped_toes(&self) -> impl Iterator<Item = Joint> {
        let toes = (0..self.legs.len()).filter_map(|leg| Some(self.yielding_toes(leg)?.joint));
        toes.filter(|&joint| self.map.driver(joint).is_none())
    }

    /// Whether the motion's legs end as they start, wherever the body has got to.
    fn loops(&self, clip: &RawClip) -> bool {
        let mut posture = Posture::at_rest(&self.map.motion);
        let [first, last] = [Ticks::ZERO, clip.end()].map(|time| {
            posture.sample(clip, time);
            self.legs.iter().map(|(leg, _)| leg.rise(&posture)).collect::<Vec<_>>()
        });
        first.iter().zip(last).all(|(first, last)| first.distance(last) < 0.01 * self.from.leg_length)
    }
}

/// Of the hips' heights, or failing that of the bones' lengths.
fn ratio(from: &Body<'_>, to: &Body<'_>, map: &JointMap) -> Option<f64> {
    let usable = |to: f64, from: f64| Some(to / from).filter(|ratio| to > 0.0 && from > 0.0 && ratio.is_normal());
    let height = |body: &Body<'_>| body.anchor.dot(body.up) - body.ground;
    let heights = usable(height(to), height(from));
    if let Some(legs) = usable(to.leg_length, from.leg_length) {
        return Some(heights.unwrap_or(legs).clamp(legs / LEG_MISMATCH, legs * LEG_MISMATCH));
    }
    let parents = map.mapped_parents();
    let bones = map.pairs().filter_map(|(driver, joint)| {
        let parent = parents[joint.index()]?;
        let length = |body: &Body<'_>, a, b| body.reference.position(a).distance(body.reference.position(b));
        Some(glam::dvec2(length(to, joint, parent), length(from, driver, map.driver(parent)?)))
    });
    let lengths: glam::DVec2 = bones.sum();
    let is_raised = height(to) > 1e-3 * lengths.x && height(from) > 1e-3 * lengths.y;
    heights.filter(|_| is_raised).or(usable(lengths.x, lengths.y))
}

/// Moves a marker to the other side, by its name and by its [foot](Marker::footfall).
fn mirror(marker: &mut Marker) {
    marker.name = swap_sides(&marker.name);
    if let Some(foot) = marker.foot() {
        *marker = marker.clone().with("foot", u32::from(foot ^ 1));
    }
}

/// The shortest turn from one coordinate axis to another, with entries that are exactly 0, 1 or -1.
fn turn_between_axes(from: DVec3, to: DVec3) -> DMat3 {
    DMat3::from_cols_array(&DMat3::from_quat(crate::ik::arc(from, to)).to_cols_array().map(f64::round))
}

/// The reflection along a coordinate axis, or none.
fn flip(axis: Option<DVec3>) -> DMat3 {
    DMat3::from_diagonal(DVec3::ONE - 2.0 * axis.unwrap_or_default().abs())
}
