//! Palettes for as many characters at once as the kernels have lanes.

use anim_core::Pose;
use anim_core::internal::{Ahead, is_worth_a_bundle, palettes_ahead_of, prefetch_keys};

use super::machine::Machine;
use super::unison::Unison;
use super::{Evaluator, Outfit, Rooms, Routine, Work, take_curves};
use crate::{Graph, Op};

/// How many characters at most are evaluated together: the widest kernels' width.
pub(crate) const BUNDLE: usize = 16;

/// How many characters ahead the keys are fetched.
const KEYS_AHEAD: usize = 4;

/// A bundle's poses by skin, so that each skin's palettes can be made together. The last skin's stay in the machine.
#[derive(Debug, Default)]
pub(super) struct Posed {
    earlier: Vec<Pose>,
    skins: usize,
    characters: usize,
}

impl Evaluator {
    /// Writes the results of `graphs`, which all have the same skins or else wear `outfit`, and fetches `ahead` as it does.
    ///
    /// `meanwhile` is called with each graph's place before that graph is sampled, so that sampling can hide any wait
    /// for memory that it starts. Nothing is written to `rooms` until it has been called for all.
    #[inline(always)]
    pub(crate) fn write_bundle<'a>(
        &mut self,
        graphs: impl Iterator<Item = &'a Graph> + Clone,
        outfit: Option<&Outfit>,
        mut rooms: Rooms<'_>,
        mut ahead: Ahead,
        mut meanwhile: impl FnMut(usize, &Rooms<'_>),
    ) {
        let Some(first) = graphs.clone().next() else { return };
        let mut skins = first.skins().enumerate().map(|(number, own)| outfit.map_or(own, |it| &it.skins[number]));
        let joints = outfit.map_or(usize::MAX, |outfit| outfit.joint_count);
        self.with_plan(|plan, Work { machine, scratch, posed, choruses }| {
            // All are planned first, so that it is known in good time which clips will be read.
            let (kernels, count, mut edges, mut slots) = (machine.kernels, rooms.indices.len(), [0; BUNDLE + 1], 0);
            for (end, graph) in edges[1..].iter_mut().zip(graphs.clone()) {
                plan.append_skins(graph);
                (*end, slots) = (plan.ops().len(), plan.slot_count().max(slots));
            }
            let ops = |place: usize| &plan.ops()[edges[place]..edges[place + 1]];
            if is_worth_a_bundle(kernels, count)
                && let Some(unison) = Unison::of(plan.ops(), &edges[..=count], slots)
            {
                let routine = Routine::of(ops(0));
                for (place, graph) in graphs.enumerate() {
                    graph.last_routine.set(routine);
                    meanwhile(place, &rooms);
                }
                return choruses.run(kernels, unison, joints, |chorus| {
                    let skin = skins.next().expect("a plan has an output for each skin");
                    rooms.fill(
                        skin,
                        |out| chorus.palettes(kernels, skin, scratch, out, &mut ahead),
                        |out| chorus.curves(kernels, out),
                    );
                });
            }
            machine.make_room(slots);
            posed.make_room(first.skins().count(), count);
            posed.fill(machine, ops, joints, |place| meanwhile(place, &rooms));
            for (place, graph) in graphs.enumerate() {
                graph.last_routine.set(Routine::of(ops(place)));
            }
            for (number, skin) in skins.enumerate() {
                let poses = posed.of(number, machine);
                rooms.fill(
                    skin,
                    |out| palettes_ahead_of(kernels, (skin, poses), scratch, out, &mut ahead),
                    |(out, starts)| {
                        poses.iter().zip(starts).for_each(|(pose, &start)| take_curves(pose, &mut &mut out[start..]))
                    },
                );
            }
        });
    }
}

impl Posed {
    #[inline(always)]
    fn make_room(&mut self, skins: usize, characters: usize) {
        (self.skins, self.characters) = (skins, characters);
        let len = skins.saturating_sub(1) * characters;
        if self.earlier.len() < len {
            self.earlier.resize_with(len, Pose::default);
        }
    }

    /// Runs the plan of the character at each place.
    #[inline(always)]
    fn fill<'a>(
        &mut self,
        machine: &mut Machine,
        ops: impl Fn(usize) -> &'a [Op<'a>],
        joints: usize,
        mut meanwhile: impl FnMut(usize),
    ) {
        let count = self.characters;
        for place in 0..count {
            if place + KEYS_AHEAD < count {
                prefetch_clips(ops(place + KEYS_AHEAD), ops(place));
            }
            meanwhile(place);
            let mut next = place;
            machine.run_in_bundle(ops(place), place, joints, |pose| {
                self.earlier[next].clone_from(pose);
                next += count;
            });
        }
    }

    #[inline(always)]
    fn of<'a>(&'a self, skin: usize, machine: &'a Machine) -> &'a [Pose] {
        if skin + 1 == self.skins {
            machine.first_slots(self.characters)
        } else {
            &self.earlier[skin * self.characters..][..self.characters]
        }
    }
}

/// Asks for the clips of `later` that `now` does not have in the same place. A crowd of one kind asks for nothing.
#[inline(always)]
fn prefetch_clips(later: &[Op<'_>], now: &[Op<'_>]) {
    for (place, op) in later.iter().enumerate() {
        if let Op::Sample { clip, time, .. } = *op
            && !matches!(now.get(place), Some(Op::Sample { clip: other, .. }) if std::ptr::eq(clip, *other))
        {
            prefetch_keys(clip, time);
        }
    }
}
