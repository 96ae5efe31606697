//! How far each parameter's slider goes. A graph does not say, but its uses of the parameter do.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anim_graph::*;

/// For each parameter, in order, the range that takes in its value and all that the graph does with it.
pub(super) fn of(graph: &Graph) -> Vec<RangeInclusive<f32>> {
    let mut uses: HashMap<&str, Vec<f32>> = HashMap::new();
    for handle in graph.handles() {
        for (name, port) in graph.bindings(handle) {
            uses.entry(name).or_default().extend(port_values(graph, handle, port));
        }
        let machine = graph.downcast::<StateMachineController>(handle).ok();
        let transitions = machine.into_iter().flat_map(|machine| &graph[machine].machine().raw().transitions);
        for condition in transitions.flat_map(|transition| &transition.conditions) {
            let values = match *condition {
                Condition::Above(_, limit) | Condition::Below(_, limit) if limit == 0.0 => [-1.0, 1.0],
                Condition::Above(_, limit) | Condition::Below(_, limit) => [0.0, 2.0 * limit],
                Condition::Equal(_, value) | Condition::NotEqual(_, value) => [0.0, value as f32],
                _ => continue,
            };
            uses.entry(condition.parameter()).or_default().extend(values);
        }
    }
    let range = |(name, value): (&str, Value)| {
        let (values, own) = (uses.get(name).map_or(&[0.0, 1.0][..], Vec::as_slice), value.number() as f32);
        let (low, high) = values.iter().fold((own, own), |(low, high), &value| (low.min(value), high.max(value)));
        low..=if high > low { high } else { low + 1.0 }
    };
    graph.parameters().map(range).collect()
}

fn port_values(graph: &Graph, handle: AnyHandle, port: Port) -> Vec<f32> {
    match (port, graph.downcast::<BlendSpaceController>(handle)) {
        (Port::X, Ok(blend)) => graph[blend].space().points().iter().map(|point| point.x).collect(),
        (Port::Y, Ok(blend)) => graph[blend].space().points().iter().map(|point| point.y).collect(),
        (Port::Choice, _) => vec![0.0, graph.inputs(handle).map_or(0.0, |inputs| inputs.len() as f32 - 1.0)],
        (Port::Rate, _) => vec![0.0, 2.0],
        _ => vec![0.0, 1.0],
    }
}
