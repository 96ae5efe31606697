//! Wrong numbers here give wrong bounds, and nothing worse.

use super::{AnchorPath, Envelope, MorphReach, Reach, Weights};
use crate::stored::{Reader, Result, Stored, Writer, ensure, record};

record!(Reach { radius, morphs, has_stragglers });
record!(MorphReach { all_targets, one_target });
record!(Weights { largest, sum });
record!(Envelope { travel, slack, warp, growth, curves });

impl Stored for AnchorPath {
    fn write(&self, out: &mut Writer<'_>) {
        let Self { spans_per_tick, spans } = self;
        out.record(|out| out.put(spans_per_tick).list(spans));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        input.record(|input| {
            let path =
                Self { spans_per_tick: input.get("spans_per_tick")?, spans: input.get::<Vec<_>>("spans")?.into() };
            ensure(!path.spans.is_empty(), "it has no spans").map(|()| path)
        })
    }
}
