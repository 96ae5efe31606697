//! What each kind of controller hands on to its next version.

use std::collections::BTreeMap;

use anim_core::Ticks;

use crate::controllers::{AnyController, Run};
use crate::duplicate::PERMIT;
use crate::graph::Node;
use crate::handle::NodeKey;
use crate::switch::{Change, Switch};
use crate::transport::{Drive, Transport};
use crate::{Clocked, Duplicate, Port};

/// One controller as it runs, and as the old file gave it.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub(super) running: &'a Node,
    pub(super) original: &'a Node,
    /// The new key of each old controller.
    pub(super) heirs: &'a BTreeMap<NodeKey, NodeKey>,
}

/// The running value, unless the file has changed its own.
fn merged<T: PartialEq>(running: T, original: T, new: T) -> T {
    if original == new { running } else { new }
}

impl Versions<'_> {
    /// Returns false for a switch whose current input is gone, which then starts afresh.
    pub(super) fn carry_into(self, new: &mut Node) -> bool {
        use AnyController as Any;

        new.info.reports_updates = self.running.info.reports_updates;
        new.info.sync = merged(self.running.info.sync, self.original.info.sync, new.info.sync);
        let settings = self.settings(new);
        let same_skeleton = new.skeleton.id() == self.running.skeleton.id();
        let (inputs, mut is_kept) = (&new.inputs, true);
        let renumber = |input: usize| self.new_input(input, inputs);
        // The world and the targets were checked against an equal skeleton, so they cannot be refused.
        macro_rules! follow {
            ($new:ident, $running:ident, $original:ident, $($get:ident: $set:ident),+) => {{
                _ = $new.set_world($running.world());
                $(_ = $new.$set(merged($running.$get(), $original.$get(), $new.$get()));)+
            }};
        }
        match (&mut new.controller, &self.running.controller, &self.original.controller) {
            (Any::Interpolator(new), Any::Interpolator(running), Any::Interpolator(original)) => {
                if same_skeleton && running.clip.kind() == new.clip.kind() {
                    new.clip = merged(&running.clip, &original.clip, &new.clip).clone();
                }
                let lengths = [running.clip.duration(), new.clip.duration()];
                carry_clock(&mut new.transport, &running.transport, &original.transport, lengths);
            }
            (Any::Timeline(new), Any::Timeline(running), Any::Timeline(original)) => {
                let lengths = [running.timeline().duration(), new.timeline().duration()];
                carry_clock(&mut new.transport, &running.transport, &original.transport, lengths);
            }
            (Any::Transition(new), Any::Transition(running), Any::Transition(original)) => {
                let length = merged(running.length(), original.length(), new.length());
                new.clone_from(running);
                _ = new.set_length(length);
                if running.is_finished() {
                    new.seek(length);
                }
            }
            (Any::StateMachine(new), Any::StateMachine(running), _) => {
                is_kept = carry_run(&mut new.0, &running.0, same_skeleton);
            }
            (Any::Selector(new), Any::Selector(running), Any::Selector(original)) => {
                let (handover, sync) = merged(running.handover(), original.handover(), new.handover());
                _ = new.set_handover(handover, sync);
                let count = inputs.len();
                let renumber = |input| renumber(input).or((input < count).then_some(input));
                is_kept = carry_switch(&mut new.0.switch, &running.0.switch, same_skeleton, renumber);
            }
            (Any::BlendSpace(new), Any::BlendSpace(running), _) => new.take_over(running, renumber),
            _ if !same_skeleton => {}
            (Any::Fade(new), Any::Fade(running), Any::Fade(original)) => {
                let [first, before] = [&*new, original].map(|fade| fade.current().map(|it| it.clip.name()));
                if first == before {
                    new.take_over(running);
                }
            }
            (Any::Pose(new), Any::Pose(running), _) if self.running.info.kind == self.original.info.kind => {
                new.restore(running, PERMIT);
            }
            (Any::Override(new), Any::Override(running), _) => new.restore(running, PERMIT),
            (Any::Curve(new), Any::Curve(running), Any::Curve(original)) => {
                let value =
                    |curve| Some((curve, merged(running.value(curve), original.value(curve), new.value(curve))?));
                let values: Vec<_> = self.running.skeleton.curves().filter_map(value).collect();
                new.clear();
                values.into_iter().for_each(|(curve, value)| _ = new.set_curve(curve, value));
            }
            (Any::TwoBone(new), Any::TwoBone(running), Any::TwoBone(original)) => {
                follow!(new, running, original, target: set_target, pole: set_pole);
            }
            (Any::LookAt(new), Any::LookAt(running), Any::LookAt(original)) => {
                follow!(new, running, original, target: set_target);
            }
            (Any::Chain(new), Any::Chain(running), Any::Chain(original)) => {
                follow!(new, running, original, target: set_target);
            }
            (Any::Feet(new), Any::Feet(running), Any::Feet(original)) => {
                follow!(new, running, original, easing: set_easing);
                new.take_over(running);
            }
            _ => {}
        }
        settings.into_iter().for_each(|(port, value)| _ = new.controller.set_port(port, value));
        is_kept
    }

    /// The new key of a reference's target, if the game has redirected it and the file has not.
    pub(super) fn redirection(self, new: &Node) -> Option<NodeKey> {
        let AnyController::Reference(_) = new.controller else { return None };
        let [running, original] = [self.running, self.original].map(|node| self.heirs.get(&node.inputs[0]).copied());
        running.filter(|_| original == Some(new.inputs[0]) && running != original)
    }

    fn new_input(self, input: usize, inputs: &[NodeKey]) -> Option<usize> {
        let heir = self.heirs.get(self.running.inputs.get(input)?)?;
        if inputs.get(input) == Some(heir) { Some(input) } else { inputs.iter().position(|it| it == heir) }
    }

    /// What each setting of `new` is to be.
    fn settings(self, new: &Node) -> Vec<(Port, f32)> {
        let mut settings = new.controller.settings();
        for (running, original) in self.running.controller.settings().iter().zip(self.original.controller.settings()) {
            let port = match running.0 {
                Port::Layer(layer) => {
                    self.new_input(layer + 1, &new.inputs).and_then(|it| it.checked_sub(1)).map(Port::Layer)
                }
                port => Some(port),
            };
            if let Some((_, value)) = settings.iter_mut().find(|(it, _)| Some(*it) == port) {
                *value = merged(running.1, original.1, *value);
            }
        }
        settings
    }
}

fn carry_clock(new: &mut Transport, running: &Transport, original: &Transport, [old_length, length]: [Ticks; 2]) {
    let hold = |it: &Transport| (it.drive == Drive::Paused).then(|| it.clock.position());
    if hold(new).is_some() && hold(new) != hold(original) {
        return;
    }
    let is_released = hold(new).is_none() && hold(original).is_some();
    let rate = merged(running.rate(), original.rate(), new.rate());
    let playback = merged(running.playback, original.playback, new.playback);
    *new = running.stretched(old_length, length);
    // Setting either would also reset the rate that keeps it in step.
    if (rate, playback) != (new.rate(), new.playback) {
        new.set_rate(rate);
        new.set_playback(playback);
    }
    if is_released {
        new.resume();
    }
}

fn carry_run(new: &mut Run, running: &Run, same_skeleton: bool) -> bool {
    let (machine, old) = (&new.machine, &running.machine);
    let renumber = |state: usize| machine.states.iter().position(|it| it.name == old.states[state].name);
    if !carry_switch(&mut new.switch, &running.switch, same_skeleton, renumber) {
        return false;
    }
    new.arrival = running.arrival.and_then(|(edge, length)| {
        let taken = old.transition(edge);
        let alike = (0..machine.edges.len()).filter(|&it| {
            let transition = machine.transition(it);
            (&transition.from, &transition.to) == (&taken.from, &taken.to)
        });
        Some((alike.min_by_key(|&it| machine.transition(it) != taken)?, length))
    });
    (new.time_in_state, new.exit_due) = (running.time_in_state, running.exit_due);
    new.has_announced_entry = running.has_announced_entry;
    true
}

/// Carries on with the same inputs under their new numbers, unless the current one is gone.
fn carry_switch(
    new: &mut Switch,
    running: &Switch,
    same_skeleton: bool,
    renumber: impl Fn(usize) -> Option<usize>,
) -> bool {
    let renumber = |input: u32| renumber(input as usize).map(|input| input as u32);
    let Some(current) = renumber(running.current() as u32) else { return false };
    new.restore(running);
    new.request = running.request.and_then(|change| Some(Change { to: renumber(change.to)?, ..change }));
    if !same_skeleton {
        new.inertia = None;
    }
    if !new.mix.renumber(renumber) {
        new.mix = Switch::new().mix;
        new.cut_to(current);
    }
    true
}
