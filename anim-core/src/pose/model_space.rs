use glam::Quat;

use crate::planes::{read_lane, write_lane};
use crate::{Kernels, Mask, Pose, Skeleton};

/// Working memory for [`Kernels::blend_in_model_space`].
#[derive(Debug, Default)]
pub struct ModelSpaceScratch {
    layer: Pose,
    rotations: Vec<[Quat; 2]>,
}

impl Kernels {
    /// Like [`blend`](Self::blend), but it is each joint's rotation in model space that moves towards the layer's, so
    /// that an aim does not swing with the hips. A joint outside the mask keeps its rotation in model space.
    ///
    /// # Panics
    /// If the poses and the mask are not all for `skeleton`.
    pub fn blend_in_model_space(
        self,
        skeleton: &Skeleton,
        (pose, layer): (&mut Pose, &Pose),
        (weight, mask): (f32, Option<&Mask>),
        scratch: &mut ModelSpaceScratch,
    ) {
        assert!(pose.skeleton == skeleton.id() && layer.skeleton == skeleton.id(), "a pose is of another skeleton");
        let ModelSpaceScratch { layer: turned, rotations: models } = scratch;
        turned.clone_from(layer);
        let blocks = pose.rotations.len();
        let sides = [pose.rotations.change(blocks), turned.rotations.change(blocks)];
        models.clear();
        for joint in skeleton.joints() {
            let above = skeleton.parent(joint).map_or([Quat::IDENTITY; 2], |parent| models[parent.index()]);
            models.push([0, 1].map(|side| {
                let model = above[side] * Quat::from_array(read_lane(sides[side], joint.index()));
                write_lane(sides[side], joint.index(), model.to_array());
                model
            }));
        }
        self.blend(pose, turned, weight, mask);
        let rotations = pose.rotations.change(blocks);
        // Children first, while their parents are still in model space.
        for (joint, parent) in skeleton.joints().rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
            let [model, above] = [joint, parent].map(|joint| Quat::from_array(read_lane(rotations, joint.index())));
            write_lane(rotations, joint.index(), (above.conjugate() * model).to_array());
        }
    }
}
