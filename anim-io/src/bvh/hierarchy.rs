//! The HIERARCHY section: joints, their offsets, and which columns of the motion are whose.

use std::sync::Arc;

use anim_core::{RawJoint, Skeleton, Transform};
use glam::Vec3;

use super::column::Column;
use super::{END_SITE_SUFFIX, NAME_LIMIT};
use crate::error::{Locate, Result, check_limit, invalid};
use crate::scanner::{Scanner, is_line_break};

#[derive(Default)]
pub(super) struct Hierarchy {
    /// In the file's order, each numbered by its place here.
    pub(super) joints: Vec<RawJoint>,
    /// In the order of their columns.
    pub(super) channels: Vec<ChannelList>,
    end_sites: Vec<EndSite>,
}

/// One CHANNELS statement.
pub(super) struct ChannelList {
    pub(super) joint: usize,
    pub(super) columns: Vec<Column>,
}

struct EndSite {
    joint: usize,
    offset: Vec3,
}

/// A joint whose closing brace is still to come.
struct Block {
    joint: usize,
    has_channels: bool,
}

impl Hierarchy {
    /// Reads up to the end of the last root. It keeps its own stack, so nesting cannot overflow the thread's.
    pub(super) fn read(text: &mut Scanner<'_>) -> Result<Self> {
        let mut hierarchy = Self::default();
        let mut open: Vec<Block> = Vec::new();
        loop {
            let Some(block) = open.last_mut() else {
                if text.accept("ROOT") {
                    open.push(hierarchy.open_joint(text, None)?);
                } else if !text.accept("HIERARCHY") {
                    return if hierarchy.joints.is_empty() { text.expected("`ROOT`") } else { Ok(hierarchy) };
                }
                continue;
            };
            let joint = block.joint;
            if text.accept("OFFSET") {
                hierarchy.joints[joint].rest.translation = offset(text)?;
            } else if text.accept("CHANNELS") {
                if std::mem::replace(&mut block.has_channels, true) {
                    return text.fail(format_args!("`{}` has CHANNELS twice", hierarchy.joints[joint].name));
                }
                hierarchy.channels.push(ChannelList { joint, columns: columns(text)? });
            } else if text.accept("JOINT") {
                open.push(hierarchy.open_joint(text, Some(joint))?);
            } else if text.accept("End") || text.accept("EndSite") {
                hierarchy.read_end_site(text, joint)?;
            } else if text.accept("}") {
                open.pop();
            } else {
                let name = &hierarchy.joints[joint].name;
                return text.expected(format_args!("OFFSET, CHANNELS, JOINT, End Site or the `}}` of `{name}`"));
            }
        }
    }

    /// The numbers in one frame.
    pub(super) fn width(&self) -> usize {
        self.channels.iter().map(|list| list.columns.len()).sum()
    }

    /// The End Sites are joints too, since only they say how long a foot or a head is. They are numbered last.
    pub(super) fn skeleton(&self) -> Result<Arc<Skeleton>> {
        let tips = self.end_sites.iter().zip(self.joints.len() as u32..).map(|(site, source)| RawJoint {
            name: format!("{}{END_SITE_SUFFIX}", self.joints[site.joint].name),
            source,
            parent: Some(site.joint as u32),
            rest: Transform::from_translation(site.offset),
        });
        let joints: Vec<_> = self.joints.iter().cloned().chain(tips).collect();
        Skeleton::new(&joints, &[]).map_err(invalid)
    }

    fn open_joint(&mut self, text: &mut Scanner<'_>, parent: Option<usize>) -> Result<Block> {
        let (name, joint) = (heading(text)?.into(), self.joints.len());
        let parent = parent.map(|parent| parent as u32);
        self.joints.push(RawJoint { name, source: joint as u32, parent, rest: Transform::IDENTITY });
        self.check_size(text)?;
        Ok(Block { joint, has_channels: false })
    }

    fn read_end_site(&mut self, text: &mut Scanner<'_>, joint: usize) -> Result<()> {
        heading(text)?;
        let offset = if text.accept("OFFSET") { offset(text)? } else { Vec3::ZERO };
        if !text.accept("}") {
            return text.expected("the `}` of an End Site");
        }
        if offset != Vec3::ZERO {
            self.end_sites.push(EndSite { joint, offset });
        }
        self.check_size(text)
    }

    fn check_size(&self, text: &Scanner<'_>) -> Result<()> {
        let count = self.joints.len() + self.end_sites.len();
        check_limit("joints", count as u64, Skeleton::LIMIT as u64).or_else(|error| Err(error).at(text.place()))
    }
}

/// A block's name, which can hold spaces, and its opening brace.
fn heading<'a>(text: &mut Scanner<'a>) -> Result<&'a str> {
    text.skip_space();
    let name = text.until(|byte| byte == b'{' || is_line_break(byte)).trim_ascii_end();
    if name.len() > NAME_LIMIT {
        return text.fail(format_args!("a name of {} bytes is longer than the limit of {NAME_LIMIT}", name.len()));
    }
    if text.accept("{") { Ok(name) } else { text.expected(format_args!("`{{` after `{name}`")) }
}

fn offset(text: &mut Scanner<'_>) -> Result<Vec3> {
    let mut next = || {
        text.skip_space();
        text.number().map_or_else(|| text.expected("a number of an OFFSET"), |number| Ok(number as f32))
    };
    Ok(Vec3::new(next()?, next()?, next()?))
}

fn columns(text: &mut Scanner<'_>) -> Result<Vec<Column>> {
    let count: u32 = text.integer("the number of channels")?;
    let column = |number| {
        text.skip_space();
        let start = *text;
        let wanted = format_args!("channel {number} of {count}, such as `Xposition` or `Zrotation`");
        Column::parse(text.word()).map_or_else(|| start.expected(wanted), Ok)
    };
    (1..=count).map(column).collect()
}
