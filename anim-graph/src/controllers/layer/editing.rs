//! Changes to a [`LayerController`]'s layers. The clocks beneath them go on as they were.

use std::sync::Arc;

use anim_core::Mask;

use crate::{AnyHandle, Graph, GraphError, Handle, Layer, LayerController, Port, Unwired, WiringError};

fn check(layer: usize, count: usize) -> Result<usize, WiringError> {
    if layer < count { Ok(layer) } else { Err(WiringError::UnknownLayer { layer, count }) }
}

impl Graph {
    /// Puts a layer on top, and gives its number.
    #[doc(alias("addLayer", "add-layer", "createChannel"))]
    pub fn add_layer(&mut self, handle: Handle<LayerController>, layer: Layer) -> Result<usize, GraphError> {
        let place = self.get(handle)?.layer_count();
        self.insert_layer(handle, place, layer).map(|()| place)
    }

    /// Puts a layer in as number `place`, beneath the one that had that number.
    pub fn insert_layer(
        &mut self,
        handle: Handle<LayerController>,
        place: usize,
        layer: Layer,
    ) -> Result<(), GraphError> {
        self.edit(handle, |Unwired { controller, inputs, .. }| {
            if place != controller.layers.len() {
                check(place, controller.layers.len())?;
            }
            controller.layers.insert(place, layer.settings);
            inputs.insert(place + 1, layer.input);
            Ok(())
        })?;
        self.renumber_layers(handle.any(), |other| Some(other + usize::from(other >= place)));
        Ok(())
    }

    /// Takes a layer out, and gives its input, which stays in the graph.
    #[doc(alias("removeLayer", "remove-layer"))]
    pub fn remove_layer(&mut self, handle: Handle<LayerController>, layer: usize) -> Result<AnyHandle, GraphError> {
        let mut removed = handle.any();
        self.edit(handle, |Unwired { controller, inputs, .. }| {
            controller.layers.remove(check(layer, controller.layers.len())?);
            removed = inputs.remove(layer + 1);
            Ok(())
        })?;
        self.renumber_layers(handle.any(), |other| (other != layer).then(|| other - usize::from(other > layer)));
        Ok(removed)
    }

    /// Takes every layer out. Their inputs stay in the graph.
    pub fn clear_layers(&mut self, handle: Handle<LayerController>) -> Result<(), GraphError> {
        self.edit(handle, |Unwired { controller, inputs, .. }| {
            controller.layers.clear();
            inputs.truncate(1);
            Ok(())
        })?;
        self.renumber_layers(handle.any(), |_| None);
        Ok(())
    }

    /// Moves layer number `from`, so that it becomes number `to`.
    pub fn move_layer(&mut self, handle: Handle<LayerController>, from: usize, to: usize) -> Result<(), GraphError> {
        self.edit(handle, |Unwired { controller, inputs, .. }| {
            check(from.max(to), controller.layers.len())?;
            let (settings, input) = (controller.layers.remove(from), inputs.remove(from + 1));
            controller.layers.insert(to, settings);
            inputs.insert(to + 1, input);
            Ok(())
        })?;
        self.renumber_layers(handle.any(), |other| {
            let closed_up = other - usize::from(other > from);
            Some(if other == from { to } else { closed_up + usize::from(closed_up >= to) })
        });
        Ok(())
    }

    /// A parameter stays bound to its layer, whatever its number becomes.
    pub(crate) fn renumber_layers(&mut self, handle: AnyHandle, number: impl Fn(usize) -> Option<usize>) {
        self.rebind(
            handle,
            |port| {
                if let Port::Layer(layer) = port { number(layer).map(Port::Layer) } else { Some(port) }
            },
        );
    }

    /// Gives a layer another mask, or none.
    pub fn set_layer_mask(
        &mut self,
        handle: Handle<LayerController>,
        layer: usize,
        mask: Option<&Arc<Mask>>,
    ) -> Result<(), GraphError> {
        self.edit(handle, |Unwired { controller: LayerController { layers }, .. }| {
            check(layer, layers.len()).map(|layer| layers[layer].mask = mask.cloned())
        })
    }
}
