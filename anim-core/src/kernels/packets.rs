//! A mesh laid out for the skinning kernel.

use std::ops::Range;

use crate::mesh::weighted;
use crate::planes::{LANES, Plane};
use crate::{Influence, RawMesh};

/// A mesh's vertices in packets of sixteen that follow much the same joints, so that a joint's matrix is read once for
/// all of them and nothing is gathered.
#[derive(Debug, Default)]
pub(crate) struct Packets {
    pub(super) packets: Vec<Packet>,
    /// Each packet's slots, and for each the weight of every lane.
    pub(super) slots: Vec<u16>,
    pub(super) weights: Vec<Plane>,
    /// Each packet's morph targets, and for each what it adds to every lane.
    pub(super) targets: Vec<u32>,
    pub(super) deltas: Vec<[Plane; 6]>,
}

#[derive(Debug)]
pub(super) struct Packet {
    /// Position, then normal.
    pub(super) planes: [Plane; 6],
    /// Where each lane is in the mesh. The spare lanes of the last packet have the place of its first.
    pub(super) vertices: [u32; LANES],
    pub(super) influences: Range<usize>,
    pub(super) morphs: Range<usize>,
}

impl Packets {
    /// `mesh` must be normalised, with `width` influences for each vertex.
    pub(crate) fn new(mesh: &RawMesh, width: usize) -> Self {
        let influences = |vertex: u32| weighted(&mesh.influences[vertex as usize * width..][..width]);
        let order = order_by_slots(mesh, width);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &vertex)| places[vertex as usize] = place);
        let mut changes = vec![Vec::new(); order.len().div_ceil(LANES)];
        for (target, morph) in (0..).zip(&mesh.morph_targets) {
            morph.deltas.iter().for_each(|delta| changes[places[delta.vertex as usize] / LANES].push((target, delta)));
        }

        let mut packed = Self::default();
        for (vertices, changes) in order.chunks(LANES).zip(changes) {
            let mut slots: Vec<_> = vertices.iter().flat_map(|&vertex| influences(vertex)).map(slot).collect();
            slots.sort_unstable();
            slots.dedup();
            let mut packet = Packet {
                planes: Default::default(),
                vertices: [vertices[0]; LANES],
                influences: packed.slots.len()..packed.slots.len() + slots.len(),
                morphs: packed.targets.len()..packed.targets.len(),
            };
            packed.weights.resize(packet.influences.end, Plane::default());
            for (lane, &vertex) in vertices.iter().enumerate() {
                packet.vertices[lane] = vertex;
                set_lane(&mut packet.planes, lane, [mesh.positions[vertex as usize], mesh.normals[vertex as usize]]);
                for influence in influences(vertex) {
                    let index = packet.influences.start + slots.partition_point(|&other| other < slot(influence));
                    packed.weights[index].0[lane] += influence.weight;
                }
            }
            for changes in changes.chunk_by(|a, b| a.0 == b.0) {
                let mut planes = Default::default();
                for (_, delta) in changes {
                    set_lane(&mut planes, places[delta.vertex as usize] % LANES, [delta.position, delta.normal]);
                }
                packed.targets.push(changes[0].0);
                packed.deltas.push(planes);
                packet.morphs.end += 1;
            }
            packed.slots.extend(slots);
            packed.packets.push(packet);
        }
        packed
    }
}

fn slot(influence: &Influence) -> u16 {
    influence.slot as u16
}

/// The vertices, with those that follow the same slots together.
fn order_by_slots(mesh: &RawMesh, width: usize) -> Vec<u32> {
    let slot_or_last = |influence: &Influence| if influence.weight > 0.0 { slot(influence) } else { u16::MAX };
    let mut sets: Vec<_> = mesh.influences.iter().map(slot_or_last).collect();
    sets.chunks_exact_mut(width).for_each(<[u16]>::sort_unstable);
    let mut order: Vec<_> = (0..mesh.positions.len() as u32).collect();
    order.sort_by_key(|&vertex| &sets[vertex as usize * width..][..width]);
    order
}

fn set_lane(planes: &mut [Plane; 6], lane: usize, vectors: [glam::Vec3; 2]) {
    let numbers: [f32; 6] = bytemuck::cast(vectors);
    planes.iter_mut().zip(numbers).for_each(|(plane, number)| plane.0[lane] = number);
}
