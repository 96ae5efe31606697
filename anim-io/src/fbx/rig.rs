//! The skeleton: a joint for each node, and a run of curves for each mesh with blend shapes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anim_core::{Curve, Joint, RawCurve, RawJoint, Skeleton};
use ufbx::{ElementType, Node, Scene};

use super::shapes::{self, Ramp};
use super::values::transform;
use crate::budget::Budget;
use crate::error::{Locate, Result, check_limit, invalid};

const LIMIT: u64 = Skeleton::LIMIT as u64;

pub(super) struct Rig {
    pub(super) skeleton: Arc<Skeleton>,
    /// For each mesh, the index of its first curve.
    pub(super) first_morphs: Vec<usize>,
    curves: Vec<Curve>,
    /// For each blend channel's element, the index of its first curve in each mesh that has it.
    channels: HashMap<u32, Vec<usize>>,
}

impl Rig {
    pub(super) fn read(scene: &Scene, budget: &Budget) -> Result<Self> {
        check_limit("nodes", scene.nodes.len() as u64 - 1, LIMIT)?;
        let mut joints = Vec::with_capacity(scene.nodes.len());
        let moving = moving_elements(scene);
        for node in scene.nodes.iter().filter(|node| !is_fixture(node) || moving.contains(&node.element.element_id)) {
            let Some(source) = source(node) else { continue };
            let own_name = &author(node).element.name;
            budget.reserve(own_name.len(), 1)?;
            let name = if node.is_scale_helper { format!("{own_name}.scale") } else { own_name.to_string() };
            let parent = node.parent.as_deref().and_then(self::source);
            joints.push(RawJoint { name, source, parent, rest: transform(node.local_transform) });
        }

        let (mut curves, mut first_morphs, mut channels) = (Vec::new(), Vec::new(), HashMap::<_, Vec<_>>::new());
        for mesh in &scene.meshes {
            first_morphs.push(curves.len());
            for channel in shapes::channels(mesh) {
                let (name, count) = (&channel.element.name, channel.keyframes.len());
                check_limit("blend shapes", (curves.len() + count) as u64, LIMIT)?;
                budget.reserve(count + 1, name.len() + 64).at(format_args!("blend channel `{name}`"))?;
                channels.entry(channel.element.element_id).or_default().push(curves.len());
                let ramp = Ramp::new(channel);
                let curve = |shape| RawCurve { name: ramp.name(name, shape), rest: ramp.weight(shape, channel.weight) };
                curves.extend((0..count).map(curve));
            }
        }
        let skeleton = Skeleton::new(&joints, &curves).map_err(invalid)?;
        Ok(Self { curves: skeleton.curves().collect(), skeleton, first_morphs, channels })
    }

    /// Still cameras and lights have none, and nor has the root that ufbx puts above the file's nodes.
    pub(super) fn joint(&self, node: &Node) -> Option<Joint> {
        self.skeleton.joint_from_source(source(node)?)
    }

    /// The curve of one of a channel's shapes, in each mesh that has the channel.
    pub(super) fn curves(&self, channel: &ufbx::BlendChannel, shape: usize) -> impl Iterator<Item = Curve> {
        self.channels
            .get(&channel.element.element_id)
            .into_iter()
            .flatten()
            .map(move |first| self.curves[first + shape])
    }
}

/// Whether `node` is only a camera or a light. Studios' viewport cameras are so far away that, as joints, they would
/// make a capture hundreds of times its size, and its tolerance as much looser.
fn is_fixture(node: &Node) -> bool {
    let is_bone = || node.element.connections_src.iter().any(|link| link.dst.type_ == ElementType::SkinCluster);
    let kinds = [ElementType::Camera, ElementType::CameraSwitcher, ElementType::Light];
    kinds.contains(&node.attrib_type) && node.mesh.is_none() && node.children.is_empty() && !is_bone()
}

fn moving_elements(scene: &Scene) -> HashSet<u32> {
    let properties = scene.anim_layers.iter().flat_map(|layer| &layer.anim_props);
    let moves = |curve: &ufbx::Ref<ufbx::AnimCurve>| curve.min_value < curve.max_value;
    let moving = properties.filter(|property| property.anim_value.curves.iter().flatten().any(moves));
    moving.map(|property| property.element.element_id).collect()
}

fn source(node: &Node) -> Option<u32> {
    node.element.typed_id.checked_sub(1)
}

/// The node of the file that `node` is, or whose scale it holds.
pub(super) fn author(node: &Node) -> &Node {
    node.parent.as_deref().filter(|_| node.is_scale_helper).unwrap_or(node)
}
