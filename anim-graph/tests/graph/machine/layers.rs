//! Changes to a stack of layers, each for the graph and then for the model.

use anim_graph::*;

use super::assets::{STOCK, choose};
use super::edit::{Pick, Restack};
use super::model::{Id, Kind, Naive, Refusal, Stratum};
use super::pair::Pair;

/// A layer, its input, and the number that it had before the change.
type Stack = Vec<(Stratum, Id, Option<usize>)>;

impl Pair<'_> {
    pub(super) fn restack(&mut self, pick: Pick, restack: Restack) -> Option<()> {
        let (id, handle) = self.typed::<LayerController>(pick)?;
        let count = self.graph.get(handle).map_or(0, LayerController::layer_count);
        // Now and then, one too many.
        let number = |number: u8| usize::from(number) % (count + usize::from(number >= 192) * 2).max(1);
        match restack {
            Restack::Add(spec) | Restack::Insert(_, spec) => {
                let ((layer, stratum), input) = (self.layer(spec), self.any(spec.input).0);
                let place = if let Restack::Insert(place, _) = restack { Some(number(place)) } else { None };
                let real = |graph: &mut Graph| match place {
                    Some(place) => graph.insert_layer(handle, place, layer),
                    None => graph.add_layer(handle, layer).map(|place| assert_eq!(place, count)),
                };
                let place = place.unwrap_or(count);
                let insert = |stack: &mut Stack| (place <= count).then(|| stack.insert(place, (stratum, input, None)));
                self.both(real, |model| change(model, id, insert));
            }
            Restack::Remove(layer) => {
                let layer = number(layer);
                let remove = |stack: &mut Stack| (layer < count).then(|| _ = stack.remove(layer));
                self.both(|graph| graph.remove_layer(handle, layer).map(drop), |model| change(model, id, remove));
            }
            Restack::Move(from, to) => {
                let (from, to) = (number(from), number(to));
                let shift = |stack: &mut Stack| {
                    (from.max(to) < count).then(|| stack.remove(from)).map(|moved| stack.insert(to, moved))
                };
                self.both(|graph| graph.move_layer(handle, from, to), |model| change(model, id, shift));
            }
            Restack::Mask(layer, mask) => {
                let (layer, mask) = (number(layer), mask.map(|mask| choose(&STOCK.masks, mask)));
                let set = |stack: &mut Stack| stack.get_mut(layer).map(|(stratum, ..)| stratum.mask = mask.cloned());
                self.both(|graph| graph.set_layer_mask(handle, layer, mask), |model| change(model, id, set));
            }
            Restack::Clear => {
                let clear = |stack: &mut Stack| Some(()).map(|()| stack.clear());
                self.both(|graph| graph.clear_layers(handle), |model| change(model, id, clear));
            }
        }
        Some(())
    }
}

fn change(model: &mut Naive, id: Id, change: impl FnOnce(&mut Stack) -> Option<()>) -> Result<(), Refusal> {
    let mut stack = Stack::new();
    model.alter(id, |node| {
        open!(node, Kind::Layers(layers));
        let old = layers.drain(..).zip(node.inputs.drain(1..)).enumerate();
        stack.extend(old.map(|(number, (layer, input))| (layer, input, Some(number))));
        change(&mut stack)?;
        layers.extend(stack.iter().map(|(layer, ..)| layer.clone()));
        node.inputs.extend(stack.iter().map(|&(_, input, _)| input));
        Some(())
    })?;
    model.bindings.retain_mut(|binding| match &mut binding.port {
        Port::Layer(layer) if binding.id == id => {
            stack.iter().position(|&(.., old)| old == Some(*layer)).map(|new| *layer = new).is_some()
        }
        _ => true,
    });
    Ok(())
}
