//! BVH has evenly spaced frames and nothing else, so they are put on the clip's keys wherever that can be done.

use anim_core::internal::evenly_to;
use anim_core::{Channel, Interpolation, KeyTimes, Keyable, RawClip, Ticks, Track};

/// Keys that are far apart get frames between them, down to this gap: that of NTSC film.
const LONGEST_GAP: i64 = Ticks::frames(1001, 24_000).count();
/// A finer grid than this is a coincidence, unless every track has a key at each step of it.
const SHORTEST_GAP: i64 = Ticks::frames(1, 240).count();

pub(super) struct Timing {
    duration: i64,
    intervals: i64,
    /// Whether straight lines between the frames are the clip's own curves.
    pub(super) is_faithful: bool,
    /// Over all the joints' tracks.
    pub(super) keys: u64,
}

impl Timing {
    pub(super) fn of(clip: &RawClip) -> Self {
        let tracks = clip.channels.iter().filter_map(|channel| match channel {
            Channel::Rotation(_, track) => Some(describe(track)),
            Channel::Translation(_, track) | Channel::Scale(_, track) => Some(describe(track)),
            Channel::Curve(..) => None,
        });
        let duration = tracks.clone().map(|(times, _)| times.end()).fold(clip.duration, Ticks::max).count().max(0);
        let key_count = tracks.clone().map(|(times, _)| times.len() as u64).sum();
        let changing: Vec<_> = tracks.clone().filter_map(|(times, change)| Some((times, change?))).collect();
        // A take in which nothing moves still keeps its frames.
        let mut keys: Vec<&KeyTimes> = changing.iter().map(|&(times, _)| times).collect();
        if keys.is_empty() {
            keys.extend(tracks.map(|(times, _)| times).max_by_key(|times| times.len()));
        }
        let played = keys.iter().flat_map(|times| times.iter()).map(|time| time.count().max(0));
        let grid = played.fold(duration, greatest_common_divisor).max(1);
        let is_linear = changing.iter().all(|&(_, interpolation)| interpolation == Interpolation::Linear);

        let is_sampled = is_linear && keys.iter().all(|times| times.len() as i64 > duration / grid);
        let is_on_grid = is_sampled || grid >= SHORTEST_GAP;
        let gaps = if is_on_grid || duration == 0 { duration / grid } else { uneven_gaps(&keys, duration) };
        let longest = if is_sampled { i64::MAX } else { LONGEST_GAP };
        let splits = (duration / gaps.max(1) - 1).max(0) / longest + 1;
        Self { duration, intervals: gaps * splits, is_faithful: is_linear && is_on_grid, keys: key_count }
    }

    pub(super) fn frames(&self) -> u64 {
        self.intervals as u64 + 1
    }

    pub(super) fn times(&self) -> impl Iterator<Item = Ticks> {
        evenly_to(Ticks::new(self.duration), self.intervals as u64)
    }

    /// Of one frame. A lone frame has no rate, but other programs divide by this.
    pub(super) fn seconds(&self) -> f64 {
        if self.intervals == 0 { 1.0 / 30.0 } else { Ticks::new(self.duration).seconds() / self.intervals as f64 }
    }
}

/// A track's times and, if it ever changes, how.
fn describe<T: Keyable + PartialEq>(track: &Track<T>) -> (&KeyTimes, Option<Interpolation>) {
    let changes = !track.tangents().is_empty() || track.values().iter().any(|&value| value != track.values()[0]);
    (track.times(), changes.then(|| track.interpolation()))
}

/// As many gaps as the busiest track would have over the whole clip.
fn uneven_gaps(keys: &[&KeyTimes], duration: i64) -> i64 {
    let busiest = keys.iter().filter(|times| times.len() > 1).max_by_key(|times| times.len());
    let mean = busiest.map_or(duration, |times| (times.end() - times.start()).count() / (times.len() as i64 - 1));
    let gap = mean.max(SHORTEST_GAP);
    ((duration + gap / 2) / gap).max(1)
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
