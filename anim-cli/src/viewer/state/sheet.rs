//! What the timeline shows.

use std::ops::Range;
use std::sync::Arc;

use anim_graph::{Clip, Cue, CueKind, Model, Ticks, Timeline};
use anyhow::Result;

use super::preview::{SAMPLES, poses, spread};

/// A stretch of time, with the markers and weights in it.
#[derive(Clone, Default)]
pub(crate) struct Sheet {
    pub(crate) span: Range<Ticks>,
    /// In order of their starts.
    pub(crate) marks: Vec<Mark>,
    pub(crate) lanes: Vec<Lane>,
}

/// A marker, which is an instant if its span is empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    pub(crate) name: String,
    pub(crate) span: Range<Ticks>,
}

/// The weight of a clip or a morph over time.
#[derive(Clone)]
pub(crate) struct Lane {
    pub(crate) name: String,
    pub(crate) weights: Vec<(Ticks, f32)>,
}

impl Lane {
    /// The last weight plotted by `time`.
    pub(crate) fn at(&self, time: Ticks) -> f32 {
        let later = self.weights.partition_point(|&(at, _)| at <= time);
        self.weights.get(later.saturating_sub(1)).map_or(0.0, |&(_, weight)| weight)
    }
}

impl Sheet {
    /// With a lane for each curve that the clip takes from its rest.
    pub(super) fn of_clip(model: &Model, clip: &Arc<Clip>) -> Result<Self> {
        let skeleton = model.skeleton();
        let mut lanes = empty_lanes(skeleton.curves().map(|curve| skeleton.curve_name(curve)));
        for (time, pose) in spread(clip.duration(), SAMPLES).zip(poses(model, clip, SAMPLES)?) {
            plot(&mut lanes, time, pose?.curves().iter().copied());
        }
        let moves = |(lane, rest): &(Lane, &f32)| lane.weights.iter().any(|(_, weight)| weight != *rest);
        let lanes = lanes.into_iter().zip(skeleton.rest().curves()).filter(moves).map(|(lane, _)| lane).collect();
        Ok(Self::new(clip.duration(), clip.cues(), lanes))
    }

    /// With a lane for each track.
    pub(super) fn of_timeline(timeline: &Timeline) -> Self {
        let mut lanes = empty_lanes(timeline.tracks().iter().map(|track| track.clip().name()));
        spread(timeline.duration(), SAMPLES).for_each(|time| plot(&mut lanes, time, timeline.weights(time)));
        Self::new(timeline.duration(), timeline.cues(), lanes)
    }

    fn new(duration: Ticks, cues: &[Cue], lanes: Vec<Lane>) -> Self {
        let marks = marks(cues.iter().map(|cue| (cue.time, cue.kind, cue.marker.name.as_str())), duration);
        Self { span: Ticks::ZERO..duration, marks, lanes }
    }
}

/// Pairs the starts of ranges with their ends. Those still open last until `end`.
pub(super) fn marks<'a>(cues: impl Iterator<Item = (Ticks, CueKind, &'a str)>, end: Ticks) -> Vec<Mark> {
    let (mut marks, mut open) = (Vec::<Mark>::new(), Vec::new());
    for (time, kind, name) in cues {
        match kind {
            CueKind::Instant => marks.push(Mark { name: name.into(), span: time..time }),
            CueKind::Start => {
                open.push(marks.len());
                marks.push(Mark { name: name.into(), span: time..end });
            }
            CueKind::End => {
                if let Some(place) = open.iter().position(|&mark| marks[mark].name == name) {
                    marks[open.remove(place)].span.end = time;
                }
            }
        }
    }
    marks
}

fn empty_lanes<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Lane> {
    names.map(|name| Lane { name: name.into(), weights: Vec::new() }).collect()
}

fn plot(lanes: &mut [Lane], time: Ticks, weights: impl Iterator<Item = f32>) {
    lanes.iter_mut().zip(weights).for_each(|(lane, weight)| lane.weights.push((time, weight)));
}
