//! What a graph is doing, for debuggers and logs.

mod graphviz;
mod text;

use std::collections::{HashMap, HashSet};

use anim_core::Ticks;
pub(crate) use text::Plain;

use crate::controllers::AnyController;
use crate::{AnyHandle, Graph, Port, SkinController, StateMachineController, Transition, Value, Verdict};

/// What a graph is doing at one moment. It prints as an indented tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphReport<'a> {
    /// Each parameter's name and value.
    pub parameters: Vec<(&'a str, Value)>,
    /// The running controllers, depth first from the outputs. One that is shared comes once.
    pub controllers: Vec<ControllerReport<'a>>,
}

/// One controller in a [`GraphReport`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerReport<'a> {
    /// Which it is.
    pub handle: AnyHandle,
    /// The name of its type.
    pub kind: &'static str,
    /// Its label, if it has one.
    pub name: Option<&'a str>,
    /// How far beneath an output it was met.
    pub depth: usize,
    /// How much it counts towards one output.
    pub weight: f32,
    /// How much of that each of its inputs gets.
    pub input_weights: Vec<f32>,
    /// Where it blends, what it has chosen, or how far it and its layers count.
    pub settings: Vec<(Port, f32)>,
    /// Its clock or, for a fade, that of each clip that shows.
    pub clocks: Vec<ClockReport<'a>>,
    /// Its states, if it is a state machine.
    pub machine: Option<MachineReport<'a>>,
}

/// A controller's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClockReport<'a> {
    /// The name of the clip that it runs over, if it runs over one.
    pub clip: Option<&'a str>,
    /// Where it is.
    pub time: Ticks,
    /// Where it ends, unless it is a controller of your own.
    pub duration: Option<Ticks>,
    /// How fast it is running: 0 if it is paused, and the shared pace if it is kept in step.
    pub rate: f32,
    /// Its share of the controller's pose.
    pub weight: f32,
}

/// Where a state machine is, and what keeps it there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineReport<'a> {
    /// The state that it is in, or is on its way into.
    pub state: &'a str,
    /// How long ago that state was entered.
    pub time_in_state: Ticks,
    /// Each state that shows, with its weight.
    pub weights: Vec<(&'a str, f32)>,
    /// The transition that is under way.
    pub transition: Option<&'a Transition>,
    /// As [`Graph::verdicts`] gives them.
    pub verdicts: Vec<(&'a Transition, Verdict<'a>)>,
}

impl Graph {
    /// The running controllers with their weights, clocks and states, and why each transition has not fired.
    pub fn report(&self) -> GraphReport<'_> {
        let (weights, mut seen, mut controllers) = (self.shares(), HashSet::new(), Vec::new());
        let mut pending: Vec<_> = self.outputs().map(|output| (output, 0)).collect();
        pending.reverse();
        while let Some((handle, depth)) = pending.pop() {
            if seen.insert(handle) {
                controllers.push(self.report_on(handle, depth, weights.get(&handle).copied().unwrap_or_default()));
                let node = &self.nodes()[handle.key];
                let running = (0..node.inputs.len()).rev().filter(|&input| node.input_weight(input).is_some());
                pending.extend(running.map(|input| (self.handle(node.inputs[input]), depth + 1)));
            }
        }
        GraphReport { parameters: self.parameters().collect(), controllers }
    }

    /// The weights of the running controllers. If all the outputs are skins of one pose, it counts once.
    fn shares(&self) -> HashMap<AnyHandle, f32> {
        let pose =
            |output: AnyHandle| self.downcast::<SkinController>(output).ok().map(|it| self.nodes()[it.key].inputs[0]);
        let first = self.outputs().next().and_then(pose);
        let skins =
            if first.is_some() && self.outputs().all(|it| pose(it) == first) { self.outputs().len() } else { 1 };
        let share = |(handle, weight): (AnyHandle, f32)| {
            (handle, if self.nodes()[handle.key].info.is_output { weight } else { weight / skins as f32 })
        };
        self.weights().into_iter().map(share).collect()
    }

    fn report_on(&self, handle: AnyHandle, depth: usize, weight: f32) -> ControllerReport<'_> {
        let controller = &self.nodes()[handle.key].controller;
        let machine = self.downcast(handle).ok().map(|handle| {
            let machine: &StateMachineController = &self[handle];
            MachineReport {
                state: machine.state(),
                time_in_state: machine.time_in_state(),
                weights: machine.weights().collect(),
                transition: machine.transition(),
                verdicts: self.verdicts(handle).unwrap_or_default(),
            }
        });
        let (kind, name) = (controller.kind(), self.name(handle).unwrap_or_default());
        let (settings, clocks) = (controller.settings(), clocks(controller));
        let node = &self.nodes()[handle.key];
        let input_weights = (0..node.inputs.len()).map(|input| node.input_weight(input).unwrap_or(0.0)).collect();
        ControllerReport { handle, kind, name, depth, weight, input_weights, settings, clocks, machine }
    }
}

fn clocks(controller: &AnyController) -> Vec<ClockReport<'_>> {
    let voices = (0..).map_while(|voice| controller.voice(voice)).map(|(player, weight)| ClockReport {
        clip: Some(player.clip.name()),
        time: player.time(),
        duration: Some(player.clip.duration()),
        rate: player.transport.clock.rate.into(),
        weight,
    });
    let other = controller.clock().filter(|_| controller.player().is_none()).map(|clock| {
        let (duration, rate) = match controller {
            AnyController::Timeline(it) => (Some(it.timeline().duration()), it.transport.clock.rate.into()),
            AnyController::Transition(it) => (Some(it.length()), it.rate()),
            _ => (None, clock.rate()),
        };
        ClockReport { clip: None, time: clock.time(), duration, rate, weight: 1.0 }
    });
    voices.chain(other).collect()
}
