//! The walk that takes transitions.

use anim_core::{Playback, Ticks};
use smallvec::SmallVec;

use super::{Director, SyncMode, Turnover, parameters_of};
use crate::controllers::AnyController;
use crate::graph::advance::Timekeeper;
use crate::graph::walk::Walk;
use crate::graph::{Node, Nodes};
use crate::handle::NodeKey;
use crate::state_machine::Situation;
use crate::step::Report;
use crate::switch::Change;
use crate::transport::Drive;
use crate::{Controller, Event, EventKind, Graph, Handover};

impl Graph {
    /// Takes the transitions that are due, puts clips in step, and works out how long all that holds.
    pub(super) fn decide(&mut self, root: Option<NodeKey>, director: &mut Director, timekeeper: &mut Timekeeper) {
        let Director { switches, groups, driven, .. } = director;
        driven.clear();
        switches.clear();
        groups.clear();
        (director.horizon, director.is_fading, director.turnover) = (None, false, Turnover::None);
        let outputs = SmallVec::<[_; 8]>::from_slice(&self.outputs);
        let roots = if root.is_some() { root.as_slice() } else { &outputs };
        Deciding { graph: self, director, reports: &mut timekeeper.reports, roots }
            .start(roots, &mut timekeeper.waiting);

        for trigger in director.spent.drain(..) {
            self.direction_mut().parameters.clear_trigger(trigger);
        }
        self.synchronize(director, &mut timekeeper.waiting);
        for index in 0..director.switches.len() {
            self.foresee(director.switches[index], director);
        }
        self.start_easings(director, &mut timekeeper.waiting);
    }

    /// Drops what a switch has cut away from, now that it has handed on its phase, and notes when it next changes.
    fn foresee(&mut self, (key, exit): (NodeKey, Option<Ticks>), director: &mut Director) {
        // Synchronisation, or a switch beneath it, may since have changed the clip that an exit time waits for.
        let may_be_stale = exit.is_some() || director.turnover != Turnover::None;
        let choice = may_be_stale.then(|| Some(self.situation(key, &[])?.choose())).flatten();
        if director.turnover == Turnover::Made && matches!(choice, Some(Ok(_))) {
            director.turnover = Turnover::Unfinished;
        }
        let exit = choice.and_then(|choice| choice.err()?);
        let controller = &mut self.nodes[key].controller;
        if let AnyController::StateMachine(machine) = controller {
            let run = &mut *machine.0;
            run.exit_due = exit.map(|wait| run.time_in_state + wait);
            director
                .hold_for(run.arrival.map(|(_, length)| length - run.time_in_state).filter(|&left| left > Ticks::ZERO));
        }
        let Some(switch) = controller.switch_mut() else { return };
        switch.mix.settle(|_| {});
        director.is_fading |= switch.mix.is_fading();
        director.hold_for(switch.time_to_settle());
        director.hold_for(exit);
    }

    #[inline]
    fn situation<'a>(&'a self, key: NodeKey, spent: &'a [crate::parameters::ParameterId]) -> Option<Situation<'a>> {
        let node = &self.nodes[key];
        let AnyController::StateMachine(machine) = &node.controller else { return None };
        Some(Situation { run: &machine.0, node, nodes: &self.nodes, parameters: parameters_of(&self.direction), spent })
    }

    /// The controller whose clip stands for the one at `key`.
    fn leading_leaf(&self, key: NodeKey) -> NodeKey {
        std::iter::successors(Some(key), |&key| self.nodes[key].leading_input()).last().unwrap_or(key)
    }
}

impl Director {
    #[inline]
    pub(super) fn hold_for(&mut self, time: Option<Ticks>) {
        self.horizon = self.horizon.into_iter().chain(time).min();
    }
}

struct Deciding<'a> {
    graph: &'a mut Graph,
    director: &'a mut Director,
    reports: &'a mut Vec<Report>,
    roots: &'a [NodeKey],
}

impl Walk for Deciding<'_> {
    #[inline(always)]
    fn nodes(&self) -> &Nodes {
        &self.graph.nodes
    }

    #[inline]
    fn visit(&mut self, key: NodeKey, weight: f32) {
        let (Node { controller, info, .. }, director) = (&self.graph.nodes[key], &mut *self.director);
        if info.sync != SyncMode::Off {
            director.groups.push((key, info.sync));
        }
        match controller {
            AnyController::Interpolator(player) if player.transport.is_driven() => director.driven.push(key),
            AnyController::StateMachine(_) | AnyController::Selector(_) => self.switch(key, weight),
            AnyController::Transition(transition) => {
                director.is_fading |= !transition.is_finished() || transition.rate() < 0.0;
                director.hold_for(transition.time_to_next_event());
            }
            AnyController::Fade(fade) => {
                director.is_fading |=
                    fade.is_fading() || fade.current().is_some_and(|it| it.clip.settings().next.is_some());
                director.hold_for(fade.0.mix.time_to_settle().filter(|&wait| wait > Ticks::ZERO));
                director.driven.push(key);
            }
            AnyController::Timeline(_) | AnyController::Custom(_) => director.is_fading = true,
            _ => {}
        }
    }
}

impl Deciding<'_> {
    #[inline(never)]
    fn switch(&mut self, key: NodeKey, weight: f32) {
        let controller = &mut self.graph.nodes[key].controller;
        let is_new = match controller {
            AnyController::StateMachine(machine) => !std::mem::replace(&mut machine.0.has_announced_entry, true),
            _ => false,
        };
        let Some(switch) = controller.switch_mut() else { return };
        switch.mix.settle(|_| {});
        let request = switch.request.take();
        if is_new {
            self.announce(key, weight, EventKind::StateEntered);
        }
        self.director.entered.clear();
        request.into_iter().for_each(|change| self.make(key, weight, change, None));

        let (first_spent, mut exit) = (self.director.spent.len(), None);
        while let Some(situation) = self.graph.situation(key, &self.director.spent[first_spent..]) {
            let machine = &situation.run.machine;
            let Ok(edge) = situation.choose().map_err(|wait| exit = wait) else { break };
            let (to, transition) = (machine.edges[edge].to, machine.transition(edge));
            // Conditions that contradict each other would otherwise go round without end.
            if self.director.entered.contains(&to) {
                self.director.turnover = Turnover::Circular;
                break;
            }
            let change = Change { to, handover: transition.handover, sync: transition.sync };
            let AnyController::StateMachine(machine) = &self.graph.nodes[key].controller else { break };
            self.director.spent.extend(machine.0.machine.triggers(edge));
            self.make(key, weight, change, Some(edge));
        }
        self.director.switches.push((key, exit));
        let switch = self.graph.nodes[key].controller.switch();
        self.director.is_fading |= switch.is_some_and(|switch| switch.mix.elapsed().is_some());
        let sync =
            switch.filter(|switch| switch.mix.is_fading() && switch.sync != SyncMode::Off).map(|switch| switch.sync);
        self.director.groups.extend(sync.map(|sync| (key, sync)));
    }

    #[cold]
    fn make(&mut self, key: NodeKey, weight: f32, Change { to, handover, sync }: Change, edge: Option<usize>) {
        let (graph, node) = (&*self.graph, &self.graph.nodes[key]);
        let Some(switch) = node.controller.switch() else { return };
        let (source, target) = (graph.leading_leaf(node.inputs[switch.current()]), node.inputs[to as usize]);
        let is_showing = switch.weight(to as usize).is_some_and(|weight| weight > 0.0);
        let leader = graph.nodes[graph.leading_leaf(target)].controller.player();
        let plays_once = leader.is_none_or(|it| it.playback() == Playback::Once)
            || matches!(&node.controller, AnyController::StateMachine(it) if it.machine().plays_once(to as usize));
        let loops = !plays_once && to as usize != switch.current();
        let (handover, goes_on) = match handover {
            _ if switch.is_unseen || handover.length() <= Ticks::ZERO => (Handover::Cut, false),
            Handover::Fade(seconds) if is_showing && !loops => (Handover::Inertialize(seconds), false),
            _ => (handover, is_showing && loops),
        };

        self.announce(key, weight, EventKind::StateExited);
        self.graph.prepare_easing(key, handover, self.director);
        if sync != SyncMode::Off {
            let leader = self.graph.nodes[source].controller.player_mut().filter(|it| it.transport.drive == Drive::Own);
            leader.into_iter().for_each(|it| it.transport.set_drive(Drive::Leading));
        }
        let controller = &mut self.graph.nodes[key].controller;
        if let AnyController::StateMachine(machine) = controller {
            (machine.0.time_in_state, machine.0.arrival) = (Ticks::ZERO, edge.map(|edge| (edge, handover.length())));
        }
        let Some(switch) = controller.switch_mut() else { return };
        switch.mix.fade_to(to, to, if let Handover::Fade(_) = handover { handover.length() } else { Ticks::ZERO });
        switch.sync = sync;
        self.graph.is_clean = false;
        self.director.entered.push(to);
        self.director.turnover = self.director.turnover.max(Turnover::Made);
        if !goes_on {
            self.restart(key, to as usize);
        }
        self.announce(key, weight, EventKind::StateEntered);
    }

    /// Takes one input of a switch back to its start, but for whatever is also showing by another way.
    fn restart(&mut self, switch: NodeKey, input: usize) {
        let (nodes, Director { keys: spared, aside, .. }) = (&mut self.graph.nodes, &mut *self.director);
        spared.clear();
        Elsewhere { nodes, skipped: (switch, input), shared: spared }.start(self.roots, aside);
        let key = nodes[switch].inputs[input];
        restart(nodes, key, spared);
    }

    fn announce(&mut self, key: NodeKey, weight: f32, kind: fn(std::sync::Arc<str>) -> EventKind) {
        let Node { controller: AnyController::StateMachine(machine), info, .. } = &self.graph.nodes[key] else {
            return;
        };
        let kind = kind(machine.0.machine.states[machine.0.state()].name.clone());
        let event = Event { controller: self.graph.handle(key), time: Ticks::ZERO, weight, kind };
        self.reports.push(Report { event, rank: info.serial, sequence: self.reports.len() as u32 });
    }
}

fn restart(nodes: &mut Nodes, key: NodeKey, spared: &mut Vec<NodeKey>) {
    if nodes[key].is_shared() {
        if spared.contains(&key) {
            return;
        }
        spared.push(key);
    }
    nodes[key].controller.restart();
    let count = nodes[key].inputs.len();
    for input in nodes[key].controller.switch().map_or(0..count, |switch| switch.current()..switch.current() + 1) {
        if nodes[key].times_input(input) {
            restart(nodes, nodes[key].inputs[input], spared);
        }
    }
}

/// Lists the shared controllers that show without the help of one edge.
struct Elsewhere<'a> {
    nodes: &'a Nodes,
    skipped: (NodeKey, usize),
    shared: &'a mut Vec<NodeKey>,
}

impl Walk for Elsewhere<'_> {
    fn nodes(&self) -> &Nodes {
        self.nodes
    }

    fn visit(&mut self, key: NodeKey, weight: f32) {
        self.shared.extend((weight > 0.0 && self.nodes[key].is_shared()).then_some(key));
    }

    fn share(&self, key: NodeKey, input: usize) -> Option<f32> {
        self.nodes[key].input_weight(input).filter(|_| (key, input) != self.skipped)
    }
}
