use std::time::Duration;

use crate::viewer::state::Viewer;

/// What recent frames took, in seconds.
#[derive(Default)]
pub(super) struct Cost {
    pub(super) advance: f64,
    pub(super) evaluate: f64,
    pub(super) frame: f64,
    /// How many characters the last one drew.
    pub(super) drawn: usize,
    pub(super) evaluated: Duration,
}

impl Cost {
    /// Eases towards the frame that has just ended, slowly enough to be read.
    pub(super) fn note_frame(&mut self, viewer: &Viewer, elapsed: Duration) {
        let share = (3.0 * elapsed.as_secs_f64()).min(1.0);
        let latest = [viewer.advance_cost, self.evaluated, elapsed];
        for (mean, latest) in [&mut self.advance, &mut self.evaluate, &mut self.frame].into_iter().zip(latest) {
            *mean += share * (latest.as_secs_f64() - *mean);
        }
    }
}
