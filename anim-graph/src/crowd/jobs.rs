//! What a crowd does to a run of its characters.

use anim_core::{Joint, JointMatrix, Ticks};

use super::workers::{Job, Worker};
use super::{Character, CrowdEvent};
use crate::Evaluator;
use crate::clock::Rate;

/// How many characters at most are evaluated together: the widest kernels' width.
pub(super) const BUNDLE: usize = 16;

#[inline(always)]
pub(super) fn prefetch(members: &[Option<Character>], index: usize) {
    if let Some(Some(character)) = members.get(index) {
        character.prefetch();
    }
}

pub(super) struct Advance<'a> {
    pub(super) members: &'a mut [Option<Character>],
    pub(super) step: Ticks,
    pub(super) skins_key: u64,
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
        (Self { members: front, ..self }, Self { members: back, ..self })
    }

    #[inline(always)]
    fn run(self, Worker { timekeeper, events, has_met_stray, .. }: &mut Worker) {
        let mut members = self.members;
        while let Some(member) = members.split_off_first_mut() {
            prefetch(members, 8);
            let Some(character) = member else { continue };
            *has_met_stray |= character.skins_key() != self.skins_key;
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

/// A rough cost of evaluating one character.
#[inline]
pub(super) fn evaluation_nanoseconds(palette_len: usize) -> usize {
    50 + 2 * palette_len
}

/// Brings a batch's own results up to date.
pub(super) struct Evaluate<'a> {
    pub(super) members: &'a mut [Option<Character>],
    pub(super) palette_len: usize,
    pub(super) curve_len: usize,
    pub(super) palettes: &'a mut [JointMatrix],
    pub(super) curves: &'a mut [f32],
}

impl Job for Evaluate<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        evaluation_nanoseconds(self.palette_len)
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let Self { members, palette_len, curve_len, palettes, curves } = self;
        let (members, palettes) = (members.split_at_mut(characters), palettes.split_at_mut(characters * palette_len));
        let curves = curves.split_at_mut(characters * curve_len);
        (
            Self { members: members.0, palette_len, curve_len, palettes: palettes.0, curves: curves.0 },
            Self { members: members.1, palette_len, curve_len, palettes: palettes.1, curves: curves.1 },
        )
    }

    #[inline(always)]
    fn run(self, Worker { evaluator, .. }: &mut Worker) {
        if 2 * self.members.len() > evaluator.kernels().width() {
            return self.run_in_bundles(evaluator);
        }
        let Self { members, palette_len, curve_len, palettes, curves } = self;
        for (index, character) in members.iter_mut().enumerate() {
            if let Some(character) = character.as_mut().and_then(|it| it.claim().then_some(it)) {
                let curves = &mut curves[index * curve_len..];
                evaluator.write_palettes(character, &mut palettes[index * palette_len..], curves);
            }
        }
    }
}

impl Evaluate<'_> {
    fn run_in_bundles(self, evaluator: &mut Evaluator) {
        let Self { members, palette_len, curve_len, palettes, curves } = self;
        let mut next = 0;
        while next < members.len() {
            let (mut indices, mut starts, mut count) = ([0; BUNDLE], [0; BUNDLE], 0);
            while let Some(member) = members.get_mut(next).filter(|_| count < evaluator.kernels().width()) {
                if member.as_mut().is_some_and(Character::claim) {
                    (indices[count], starts[count], count) = (next, next * palette_len, count + 1);
                }
                next += 1;
            }
            let graphs = indices[..count].iter().filter_map(|&index| {
                prefetch(members, index + 4);
                members[index].as_deref()
            });
            evaluator.write_bundle(graphs, palettes, &mut starts[..count], |_, out| {
                anim_core::prefetch(out.as_ptr().addr(), palette_len * size_of::<JointMatrix>());
            });
            if curve_len > 0 {
                for (place, index) in indices[..count].iter().enumerate() {
                    evaluator.write_bundle_curves(place, count, &mut curves[index * curve_len..][..curve_len]);
                }
            }
        }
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
