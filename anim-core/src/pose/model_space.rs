use glam::Quat;

use crate::planes::{Plane, read_lane, write_lane};
use crate::{Compose, Joint, Kernels, Mask, Pose, Skeleton};

/// A blend of rotations in model space, with its working memory.
#[derive(Debug, Default)]
pub struct ModelSpaceBlend {
    layer: Pose,
    rotations: Vec<Quat>,
}

impl ModelSpaceBlend {
    /// Like [`Kernels::blend`], but it is each joint's rotation in model space that moves towards the layer's, so
    /// that an aim does not swing with the hips. A joint outside the mask keeps its rotation in model space.
    ///
    /// # Panics
    /// If the poses and the mask are not all for `skeleton`.
    pub fn apply(
        &mut self,
        kernels: Kernels,
        skeleton: &Skeleton,
        (pose, layer): (&mut Pose, &Pose),
        (weight, mask): (f32, Option<&Mask>),
    ) {
        assert!(pose.skeleton == skeleton.id() && layer.skeleton == skeleton.id(), "a pose is of another skeleton");
        match mask {
            Some(mask) if mask.is_hard && weight == 1.0 => self.graft(kernels, skeleton, (pose, layer), mask),
            _ => {
                self.layer.clone_from(layer);
                [&mut *pose, &mut self.layer]
                    .into_iter()
                    .for_each(|pose| to_model_space(skeleton, pose, &mut self.rotations));
                kernels.blend(pose, &self.layer, weight, mask);
                to_local_space(skeleton, pose);
            }
        }
    }

    /// Where each joint comes wholly from one side, only those at the mask's edges need new local rotations.
    fn graft(&mut self, kernels: Kernels, skeleton: &Skeleton, (pose, layer): (&mut Pose, &Pose), mask: &Mask) {
        let model = |joint: Joint| {
            let side = if mask.joint(joint) > 0.0 { layer } else { &*pose };
            skeleton.lineage(joint).fold(Quat::IDENTITY, |below, joint| rotation(&side.rotations, joint).after(below))
        };
        let locals = &mut self.rotations;
        locals.clear();
        locals.extend(mask.edges.iter().map(|&[parent, joint]| model(parent).conjugate().after(model(joint))));
        kernels.blend(pose, layer, 1.0, Some(mask));
        for (&[_, joint], local) in mask.edges.iter().zip(locals) {
            pose.rotations.set_lane(joint.index(), local.to_array());
        }
    }
}

#[inline(always)]
fn rotation(rotations: &[[Plane; 4]], joint: Joint) -> Quat {
    Quat::from_array(read_lane(rotations, joint.index()))
}

fn to_model_space(skeleton: &Skeleton, pose: &mut Pose, models: &mut Vec<Quat>) {
    let rotations = pose.rotations.change(pose.rotations.len());
    models.clear();
    for joint in skeleton.joints() {
        let above = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| models[parent.index()]);
        let model = above.after(rotation(rotations, joint));
        write_lane(rotations, joint.index(), model.to_array());
        models.push(model);
    }
}

fn to_local_space(skeleton: &Skeleton, pose: &mut Pose) {
    let rotations = pose.rotations.change(pose.rotations.len());
    // Children first, while their parents are still in model space.
    for (joint, parent) in skeleton.joints().rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
        let local = rotation(rotations, parent).conjugate().after(rotation(rotations, joint));
        write_lane(rotations, joint.index(), local.to_array());
    }
}
