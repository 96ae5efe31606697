//! Trial's effects as markers, and its extra tracks as curves.

use anim_core::{Channel, Datum, KeyTimes, Marker, RawClip, Ticks, Track};
use serde_json::Value;

use super::settings::time;
use crate::error::{Locate, Result, invalid};
use crate::gltf::Rig;
use crate::gltf::schema::{Effect, ExtraTrack, TrialClip};

/// Key times are single precision and effects' are not, so an effect at the end can pass it by this share.
const ROUNDING: f32 = 1e-6;

/// Adds them to `clip`, which has its channels. Returns what was left out or cut, each with its place in `trial`.
pub(super) fn read(trial: &TrialClip, rig: &Rig, clip: &mut RawClip) -> Result<Vec<String>> {
    for (name, ExtraTrack { times, values }) in &trial.extra_tracks {
        let track = KeyTimes::new(times.iter().copied()).and_then(|times| Track::step(times, values.clone()));
        let track = track.map_err(invalid).at(name).at("extraTracks")?;
        clip.duration = clip.duration.max(track.times().end());
        clip.channels.push(Channel::Curve(rig.named_curve(name), track));
    }

    let mut notes = Vec::new();
    let (duration, slack) = (clip.duration, clip.duration.scaled(ROUNDING));
    let is_inside = |time| (Ticks::ZERO..=duration + slack).contains(&time);
    for (index, effect) in trial.effects.iter().enumerate() {
        let place = format_args!("effects[{index}]");
        let mut note = |what: &str| notes.push(format!("{place}: `{}` {what}", effect.effect));
        let mut marker = marker(effect, &mut note).at(place)?;
        if marker.end < Ticks::ZERO || marker.start > duration + slack {
            note(&format!("is left out, because it is not within the clip's {duration}"));
            continue;
        }
        if !is_inside(marker.start) || !is_inside(marker.end) {
            note(&format!("is cut to the clip's {duration}"));
        }
        [marker.start, marker.end] = [marker.start, marker.end].map(|time| time.clamp(Ticks::ZERO, duration));
        clip.markers.push(marker);
    }
    Ok(notes)
}

fn marker(Effect { effect, start, end, extras }: &Effect, mut note: impl FnMut(&str)) -> Result<Marker> {
    let (start, end) = (time(*start).at("start")?, time(end.unwrap_or(*start)).at("end")?);
    if end < start {
        return Err(invalid(format!("`{effect}` ends at {end}, before it starts at {start}")));
    }
    let mut marker = Marker::range(effect, start, end).map_err(invalid)?;
    let mut others = 0;
    for (key, value) in extras.as_object().into_iter().flatten() {
        let datum = match value {
            Value::Bool(flag) => Some(Datum::Flag(*flag)),
            Value::String(text) => Some(Datum::Text(text.clone())),
            _ => value.as_f64().map(Datum::Number),
        };
        others += usize::from(datum.is_none());
        marker.payload.extend(datum.map(|datum| (key.clone(), datum)));
    }
    if others > 0 {
        note(&format!("has extras that are not flags, numbers or text, which are left out ({others})"));
    }
    Ok(marker)
}
