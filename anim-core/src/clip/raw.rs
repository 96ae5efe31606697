use super::{Target, with_track};
use crate::id::Fingerprint;
use crate::{Channel, ClipError, ClipSettings, Marker, PoseKind, Skeleton, Ticks, Transform};

/// A clip as editable tracks, ready for [`Clip::bake`](crate::Clip::bake).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawClip {
    /// A label, which may be empty or repeat.
    pub name: String,
    /// What its tracks hold.
    pub kind: PoseKind,
    /// The clip runs from zero to this time or to its last key, whichever is later.
    pub duration: Ticks,
    /// At most one for each property of each joint, and for each curve.
    pub channels: Vec<Channel>,
    /// In any order, each within the clip.
    pub markers: Vec<Marker>,
    /// How it asks to be played.
    pub settings: ClipSettings,
}

impl RawClip {
    /// The largest value that a channel can reach. Lengths are squared on the way to a palette, and must stay finite.
    pub const VALUE_LIMIT: f32 = 1e15;

    /// Its length: [`duration`](Self::duration) or its last key, whichever is later.
    pub fn end(&self) -> Ticks {
        let ends = self.channels.iter().map(|channel| with_track!(channel, track => track.times().end()));
        ends.fold(self.duration.max(Ticks::ZERO), Ticks::max)
    }

    /// Checks all that baking does.
    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<(), ClipError> {
        crate::bake::checked_channels(self, skeleton)?;
        let end = self.end();
        self.settings.check(&self.name, end, skeleton)?;
        self.markers.iter().try_for_each(|marker| marker.check(&self.name, end))
    }

    /// Its channels in the order of their targets.
    pub(crate) fn sorted_channels(&self) -> Vec<&Channel> {
        let mut channels: Vec<_> = self.channels.iter().collect();
        channels.sort_by_key(|channel| channel.target());
        channels
    }

    /// Of everything but the markers and settings.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        fingerprint.slice(self.name.as_bytes()).value(self.end()).value(self.kind as u8);
        for channel in self.sorted_channels() {
            let Target { property, index } = channel.target();
            fingerprint.value([property as u16, index]);
            with_track!(channel, track => fingerprint.track(track));
        }
        fingerprint
    }
}

/// Sets what `clip` keys of `locals`, which has a transform for each joint, to its exact value at `time`.
pub fn sample_joints(clip: &RawClip, time: Ticks, locals: &mut [Transform]) {
    for channel in &clip.channels {
        match channel {
            Channel::Rotation(joint, track) => locals[joint.index()].rotation = track.sample(time),
            Channel::Translation(joint, track) => locals[joint.index()].translation = track.sample(time),
            Channel::Scale(joint, track) => locals[joint.index()].scale = track.sample(time),
            Channel::Curve(..) => {}
        }
    }
}
