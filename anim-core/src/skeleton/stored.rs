use std::sync::Arc;

use crate::stored::{Reader, Result, Writer, refuse};
use crate::{Keyable, RawCurve, RawJoint, Skeleton};

impl Skeleton {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let Self { parents, names, sources, curve_names, rest, id: _, by_source: _, identity: _, trunk: _ } = self;
        let joints = self.joints().map(|joint| RawJoint {
            name: names[joint.index()].clone(),
            source: sources[joint.index()],
            parent: parents[joint.index()].map(|parent| sources[parent.index()]),
            rest: rest.local(joint),
        });
        let curves = curve_names.iter().zip(rest.curves()).map(|(name, &rest)| RawCurve { name: name.clone(), rest });
        out.record(|out| out.put(&Vec::from_iter(joints)).put(&Vec::from_iter(curves)));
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
