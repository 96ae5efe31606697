//! Lays a model's nodes out as `bevy_gltf` does, at once and with no file.

use anim_graph::{Joint, Model};
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_mesh::Mesh3d;
use bevy_mesh::morph::MorphWeights;
use bevy_transform::components::Transform;

pub(crate) struct Scene {
    pub(crate) root: Entity,
    /// By [`Joint::index`].
    pub(crate) nodes: Vec<Entity>,
}

pub(crate) fn spawn_scene(world: &mut World, parent: Entity, model: &Model) -> Scene {
    let skeleton = model.skeleton();
    let root = world.spawn((Name::new("Scene0"), Transform::IDENTITY, ChildOf(parent))).id();
    let mut nodes = vec![Entity::PLACEHOLDER; skeleton.joints().len()];
    let mut pending: Vec<Joint> = skeleton.children(None).collect();
    pending.reverse();
    while let Some(joint) = pending.pop() {
        let name = match skeleton.joint_name(joint) {
            "" => format!("GltfNode{}", skeleton.source(joint)),
            name => name.into(),
        };
        let parent = skeleton.parent(joint).map_or(root, |parent| nodes[parent.index()]);
        let mut node = world.spawn((Name::new(name), to_bevy(skeleton.rest().local(joint)), ChildOf(parent)));
        for part in model.parts().iter().filter(|part| part.node == joint) {
            node.with_child((Name::new("Mesh"), Mesh3d::default()));
            if !part.morphs().is_empty() {
                node.insert(MorphWeights::new(skeleton.rest().curves()[part.morphs()].to_vec(), None).unwrap());
            }
        }
        nodes[joint.index()] = node.id();
        pending.extend(skeleton.children(joint).collect::<Vec<_>>().into_iter().rev());
    }
    Scene { root, nodes }
}

pub(crate) fn to_bevy(local: anim_graph::Transform) -> Transform {
    Transform::from_translation(local.translation.to_array().into())
        .with_rotation(Quat::from_array(local.rotation.to_array()))
        .with_scale(local.scale.to_array().into())
}
