//! Assets as the evaluating shader reads them. Each holds only addresses from its own start, so that it can be moved.
//!
//! An *element* is a joint, or a curve numbered after the joints. A curve's value is the x of its translation.

mod clip;
mod skin;

use std::any::Any;
use std::sync::Weak;

use anim_graph::{Mask, Skeleton, Transform};
pub(super) use skin::{CELLS, LANES};

use crate::store::Texel;

/// The address of no asset, and the index of no joint.
pub(super) const NONE: u32 = u32::MAX;

pub(super) trait Asset {
    /// Equal only for assets with equal texels.
    fn key(&self) -> u64;

    /// Words for an error message.
    fn describe(&self) -> String;

    fn texels(&self) -> Vec<Texel>;

    /// What to watch, to know as soon as it is dropped.
    fn owner(&self) -> Option<Weak<dyn Any + Send + Sync>> {
        None
    }
}

/// The numbers of joints and curves, and then each element's rotation, translation with its parent, and scale at rest.
impl Asset for Skeleton {
    fn key(&self) -> u64 {
        self.id().to_bits()
    }

    fn describe(&self) -> String {
        format!("a skeleton of {} joints", self.joints().len())
    }

    fn texels(&self) -> Vec<Texel> {
        let parent = |joint| self.parent(joint).map_or(NONE, |parent| parent.index() as u32);
        let joints = self.joints().map(|joint| (self.rest().local(joint), parent(joint)));
        let curve = |&value| (Transform::from_translation([value, 0.0, 0.0].into()), NONE);
        let elements = joints.chain(self.rest().curves().iter().map(curve)).flat_map(|(rest, parent)| {
            [bytemuck::cast(rest.rotation), texel(rest.translation.into(), parent), texel(rest.scale.into(), 0)]
        });
        [[self.joints().len() as u32, self.curves().len() as u32, 0, 0]].into_iter().chain(elements).collect()
    }
}

/// A mask, which does not know its own joints and curves.
pub(super) struct MaskOn<'a>(pub(super) &'a Mask, pub(super) &'a Skeleton);

/// A word that says whether every weight is 0 or 1, and then a word for each element.
impl Asset for MaskOn<'_> {
    #[inline]
    fn key(&self) -> u64 {
        self.0.id().to_bits()
    }

    fn describe(&self) -> String {
        "a mask".into()
    }

    fn texels(&self) -> Vec<Texel> {
        let Self(mask, skeleton) = self;
        let weights =
            skeleton.joints().map(|joint| mask.joint(joint)).chain(skeleton.curves().map(|it| mask.curve(it)));
        let is_hard = weights.clone().all(|weight| weight == 0.0 || weight == 1.0);
        let mut words: Vec<_> = [is_hard.into()].into_iter().chain(weights.map(f32::to_bits)).collect();
        words.resize(words.len().next_multiple_of(4), 0);
        words.as_chunks().0.to_vec()
    }
}

fn texel(floats: [f32; 3], word: u32) -> Texel {
    let [x, y, z] = floats.map(f32::to_bits);
    [x, y, z, word]
}
