mod stored;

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
    carried: Vec<Carried>,
    /// The diagonal of the model's box at rest.
    size: f32,
    /// For each curve, whether it weights a morph target.
    is_morph: Vec<bool>,
    /// The share of the distance that is set aside for morph weights.
    morph_share: f32,
}

/// The vertices that one joint moves, in its own space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carried {
    /// The distance to the farthest.
    pub(crate) radius: f32,
    /// What morph weights of 1 can add.
    pub(crate) morphs: f32,
}

/// Every joint carries points at least this far out, as a fraction of the model's size, so that a joint with no
/// vertices can still hold a weapon. At the default tolerance, that keeps its axes within 1.7e-3 rad.
const LEAST_RADIUS: f32 = 0.06;
/// The same for curves: at the default tolerance, each stays within 5e-4.
const LEAST_CURVE_LEVER: f32 = 0.2;
const MORPH_SHARE: f32 = 0.2;
const SIZES: std::ops::RangeInclusive<f32> = 1e-15..=1e15;

impl Tolerance {
    /// The default distance, as a fraction of the diagonal of the model's box at rest. A model that is only a point at
    /// rest counts as 1 across.
    pub const DEFAULT_FRACTION: f32 = 1e-4;

    /// The default tolerance for a skeleton with no mesh, which holds at points around its joints.
    pub fn for_skeleton(skeleton: &Arc<Skeleton>) -> Self {
        let bounds = Bounds::around(skeleton.model_matrices(skeleton.rest()).iter().map(JointMatrix::translation));
        Self::at_vertices(skeleton, &[], &[], bounds, Self::DEFAULT_FRACTION)
    }

    pub(crate) fn at_vertices(
        skeleton: &Arc<Skeleton>,
        skins: &[Arc<Skin>],
        parts: &[Part],
        rest_bounds: Bounds,
        fraction: f32,
    ) -> Self {
        let size = usable_size(rest_bounds).unwrap_or(1.0);
        let mut carried = vec![Carried::default(); skeleton.joints().len()];
        let mut is_morph = vec![false; skeleton.curves().len()];
        for part in parts {
            let skin = &skins[part.skin];
            for (slot, extent) in part.slots().zip(part.mesh.slot_extents()).filter(|(_, slot)| !slot.bounds.is_empty())
            {
                let (joint, inverse_bind) = (&mut carried[skin.joints()[slot].index()], &skin.inverse_binds()[slot]);
                joint.radius = joint.radius.max(extent.bounds.radius_after(inverse_bind));
                joint.morphs = joint.morphs.max(extent.morphs.all_targets * inverse_bind.stretch_bound());
            }
            is_morph[part.morphs()].fill(true);
        }
        let surface = Surface::new(skeleton, carried, size, is_morph);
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

    /// The diagonal of the model's box at rest.
    pub(crate) fn size(&self) -> f32 {
        self.surface.size
    }

    /// The distance as a fraction of the model's size.
    pub(crate) fn fraction(&self) -> f32 {
        self.distance / self.surface.size
    }

    /// The part of the distance that the joints along any one chain share.
    pub(crate) fn joint_distance(&self) -> f32 {
        self.distance * (1.0 - self.surface.morph_share)
    }

    pub(crate) fn carried(&self, joint: Joint) -> Carried {
        self.surface.carried[joint.index()]
    }

    /// In model space.
    pub(crate) fn least_radius(&self) -> f32 {
        LEAST_RADIUS * self.surface.size
    }

    pub(crate) fn is_morph(&self, curve: Curve) -> bool {
        self.surface.is_morph[curve.index()]
    }

    /// How far the surface is taken to move for a change of 1, if all of a mesh's targets move it by `morph_reach`.
    pub(crate) fn curve_lever(&self, curve: Curve, morph_reach: f32) -> f32 {
        // All of a mesh's weights may be off at once, and in the same direction.
        let lever = if self.is_morph(curve) { morph_reach / MORPH_SHARE } else { 0.0 };
        lever.max(LEAST_CURVE_LEVER * self.surface.size)
    }
}

impl Surface {
    fn new(skeleton: &Arc<Skeleton>, carried: Vec<Carried>, size: f32, is_morph: Vec<bool>) -> Arc<Self> {
        let morph_share = if is_morph.contains(&true) { MORPH_SHARE } else { 0.0 };
        Arc::new(Self { skeleton: skeleton.clone(), carried, size, is_morph, morph_share })
    }
}

/// The diagonal of `bounds`, unless that is only rounding, or too large or small to square.
fn usable_size(bounds: Bounds) -> Option<f32> {
    let rounding = 16.0 * f32::EPSILON * bounds.center().abs().max_element();
    Some(bounds.diagonal()).filter(|&size| size > rounding && SIZES.contains(&size))
}
