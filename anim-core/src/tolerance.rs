use std::sync::Arc;

use crate::{Bounds, Curve, Joint, JointMatrix, Part, Skeleton, Skin};

/// How far baking may move a skeleton's surface, and where that surface is.
///
/// Take it from [`Model::tolerance`](crate::Model::tolerance), which knows the mesh, or from
/// [`for_skeleton`](Self::for_skeleton). Clones share their memory.
#[derive(Clone, Debug)]
pub struct Tolerance {
    distance: f32,
    surface: Arc<Surface>,
}

#[derive(Debug)]
struct Surface {
    skeleton: Arc<Skeleton>,
    /// For each joint, the distance in its own space to the farthest vertex that it carries.
    radii: Vec<f32>,
    /// In model space.
    least_radius: f32,
    /// For each curve, how far the surface is taken to move for a change of 1.
    curve_levers: Vec<f32>,
    /// The share of the distance that is set aside for morph weights.
    morph_share: f32,
}

/// Every joint carries points at least this far out, as a fraction of the model's size, so that a joint with no
/// vertices can still hold a weapon. At the default tolerance, that keeps its axes within 1.7e-3 rad.
const LEAST_RADIUS: f32 = 0.06;
/// The same for curves: at the default tolerance, each stays within 5e-4.
const LEAST_CURVE_LEVER: f32 = 0.2;
const MORPH_SHARE: f32 = 0.2;

impl Tolerance {
    /// The default distance, as a fraction of the diagonal of the model's box at rest.
    pub const DEFAULT_FRACTION: f32 = 1e-4;

    /// The default tolerance for a skeleton with no mesh, which holds at points around its joints.
    pub fn for_skeleton(skeleton: &Arc<Skeleton>) -> Self {
        let bounds = Bounds::around(skeleton.model_matrices(skeleton.rest()).iter().map(JointMatrix::translation));
        Self::at_vertices(skeleton, &[], &[], bounds.diagonal(), Self::DEFAULT_FRACTION)
    }

    pub(crate) fn at_vertices(
        skeleton: &Arc<Skeleton>,
        skins: &[Arc<Skin>],
        parts: &[Part],
        size: f32,
        fraction: f32,
    ) -> Self {
        let size = if size > 0.0 { size } else { 1.0 };
        let stretches: Vec<_> =
            skeleton.model_matrices(skeleton.rest()).iter().map(JointMatrix::stretch_bound).collect();
        let mut radii = vec![0.0_f32; stretches.len()];
        let mut curve_levers = vec![LEAST_CURVE_LEVER * size; skeleton.curves().len()];
        for part in parts {
            let (skin, mut lever) = (&skins[part.skin], 0.0_f32);
            for (slot, extent) in part.slots().zip(part.mesh.slot_extents()).filter(|(_, slot)| !slot.bounds.is_empty())
            {
                let (joint, inverse_bind) = (skin.joints()[slot].index(), &skin.inverse_binds()[slot]);
                let morphed = extent.morphs * inverse_bind.stretch_bound();
                radii[joint] = radii[joint].max(extent.bounds.radius_after(inverse_bind) + morphed);
                // All of a mesh's weights may be off at once, and in the same direction.
                lever = lever.max(morphed * stretches[joint] / MORPH_SHARE);
            }
            curve_levers[part.morphs()].iter_mut().for_each(|curve| *curve = curve.max(lever));
        }
        let morph_share = if parts.iter().all(|part| part.morphs().is_empty()) { 0.0 } else { MORPH_SHARE };
        let least_radius = LEAST_RADIUS * size;
        let surface = Arc::new(Surface { skeleton: skeleton.clone(), radii, least_radius, curve_levers, morph_share });
        Self { distance: fraction * size, surface }
    }

    /// The farthest that a point may stray from where its tracks would put it, in model space.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The same points, allowed to stray `factor` times as far. Zero keeps every moving track exact.
    pub fn scaled(&self, factor: f32) -> Self {
        Self { distance: (self.distance * factor).max(0.0), surface: self.surface.clone() }
    }

    /// The skeleton that it is for.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.surface.skeleton
    }

    /// The part of the distance that the joints along any one chain share.
    pub(crate) fn joint_distance(&self) -> f32 {
        self.distance * (1.0 - self.surface.morph_share)
    }

    pub(crate) fn radius(&self, joint: Joint) -> f32 {
        self.surface.radii[joint.index()]
    }

    pub(crate) fn least_radius(&self) -> f32 {
        self.surface.least_radius
    }

    pub(crate) fn curve_lever(&self, curve: Curve) -> f32 {
        self.surface.curve_levers[curve.index()]
    }
}
