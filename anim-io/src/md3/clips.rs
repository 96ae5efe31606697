//! From a run of frames to tracks.

use std::collections::BTreeMap;

use anim_core::{Channel, ClipSettings, KeyTimes, Playback, RawClip, Ticks, Track, TrackError, Transform};

use super::config::Row;
use super::rig::{Rig, RiggedPiece};
use crate::budget::Budget;
use crate::error::{Result, invalid};

/// The clip leaves at rest the parts that the row does not move.
pub(super) fn read(rig: &Rig<'_>, row: &Row, budget: &Budget, warnings: &mut Vec<String>) -> Result<RawClip> {
    let name = row.name.clone();
    let time = |key: usize| Ticks::new(row.period.count().saturating_mul(key as i64));
    let times = KeyTimes::new((0..row.frames().count()).map(time)).map_err(invalid)?;
    let mut channels = Vec::new();
    for rigged in rig.pieces.iter().filter(|rigged| row.moves.contains(&rigged.piece.role)) {
        let last = rigged.piece.file.frames as i64 - 1;
        if let Some(frame) = row.frames().find(|frame| !(0..=last).contains(frame)) {
            let part = rigged.piece.role.name();
            warnings.push(format!(
                "clip `{name}` asks for frame {frame}, but `{part}` has 0 to {last}: the nearest is held"
            ));
        }
        let frames: Vec<_> = row.frames().map(|frame| frame.clamp(0, last) as usize).collect();
        budget.reserve(frames.len() * rigged.tags.len(), size_of::<Transform>())?;
        budget.reserve(rigged.tags.len(), 3 * size_of::<Channel>())?;
        add_tags(rigged, &frames, &times, &mut channels).map_err(invalid)?;
        add_weights(rigged, &frames, &times, &mut channels).map_err(invalid)?;
    }
    let settings = match row.loop_start() {
        Some(key) => ClipSettings { playback: Playback::Loop, loop_start: time(key), ..ClipSettings::DEFAULT },
        None => ClipSettings { playback: Playback::Once, ..ClipSettings::DEFAULT },
    };
    Ok(RawClip { name, duration: times.end(), channels, settings, ..RawClip::default() })
}

fn add_tags(
    rigged: &RiggedPiece<'_>,
    frames: &[usize],
    times: &KeyTimes,
    channels: &mut Vec<Channel>,
) -> Result<(), TrackError> {
    for &(joint, tag) in &rigged.tags {
        let places = || frames.iter().map(|&frame| tag.places[frame]);
        let translations = Track::linear(times.clone(), places().map(|place| place.translation).collect())?;
        let rotations = Track::linear(times.clone(), places().map(|place| place.rotation).collect())?;
        channels.extend([Channel::Translation(joint, translations), Channel::Rotation(joint, rotations)]);
        if places().any(|place| place.scale != tag.places[rigged.piece.rest_frame].scale) {
            channels
                .push(Channel::Scale(joint, Track::step(times.clone(), places().map(|place| place.scale).collect())?));
        }
    }
    Ok(())
}

/// A frame's weight is keyed only where it is shown and on either side, so a clip's keys grow only with its frames.
fn add_weights(
    rigged: &RiggedPiece<'_>,
    frames: &[usize],
    times: &KeyTimes,
    channels: &mut Vec<Channel>,
) -> Result<(), TrackError> {
    let rest_frame = rigged.piece.rest_frame;
    let mut keys_of = BTreeMap::<usize, Vec<usize>>::new();
    for (key, &frame) in frames.iter().enumerate().filter(|&(_, &frame)| frame != rest_frame) {
        let keys = keys_of.entry(frame).or_default();
        let first = keys.last().map_or(0, |last| last + 1).max(key.saturating_sub(1));
        keys.extend(first..frames.len().min(key + 2));
    }
    for (frame, keys) in keys_of {
        let weights = keys.iter().map(|&key| f32::from(frames[key] == frame)).collect();
        let track = Track::linear(KeyTimes::new(keys.iter().map(|&key| times[key]))?, weights)?;
        channels.push(Channel::Curve(rigged.curves[frame - usize::from(frame > rest_frame)], track));
    }
    Ok(())
}
