use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

#[test]
fn the_version_is_the_packages() {
    assert_eq!(VERSION, env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_graph_tells_its_kinds_names_inputs_and_outputs() -> Outcome {
    let Layered { mut graph, walk, run, gait, layers, output } = layered();
    let unnamed = graph.clone();
    graph.set_name(gait, "gait")?;
    assert_eq!([graph.name(gait)?, graph.name(walk)?, unnamed.name(gait)?], [Some("gait"), None, None]);
    assert_eq!([graph.kind(gait)?, graph.kind(output)?], ["BlendController", "SkinController"]);
    assert_eq!(graph.inputs(gait)?.collect::<Vec<_>>(), [walk, run]);
    assert_eq!((graph.handles().len(), graph.outputs().collect::<Vec<_>>()), (7, vec![output.any()]));
    assert_eq!(graph.downcast::<BlendController>(gait.any())?, gait);
    let kinds: Vec<_> = graph.inputs(layers)?.map(|input| graph.pose_kind(input).unwrap()).collect();
    assert_eq!(kinds, [PoseKind::Whole, PoseKind::Whole, PoseKind::Additive]);
    Ok(())
}

#[test]
fn weights_multiply_down_a_path_and_add_across_paths() -> Outcome {
    let mut graph = Graph::new();
    let [shared, other, idle] = stills(&mut graph, [0.0; 3]);
    let inner = graph.add(BlendController::new([shared, other]))?;
    let outer = output(&mut graph, BlendController::new([shared.any(), inner.any()]));
    graph[inner].set_delta(0.25);
    graph[outer].set_delta(0.5);
    assert_eq!(graph.weights(), [(outer.any(), 1.0), (inner.any(), 0.5), (other.any(), 0.125), (shared.any(), 0.875)]);
    assert_eq!([graph.weight(shared)?, graph.weight(idle)?], [0.875, 0.0]);
    Ok(())
}

#[test]
fn the_state_hash_is_equal_for_equal_calls_and_sees_every_change() -> Outcome {
    let changes: [fn(&mut Layered) -> Outcome; 9] = [
        |it| Ok(it.graph.advance(Ticks::new(1)).map(drop)?),
        |it| Ok(it.graph.set_rate(it.run, 2.0)?),
        |it| Ok(it.graph.set_clip(it.run, &WALK, Playback::Loop)?),
        |it| Ok(it.graph.set_input(it.gait, 0, it.run)?),
        |it| Ok(it.graph.set_skin(it.output, &gloves())?),
        |it| Ok(it.graph.mark_output(it.walk)?),
        |it| Ok(it.graph.report_updates(it.walk, true)?),
        |it| Ok(it.graph.get_mut(it.gait).map(|gait| gait.set_delta(0.4))?),
        |it| Ok(it.graph.get_mut(it.layers).map(|layers| layers.set_weight(1, 0.4))?),
    ];
    let mut hashes = std::collections::HashSet::from([layered().graph.state_hash()]);
    for change in changes {
        let [mut one, mut other] = [layered(), layered()];
        change(&mut one).and(change(&mut other))?;
        other.graph.set_name(other.gait, "a label is not state")?;
        assert_eq!(one.graph.state_hash(), other.graph.state_hash());
        assert!(hashes.insert(one.graph.state_hash()));
    }
    Ok(())
}
