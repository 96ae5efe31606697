use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Floats, load, load_all, splat, starts_within, store, store_all};
use super::quat::{Quats, Slerp, product, renormalized};
use crate::planes::{LANES, Plane, Planes, read_lane};
use crate::{Mask, Pose, PoseKind};

/// Which kernel mixes by a weight. The lanes of one vector cannot differ in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MixKind {
    /// A blend that only has to choose between its poses.
    Choice,
    /// Any other blend.
    Blend,
    /// An addition in so many parts.
    Sum(u8),
}

impl MixKind {
    /// That of [`Kernels::blend`](crate::Kernels::blend).
    #[inline]
    pub fn of_blend(weight: f32, mask: Option<&Mask>) -> Self {
        if mask.is_some_and(|mask| mask.is_hard && weight == 1.0) { Self::Choice } else { Self::Blend }
    }

    /// That of [`Kernels::add`](crate::Kernels::add).
    #[inline]
    pub fn of_sum(weight: f32) -> Self {
        Self::Sum(Plus::for_weight(weight).parts)
    }
}

/// How a layer's joint changes the one beneath it.
pub(super) trait Mix: Copy {
    fn span(base: &Pose, layer: &Pose) -> Span;
    fn rotations<S: Simd>(self, simd: S, base: Quats<S>, layer: Quats<S>, weight: Floats<S>) -> Quats<S>;
    fn offset<S: Simd>(base: Floats<S>, layer: Floats<S>, weight: Floats<S>) -> Floats<S>;
    fn scale<S: Simd>(base: Floats<S>, layer: Floats<S>, weight: Floats<S>) -> Floats<S>;
}

/// Moves the base towards the layer.
#[derive(Clone, Copy)]
pub(super) struct Towards;

impl Mix for Towards {
    #[inline(always)]
    fn span(base: &Pose, layer: &Pose) -> Span {
        if base.base == layer.base { Span::Either } else { Span::All }
    }

    #[inline(always)]
    fn rotations<S: Simd>(self, simd: S, base: Quats<S>, layer: Quats<S>, weight: Floats<S>) -> Quats<S> {
        renormalized::<S>(Slerp::at(simd, weight).between(simd, base, layer))
    }

    #[inline(always)]
    fn offset<S: Simd>(base: Floats<S>, layer: Floats<S>, weight: Floats<S>) -> Floats<S> {
        base + (layer - base) * weight
    }

    #[inline(always)]
    fn scale<S: Simd>(base: Floats<S>, layer: Floats<S>, weight: Floats<S>) -> Floats<S> {
        Self::offset::<S>(base, layer, weight)
    }
}

/// Applies the layer as a difference.
#[derive(Clone, Copy)]
pub(super) struct Plus {
    /// The slerp series only holds up to a weight of 1, so a larger one is applied in this many parts.
    parts: u8,
}

impl Plus {
    #[inline]
    pub(super) fn for_weight(weight: f32) -> Self {
        Self { parts: if weight > 1.0 { (weight as u8).saturating_add(1) } else { 1 } }
    }
}

impl Mix for Plus {
    #[inline(always)]
    fn span(_: &Pose, layer: &Pose) -> Span {
        if layer.base == PoseKind::Additive { Span::Layer } else { Span::All }
    }

    #[inline(always)]
    fn rotations<S: Simd>(self, simd: S, base: Quats<S>, layer: Quats<S>, weight: Floats<S>) -> Quats<S> {
        let slerp = Slerp::at(simd, weight * (1.0 / f32::from(self.parts)));
        let part = slerp.part_of(simd, layer);
        let mut turned = renormalized::<S>(product::<S>(base, part));
        for _ in 1..self.parts {
            turned = renormalized::<S>(product::<S>(turned, part));
        }
        turned
    }

    #[inline(always)]
    fn offset<S: Simd>(base: Floats<S>, layer: Floats<S>, weight: Floats<S>) -> Floats<S> {
        saturated::<S>(base + layer * weight)
    }

    #[inline(always)]
    fn scale<S: Simd>(base: Floats<S>, layer: Floats<S>, weight: Floats<S>) -> Floats<S> {
        saturated::<S>(base * ((layer - 1.0) * weight + 1.0))
    }
}

/// Layers can be added without end, so each sum is held to where the next cannot overflow.
#[inline(always)]
fn saturated<S: Simd>(values: Floats<S>) -> Floats<S> {
    const LIMIT: f32 = 1e18;
    values.max(-LIMIT).min(LIMIT)
}

/// How strongly a layer applies, for one of the two ways that poses lie in their blocks.
pub(super) trait Weight: Copy {
    /// That of the first lane.
    fn first(self) -> f32;
    fn vector<S: Simd>(self, simd: S) -> Floats<S>;
    /// What `mask` gives the vector at `lane` of `block`.
    fn mask<S: Simd>(simd: S, mask: &[[Plane; 1]], block: usize, lane: usize) -> Floats<S>;
    /// The first lane of each vector in use, in a block that has room for so many joints.
    fn starts<S: Simd>(joints: usize) -> impl Iterator<Item = usize>;

    #[inline(always)]
    fn masked<S: Simd>(self, simd: S, mask: Option<&[[Plane; 1]]>, block: usize, lane: usize) -> Floats<S> {
        match mask {
            Some(mask) => Self::mask(simd, mask, block, lane) * self.vector(simd),
            None => self.vector(simd),
        }
    }
}

/// For one character, with a joint in each lane.
impl Weight for f32 {
    #[inline(always)]
    fn first(self) -> f32 {
        self
    }

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> Floats<S> {
        splat(simd, self)
    }

    #[inline(always)]
    fn mask<S: Simd>(simd: S, mask: &[[Plane; 1]], block: usize, lane: usize) -> Floats<S> {
        load(simd, &mask[block][0].0, lane)
    }

    #[inline(always)]
    fn starts<S: Simd>(joints: usize) -> impl Iterator<Item = usize> {
        starts_within::<S>(joints)
    }
}

/// For a chorus, with a joint in each block and a character in each lane of its first vector.
#[derive(Clone, Copy)]
pub(super) struct ByCharacter<'a>(pub(super) &'a [f32; LANES]);

impl Weight for ByCharacter<'_> {
    #[inline(always)]
    fn first(self) -> f32 {
        self.0[0]
    }

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> Floats<S> {
        load(simd, self.0, 0)
    }

    #[inline(always)]
    fn mask<S: Simd>(simd: S, mask: &[[Plane; 1]], block: usize, _: usize) -> Floats<S> {
        splat(simd, read_lane(mask, block)[0])
    }

    #[inline(always)]
    fn starts<S: Simd>(_: usize) -> impl Iterator<Item = usize> {
        std::iter::once(0)
    }
}

#[simd]
pub(super) fn mix<S: Simd, M: Mix, W: Weight>(
    simd: S,
    mix: M,
    pose: &mut Pose,
    layer: &Pose,
    weight: W,
    mask: Option<&Mask>,
) {
    // Two copies of the loop, so that the one with no mask works out its slerp series only once.
    match mask {
        None => mix_by(simd, mix, pose, layer, weight, None, None),
        Some(mask) => mix_by(simd, mix, pose, layer, weight, Some(&mask.joints), Some(&mask.curves)),
    }
}

#[inline(always)]
fn mix_by<S: Simd, M: Mix, W: Weight>(
    simd: S,
    mix: M,
    pose: &mut Pose,
    layer: &Pose,
    weight: W,
    joints: Option<&[[Plane; 1]]>,
    curves: Option<&[[Plane; 1]]>,
) {
    let span = M::span(pose, layer);
    for (block, (base, by)) in overlap(&mut pose.rotations, &layer.rotations, span).enumerate() {
        for lane in W::starts::<S>(layer.joints_from(block)) {
            let weight = weight.masked(simd, joints, block, lane);
            let mixed = mix.rotations(simd, load_all(simd, base, lane), load_all(simd, by, lane), weight);
            store_all::<S, 4>(mixed, base, lane);
        }
    }
    mix_planes(simd, overlap(&mut pose.translations, &layer.translations, span), weight, joints, M::offset::<S>);
    mix_planes(simd, overlap(&mut pose.scales, &layer.scales, span), weight, joints, M::scale::<S>);
    mix_planes(simd, overlap(&mut pose.curves, &layer.curves, span), weight, curves, M::offset::<S>);
}

#[inline(always)]
fn mix_planes<'a, S: Simd, W: Weight, const N: usize>(
    simd: S,
    blocks: impl Iterator<Item = (&'a mut [Plane; N], &'a [Plane; N])>,
    weight: W,
    mask: Option<&[[Plane; 1]]>,
    mix: impl Fn(Floats<S>, Floats<S>, Floats<S>) -> Floats<S>,
) {
    for (block, (base, by)) in blocks.enumerate() {
        for lane in W::starts::<S>(LANES) {
            let weight = weight.masked(simd, mask, block, lane);
            for (base, by) in base.iter_mut().zip(by) {
                store::<S>(mix(load(simd, &base.0, lane), load(simd, &by.0, lane), weight), base, lane);
            }
        }
    }
}

/// Which blocks a layer can change.
#[derive(Clone, Copy)]
pub(super) enum Span {
    /// Those that it has changed itself, since the others do nothing.
    Layer,
    /// Those that either has changed, since they agree on the others.
    Either,
    All,
}

#[inline(always)]
fn overlap<'a, const N: usize>(
    base: &'a mut Planes<N>,
    layer: &'a Planes<N>,
    span: Span,
) -> impl Iterator<Item = (&'a mut [Plane; N], &'a [Plane; N])> {
    let count = match span {
        Span::Layer => layer.changed(),
        Span::Either => layer.changed().max(base.changed()),
        Span::All => layer.len(),
    };
    base.change(count).iter_mut().zip(layer.iter())
}

/// Copies whatever `mask` includes. Its weights must all be 0 or 1.
#[simd]
pub(super) fn choose<S: Simd, W: Weight>(simd: S, pose: &mut Pose, layer: &Pose, mask: &Mask) {
    let span = Towards::span(pose, layer);
    choose_planes::<S, W, 4>(simd, overlap(&mut pose.rotations, &layer.rotations, span), &mask.joints);
    choose_planes::<S, W, 3>(simd, overlap(&mut pose.translations, &layer.translations, span), &mask.joints);
    choose_planes::<S, W, 3>(simd, overlap(&mut pose.scales, &layer.scales, span), &mask.joints);
    choose_planes::<S, W, 1>(simd, overlap(&mut pose.curves, &layer.curves, span), &mask.curves);
}

#[inline(always)]
fn choose_planes<'a, S: Simd, W: Weight, const N: usize>(
    simd: S,
    blocks: impl Iterator<Item = (&'a mut [Plane; N], &'a [Plane; N])>,
    mask: &[[Plane; 1]],
) {
    for (block, (base, layer)) in blocks.enumerate() {
        for lane in W::starts::<S>(LANES) {
            // A comparison and `select` would compile to a masked store, which is very slow with AVX2 on Zen 3.
            let chosen = -W::mask(simd, mask, block, lane).to_int::<S::i32s>();
            for (base, layer) in base.iter_mut().zip(layer) {
                let old: S::i32s = load(simd, &base.0, lane).bitcast();
                let new: S::i32s = load(simd, &layer.0, lane).bitcast();
                store::<S>(((new & chosen) | (old & !chosen)).bitcast(), base, lane);
            }
        }
    }
}
