//! Writes a skeleton and its first clip.

mod bones;
mod euler;
mod text;
mod timing;

use anim_core::{Axis, Channel, Joint, PoseKind, RawClip, RawModel, Skeleton};
use bones::Bone;
use glam::Vec3;
use timing::Timing;

use super::positions::Positions;
use super::{END_SITE_SUFFIX, NAME_LIMIT};
use crate::text::quoted;
use crate::{Encoded, SaveCause};

/// The most frames times joints, since two keys can be years apart.
const SIZE_LIMIT: u64 = 5_000_000;
/// What each of the clip's own keys adds to that.
const SIZE_LIMIT_PER_KEY: u64 = 64;

pub(crate) fn write(model: &RawModel) -> Result<Encoded, SaveCause> {
    let (skeleton, still) = (&model.skeleton, RawClip::default());
    let clip = model.clips.first().unwrap_or(&still);
    let refuse = |cause| Err(SaveCause::Unsupported(format!("clip `{}` {cause}", clip.name)));
    if clip.kind == PoseKind::Additive {
        return refuse("is additive, and BVH holds only whole poses".into());
    }
    let (timing, joints) = (Timing::of(clip), skeleton.joints().len() as u64);
    let (frames, limit) = (timing.frames(), SIZE_LIMIT + SIZE_LIMIT_PER_KEY * timing.keys);
    if frames.saturating_mul(joints.max(1)) > limit {
        return refuse(format!(
            "needs {frames} frames of {joints} joints, past the limit of {limit} for the two multiplied"
        ));
    }
    let mut bones = bones::sample(skeleton, clip, timing.times());
    if !bones.iter().all(|bone| bone.offset.is_finite() && bone.positions.iter().all(|position| position.is_finite())) {
        return refuse("takes a joint farther than a number can hold".into());
    }

    let mut warnings = left_out(model, clip, &timing);
    let names: Vec<_> = skeleton.joints().map(|joint| name(skeleton, joint, &mut warnings)).collect();
    let scene = Bone { offset: Vec3::ZERO, positions: Vec::new(), rotations: Vec::new() };
    let lone_root = skeleton.joints().nth(1).is_none_or(|second| skeleton.parent(second).is_some());
    let skipped = usize::from(lone_root).min(bones.len());
    disambiguate(&mut bones[skipped..], &names[skipped..], &mut warnings);

    let (mut out, blocks) = (String::new(), text::blocks(skeleton, &names, &bones, &scene));
    text::write_hierarchy(&mut out, &blocks)
        .and_then(|()| text::write_motion(&mut out, &blocks, frames as usize, timing.seconds()))
        .expect("writing to a string cannot fail");
    Ok(Encoded { bytes: out.into_bytes(), warnings })
}

/// Joints that leave their offsets to sit on their parents would make the positions look relative to OFFSET.
fn disambiguate(bones: &mut [Bone], names: &[String], warnings: &mut Vec<String>) {
    let evidence = |bone: &Bone| Positions::suggested_by(&bone.positions, bone.offset);
    let misleads = |bones: &[Bone]| Positions::by_vote(bones.iter().filter_map(evidence)) == Positions::AddToOffset;
    if misleads(bones) {
        // The joints that stay at their offsets can outvote them.
        let joints = bones.iter_mut().zip(names).filter(|(_, name)| !name.ends_with(END_SITE_SUFFIX));
        joints.for_each(|(bone, _)| bone.positions.resize(bone.rotations.len(), bone.offset));
    }
    if misleads(bones) {
        let joints = bones.iter_mut().zip(names).filter(|(bone, _)| evidence(bone) == Some(Positions::AddToOffset));
        for (bone, name) in joints {
            bone.offset = Vec3::ZERO;
            warnings.push(format!("`{name}` stays on its parent throughout the clip, so it rests there too"));
        }
    }
}

/// BVH has no quoting: a name is the rest of its line.
fn name(skeleton: &Skeleton, joint: Joint, warnings: &mut Vec<String>) -> String {
    let original = skeleton.joint_name(joint);
    let kept = original[..original.floor_char_boundary(NAME_LIMIT)].trim();
    let name = match kept.replace(|letter: char| letter.is_control() || matches!(letter, '{' | '}'), "_") {
        name if name.is_empty() => return format!("joint{}", skeleton.source(joint)),
        name => name,
    };
    if name != original {
        warnings.push(format!("BVH cannot hold the name {original:?}, so the joint is called `{name}`"));
    }
    name
}

fn left_out(model: &RawModel, clip: &RawClip, timing: &Timing) -> Vec<String> {
    let skeleton = &model.skeleton;
    let mut warnings = Vec::new();
    let mut list = |what: &str, mut names: Vec<&str>| {
        names.dedup();
        warnings.extend(quoted(names).map(|names| format!("{what}: {names}")));
    };
    let other_clips = model.clips.iter().skip(1).map(|clip| clip.name.as_str());
    list(&format!("BVH holds one clip, so `{}` is written and these are left out", clip.name), other_clips.collect());
    let meshes = model.parts.iter().map(|part| skeleton.joint_name(part.node));
    list("the meshes on these nodes are left out", meshes.collect());
    list("these markers are left out", clip.markers.iter().map(|marker| &*marker.name).collect());
    let (mut curves, mut scaled) = (Vec::new(), Vec::new());
    for channel in &clip.channels {
        match channel {
            Channel::Curve(curve, _) => curves.push(skeleton.curve_name(*curve)),
            Channel::Scale(joint, track) => {
                let rest = skeleton.rest().local(*joint).scale;
                let changes = track.values().iter().any(|scale| (scale - rest).length() > 1e-4 * rest.length());
                scaled.extend(changes.then(|| skeleton.joint_name(*joint)));
            }
            Channel::Rotation(..) | Channel::Translation(..) => {}
        }
    }
    list("these curves are left out", curves);
    list("the changes of scale of these joints are kept only as their children's positions", scaled);

    if !timing.is_faithful {
        let rate = timing.seconds().recip() as f32;
        warnings.push(format!("the clip's steps, splines or uneven keys are sampled {rate} times a second"));
    }
    if let Some(axes) = model.coordinates.axes.filter(|axes| axes.up() != Axis::Y) {
        warnings.push(format!("BVH cannot say that the model has {} up, and most programs assume +Y", axes.up()));
    }
    warnings
}
