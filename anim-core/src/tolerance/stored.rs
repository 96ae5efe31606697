use std::sync::Arc;

use super::{Carried, SIZES, Surface};
use crate::stored::{Reader, Result, Writer, ensure, record};
use crate::{Skeleton, Tolerance};

record!(Carried { radius, morphs });

impl Tolerance {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let Self { distance, surface } = self;
        let Surface { carried, size, is_morph, skeleton: _, morph_share: _ } = &**surface;
        out.record(|out| out.put(distance).put(size).put(carried).put(is_morph));
    }

    pub(crate) fn read(input: &mut Reader<'_>, skeleton: &Arc<Skeleton>) -> Result<Self> {
        input.record(|input| {
            let (distance, size) = (input.get("distance")?, input.get("size")?);
            let (carried, is_morph): (Vec<Carried>, Vec<bool>) = (input.get("carried")?, input.get("is_morph")?);
            let lengths = (skeleton.joints().len(), skeleton.curves().len());
            ensure((carried.len(), is_morph.len()) == lengths, "it is not for the skeleton's joints and curves")?;
            let is_sound = carried.iter().all(|carried| !(carried.radius < 0.0 || carried.morphs < 0.0));
            ensure(is_sound && SIZES.contains(&size), "its lengths are out of range")?;
            let surface = Surface::new(skeleton, carried, size, is_morph);
            Self { distance: 0.0, surface }.with_stored_distance(distance)
        })
    }

    pub(crate) fn with_stored_distance(&self, distance: f32) -> Result<Self> {
        ensure(distance >= 0.0, "a tolerance is negative").map(|()| Self { distance, surface: self.surface.clone() })
    }
}
