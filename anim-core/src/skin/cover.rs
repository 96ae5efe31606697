use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A, Vec4};

use super::Worn;
use crate::reach::{MorphReach, Reach, Weights};
use crate::{Bounds, JointMatrix, Part, Skin, SkinError};

/// Where the vertices that a skin moves are, which is all that its bounds need to know of them.
#[derive(Debug)]
pub(crate) struct Cover {
    pub(super) slots: Vec<SlotCover>,
    /// The curves that include all its meshes' morph weights.
    pub(super) morphs: Range<usize>,
    pub(crate) reach: Reach,
}

/// The box around the vertices that one slot moves, before skinning.
#[derive(Debug)]
pub(super) struct SlotCover {
    pub(super) slot: usize,
    pub(super) center: Vec3,
    pub(super) half_extents: Vec3,
    pub(super) morphs: MorphReach,
}

/// A share of the coordinates' size, for the rounding of skinning.
const ROUNDING: f32 = 1e-6;

impl Skin {
    /// This skin, knowing the meshes of `parts`, so that it has bounds. The skins of a [`Model`](crate::Model) do.
    pub fn covering<'a>(&self, parts: impl IntoIterator<Item = &'a Part>) -> Result<Arc<Self>, SkinError> {
        let mut extents = vec![(Bounds::EMPTY, MorphReach::default()); self.joints.len()];
        let mut worn = Vec::new();
        let mut morphs: Option<Range<usize>> = None;
        for part in parts {
            part.check_against(self)?;
            worn.push(Worn { mesh: part.mesh.id(), first_slot: part.first_slot, first_morph: part.first_morph });
            for ((bounds, reach), slot) in extents[part.slots()].iter_mut().zip(part.mesh.slot_extents()) {
                (*bounds, *reach) = (bounds.union(slot.bounds), reach.max(slot.morphs));
            }
            morphs = morphs.into_iter().chain(Some(part.morphs()).filter(|own| !own.is_empty())).reduce(spanning);
        }
        Ok(self.with_cover(&extents, morphs.unwrap_or_default(), worn))
    }

    /// This skin, covering what `other` does with the same slots. `curve` says which of this skeleton's curves stands
    /// for one of the other's; a morph with none stays at rest.
    pub(crate) fn covering_as(&self, other: &Self, curve: impl Fn(usize) -> Option<usize>) -> Arc<Self> {
        let mut extents = vec![(Bounds::EMPTY, MorphReach::default()); self.joints.len()];
        let theirs = other.cover.as_ref().map_or(0..0, |cover| cover.morphs.clone());
        let frozen = theirs.clone().filter(|&index| curve(index).is_none());
        let frozen = Weights::of(&frozen.map(|index| other.skeleton.rest().curves()[index]).collect::<Vec<_>>());
        for &SlotCover { slot, center, half_extents, morphs } in other.cover.iter().flat_map(|cover| &cover.slots) {
            let half = half_extents + morphs.at(frozen);
            // Targets that share a name come to share a curve.
            let morphs = MorphReach { one_target: morphs.all_targets, ..morphs };
            extents[slot] = (Bounds { min: center - half, max: center + half }, morphs);
        }
        let ours = theirs.filter_map(curve).map(|index| index..index + 1).reduce(spanning);
        // The other skin's ID stands for all its meshes.
        let worn = vec![Worn { mesh: other.id, first_slot: 0, first_morph: 0 }];
        self.with_cover(&extents, ours.unwrap_or_default(), worn)
    }

    /// `extents` has each slot's box, and what morph weights of 1 can add to it.
    fn with_cover(&self, extents: &[(Bounds, MorphReach)], morphs: Range<usize>, worn: Vec<Worn>) -> Arc<Self> {
        let filled = || extents.iter().enumerate().filter(|(_, (bounds, _))| !bounds.is_empty());
        let slots: Vec<_> = filled()
            .map(|(slot, &(bounds, morphs))| SlotCover {
                slot,
                center: bounds.center(),
                half_extents: bounds.half_extents(),
                morphs,
            })
            .collect();
        let reach = self.skeleton.trunk.reach_of(filled().map(|(slot, (bounds, morphs))| {
            let inverse_bind = &self.inverse_binds[slot];
            (self.joints[slot], bounds.radius_after(inverse_bind), morphs.scaled(inverse_bind.stretch_bound()))
        }));
        let cover = (!slots.is_empty()).then_some(Cover { slots, morphs, reach });
        Self::assemble(&self.skeleton, self.joints.clone(), self.inverse_binds.clone(), cover, worn)
    }

    /// Whether it [covers](Self::covering) any vertices.
    #[inline]
    pub fn has_bounds(&self) -> bool {
        self.cover.is_some()
    }

    /// A tight box around every vertex that it covers, once skinned by `palette` and morphed by a pose's `curves`.
    ///
    /// # Panics
    /// If `palette` or `curves` is shorter than the skin's or the skeleton's.
    pub fn bounds(&self, palette: &[JointMatrix], curves: &[f32]) -> Bounds {
        let Some(cover) = &self.cover else { return Bounds::EMPTY };
        let weights = Weights::of(&curves[cover.morphs.clone()]);
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for SlotCover { slot, center, half_extents, morphs } in &cover.slots {
            let [x, y, z] = palette[*slot].0.map(Vec4::from_array);
            let columns = glam::Mat4::from_cols(x, y, z, Vec4::ZERO).transpose();
            let [x, y, z, origin] = [0, 1, 2, 3].map(|column| Vec3A::from_vec4(columns.col(column)));
            let half = half_extents + morphs.at(weights) + center.abs() * ROUNDING;
            let middle = x * center.x + y * center.y + z * center.z + origin;
            let half = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            let half = half + (half + origin.abs()) * ROUNDING;
            (min, max) = (min.min(middle - half), max.max(middle + half));
        }
        Bounds { min: min.into(), max: max.into() }
    }
}

fn spanning(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}
