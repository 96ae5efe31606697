//! Graphs of the built-in character, like those that games and the benchmarks run.

use std::sync::{Arc, LazyLock};

use anim_graph::*;

use crate::support::{Player, looping};

pub(crate) static MODEL: LazyLock<Model> = LazyLock::new(mannequin);
/// A walk with footsteps and a range.
pub(crate) static WALK: LazyLock<Arc<Clip>> = LazyLock::new(|| {
    let markers = [Marker::instant("left", 0.0), Marker::instant("right", 0.5), Marker::range("swing", 0.1, 0.4)];
    MODEL.clip("Walk").unwrap().with_markers(markers.map(Result::unwrap)).unwrap()
});
pub(crate) static FIDGET: LazyLock<Arc<Clip>> = LazyLock::new(|| MODEL.clip("Idle").unwrap().additive().unwrap());
pub(crate) static UPPER: LazyLock<Arc<Mask>> =
    LazyLock::new(|| Mask::from_pattern(MODEL.skeleton(), "*chest").unwrap());

pub(crate) const FRAME: f32 = 1.0 / 60.0;

pub(crate) fn skin() -> &'static Arc<Skin> {
    &MODEL.skins()[0]
}

/// A second skin on the same skeleton, of two joints.
pub(crate) fn gloves() -> Arc<Skin> {
    let slots = ["hand.R", "hand.L"].map(|name| (MODEL.joint(name).unwrap(), JointMatrix::IDENTITY));
    Skin::new(MODEL.skeleton(), slots).unwrap()
}

/// One clip and a skin.
pub(crate) fn play() -> (Graph, Player, Handle<SkinController>) {
    let mut graph = Graph::new();
    let walk = looping(&mut graph, &WALK);
    let output = graph.add(SkinController::new(walk, skin())).unwrap();
    (graph, walk, output)
}

/// A blend of a walk and a run, under a masked wave and an additive fidget.
#[derive(Clone)]
pub(crate) struct Layered {
    pub(crate) graph: Graph,
    pub(crate) walk: Player,
    pub(crate) run: Player,
    pub(crate) gait: Handle<BlendController>,
    pub(crate) layers: Handle<LayerController>,
    pub(crate) output: Handle<SkinController>,
}

pub(crate) fn layered() -> Layered {
    let mut graph = Graph::new();
    let clips = [&WALK, MODEL.clip("Run").unwrap(), MODEL.clip("Wave").unwrap(), &FIDGET];
    let [walk, run, wave, fidget] = clips.map(|clip| looping(&mut graph, clip));
    let gait = graph.add(BlendController::new([walk, run])).unwrap();
    graph[gait].set_delta(0.3);
    let layers = [Layer::over(wave).masked(&UPPER), Layer::additive(fidget).weighted(0.5)];
    let layers = graph.add(LayerController::new(gait, layers)).unwrap();
    let output = graph.add(SkinController::new(layers, skin())).unwrap();
    Layered { graph, walk, run, gait, layers, output }
}

/// A copy of `graph` at a phase that depends on `number`.
pub(crate) fn staggered(graph: &Graph, number: usize) -> Graph {
    let mut graph = graph.clone();
    graph.advance((number * 37 % 101) as f32 / 101.0).unwrap();
    graph
}

pub(crate) fn crowd_of(graph: &Graph, count: usize) -> (Crowd, Vec<CharacterId>) {
    let mut crowd = Crowd::new();
    let ids = (0..count).map(|number| crowd.spawn(staggered(graph, number))).collect();
    (crowd, ids)
}

pub(crate) fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}
