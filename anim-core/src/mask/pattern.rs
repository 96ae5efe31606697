//! The text form of a mask, as [`Mask::from_pattern`](super::Mask::from_pattern) describes it.

use super::MaskError;
use crate::{Curve, Joint, NameError, Skeleton, name};

pub(super) fn apply(
    skeleton: &Skeleton,
    pattern: &str,
    joints: &mut [f32],
    curves: &mut [f32],
) -> Result<(), MaskError> {
    let mut rest = pattern.trim_start();
    while !rest.is_empty() {
        let piece = rest;
        let weight = if skip(&mut rest, '-') { 0.0 } else { 1.0 };
        let with_descendants = skip(&mut rest, '*');
        if is_piece_end(rest) {
            return Err(MaskError::LoneSign { at: piece.into() });
        }
        let name = take_name(&mut rest)?;
        match find_joint(skeleton, &name).transpose()? {
            Some(root) if with_descendants => {
                skeleton.subtree(root).iter().for_each(|joint| joints[joint.index()] = weight)
            }
            Some(joint) => joints[joint.index()] = weight,
            None => find_curves(skeleton, &name)?.for_each(|curve| curves[curve.index()] = weight),
        }
        rest = rest.trim_start();
    }
    Ok(())
}

fn is_piece_end(text: &str) -> bool {
    text.chars().next().is_none_or(char::is_whitespace)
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
        if is_piece_end(rest) {
            return Ok(name);
        }
        if !skip(text, '"') {
            break;
        }
        name.push('"');
    }
    Err(MaskError::Quote { at: start.into() })
}

fn find_joint(skeleton: &Skeleton, name: &str) -> Option<Result<Joint, NameError>> {
    let by_number = || skeleton.joint_from_source(name.strip_prefix('#')?.parse().ok()?);
    match skeleton.names.get("joint", name) {
        Some(Ok(index)) => Some(Ok(Joint(index))),
        unusable => by_number().map(Ok).or(unusable.map(|repeated| repeated.map(Joint))),
    }
}

/// No joint has `name`, so a suggestion may be of either kind.
fn find_curves(skeleton: &Skeleton, name: &str) -> Result<impl Iterator<Item = Curve>, NameError> {
    let all = skeleton.names.iter().chain(skeleton.curve_names.iter()).map(String::as_str);
    skeleton.curves_named(name).map_err(|_| name::unknown("joint", name, all))
}
