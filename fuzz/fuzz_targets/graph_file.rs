//! Any text is refused in one line, or gives a graph that runs, and that can be reloaded from and into.
#![no_main]

use std::sync::LazyLock;

use anim_graph::{Evaluator, Graph, GraphFile, JointMatrix, Model, Trigger, Value};

static MODEL: LazyLock<Model> = LazyLock::new(anim_graph::mannequin);

fn play(graph: &mut Graph, random: &mut fastrand::Rng) {
    let parameters: Vec<_> = graph.parameters().map(|(name, value)| (name.to_owned(), value)).collect();
    let (mut evaluator, mut palettes) = (Evaluator::new(), vec![JointMatrix::IDENTITY; graph.palette_len()]);
    for step in [0.0, 0.4, 1.1, 0.02] {
        for (name, value) in &parameters {
            let value = match value {
                _ if random.bool() => continue,
                Value::Float(_) => Value::Float(random.f32() * 4.0 - 1.0),
                Value::Bool(_) => Value::Bool(random.bool()),
                Value::Integer(_) => Value::Integer(random.i32(-1..4)),
                Value::Trigger(_) => Trigger::Set.into(),
            };
            graph.set_named(name, value).unwrap();
        }
        graph.advance(step).unwrap();
        evaluator.palettes(graph, &mut palettes);
    }
    assert!(!graph.report().to_string().is_empty());
    assert!(graph.to_graphviz().starts_with("digraph"));
}

// Each part after a `#next` is the next version of the file.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut file = GraphFile::new("(output: Pose)", &MODEL).unwrap();
    let (mut graph, mut random) = (file.graph().clone(), fastrand::Rng::with_seed(text.len() as u64));
    for version in text.split("#next").take(3) {
        if let Err(error) = file.reload(version, &MODEL) {
            assert_eq!(error.to_string().lines().count(), 1, "{error}");
            assert!(error.line <= version.split('\n').count(), "{error}");
            continue;
        }
        file.update(&mut graph);
        play(&mut graph, &mut random);
        let before = graph.state_hash();
        file.update(&mut graph);
        assert_eq!(graph.state_hash(), before, "an update to the same version changed the graph");
    }
});
