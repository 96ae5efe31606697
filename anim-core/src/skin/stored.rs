use std::sync::Arc;

use super::Worn;
use super::cover::{Cover, SlotCover};
use crate::stored::{Reader, Result, Writer, ensure, record, refuse};
use crate::{Joint, JointMatrix, Skeleton, Skin};

record!(Worn { mesh, first_slot, first_morph });
record!(Cover { slots, morphs, reach });
record!(SlotCover { slot, center, half_extents, morphs });

impl Skin {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let Self { joints, inverse_binds, worn, cover, id: _, skeleton: _, walk: _ } = self;
        out.record(|out| out.put(joints).put(inverse_binds).put(worn).put(cover));
    }

    /// `afford` is asked before the work on the skin's joints and their ancestors.
    pub(crate) fn read(
        input: &mut Reader<'_>,
        skeleton: &Arc<Skeleton>,
        afford: impl FnOnce(&[Joint]) -> Result<()>,
    ) -> Result<Arc<Self>> {
        input.record(|input| {
            let (joints, inverse_binds): (Vec<Joint>, Vec<JointMatrix>) =
                (input.get("joints")?, input.get("inverse_binds")?);
            ensure(joints.len() == inverse_binds.len(), "there is not one matrix for each joint")?;
            super::check(skeleton, &joints, &inverse_binds).map_err(refuse)?;
            afford(&joints)?;
            let (worn, cover) = (input.get("worn")?, input.get::<Option<Cover>>("cover")?);
            let fits = |Cover { slots, morphs, .. }: &Cover| {
                slots.iter().all(|cover| cover.slot < joints.len())
                    && skeleton.rest().curves().get(morphs.clone()).is_some()
            };
            ensure(cover.as_ref().is_none_or(fits), "its bounds are for slots or curves that it does not have")?;
            Ok(Self::assemble(skeleton, joints, inverse_binds, cover, worn))
        })
    }
}
