use std::collections::BTreeSet;
use std::convert::identity;
use std::sync::Arc;

use glam::Vec3;

use crate::id::Fingerprint;
use crate::pose::LEAST_SCALE;
use crate::{Channel, Clip, ClipError, Compose, Kernels, Pose, PoseKind, RawClip, Ticks, Track, TrackError};

impl Clip {
    /// This clip as a difference from its own first frame. It keeps its markers.
    pub fn additive(&self) -> Result<Arc<Self>, ClipError> {
        let mut first = Pose::default();
        Kernels::detect().sample(self, Ticks::ZERO, &mut first);
        self.difference(&first, Fingerprint::default())
    }

    /// This clip as a difference from `reference`: added to that pose at weight 1, it gives this clip again.
    ///
    /// Scale becomes a ratio, which is 1 along any axis where the reference's scale is zero.
    pub fn additive_to(&self, reference: &Pose) -> Result<Arc<Self>, ClipError> {
        let mut fingerprint = Fingerprint::default();
        fingerprint.id(reference.content_id());
        self.difference(reference, fingerprint)
    }

    fn difference(&self, reference: &Pose, mut fingerprint: Fingerprint) -> Result<Arc<Self>, ClipError> {
        let clip = || self.name().to_owned();
        if self.kind() == PoseKind::Additive {
            return Err(ClipError::AlreadyAdditive { clip: clip() });
        }
        if reference.skeleton_id() != self.skeleton().id() {
            return Err(ClipError::ForeignReference { clip: clip() });
        }
        let mut raw = RawClip { kind: PoseKind::Additive, ..self.to_raw() };
        let keyed: BTreeSet<_> = raw.channels.iter().map(Channel::target).collect();
        raw.channels.extend(self.rest_channels().filter(|channel| !keyed.contains(&channel.target())));
        for channel in &mut raw.channels {
            let target = channel.target();
            let named = |error| ClipError::Track { clip: clip(), target: target.describe(self.skeleton()), error };
            subtract(channel, reference).map_err(named)?;
        }
        self.rebake(fingerprint.id(self.keys.id).finish(), &raw, reference)
    }

    fn rest_channels(&self) -> impl Iterator<Item = Channel> {
        const CHECKED: &str = "a skeleton's rest pose is finite";
        let rest = self.skeleton().rest();
        let joints = self.skeleton().joints().flat_map(|joint| {
            let local = rest.local(joint);
            [
                Channel::Rotation(joint, Track::constant(local.rotation).expect(CHECKED)),
                Channel::Translation(joint, Track::constant(local.translation).expect(CHECKED)),
                Channel::Scale(joint, Track::constant(local.scale).expect(CHECKED)),
            ]
        });
        let curves = self.skeleton().curves().zip(rest.curves());
        joints.chain(curves.map(|(curve, &value)| Channel::Curve(curve, Track::constant(value).expect(CHECKED))))
    }
}

fn subtract(channel: &mut Channel, reference: &Pose) -> Result<(), TrackError> {
    match channel {
        Channel::Rotation(joint, track) => {
            let inverse = reference.local(*joint).rotation.conjugate();
            *track = track.mapped(|rotation| inverse.after(rotation), identity)?;
        }
        Channel::Translation(joint, track) => {
            let origin = reference.local(*joint).translation;
            *track = track.mapped(identity, |translation| translation - origin)?;
        }
        Channel::Scale(joint, track) => {
            let unit = reference.local(*joint).scale;
            let is_flat = unit.abs().cmplt(Vec3::splat(LEAST_SCALE));
            let divide = |scale| Vec3::select(is_flat, Vec3::ZERO, scale / unit);
            *track = track.mapped(divide, |ratio| Vec3::select(is_flat, Vec3::ONE, ratio))?;
        }
        Channel::Curve(curve, track) => {
            let origin = reference.curves()[curve.index()];
            *track = track.mapped(identity, |value| value - origin)?;
        }
    }
    Ok(())
}
