//! From one pose to its palette. Local matrices are made a vector of joints at a time; the hierarchy is then walked
//! one joint at a time, with as many rows of its matrix in a vector as fit.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Floats, Tiles, load, load_all, merge, splat, spread, starts_within, store, unrolled};
use super::walk::Walk;
use crate::planes::{LANES, Plane};
use crate::transform::matrix_rows;
use crate::{JointMatrix, Pose, PoseKind};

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
    let scaled_blocks =
        if walk.is_unscaled && pose.base == PoseKind::Whole { pose.scales.changed() } else { usize::MAX };
    for (&block, tiles) in walk.blocks.iter().zip(locals.iter_mut()) {
        let block = usize::from(block);
        for lane in starts_within::<S>(pose.joints_from(block)) {
            let (rotation, translation) =
                (load_all(simd, &rotations[block], lane), load_all(simd, &translations[block], lane));
            let one = splat(simd, 1.0);
            let rows = if block < scaled_blocks {
                matrix_rows(one, rotation, translation, load_all(simd, &scales[block], lane))
            } else {
                matrix_rows(one, rotation, translation, [one; 3])
            };
            for (tiles, row) in tiles.iter_mut().zip(rows) {
                tiles.store(simd, row, lane);
            }
        }
    }
    let quads: &[[f32; 4]] = bytemuck::cast_slice(locals);
    // Were the compiler to see the value, it would trade one blend for each joint for one for each product.
    let nothing = splat(simd, std::hint::black_box(-0.0));
    let mut model = Left::new(simd, &models[0], nothing);
    for (index, turn) in walk.turns.iter().enumerate() {
        if turn.parent as usize != index {
            model = Left::new(simd, &models[turn.parent as usize], nothing);
        }
        let rows = &quads[turn.quad as usize..turn.quad as usize + 2 * LANES + 1];
        let own = &mut models[index + 1];
        model.times(simd, [&rows[0], &rows[LANES], &rows[2 * LANES]], own);
        model = Left::new(simd, own, nothing);
        if let Some(out) = out.get_mut(usize::from(turn.slot)) {
            let mut product = Plane::ZERO;
            model.times(simd, turn.inverse_bind.0.each_ref(), &mut product);
            out.0.as_flattened_mut().copy_from_slice(&product.0[..12]);
        }
    }
    walk.finish(pose.scales.changed() > 0, out);
}

/// A matrix ready to be the left side of products. Its three rows lie side by side in one, two or three vectors.
#[derive(Clone, Copy)]
struct Left<S: Simd>([Rows<S>; 3]);

#[derive(Clone, Copy)]
struct Rows<S: Simd> {
    /// Each of the first three columns, spread along its row.
    axes: [Floats<S>; 3],
    /// With -0 in the other columns, which adds nothing even to -0.
    translation: Floats<S>,
}

impl<S: Simd> Left<S> {
    const VECTORS: usize = 12_usize.div_ceil(Floats::<S>::LEN);

    #[inline(always)]
    fn new(simd: S, matrix: &Plane, nothing: Floats<S>) -> Self {
        Self(unrolled!(vector in [0, 1, 2] => {
            let rows = load(simd, &matrix.0, vector.min(Self::VECTORS - 1) * Floats::<S>::LEN);
            let translation = merge(simd, 0b1000, rows, nothing);
            Rows { axes: unrolled!(i in [0, 1, 2] => spread(simd, rows, i)), translation }
        }))
    }

    #[inline(always)]
    fn times(&self, simd: S, right: [&[f32; 4]; 3], out: &mut Plane) {
        let [x, y, z] = unrolled!(i in [0, 1, 2] => Floats::<S>::block_splat(SimdBase::from_slice(simd, right[i])));
        for (vector, Rows { axes, translation }) in self.0[..Self::VECTORS].iter().enumerate() {
            store::<S>((axes[0] * x + *translation) + (axes[1] * y + axes[2] * z), out, vector * Floats::<S>::LEN);
        }
    }
}
