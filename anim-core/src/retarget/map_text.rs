//! A joint map as text.

use std::fmt;
use std::sync::Arc;

use crate::{Joint, JointMap, JointMapError, Skeleton};

impl JointMap {
    /// Reads lines of `MOTION'S JOINT = MODEL'S JOINT`.
    ///
    /// A joint is its name, or `@` and its [number](Skeleton::source). A line with an empty side pairs nothing, and
    /// `#` starts a comment.
    pub fn parse(text: &str, motion: &Arc<Skeleton>, model: &Arc<Skeleton>) -> Result<Self, JointMapError> {
        let mut map = Self::new(motion, model);
        for (line, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))) {
            let text = text.split_once('#').map_or(text, |(pair, _)| pair).trim();
            if text.is_empty() {
                continue;
            }
            let (from, to) = text.split_once('=').ok_or(JointMapError::Syntax { line })?;
            let pair = (find(from.trim(), motion, "motion", line)?, find(to.trim(), model, "model", line)?);
            let (Some(from), Some(to)) = pair else { continue };
            if let Some(earlier) = map.driver(to).filter(|&earlier| earlier != from) {
                let (joint, earlier) = (model.joint_name(to).into(), motion.joint_name(earlier).into());
                return Err(JointMapError::Repeated { line, joint, earlier });
            }
            map.insert(from, to);
        }
        Ok(map)
    }
}

fn find(text: &str, skeleton: &Skeleton, side: &'static str, line: usize) -> Result<Option<Joint>, JointMapError> {
    match text.strip_prefix('@').and_then(|number| number.parse().ok()) {
        _ if text.is_empty() => Ok(None),
        Some(number) => {
            skeleton.joint_from_source(number).map(Some).ok_or(JointMapError::Number { line, side, number })
        }
        None => skeleton.joint(text).map(Some).map_err(|error| JointMapError::Name { line, side, error }),
    }
}

impl fmt::Display for JointMap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDEST_COLUMN: usize = 40;
        let rows: Vec<_> = self.pairs().map(|(from, to)| [spell(&self.motion, from), spell(&self.model, to)]).collect();
        let width = rows.iter().map(|[from, _]| from.text.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
        writeln!(out, "# The motion's joint = the model's joint")?;
        for [from, to] in &rows {
            write!(out, "{:width$} = {}", from.text, to.text)?;
            if from.text != from.name || to.text != to.name {
                write!(out, "  # {} = {}", from.name.escape_debug(), to.name.escape_debug())?;
            }
            writeln!(out)?;
        }
        let driven = self.driven();
        let mut unused = self.motion.joints().filter(|joint| driven[joint.index()].is_none()).peekable();
        if unused.peek().is_some() {
            writeln!(out, "\n# Joints of the motion that nothing follows")?;
        }
        unused.try_for_each(|joint| writeln!(out, "{:width$} =", spell(&self.motion, joint).text))
    }
}

struct Spelling<'a> {
    name: &'a str,
    text: String,
}

/// A joint's name or, where that would not read back as the joint, its number.
fn spell(skeleton: &Skeleton, joint: Joint) -> Spelling<'_> {
    let name = skeleton.joint_name(joint);
    let is_special = |letter: char| "#=@\u{feff}".contains(letter) || letter.is_control();
    let reads_back =
        !name.is_empty() && name.trim() == name && !name.contains(is_special) && skeleton.joint(name).is_ok();
    Spelling { name, text: if reads_back { name.into() } else { format!("@{}", skeleton.source(joint)) } }
}
