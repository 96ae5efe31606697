//! Allocations, snapshots and saves.

use std::sync::LazyLock;

use allocation_counter::measure;

use super::*;
use crate::workloads::*;

static SHOW: LazyLock<Arc<Timeline>> = LazyLock::new(|| {
    let walk = TimelineTrack::new(&WALK).until(3.0, Playback::PingPong).weighted(track(&[(0.0, 1.0), (3.0, 0.0)]));
    Timeline::new([walk, TimelineTrack::new(&FIDGET).at_rate(2.0)]).unwrap()
});

/// A node with every kind of layer, an override, a curve and gloves, in the middle of two fades.
fn busy() -> Outcome<SkinnedNode> {
    let mut node = SkinnedNode::from_model(&MODEL)?;
    node.play(&*WALK).and(node.add_layer("Idle")).and(node.add_layer_over("Wave", "*chest"))?;
    let beneath = node.graph().inputs(node.output())?.next().unwrap();
    let graph = node.graph_mut();
    let (layers, show) = (graph.downcast(beneath)?, graph.add(TimelineController::new(&SHOW, Playback::Loop))?);
    let run = graph.add(InterpolatorController::new(MODEL.clip("Run")?, Playback::PingPong))?;
    graph.add_layer(layers, Layer::averaged(show).masked(&UPPER).weighted(0.5))?;
    graph.add_layer(layers, Layer::in_model_space(run).weighted(0.25))?;
    let look = Override::new(Space::World, at(0.0, 1.6, 0.0)).without_children().weighted(0.5);
    node.overrides_mut()?.set(MODEL.joint("neck")?, look)?;
    node.set_curve("breath", 0.5).and(node.wear(&gloves()))?;
    for name in ["Run", "Idle"] {
        node.fade_with(name, over(2.0))?;
        node.advance(0.15)?;
    }
    Ok(node)
}

#[test]
fn frames_allocate_nothing_even_with_requests_in_them() -> Outcome {
    let (mut node, neck, gloves) = (busy()?, MODEL.joint("neck")?, gloves());
    let mut frames = || {
        for frame in 0..600 {
            node.fade_to(["Walk", "Run", "Idle"][if frame < 300 { frame % 3 } else { frame / 50 % 3 }]).unwrap();
            node.set_curve("breath", frame as f32).and(node.set_layer_weight("Wave", 0.5)).unwrap();
            node.overrides_mut().unwrap().set(neck, Override::new(Space::Model, at(0.0, 1.5, 0.0))).unwrap();
            node.advance(FRAME).unwrap();
            node.palette_for(&gloves).map(drop).and(node.bounds()).unwrap();
            node.all_skins();
        }
    };
    (0..2).for_each(|_| frames());
    assert_eq!(measure(frames).count_total, 0);
    Ok(())
}

#[test]
fn even_the_first_fade_allocates_nothing() -> Outcome {
    let (mut graph, fader) = abc();
    let fade = || {
        graph[fader].fade_to("B").unwrap();
        (0..30).for_each(|_| _ = graph.advance(FRAME).unwrap());
    };
    assert_eq!(measure(fade).count_total, 0);
    Ok(())
}

#[test]
fn a_restore_in_mid_fade_allocates_nothing_and_replays_to_the_bit() -> Outcome {
    let mut node = busy()?;
    let snapshot = node.clone();
    let future = |node: &mut SkinnedNode| {
        let frame = |_| (words(node.advance(0.125).unwrap()), bits(node.all_skins().0), node.graph().state_hash());
        Vec::from_iter((0..30).map(frame))
    };
    let first = future(&mut node);
    node.overrides_mut()?.clear();
    node.release_curve("breath")?;
    assert_eq!(measure(|| node.clone_from(&snapshot)).count_total, 0);
    assert!(future(&mut node) == first);
    Ok(())
}

#[test]
fn many_clips_allocate_nothing_in_a_frame_or_a_restore() -> Outcome {
    let mut graph = Graph::new();
    let [base, others @ ..] = stills(&mut graph, [0.0; 12]);
    output(&mut graph, LayerController::new(base, others.map(|it| Layer::over(it).weighted(0.0))));
    let mut fresh = graph.clone();
    graph.advance(1.5)?;
    assert_eq!(measure(|| (0..120).for_each(|_| _ = graph.advance(FRAME).unwrap())).count_total, 0);
    assert_eq!(measure(|| fresh.clone_from(&graph)).count_total, 0);
    fresh.advance(0.25)?;
    assert!(others.iter().all(|&player| fresh[player].time() == ticks(0.75)));
    Ok(())
}

fn assets() -> Assets {
    let mut assets = Assets::new();
    assets.add_model(&MODEL).add(&WALK).add(&FIDGET).add(&UPPER).add(&SHOW).add(&gloves());
    assets
}

#[test]
fn p40_a_save_in_mid_fade_carries_on_to_the_bit() -> Outcome {
    let graph = busy()?.graph().clone();
    let (text, bytes) = (serde_json::to_string(&graph)?, postcard::to_allocvec(&graph)?);
    for mut loaded in [
        Graph::load(&mut serde_json::Deserializer::from_str(&text), &assets())?,
        Graph::load(&mut postcard::Deserializer::from_bytes(&bytes), &assets())?,
    ] {
        let mut graph = graph.clone();
        for _ in 0..30 {
            assert_eq!((loaded.state_hash(), bits(&palettes(&loaded))), (graph.state_hash(), bits(&palettes(&graph))));
            assert_eq!(loaded.advance(0.125)?, graph.advance(0.125)?);
        }
    }
    Ok(())
}

/// Where each number of a JSON value is.
fn numbers(value: &serde_json::Value, path: &str) -> Vec<String> {
    match value {
        serde_json::Value::Number(_) => vec![path.into()],
        serde_json::Value::Array(list) => {
            (0..).zip(list).flat_map(|(key, it)| numbers(it, &format!("{path}/{key}"))).collect()
        }
        serde_json::Value::Object(map) => {
            map.iter().flat_map(|(key, it)| numbers(it, &format!("{path}/{key}"))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn a_save_with_any_number_damaged_is_refused_or_runs() -> Outcome {
    let (saved, assets, mut counts) = (serde_json::to_value(busy()?.graph())?, assets(), [0, 0]);
    for path in numbers(&saved, "") {
        for number in [0, -1, 60_000, 4_000_000_000, i64::MAX] {
            let mut damaged = saved.clone();
            *damaged.pointer_mut(&path).unwrap() = number.into();
            let loaded = Graph::load(&damaged, &assets);
            counts[usize::from(loaded.is_ok())] += 1;
            let Ok(mut graph) = loaded else { continue };
            for seconds in [FRAME, 5.0] {
                assert!(graph.advance(seconds)?.len() < 100_000, "{path}");
                assert_eq!(palettes(&graph).len(), 24);
            }
        }
    }
    assert!(counts[0] > 50 && counts[1] > 50, "{counts:?}");
    Ok(())
}
