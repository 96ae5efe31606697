//! Lays out rows and tables, from what baking or a file says of each lane.

use super::{Arcs, Axis, Field, Group, Rows, TABLE_WINDOW};

/// Some SIMD levels divide a step by up to 128, which would round a smaller one.
const LEAST_STEP: f32 = 128.0 * f32::MIN_POSITIVE;

/// The values that one joint's or curve's keys can stand for: `origin + step × key` in each coordinate.
#[derive(Clone, Copy)]
pub(crate) struct Grid<const N: usize> {
    pub(crate) origin: [f32; N],
    pub(crate) step: f32,
    pub(crate) bits: [u8; N],
}

/// The leading lanes of a block. Rotations that move have one for each of its joints.
pub(crate) enum Lanes<const N: usize, const P: usize> {
    Still(Vec<[f32; P]>),
    Moving(Vec<Grid<N>>),
}

/// What becomes a [`Group`].
pub(crate) struct Block<const N: usize, const P: usize> {
    pub(crate) index: u16,
    pub(crate) lanes: Lanes<N, P>,
}

pub(crate) struct Blocks {
    pub(crate) rotations: Vec<Block<3, 4>>,
    pub(crate) translations: Vec<Block<3, 3>>,
    pub(crate) scales: Vec<Block<3, 3>>,
    pub(crate) curves: Vec<Block<1, 1>>,
}

/// The room that a block takes.
#[derive(Clone, Copy)]
struct Size {
    row_bits: usize,
    table_bytes: usize,
}

impl<const N: usize, const P: usize> Block<N, P> {
    fn size(&self) -> Size {
        match &self.lanes {
            Lanes::Still(values) => Size { row_bits: 0, table_bytes: values.len() * Group::<N, P>::STILL_LANE_BYTES },
            Lanes::Moving(grids) => Size {
                row_bits: grids.iter().flat_map(|grid| grid.bits).map(usize::from).sum(),
                table_bytes: grids.len() * Group::<N, P>::MOVING_LANE_BYTES,
            },
        }
    }
}

impl Blocks {
    /// The bytes in a row.
    pub(crate) fn stride(&self) -> usize {
        self.sizes().map(|size| size.row_bits).sum::<usize>().div_ceil(8)
    }

    /// Their rows, with every key at zero.
    pub(crate) fn pack(&self, axis: Axis, arcs: Arcs) -> Rows {
        let spare = self.sizes().next().map_or(0, |first| TABLE_WINDOW - first.table_bytes);
        let (stride, tables) = (self.stride(), self.sizes().map(|size| size.table_bytes).sum::<usize>());
        let mut packer = Packer { bytes: vec![0; axis.rows() * stride + tables + spare], filled: spare, row_bits: 0 };
        let (rotations, translations) = (packer.groups(&self.rotations), packer.groups(&self.translations));
        let (scales, curves) = (packer.groups(&self.scales), packer.groups(&self.curves));
        Rows { axis, arcs, stride, bytes: packer.bytes.into(), rotations, translations, scales, curves }
    }

    fn sizes(&self) -> impl Iterator<Item = Size> {
        let linear = self.translations.iter().chain(&self.scales).map(Block::size);
        self.rotations.iter().map(Block::size).chain(linear).chain(self.curves.iter().map(Block::size))
    }
}

struct Packer {
    bytes: Vec<u8>,
    /// How many of the last bytes are taken.
    filled: usize,
    row_bits: usize,
}

impl Packer {
    fn groups<const N: usize, const P: usize>(&mut self, blocks: &[Block<N, P>]) -> Box<[Group<N, P>]> {
        blocks.iter().map(|block| self.group(block)).collect()
    }

    fn group<const N: usize, const P: usize>(&mut self, block: &Block<N, P>) -> Group<N, P> {
        self.filled += block.size().table_bytes;
        let (start, keys) = (self.bytes.len() - self.filled, self.row_bits / 8);
        let table = &mut self.bytes[start..];
        let (lanes, moves) = match &block.lanes {
            Lanes::Still(values) => (values.len() as u8, false),
            Lanes::Moving(grids) => (grids.len() as u8, true),
        };
        let (table_start, coordinates) = (self.filled as u32, [0; N]);
        let mut group = Group { table: table_start, keys: keys as u32, coordinates, block: block.index, lanes, moves };
        let put = |table: &mut [u8], at: usize, number: f32| table[at..at + 4].copy_from_slice(&number.to_ne_bytes());
        match &block.lanes {
            Lanes::Still(values) => {
                for (lane, value) in values.iter().enumerate() {
                    (0..P).for_each(|plane| put(table, group.number_at(plane, lane), value[plane]));
                }
            }
            Lanes::Moving(grids) => {
                for coordinate in 0..N {
                    let first_byte = self.row_bits / 8;
                    group.coordinates[coordinate] = (first_byte - keys) as u8;
                    for (lane, Grid { origin, step, bits }) in grids.iter().enumerate() {
                        put(table, group.number_at(coordinate, lane), origin[coordinate]);
                        put(
                            table,
                            group.number_at(Group::<N, P>::STEPS, lane),
                            if step.abs() < LEAST_STEP { 0.0 } else { *step },
                        );
                        table[group.start_at(coordinate, lane)] = (self.row_bits / 8 - first_byte) as u8;
                        table[group.field_at(coordinate, lane)] = Field::new(self.row_bits % 8, bits[coordinate]).0;
                        self.row_bits += usize::from(bits[coordinate]);
                    }
                }
            }
        }
        group
    }
}
