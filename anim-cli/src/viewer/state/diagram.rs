//! A graph laid out in columns and rows, with poses flowing from left to right.

use std::collections::HashMap;

use anim_graph::*;

use super::actor::Actor;

/// The controllers beneath the one that is shown, and the wires between them.
#[derive(Default)]
pub(crate) struct Diagram {
    /// Each comes after its inputs.
    pub(crate) nodes: Vec<Node>,
    pub(crate) wires: Vec<Wire>,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    places: HashMap<AnyHandle, usize>,
}

pub(crate) struct Node {
    pub(crate) handle: AnyHandle,
    pub(crate) title: String,
    pub(crate) kind: &'static str,
    /// Counted from the right, where the output is.
    pub(crate) column: usize,
    pub(crate) row: f32,
}

/// From an input to its user, by their places among the nodes.
pub(crate) struct Wire {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Which of its user's inputs it is.
    input: usize,
    /// The state that it is, if its user is a state machine.
    pub(crate) state: Option<String>,
}

impl Diagram {
    pub(super) fn of(actor: &Actor) -> Result<Self, GraphError> {
        let mut diagram = Self::default();
        diagram.place(&actor.graph, actor.output)?;
        // Backwards, a node's column is settled before its own wires come.
        for wire in diagram.wires.iter().rev() {
            diagram.nodes[wire.from].column = diagram.nodes[wire.from].column.max(diagram.nodes[wire.to].column + 1);
        }
        diagram.columns = diagram.nodes.iter().map(|node| node.column + 1).max().unwrap_or_default();
        Ok(diagram)
    }

    /// Puts a node midway along the inputs that it is the first to use, or else on a row of its own.
    fn place(&mut self, graph: &Graph, handle: AnyHandle) -> Result<usize, GraphError> {
        let (mut inputs, mut own_rows) = (Vec::new(), Vec::new());
        for input in graph.inputs(handle)? {
            let shared = self.places.get(&input).copied();
            let place = shared.map_or_else(|| self.place(graph, input), Ok)?;
            own_rows.extend(shared.is_none().then_some(self.nodes[place].row));
            inputs.push(place);
        }
        let row = own_rows.first().zip(own_rows.last()).map_or(self.rows as f32, |(first, last)| 0.5 * (first + last));
        self.rows += usize::from(own_rows.is_empty());

        let (to, kind) = (self.nodes.len(), kind(graph, handle)?);
        let title = graph.name(handle)?.and_then(|name| name.rsplit('/').next()).unwrap_or(kind).into();
        self.nodes.push(Node { handle, title, kind, column: 0, row });
        self.places.insert(handle, to);
        let machine = graph.downcast::<StateMachineController>(handle).ok();
        let mut states = machine.into_iter().flat_map(|machine| &graph[machine].machine().raw().states).cloned();
        self.wires.extend(inputs.into_iter().enumerate().map(|(input, from)| Wire {
            from,
            to,
            input,
            state: states.next(),
        }));
        Ok(to)
    }

    /// What each node is doing, if it is running.
    pub(crate) fn activity<'a>(&self, graph: &'a Graph) -> Vec<Option<ControllerReport<'a>>> {
        let mut activity = vec![None; self.nodes.len()];
        for controller in graph.report().controllers {
            if let Some(&place) = self.places.get(&controller.handle) {
                activity[place] = Some(controller);
            }
        }
        activity
    }
}

impl Wire {
    /// How much of the output comes along it.
    pub(crate) fn weight(&self, activity: &[Option<ControllerReport<'_>>]) -> f32 {
        activity[self.to].as_ref().map_or(0.0, |user| user.weight * user.input_weights[self.input])
    }
}

/// As a graph file would say it.
fn kind(graph: &Graph, handle: AnyHandle) -> Result<&'static str, GraphError> {
    let kind = graph.kind(handle)?.trim_end_matches("Controller");
    Ok(match kind {
        "Interpolator" => "Clip",
        "Layer" => "Layers",
        kind => kind,
    })
}
