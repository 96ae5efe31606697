//! Makes the same edits to a graph and to a naive model of one, and panics where they differ.
//!
//! Where the model cannot follow time, the graph is held to its `invariants` instead.
//!
//! The property tests and the `rewiring` fuzz target both drive this.

/// The parts of a controller whose kind follows from its handle's type.
macro_rules! open {
    ($node:expr, $kind:pat) => {
        let $kind = &mut $node.kind else { unreachable!("the handle is typed") };
    };
}

mod assets;
mod changes;
mod checks;
mod controls;
mod directed;
mod edit;
mod invariants;
mod layers;
mod ledger;
mod model;
mod pair;
mod parameters;
#[cfg(test)]
mod soak;
mod stepping;

use anim_graph::*;
use assets::STOCK;
use edit::{Command, Control, Copying, Directed, Ending, LayerSpec, Number, Rewire, Rules, Spec, Way};
pub(crate) use edit::{Edit, Scope, Seconds};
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

/// Beside those, and not running: a held curve on IK on an override on averaged layers, which a parameter weighs.
const SPARES: [Edit; 9] = [
    Edit::Add(Spec::Clip(8, Ending(2))),
    Edit::Add(Spec::Timeline(Ending(1))),
    Edit::Add(Spec::Layers(7, AVERAGED, Some(LayerSpec { input: 1, ..AVERAGED }))),
    Edit::Add(Spec::Override(9, 0)),
    Edit::Add(Spec::Solver(10, 0)),
    Edit::Add(Spec::Curves(11, 0)),
    Edit::Control(0, Control::Curve(Some(Number(8)))),
    Edit::Control(9, Control::Bind(0, 1)),
    Edit::Control(0, Control::Parameter(0, Number(0))),
];
const AVERAGED: LayerSpec = LayerSpec { input: 8, weight: Number(5), mask: None, mode: 1 };

const RULES: Rules = Rules {
    ways: [Way(1, Number(4), 2), Way(2, Number(0), 0)],
    exit_time: 3,
    interruption: 0,
    has_exit: true,
    is_restless: false,
};

/// On top of those: a machine whose states are a fade, a selector, and a machine with a blend space in it.
const DIRECTED_START: [Edit; 11] = [
    Edit::Add(Spec::Loop(5)),
    Edit::Add(Spec::Loop(9)),
    Edit::Add(Spec::Loop(8)),
    Edit::Add(Spec::Timeline(Ending(0))),
    Edit::Add(Spec::Directed(Directed::Fade(0))),
    Edit::Add(Spec::Directed(Directed::Line([0, 13, 14]))),
    Edit::Add(Spec::Directed(Directed::Selector([1, 15, 17]))),
    Edit::Add(Spec::Directed(Directed::Machine([18, 15, 16], RULES))),
    Edit::Add(Spec::Directed(Directed::Machine([17, 19, 20], RULES))),
    Edit::Rewire(Rewire::Redirect(0, 21)),
    Edit::Command(0, Command::FadeTo(0)),
];

#[derive(Default)]
pub(crate) struct Machine {
    scope: Scope,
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

/// The graph after saving and loading, if it can be saved.
fn reloaded(graph: &Graph) -> Option<Graph> {
    let bytes = postcard::to_allocvec(graph).ok()?;
    let loaded = Graph::load(&mut postcard::Deserializer::from_bytes(&bytes), &STOCK.assets).unwrap();
    assert_eq!(loaded.state_hash(), graph.state_hash());
    Some(loaded)
}

fn bits(matrices: &[JointMatrix]) -> Vec<u32> {
    let entries = matrices.iter().flat_map(|matrix| matrix.0.as_flattened());
    entries.map(|&entry| if entry.is_nan() { f32::NAN } else { entry }.to_bits()).collect()
}

impl Machine {
    /// A small character, once `edits` have been made to it and each of its controllers has been checked.
    pub(crate) fn after(scope: Scope, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut machine = Self { scope, ..Self::default() };
        // The first graph is thrown away, which leaves foreign handles with the same keys as the second's.
        for _ in 0..2 {
            (machine.graph, machine.model) = Default::default();
            parameters::add_to(&mut machine.graph);
            START.into_iter().for_each(|spec| machine.apply(Edit::Add(spec)));
        }
        SPARES.into_iter().for_each(|edit| machine.apply(edit));
        if scope != Scope::Modelled {
            DIRECTED_START.into_iter().for_each(|edit| machine.apply(edit));
            assert_eq!(machine.graph.weights().len(), 6, "the machine is not wired in");
        }
        machine.apply(Edit::Copy(Copying::Snapshot));
        edits.into_iter().for_each(|edit| machine.apply(edit));
        machine.check_each_controller();
        machine
    }

    fn check_each_controller(&mut self) {
        let Self { graph, model, handles, evaluator, scope, .. } = self;
        let pair = Pair { graph, model, handles, scope: *scope };
        pair.model.nodes.keys().for_each(|&id| pair.query(evaluator, id));
        if pair.scope != Scope::Modelled {
            pair.assert_ranges_end();
        }
    }

    pub(crate) fn apply(&mut self, edit: Edit) {
        let Self { graph, model, handles, evaluator, .. } = self;
        let mut pair = Pair { graph, model, handles, scope: self.scope };
        match edit {
            Edit::Add(spec) => pair.build(spec, None),
            Edit::Rewire(rewire) => _ = pair.rewire(rewire),
            Edit::Set(pick, setting) => _ = pair.set(pick, setting),
            Edit::Control(pick, control) => _ = pair.control(pick, control),
            Edit::Command(pick, command) => _ = pair.command(pick, command),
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
        self.pair().assert_same_state();
        self.check_palettes();
    }

    fn pair(&mut self) -> Pair<'_> {
        Pair { graph: &mut self.graph, model: &mut self.model, handles: &mut self.handles, scope: self.scope }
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
                let loaded = reloaded(graph);
                assert_eq!(
                    loaded.is_none(),
                    model.nodes.values().any(|node| matches!(node.kind, Kind::Custom | Kind::Watcher))
                );
                loaded.into_iter().for_each(|loaded| *graph = loaded);
            }
        }
    }

    fn palettes(&mut self) -> Vec<u32> {
        let mut palettes = vec![JointMatrix::IDENTITY; self.graph.palette_len()];
        self.evaluator.palettes(&self.graph, &mut palettes);
        bits(&palettes)
    }

    /// All the skins from one plan must match each from a plan of its own, and a clean graph must not have changed.
    fn check_palettes(&mut self) {
        let (palettes, mut apart) = (self.palettes(), Vec::new());
        for &id in &self.model.outputs {
            let Kind::Skin(skin) = &self.model.nodes[&id].kind else { continue };
            let (skeleton, pose) = (skin.skeleton(), self.evaluator.pose(&self.graph, self.handles[id].0).unwrap());
            let mut models = Vec::new();
            for joint in skeleton.joints() {
                let parent = skeleton.parent(joint).map_or(JointMatrix::IDENTITY, |parent| models[parent.index()]);
                models.push(parent * pose.local(joint).to_matrix());
            }
            let slots =
                skin.joints().iter().zip(skin.inverse_binds()).map(|(joint, &bind)| models[joint.index()] * bind);
            apart.extend(slots.map(|matrix| if matrix.is_finite() { matrix } else { JointMatrix([[0.0; 4]; 3]) }));
        }
        assert!(palettes == bits(&apart), "the palettes differ from the poses");
        assert!(self.graph.is_dirty() || palettes == self.kept_palettes, "the graph changed, and is not dirty");
        self.kept_palettes = palettes;
        self.graph.mark_clean();
    }
}
