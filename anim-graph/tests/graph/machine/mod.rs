//! Makes the same edits to a graph and to a naive model of one, and panics where they differ.
//!
//! The property tests and the `rewiring` fuzz target both drive this.

mod assets;
mod changes;
mod checks;
mod edit;
mod model;
mod pair;
mod stepping;

use anim_graph::*;
use assets::STOCK;
use edit::{Copying, LayerSpec, Number, Spec};
pub(crate) use edit::{Edit, Seconds};
use model::{Kind, Naive, Refusal, require};
use pair::{Handles, Pair};

/// Three clips, one of them additive, through a blend, a reference and a layer to a skin.
const START: [Spec; 7] = [
    Spec::Loop(0),
    Spec::Loop(1),
    Spec::Loop(2),
    Spec::Blend(0, Some(1), None, Number(0)),
    Spec::Reference(3),
    Spec::Layers(4, LayerSpec { input: 2, weight: Number(0), mask: None, mode: 0 }, None),
    Spec::Skin(5, 0),
];

#[derive(Default)]
pub(crate) struct Machine {
    pub(crate) graph: Graph,
    model: Naive,
    snapshot: (Graph, Naive),
    handles: Handles,
    evaluator: Evaluator,
    /// As an owner would keep them: evaluated again only when the graph says that it is dirty.
    kept_palettes: Vec<u32>,
}

fn ticks(seconds: Seconds) -> Result<i64, Refusal> {
    require(seconds.get().abs() <= 2e9).map(|()| (seconds.get() * 705_600_000.0).round() as i64)
}

impl Machine {
    /// A small character, once `edits` have been made to it and each of its controllers has been checked.
    pub(crate) fn after(edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut machine = Self::default();
        // The first graph is thrown away, which leaves foreign handles with the same keys as the second's.
        for _ in 0..2 {
            (machine.graph, machine.model) = Default::default();
            START.into_iter().for_each(|spec| machine.apply(Edit::Add(spec)));
        }
        machine.apply(Edit::Copy(Copying::Snapshot));
        edits.into_iter().for_each(|edit| machine.apply(edit));
        let Self { graph, model, handles, evaluator, .. } = &mut machine;
        let pair = Pair { graph, model, handles };
        pair.model.nodes.keys().for_each(|&id| pair.query(evaluator, id));
        machine
    }

    pub(crate) fn apply(&mut self, edit: Edit) {
        let Self { graph, model, handles, evaluator, .. } = self;
        let mut pair = Pair { graph, model, handles };
        match edit {
            Edit::Add(spec) => pair.build(spec, None),
            Edit::Rewire(rewire) => _ = pair.rewire(rewire),
            Edit::Set(pick, setting) => _ = pair.set(pick, setting),
            Edit::Advance(seconds) => pair.advance(None, seconds),
            Edit::Frames(number) => {
                for _ in 0..=number % 4 {
                    self.apply(Edit::Advance(Seconds(180 + number / 64)));
                }
            }
            Edit::AddTime(pick, seconds) => pair.advance(Some(pick), seconds),
            Edit::AdvanceWith(seconds, reaction) => pair.advance_with(seconds, reaction),
            Edit::Query(pick) => pair.query(evaluator, pair.any(pick).0),
            Edit::Copy(copying) => self.copy(copying),
        }
        Pair { graph: &mut self.graph, model: &mut self.model, handles: &mut self.handles }.assert_same_state();
        self.check_palettes();
    }

    fn copy(&mut self, copying: Copying) {
        let Self { graph, model, snapshot, .. } = self;
        match copying {
            Copying::Snapshot => *snapshot = (graph.clone(), model.clone()),
            Copying::Restore => {
                graph.clone_from(&snapshot.0);
                model.clone_from(&snapshot.1);
                assert_eq!(graph.state_hash(), snapshot.0.state_hash());
            }
            Copying::Swap => {
                let next = snapshot.clone();
                *snapshot = (std::mem::take(graph), std::mem::take(model));
                (*graph, *model) = next;
            }
            Copying::SaveAndLoad => {
                let saved = postcard::to_allocvec(graph);
                assert_eq!(saved.is_err(), model.nodes.values().any(|node| matches!(node.kind, Kind::Custom)));
                let Ok(bytes) = saved else { return };
                let loaded = Graph::load(&mut postcard::Deserializer::from_bytes(&bytes), &STOCK.assets).unwrap();
                assert_eq!(loaded.state_hash(), graph.state_hash());
                *graph = loaded;
            }
        }
    }

    /// All the skins from one plan must match each from a plan of its own, and a clean graph must not have changed.
    fn check_palettes(&mut self) {
        let mut palettes = vec![JointMatrix::IDENTITY; self.graph.palette_len()];
        self.evaluator.palettes(&self.graph, &mut palettes);
        let mut apart = Vec::new();
        for &id in &self.model.outputs {
            let Kind::Skin(skin) = &self.model.nodes[&id].kind else { continue };
            let models = skin.skeleton().model_matrices(self.evaluator.pose(&self.graph, self.handles[id].0).unwrap());
            apart.extend(
                skin.joints().iter().zip(skin.inverse_binds()).map(|(joint, &bind)| models[joint.index()] * bind),
            );
        }
        let bits = |matrices: &[JointMatrix]| -> Vec<u32> {
            let entries = matrices.iter().flat_map(|matrix| matrix.0.as_flattened());
            entries.map(|&entry| if entry.is_nan() { f32::NAN } else { entry }.to_bits()).collect()
        };
        assert!(bits(&palettes) == bits(&apart), "the palettes differ from the poses");
        assert!(self.graph.is_dirty() || bits(&palettes) == self.kept_palettes, "the graph changed, and is not dirty");
        self.kept_palettes = bits(&palettes);
        self.graph.mark_clean();
    }
}
