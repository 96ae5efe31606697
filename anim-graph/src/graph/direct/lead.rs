//! Passing the lead between clips that are in step, so that each marker is reported once.

use anim_core::{CueKind, Marker, Ticks};

use super::sync::Member;
use crate::clock::fine;
use crate::graph::Nodes;
use crate::transport::Progress;
use crate::{InterpolatorController, SyncMode};

/// Clips in step are this near the same marker, at most.
const MARKER_MARGIN: Ticks = Ticks::frames(1, 10_000);

/// Has a new leader report what the old one has not, and nothing that it has.
#[cold]
pub(super) fn hand_over(nodes: &mut Nodes, from: Member, to: Member, mode: SyncMode) {
    let is_heard = has_stepped(from.player(nodes));
    line_up(nodes, from, to);
    for member in [from, to] {
        let progress = &mut member.player_mut(nodes).transport.progress;
        if matches!(progress, Progress::Preceded | Progress::Owing) {
            *progress = Progress::Running;
        }
    }
    // Clips meet at mid-stance, but land at moments of their own.
    if mode == SyncMode::Footfalls && is_heard != has_stepped(to.player(nodes)) {
        to.player_mut(nodes).transport.progress = if is_heard { Progress::Preceded } else { Progress::Owing };
    }
}

/// Whether a clip has reported a footfall since the last mid-stance that it passed, or has had one reported for it.
fn has_stepped(InterpolatorController { clip, transport }: &InterpolatorController) -> bool {
    let (time, is_reversed) = (transport.time(&**clip), transport.rate().per_tick() < 0);
    let is_landing = |fall: &Marker| {
        let since = Ticks::new((time - fall.start).count().rem_euclid(clip.loop_length().count()));
        let is_down = since > Ticks::ZERO || (transport.progress == Progress::Fresh) == is_reversed;
        is_down && fall.mid_stance().is_some_and(|delay| since + MARKER_MARGIN < delay)
    };
    match transport.progress {
        Progress::Preceded => true,
        Progress::Owing => false,
        _ => clip.markers().any(|marker| is_landing(marker)) != is_reversed,
    }
}

/// The time of the instant that a clip is at, give or take rounding, and whether it has gone by.
fn instant_at(InterpolatorController { clip, transport }: &InterpolatorController) -> Option<(Ticks, bool)> {
    let (time, lap, is_reversed) = (transport.time(&**clip), clip.loop_length(), transport.rate().per_tick() < 0);
    let instants = clip.cues().iter().filter(|cue| cue.kind == CueKind::Instant);
    instants.flat_map(|cue| [Ticks::ZERO, lap, -lap].map(|laps| (cue.time, laps))).find_map(|(cue, laps)| {
        let (since, ahead) = if is_reversed { (cue + laps - time, -laps) } else { (time - cue - laps, laps) };
        let is_in_this_lap = since > Ticks::ZERO || (since == Ticks::ZERO && transport.progress != Progress::Fresh);
        let is_past = if ahead == Ticks::ZERO { is_in_this_lap } else { ahead < Ticks::ZERO };
        (-MARKER_MARGIN <= since && since <= MARKER_MARGIN).then_some((cue, is_past))
    })
}

/// Puts a new leader on the same side of a marker as the old one, if both are at one.
fn line_up(nodes: &mut Nodes, from: Member, to: Member) {
    let (Some((_, is_reported)), Some((cue, is_past))) = (instant_at(from.player(nodes)), instant_at(to.player(nodes)))
    else {
        return;
    };
    if is_reported != is_past {
        let transport = &mut to.player_mut(nodes).transport;
        transport.clock.set_position(fine(cue));
        transport.progress = if is_reported { Progress::Running } else { Progress::Fresh };
    }
}
