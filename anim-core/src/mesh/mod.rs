mod deform;
mod edit;
mod raw;
mod shading;
mod stored;

use std::sync::{Arc, OnceLock};

pub use deform::{DeformedVertex, SkinningMethod};
use glam::Vec3;
pub use raw::{Influence, MeshError, MorphDelta, MorphTarget, RawMesh};

use crate::id::Fingerprint;
use crate::kernels::Packets;
use crate::reach::MorphReach;
use crate::{Bounds, ContentId};

/// One checked surface with any number of influences for each vertex, and its morph targets.
#[derive(Debug)]
pub struct Mesh {
    id: ContentId,
    data: RawMesh,
    unweighted: usize,
    /// How many of the last vertices a reader added, as copies of its file's.
    copies: usize,
    slot_extents: Vec<SlotExtent>,
    /// Made when the CPU first skins it, which baking does and a game that skins on the GPU never has to.
    packets: OnceLock<Packets>,
}

impl Mesh {
    /// Checks `raw`, fills in missing normals, and makes each vertex's weights sum to 1, heaviest first.
    ///
    /// A vertex whose weights are all zero follows slot 0, and a model [warns](crate::Model::warnings) of it.
    pub fn new(raw: RawMesh) -> Result<Arc<Self>, MeshError> {
        Self::with_copies(raw, 0)
    }

    fn with_copies(mut raw: RawMesh, copies: usize) -> Result<Arc<Self>, MeshError> {
        // First, because changes to one vertex can overflow when summed.
        raw.morph_targets.iter_mut().for_each(merge_deltas);
        raw.check()?;
        if raw.normals.is_empty() {
            raw.normals = raw.computed_normals();
        }
        if raw.influences.is_empty() {
            raw.influences = vec![Influence::WHOLLY_FIRST; raw.positions.len()];
        }
        let (width, originals) = (width(&raw), raw.positions.len() - copies);
        let mut unweighted = 0;
        for (vertex, influences) in raw.influences.chunks_exact_mut(width).enumerate() {
            if influences.iter().all(|influence| influence.weight == 0.0) {
                influences[0] = Influence::WHOLLY_FIRST;
                unweighted += usize::from(vertex < originals);
            }
            normalize(influences);
        }
        Ok(Self::assemble(raw, unweighted, copies))
    }

    /// The same mesh with every length multiplied by `factor`.
    pub(crate) fn scaled(&self, factor: f32) -> Result<Arc<Self>, MeshError> {
        let mut raw = self.data.clone();
        let deltas = raw.morph_targets.iter_mut().flat_map(|target| &mut target.deltas);
        raw.positions.iter_mut().chain(deltas.map(|delta| &mut delta.position)).for_each(|point| *point *= factor);
        raw.check()?;
        Ok(Self::assemble(raw, self.unweighted, self.copies))
    }

    fn assemble(data: RawMesh, unweighted: usize, copies: usize) -> Arc<Self> {
        let (slot_extents, packets) = (slot_extents(&data), OnceLock::new());
        Arc::new(Self { id: fingerprint(&data), unweighted, copies, slot_extents, packets, data })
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

    /// How many vertices it came with. Any after those are copies, which give flat normals to a glTF mesh that has none.
    pub fn original_vertices(&self) -> usize {
        self.data.positions.len() - self.copies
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
    pub(crate) fn unweighted_vertices(&self) -> usize {
        self.unweighted
    }

    /// The shortest palette that can skin the mesh.
    pub fn slot_count(&self) -> usize {
        self.slot_extents.len()
    }

    pub(crate) fn packets(&self) -> &Packets {
        self.packets.get_or_init(|| Packets::new(&self.data, width(&self.data)))
    }

    pub(crate) fn slot_extents(&self) -> &[SlotExtent] {
        &self.slot_extents
    }
}

/// [`Mesh::new`], where the last `copies` vertices are from [`duplicate_vertices`].
pub fn mesh_with_copies(raw: RawMesh, copies: usize) -> Result<Arc<Mesh>, MeshError> {
    Mesh::with_copies(raw, copies)
}

/// Appends a copy of each of `originals` to a mesh whose arrays fit its vertices.
pub fn duplicate_vertices(raw: &mut RawMesh, originals: &[u32]) {
    raw.duplicate_vertices(originals);
}

/// Where the vertices that one slot moves are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotExtent {
    pub(crate) bounds: Bounds,
    pub(crate) morphs: MorphReach,
}

fn slot_extents(raw: &RawMesh) -> Vec<SlotExtent> {
    let mut morphs = vec![MorphReach::default(); raw.positions.len()];
    for delta in raw.morph_targets.iter().flat_map(|target| &target.deltas) {
        let (reach, length) = (&mut morphs[delta.vertex as usize], delta.position.length());
        *reach = MorphReach { all_targets: reach.all_targets + length, one_target: reach.one_target.max(length) };
    }
    let mut extents = Vec::new();
    for ((influences, &position), morphs) in raw.influences.chunks_exact(width(raw)).zip(&raw.positions).zip(morphs) {
        for slot in weighted(influences).map(|influence| influence.slot as usize) {
            if slot >= extents.len() {
                extents.resize(slot + 1, SlotExtent { bounds: Bounds::EMPTY, morphs: MorphReach::default() });
            }
            let SlotExtent { bounds, morphs: farthest } = extents[slot];
            extents[slot] =
                SlotExtent { bounds: bounds.union(Bounds::around([position])), morphs: farthest.max(morphs) };
        }
    }
    extents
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
    fingerprint.slice(&raw.dual_quaternion_shares);
    raw.morph_targets.iter().fold(&mut fingerprint, |fingerprint, target| fingerprint.slice(&target.deltas)).finish()
}
