//! What a channel's `target` drives.

use std::ops::Range;

use super::sampler::Meaning;
use crate::collada::meshes::Morphs;
use crate::collada::scene::{Key, Scene};
use crate::collada::stack::{Kind, Step};
use crate::collada::xml::Element;
use crate::error::Result;

pub(super) enum Target {
    /// Some of the numbers of a node's [`Stack`](crate::collada::stack::Stack).
    Node { node: usize, numbers: Range<usize>, meaning: Meaning },
    /// The weights of morph targets.
    Curves(Range<usize>),
}

/// All that `channel` drives with keys of `width` numbers, which is nothing if it is not a transform or a morph.
pub(super) fn targets(channel: Element<'_>, width: usize, scene: &Scene<'_>, morphs: &Morphs) -> Result<Vec<Target>> {
    let address = channel.attribute("target").unwrap_or_default().trim();
    let selected = |all: &Range<usize>, member: &str| {
        let first = all.start.saturating_add(index(member)?);
        Some(first..first.saturating_add(width)).filter(|own| own.end <= all.end && (!member.is_empty() || own == all))
    };
    let misfit = || channel.fail(format_args!("keys of {width} numbers do not fit `{address}`"));
    let mut targets = Vec::new();

    let (id, member) = address.split_at(address.find('(').unwrap_or(address.len()));
    let weights = channel.find(id, &["source", "float_array"]).and_then(|source| morphs.get(&source.key()));
    for curves in weights.into_iter().flatten() {
        targets.push(selected(curves, member).map_or_else(misfit, |curves| Ok(Target::Curves(curves)))?);
    }

    let Some((path, leaf)) = address.rsplit_once('/') else { return Ok(targets) };
    for node in nodes(scene, path) {
        let steps = &scene.nodes[node].stack.steps;
        channel.reserve(steps.len() + 1, address.len())?;
        let Some((step, member)) = step(steps, leaf) else { continue };
        // Some exporters leave the member out when they drive an angle.
        let member = if member.is_empty() && step.kind == Kind::Rotate && width == 1 { ".ANGLE" } else { member };
        let Some(numbers) = selected(&step.numbers, member) else { return misfit().map(|only| vec![only]) };
        let meaning = match step.kind {
            Kind::Matrix if width == 16 => Meaning::Matrix,
            Kind::Rotate | Kind::LookAt => Meaning::Angle,
            Kind::Matrix | Kind::Translate | Kind::Scale => Meaning::Plain,
        };
        targets.push(Target::Node { node, numbers, meaning });
    }
    Ok(targets)
}

/// Each instance of the node at `path`: an `id`, and then any `sid`s below it.
fn nodes(scene: &Scene<'_>, path: &str) -> Vec<usize> {
    match (scene.all(Key::Id, path), path.split_once('/')) {
        ([], Some((id, sids))) => {
            let descend = |&root: &usize| sids.split('/').try_fold(root, |node, sid| scene.under(node, Key::Sid, sid));
            scene.all(Key::Id, id).iter().filter_map(descend).collect()
        }
        (nodes, _) => nodes.to_vec(),
    }
}

/// The step that `leaf` starts with the `sid` of, and the rest of `leaf`. A `sid` can have dots of its own.
fn step<'s, 'a>(steps: &'s [Step<'a>], leaf: &'s str) -> Option<(&'s Step<'a>, &'s str)> {
    let members = steps.iter().filter_map(|step| Some((step, leaf.strip_prefix(step.sid?)?)));
    members
        .filter(|(_, member)| member.is_empty() || member.starts_with(['.', '(']))
        .min_by_key(|(_, member)| member.len())
}

/// Which number `.X`, `(2)` or `(3)(0)` selects. Exporters put a matrix's column before its row.
fn index(member: &str) -> Option<usize> {
    if let Some(name) = member.strip_prefix('.') {
        return ["X", "Y", "Z", "ANGLE"].iter().position(|own| own.eq_ignore_ascii_case(name));
    }
    let mut indices = member.split(['(', ')']).filter(|index| !index.is_empty()).map(|index| index.parse::<u16>().ok());
    let [column, row] = [indices.next(), indices.next()].map(|index| index.unwrap_or(Some(0)).map(usize::from));
    Some(column? + 4 * row?)
}
