use std::sync::Arc;

use glam::Vec3;

use super::Ray;
use super::tree::{Crossing, Tree};
use crate::{Joint, JointMatrix, Kernels, Model, PaletteScratch, Part, Pose, Skin, SkinnedVertex};

/// Where a ray first meets a [`PosedModel`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshHit {
    /// Along the ray.
    pub distance: f32,
    /// In model space.
    pub position: Vec3,
    /// The triangle's own, in model space, on the side that the ray came from.
    pub normal: Vec3,
    /// A place in [`Model::parts`].
    pub part: usize,
    /// A place in that part's [triangles](crate::RawMesh::triangles).
    pub triangle: usize,
    /// The weight of each of its corners, for finding a texture coordinate or any other attribute.
    pub weights: Vec3,
    /// The joint that moves the nearest corner most.
    pub joint: Joint,
}

/// A model's surface in one pose at a time, to read and to cast rays at. One can serve many characters in turn.
#[derive(Debug)]
pub struct PosedModel {
    kernels: Kernels,
    scratch: PaletteScratch,
    palettes: Vec<(Arc<Skin>, Vec<JointMatrix>)>,
    surfaces: Vec<Surface>,
}

#[derive(Debug)]
struct Surface {
    part: Part,
    vertices: Vec<SkinnedVertex>,
    tree: Tree,
}

impl PosedModel {
    /// The model at rest. This sorts its triangles, so keep it.
    pub fn new(model: &Model) -> Self {
        let palette = |skin: &Arc<Skin>| (skin.clone(), vec![JointMatrix::IDENTITY; skin.joints().len()]);
        let surface = |part: &Part| Surface {
            part: part.clone(),
            vertices: vec![SkinnedVertex::default(); part.mesh.positions().len()],
            tree: Tree::new(&part.mesh),
        };
        let mut posed = Self {
            kernels: Kernels::detect(),
            scratch: PaletteScratch::default(),
            palettes: model.skins().iter().map(palette).collect(),
            surfaces: model.parts().iter().map(surface).collect(),
        };
        posed.set_pose(model.skeleton().rest());
        posed
    }

    /// Morphs and skins every part, as [`Model::posed_parts`] does. It allocates only for dual quaternions.
    ///
    /// # Panics
    /// If `pose` is of another skeleton.
    pub fn set_pose(&mut self, pose: &Pose) {
        for (skin, palette) in &mut self.palettes {
            self.kernels.palette(skin, pose, &mut self.scratch, palette);
        }
        for Surface { part, vertices, tree } in &mut self.surfaces {
            part.skin_into(self.kernels, &self.palettes[part.skin].1, pose, vertices);
            tree.refit(vertices);
        }
    }

    /// The vertices of one of [`Model::parts`], in model space.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn vertices(&self, part: usize) -> &[SkinnedVertex] {
        &self.surfaces[part].vertices
    }

    /// The nearest hit of a model-space `ray`, on either side of a triangle. It allocates nothing.
    pub fn cast(&self, ray: &Ray) -> Option<MeshHit> {
        let mut nearest: Option<(usize, Crossing)> = None;
        for (part, Surface { vertices, tree, .. }) in self.surfaces.iter().enumerate().rev() {
            let ray = nearest.map_or(*ray, |(_, crossing)| ray.within(crossing.distance));
            nearest = tree.cast(&ray, vertices).map(|crossing| (part, crossing)).or(nearest);
        }
        nearest.map(|(part, crossing)| self.describe(ray, part, crossing))
    }

    fn describe(&self, ray: &Ray, number: usize, Crossing { triangle, distance, weights }: Crossing) -> MeshHit {
        let Surface { part, vertices, .. } = &self.surfaces[number];
        let corners = part.mesh.data().triangles[triangle].map(|vertex| vertex as usize);
        let [a, b, c] = corners.map(|vertex| vertices[vertex].position.as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or(-ray.step.as_dvec3().normalize()).as_vec3();
        let slot = part.mesh.influences().nth(corners[weights.max_position()]).map_or(0, |all| all[0].slot);
        MeshHit {
            distance,
            position: ray.at(distance),
            normal: if normal.dot(ray.step) > 0.0 { -normal } else { normal },
            part: number,
            triangle,
            weights,
            joint: self.palettes[part.skin].0.joints()[part.first_slot + slot as usize],
        }
    }
}
