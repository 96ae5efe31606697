//! When each foot is planted.

use std::ops::Range;

use glam::Vec3;

use super::trace::{Path, Trace};
use crate::{Marker, Playback, Ticks};

/// A planted joint moves over the ground at under this share of the hips' speed, plus `CREEP` leg lengths a second.
const SLIP: f32 = 0.35;
const CREEP: f32 = 0.1;
/// A shorter touch is a scuff.
const SHORTEST_STANCE: Ticks = Ticks::frames(1, 30);
/// A foot that moves fewer leg lengths than this between two stances has only shuffled.
const SHORTEST_SWING: f32 = 0.1;

impl Trace<'_> {
    /// The landings of all feet by time, if the character goes at `ground` besides what the clip's joints do.
    pub(super) fn footfalls(&self, ground: Vec3) -> Vec<Marker> {
        let (steps, settings) = (self.times.len() - 1, self.clip.settings());
        let intro = self.times.partition_point(|&time| time < settings.loop_start).min(steps);
        let lap = if settings.ending() == Playback::Loop { intro..steps } else { 0..0 };
        // The second of three laps has each stance and the swing before it whole, wherever the loop's seam falls.
        let played: Vec<_> = (0..steps).chain(lap.clone()).chain(lap.clone()).collect();
        let counts = |at: usize| (1..steps - lap.len()).contains(&at) || (steps..steps + lap.len()).contains(&at);
        let mut footfalls = Vec::new();
        for (foot, sole) in (0..=u8::MAX).zip(&self.soles) {
            for stance in self.stances(sole, &played, ground).into_iter().filter(|stance| counts(stance.start)) {
                let on_ball = || stance.clone().filter(|&at| self.is_planted(&sole[1], played[at], ground));
                let (first, last) =
                    on_ball().next().zip(on_ball().next_back()).unwrap_or((stance.start, stance.end - 1));
                let mid_stance = self.span(&(stance.start..first)) + self.span(&(first..last + 1)).scaled(0.5);
                let marker = Marker::footfall(name(foot), foot, self.times[played[stance.start]]);
                footfalls.extend(marker.map(|marker| marker.with_mid_stance(mid_stance)));
            }
        }
        footfalls.sort_by_key(|marker| marker.start);
        footfalls
    }

    /// The stretches of `played` through which one foot is planted.
    fn stances(&self, sole: &[Path; 2], played: &[usize], ground: Vec3) -> Vec<Range<usize>> {
        let swings = |steps: &[usize]| {
            let (mut moved, seconds) = (Vec3::ZERO, self.times[1].seconds() as f32);
            steps.iter().any(|&step| {
                moved += (sole[0].velocity(step) + ground) * seconds;
                moved.length() > SHORTEST_SWING * self.meter.leg_length
            })
        };
        let planted: Vec<_> =
            played.iter().map(|&step| sole.iter().any(|path| self.is_planted(path, step, ground))).collect();
        // A foot that starts by the ground has not landed until it has swung.
        let mut stances = Vec::from([Range::default()]);
        let mut run = 0..0;
        for alike in planted.chunk_by(|a, b| a == b) {
            run = run.end..run.end + alike.len();
            if alike[0] && self.span(&run) >= SHORTEST_STANCE {
                match stances.last_mut() {
                    Some(last) if !swings(&played[last.end..run.start]) => last.end = run.end,
                    _ => stances.push(run.clone()),
                }
            }
        }
        stances
    }

    fn is_planted(&self, path: &Path, step: usize, ground: Vec3) -> bool {
        let pace = self.meter.level(self.hips.velocity(step) + ground).length();
        self.is_low(path, step) && (path.velocity(step) + ground).length() < SLIP * pace + CREEP * self.meter.leg_length
    }

    fn span(&self, steps: &Range<usize>) -> Ticks {
        Ticks::new(self.times[1].count().saturating_mul(steps.len() as i64))
    }
}

/// Many who hear of an event see only its name. It is spelt so that mirroring swaps its side.
fn name(foot: u8) -> String {
    let side = if foot.is_multiple_of(2) { 'L' } else { 'R' };
    if foot < 2 { format!("footfall.{side}") } else { format!("footfall.{side}{}", foot / 2 + 1) }
}
