//! Graphs as text: files, their errors, reloading, reports and drawings.

mod errors;
mod loading;
mod reloading;
mod reports;

use std::sync::LazyLock;

use anim_graph::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

static MODEL: LazyLock<Model> = LazyLock::new(mannequin);
const CHARACTER: &str = include_str!("../../../examples/character.ron");
const EVERY_NODE: &str = include_str!("every_node.ron");

#[track_caller]
fn load(text: &str) -> GraphFile {
    GraphFile::new(text, &MODEL).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replace(from, to)
}

fn palettes(graph: &Graph) -> Vec<JointMatrix> {
    let mut palettes = vec![JointMatrix::IDENTITY; graph.palette_len()];
    Evaluator::new().palettes(graph, &mut palettes);
    palettes
}

fn controller<'a, C: Controller>(graph: &'a Graph, name: &str) -> &'a C {
    &graph[graph.find(name).unwrap()]
}

fn seconds(graph: &Graph, name: &str) -> f64 {
    graph.time(graph.find_any(name).unwrap()).unwrap().seconds()
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, margin: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= margin, "{found} is not {expected}");
}
