//! Sampling a clip frame by frame, and making tracks of the results.

use crate::clip::with_track;
use crate::time::evenly_to;
use crate::{
    Channel, Compose, Interpolation, KeyTimes, Keyable, RawClip, RetargetError, Retargeter, Skeleton, Ticks, Track,
    TrackError,
};

/// A planted foot moves between frames, by the square of the time between them.
const LONGEST_FRAME: Ticks = Ticks::frames(1, 30);
const SHORTEST_FRAME: Ticks = Ticks::frames(1, 1000);
/// A first frame that is this many times farther from the second than the next few are apart is a calibration pose.
const CALIBRATION_JUMP: f32 = 10.0;

/// Evenly spaced times from a clip's start to its end, which fall on the keys of its densest track if those are even.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    end: Ticks,
    intervals: u64,
}

impl Frames {
    pub(super) fn of(clip: &RawClip) -> Self {
        let times = clip.channels.iter().map(|channel| with_track!(channel, track => track.times()));
        let densest = times.max_by_key(|times| times.len()).map_or(&[][..], |times| times);
        let mut gaps: Vec<_> = densest.array_windows().map(|&[a, b]| (b - a).count()).filter(|&gap| gap > 0).collect();
        let end = clip.end();
        let gap = if gaps.is_empty() { end.count() } else { crate::bake::typical_gap(&mut gaps) };
        let gap = gap.max(SHORTEST_FRAME.count()) as f64;
        // The margin keeps a frame time that was written with few digits from being split.
        let pieces = (gap / LONGEST_FRAME.count() as f64 - 0.01).ceil().max(1.0);
        let intervals = (end.count() as f64 / gap).round().max(1.0) * pieces;
        Self { end, intervals: if end > Ticks::ZERO { intervals as u64 } else { 0 } }
    }

    /// These frames, unless `tracks` with a key on each would be past the limit.
    pub(super) fn limited(self, clip: &RawClip, tracks: usize) -> Result<Self, RetargetError> {
        match (self.intervals + 1).saturating_mul(tracks as u64) {
            keys if keys > Retargeter::KEY_LIMIT => Err(RetargetError::TooLong { clip: clip.name.clone(), keys }),
            _ => Ok(self),
        }
    }

    /// No more than `count` intervals over the same time.
    pub(super) fn at_most(self, count: u64) -> Self {
        Self { intervals: self.intervals.min(count), ..self }
    }

    pub(super) fn times(self) -> impl Iterator<Item = Ticks> {
        evenly_to(self.end, self.intervals)
    }

    pub(super) fn key_times(self) -> KeyTimes {
        KeyTimes::new(self.times()).expect("there is a frame, and they are in order")
    }
}

/// Whether everything that moves in `clip` jumps from key to key.
pub(super) fn is_stepped(clip: &RawClip) -> bool {
    clip.channels.iter().all(|channel| {
        with_track!(channel, track => track.interpolation() == Interpolation::Step || track.times().len() == 1)
    })
}

/// Capture libraries often put a T-pose before the performance.
pub(super) fn starts_with_calibration(clip: &RawClip) -> bool {
    let times: Vec<_> = Frames::of(clip).times().take(6).collect();
    let change = |&[from, to]: &[Ticks; 2]| -> f32 {
        let rotations = clip
            .channels
            .iter()
            .filter_map(|channel| if let Channel::Rotation(_, track) = channel { Some(track) } else { None });
        rotations.map(|track| track.sample(from).conjugate().after(track.sample(to)).xyz().length()).sum()
    };
    match times.array_windows().map(change).collect::<Vec<_>>()[..] {
        [jump, ref next @ ..] if next.len() == 4 => {
            jump > 0.5 && next.iter().all(|change| jump > CALIBRATION_JUMP * change)
        }
        _ => false,
    }
}

pub(super) fn check_fits(clip: &RawClip, skeleton: &Skeleton) -> Result<(), RetargetError> {
    let fits = clip.channels.iter().map(|channel| channel.target()).all(|target| {
        let count = if target.joint().is_some() { skeleton.joints().len() } else { skeleton.curves().len() };
        usize::from(target.index) < count
    });
    let has_root = clip.settings.root_motion.is_none_or(|joint| joint.index() < skeleton.joints().len());
    if fits && has_root { Ok(()) } else { Err(RetargetError::ForeignClip { clip: clip.name.clone() }) }
}

/// One property's value on each frame. It takes no memory until the value changes.
pub(super) struct Column<T> {
    values: Vec<T>,
    frames: usize,
}

impl<T: Keyable + PartialEq> Column<T> {
    pub(super) fn new() -> Self {
        Self { values: Vec::new(), frames: 0 }
    }

    pub(super) fn push(&mut self, value: T) {
        self.frames += 1;
        if self.values != [value] {
            let held = self.values.first().copied().unwrap_or(value);
            self.values.resize(self.frames - 1, held);
            self.values.push(value);
        }
    }

    /// Its track, unless it stays at `rest`.
    pub(super) fn track(self, times: &KeyTimes, is_stepped: bool, rest: T) -> Result<Option<Track<T>>, TrackError> {
        match self.values[..] {
            [only] => (only != rest).then(|| Track::constant(only)),
            _ if is_stepped => Some(Track::step(times.clone(), self.values)),
            _ => Some(Track::linear(times.clone(), self.values)),
        }
        .transpose()
    }
}
