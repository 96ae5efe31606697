//! A file gives only each key's number of bits. Every offset is worked out from those, so none can be wrong.

use super::{Arcs, Axis, Block, Blocks, Grid, Group, KEY_BITS, Lane, Lanes, Rows};
use crate::planes::LANES;
use crate::stored::{Reader, Result, Writer, choice, ensure};
use crate::{RawClip, Skeleton};

/// Rounding, and a rotation's projection, take baked values a little past those of the tracks.
const VALUE_LIMIT: f32 = 4.0 * RawClip::VALUE_LIMIT;

choice!(Arcs { 0 => Any, 1 => Short });

impl Rows {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let Self { axis, arcs, rotations, translations, scales, curves, stride: _, bytes: _ } = self;
        out.record(|out| {
            out.put(axis).put(arcs).each(rotations.iter(), |group, out| self.write_group(group, out));
            out.each(translations.iter(), |group, out| self.write_group(group, out));
            out.each(scales.iter(), |group, out| self.write_group(group, out));
            out.each(curves.iter(), |group, out| self.write_group(group, out)).list(self.keys())
        });
    }

    fn write_group<const N: usize, const P: usize>(&self, group: &Group<N, P>, out: &mut Writer<'_>) {
        let (mut values, mut steps, mut bits) = (Vec::new(), Vec::new(), Vec::new());
        for lane in group.unpack(self.table(group)) {
            match lane {
                Lane::Still(value) => values.extend(value),
                Lane::Packed(numbers) => {
                    values.extend(numbers.map(|number| number.origin));
                    steps.push(numbers[0].step);
                    bits.extend(numbers.map(|number| number.bits));
                }
            }
        }
        out.record(|out| out.put(&group.block).put(&values).put(&steps).put(&bits));
    }

    pub(crate) fn read(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Self> {
        input.record(|input| {
            let (axis, arcs, joints) = (input.get::<Axis>("axis")?, input.get("arcs")?, skeleton.joints().len());
            let blocks = Blocks {
                rotations: input.field("rotations", |input| blocks(input, joints))?,
                translations: input.field("translations", |input| blocks(input, joints))?,
                scales: input.field("scales", |input| blocks(input, joints))?,
                curves: input.field("curves", |input| blocks(input, skeleton.curves().len()))?,
            };
            blocks.rotations.iter().try_for_each(|block| check_rotations(block, joints))?;

            let (keys, stride) = (input.field("keys", Reader::bytes)?, blocks.stride());
            let is_whole = axis.rows().checked_mul(stride) == Some(keys.len()) && (stride == 0) == (axis.rows() == 1);
            ensure(is_whole, "its keys do not fill its rows")?;
            let mut rows = blocks.pack(axis, arcs);
            rows.keys_mut().copy_from_slice(keys);
            Ok(rows)
        })
    }
}

/// For a property of `count` joints or curves.
fn blocks<const N: usize, const P: usize>(input: &mut Reader<'_>, count: usize) -> Result<Vec<Block<N, P>>> {
    let blocks = input.each(|input| input.record(|input| block(input, count)))?;
    ensure(blocks.is_sorted_by(|a, b| a.index < b.index), "its blocks are out of order").map(|()| blocks)
}

fn block<const N: usize, const P: usize>(input: &mut Reader<'_>, count: usize) -> Result<Block<N, P>> {
    let (index, values, steps): (u16, Vec<f32>, Vec<f32>) =
        (input.get("block")?, input.get("values")?, input.get("steps")?);
    let bits = input.field("bits", Reader::bytes)?;
    let (len, width) = if steps.is_empty() { (values.len() / P, P) } else { (steps.len(), N) };
    ensure(values.len() == len * width && bits.len() == steps.len() * N, "its lists differ in length")?;
    ensure((1..=lanes_in(index, count)).contains(&len), "its lanes are not those of a block of the skeleton")?;
    ensure(values.iter().all(|value| value.abs() <= VALUE_LIMIT), "a value is out of range")?;
    if steps.is_empty() {
        return Ok(Block { index, lanes: Lanes::Still(values.as_chunks().0.into()) });
    }
    ensure(bits.iter().all(|&bits| bits <= KEY_BITS), "its keys' widths are out of range")?;
    let lanes = values.as_chunks().0.iter().zip(steps).zip(bits.as_chunks().0);
    let grids: Vec<_> = lanes.map(|((&origin, step), &bits)| Grid { origin, step, bits }).collect();
    // A coordinate shares its step with the others, so its keys can reach up to twice as far as its values.
    let is_in_range =
        |grid: &Grid<N>| grid.bits.iter().all(|bits| (grid.step * (1 << bits) as f32).abs() <= 4.0 * VALUE_LIMIT);
    ensure(grids.iter().all(is_in_range), "its steps are out of range")?;
    Ok(Block { index, lanes: Lanes::Moving(grids) })
}

fn check_rotations(block: &Block<3, 4>, joints: usize) -> Result<()> {
    let is_unit = |rotation: &[f32; 4]| (rotation.iter().map(|number| number * number).sum::<f32>() - 1.0).abs() < 1e-3;
    match &block.lanes {
        Lanes::Still(rotations) => ensure(rotations.iter().all(is_unit), "a rotation is not of unit length"),
        Lanes::Moving(grids) => ensure(grids.len() == lanes_in(block.index, joints), "a block lacks rotations"),
    }
}

fn lanes_in(block: u16, count: usize) -> usize {
    count.saturating_sub(usize::from(block) * LANES).min(LANES)
}
