//! BVH motion capture. `docs/bvh.md` describes how a file maps onto a model.

mod column;
mod hierarchy;
mod motion;
mod positions;
mod write;

use anim_core::{Channel, Coordinates, KeyTimes, RawClip, RawModel, Skeleton, Skin, Ticks, Track, TrackError};
use hierarchy::Hierarchy;
use motion::Motion;
use positions::Positions;
pub(crate) use write::write;

use crate::error::{Result, invalid};
use crate::scanner::Scanner;
use crate::text;

/// An End Site has no name, so it is given its joint's with this after it.
const END_SITE_SUFFIX: &str = "_End";
/// In bytes. Every End Site copies a name.
const NAME_LIMIT: usize = 1024;

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    let opening = text::decode(&bytes[..bytes.len().min(4096)]);
    let mut text = Scanner::new(&opening);
    text.accept("HIERARCHY") || text.accept("ROOT")
}

/// The file does not name its clip, so the caller does.
pub(crate) fn read(bytes: &[u8], clip_name: &str) -> Result<RawModel> {
    let text = text::decode(bytes);
    let mut text = Scanner::new(&text);
    let hierarchy = Hierarchy::read(&mut text)?;
    let skeleton = hierarchy.skeleton()?;
    let garbled = hierarchy.joints.iter().filter(|joint| joint.name.contains(char::REPLACEMENT_CHARACTER));
    let mut warnings: Vec<_> =
        garbled.map(|joint| format!("the name `{}` is not UTF-8, and lost some letters", joint.name)).collect();

    let mut clips = Vec::new();
    if text.accept("MOTION") {
        let motion = Motion::read(&mut text, &hierarchy, &mut warnings)?;
        let positions = Positions::judge(&hierarchy.joints, &motion.joints);
        if positions == Positions::AddToOffset {
            warnings.push("the position channels are relative to OFFSET, so they were added to it".into());
        }
        if motion.frames > 0 {
            let duration = frame_time(motion.period, motion.frames - 1);
            let channels = channels(motion, positions, &skeleton).map_err(invalid)?;
            clips.push(RawClip { name: clip_name.into(), duration, channels, ..RawClip::default() });
        }
    } else if text.skip_space() {
        return text.expected("`MOTION` or another `ROOT`");
    } else {
        warnings.push("the file has no MOTION section, so it holds only a skeleton".into());
    }
    let skins = vec![Skin::at_rest(&skeleton).map_err(invalid)?];
    Ok(RawModel { skeleton, skins, parts: Vec::new(), clips, coordinates: Coordinates::UNKNOWN, warnings })
}

fn frame_time(period: Ticks, frame: usize) -> Ticks {
    Ticks::new(period.count().saturating_mul(frame as i64))
}

fn channels(motion: Motion, positions: Positions, skeleton: &Skeleton) -> Result<Vec<Channel>, TrackError> {
    let mut channels = Vec::new();
    // With no columns, no bytes stand behind the number of frames.
    if motion.joints.is_empty() {
        return Ok(channels);
    }
    let times = KeyTimes::new((0..motion.frames).map(|frame| frame_time(motion.period, frame)))?;
    for keys in motion.joints {
        let joint = skeleton.joint_from_source(keys.joint as u32).expect("the skeleton has every joint of the file");
        if let Some(mut values) = keys.positions {
            let base = positions.base(skeleton.rest().local(joint).translation, keys.position_axes);
            values.iter_mut().for_each(|position| *position += base);
            channels.push(Channel::Translation(joint, Track::linear(times.clone(), values)?));
        }
        if let Some(values) = keys.rotations {
            channels.push(Channel::Rotation(joint, Track::linear(times.clone(), values)?));
        }
        if let Some(values) = keys.scales {
            channels.push(Channel::Scale(joint, Track::linear(times.clone(), values)?));
        }
    }
    Ok(channels)
}
