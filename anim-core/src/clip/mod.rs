mod additive;
mod channel;
mod cue;
mod cycle;
mod error;
mod layout;
mod marker;
mod range;
mod raw;
pub(crate) mod rows;
mod set;
mod settings;
mod stored;
mod travel;
mod unbake;

use std::sync::Arc;

pub use channel::Channel;
pub(crate) use channel::{Property, Target, with_track};
pub use cue::{Cue, CueKind, cues_of};
use cycle::Beat;
pub use cycle::Cycle;
pub use error::ClipError;
pub use layout::ClipLayout;
pub use marker::{Datum, Marker};
pub use raw::{RawClip, sample_joints};
pub use rows::PackedNumber;
use rows::Rows;
pub use set::ClipSet;
pub use settings::{ClipSettings, Playback};
pub use travel::RootPin;
use travel::Travel;
pub(crate) use travel::even_times;

use crate::id::Fingerprint;
use crate::reach::{AnchorPath, Envelope};
use crate::{Channels, ContentId, Pose, PoseKind, Skeleton, Ticks, Tolerance, bake};

/// The share of the tolerance for a clip that is baked from a baked one, so that the second error is small beside the first.
const SECOND_BAKE: f32 = 0.25;

/// An animation baked for speed, within a [`Tolerance`] of its tracks at any time.
///
/// A clip keeps no cursor, so seeking and reverse play cost the same as playing. Sample it with
/// [`Kernels::sample`](crate::Kernels::sample).
pub struct Clip {
    id: ContentId,
    duration: Ticks,
    cues: Box<[Cue]>,
    /// None for the defaults.
    settings: Option<Box<ClipSettings>>,
    pub(crate) keys: Arc<Keys>,
    /// Worked out from the settings and the markers.
    travel: Option<Box<Travel>>,
    beats: Box<[Beat]>,
}

/// Without its keys and skeleton, since events hold clips and get logged.
impl std::fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Clip")
            .field("name", &self.name())
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}

impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// All of a clip that a copy with other markers or settings shares.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    id: ContentId,
    name: Box<str>,
    kind: PoseKind,
    channels: Channels,
    skeleton: Arc<Skeleton>,
    tolerance: Tolerance,
    pub(crate) rows: Rows,
    /// The tracks that rows would miss or inflate.
    exact: Box<[Channel]>,
    pub(crate) envelope: Envelope,
    pub(crate) path: AnchorPath,
}

impl Clip {
    /// Bakes `raw` for the skeleton of `tolerance`.
    pub fn bake(raw: &RawClip, tolerance: &Tolerance) -> Result<Arc<Self>, ClipError> {
        let skeleton = tolerance.skeleton();
        Self::bake_as(raw.fingerprint().id(skeleton.id()).finish(), raw, tolerance, skeleton.rest())
    }

    /// Bakes `raw`, which began as [`to_raw`](Self::to_raw). If only markers and settings differ, the keys are shared.
    pub(crate) fn revised(&self, raw: &RawClip, tolerance: &Tolerance) -> Result<Arc<Self>, ClipError> {
        let keys_of = |raw: &RawClip| raw.fingerprint().finish();
        if self.skeleton().id() == tolerance.skeleton().id() && keys_of(raw) == keys_of(&self.to_raw()) {
            return Self::annotated(self.keys.clone(), self.duration, raw.markers.iter().cloned(), &raw.settings);
        }
        Self::bake(raw, &tolerance.scaled(SECOND_BAKE))
    }

    /// Bakes tracks that were made from this clip's.
    fn rebake(&self, id: ContentId, raw: &RawClip, onto: &Pose) -> Result<Arc<Self>, ClipError> {
        Self::bake_as(id, raw, &self.keys.tolerance.scaled(SECOND_BAKE), onto)
    }

    /// The tolerance of an additive clip holds when it is added to `onto`, or to the rest pose.
    fn bake_as(id: ContentId, raw: &RawClip, tolerance: &Tolerance, onto: &Pose) -> Result<Arc<Self>, ClipError> {
        let bake::Baked { rows, exact, envelope } = bake::bake(raw, tolerance, onto)?;
        let path = AnchorPath::new(tolerance.skeleton(), raw);
        let channels = raw.channels.iter().map(|channel| channel.target().property.flag()).collect();
        let (name, tolerance) = (raw.name.as_str().into(), tolerance.clone());
        let keys = Arc::new(Keys {
            id,
            name,
            kind: raw.kind,
            channels,
            skeleton: tolerance.skeleton().clone(),
            tolerance,
            rows,
            exact,
            envelope,
            path,
        });
        Self::annotated(keys, raw.end(), raw.markers.iter().cloned(), &raw.settings)
    }

    /// This clip with `markers` in place of its own. The two share their keys.
    pub fn with_markers(&self, markers: impl IntoIterator<Item = Marker>) -> Result<Arc<Self>, ClipError> {
        Self::annotated(self.keys.clone(), self.duration, markers.into_iter(), self.settings())
    }

    /// A copy of this clip under another name.
    pub fn with_name(&self, name: &str) -> Arc<Self> {
        let id = Fingerprint::default().slice(name.as_bytes()).id(self.keys.id).finish();
        let keys = Arc::new(Keys { id, name: name.into(), ..Keys::clone(&self.keys) });
        Self::annotated(keys, self.duration, self.owned_markers(), self.settings()).expect("these were checked")
    }

    /// This clip with `settings` in place of its own. The two share their keys.
    pub fn with_settings(&self, settings: ClipSettings) -> Result<Arc<Self>, ClipError> {
        Self::annotated(self.keys.clone(), self.duration, self.owned_markers(), &settings)
    }

    fn annotated(
        keys: Arc<Keys>,
        duration: Ticks,
        markers: impl Iterator<Item = Marker>,
        settings: &ClipSettings,
    ) -> Result<Arc<Self>, ClipError> {
        settings.check(&keys.name, duration, &keys.skeleton)?;
        let cues = cues_of(markers);
        let mut fingerprint = Fingerprint::default();
        for Cue { marker, .. } in &cues {
            marker.check(&keys.name, duration)?;
            marker.add_to(&mut fingerprint);
        }
        let settings = (*settings != ClipSettings::DEFAULT).then(|| Box::new(settings.clone()));
        settings.iter().for_each(|settings| settings.add_to(&mut fingerprint));
        let id = fingerprint.id(keys.id).finish();
        let clip = Self { id, duration, cues, settings, keys, travel: None, beats: Box::default() };
        Ok(Arc::new(Self { travel: Travel::of(&clip), beats: cycle::beats(&clip), ..clip }))
    }

    fn owned_markers(&self) -> impl Iterator<Item = Marker> {
        self.markers().map(|marker| (**marker).clone())
    }

    /// Equal for clips made from equal tracks, markers and settings, however finely they were baked.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// Its label.
    pub fn name(&self) -> &str {
        &self.keys.name
    }

    /// Whether it gives whole or additive poses.
    #[inline]
    pub fn kind(&self) -> PoseKind {
        self.keys.kind
    }

    /// The properties that it has tracks for.
    pub fn channels(&self) -> Channels {
        self.keys.channels
    }

    /// Its length. It starts at zero, even if its first key is later.
    #[inline]
    pub fn duration(&self) -> Ticks {
        self.duration
    }

    /// The length of each lap after the first.
    #[inline]
    pub fn loop_length(&self) -> Ticks {
        self.duration() - self.settings().loop_start
    }

    /// Its markers, by their start.
    pub fn markers(&self) -> impl Iterator<Item = &Arc<Marker>> {
        self.cues.iter().filter(|cue| cue.kind != CueKind::End).map(|cue| &cue.marker)
    }

    /// Its markers' instants, starts and ends, in order.
    #[inline]
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    /// How it asks to be played.
    #[inline]
    pub fn settings(&self) -> &ClipSettings {
        self.settings.as_deref().unwrap_or(const { &ClipSettings::DEFAULT })
    }

    /// The skeleton that it animates.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.keys.skeleton
    }

    /// How many of its tracks stayed exact. Each is sampled by itself, which is much slower than rows.
    pub fn exact_tracks(&self) -> usize {
        self.keys.exact.len()
    }

    /// All the memory that the clip holds, its `Arc` included, apart from what it shares with its model.
    pub fn bytes(&self) -> usize {
        const COUNTS: usize = 2 * size_of::<usize>();
        let Keys { name, rows, exact, path, .. } = &*self.keys;
        let tracks =
            exact.iter().map(|channel| size_of::<Channel>() + with_track!(channel, track => track.heap_bytes()));
        let markers = self.markers().map(|marker| COUNTS + size_of::<Marker>() + marker.heap_bytes());
        let settings = self
            .settings
            .iter()
            .map(|settings| size_of::<ClipSettings>() + settings.next.as_ref().map_or(0, String::len));
        let fixed = 2 * COUNTS + size_of::<Self>() + size_of::<Keys>() + size_of_val(&*self.cues);
        let derived = self.travel.as_ref().map_or(0, |travel| travel.bytes()) + size_of_val(&*self.beats);
        fixed
            + derived
            + name.len()
            + rows.heap_bytes()
            + path.heap_bytes()
            + tracks.chain(markers).chain(settings).sum::<usize>()
    }

    /// The pose of whatever the clip leaves unkeyed.
    #[inline]
    pub(crate) fn base(&self) -> &Pose {
        self.kind().base(self.skeleton())
    }

    #[inline]
    pub(crate) fn sample_exact_tracks(&self, time: Ticks, pose: &mut Pose) {
        self.keys.exact.iter().for_each(|channel| sample_exactly(channel, time.max(Ticks::ZERO), pose));
    }
}

/// Asks early for the keys that sampling `clip` at `time` reads.
#[inline]
pub fn prefetch_keys(clip: &Clip, time: Ticks) {
    clip.keys.rows.prefetch(time);
}

fn sample_exactly(channel: &Channel, time: Ticks, pose: &mut Pose) {
    let index = channel.target().index.into();
    match channel {
        Channel::Rotation(_, track) => pose.rotations.set_lane(index, track.sample(time).into()),
        Channel::Translation(_, track) => pose.translations.set_lane(index, track.sample(time).into()),
        Channel::Scale(_, track) => pose.scales.set_lane(index, track.sample(time).into()),
        Channel::Curve(_, track) => pose.curves.set_lane(index, [track.sample(time)]),
    }
}
