//! From one pose to its palette. Local matrices are made a vector of joints at a time; the hierarchy is then walked
//! one joint at a time, with a whole matrix in one vector.

use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*};
use fearless_simd_macros::simd;

use super::lanes::{Tiles, load_all, splat, starts_within, swizzle, unrolled};
use super::walk::Walk;
use crate::planes::{LANES, Plane};
use crate::transform::matrix_rows;
use crate::{JointMatrix, Pose};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    locals: Vec<[Tiles; 3]>,
    /// The identity, and then the model matrix of each turn.
    models: Vec<Plane>,
}

impl Scratch {
    #[inline]
    pub(super) fn make_room(&mut self, walk: &Walk) {
        super::grow(&mut self.locals, walk.blocks.len(), Default::default);
        super::grow(&mut self.models, walk.turns.len() + 1, || Plane(glam::Mat4::IDENTITY.to_cols_array()));
    }
}

#[simd]
pub(super) fn palette<S: Simd>(simd: S, walk: &Walk, pose: &Pose, scratch: &mut Scratch, out: &mut [JointMatrix]) {
    let (locals, models) = (&mut scratch.locals[..], &mut scratch.models[..=walk.turns.len()]);
    let (rotations, translations, scales) = (&*pose.rotations, &*pose.translations, &*pose.scales);
    for (&block, tiles) in walk.blocks.iter().zip(locals.iter_mut()) {
        let block = usize::from(block);
        for lane in starts_within::<S>(pose.joints_from(block)) {
            let (rotation, translation) =
                (load_all(simd, &rotations[block], lane), load_all(simd, &translations[block], lane));
            let rows = matrix_rows(splat(simd, 1.0), rotation, translation, load_all(simd, &scales[block], lane));
            for (tiles, row) in tiles.iter_mut().zip(rows) {
                tiles.store(simd, row, lane);
            }
        }
    }
    let quads: &[[f32; 4]] = bytemuck::cast_slice(locals);
    // Were the compiler to see the value, it would trade one blend for each joint for one for each product.
    let nothing = f32x16::splat(simd, std::hint::black_box(-0.0));
    let mut model = Left::new(simd, f32x16::load_array_ref(simd, &models[0].0), nothing);
    for (index, turn) in walk.turns.iter().enumerate() {
        if turn.parent as usize != index {
            model = Left::new(simd, f32x16::load_array_ref(simd, &models[turn.parent as usize].0), nothing);
        }
        let rows = &quads[turn.quad as usize..turn.quad as usize + 2 * LANES + 1];
        let rows = model.times(simd, [&rows[0], &rows[LANES], &rows[2 * LANES]]);
        rows.store_array(&mut models[index + 1].0);
        model = Left::new(simd, rows, nothing);
        if let Some(out) = out.get_mut(usize::from(turn.slot)) {
            let out: &mut [f32; 12] = bytemuck::cast_mut(out);
            let (front, back) = model.times(simd, turn.inverse_bind.0.each_ref()).split();
            front.store_slice(&mut out[..8]);
            back.split().0.store_slice(&mut out[8..]);
        }
    }
}

/// A matrix ready to be the left side of products: each column is spread along the rows of one vector.
#[derive(Clone, Copy)]
struct Left<S: Simd> {
    axes: [f32x16<S>; 3],
    /// With -0 in the other columns, which adds nothing even to -0.
    translation: f32x16<S>,
}

impl<S: Simd> Left<S> {
    #[inline(always)]
    fn new(simd: S, rows: f32x16<S>, nothing: f32x16<S>) -> Self {
        let translation = mask32x16::from_bitmask(simd, 0x8888).select(rows, nothing);
        Self { axes: unrolled!(i in [0, 1, 2] => swizzle(simd, rows, [i as u32; 4])), translation }
    }

    #[inline(always)]
    fn times(&self, simd: S, right: [&[f32; 4]; 3]) -> f32x16<S> {
        let rows = unrolled!(i in [0, 1, 2] => f32x16::block_splat(f32x4::load_array_ref(simd, right[i])));
        (self.axes[0] * rows[0] + self.translation) + (self.axes[1] * rows[1] + self.axes[2] * rows[2])
    }
}
