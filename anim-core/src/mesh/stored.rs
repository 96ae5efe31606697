use std::sync::Arc;

use super::width;
use crate::stored::{Reader, Result, Writer, ensure, refuse};
use crate::{Influence, Mesh, RawMesh};

impl Mesh {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let Self { data, unweighted, copies, id: _, slot_extents: _, packets: _ } = self;
        out.record(|out| out.put(data).put(unweighted).put(copies));
    }

    /// Checks what [`new`](Self::new) would make true, since doing that again could change the weights' last bits.
    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Arc<Self>> {
        input.record(|input| {
            let data: RawMesh = input.get("data")?;
            data.check().map_err(refuse)?;
            let vertices = data.positions.len();
            ensure(
                data.normals.len() == vertices && data.influences.len() >= vertices,
                "it lacks normals or influences",
            )?;
            ensure(
                data.influences.chunks_exact(width(&data)).all(is_normalized),
                "a vertex's weights are not normalised",
            )?;
            let is_merged =
                data.morph_targets.iter().all(|target| target.deltas.is_sorted_by(|a, b| a.vertex < b.vertex));
            ensure(is_merged, "a morph target's changes are out of order")?;
            let (unweighted, copies) = (input.get("unweighted")?, input.get("copies")?);
            ensure(copies <= vertices, "it has more copies than vertices")?;
            Ok(Self::assemble(data, unweighted, copies))
        })
    }
}

fn is_normalized(influences: &[Influence]) -> bool {
    let (mut total, mut previous, mut is_sound) = (0.0, f32::MAX, true);
    for &Influence { slot, weight } in influences {
        is_sound &= (weight <= previous) & ((weight > 0.0) | (slot == 0));
        (total, previous) = (total + weight, weight);
    }
    is_sound && (total - 1.0).abs() < 1e-2
}
