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
            if let own @ Range { start, end } = part.morphs()
                && start < end
            {
                morphs = Some(morphs.map_or(own, |others| others.start.min(start)..others.end.max(end)));
            }
        }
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
        let cover = (!slots.is_empty()).then(|| Cover { slots, morphs: morphs.unwrap_or_default(), reach });
        Ok(Self::assemble(&self.skeleton, self.joints.clone(), self.inverse_binds.clone(), cover, worn))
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
