//! Clothes: a skin or a model moved onto a body's skeleton, so that one pose serves both.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    Curve, Joint, JointMatrix, Mesh, Model, ModelError, MorphTarget, Part, RawMesh, RawModel, Skeleton, Skin, SkinError,
};

/// What each joint and curve of a garment follows in a body.
struct Fitting<'a> {
    garment: &'a Skeleton,
    body: &'a Arc<Skeleton>,
    /// The body's joint, and unless it is a namesake, where the garment's sits in its space.
    joints: Vec<(Joint, Option<JointMatrix>)>,
    curves: Vec<Option<Curve>>,
}

impl<'a> Fitting<'a> {
    fn new(garment: &'a Skeleton, body: &'a Arc<Skeleton>) -> Result<Self, SkinError> {
        let root = body.joints().next().ok_or(SkinError::NoCommonJoint)?;
        let beside_root = (root, body.rest().local(root).to_matrix().inverse());
        let mut joints: Vec<(Joint, Option<JointMatrix>)> = Vec::with_capacity(garment.joints().len());
        for (joint, namesake) in garment.joints().zip(garment.joint_namesakes_in(body)) {
            let (leader, offset) = garment.parent(joint).map_or(beside_root, |parent| joints[parent.index()]);
            let extra = (leader, Some(offset.unwrap_or_default() * garment.rest().local(joint).to_matrix()));
            joints.push(namesake.map_or(extra, |namesake| (namesake, None)));
        }
        let has_namesake = joints.iter().any(|(_, offset)| offset.is_none());
        let curves = garment.curve_namesakes_in(body);
        if has_namesake { Ok(Self { garment, body, joints, curves }) } else { Err(SkinError::NoCommonJoint) }
    }

    fn curve(&self, curve: usize) -> Option<usize> {
        self.curves[curve].map(Curve::index)
    }

    fn skin(&self, skin: &Skin) -> Result<Arc<Skin>, SkinError> {
        let slots = skin.slots().map(|(joint, inverse_bind)| {
            let (leader, offset) = self.joints[joint.index()];
            (leader, offset.map_or(inverse_bind, |offset| offset * inverse_bind))
        });
        Ok(Skin::new(self.body, slots)?.covering_as(skin, |curve| self.curve(curve)))
    }

    /// A part's morph targets weigh on a run of curves, so they are laid out again in the body's order.
    fn part(&self, part: &Part) -> Result<Part, ModelError> {
        let moved = Part { node: self.joints[part.node.index()].0, first_morph: 0, ..part.clone() };
        if part.morphs().is_empty() {
            return Ok(moved);
        }
        let first_morph = part.morphs().filter_map(|curve| self.curve(curve)).min().unwrap_or(0);
        let mut mesh = part.mesh.data().clone();
        for (curve, target) in part.morphs().zip(std::mem::take(&mut mesh.morph_targets)) {
            let Some(place) = self.curve(curve).map(|curve| curve - first_morph) else {
                freeze(&mut mesh, &target, self.garment.rest().curves()[curve]);
                continue;
            };
            mesh.morph_targets.resize_with(mesh.morph_targets.len().max(place + 1), MorphTarget::default);
            mesh.morph_targets[place].deltas.extend(target.deltas);
        }
        Ok(Part { mesh: Mesh::new(mesh).map_err(|_| ModelError::Overflow)?, first_morph, ..moved })
    }

    fn warnings(&self, skins: &[Arc<Skin>]) -> impl Iterator<Item = String> {
        let used = skins.iter().flat_map(|skin| skin.joints());
        let joints: std::collections::BTreeSet<_> = used.filter(|it| self.joints[it.index()].1.is_some()).collect();
        let joints = joints.into_iter().map(|&joint| {
            let (name, leader) = (self.garment.joint_name(joint), self.body.joint_name(self.joints[joint.index()].0));
            format!("the joint `{name}` matches none of the body's, and follows `{leader}`")
        });
        let curves = self.garment.curves().filter(|curve| self.curve(curve.index()).is_none()).map(|curve| {
            format!("the curve `{}` matches none of the body's, and stays at rest", self.garment.curve_name(curve))
        });
        joints.chain(curves)
    }
}

/// Makes `target` at `weight` part of the mesh's own shape.
fn freeze(mesh: &mut RawMesh, target: &MorphTarget, weight: f32) {
    for delta in target.deltas.iter().filter(|_| weight != 0.0) {
        let (vertex, turned) = (delta.vertex as usize, |old: Vec3, by: Vec3| (old + by * weight).normalize_or(old));
        mesh.positions[vertex] += delta.position * weight;
        mesh.normals.get_mut(vertex).into_iter().for_each(|normal| *normal = turned(*normal, delta.normal));
        if let Some(tangent) = mesh.tangents.get_mut(vertex) {
            *tangent = turned(tangent.truncate(), delta.tangent).extend(tangent.w);
        }
    }
}

impl Skin {
    /// This skin on the skeleton of a `body`, with the same slots and bounds. See [`Model::worn_by`].
    pub fn worn_by(&self, body: &Arc<Skeleton>) -> Result<Arc<Self>, SkinError> {
        Fitting::new(&self.skeleton, body)?.skin(self)
    }
}

impl Model {
    /// This model as clothes: its skins and parts on the skeleton of a `body`, with no clips.
    ///
    /// Each joint follows the body's joint of the same name, so the two must share a unit and their joints' axes. A
    /// joint that the body lacks keeps its place on its nearest ancestor that the body has, or else on the body's root.
    /// Morph targets follow the body's curves of the same name, and the others stay at their resting weight. The
    /// [`warnings`](Self::warnings) list what had no match. Where exact names do not match, namespaces, letter case and
    /// punctuation are ignored.
    #[doc(alias = "setControlled")]
    pub fn worn_by(&self, body: &Arc<Skeleton>) -> Result<Self, ModelError> {
        let fitting = Fitting::new(self.skeleton(), body)?;
        Self::new(RawModel {
            skeleton: body.clone(),
            skins: self.skins().iter().map(|skin| fitting.skin(skin)).collect::<Result<_, _>>()?,
            parts: self.parts().iter().map(|part| fitting.part(part)).collect::<Result<_, _>>()?,
            clips: Vec::new(),
            coordinates: self.coordinates(),
            warnings: fitting.warnings(self.skins()).collect(),
        })
    }
}
