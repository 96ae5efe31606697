//! The skeleton: a joint for each node, and a run of curves for each morphed mesh.

use std::ops::Range;
use std::sync::Arc;

use anim_core::{Curve, Joint, RawCurve, RawJoint, Skeleton, SkeletonError, Transform};
use glam::{DMat4, Quat, Vec3};

use super::schema::{Index, Mesh, Node};
use super::{Reader, Scene, morph};
use crate::decompose::decompose;
use crate::error::{Locate, Result, check_limit, invalid};

const LIMIT: u64 = Skeleton::LIMIT as u64;

pub(super) struct Rig {
    pub(super) skeleton: Arc<Skeleton>,
    curves: Vec<Curve>,
    /// For each node of the file, its part of `curves`.
    runs: Vec<Range<usize>>,
}

impl Rig {
    pub(super) fn read(reader: &mut Reader<'_>, scene: &Scene) -> Result<Self> {
        let document = reader.document;
        check_limit("nodes in the skeleton", scene.nodes.len() as u64, LIMIT).at("nodes")?;
        let mut joints = Vec::with_capacity(scene.nodes.len());
        for &(index, parent) in &scene.nodes {
            let name = document.nodes[index.get()].name.clone().unwrap_or_default();
            let rest = rest(reader, index)?;
            joints.push(RawJoint { name, source: index.into(), parent: parent.map(Into::into), rest });
        }

        let target_counts: Vec<_> = document.meshes.iter().map(morph::target_count).collect();
        let total = scene.meshes.iter().map(|(_, mesh)| target_counts[mesh.get()] as u64).sum();
        check_limit("morph targets, over every use of every mesh,", total, LIMIT).at("meshes")?;
        let mut curves = Vec::new();
        let mut runs = vec![0..0; document.nodes.len()];
        for &(node, mesh) in scene.meshes.iter().filter(|(_, mesh)| target_counts[mesh.get()] > 0) {
            let start = curves.len();
            curves.extend(morph_curves(reader, node, mesh, target_counts[mesh.get()])?);
            runs[node.get()] = start..curves.len();
        }

        match Skeleton::new(&joints, &curves) {
            Ok(skeleton) => Ok(Self { curves: skeleton.curves().collect(), skeleton, runs }),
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
        &self.curves[self.runs[node.get()].clone()]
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

fn morph_curves(reader: &Reader<'_>, node: Index<Node>, mesh: Index<Mesh>, count: usize) -> Result<Vec<RawCurve>> {
    let Node { name: node_name, weights: node_weights, .. } = &reader.document.nodes[node.get()];
    let Mesh { extras, weights: mesh_weights, .. } = &reader.document.meshes[mesh.get()];
    let weights = if node_weights.is_empty() {
        checked_weights(mesh_weights, count).at(mesh)?
    } else {
        checked_weights(node_weights, count).at(node)?
    };
    let curve = |target: usize| {
        let name = match extras["targetNames"][target].as_str() {
            Some(name) => name.to_owned(),
            None => format!("{}.{target}", node_name.as_deref().unwrap_or_default()),
        };
        reader.budget.reserve(1, name.len()).at(node)?;
        Ok(RawCurve { name, rest: weights.get(target).copied().unwrap_or(0.0) })
    };
    (0..count).map(curve).collect()
}

fn checked_weights(weights: &[f32], targets: usize) -> Result<&[f32]> {
    match weights.len() {
        _ if !weights.iter().all(|weight| weight.is_finite()) => Err(invalid("a weight is not finite")),
        count if count == 0 || count == targets => Ok(weights),
        count => Err(invalid(format!("there are {count} weights for {targets} morph targets"))),
    }
    .at("weights")
}
