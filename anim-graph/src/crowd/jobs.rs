//! What a crowd does to a run of its characters.

use anim_core::{Joint, JointMatrix, Ticks};

use super::workers::{Job, Worker};
use super::{Character, CrowdEvent, PaletteSink, Visibility};
use crate::clock::Rate;

/// How many characters at most are evaluated together: the widest kernels' width.
pub(super) const BUNDLE: usize = 16;

#[inline(always)]
fn prefetch(members: &[Option<Character>], index: usize) {
    if let Some(Some(character)) = members.get(index) {
        character.prefetch();
    }
}

pub(super) struct Advance<'a> {
    pub(super) members: &'a mut [Option<Character>],
    pub(super) step: Ticks,
}

impl Job for Advance<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        15
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (front, back) = self.members.split_at_mut(characters);
        (Self { members: front, step: self.step }, Self { members: back, step: self.step })
    }

    #[inline(always)]
    fn run(self, Worker { timekeeper, events, .. }: &mut Worker) {
        let mut members = self.members;
        while let Some(member) = members.split_off_first_mut() {
            prefetch(members, 8);
            let Some(character) = member else { continue };
            let scale = character.time_scale;
            let step = if scale == Rate::ONE { self.step } else { scale.apply(self.step, &mut character.spare_time) };
            character.graph.advance_in(step, timekeeper);
            if !timekeeper.events.is_empty() {
                events.extend(timekeeper.events.drain(..).zip(0..).map(|(mut event, sequence)| {
                    event.time = scale.undo(event.time).min(self.step);
                    (sequence, CrowdEvent { character: character.id, event })
                }));
            }
        }
    }
}

/// Which visible characters to evaluate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Those that changed, which become clean.
    Dirty,
    All,
}

pub(super) struct Evaluate<'a, S> {
    pub(super) members: &'a mut [Option<Character>],
    pub(super) palette_len: usize,
    pub(super) scope: Scope,
    pub(super) sink: S,
}

impl<S: PaletteSink> Job for Evaluate<'_, S> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        50 + 2 * self.palette_len
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let Self { members, palette_len, scope, sink } = self;
        let (members, sinks) = (members.split_at_mut(characters), sink.split_at(characters * palette_len));
        (
            Self { members: members.0, palette_len, scope, sink: sinks.0 },
            Self { members: members.1, palette_len, scope, sink: sinks.1 },
        )
    }

    #[inline(always)]
    fn run(self, Worker { evaluator, palettes, .. }: &mut Worker) {
        let Self { members, palette_len, scope, mut sink } = self;
        if let (Some(out), true) = (sink.as_slice(), 2 * members.len() <= evaluator.kernels().width()) {
            for (index, character) in members.iter_mut().enumerate() {
                if let Some(character) = character.as_mut().and_then(|it| scope.claim(it).then_some(it)) {
                    evaluator.write_palettes(character, &mut out[index * palette_len..]);
                }
            }
            return;
        }
        let mut next = 0;
        while next < members.len() {
            let (mut indices, mut starts, mut count) = ([0; BUNDLE], [0; BUNDLE], 0);
            while let Some(member) = members.get_mut(next).filter(|_| count < evaluator.kernels().width()) {
                if member.as_mut().is_some_and(|character| scope.claim(character)) {
                    (indices[count], starts[count], count) = (next, next * palette_len, count + 1);
                }
                next += 1;
            }
            let graphs = indices[..count].iter().filter_map(|&index| {
                prefetch(members, index + 4);
                members[index].as_deref()
            });
            if let Some(out) = sink.as_slice() {
                evaluator.write_bundle(graphs, out, &mut starts[..count], palette_len);
            } else {
                palettes.resize(palettes.len().max(count * palette_len), JointMatrix::IDENTITY);
                let mut packed: [usize; BUNDLE] = std::array::from_fn(|place| place * palette_len);
                evaluator.write_bundle(graphs, palettes, &mut packed[..count], palette_len);
                starts[..count]
                    .iter()
                    .zip(palettes.chunks(palette_len))
                    .for_each(|(&start, palette)| sink.write(start, palette));
            }
        }
    }
}

impl Scope {
    /// Whether `character` is to be evaluated now.
    #[inline]
    fn claim(self, character: &mut Character) -> bool {
        let is_claimed = match self {
            Self::Dirty => character.is_due(),
            Self::All => character.visibility == Visibility::Visible,
        };
        if is_claimed && self == Self::Dirty {
            character.graph.mark_clean();
            character.is_evaluated = true;
        }
        is_claimed
    }
}

/// Some joints of the pose that one of each character's skins gets. They have been checked against its skeleton.
pub(super) struct FindJoints<'a> {
    pub(super) members: &'a [Option<Character>],
    pub(super) skin: usize,
    pub(super) joints: &'a [Joint],
    pub(super) out: &'a mut [JointMatrix],
}

impl Job for FindJoints<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        80 + 20 * self.joints.len()
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let Self { members, skin, joints, out } = self;
        let (members, out) = (members.split_at(characters), out.split_at_mut(characters * joints.len()));
        (Self { members: members.0, skin, joints, out: out.0 }, Self { members: members.1, skin, joints, out: out.1 })
    }

    fn run(self, Worker { evaluator, .. }: &mut Worker) {
        for (index, out) in self.out.chunks_exact_mut(self.joints.len().max(1)).enumerate() {
            prefetch(self.members, index + 3);
            let Some(character) = &self.members[index] else {
                out.fill(JointMatrix::IDENTITY);
                continue;
            };
            let (key, _) = character.skin_nodes().nth(self.skin).expect("a batch's characters all have its skins");
            let found = evaluator.joints_model(character, character.handle(key), self.joints, out);
            found.expect("the joints were checked against the skin's skeleton");
        }
    }
}
