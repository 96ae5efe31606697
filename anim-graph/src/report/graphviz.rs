//! A graph in Graphviz's DOT language.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::Plain;
use crate::controllers::{AnyController, Run};
use crate::graph::Node;
use crate::{AnyHandle, ExitTime, Graph, Handover, Transition};

const ACTIVE: &str = r##"color="#1a7f37", fillcolor="#d8f5dd", penwidth=2"##;
const RUNNING: &str = r##"color="#1a7f37""##;
const IDLE: &str = r##"color="#999999", fontcolor="#666666""##;
const TRANSITION: &str = r##"color="#2a62b8", fontcolor="#2a62b8", style=dashed"##;
const UNDER_WAY: &str = r##"color="#d1490c", fontcolor="#d1490c", style=dashed, penwidth=2"##;
/// Graphviz refuses very long strings, and nobody could read them.
const LONGEST_LINE: usize = 200;
const MOST_LINES: usize = 12;

impl Graph {
    /// The graph for Graphviz's `dot`, with poses flowing up to the outputs.
    ///
    /// What counts now is filled in green, what runs at no weight has a green outline, and the rest is grey. Each state
    /// machine is a box with its transitions dashed, and the one under way in orange.
    pub fn to_graphviz(&self) -> String {
        Drawing { graph: self, weights: self.shares() }.to_string()
    }
}

struct Drawing<'a> {
    graph: &'a Graph,
    weights: HashMap<AnyHandle, f32>,
}

impl Display for Drawing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "digraph {{\n  rankdir=BT;")?;
        writeln!(
            out,
            r#"  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11];"#
        )?;
        writeln!(out, "  edge [fontname=Helvetica, fontsize=10];")?;
        let mut handles: Vec<_> = self.graph.handles().collect();
        handles.sort_by_key(|&handle| self.graph.serial(handle));
        handles.into_iter().try_for_each(|handle| self.controller(handle, out))?;
        writeln!(out, "}}")
    }
}

impl Drawing<'_> {
    fn controller(&self, handle: AnyHandle, out: &mut Formatter<'_>) -> fmt::Result {
        let (node, weight) = (&self.graph.nodes()[handle.key], self.weights.get(&handle).copied());
        let (id, report) = (node.info.serial, self.graph.report_on(handle, 0, weight.unwrap_or_default()));
        let bindings = self.graph.bindings(handle).map(|(name, port)| format!("{port:?} ← {name}"));
        let lines = [report.title()].into_iter().chain(bindings).chain(report.details());
        writeln!(out, "  n{id} [label={}, {}];", label(lines), style(weight))?;

        let machine =
            if let AnyController::StateMachine(machine) = &node.controller { Some(&*machine.0) } else { None };
        machine.iter().try_for_each(|run| draw_machine(node, run, weight, out))?;
        for (input, &key) in node.inputs.iter().enumerate() {
            let (from, share) = (self.graph.nodes()[key].info.serial, weight.and(node.input_weight(input)));
            let to = if machine.is_some() { format!("n{id}s{input}") } else { format!("n{id}") };
            let label = label(share.filter(|_| node.inputs.len() > 1).map(|share| format!(" {share:.2}")));
            writeln!(out, "  n{from} -> {to} [label={label}, {}];", edge_style(weight, share))?;
        }
        Ok(())
    }
}

fn draw_machine(node: &Node, run: &Run, weight: Option<f32>, out: &mut Formatter<'_>) -> fmt::Result {
    let (id, machine) = (node.info.serial, &run.machine);
    writeln!(out, "  subgraph cluster{id} {{\n    style=rounded; color=\"#bbbbbb\"; n{id};")?;
    for (input, state) in machine.states.iter().enumerate() {
        let share = weight.and(node.input_weight(input));
        let roles = [(input == 0).then_some("(entry)"), state.is_exit.then_some("(exit)")];
        let name = label([&*state.name].into_iter().chain(roles.into_iter().flatten()));
        writeln!(out, "    n{id}s{input} [shape=ellipse, label={name}, {}];", edge_style(weight, share))?;
        if share.is_some() || input == run.state() {
            writeln!(out, "    n{id}s{input} -> n{id} [{}];", edge_style(weight, share))?;
        }
    }
    if !machine.from_any.is_empty() {
        writeln!(out, "    n{id}any [shape=plaintext, label=\"any state\"];")?;
    }
    for (number, edge) in machine.edges.iter().enumerate() {
        let transition = machine.transition(number);
        let from = edge.from.map_or("any".into(), |state| format!("s{state}"));
        let is_under_way = weight.is_some() && run.transition().is_some_and(|it| std::ptr::eq(it, transition));
        let style = if is_under_way { UNDER_WAY } else { TRANSITION };
        writeln!(out, "    n{id}{from} -> n{id}s{} [label={}, {style}];", edge.to, label(terms(transition)))?;
    }
    writeln!(out, "  }}")
}

fn terms(Transition { conditions, exit_time, priority, handover, .. }: &Transition) -> impl Iterator<Item = String> {
    let wait = exit_time.map(|exit| match exit {
        ExitTime::Fraction(fraction) => format!("after {:.0}%", fraction * 100.0),
        ExitTime::Seconds(seconds) => format!("after {seconds} s"),
    });
    let handover = match handover {
        Handover::Cut => "cut".into(),
        Handover::Fade(seconds) => format!("fade {seconds} s"),
        Handover::Inertialize(seconds) => format!("inertialize {seconds} s"),
    };
    let priority = (*priority != 0).then(|| format!("priority {priority}"));
    conditions.iter().map(ToString::to_string).chain(wait).chain(priority).chain([handover])
}

fn style(weight: Option<f32>) -> &'static str {
    weight.map_or(IDLE, |weight| if weight > 0.0 { ACTIVE } else { RUNNING })
}

fn edge_style(weight: Option<f32>, share: Option<f32>) -> &'static str {
    style(weight.zip(share).map(|(weight, share)| weight * share))
}

/// A quoted string that Graphviz shows as these very lines. It would otherwise obey `\N` and `&amp;`.
fn label(lines: impl IntoIterator<Item = impl Display>) -> String {
    let quoted = |(number, line): (usize, _)| {
        let mut line = if number < MOST_LINES { Plain(line).to_string() } else { "…".into() };
        if let Some((end, _)) = line.char_indices().nth(LONGEST_LINE) {
            line.replace_range(end.., "…");
        }
        line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.into_iter().enumerate().take(MOST_LINES + 1).map(quoted).collect::<Vec<_>>().join(r"\n"))
}
