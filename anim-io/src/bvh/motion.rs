//! The MOTION section: from rows of numbers to each joint's keys.

use anim_core::internal::brief;
use anim_core::{IntoTicks, RawJoint, Ticks};
use glam::{DQuat, Quat, Vec3};

use super::column::{Column, Property};
use super::hierarchy::{ChannelList, Hierarchy};
use crate::error::Result;
use crate::scanner::{Scanner, is_line_break};

pub(super) struct Motion {
    pub(super) frames: usize,
    pub(super) period: Ticks,
    pub(super) joints: Vec<Keys>,
}

/// One key a frame for each property that a joint has a column for, and none for the others.
pub(super) struct Keys {
    pub(super) joint: usize,
    /// Zero on the axes that have no column.
    pub(super) positions: Option<Vec<Vec3>>,
    /// 1 on the axes that have a position column, and 0 on the others.
    pub(super) position_axes: Vec3,
    pub(super) rotations: Option<Vec<Quat>>,
    pub(super) scales: Option<Vec<Vec3>>,
}

/// How the numbers are laid out, which the first line of them shows.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A line that is too long or short is caught, so a wrong frame count does no harm.
    FrameToALine,
    /// Only the frame count can vouch for the numbers.
    Wrapped,
}

impl Motion {
    /// Reads all that follows the word MOTION.
    pub(super) fn read(text: &mut Scanner<'_>, hierarchy: &Hierarchy, warnings: &mut Vec<String>) -> Result<Self> {
        label(text, &["Frames"])?;
        let count_place = *text;
        let declared: u64 = text.integer("the number of frames")?;
        label(text, &["Frame", "Time"])?;
        let period_place = *text;
        let Some(seconds) = text.number() else { return text.expected("the time of a frame, in seconds") };

        let width = hierarchy.width();
        let layout = layout(text, width, declared)?;
        // A number and its space take two bytes, which bounds what a false count can reserve.
        let capacity = declared.min((text.rest().len() / (2 * width.max(1)) + 1) as u64) as usize;
        let mut frames = 0;
        let mut row = vec![0.0; width];
        // A joint with no columns would cost time in every frame, and no bytes.
        let lists: Vec<_> = hierarchy.channels.iter().filter(|list| !list.columns.is_empty()).collect();
        let mut joints: Vec<_> = lists.iter().map(|list| Keys::new(list, capacity)).collect();
        // A recorder that is interrupted leaves its count at zero.
        while text.skip_space() && (declared == 0 || (frames as u64) < declared) {
            frames += 1;
            read_row(text, layout, &mut row).or_else(|fault| fault.explain(hierarchy, frames, declared))?;
            let mut values = row.iter();
            for (keys, list) in joints.iter_mut().zip(&lists) {
                keys.push(list.columns.iter().zip(values.by_ref()));
            }
        }

        if width == 0 {
            frames = usize::try_from(declared).unwrap_or(usize::MAX);
        }
        let surplus = std::iter::from_fn(|| text.skip_space().then(|| text.until(is_line_break))).count();
        if frames as u64 != declared || surplus > 0 {
            let disagreement = format!("the file declares {declared} frames, but it holds {}", frames + surplus);
            if frames == 0 {
                return count_place.fail(disagreement);
            }
            let outcome = if surplus > 0 { "those past that count are left out" } else { "they were all read" };
            warnings.push(format!("{}: {disagreement}; {outcome}", count_place.place()));
        }
        Ok(Self { frames, period: period(seconds, frames, period_place)?, joints })
    }
}

/// Words and a colon, up to the value that follows.
fn label(text: &mut Scanner<'_>, words: &[&str]) -> Result<()> {
    if !(text.accept(&words.concat()) || words.iter().all(|word| text.accept(word))) {
        return text.expected(format_args!("`{}:`", words.join(" ")));
    }
    text.accept(":");
    text.skip_space();
    Ok(())
}

fn layout(text: &mut Scanner<'_>, width: usize, declared: u64) -> Result<Layout> {
    if !text.skip_space() {
        return Ok(Layout::FrameToALine);
    }
    let in_first_line = count_words(*text, Scanner::skip_space_in_line);
    if in_first_line == width {
        return Ok(Layout::FrameToALine);
    }
    let total = count_words(*text, Scanner::skip_space);
    if declared.checked_mul(width as u64) == Some(total as u64) {
        return Ok(Layout::Wrapped);
    }
    text.fail(format_args!(
        "the first frame has {in_first_line} numbers for {width} channels, \
         and the {total} numbers in all are not the {declared} frames that the file declares"
    ))
}

fn count_words<'a>(mut text: Scanner<'a>, to_next: impl Fn(&mut Scanner<'a>) -> bool) -> usize {
    std::iter::from_fn(|| to_next(&mut text).then(|| text.word())).count()
}

/// A whole number of ticks, so that the keys are evenly spaced however long the take.
fn period(seconds: f64, frames: usize, place: Scanner<'_>) -> Result<Ticks> {
    if frames < 2 {
        return Ok(Ticks::ZERO);
    }
    match (seconds.into_ticks(), (seconds * frames as f64).into_ticks()) {
        (Ok(period), Ok(_)) if period > Ticks::ZERO => Ok(period),
        (_, Err(error)) => place.fail(format_args!("the length of {frames} frames: {error}")),
        _ => place.fail(format_args!("the time of a frame must be above zero, but it is {} s", brief(seconds))),
    }
}

/// What stopped a row, and where.
enum Fault<'a> {
    NotANumber { column: usize, place: Scanner<'a> },
    Length { numbers: usize, place: Scanner<'a> },
}

fn read_row<'a>(text: &mut Scanner<'a>, layout: Layout, row: &mut [f64]) -> Result<(), Fault<'a>> {
    let start = *text;
    let wrong_length = || Fault::Length { numbers: count_words(start, Scanner::skip_space_in_line), place: start };
    for (column, value) in row.iter_mut().enumerate() {
        if !(text.skip_space_in_line() || layout == Layout::Wrapped && text.skip_space()) {
            return Err(wrong_length());
        }
        *value = text.number().ok_or(Fault::NotANumber { column, place: *text })?;
    }
    if layout == Layout::FrameToALine && text.skip_space_in_line() { Err(wrong_length()) } else { Ok(()) }
}

impl Fault<'_> {
    #[cold]
    fn explain(self, hierarchy: &Hierarchy, frame: usize, declared: u64) -> Result<()> {
        match self {
            Self::NotANumber { column, place } => {
                let lists = hierarchy.channels.iter();
                let mut columns = lists.flat_map(|list| list.columns.iter().map(|column| (list.joint, column)));
                let (joint, column) = columns.nth(column).expect("a row has a number for each column");
                let RawJoint { name, .. } = &hierarchy.joints[joint];
                place.expected(format_args!("a finite number for the {column} of `{name}` in frame {frame}"))
            }
            Self::Length { numbers, place } => place.fail(format_args!(
                "frame {frame} of the {declared} frames declared has {numbers} numbers for {} channels",
                hierarchy.width()
            )),
        }
    }
}

impl Keys {
    fn new(ChannelList { joint, columns }: &ChannelList, capacity: usize) -> Self {
        let has = |property| columns.iter().any(|column| column.property == property);
        let has_position = |axis| columns.contains(&Column { property: Property::Position, axis });
        Self {
            joint: *joint,
            positions: has(Property::Position).then(|| Vec::with_capacity(capacity)),
            position_axes: Vec3::from_array([0, 1, 2].map(|axis| f32::from(has_position(axis)))),
            rotations: has(Property::Rotation).then(|| Vec::with_capacity(capacity)),
            scales: has(Property::Scale).then(|| Vec::with_capacity(capacity)),
        }
    }

    #[inline]
    fn push<'a>(&mut self, values: impl Iterator<Item = (&'a Column, &'a f64)>) {
        let (mut position, mut rotation, mut scale) = (Vec3::ZERO, DQuat::IDENTITY, Vec3::ONE);
        for (column, &value) in values {
            match column.property {
                Property::Position => position[column.axis] = value as f32,
                // Captures are full of zeros, which are short to write and so would be slow to read.
                Property::Rotation if value == 0.0 => {}
                Property::Rotation => rotation *= column.turn(value),
                Property::Scale => scale[column.axis] = value as f32,
            }
        }
        self.positions.iter_mut().for_each(|keys| keys.push(position));
        self.rotations.iter_mut().for_each(|keys| keys.push(rotation.as_quat()));
        self.scales.iter_mut().for_each(|keys| keys.push(scale));
    }
}
