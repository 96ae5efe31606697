//! From a pose to a palette. Local matrices are made a vector of joints at a time; the hierarchy is then walked one
//! joint at a time, with a whole matrix in one vector.

use fearless_simd::{f32x4, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::lanes::{Tiles, load_all, pick, splat, starts, unrolled};
use crate::pose::{LANES, Plane};
use crate::transform::matrix_rows;
use crate::{Joint, JointMatrix, Pose, Skeleton};

/// Working memory for [`Kernels::palette`](crate::Kernels::palette), which grows to the largest skin that it meets.
#[derive(Debug, Default)]
pub struct PaletteScratch {
    locals: Vec<[Tiles; 3]>,
    models: Vec<Plane>,
}

/// The joints that a skin needs, parents first.
#[derive(Debug)]
pub(crate) struct Walk {
    steps: Vec<Step>,
    /// The blocks of the pose that hold those joints.
    blocks: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Step {
    inverse_bind: JointMatrix,
    /// Which of the walk's blocks holds the joint, and where in its tiles.
    block: u32,
    position: u32,
    /// The step of its parent, counted from 1, or 0 for a root.
    parent: u32,
    /// Past the palette's end if the joint is only an ancestor.
    slot: u32,
}

impl Walk {
    pub(crate) fn new(skeleton: &Skeleton, joints: &[Joint], inverse_binds: &[JointMatrix]) -> Self {
        const NO_SLOT: u32 = u32::MAX;
        let mut visits: Vec<_> = joints.iter().copied().zip(0..).collect();
        let mut needed: std::collections::BTreeSet<_> = joints.iter().copied().collect();
        for &joint in joints {
            let ancestors = skeleton.lineage(joint).skip(1).take_while(|&ancestor| needed.insert(ancestor));
            visits.extend(ancestors.map(|ancestor| (ancestor, NO_SLOT)));
        }
        visits.sort_unstable();
        let mut blocks: Vec<_> = visits.iter().map(|(joint, _)| joint.0 / LANES as u16).collect();
        blocks.dedup();
        let steps = visits.iter().map(|&(joint, slot)| Step {
            inverse_bind: inverse_binds.get(slot as usize).copied().unwrap_or_default(),
            block: blocks.partition_point(|&block| block < joint.0 / LANES as u16) as u32,
            position: Tiles::position(joint.index() % LANES) as u32,
            parent: skeleton.parent(joint).map_or(0, |parent| visits.partition_point(|visit| visit.0 <= parent) as u32),
            slot,
        });
        Self { steps: steps.collect(), blocks }
    }
}

#[simd]
pub(super) fn palette<S: Simd>(
    simd: S,
    walk: &Walk,
    pose: &Pose,
    scratch: &mut PaletteScratch,
    out: &mut [JointMatrix],
) {
    if scratch.locals.len() < walk.blocks.len() || scratch.models.len() <= walk.steps.len() {
        scratch.locals.resize(scratch.locals.len().max(walk.blocks.len()), Default::default());
        scratch
            .models
            .resize(scratch.models.len().max(walk.steps.len() + 1), Plane(glam::Mat4::IDENTITY.to_cols_array()));
    }
    let (locals, models) = (&mut scratch.locals[..], &mut scratch.models[..=walk.steps.len()]);
    for (&block, tiles) in walk.blocks.iter().zip(locals.iter_mut()) {
        let block = usize::from(block);
        for lane in starts::<S>() {
            let rotation = load_all(simd, &pose.rotations[block], lane);
            let translation = load_all(simd, &pose.translations[block], lane);
            let rows = matrix_rows(splat(simd, 1.0), rotation, translation, load_all(simd, &pose.scales[block], lane));
            for (tiles, row) in tiles.iter_mut().zip(rows) {
                tiles.store(simd, row, lane);
            }
        }
    }
    for (index, step) in walk.steps.iter().enumerate() {
        let tiles = &locals[step.block as usize];
        let local = unrolled!(row in [0, 1, 2] => &tiles[row].quads()[step.position as usize % LANES]);
        let model = compose(simd, f32x16::load_array_ref(simd, &models[step.parent as usize].0), local);
        model.store_array(&mut models[index + 1].0);
        if let Some(JointMatrix([x, y, z])) = out.get_mut(step.slot as usize) {
            let (front, back) = compose(simd, model, step.inverse_bind.0.each_ref()).split();
            front.split().0.store_array(x);
            front.split().1.store_array(y);
            back.split().0.store_array(z);
        }
    }
}

/// `left × right`, with the rows of `left` in one vector.
#[inline(always)]
fn compose<S: Simd>(simd: S, left: f32x16<S>, right: [&[f32; 4]; 3]) -> f32x16<S> {
    let rows = unrolled!(i in [0, 1, 2] => f32x16::block_splat(f32x4::load_array_ref(simd, right[i])));
    let [x, y, z] = unrolled!(i in [0, 1, 2] => pick(simd, left, left, [i; 4]) * rows[i]);
    let last_column = fearless_simd::u32x16::block_splat(fearless_simd::u32x4::load_array(simd, [0, 0, 0, u32::MAX]));
    let translation: f32x16<S> = (left.bitcast::<fearless_simd::u32x16<S>>() & last_column).bitcast();
    (x + translation) + (y + z)
}
