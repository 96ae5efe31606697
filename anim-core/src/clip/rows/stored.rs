//! A file gives only each lane's number of bits. Every offset is worked out from those, so none can be wrong.

use super::{Axis, Groups, KEY_BITS, Moving, Rows, Still, WINDOW};
use crate::planes::LANES;
use crate::stored::{Reader, Result, Stored, Writer, ensure, refuse};
use crate::{RawClip, Skeleton, Ticks};

/// Rounding, and a rotation's projection, take baked values a little past those of the tracks.
const VALUE_LIMIT: f32 = 4.0 * RawClip::VALUE_LIMIT;

impl Rows {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let Self { axis, stride, keys, rotations, translations, scales, curves } = self;
        out.record(|out| {
            out.put(axis);
            rotations.write(out);
            translations.write(out);
            scales.write(out);
            curves.write(out);
            out.list(&keys[..axis.rows() * stride])
        });
    }

    pub(crate) fn read(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Self> {
        input.record(|input| {
            let (axis, joints, mut stride) = (input.get::<Axis>("axis")?, skeleton.joints().len(), 0);
            let rotations = input.field("rotations", |input| Groups::<3, 4>::read(input, joints, &mut stride))?;
            let translations = input.field("translations", |input| Groups::read(input, joints, &mut stride))?;
            let scales = input.field("scales", |input| Groups::read(input, joints, &mut stride))?;
            let curves = input.field("curves", |input| Groups::read(input, skeleton.curves().len(), &mut stride))?;
            let length =
                |group: &Still<4>, lane: usize| group.planes.iter().map(|plane| plane[lane] * plane[lane]).sum::<f32>();
            let is_unit =
                rotations.still.iter().all(|group| (0..LANES).all(|lane| (length(group, lane) - 1.0).abs() < 1e-3));
            ensure(is_unit, "a rotation is not of unit length")?;

            let keys = input.field("keys", Reader::bytes)?;
            let is_whole =
                axis.rows().checked_mul(stride) == Some(keys.len()) && (stride == 0) == (axis.intervals == 0);
            ensure(is_whole, "its keys do not fill its rows")?;
            let keys = [keys, &[0; WINDOW][..if stride == 0 { 0 } else { WINDOW }]].concat().into();
            Ok(Self { axis, stride, keys, rotations, translations, scales, curves })
        })
    }
}

impl Stored for Axis {
    fn write(&self, out: &mut Writer<'_>) {
        let Self { start, span, intervals, is_stepped, unplayed: _, rows_per_tick: _ } = self;
        out.record(|out| out.put(start).put(span).put(intervals).put(is_stepped));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        input.record(|input| {
            let (start, span): (Ticks, Ticks) = (input.get("start")?, input.get("span")?);
            let (intervals, is_stepped) = (input.get::<u32>("intervals")?, input.get("is_stepped")?);
            if intervals == 0 {
                return Ok(Self::STILL);
            }
            ensure(start + span > start && intervals < 1 << 30, "its rows have no times")?;
            Ok(Self { is_stepped, ..Self::new(start, start + span, intervals) })
        })
    }
}

impl<const N: usize, const P: usize> Groups<N, P> {
    fn write(&self, out: &mut Writer<'_>) {
        let Self { moving, still, extent: _ } = self;
        let write_still =
            |Still { planes, block }: &Still<P>, out: &mut Writer<'_>| out.record(|out| out.put(block).list(planes));
        out.each(moving.iter(), Moving::write).each(still.iter(), write_still);
    }

    /// For a property of `count` joints or curves. The moving groups are added to a row's `stride`.
    fn read(input: &mut Reader<'_>, count: usize, stride: &mut usize) -> Result<Self> {
        let moving = input.field("moving", |input| input.each(|input| Moving::read(input, count, stride)))?;
        let read_still =
            |input: &mut Reader<'_>| Ok(Still { block: block(input, count)?, planes: input.field("planes", planes)? });
        let still = input.field("still", |input| input.each(|input| input.record(read_still)))?;
        let mut blocks: Vec<_> =
            moving.iter().map(|group| group.block).chain(still.iter().map(|group| group.block)).collect();
        blocks.sort_unstable();
        ensure(blocks.is_sorted_by(|a, b| a < b), "a block has two groups")?;
        let extent = blocks.last().map_or(0, |&last| usize::from(last) + 1);
        Ok(Self { moving: moving.into(), still: still.into(), extent })
    }
}

impl<const N: usize> Moving<N> {
    fn write(&self, out: &mut Writer<'_>) {
        let Self { origin, step, masks, block, starts: _, offset: _, width: _ } = self;
        let bits = masks.map(|mask| mask.count_ones() as u8);
        let steps: [f32; LANES] = std::array::from_fn(|lane| step[lane] * (1 << self.shift(lane)) as f32);
        out.record(|out| out.put(block).put(&bits).put(&steps).list(origin));
    }

    fn read(input: &mut Reader<'_>, count: usize, stride: &mut usize) -> Result<Self> {
        input.record(|input| {
            let (block, bits) = (block(input, count)?, input.get::<[u8; LANES]>("bits")?);
            let spare = bits.get(count - usize::from(block) * LANES..).unwrap_or_default();
            let fits = bits.iter().all(|&bits| bits <= KEY_BITS) && spare.iter().all(|&bits| bits == 0);
            ensure(fits && bits != [0; LANES], "its keys' widths are out of range")?;
            let steps: [f32; LANES] = input.get("steps")?;
            let is_in_range =
                steps.iter().zip(bits).all(|(step, bits)| (step * (1 << bits) as f32).abs() <= 2.0 * VALUE_LIMIT);
            ensure(is_in_range, "its steps are out of range")?;
            let group = Self::new(block, *stride, bits, steps, input.field("origins", planes)?);
            *stride += group.row_bytes();
            ensure(u32::try_from(*stride).is_ok(), "a row is too long").map(|()| group)
        })
    }
}

fn block(input: &mut Reader<'_>, count: usize) -> Result<u16> {
    let block: u16 = input.get("block")?;
    ensure(usize::from(block) * LANES < count, "its block is past the end of the skeleton").map(|()| block)
}

fn planes<const N: usize>(input: &mut Reader<'_>) -> Result<[[f32; LANES]; N]> {
    let planes: [[f32; LANES]; N] =
        Vec::read(input)?.try_into().map_err(|_| refuse(format_args!("there must be {N}")))?;
    let is_in_range = planes.as_flattened().iter().all(|value| value.abs() <= VALUE_LIMIT);
    ensure(is_in_range, "a value is out of range").map(|()| planes)
}
