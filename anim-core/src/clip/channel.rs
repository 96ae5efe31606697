use glam::{Quat, Vec3};

use crate::{Channels, Curve, Joint, Skeleton, Track};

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
