use std::sync::Arc;

use crate::stored::{Reader, Result, Writer, refuse};
use crate::{Keyable, Skeleton};

impl Skeleton {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        // Any new field must be stored, unless it too follows from the joints and curves.
        let Self {
            id: _,
            parents: _,
            names: _,
            sources: _,
            by_source: _,
            curve_names: _,
            rest: _,
            identity: _,
            trunk: _,
        } = self;
        out.record(|out| out.put(&self.raw_joints()).put(&self.raw_curves()));
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Arc<Self>> {
        input.record(|input| {
            let (joints, curves): (Vec<_>, Vec<_>) = (input.get("joints")?, input.get("curves")?);
            // Normalising a rotation again can change its last bit, and so the skeleton's ID.
            let keep = |rotation: glam::Quat| {
                Some(rotation.normalized()).filter(|unit| !unit.abs_diff_eq(rotation, 1e-6)).unwrap_or(rotation)
            };
            Self::normalizing(&joints, &curves, keep).map_err(refuse)
        })
    }
}
