mod raw;

use std::sync::Arc;

use glam::Vec3;
pub use raw::{Influence, MeshError, MorphDelta, MorphTarget, RawMesh};

use crate::id::Fingerprint;
use crate::kernels::Packets;
use crate::{Bounds, ContentId};

/// One checked surface with any number of influences for each vertex, and its morph targets.
#[derive(Debug)]
pub struct Mesh {
    id: ContentId,
    data: RawMesh,
    unweighted: usize,
    slot_bounds: Vec<Bounds>,
    morph_reach: Vec<f32>,
    pub(crate) packets: Packets,
}

impl Mesh {
    /// Checks `raw`, fills in missing normals, and makes each vertex's weights sum to 1, heaviest first.
    ///
    /// A vertex whose weights are all zero follows slot 0; [`unweighted_vertices`](Self::unweighted_vertices) counts them.
    pub fn new(mut raw: RawMesh) -> Result<Arc<Self>, MeshError> {
        raw.check()?;
        if raw.normals.is_empty() {
            raw.normals = raw.computed_normals();
        }
        if raw.influences.is_empty() {
            raw.influences = vec![Influence { slot: 0, weight: 1.0 }; raw.positions.len()];
        }
        let width = width(&raw);
        let mut unweighted = 0;
        let mut slot_bounds = Vec::new();
        for (influences, &position) in raw.influences.chunks_exact_mut(width).zip(&raw.positions) {
            if influences.iter().all(|influence| influence.weight == 0.0) {
                influences[0] = Influence { slot: 0, weight: 1.0 };
                unweighted += 1;
            }
            normalize(influences);
            for slot in weighted(influences).map(|influence| influence.slot as usize) {
                slot_bounds.resize(slot_bounds.len().max(slot + 1), Bounds::EMPTY);
                slot_bounds[slot] = slot_bounds[slot].union(Bounds::around([position]));
            }
        }
        raw.morph_targets.iter_mut().for_each(merge_deltas);
        let reach =
            |target: &MorphTarget| target.deltas.iter().map(|delta| delta.position.length()).fold(0.0, f32::max);
        Ok(Arc::new(Self {
            id: fingerprint(&raw),
            unweighted,
            slot_bounds,
            morph_reach: raw.morph_targets.iter().map(reach).collect(),
            packets: Packets::new(&raw, width),
            data: raw,
        }))
    }

    /// Equal for meshes with equal content.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// The checked data, in which every vertex has a normal and at least one influence.
    pub fn data(&self) -> &RawMesh {
        &self.data
    }

    /// The position of each vertex before morphing and skinning.
    pub fn positions(&self) -> &[Vec3] {
        &self.data.positions
    }

    /// Each vertex's influences, heaviest first. Every vertex has as many; the unused ones have weight 0 and slot 0.
    pub fn influences(&self) -> std::slice::ChunksExact<'_, Influence> {
        self.data.influences.chunks_exact(width(&self.data))
    }

    /// Each vertex's `N` heaviest influences, made to sum to 1 again, and the most weight that any vertex lost.
    pub fn heaviest_influences<const N: usize>(&self) -> (Vec<[Influence; N]>, f32) {
        let mut worst_loss = 0.0_f32;
        let heaviest = self.influences().map(|all| {
            worst_loss = worst_loss.max(all.iter().skip(N).map(|influence| influence.weight).sum());
            let mut kept = std::array::from_fn(|index| all.get(index).copied().unwrap_or_default());
            normalize(&mut kept);
            kept
        });
        (heaviest.collect(), worst_loss)
    }

    /// How many vertices came with no weight at all.
    pub fn unweighted_vertices(&self) -> usize {
        self.unweighted
    }

    /// The shortest palette that can skin the mesh.
    pub fn slot_count(&self) -> usize {
        self.slot_bounds.len()
    }

    /// For each slot, the box around the unmorphed vertices that it moves.
    pub(crate) fn slot_bounds(&self) -> &[Bounds] {
        &self.slot_bounds
    }

    /// For each morph target, the farthest that it moves a vertex at weight 1.
    pub(crate) fn morph_reach(&self) -> &[f32] {
        &self.morph_reach
    }
}

fn width(raw: &RawMesh) -> usize {
    raw.influences.len().checked_div(raw.positions.len()).unwrap_or(1)
}

pub(crate) fn weighted(influences: &[Influence]) -> impl Iterator<Item = &Influence> {
    influences.iter().take_while(|influence| influence.weight > 0.0)
}

fn normalize(influences: &mut [Influence]) {
    influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let total: f64 = influences.iter().map(|influence| f64::from(influence.weight)).sum();
    for influence in influences {
        let weight = (f64::from(influence.weight) / total) as f32;
        *influence = if weight > 0.0 { Influence { weight, ..*influence } } else { Influence::default() };
    }
}

/// Leaves one delta for each vertex, in order.
fn merge_deltas(target: &mut MorphTarget) {
    target.deltas.sort_by_key(|delta| delta.vertex);
    target.deltas.dedup_by(|later, kept| {
        let is_repeat = later.vertex == kept.vertex;
        if is_repeat {
            kept.position += later.position;
            kept.normal += later.normal;
            kept.tangent += later.tangent;
        }
        is_repeat
    });
}

fn fingerprint(raw: &RawMesh) -> ContentId {
    let mut fingerprint = Fingerprint::default();
    fingerprint.slice(&raw.positions).slice(&raw.normals).slice(&raw.tangents).slice(&raw.colors);
    fingerprint.slice(&raw.uvs[0]).slice(&raw.uvs[1]).slice(&raw.triangles).slice(&raw.influences);
    raw.morph_targets.iter().fold(&mut fingerprint, |fingerprint, target| fingerprint.slice(&target.deltas)).finish()
}
