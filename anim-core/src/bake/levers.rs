use glam::Vec3;

use crate::clip::{Property, Target};
use crate::tolerance::Carried;
use crate::{Bounds, Channel, Curve, Pose, PoseKind, RawClip, Tolerance, Track};

/// A scale is held to the same relative error down to this fraction of its largest value.
const LEAST_RELATIVE_SCALE: f32 = 1e-3;

/// The radians that projecting a rotation, unprojecting it and interpolating it can lose.
const ROTATION_ROUNDING: f32 = 8.0 * f32::EPSILON;

/// How far an error of 1 in each channel can move the surface, at any time in one clip.
pub(super) struct Levers<'a> {
    tolerance: &'a Tolerance,
    joints: Vec<Extremes>,
    /// The farthest in model space that the morph targets of one mesh, all at weight 1, move a vertex.
    morph_reach: f32,
}

/// The extremes of one joint, at rest and over the clip: a masked layer can put either above a keyed joint.
#[derive(Clone, Copy)]
struct Extremes {
    longest_offset: f32,
    largest_scale: f32,
    smallest_scale: f32,
    /// The most that its ancestors magnify it.
    magnification: f32,
    /// The distance in model space to the farthest point that it or a descendant carries.
    reach: f32,
    /// What a scale track is multiplied by.
    scale_unit: f32,
}

impl<'a> Levers<'a> {
    pub(super) fn new(raw: &RawClip, tolerance: &'a Tolerance, onto: &Pose) -> Self {
        let skeleton = tolerance.skeleton();
        let unkeyed = skeleton.joints().map(|joint| {
            let (rest, onto) = (skeleton.rest().local(joint), onto.local(joint));
            let largest_scale = rest.scale.abs().max(onto.scale.abs()).max_element();
            Extremes {
                longest_offset: rest.translation.length().max(onto.translation.length()),
                largest_scale,
                smallest_scale: rest.scale.abs().min(onto.scale.abs()).min_element(),
                magnification: 1.0,
                reach: 0.0,
                scale_unit: if raw.kind == PoseKind::Additive { largest_scale } else { 1.0 },
            }
        });
        let mut joints: Vec<_> = unkeyed.collect();
        let (morph_weight, mut morph_reach) = (largest_morph_weight(raw, tolerance, onto), 0.0_f32);
        for channel in &raw.channels {
            match channel {
                Channel::Translation(joint, track) => joints[joint.index()].include_offsets(track, raw.kind),
                Channel::Scale(joint, track) => joints[joint.index()].include_scales(track),
                Channel::Rotation(..) | Channel::Curve(..) => {}
            }
        }
        for joint in skeleton.joints() {
            let above = skeleton.parent(joint).map(|parent| joints[parent.index()]);
            let own = &mut joints[joint.index()];
            if own.largest_scale == 0.0 {
                // Hidden throughout this clip, but another clip may show it.
                (own.largest_scale, own.scale_unit) = (1.0, 1.0);
            }
            own.magnification = above.map_or(1.0, |parent| parent.magnification * parent.largest_scale);
            let (Carried { radius, morphs }, stretch) =
                (tolerance.carried(joint), own.magnification * own.largest_scale);
            own.reach = ((radius + morphs * morph_weight) * stretch).max(tolerance.least_radius());
            morph_reach = morph_reach.max(morphs * stretch);
        }
        for joint in skeleton.joints().rev() {
            let own = joints[joint.index()];
            if let Some(parent) = skeleton.parent(joint).map(|parent| &mut joints[parent.index()]) {
                parent.reach = parent.reach.max(own.longest_offset * own.magnification + own.reach);
            }
        }
        Self { tolerance, joints, morph_reach }
    }

    /// How far the rounding of `f32` rotations can move the surface. It is independent at each joint of a chain.
    pub(super) fn rounding(&self) -> f32 {
        let (skeleton, mut squares) = (self.tolerance.skeleton(), Vec::with_capacity(self.joints.len()));
        for (joint, own) in skeleton.joints().zip(&self.joints) {
            let above = skeleton.parent(joint).map_or(0.0, |parent| squares[parent.index()]);
            // Far out on a long walk, `f32` rounds an exact track's place just as much, so that is no reason to keep it.
            let reach = f64::from(own.reach.min(2.0 * self.tolerance.size()));
            squares.push(above + reach * reach);
        }
        ROTATION_ROUNDING * squares.into_iter().fold(0.0, f64::max).sqrt() as f32
    }

    pub(super) fn of(&self, target: Target) -> f32 {
        let joint = || &self.joints[usize::from(target.index)];
        match target.property {
            Property::Rotation => joint().reach,
            Property::Translation => joint().magnification,
            Property::Scale => {
                let Extremes { largest_scale, smallest_scale, reach, scale_unit, .. } = *joint();
                let smallest = smallest_scale.max(largest_scale * LEAST_RELATIVE_SCALE);
                (reach / largest_scale).max(self.tolerance.least_radius() / smallest) * scale_unit
            }
            Property::Curve => self.tolerance.curve_lever(Curve(target.index), self.morph_reach),
        }
    }
}

/// At least 1, since another clip may play the morph targets.
fn largest_morph_weight(raw: &RawClip, tolerance: &Tolerance, onto: &Pose) -> f32 {
    let skeleton = tolerance.skeleton();
    let unkeyed = |curve: Curve| skeleton.rest().curves()[curve.index()].abs().max(onto.curves()[curve.index()].abs());
    let largest = skeleton.curves().filter(|&curve| tolerance.is_morph(curve)).map(unkeyed).fold(1.0, f32::max);
    raw.channels.iter().fold(largest, |largest, channel| match channel {
        Channel::Curve(curve, track) if tolerance.is_morph(*curve) => {
            let base = if raw.kind == PoseKind::Additive { unkeyed(*curve) } else { 0.0 };
            track.hull().fold(largest, |largest, weight| largest.max(base + weight.abs()))
        }
        _ => largest,
    })
}

impl Extremes {
    fn include_offsets(&mut self, track: &Track<Vec3>, kind: PoseKind) {
        let longest = track.hull().map(Vec3::length).fold(0.0, f32::max);
        self.longest_offset = match kind {
            PoseKind::Whole => self.longest_offset.max(longest),
            PoseKind::Additive => self.longest_offset + longest,
        };
    }

    fn include_scales(&mut self, track: &Track<Vec3>) {
        let Bounds { min, max } = Bounds::around(track.hull());
        let nearest_zero = Vec3::ZERO.clamp(min, max).abs().min_element();
        self.largest_scale = self.largest_scale.max(min.abs().max(max.abs()).max_element() * self.scale_unit);
        self.smallest_scale = self.smallest_scale.min(nearest_zero * self.scale_unit);
    }
}
