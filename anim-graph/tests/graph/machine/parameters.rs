//! Parameters and bindings, each for the graph and then for the model.

use anim_graph::*;

use super::assets::choose;
use super::edit::Pick;
use super::model::{Binding, Id, Kind, PARAMETERS, require};
use super::pair::Pair;

const TRIGGER: usize = 3;

pub(super) fn add_to(graph: &mut Graph) {
    let [speed, flag, count, go] = PARAMETERS;
    graph.add_parameter(speed, 0.0).unwrap();
    graph.add_parameter(flag, false).unwrap();
    graph.add_parameter(count, 0).unwrap();
    graph.add_parameter(go, Trigger::Clear).unwrap();
}

impl Pair<'_> {
    pub(super) fn set_parameter(&mut self, parameter: usize, number: f32) {
        let value = match parameter {
            0 => Value::Float(number),
            1 => Value::Bool(number > 0.5),
            2 => Value::Integer((number * 2.0) as i32),
            _ => Value::Trigger(if number > 0.5 { Trigger::Set } else { Trigger::Clear }),
        };
        let number = value.number() as f32;
        self.both(
            |graph| graph.set_named(PARAMETERS[parameter], value),
            |model| require(number.is_finite()).map(|()| model.set_parameter(parameter, number)),
        );
    }

    pub(super) fn bind(&mut self, pick: Pick, parameter: usize, port: Pick) {
        let (id, handle) = self.any(pick);
        let (name, port) = (PARAMETERS[parameter], self.port(id, port));
        self.both(
            |graph| match parameter {
                0 => graph.bind(graph.parameter::<f32>(name)?, handle, port),
                1 => graph.bind(graph.parameter::<bool>(name)?, handle, port),
                2 => graph.bind(graph.parameter::<i32>(name)?, handle, port),
                _ => graph.bind(graph.parameter::<Trigger>(name)?, handle, port),
            },
            |model| {
                model.node(id)?;
                require(parameter != TRIGGER).and_then(|()| model.bind(Binding { parameter, id, port }))
            },
        );
    }

    pub(super) fn unbind(&mut self, pick: Pick, port: Pick) {
        let (id, handle) = self.any(pick);
        let port = self.port(id, port);
        self.graph.unbind(handle, port);
        self.model.unbind(id, port);
    }

    /// Mostly one that the controller has.
    fn port(&self, id: Id, pick: Pick) -> Port {
        use Port::*;
        let ports: &[Port] = match self.model.nodes.get(&id).filter(|_| pick < 224).map(|node| &node.kind) {
            Some(Kind::Player(_)) => &[Rate, Rate, Position],
            Some(Kind::Blend(_)) => &[Delta],
            Some(Kind::Layers(_)) => &[Layer(0), Layer(1)],
            Some(Kind::Override(_) | Kind::Solver { .. }) => &[Weight],
            Some(Kind::Space(..)) => &[X, Y],
            Some(Kind::Selector(_)) => &[Choice],
            Some(_) => &[Rate],
            None => &[Rate, Position, Delta, X, Y, Choice, Layer(2), Weight, Custom(0)],
        };
        *choose(ports, pick)
    }

    pub(super) fn assert_same_parameters(&self) {
        // Machines clear the trigger.
        let values = self.graph.parameters().take(TRIGGER).map(|(_, value)| value.number() as f32);
        assert_eq!(values.collect::<Vec<_>>(), self.model.values[..TRIGGER]);
        for &id in self.model.nodes.keys() {
            let mut expected: Vec<_> = self.model.bindings.iter().filter(|it| it.id == id).collect();
            expected.sort_by_key(|it| it.parameter);
            let expected: Vec<_> = expected.iter().map(|it| (PARAMETERS[it.parameter], it.port)).collect();
            assert_eq!(self.graph.bindings(self.handles[id].0).collect::<Vec<_>>(), expected);
        }
    }
}
