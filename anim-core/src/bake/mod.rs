//! Turns tracks into rows.
//!
//! Each channel has a *lever*: the farthest that an error of 1 in it can move any point of the surface. A point's error
//! is at most the sum of error times lever over the joints above it, so baking gives each channel the smallest storage
//! that keeps that sum under the tolerance along every chain.

mod budget;
mod encode;
mod fit;
mod levers;
mod signal;
mod timing;

use budget::{Budget, Storage};
use fit::{Fit, Widths};
use levers::Levers;
use signal::Signal;
pub(crate) use timing::typical_gap;

use crate::clip::rows::{Arcs, Axis, Rows};
use crate::clip::{Target, with_track};
use crate::reach::Envelope;
use crate::{Channel, ClipError, Pose, RawClip, Skeleton, Tolerance, Track};

/// A channel on its way into a clip.
#[derive(Clone)]
struct Entry<'a> {
    channel: &'a Channel,
    target: Target,
    lever: f32,
    /// The error of holding the middle of the track's range.
    constant_error: f32,
    /// The error of leaving the track out.
    rest_error: f32,
    fit: Option<Fit>,
    storage: Storage,
    arcs: Arcs,
}

impl Entry<'_> {
    /// The farthest that `storage` can move the surface.
    fn displacement(&self, storage: Storage) -> f32 {
        let error = match storage {
            Storage::Rest => self.rest_error,
            Storage::Constant => self.constant_error,
            Storage::Rows(widths) => self.fit.as_ref().map_or(f32::INFINITY, |fit| fit.error(widths, self.arcs)),
            Storage::Exact => 0.0,
        };
        if error == 0.0 { 0.0 } else { error * self.lever }
    }

    fn moves(&self) -> bool {
        matches!(self.storage, Storage::Rows(_) | Storage::Exact)
    }

    /// How it is held in rows, if it is.
    fn keyed(&self) -> Option<(&Fit, Widths)> {
        let Storage::Rows(widths) = self.storage else { return None };
        Some((self.fit.as_ref()?, widths))
    }
}

pub(crate) struct Baked {
    pub(crate) rows: Rows,
    pub(crate) exact: Box<[Channel]>,
    pub(crate) envelope: Envelope,
}

pub(crate) fn bake(raw: &RawClip, tolerance: &Tolerance, onto: &Pose) -> Result<Baked, ClipError> {
    let channels = checked_channels(raw, tolerance.skeleton())?;
    let base = raw.kind.base(tolerance.skeleton());
    let levers = Levers::new(raw, tolerance, onto);
    let mut entries: Vec<_> = channels.into_iter().map(|channel| entry(channel, base, &levers)).collect();

    let budget = Budget::new(tolerance, levers.rounding());
    budget.drop_still_tracks(&mut entries);
    let axis = timing::choose_axis(&mut entries, &budget).unwrap_or(Axis::STILL);
    let arcs = budget.shorten_arcs(&mut entries);
    budget.narrow(&mut entries);

    let exact = entries.iter().filter(|entry| entry.storage == Storage::Exact).map(|entry| entry.channel.clone());
    let strays = entries.iter().map(|entry| (entry.channel, entry.rest_error));
    let envelope = Envelope::new(tolerance.skeleton(), raw.kind, strays, tolerance.distance());
    let rows = encode::rows(axis, arcs, &entries, base, tolerance.skeleton().joints().len());
    Ok(Baked { rows, exact: exact.collect(), envelope })
}

/// The channels in the order of their targets.
pub(crate) fn checked_channels<'a>(raw: &'a RawClip, skeleton: &Skeleton) -> Result<Vec<&'a Channel>, ClipError> {
    let clip = || raw.name.clone();
    for (index, channel) in raw.channels.iter().enumerate() {
        let target = channel.target();
        let count = if target.joint().is_some() { skeleton.joints().len() } else { skeleton.curves().len() };
        if usize::from(target.index) >= count {
            return Err(ClipError::MissingTarget { clip: clip(), channel: index });
        }
        if !with_track!(channel, track => track.hull().all(|value| value.magnitude() <= RawClip::VALUE_LIMIT)) {
            return Err(ClipError::TooLarge { clip: clip(), target: target.describe(skeleton) });
        }
    }
    let channels = raw.sorted_channels();
    match channels.array_windows().find(|[a, b]| a.target() == b.target()) {
        Some([twice, _]) => Err(ClipError::RepeatedTarget { clip: clip(), target: twice.target().describe(skeleton) }),
        None => Ok(channels),
    }
}

fn entry<'a>(channel: &'a Channel, base: &Pose, levers: &Levers) -> Entry<'a> {
    let [constant_error, rest_error] = match channel {
        Channel::Rotation(joint, track) => still_errors(track, base.local(*joint).rotation),
        Channel::Translation(joint, track) => still_errors(track, base.local(*joint).translation),
        Channel::Scale(joint, track) => still_errors(track, base.local(*joint).scale),
        Channel::Curve(curve, track) => still_errors(track, base.curves()[curve.index()]),
    };
    let target = channel.target();
    Entry {
        channel,
        target,
        lever: levers.of(target),
        constant_error,
        rest_error,
        fit: None,
        storage: Storage::Exact,
        arcs: Arcs::Any,
    }
}

/// The errors of holding the track's middle value, and of holding `rest`.
fn still_errors<T: Signal>(track: &Track<T>, rest: T) -> [f32; 2] {
    let Some(middle) = T::middle(track) else { return [f32::INFINITY; 2] };
    let spread = track.hull().map(|value| value.distance(middle)).fold(0.0, f32::max);
    [spread, spread + middle.distance(rest)]
}
