//! The nodes of the visual scene, with every `<instance_node>` expanded.

use std::collections::HashMap;
use std::sync::Arc;

use anim_core::{Joint, RawCurve, RawJoint, Skeleton};

use super::stack::Stack;
use super::xml::{Element, is_elsewhere};
use crate::Loader;
use crate::error::{Result, check_limit, invalid};

/// The attributes that a node can be found by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Id,
    Sid,
    Name,
}

pub(super) struct Node<'a> {
    pub(super) element: Element<'a>,
    pub(super) stack: Stack<'a>,
    parent: Option<usize>,
    /// The first node of the `<instance_node>` that it came in, or 0.
    pub(super) scope: usize,
    /// The index after its last descendant.
    end: usize,
}

/// Nodes are depth first, and a node's index is the `source` of its joint.
#[derive(Default)]
pub(super) struct Scene<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    index: HashMap<(Key, &'a str), Vec<usize>>,
}

impl<'a> Scene<'a> {
    pub(super) fn read(root: Element<'a>) -> Result<Self> {
        let all = || root.children("library_visual_scenes").flat_map(|library| library.children("visual_scene"));
        let chosen = match root.path(&["scene", "instance_visual_scene"]) {
            Some(instance) => instance.follow("url", &["visual_scene"])?,
            None => all().next().map_or_else(|| root.fail("there is no <visual_scene>, so there are no nodes"), Ok)?,
        };
        let omissions = root.file.omissions;
        all()
            .filter(|other| other.key() != chosen.key())
            .for_each(|it| omissions.leave_out("other scenes", it.label()));
        for model in root.children("library_physics_models").flat_map(|library| library.children("physics_model")) {
            omissions.leave_out("physics models", model.label());
        }

        let mut scene = Self::default();
        let mut pending: Vec<_> = chosen.elements().rev().map(|child| (child, None, 1)).collect();
        while let Some((element, parent, depth)) = pending.pop() {
            let index = scene.nodes.len();
            let label = || parent.map_or("", |parent: usize| scene.nodes[parent].element.label());
            let (element, scope) = match (element.tag(), element.attribute("url")) {
                ("node", _) => (element, parent.map_or(0, |parent| scene.nodes[parent].scope)),
                ("instance_node", url) if !url.is_some_and(is_elsewhere) => (element.follow("url", &["node"])?, index),
                (tag, url) => {
                    match tag {
                        "instance_camera" => omissions.leave_out("cameras", label()),
                        "instance_light" => omissions.leave_out("lights", label()),
                        "instance_node" => omissions.leave_out("what is in other files", url.unwrap_or_default()),
                        _ => {}
                    }
                    continue;
                }
            };
            element.locate(check_limit("levels of nodes", depth, Loader::DEPTH_LIMIT.into()))?;
            scene.add(element, parent, scope)?;
            element.reserve(element.elements().count(), 64)?;
            pending.extend(element.elements().rev().map(|child| (child, Some(index), depth + 1)));
        }
        for index in (0..scene.nodes.len()).rev() {
            if let Node { parent: Some(parent), end, .. } = scene.nodes[index] {
                scene.nodes[parent].end = scene.nodes[parent].end.max(end);
            }
        }
        Ok(scene)
    }

    fn add(&mut self, element: Element<'a>, parent: Option<usize>, scope: usize) -> Result<()> {
        let index = self.nodes.len();
        element.locate(check_limit("nodes", index as u64 + 1, Skeleton::LIMIT as u64))?;
        for (key, attribute) in [(Key::Id, "id"), (Key::Sid, "sid"), (Key::Name, "name")] {
            if let Some(value) = element.attribute(attribute) {
                self.index.entry((key, value)).or_default().push(index);
            }
        }
        self.nodes.push(Node { element, stack: Stack::read(element)?, parent, scope, end: index + 1 });
        Ok(())
    }

    pub(super) fn skeleton(&self, curves: &[RawCurve]) -> Result<Arc<Skeleton>> {
        let joint = |(source, node): (u32, &Node<'_>)| {
            let (name, parent) = (node.element.label().into(), node.parent.map(|parent| parent as u32));
            Ok(RawJoint { name, source, parent, rest: node.stack.transform(&node.stack.numbers)? })
        };
        Skeleton::new(&(0..).zip(&self.nodes).map(joint).collect::<Result<Vec<_>>>()?, curves).map_err(invalid)
    }

    /// The nodes whose `key` is `value`, in order.
    pub(super) fn all<'s>(&'s self, key: Key, value: &'s str) -> &'s [usize] {
        let index: &HashMap<(Key, &str), _> = &self.index;
        index.get(&(key, value)).map_or(&[], Vec::as_slice)
    }

    /// The first of those from `scope` on, or else the first of all.
    pub(super) fn near(&self, scope: usize, key: Key, value: &str) -> Option<usize> {
        let all = self.all(key, value);
        all.get(all.partition_point(|&node| node < scope)).or(all.first()).copied()
    }

    /// The first of those that is `root` or is below it.
    pub(super) fn under(&self, root: usize, key: Key, value: &str) -> Option<usize> {
        self.near(root, key, value).filter(|node| (root..self.nodes[root].end).contains(node))
    }
}

/// The joint of one of the nodes of the scene that `skeleton` was made from.
pub(super) fn joint(skeleton: &Skeleton, node: usize) -> Joint {
    skeleton.joint_from_source(node as u32).expect("every node has a joint")
}
