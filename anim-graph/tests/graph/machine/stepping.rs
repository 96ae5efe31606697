//! The three ways to advance.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use anim_graph::*;

use super::edit::{Pick, Reaction, Rewire, Scope, Seconds, Spec};
use super::model::{Happening, Naive, Refusal, Span, require};
use super::pair::{Handles, Pair};
use super::ticks;

/// The closure breaks after this many events, so that a huge step stays quick.
pub(super) const PATIENCE: usize = 24;

pub(super) fn step(seconds: Seconds) -> Result<i64, Refusal> {
    ticks(seconds).and_then(|ticks| require(ticks >= 0).map(|()| ticks))
}

pub(super) fn assert_weight(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-5 * expected.max(1.0), "the weight {found} is not {expected}");
}

fn assert_event(handles: &Handles, found: &Event, expected: &Happening) {
    assert_eq!(
        (found.controller, found.time.count(), &found.kind),
        (handles[expected.id].0, expected.time, &expected.kind)
    );
    assert_weight(found.weight, expected.weight);
}

impl Pair<'_> {
    pub(super) fn advance(&mut self, root: Option<Pick>, seconds: Seconds) {
        let root = root.map(|pick| self.any(pick));
        if self.scope != Scope::Modelled {
            return self.advance_directed(root, seconds);
        }
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        self.both(
            |graph| {
                let events = match root {
                    Some((_, handle)) => graph.add_time(handle, seconds.get()),
                    None => graph.advance(seconds.get()),
                };
                events.map(|events| found.extend_from_slice(events))
            },
            |model| {
                root.map_or(Ok(()), |(id, _)| model.node(id).map(drop))?;
                step(seconds).map(|ticks| expected = model.advance(root.map(|(id, _)| id), Span { ticks, left: ticks }))
            },
        );
        found.iter().zip(&expected).for_each(|(found, expected)| assert_event(self.handles, found, expected));
        assert_eq!(found.len(), expected.len(), "{found:?} are not {expected:?}");
    }

    pub(super) fn advance_with(&mut self, seconds: Seconds, reaction: Reaction) {
        let Ok(whole) = step(seconds) else {
            return self.both(
                |graph| graph.advance_with(seconds.get(), |_, _| unreachable!()).map(drop),
                |_| Err(Refusal::Other),
            );
        };
        if self.scope != Scope::Modelled {
            return self.advance_directed_with(Ticks::new(whole), reaction);
        }
        let (mut now, mut count, mut due, mut is_stopped) = (0, 0, VecDeque::new(), false);
        let used = self.graph.advance_with(seconds.get(), |graph, event| {
            if due.is_empty() {
                assert!(!is_stopped, "time went on after a break");
                due = run_to_next_event(self.model, &mut now, whole).into();
            }
            assert_event(self.handles, event, &due.pop_front().unwrap_or_else(|| panic!("{event:?} is not due")));
            let mut pair = Pair { graph, model: self.model, handles: self.handles, scope: self.scope };
            pair.assert_same_state();
            count += 1;
            if count == 1 {
                pair.react(reaction);
            }
            is_stopped |= count == PATIENCE || matches!(reaction, Reaction::Break);
            if is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if !is_stopped && (now < whole || count == 0) {
            due.extend(run_to_next_event(self.model, &mut now, whole));
        }
        assert!(due.is_empty(), "{due:?} were not delivered");
        assert_eq!((used, self.graph.events().len()), (Ok(Ticks::new(now)), count));
    }

    pub(super) fn react(&mut self, reaction: Reaction) -> Option<()> {
        match reaction {
            // The old controller's events of this moment may be still to come, and the ledger would take them for the new one's.
            Reaction::Nothing | Reaction::Break | Reaction::Rewire(Rewire::Replace(_, Spec::Directed(_))) => None,
            Reaction::Rewire(rewire) => self.rewire(rewire),
            Reaction::Set(pick, setting) => self.set(pick, setting),
            Reaction::Control(pick, control) => self.control(pick, control),
            Reaction::Command(pick, command) => self.command(pick, command),
        }
    }
}

/// Finds the next event by trying the rest of the step on a copy.
fn run_to_next_event(model: &mut Naive, now: &mut i64, whole: i64) -> Vec<Happening> {
    let (start, left) = (*now, whole - *now);
    let ticks = model.clone().advance(None, Span { ticks: left, left }).first().map_or(left, |first| first.time);
    *now += ticks;
    model.advance(None, Span { ticks, left }).into_iter().map(|it| Happening { time: start + it.time, ..it }).collect()
}
