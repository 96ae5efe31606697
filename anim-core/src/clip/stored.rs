use std::sync::Arc;

use super::rows::Rows;
use super::{Keys, even_times};
use crate::stored::{Allowance, Reader, Result, Writer, ensure, refuse};
use crate::{Clip, ClipSettings, Marker, RawClip, Ticks, Tolerance, bake};

impl Clip {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        // The rest is worked out from the markers and the settings.
        let Self { duration, keys, id: _, cues: _, settings: _, travel: _, beats: _ } = self;
        let Keys { id, name, kind, channels, tolerance, rows, exact, envelope, path, skeleton: _ } = &**keys;
        out.record(|out| {
            out.put(id).list(name.as_bytes()).put(kind).put(channels).put(duration).put(&tolerance.distance());
            out.put(&Vec::from_iter(self.owned_markers())).put(self.settings());
            rows.write(out);
            out.list(exact).put(envelope).put(path)
        });
    }

    /// `tolerance` is the model's.
    pub(crate) fn read(input: &mut Reader<'_>, tolerance: &Tolerance, work: &mut Allowance) -> Result<Arc<Self>> {
        let skeleton = tolerance.skeleton().clone();
        input.record(|input| {
            let (id, name) = (input.get("id")?, input.get::<String>("name")?);
            let (kind, channels, duration) = (input.get("kind")?, input.get("channels")?, input.get("duration")?);
            ensure(duration >= Ticks::ZERO, "its duration is negative")?;
            let tolerance = tolerance.with_stored_distance(input.get("tolerance")?)?;
            let (markers, settings): (Vec<Marker>, ClipSettings) = (input.get("markers")?, input.get("settings")?);
            let rows = input.field("rows", |input| Rows::read(input, &skeleton))?;
            let tracks = RawClip { name, channels: input.get("exact")?, ..RawClip::default() };
            bake::checked_channels(&tracks, &skeleton).map_err(refuse)?;
            if settings.root_motion.is_some() {
                let sample = (skeleton.joints().len() + tracks.channels.len()).div_ceil(16);
                work.spend(sample.saturating_mul(even_times(duration).size_hint().0))?;
            }
            let (name, exact) = (tracks.name.into(), tracks.channels.into());
            let (envelope, path) = (input.get("envelope")?, input.get("path")?);
            let keys = Arc::new(Keys { id, name, kind, channels, skeleton, tolerance, rows, exact, envelope, path });
            Self::annotated(keys, duration, markers.into_iter(), &settings).map_err(refuse)
        })
    }
}
