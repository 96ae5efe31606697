use super::Mask;
use crate::id::Fingerprint;
use crate::planes::{LANES, Plane};
use crate::{Pose, Skeleton};

/// Working memory for a weighted average of poses whose masks differ.
#[derive(Debug)]
pub struct Shares(Mask);

impl Default for Shares {
    fn default() -> Self {
        let id = Fingerprint::default().finish();
        Self(Mask {
            id,
            skeleton: id,
            joints: Vec::new(),
            curves: Vec::new(),
            is_hard: false,
            splits_trunk: true,
            edges: Vec::new(),
        })
    }
}

impl Shares {
    /// The mask through which to blend in number `layer` of `layers` over `pose`, at weight 1, after all before it.
    ///
    /// Each layer then counts by its weight times its mask, and what was beneath them by whatever those fall short of 1.
    pub fn of<'a>(
        &mut self,
        pose: &Pose,
        layers: impl Iterator<Item = (f32, Option<&'a Mask>)> + Clone,
        layer: usize,
    ) -> &Mask {
        let fill = |out: &mut Vec<[Plane; 1]>, blocks: usize, planes: fn(&Mask) -> &[[Plane; 1]]| {
            out.clear();
            out.extend((0..blocks).map(|block| {
                let (mut own, mut so_far, mut total) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
                for (index, (weight, mask)) in layers.clone().enumerate() {
                    let weights = mask.map_or(Plane::ONE, |mask| planes(mask)[block][0]).0.map(|lane| lane * weight);
                    total = std::array::from_fn(|lane| total[lane] + weights[lane]);
                    if index == layer {
                        (own, so_far) = (weights, total);
                    }
                }
                [Plane(std::array::from_fn(|lane| average_share(own[lane], so_far[lane], total[lane])))]
            }));
        };
        fill(&mut self.0.joints, pose.rotations.len(), |mask| &mask.joints);
        fill(&mut self.0.curves, pose.curves.len(), |mask| &mask.curves);
        self.0.skeleton = pose.skeleton_id();
        &self.0
    }
}

/// How far to blend towards a layer of weight `own`, where the weights up to and with it sum to `so_far` and all to
/// `total`.
#[inline]
pub fn average_share(own: f32, so_far: f32, total: f32) -> f32 {
    if own > 0.0 { own / (so_far + (1.0 - total).max(0.0)) } else { 0.0 }
}

/// The weight of `mask` at the joint where `skeleton` first branches, such as the hips, which is how far it lets a layer
/// carry the character.
pub fn body_weight(mask: &Mask, skeleton: &Skeleton) -> f32 {
    skeleton.trunk.anchor_joint().or(skeleton.joints().next()).map_or(0.0, |joint| mask.joint(joint))
}
