use super::Entry;
use crate::clip::rows::KEY_BITS;
use crate::{Joint, Tolerance};

/// How a clip holds a channel, smallest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Storage {
    Rest,
    Constant,
    Rows { bits: u8 },
    Exact,
}

/// The rest of the tolerance is left for the rounding of `f32` arithmetic.
const USABLE_SHARE: f32 = 0.97;

/// Shares the tolerance out among channels, so that no chain of joints goes over it.
pub(super) struct Budget<'a> {
    tolerance: &'a Tolerance,
    /// For each joint, how many chains pass through it.
    chains: Vec<f32>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(tolerance: &'a Tolerance) -> Self {
        let skeleton = tolerance.skeleton();
        let mut chains = vec![0.0_f32; skeleton.joints().len()];
        for joint in skeleton.joints().rev() {
            let own = chains[joint.index()].max(1.0);
            chains[joint.index()] = own;
            skeleton.parent(joint).into_iter().for_each(|parent| chains[parent.index()] += own);
        }
        Self { tolerance, chains }
    }

    /// No channel may move the surface farther than this.
    pub(super) fn distance(&self) -> f32 {
        self.tolerance.distance()
    }

    /// Settles the tracks that do not move, or only by an exporter's noise.
    pub(super) fn drop_still_tracks(&self, entries: &mut [Entry<'_>]) {
        self.spend(entries, &[1.0 / 1024.0, 1.0 / 128.0], |_| 1.0, &[Storage::Rest, Storage::Constant]);
    }

    /// Moves as many tracks into rows as fit there. This comes before size, because exact tracks are slow.
    pub(super) fn fill_rows(&self, entries: &mut [Entry<'_>]) {
        let rounds = [1.0 / 256.0, 1.0 / 32.0, 1.0 / 8.0, 1.0 / 2.0, 1.0];
        self.spend(entries, &rounds, |_| 1.0, &[Storage::Rows { bits: KEY_BITS }]);
    }

    /// Spends what is left on smaller keys. An error costs every chain that it is on, so the hips get the least.
    pub(super) fn narrow(&self, entries: &mut [Entry<'_>]) {
        let rounds = [0.004, 0.016, 0.06, 0.12, 0.18, 0.25, 0.35, 0.5, 1.0, 2.0, 4.0, 16.0, 256.0];
        let rows = (1..KEY_BITS).map(|bits| Storage::Rows { bits });
        let options: Vec<_> = [Storage::Constant].into_iter().chain(rows).collect();
        self.spend(entries, &rounds, |joint| self.chains[joint.index()], &options);
    }

    /// In each round, a channel may take that share of the tolerance over its joint's `price`. Cheap savings go first,
    /// so that one greedy channel cannot use up a chain's share.
    fn spend(&self, entries: &mut [Entry<'_>], rounds: &[f32], price: impl Fn(Joint) -> f32, options: &[Storage]) {
        let skeleton = self.tolerance.skeleton();
        let total = self.tolerance.joint_distance() * USABLE_SHARE;
        let mut own = vec![0.0; skeleton.joints().len()];
        let mut order = Vec::new();
        for (index, entry) in entries.iter_mut().enumerate() {
            if let Some(joint) = entry.target.joint() {
                own[joint.index()] += entry.displacement(entry.storage);
                order.push((joint, index));
            } else {
                // A curve has its allowance to itself.
                let allowance = self.tolerance.distance() * USABLE_SHARE * rounds[rounds.len() - 1].min(1.0);
                shrink(entry, options, allowance, f32::INFINITY);
            }
        }
        order.sort();

        let mut above = vec![0.0; own.len()];
        let mut below = vec![0.0_f32; own.len()];
        for round in rounds {
            for joint in skeleton.joints() {
                let parent = skeleton.parent(joint).map(|parent| parent.index());
                above[joint.index()] = parent.map_or(0.0, |parent| above[parent] + own[parent]);
            }
            // Leaves go first: what a hand leaves unspent, each of its fingers can spend.
            let mut waiting = order.iter().rev().peekable();
            for joint in skeleton.joints().rev() {
                let at = joint.index();
                while let Some(&(_, index)) = waiting.next_if(|(owner, _)| *owner == joint) {
                    let slack = total - above[at] - own[at] - below[at];
                    own[at] += shrink(&mut entries[index], options, total * round / price(joint), slack.max(0.0));
                }
                if let Some(parent) = skeleton.parent(joint) {
                    below[parent.index()] = below[parent.index()].max(own[at] + below[at]);
                }
            }
            below.fill(0.0);
        }
    }
}

/// Takes the first of `options` that is smaller and affordable, and returns what that adds to the entry's displacement.
fn shrink(entry: &mut Entry<'_>, options: &[Storage], allowance: f32, slack: f32) -> f32 {
    let current = entry.displacement(entry.storage);
    for &option in options.iter().take_while(|&&option| option < entry.storage) {
        let displacement = entry.displacement(option);
        if displacement <= allowance && displacement - current <= slack {
            entry.storage = option;
            return displacement - current;
        }
    }
    0.0
}
