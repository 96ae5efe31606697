//! Parameters, each held as a number, and the settings that they are bound to.

use anim_graph::Port;

use super::{Id, Kind, Naive, Refusal, clamped};

/// A float, a bool, an integer and a trigger.
pub(crate) const PARAMETERS: [&str; 4] = ["speed", "flag", "count", "go"];

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub(crate) parameter: usize,
    pub(crate) id: Id,
    pub(crate) port: Port,
}

impl Naive {
    pub(crate) fn set_parameter(&mut self, parameter: usize, value: f32) {
        if std::mem::replace(&mut self.values[parameter], value) != value {
            for Binding { id, port, .. } in self.bindings.clone().into_iter().filter(|it| it.parameter == parameter) {
                _ = self.set_port(id, port, value);
            }
        }
    }

    pub(crate) fn bind(&mut self, binding @ Binding { parameter, id, port }: Binding) -> Result<(), Refusal> {
        self.set_port(id, port, self.values[parameter])?;
        self.unbind(id, port);
        self.bindings.push(binding);
        Ok(())
    }

    pub(crate) fn unbind(&mut self, id: Id, port: Port) {
        self.bindings.retain(|it| (it.id, it.port) != (id, port));
    }

    pub(crate) fn set_port(&mut self, id: Id, port: Port, value: f32) -> Result<(), Refusal> {
        if port == Port::Rate {
            return self.change_clocks(id, |node| node.clock().rate = value.clamp(-1e6, 1e6));
        }
        let (node, finite) = (self.node(id)?, if value.is_finite() { value } else { 0.0 });
        match (&mut node.kind, port) {
            (Kind::Player(player), Port::Position) => player.hold(value),
            (Kind::Blend(share), Port::Delta) | (Kind::Solver { weight: share, .. }, Port::Weight) => {
                *share = clamped(value, 1.0);
            }
            (Kind::Override(overrides), Port::Weight) => overrides.weight = clamped(value, 1.0),
            (Kind::Layers(layers), Port::Layer(layer)) => {
                layers.get_mut(layer).ok_or(Refusal::Other)?.weight = clamped(value, 16.0);
            }
            (Kind::Space(_, position), Port::X) => position.x = finite,
            (Kind::Space(_, position), Port::Y) => position.y = finite,
            (Kind::Selector(choice), Port::Choice) => *choice = (value as usize).min(node.inputs.len() - 1),
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }
}
