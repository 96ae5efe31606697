use super::Entry;
use super::fit::{Fit, Widths};
use crate::clip::rows::Arcs;
use crate::{Joint, Tolerance};

/// How a clip holds a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Rest,
    Constant,
    Rows(Widths),
    Exact,
}

impl Storage {
    /// Puts them in order of size.
    fn rank(self) -> u8 {
        match self {
            Self::Rest => 0,
            Self::Constant => 1,
            Self::Rows(widths) => 1 + widths.total(),
            Self::Exact => u8::MAX,
        }
    }
}

/// At least the rest of the tolerance is left for the rounding of `f32` arithmetic.
const USABLE_SHARE: f32 = 0.97;

/// The most that a quicker slerp may take. It then adds at most a fifth of a bit to a key.
const SHORT_ARC_SHARE: f32 = 0.125;

/// Shares the tolerance out among channels, so that no chain of joints goes over it.
pub(super) struct Budget<'a> {
    tolerance: &'a Tolerance,
    /// What one chain may spend.
    total: f32,
}

impl<'a> Budget<'a> {
    /// Where `rounding` alone would use up the tolerance, every track that moves stays exact.
    pub(super) fn new(tolerance: &'a Tolerance, rounding: f32) -> Self {
        let distance = tolerance.joint_distance();
        Self { tolerance, total: (distance * USABLE_SHARE).min(distance - rounding).max(0.0) }
    }

    /// No channel may move the surface farther than this.
    pub(super) fn distance(&self) -> f32 {
        self.tolerance.distance()
    }

    /// Settles the tracks that do not move, or only by an exporter's noise.
    pub(super) fn drop_still_tracks(&self, entries: &mut [Entry<'_>]) {
        self.spend(entries, &[1.0 / 1024.0, 1.0 / 128.0], |_| [Storage::Rest, Storage::Constant]);
    }

    /// Moves as many tracks into rows as fit there. This comes before size, because exact tracks are slow.
    pub(super) fn fill_rows(&self, entries: &mut [Entry<'_>]) {
        let rounds = [1.0 / 256.0, 1.0 / 32.0, 1.0 / 8.0, 1.0 / 2.0, 1.0];
        self.spend(entries, &rounds, |_| [Storage::Rows(Widths::FINEST)]);
    }

    /// Spends a little on a quicker slerp, if that is enough.
    pub(super) fn shorten_arcs(&self, entries: &mut [Entry<'_>]) -> Arcs {
        let mut slack_with = |arcs| {
            entries.iter_mut().for_each(|entry| entry.arcs = arcs);
            Chains::new(self, entries).least_slack()
        };
        let (before, after) = (slack_with(Arcs::Any), slack_with(Arcs::Short));
        let arcs = if after >= before * (1.0 - SHORT_ARC_SHARE) { Arcs::Short } else { Arcs::Any };
        entries.iter_mut().for_each(|entry| entry.arcs = arcs);
        arcs
    }

    /// Spends what is left on smaller keys.
    ///
    /// A key's bits go as the logarithm of its error, and each branch of a joint inherits all that the joint leaves. So
    /// the sum is least when each track takes one share of what reaches it, and leaves one for each track below.
    pub(super) fn narrow(&self, entries: &mut [Entry<'_>]) {
        let options = |entry: &Entry<'_>| {
            let widths = entry.fit.as_ref().map(Fit::widths).into_iter().flatten();
            [Storage::Constant].into_iter().chain(widths.map(Storage::Rows))
        };
        let (skeleton, mut chains) = (self.tolerance.skeleton(), Chains::new(self, entries));
        let mut shares = vec![0.0; skeleton.joints().len()];
        for joint in skeleton.joints().rev() {
            shares[joint.index()] +=
                chains.of(joint).iter().filter(|&&(_, index)| entries[index].moves()).count() as f32;
            skeleton.parent(joint).into_iter().for_each(|parent| shares[parent.index()] += shares[joint.index()]);
            chains.pass_up(joint);
        }
        for joint in skeleton.joints() {
            chains.pass_down(joint);
            chains.charge(joint, entries, |entry, slack| {
                if !entry.moves() {
                    return 0.0;
                }
                let share = slack / shares[joint.index()];
                shares[joint.index()] -= 1.0;
                shrink(entry, options(entry), f32::INFINITY, share)
            });
        }
        // Whole bits leave a little unspent.
        self.spend(entries, &[1.0], options);
    }

    /// In each round, a channel may take that share of the tolerance. Cheap savings go first, so that one greedy
    /// channel cannot use up a chain's share.
    fn spend<I: IntoIterator<Item = Storage>>(
        &self,
        entries: &mut [Entry<'_>],
        rounds: &[f32],
        options: impl Fn(&Entry<'_>) -> I,
    ) {
        // A curve has its allowance to itself.
        for entry in entries.iter_mut().filter(|entry| entry.target.joint().is_none()) {
            shrink(entry, options(entry), self.distance() * USABLE_SHARE * rounds[rounds.len() - 1], f32::INFINITY);
        }
        let (skeleton, mut chains) = (self.tolerance.skeleton(), Chains::new(self, entries));
        for round in rounds {
            let allowance = chains.total * round;
            chains.below.fill(0.0);
            skeleton.joints().for_each(|joint| chains.pass_down(joint));
            // Leaves go first: what a hand leaves unspent, each of its fingers can spend.
            for joint in skeleton.joints().rev() {
                chains.charge(joint, entries, |entry, slack| shrink(entry, options(entry), allowance, slack));
                chains.pass_up(joint);
            }
        }
    }
}

/// The displacements that are spent along the chains through each joint.
struct Chains<'a> {
    tolerance: &'a Tolerance,
    total: f32,
    /// The index of each entry that has a joint, by joint.
    entries: Vec<(Joint, usize)>,
    own: Vec<f32>,
    above: Vec<f32>,
    /// On the worst chain.
    below: Vec<f32>,
}

impl<'a> Chains<'a> {
    fn new(&Budget { tolerance, total }: &Budget<'a>, entries: &[Entry<'_>]) -> Self {
        let zeros = vec![0.0; tolerance.skeleton().joints().len()];
        let on_joints = entries.iter().enumerate().filter_map(|(index, entry)| Some((entry.target.joint()?, index)));
        let (mut order, mut own): (Vec<_>, _) = (on_joints.collect(), zeros.clone());
        order.sort();
        for &(joint, index) in &order {
            own[joint.index()] += entries[index].displacement(entries[index].storage);
        }
        Self { tolerance, total, entries: order, own, above: zeros.clone(), below: zeros }
    }

    fn of(&self, joint: Joint) -> &[(Joint, usize)] {
        let from = &self.entries[self.entries.partition_point(|&(owner, _)| owner < joint)..];
        &from[..from.iter().take_while(|&&(owner, _)| owner == joint).count()]
    }

    fn least_slack(mut self) -> f32 {
        self.tolerance.skeleton().joints().for_each(|joint| self.pass_down(joint));
        self.total - self.above.iter().zip(&self.own).map(|(above, own)| above + own).fold(0.0, f32::max)
    }

    fn pass_down(&mut self, joint: Joint) {
        let parent = self.tolerance.skeleton().parent(joint).map(Joint::index);
        self.above[joint.index()] = parent.map_or(0.0, |parent| self.above[parent] + self.own[parent]);
    }

    fn pass_up(&mut self, joint: Joint) {
        if let Some(parent) = self.tolerance.skeleton().parent(joint).map(Joint::index) {
            self.below[parent] = self.below[parent].max(self.own[joint.index()] + self.below[joint.index()]);
        }
    }

    /// Offers each of the joint's entries what is unspent on the worst chain through it, and notes what `take` spends.
    fn charge(&mut self, joint: Joint, entries: &mut [Entry<'_>], mut take: impl FnMut(&mut Entry<'_>, f32) -> f32) {
        let at = joint.index();
        let (room, mut own) = (self.total - self.above[at] - self.below[at], self.own[at]);
        for &(_, index) in self.of(joint) {
            own += take(&mut entries[index], (room - own).max(0.0));
        }
        self.own[at] = own;
    }
}

/// Takes the first of `options` that is smaller and affordable, and returns what that adds to the entry's displacement.
fn shrink(entry: &mut Entry<'_>, options: impl IntoIterator<Item = Storage>, allowance: f32, slack: f32) -> f32 {
    let (current, rank) = (entry.displacement(entry.storage), entry.storage.rank());
    for option in options.into_iter().take_while(|option| option.rank() < rank) {
        let displacement = entry.displacement(option);
        if displacement <= allowance && displacement - current <= slack {
            entry.storage = option;
            return displacement - current;
        }
    }
    0.0
}
