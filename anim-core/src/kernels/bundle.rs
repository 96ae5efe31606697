//! From many poses of one skin to their palettes, with a character in each lane.
//!
//! A hierarchy is serial for one character but perfectly parallel across them, and the skin's own numbers are the same
//! in every lane. Even with a transposition on the way out, that is under half the instructions of one at a time.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Floats, load_all, splat, store_all, unrolled};
use super::scatter::Scatter;
use super::walk::Walk;
use crate::planes::{LANES, Plane};
use crate::prefetch::Ahead;
use crate::transform::matrix_rows;
use crate::{JointMatrix, Skin};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    kept: Vec<[[Plane; 4]; 3]>,
    /// Somewhere for the lanes that have no character to write to.
    unwanted: Vec<JointMatrix>,
}

impl Scratch {
    #[inline]
    pub(super) fn make_room(&mut self, skin: &Skin) {
        super::grow(&mut self.unwanted, LANES / 2 * skin.joints().len(), Default::default);
        super::grow(&mut self.kept, skin.walk.depth, || {
            JointMatrix::IDENTITY.0.map(|row| row.map(|entry| Plane([entry; LANES])))
        });
    }
}

type Matrices<S> = [[Floats<S>; 4]; 3];

/// Each leading lane's palette goes to its start in `out`, after the one before. They must be more than half the lanes.
#[simd]
pub(super) fn palettes<S: Simd>(
    simd: S,
    skin: &Skin,
    locals: Locals<'_>,
    scratch: &mut Scratch,
    out: &mut [JointMatrix],
    out_starts: &[usize],
    ahead: &mut Ahead,
) {
    let (walk, len) = (&skin.walk, skin.joints().len());
    let (count, is_scaled) = (out_starts.len(), !locals.scales.is_empty());
    let mut outs = palettes_in(out, out_starts, len);
    outs[count..].iter_mut().zip(scratch.unwanted.chunks_exact_mut(len)).for_each(|(out, room)| *out = room);
    if walk.is_unscaled && !is_scaled {
        descend::<S, false>(simd, walk, locals, &mut scratch.kept, &mut outs, len, ahead);
    } else {
        descend::<S, true>(simd, walk, locals, &mut scratch.kept, &mut outs, len, ahead);
    }
    for out in &mut outs[..count] {
        ahead.fetch(walk.twins.len() * size_of::<JointMatrix>());
        walk.finish(is_scaled, out);
    }
}

/// A palette for each start, and then empty ones.
#[inline(always)]
fn palettes_in<'a>(mut out: &'a mut [JointMatrix], starts: &[usize], len: usize) -> [&'a mut [JointMatrix]; LANES] {
    let mut palettes: [&mut [JointMatrix]; LANES] = Default::default();
    for (palette, &start) in palettes.iter_mut().zip(starts).rev() {
        let tail = out.split_off_mut(start..).and_then(|tail| tail.get_mut(..len));
        *palette = tail.expect("every palette must fit in `out`");
    }
    palettes
}

/// By joint, with a character in each lane. Joints past the end of the last two are at rest.
pub(super) struct Locals<'a> {
    pub(super) rotations: &'a [[Plane; 4]],
    pub(super) translations: &'a [[Plane; 3]],
    pub(super) scales: &'a [[Plane; 3]],
}

#[inline(always)]
fn descend<S: Simd, const IS_SCALED: bool>(
    simd: S,
    walk: &Walk,
    locals: Locals<'_>,
    kept: &mut [[[Plane; 4]; 3]],
    outs: &mut [&mut [JointMatrix]; LANES],
    len: usize,
    ahead: &mut Ahead,
) {
    // With lengths that the compiler knows to be equal, one check of a slot does for every lane.
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = outs;
    let mut outs = [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p].into_iter();
    let mut outs = unrolled!(lane in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] => {
        &mut outs.next().expect("there is one for each lane")[..if lane < Floats::<S>::LEN { len } else { 0 }]
    });
    let (scatter, one) = (Scatter::new(simd), splat(simd, 1.0));
    for step in &walk.descent {
        ahead.fetch(Floats::<S>::LEN * size_of::<JointMatrix>());
        let joint = step.joint.index();
        let translation = own_or_rest(simd, locals.translations.get(joint), &step.rest_translation);
        let scale = if IS_SCALED { own_or_rest(simd, locals.scales.get(joint), &step.rest_scale) } else { [one; 3] };
        let local = matrix_rows(one, load_all(simd, &locals.rotations[joint], 0), translation, scale);
        let (parent, own) = (usize::from(step.parent), usize::from(step.own));
        unrolled!(row in [0, 1, 2] => {
            let product = row_times::<S>(load_all(simd, &kept[parent][row], 0), local);
            store_all::<S, 4>(product, &mut kept[own][row], 0);
        });
        if usize::from(step.slot) < len {
            // With only sixteen registers, reading it back is cheaper than the spills that holding it would cause.
            let model = if Floats::<S>::LEN < 16 { black_box(&kept[own]) } else { &kept[own] };
            let JointMatrix(bind) = &step.inverse_bind;
            let bind =
                unrolled!(row in [0, 1, 2] => unrolled!(column in [0, 1, 2, 3] => splat(simd, bind[row][column])));
            let rows = unrolled!(row in [0, 1, 2] => row_times::<S>(load_all(simd, &model[row], 0), bind));
            scatter.matrices(simd, rows, &mut outs, step.slot.into());
        }
    }
}

/// One row of a product of affine matrices, summed as [`JointMatrix`] sums it.
#[inline(always)]
fn row_times<S: Simd>([a, b, c, d]: [Floats<S>; 4], [x, y, z]: Matrices<S>) -> [Floats<S>; 4] {
    let [first, second, third] = unrolled!(i in [0, 1, 2] => a * x[i] + (b * y[i] + c * z[i]));
    [first, second, third, (a * x[3] + d) + (b * y[3] + c * z[3])]
}

#[inline(always)]
fn own_or_rest<S: Simd>(simd: S, own: Option<&[Plane; 3]>, rest: &[f32; 3]) -> [Floats<S>; 3] {
    match own {
        Some(planes) => load_all(simd, planes, 0),
        None => unrolled!(i in [0, 1, 2] => splat(simd, rest[i])),
    }
}
