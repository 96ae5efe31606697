use anim_graph::*;

use crate::support::*;

#[test]
fn a_redirect_switches_every_parent_and_stops_the_old_target() -> Outcome {
    let mut graph = Graph::new();
    let [old, new] = stills(&mut graph, [1.0, 2.0]);
    let reference = graph.add(ReferenceController::new(old))?;
    let parents = [(); 2].map(|()| output(&mut graph, BlendController::new([reference])));
    graph.advance(0.25)?;
    graph.advance(0.25)?;
    graph.redirect(reference, new)?;
    graph.advance(0.25)?;
    assert_eq!(parents.map(|parent| x(&graph, parent)), [2.0; 2]);
    assert_eq!([graph[old].time(), graph[new].time()], [0.5, 0.25].map(ticks));
    Ok(())
}

#[test]
fn collecting_removes_only_what_no_output_needs() -> Outcome {
    let mut graph = Graph::new();
    let [base, source, loose] = stills(&mut graph, [0.0; 3]);
    let overload = output(&mut graph, OverloadedNodeController::new(base));
    graph.add_overload(overload, source, root(&point()), root(&point()))?;
    graph.add(BlendController::new([loose, loose, base]))?;
    assert_eq!([graph.remove_unreachable(), graph.remove_unreachable()], [2, 0]);
    assert_eq!([base, source, loose].map(|player| graph.contains(player)), [true, true, false]);
    Ok(())
}

#[test]
fn an_unused_controller_can_change_its_skeleton() -> Outcome {
    let pair = chain([("a", Transform::IDENTITY), ("b", Transform::IDENTITY)]);
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    let output = graph.add(SkinController::new(player, &Skin::at_rest(&point())?))?;
    let [other] = stills(&mut graph, [0.0]);
    graph.set_clip(other, &still(&pair, 3.0), Playback::Loop)?;
    graph.replace(output, SkinController::new(other, &Skin::at_rest(&pair)?))?;
    assert_eq!(palettes(&graph), [3.0, 6.0].map(|x| at(x, 0.0, 0.0).to_matrix()));
    graph.remove(player)?;
    Ok(())
}

#[test]
fn a_handle_never_comes_to_mean_another_controller() -> Outcome {
    let (mut graph, mut other) = (Graph::new(), Graph::new());
    let ([kept, stale], [foreign]) = (stills(&mut graph, [1.0, 2.0]), stills(&mut other, [3.0]));
    graph.remove(stale)?;
    let snapshot = graph.clone();
    let [rolled_back] = stills(&mut graph, [4.0]);
    graph.clone_from(&snapshot);
    let [successor] = stills(&mut graph, [5.0]);
    for handle in [stale, foreign, rolled_back] {
        assert_eq!(graph.get(handle).err(), Some(GraphError::UnknownHandle));
    }
    assert!(!snapshot.contains(successor));
    assert_eq!([x(&snapshot, kept), x(&graph, kept), x(&graph, successor)], [1.0, 1.0, 5.0]);
    Ok(())
}

#[test]
#[should_panic = "the handle is not in this graph"]
fn indexing_with_a_bad_handle_panics() {
    let (_, player) = playing(&ramp(&[]), Playback::Loop);
    Graph::new()[player].time();
}
