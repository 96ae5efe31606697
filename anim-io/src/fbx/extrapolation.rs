//! A curve can repeat, bounce or run on past its keys. ufbx evaluates that, but bakes only as far as the keys go.

use std::collections::BTreeSet;

use ufbx::{AnimCurve, AnimStack, ExtrapolationMode};

use crate::assembly::Span;

/// The IDs of the elements that `take` moves before a curve's first key or after its last.
pub(super) fn extrapolated(take: &AnimStack, span: Span) -> BTreeSet<u32> {
    let runs_on = |curve: &ufbx::Ref<AnimCurve>| {
        (curve.pre_extrapolation.mode != ExtrapolationMode::Constant && span.start.seconds() < curve.min_time)
            || (curve.post_extrapolation.mode != ExtrapolationMode::Constant && curve.max_time < span.end.seconds())
    };
    let properties = take.layers.iter().flat_map(|layer| &layer.anim_props);
    let moved = properties.filter(|property| property.anim_value.curves.iter().flatten().any(runs_on));
    moved.map(|property| property.element.element_id).collect()
}

/// The time of each frame of `span`, from end to end.
pub(super) fn frames(span: Span, rate: f64) -> impl ExactSizeIterator<Item = f64> + Clone {
    let (start, end) = (span.start.seconds(), span.end.seconds());
    let count = (((end - start) * rate).round() as usize).max(1);
    (0..count.saturating_add(1)).map(move |frame| start + (end - start) * frame as f64 / count as f64)
}
