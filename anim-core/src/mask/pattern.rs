//! The text form of a mask, as [`Mask::from_pattern`](super::Mask::from_pattern) describes it.

use super::MaskError;
use crate::{Joint, NameError, Skeleton};

pub(super) fn apply(
    skeleton: &Skeleton,
    pattern: &str,
    joints: &mut [f32],
    curves: &mut [f32],
) -> Result<(), MaskError> {
    let mut rest = pattern.trim_start();
    while !rest.is_empty() {
        let weight = if skip(&mut rest, '-') { 0.0 } else { 1.0 };
        let with_descendants = skip(&mut rest, '*');
        let name = take_name(&mut rest)?;
        match find_joint(skeleton, &name) {
            Ok(root) if with_descendants => fill_subtree(skeleton, root, weight, joints),
            Ok(joint) => joints[joint.index()] = weight,
            Err(no_joint @ NameError::Unknown { .. }) => match skeleton.curve(&name) {
                Ok(curve) => curves[curve.index()] = weight,
                Err(NameError::Unknown { .. }) => return Err(no_joint.into()),
                Err(repeated) => return Err(repeated.into()),
            },
            Err(repeated) => return Err(repeated.into()),
        }
        rest = rest.trim_start();
    }
    Ok(())
}

fn skip(text: &mut &str, sign: char) -> bool {
    text.strip_prefix(sign).map(|rest| *text = rest).is_some()
}

fn take_name(text: &mut &str) -> Result<String, MaskError> {
    let start = *text;
    if !skip(text, '"') {
        let (name, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        *text = rest;
        return Ok(name.into());
    }
    let mut name = String::new();
    while let Some((run, rest)) = text.split_once('"') {
        name.push_str(run);
        *text = rest;
        if rest.chars().next().is_none_or(char::is_whitespace) {
            return Ok(name);
        }
        if !skip(text, '"') {
            break;
        }
        name.push('"');
    }
    Err(MaskError::Quote { at: start.into() })
}

fn find_joint(skeleton: &Skeleton, name: &str) -> Result<Joint, NameError> {
    let by_number = || skeleton.joint_from_source(name.strip_prefix('#')?.parse().ok()?);
    skeleton.joint(name).or_else(|error| by_number().ok_or(error))
}

fn fill_subtree(skeleton: &Skeleton, root: Joint, weight: f32, joints: &mut [f32]) {
    let mut inside = vec![false; joints.len()];
    for joint in skeleton.joints().skip(root.index()) {
        if joint == root || skeleton.parent(joint).is_some_and(|parent| inside[parent.index()]) {
            inside[joint.index()] = true;
            joints[joint.index()] = weight;
        }
    }
}
