mod blend;
mod bundle;
mod chorus;
mod gather;
mod lanes;
mod level;
mod packets;
mod palette;
mod quat;
mod sample;
mod scatter;
mod skinning;
mod unpack;
mod walk;

pub use blend::MixKind;
use blend::Weight;
pub use chorus::Chorus;
use fearless_simd::{Level, dispatch};
pub use level::{SimdError, SimdLevel};
pub(crate) use packets::Packets;
pub(crate) use quat::{short_slerp_error, slerp_error};
pub use skinning::SkinnedVertex;
pub(crate) use walk::Walk;

use crate::planes::LANES;
use crate::prefetch::Ahead;
use crate::{Clip, JointMatrix, Mask, Mesh, Pose, Skin, Ticks};

/// The work of a frame, at one SIMD level chosen at run time.
///
/// Each kernel writes into memory that the caller owns, and allocates only when that memory must grow.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    level: SimdLevel,
    token: Level,
}

/// Working memory for making palettes, which grows to fit the largest skin that it meets.
#[derive(Debug, Default)]
pub struct PaletteScratch {
    single: palette::Scratch,
    gathered: gather::Scratch,
    bundle: bundle::Scratch,
}

impl Kernels {
    /// The fastest that this processor can run.
    pub fn detect() -> Self {
        Self { level: SimdLevel::available().next().unwrap_or(SimdLevel::Portable), token: Level::new() }
    }

    /// The kernels at one level, for tests and comparisons.
    pub fn at(level: SimdLevel) -> Result<Self, SimdError> {
        level.token().map(|token| Self { level, token }).ok_or_else(|| SimdError { level, best: Self::detect().level })
    }

    /// The level in use.
    pub fn level(self) -> SimdLevel {
        self.level
    }

    /// Makes `pose` the local pose at `time`, which is clamped to the clip. Nothing that `pose` held before remains.
    #[inline]
    pub fn sample(self, clip: &Clip, time: Ticks, pose: &mut Pose) {
        sample_leading(self, clip, time, usize::MAX, pose);
    }

    /// Moves `pose` towards `layer` by `weight`, from 0 to 1, times the mask. Rotations take the shorter arc.
    ///
    /// # Panics
    /// If the poses and the mask are not all for one skeleton.
    #[inline]
    pub fn blend(self, pose: &mut Pose, layer: &Pose, weight: f32, mask: Option<&Mask>) {
        self.blend_by(pose, layer, weight, mask);
    }

    #[inline(always)]
    fn blend_by<W: Weight>(self, pose: &mut Pose, layer: &Pose, weight: W, mask: Option<&Mask>) {
        assert_one_skeleton(pose, layer, mask);
        match mask.filter(|_| MixKind::of_blend(weight.first(), mask) == MixKind::Choice) {
            Some(mask) => dispatch!(self.token, simd => blend::choose::<_, W>(simd, pose, layer, mask)),
            None => dispatch!(self.token, simd => blend::mix(simd, blend::Towards, pose, layer, weight, mask)),
        }
    }

    /// Applies the additive pose `delta` to `pose` by `weight`, from 0 to 255, times the mask. A weight above 1
    /// exaggerates it, and costs in proportion.
    ///
    /// # Panics
    /// If the poses and the mask are not all for one skeleton.
    #[inline]
    pub fn add(self, pose: &mut Pose, delta: &Pose, weight: f32, mask: Option<&Mask>) {
        self.add_by(pose, delta, weight, mask);
    }

    #[inline(always)]
    fn add_by(self, pose: &mut Pose, delta: &Pose, weight: impl Weight, mask: Option<&Mask>) {
        assert_one_skeleton(pose, delta, mask);
        let plus = blend::Plus::for_weight(weight.first());
        dispatch!(self.token, simd => blend::mix(simd, plus, pose, delta, weight, mask));
    }

    /// Writes each slot's model matrix times its inverse bind matrix.
    ///
    /// # Panics
    /// If `pose` is of another skeleton, or `out` does not have one matrix for each slot.
    #[inline]
    pub fn palette(self, skin: &Skin, pose: &Pose, scratch: &mut PaletteScratch, out: &mut [JointMatrix]) {
        assert_fits(skin, pose);
        assert_eq!(out.len(), skin.joints().len(), "a palette has one matrix for each slot of its skin");
        scratch.single.make_room(&skin.walk);
        dispatch!(self.token, simd => palette::palette(simd, &skin.walk, pose, &mut scratch.single, out));
    }

    /// How many poses [`palettes`](Self::palettes) works on at once.
    #[inline]
    pub fn width(self) -> usize {
        match self.level {
            SimdLevel::Avx512 => 16,
            SimdLevel::Avx2 => 8,
            SimdLevel::Sse4_2 | SimdLevel::Sse2 | SimdLevel::Neon | SimdLevel::Portable => 4,
        }
    }

    /// [`palette`](Self::palette) for each of `poses`, into `out` from the matching one of `starts`. The bits are the
    /// same, and it is fastest for a multiple of [`width`](Self::width) poses whose starts are in order.
    ///
    /// # Panics
    /// If a pose is of another skeleton, or has no start, or its palette does not fit in `out`.
    pub fn palettes(
        self,
        skin: &Skin,
        poses: &[Pose],
        scratch: &mut PaletteScratch,
        out: &mut [JointMatrix],
        starts: &[usize],
    ) {
        palettes_ahead_of(self, (skin, poses), scratch, (out, starts), &mut Ahead::default());
    }

    /// Morphs and then skins every vertex, in the mesh's own order.
    ///
    /// # Panics
    /// If `palette` is shorter than [`Mesh::slot_count`], or there is not one weight for each morph target and one
    /// place in `out` for each vertex.
    pub fn skin(self, mesh: &Mesh, palette: &[JointMatrix], morph_weights: &[f32], out: &mut [SkinnedVertex]) {
        mesh.assert_fits(palette, morph_weights);
        assert_eq!(out.len(), mesh.positions().len(), "there must be one place for each vertex");
        dispatch!(self.token, simd => skinning::skin(simd, mesh.packets(), palette, morph_weights, out));
    }
}

/// Fewer poses get their palettes sooner one by one.
#[inline]
pub fn is_worth_a_bundle(kernels: Kernels, poses: usize) -> bool {
    2 * poses > kernels.width()
}

/// [`Kernels::palettes`], which fetches about as much of `ahead` as it writes.
pub fn palettes_ahead_of(
    kernels: Kernels,
    (skin, poses): (&Skin, &[Pose]),
    scratch: &mut PaletteScratch,
    (out, starts): (&mut [JointMatrix], &[usize]),
    ahead: &mut Ahead,
) {
    assert_eq!(poses.len(), starts.len(), "there must be one start for each pose");
    for (poses, starts) in poses.chunks(kernels.width()).zip(starts.chunks(kernels.width())) {
        if is_worth_a_bundle(kernels, poses.len()) && starts.is_sorted_by(|a, b| a + skin.joints().len() <= *b) {
            poses.iter().for_each(|pose| assert_fits(skin, pose));
            scratch.gathered.make_room(&skin.walk);
            let locals =
                dispatch!(kernels.token, simd => gather::locals(simd, &skin.walk, poses, &mut scratch.gathered));
            bundle_palettes(kernels, (skin, locals), &mut scratch.bundle, (out, starts), ahead);
        } else {
            for (pose, &start) in poses.iter().zip(starts) {
                kernels.palette(skin, pose, scratch, &mut out[start..][..skin.joints().len()]);
            }
        }
    }
}

fn bundle_palettes(
    kernels: Kernels,
    (skin, locals): (&Skin, bundle::Locals<'_>),
    scratch: &mut bundle::Scratch,
    (out, starts): (&mut [JointMatrix], &[usize]),
    ahead: &mut Ahead,
) {
    scratch.make_room(skin);
    dispatch!(kernels.token, simd => bundle::palettes(simd, skin, locals, scratch, out, starts, ahead));
}

/// [`Kernels::sample`] for the curves and the first `joints` joints. The others may be left at rest.
pub fn sample_leading(kernels: Kernels, clip: &Clip, time: Ticks, joints: usize, pose: &mut Pose) {
    let (base, blocks) = (clip.base(), joints.div_ceil(LANES));
    pose.take_shape(base);
    dispatch!(kernels.token, simd => sample::sample(simd, &clip.keys.rows, base, time, blocks, pose));
    clip.sample_exact_tracks(time, pose);
}

impl Default for Kernels {
    fn default() -> Self {
        Self::detect()
    }
}

#[inline]
fn grow<T: Clone>(scratch: &mut Vec<T>, len: usize, filler: fn() -> T) {
    #[cold]
    fn resize<T: Clone>(scratch: &mut Vec<T>, len: usize, filler: fn() -> T) {
        scratch.resize(len, filler());
    }
    if scratch.len() < len {
        resize(scratch, len, filler);
    }
}

#[inline]
fn assert_fits(skin: &Skin, pose: &Pose) {
    assert!(pose.skeleton_id() == skin.skeleton().id(), "the pose and the skin are for different skeletons");
}

#[inline]
fn assert_one_skeleton(pose: &Pose, layer: &Pose, mask: Option<&Mask>) {
    let skeleton = pose.skeleton_id();
    let is_one = layer.skeleton_id() == skeleton && mask.is_none_or(|mask| mask.skeleton_id() == skeleton);
    assert!(is_one, "poses and masks of different skeletons cannot be mixed");
}
