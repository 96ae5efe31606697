//! Lays bones out as the text of a file.

use std::fmt::{self, Write};

use anim_core::{Joint, Skeleton};
use glam::Vec3;

use super::bones::Bone;
use super::euler;
use crate::bvh::END_SITE_SUFFIX;

/// Deeper joints are indented no further, or a long chain's text would grow with its square.
const INDENTATION: &str = "\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t";
const POSITIONS: &str = "Xposition Yposition Zposition";
const ROTATIONS: &str = "Zrotation Xrotation Yrotation";

/// A ROOT, a JOINT or an End Site.
pub(super) struct Block<'a> {
    depth: usize,
    /// An End Site has none.
    name: Option<&'a str>,
    bone: &'a Bone,
}

/// The blocks in the order that they are written, under `scene` if there is not exactly one root.
pub(super) fn blocks<'a>(
    skeleton: &Skeleton,
    names: &'a [String],
    bones: &'a [Bone],
    scene: &'a Bone,
) -> Vec<Block<'a>> {
    let mut joints: Vec<_> = skeleton.joints().collect();
    joints.sort_by_key(|&joint| std::cmp::Reverse(skeleton.source(joint)));
    let (mut roots, mut children) = (Vec::new(), vec![Vec::<Joint>::new(); joints.len()]);
    for joint in joints {
        skeleton.parent(joint).map_or(&mut roots, |parent| &mut children[parent.index()]).push(joint);
    }
    // Few programs read a second ROOT.
    let mut blocks = Vec::from_iter((roots.len() != 1).then_some(Block { depth: 0, name: Some("Scene"), bone: scene }));
    let mut waiting: Vec<_> = roots.into_iter().map(|root| (root, blocks.len())).collect();
    while let Some((joint, depth)) = waiting.pop() {
        let (name, bone, children) = (&names[joint.index()], &bones[joint.index()], &children[joint.index()]);
        let parent_name = skeleton.parent(joint).map(|parent| names[parent.index()].as_str());
        let is_end_site = children.is_empty()
            && name.strip_suffix(END_SITE_SUFFIX).is_some_and(|stem| Some(stem) == parent_name)
            && bone.offset != Vec3::ZERO
            && bone.positions.is_empty()
            && bone.rotations.iter().all(|rotation| rotation.xyz().abs_diff_eq(Vec3::ZERO, 1e-6));
        blocks.push(Block { depth, name: (!is_end_site).then_some(name), bone });
        if children.is_empty() && !is_end_site {
            blocks.push(Block { depth: depth + 1, name: None, bone: scene });
        }
        waiting.extend(children.iter().map(|&child| (child, depth + 1)));
    }
    blocks
}

impl Block<'_> {
    fn has_positions(&self) -> bool {
        self.depth == 0 || !self.bone.positions.is_empty()
    }
}

pub(super) fn write_hierarchy(out: &mut String, blocks: &[Block<'_>]) -> fmt::Result {
    let indent = |depth: usize| &INDENTATION[..depth.min(INDENTATION.len())];
    writeln!(out, "HIERARCHY")?;
    for (index, block) in blocks.iter().enumerate() {
        let (tabs, [x, y, z]) = (indent(block.depth), without_specks(block.bone.offset));
        match block.name {
            Some(name) => writeln!(out, "{tabs}{} {name}", if block.depth == 0 { "ROOT" } else { "JOINT" })?,
            None => writeln!(out, "{tabs}End Site")?,
        }
        writeln!(out, "{tabs}{{\n{tabs}\tOFFSET {x} {y} {z}")?;
        match block.name {
            Some(_) if block.has_positions() => writeln!(out, "{tabs}\tCHANNELS 6 {POSITIONS} {ROTATIONS}")?,
            Some(_) => writeln!(out, "{tabs}\tCHANNELS 3 {ROTATIONS}")?,
            None => {}
        }
        let next_depth = blocks.get(index + 1).map_or(0, |next| next.depth);
        (next_depth..=block.depth).rev().try_for_each(|depth| writeln!(out, "{}}}", indent(depth)))?;
    }
    Ok(())
}

pub(super) fn write_motion(out: &mut String, blocks: &[Block<'_>], frames: usize, seconds: f64) -> fmt::Result {
    // Enough digits to give back the same number of ticks.
    writeln!(out, "MOTION\nFrames: {frames}\nFrame Time: {seconds:.10}")?;
    let mut joints: Vec<_> =
        blocks.iter().filter(|block| block.name.is_some()).map(|block| (block, [0.0; 3])).collect();
    for frame in 0..frames {
        for (block, angles) in &mut joints {
            let Bone { offset, positions, rotations } = block.bone;
            if block.has_positions() {
                let [x, y, z] = without_specks(*positions.get(frame).unwrap_or(offset));
                write!(out, "{x} {y} {z} ")?;
            }
            *angles = euler::angles(rotations.get(frame).copied().unwrap_or_default(), *angles);
            let [z, x, y] = angles.map(|degrees| libm::round(degrees * 1e5) / 1e5 + 0.0);
            write!(out, "{z} {x} {y} ")?;
        }
        out.pop();
        out.push('\n');
    }
    Ok(())
}

/// Rounding leaves specks such as 1e-17 beside a true length, which would print as many digits.
fn without_specks(vector: Vec3) -> [f32; 3] {
    let speck = vector.abs().max_element() * 1e-9;
    vector.to_array().map(|value| if value.abs() <= speck { 0.0 } else { value })
}
