//! The skeleton: a joint for each node, and its curves.

use std::sync::Arc;

use anim_core::{Curve, Joint, RawJoint, Skeleton, SkeletonError, Transform};
use glam::{DMat4, Quat, Vec3};

use super::curves::Curves;
use super::schema::{Index, Node};
use super::{Reader, Scene};
use crate::decompose::decompose;
use crate::error::{Locate, Result, check_limit, invalid};

pub(super) struct Rig {
    pub(super) skeleton: Arc<Skeleton>,
    curves: Vec<Curve>,
    places: Curves,
}

impl Rig {
    pub(super) fn read(reader: &mut Reader<'_>, scene: &Scene, json: &str) -> Result<Self> {
        let document = reader.document;
        check_limit("nodes in the skeleton", scene.nodes.len() as u64, Skeleton::LIMIT as u64).at("nodes")?;
        let mut joints = Vec::with_capacity(scene.nodes.len());
        for &(index, parent) in &scene.nodes {
            let name = document.nodes[index.get()].name.clone().unwrap_or_default();
            let rest = rest(reader, index)?;
            joints.push(RawJoint { name, source: index.into(), parent: parent.map(Into::into), rest });
        }

        let places = Curves::read(reader, scene, json)?;
        match Skeleton::new(&joints, &places.list) {
            Ok(skeleton) => Ok(Self { curves: skeleton.curves().collect(), skeleton, places }),
            Err(error @ SkeletonError::BadRest { number, .. }) => {
                Err(invalid(error)).at(format_args!("nodes[{number}]"))
            }
            Err(error) => Err(invalid(error)),
        }
    }

    /// The joint of `node`, if it is in the skeleton.
    pub(super) fn find_joint(&self, node: Index<Node>) -> Option<Joint> {
        self.skeleton.joint_from_source(node.into())
    }

    /// The joint of a node that the [`Scene`] lists, or of a joint of one of its skins.
    pub(super) fn joint(&self, node: Index<Node>) -> Joint {
        self.find_joint(node).expect("the skeleton has every node that the scene needs")
    }

    /// The curves that weight the morph targets of `node`, which must exist.
    pub(super) fn curves(&self, node: Index<Node>) -> &[Curve] {
        &self.curves[self.places.weights[node.get()].clone()]
    }

    /// The curves that our extension declares.
    pub(super) fn declared_curves(&self) -> &[Curve] {
        &self.curves[self.places.declared.clone()]
    }

    /// The curve of one of the file's extra tracks, or of a number that one of its pointers reaches.
    pub(super) fn named_curve(&self, name: &str) -> Curve {
        self.curves[self.places.named[name]]
    }
}

fn rest(reader: &mut Reader<'_>, index: Index<Node>) -> Result<Transform> {
    let Node { matrix, translation, rotation, scale, .. } = &reader.document.nodes[index.get()];
    let Some(matrix) = matrix else {
        return Ok(Transform {
            translation: translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: rotation.map_or(Quat::IDENTITY, Quat::from_array),
            scale: scale.map_or(Vec3::ONE, Vec3::from),
        });
    };
    if translation.is_some() || rotation.is_some() || scale.is_some() {
        reader
            .warnings
            .push(format!("{index}: the node has a matrix, so its translation, rotation and scale are left out"));
    }
    decompose(DMat4::from_cols_array(matrix)).at("matrix").at(index)
}
