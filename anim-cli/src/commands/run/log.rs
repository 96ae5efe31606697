//! What happened in a run.

use std::fmt;

use anim_graph::{Event, EventKind, Graph, Motion, Ticks, Value};
use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Map, json};

use crate::graphs;
use crate::output::{event_words, plain};

const EVENT_LIMIT: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Log {
    time: Ticks,
    /// Each with its time in the whole run.
    events: Vec<Event>,
    travel: Motion,
}

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    duration: f64,
    events: Vec<Happening<'a>>,
    states: Vec<State<'a>>,
    parameters: Map<String, serde_json::Value>,
    travel: Travel,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<String>,
}

#[derive(Serialize)]
struct Happening<'a> {
    time: f64,
    node: &'a str,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    weight: f32,
}

#[derive(Serialize)]
struct State<'a> {
    machine: &'a str,
    state: &'a str,
    time: f64,
}

#[derive(Serialize)]
struct Travel {
    translation: [f32; 3],
    rotation: [f32; 4],
}

impl Log {
    pub(super) fn advance_to(&mut self, time: Ticks, graph: &mut Graph) -> Result<()> {
        if time > self.time {
            let events = graph.advance(time - self.time)?;
            self.events.extend(events.iter().map(|event| Event { time: self.time + event.time, ..event.clone() }));
            ensure!(self.events.len() <= EVENT_LIMIT, "there were over {EVENT_LIMIT} events by {time}; run for less");
            (self.time, self.travel) = (time, self.travel.then(graph.root_motion()));
        }
        Ok(())
    }

    pub(super) fn summary<'a>(&'a self, graph: &'a Graph, report: Option<String>) -> Summary<'a> {
        let states = graph.report().controllers.into_iter().filter_map(|controller| {
            let (name, machine) = (controller.name.unwrap_or_default(), controller.machine?);
            Some(State { machine: name, state: machine.state, time: machine.time_in_state.seconds() })
        });
        let parameters = graph.parameters().map(|(name, value)| match value {
            Value::Float(value) => (name.into(), json!(value)),
            Value::Integer(value) => (name.into(), json!(value)),
            Value::Bool(_) | Value::Trigger(_) => (name.into(), json!(value.number() != 0.0)),
        });
        Summary {
            duration: self.time.seconds(),
            events: self.events.iter().map(|event| Happening::of(event, graph)).collect(),
            states: states.collect(),
            parameters: parameters.collect(),
            travel: Travel { translation: self.travel.translation().into(), rotation: self.travel.rotation().into() },
            report,
        }
    }
}

impl<'a> Happening<'a> {
    fn of(event: &'a Event, graph: &'a Graph) -> Self {
        let (kind, name) = event_words(&event.kind);
        let count = if let EventKind::LoopsSkipped(count) = event.kind { Some(count) } else { None };
        let node = graphs::name(graph, event.controller);
        Self { time: event.time.seconds(), node, kind, name, count, weight: event.weight }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Happening { time, node, kind, name, count, weight } in &self.events {
            write!(out, "{time:>9.3} s  {}: {}", plain(node), kind.replace('_', " "))?;
            name.iter().try_for_each(|name| write!(out, " `{}`", plain(name)))?;
            count.iter().try_for_each(|count| write!(out, ", {count}"))?;
            if *weight < 1.0 { writeln!(out, " (weight {weight:.2})") } else { writeln!(out) }?;
        }
        writeln!(out, "after {:.3} s:", self.duration)?;
        for State { machine, state, time } in &self.states {
            writeln!(out, "  {} has been in `{}` for {time:.3} s", plain(machine), plain(state))?;
        }
        let Travel { translation, rotation } = self.travel;
        writeln!(out, "  travel {translation:.4?}, rotation {rotation:.4?}")?;
        self.report.iter().try_for_each(|report| write!(out, "\n{report}"))
    }
}
