use glam::{Quat, Vec3};

use crate::id::Fingerprint;
use crate::{
    Channels, ClipSettings, Curve, Joint, Marker, NameError, Pose, Skeleton, Ticks, TimeError, Track, TrackError,
};

/// A track and what it drives. Joint tracks are in local space.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "named as what they drive")]
pub enum Channel {
    Rotation(Joint, Track<Quat>),
    Translation(Joint, Track<Vec3>),
    Scale(Joint, Track<Vec3>),
    Curve(Curve, Track<f32>),
}

/// Runs the same code on a channel's track, whatever its type.
macro_rules! with_track {
    ($channel:expr, $track:ident => $body:expr) => {
        match $channel {
            $crate::Channel::Rotation(_, $track) => $body,
            $crate::Channel::Translation(_, $track) | $crate::Channel::Scale(_, $track) => $body,
            $crate::Channel::Curve(_, $track) => $body,
        }
    };
}
pub(crate) use with_track;

/// The four arrays of a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    Rotation,
    Translation,
    Scale,
    Curve,
}

impl Property {
    pub(crate) fn flag(self) -> Channels {
        match self {
            Self::Rotation => Channels::ROTATION,
            Self::Translation => Channels::TRANSLATION,
            Self::Scale => Channels::SCALE,
            Self::Curve => Channels::CURVES,
        }
    }
}

/// What a channel drives: a property, and the index of a joint or curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub(crate) property: Property,
    pub(crate) index: u16,
}

impl Channel {
    pub(crate) fn target(&self) -> Target {
        let (property, index) = match self {
            Self::Rotation(joint, _) => (Property::Rotation, joint.0),
            Self::Translation(joint, _) => (Property::Translation, joint.0),
            Self::Scale(joint, _) => (Property::Scale, joint.0),
            Self::Curve(curve, _) => (Property::Curve, curve.0),
        };
        Target { property, index }
    }
}

impl Target {
    pub(crate) fn joint(self) -> Option<Joint> {
        (self.property != Property::Curve).then_some(Joint(self.index))
    }

    /// Words for an error message.
    pub(crate) fn describe(self, skeleton: &Skeleton) -> String {
        let property = format!("{:?}", self.property).to_lowercase();
        match self.joint() {
            Some(joint) => format!("the {property} of `{}`", skeleton.joint_name(joint)),
            None => format!("the {property} `{}`", skeleton.curve_name(Curve(self.index))),
        }
    }
}

/// Whether a pose stands by itself or is a difference to add to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PoseKind {
    /// Local transforms. Whatever is unkeyed is at rest.
    #[default]
    Whole,
    /// Rotations to apply after the base's, offsets, and ratios of scale. Whatever is unkeyed adds nothing.
    Additive,
}

impl PoseKind {
    /// The pose of this kind in which nothing is keyed.
    #[inline]
    pub fn base(self, skeleton: &Skeleton) -> &Pose {
        match self {
            Self::Whole => skeleton.rest(),
            Self::Additive => skeleton.identity(),
        }
    }
}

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

/// Why tracks do not make a clip.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum ClipError {
    #[error("clip `{clip}`: channel {channel} drives a joint or curve that the skeleton does not have")]
    MissingTarget { clip: String, channel: usize },
    #[error("clip `{clip}` has two channels for {target}")]
    RepeatedTarget { clip: String, target: String },
    #[error("clip `{clip}`: {target} has values beyond ±{:e}", RawClip::VALUE_LIMIT)]
    TooLarge { clip: String, target: String },
    #[error("clip `{clip}`: {target}: {error}")]
    Track { clip: String, target: String, error: TrackError },
    #[error("the marker `{marker}` from {start} to {end} must run forwards, within the {duration} of clip `{clip}`")]
    Marker { clip: String, marker: String, start: Ticks, end: Ticks, duration: Ticks },
    #[error("clip `{clip}`: `{key}` of the marker `{marker}` is not finite")]
    Payload { clip: String, marker: String, key: String },
    #[error(
        "a range of clip `{clip}` must have some length and lie within its {duration}, but is from {start} to {end}"
    )]
    Range { clip: String, start: Ticks, end: Ticks, duration: Ticks },
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error("clip `{clip}`: {fault}")]
    Settings { clip: String, fault: String },
    #[error("clip `{clip}` names a clip to play next, but {error}")]
    Next { clip: String, error: NameError },
    #[error("the clips that play next after `{clip}` lead back to it, and none of them has any length")]
    Circle { clip: String },
    #[error("clip `{clip}` is for another skeleton")]
    Foreign { clip: String },
    #[error("clip `{clip}` is additive already")]
    AlreadyAdditive { clip: String },
    #[error("clip `{clip}` and its reference pose are for different skeletons")]
    ForeignReference { clip: String },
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
