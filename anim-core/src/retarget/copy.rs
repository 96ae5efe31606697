//! Moving tracks from one file's skeleton to another's, key for key.

use std::convert::identity;

use glam::{DAffine3, DMat3, Quat, Vec3};

use super::likeness::Likeness;
use super::posture::{Posture, proper, scale_mixer};
use crate::{Channel, Compose, Curve, Joint, JointMap, PoseKind, RawClip, RetargetError, Track, TrackError, Transform};

/// Below this, a difference is an exporter's rounding.
const ROUNDING: f32 = 1e-5;

/// A joint's local transform in the model is `before`, times the one in the motion, times `after`.
#[derive(Clone, Copy)]
struct Conversion {
    before: DAffine3,
    after: DMat3,
}

/// The tracks that a clip has for one joint.
#[derive(Clone, Copy, Default)]
struct Tracks<'a> {
    rotation: Option<&'a Track<Quat>>,
    translation: Option<&'a Track<Vec3>>,
    scale: Option<&'a Track<Vec3>>,
}

/// The channels that make the model's joints do what the motion's do in `clip`.
pub(super) fn joint_channels(
    clip: &RawClip,
    map: &JointMap,
    likeness: &Likeness,
) -> Result<Vec<Channel>, RetargetError> {
    let rests = [&map.motion, &map.model].map(|skeleton| Posture::at_rest(skeleton));
    let tracks = tracks_by_joint(clip, &rests[0]);
    let map = &without_scaffolding(map, &rests, &tracks, likeness);
    let (parents, driven) = (map.mapped_parents(), map.driven());
    let from_gaps = gaps(&rests[0], |joint| driven[joint.index()].is_some());
    let to_gaps = gaps(&rests[1], |joint| map.driver(joint).is_some());
    let trunk = map.model.marked(likeness.hips.into_iter().flat_map(|hips| map.model.lineage(hips)));

    let world = likeness.turn * likeness.ratio;
    let mut afters = vec![DMat3::IDENTITY; parents.len()];
    let mut channels = Vec::new();
    for (from, to) in map.pairs() {
        let above = parents[to.index()].map(|parent| afters[parent.index()]);
        let magnification = size(rests[1][to].matrix.matrix3) / size(world * rests[0][from].matrix.matrix3);
        let after = above
            .unwrap_or(likeness.joint_axes.transpose() * if magnification.is_normal() { magnification } else { 1.0 });
        afters[to.index()] = after;
        let between = DAffine3::from_mat3(above.map_or(world, |above| above.inverse()));
        let conversion =
            Conversion { before: to_gaps[to.index()].inverse() * between * from_gaps[from.index()], after };

        let rest = [rests[0].locals[from.index()], rests[1].locals[to.index()]];
        let keeps_bone = !likeness.has_same_proportions && above.is_some() && !trunk[to.index()];
        let conversion = if keeps_bone { conversion.keeping_offset(rest) } else { conversion };
        let unkeyed = (likeness.has_rest && clip.kind == PoseKind::Whole).then_some(rest);
        let converted = conversion.of_kind(clip.kind).channels(to, tracks[from.index()], unkeyed);
        channels.extend(converted.map_err(|error| RetargetError::overflow(clip, &map.model, to, error))?);
    }
    Ok(channels)
}

/// The curve tracks of `clip`, for the curves that they are the `drivers` of.
pub(super) fn curve_channels(clip: &RawClip, drivers: &[Option<Curve>]) -> Vec<Channel> {
    let curves = clip
        .channels
        .iter()
        .filter_map(|channel| if let Channel::Curve(curve, track) = channel { Some((*curve, track)) } else { None });
    let tracks: std::collections::BTreeMap<_, _> = curves.collect();
    let channel = |(index, driver): (usize, &Option<Curve>)| {
        Some(Channel::Curve(Curve(index as u16), (*tracks.get(&(*driver)?)?).clone()))
    };
    drivers.iter().enumerate().filter_map(channel).collect()
}

/// `clip` with other channels, and its root motion on the joint that `root` gives.
pub(super) fn with_channels(clip: &RawClip, channels: Vec<Channel>, root: impl Fn(Joint) -> Option<Joint>) -> RawClip {
    let RawClip { name, kind, duration: _, channels: _, markers, settings } = clip;
    let mut settings = settings.clone();
    settings.root_motion = settings.root_motion.and_then(root);
    RawClip { name: name.clone(), kind: *kind, duration: clip.end(), channels, markers: markers.clone(), settings }
}

fn tracks_by_joint<'a>(clip: &'a RawClip, rest: &Posture<'_>) -> Vec<Tracks<'a>> {
    let mut tracks = vec![Tracks::default(); rest.locals.len()];
    for channel in &clip.channels {
        match channel {
            Channel::Rotation(joint, track) => tracks[joint.index()].rotation = Some(track),
            Channel::Translation(joint, track) => tracks[joint.index()].translation = Some(track),
            Channel::Scale(joint, track) => tracks[joint.index()].scale = Some(track),
            Channel::Curve(..) => {}
        }
    }
    tracks
}

/// The map without the still nodes at the origin, such as `Armature`, in which each exporter hides its units and axes.
fn without_scaffolding(
    map: &JointMap,
    rests: &[Posture<'_>; 2],
    tracks: &[Tracks<'_>],
    likeness: &Likeness,
) -> JointMap {
    let mut map = map.clone();
    let Some(hips) = likeness.hips.filter(|_| likeness.has_rest) else { return map };
    let lineage: Vec<_> = map.model.lineage(hips).skip(1).collect();
    for to in lineage.into_iter().rev() {
        let Some(from) = map.driver(to) else { continue };
        let is_at_origin = [rests[0].position(from), rests[1].position(to)] == [glam::DVec3::ZERO; 2];
        if !(is_at_origin && tracks[from.index()].stay_at(rests[0].locals[from.index()])) {
            break;
        }
        map.remove(to);
    }
    map
}

/// For each joint, the product of the rest transforms between it and the nearest joint above that `is_paired`.
fn gaps(rest: &Posture<'_>, is_paired: impl Fn(Joint) -> bool) -> Vec<DAffine3> {
    let mut gaps: Vec<DAffine3> = Vec::new();
    for joint in rest.skeleton.joints() {
        let parent = rest.skeleton.parent(joint).filter(|&parent| !is_paired(parent));
        let through = |parent: Joint| {
            gaps[parent.index()] * DAffine3::from_mat4(rest.locals[parent.index()].to_matrix().to_mat4().as_dmat4())
        };
        gaps.push(parent.map_or(DAffine3::IDENTITY, through));
    }
    gaps
}

/// The uniform scale of `matrix`, which is negative for a mirror.
fn size(matrix: DMat3) -> f64 {
    libm::cbrt(matrix.determinant())
}

fn is_same_rotation(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, ROUNDING) || a.abs_diff_eq(-b, ROUNDING)
}

fn is_same_vector(a: Vec3, b: Vec3) -> bool {
    a.abs_diff_eq(b, ROUNDING * b.abs().max_element())
}

impl Tracks<'_> {
    fn stay_at(&self, rest: Transform) -> bool {
        let stays = |track: Option<&Track<Vec3>>, at| {
            track.is_none_or(|track| track.hull().all(|value| is_same_vector(value, at)))
        };
        self.rotation.is_none_or(|track| track.hull().all(|value| is_same_rotation(value, rest.rotation)))
            && stays(self.translation, rest.translation)
            && stays(self.scale, rest.scale)
    }
}

impl Conversion {
    /// The same, but taking the motion's rest offset to the model's, so that the bone keeps its length.
    fn keeping_offset(mut self, [from, to]: [Transform; 2]) -> Self {
        self.before.translation = to.translation.as_dvec3() - self.before.matrix3 * from.translation.as_dvec3();
        self
    }

    fn of_kind(self, kind: PoseKind) -> Converter {
        let Self { before, after } = self;
        let unscaled = |matrix: DMat3| matrix * size(matrix).recip();
        // An additive rotation or scale is in the joint's own axes.
        let (outer, before) = match kind {
            PoseKind::Whole => (before.matrix3, before),
            PoseKind::Additive => (after.inverse(), DAffine3::from_mat3(before.matrix3)),
        };
        Converter {
            before,
            rotations: [proper(unscaled(outer)), proper(unscaled(after))],
            scales: scale_mixer(unscaled(after)) * size(outer) * size(after),
        }
    }
}

/// A [`Conversion`], one property at a time.
struct Converter {
    before: DAffine3,
    rotations: [Quat; 2],
    scales: DMat3,
}

impl Converter {
    /// With `rests`, in the motion and the model, what the clip leaves unkeyed becomes a constant where they differ.
    fn channels(
        &self,
        joint: Joint,
        tracks: Tracks<'_>,
        rests: Option<[Transform; 2]>,
    ) -> Result<Vec<Channel>, TrackError> {
        let turn = |rotation| self.rotations[0].after(rotation).after(self.rotations[1]);
        let carry = |vector: Vec3| self.before.transform_vector3(vector.as_dvec3()).as_vec3();
        let shift = |point: Vec3| point + self.before.translation.as_vec3();
        let grow = |scale: Vec3| (self.scales * scale.as_dvec3()).as_vec3();
        let posed = |[from, to]: [Transform; 2]| {
            (
                Some(turn(from.rotation)).filter(|&value| !is_same_rotation(value, to.rotation)),
                Some(shift(carry(from.translation))).filter(|&value| !is_same_vector(value, to.translation)),
                Some(grow(from.scale)).filter(|&value| !is_same_vector(value, to.scale)),
            )
        };
        let (rotation, translation, scale) = rests.map(posed).unwrap_or_default();
        let rotation = tracks.rotation.map(|track| track.mapped(turn, identity)).or(rotation.map(Track::constant));
        let translation =
            tracks.translation.map(|track| track.mapped(carry, shift)).or(translation.map(Track::constant));
        let scale = tracks.scale.map(|track| track.mapped(grow, identity)).or(scale.map(Track::constant));
        Ok(Channel::of_joint(joint, rotation.transpose()?, translation.transpose()?, scale.transpose()?).collect())
    }
}

impl Channel {
    /// A channel for each of a joint's tracks that there is.
    pub(super) fn of_joint(
        joint: Joint,
        rotation: Option<Track<Quat>>,
        translation: Option<Track<Vec3>>,
        scale: Option<Track<Vec3>>,
    ) -> impl Iterator<Item = Self> {
        let rotation = rotation.map(|track| Self::Rotation(joint, track));
        let translation = translation.map(|track| Self::Translation(joint, track));
        [rotation, translation, scale.map(|track| Self::Scale(joint, track))].into_iter().flatten()
    }
}
