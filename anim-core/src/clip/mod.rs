mod additive;
mod raw;
pub(crate) mod rows;
mod unbake;

use std::sync::Arc;

pub use raw::{Channel, ClipError, PoseKind, RawClip};
pub(crate) use raw::{Property, Target, with_track};
use rows::Rows;

use crate::id::Fingerprint;
use crate::pose::write_lane;
use crate::{ContentId, Pose, Skeleton, Ticks, Tolerance, bake};

/// An animation baked for speed, within a [`Tolerance`] of its tracks at any time.
///
/// A clip keeps no cursor, so seeking and reverse play cost the same as playing. Sample it with
/// [`Kernels::sample`](crate::Kernels::sample).
#[derive(Debug)]
pub struct Clip {
    id: ContentId,
    name: Box<str>,
    kind: PoseKind,
    duration: Ticks,
    tolerance: Tolerance,
    pub(crate) rows: Rows,
    /// The tracks that rows would miss or inflate.
    exact: Box<[Channel]>,
}

impl Clip {
    /// Bakes `raw` for the skeleton of `tolerance`.
    pub fn bake(raw: &RawClip, tolerance: &Tolerance) -> Result<Arc<Self>, ClipError> {
        let (rows, exact) = bake::bake(raw, tolerance)?;
        let ends = raw.channels.iter().map(|channel| with_track!(channel, track => track.times().end()));
        let duration = ends.fold(raw.duration.max(Ticks::ZERO), Ticks::max);

        let mut fingerprint = Fingerprint::default();
        fingerprint.id(tolerance.skeleton().id()).slice(raw.name.as_bytes()).value([duration.count(), raw.kind as i64]);
        rows.hash(&mut fingerprint);
        for channel in &exact {
            let Target { property, index } = channel.target();
            fingerprint.value([property as u16, index]);
            with_track!(channel, track => {
                let times: Vec<_> = track.times().iter().map(|time| time.count()).collect();
                fingerprint.value(track.interpolation() as u8).slice(&times).slice(&track.hull().collect::<Vec<_>>());
            });
        }
        let (id, name) = (fingerprint.finish(), raw.name.as_str().into());
        Ok(Arc::new(Self { id, name, kind: raw.kind, duration, tolerance: tolerance.clone(), rows, exact }))
    }

    /// Equal for clips with equal content.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// Its label.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it gives whole or additive poses.
    #[inline]
    pub fn kind(&self) -> PoseKind {
        self.kind
    }

    /// Its length. It starts at zero, even if its first key is later.
    #[inline]
    pub fn duration(&self) -> Ticks {
        self.duration
    }

    /// The skeleton that it animates.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.tolerance.skeleton()
    }

    /// How many of its tracks stayed exact. Each is sampled by itself, which is much slower than rows.
    pub fn exact_tracks(&self) -> usize {
        self.exact.len()
    }

    /// All the memory that the clip holds, its `Arc` included, apart from what it shares with its model.
    pub fn bytes(&self) -> usize {
        let tracks: usize = self.exact.iter().map(|channel| with_track!(channel, track => track.heap_bytes())).sum();
        let counts = 2 * size_of::<usize>();
        counts + size_of::<Self>() + self.name.len() + self.rows.heap_bytes() + size_of_val(&*self.exact) + tracks
    }

    /// The pose of whatever the clip leaves unkeyed.
    #[inline]
    pub(crate) fn base(&self) -> &Pose {
        self.kind.base(self.skeleton())
    }

    #[inline]
    pub(crate) fn sample_exact_tracks(&self, time: Ticks, pose: &mut Pose) {
        for channel in &self.exact {
            let index = channel.target().index.into();
            match channel {
                Channel::Rotation(_, track) => write_lane(&mut pose.rotations, index, track.sample(time).into()),
                Channel::Translation(_, track) => write_lane(&mut pose.translations, index, track.sample(time).into()),
                Channel::Scale(_, track) => write_lane(&mut pose.scales, index, track.sample(time).into()),
                Channel::Curve(_, track) => write_lane(&mut pose.curves, index, [track.sample(time)]),
            }
        }
    }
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
