use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

#[test]
fn a_change_anywhere_is_seen_at_the_top() -> Outcome {
    let Layered { graph, walk, run, gait, layers, .. } = layered();
    let mut node = SkinnedNode::new(graph, layers, skin())?;
    let snapshot = node.clone();
    type Change<'a> = &'a dyn Fn(&mut SkinnedNode) -> Result<(), GraphError>;
    let changes: [Change<'_>; 6] = [
        &|node| node.advance(0.1).map(drop),
        &|node| node.advance(0.1).map(drop),
        &|node| node.graph_mut().set_time(walk, 0.7),
        &|node| node.graph_mut().get_mut(gait).map(|gait| gait.set_delta(0.9)),
        &|node| node.set_input(run),
        &|node| {
            node.clone_from(&snapshot);
            Ok(())
        },
    ];
    for change in changes {
        let before = bits(node.palette()?);
        change(&mut node)?;
        let now = bits(node.palette()?);
        assert!(now != before && bits(&palettes(node.graph())).ends_with(&now) && !node.graph().is_dirty());
    }
    Ok(())
}

#[test]
fn a_pose_is_evaluated_only_when_asked_for_and_once_for_each_change() -> Outcome {
    let ((mut graph, player), count) = (playing(&ramp(&[]), Playback::Loop), Arc::new(AtomicUsize::new(0)));
    let counter = graph.add(Unwired::new(Counter(count.clone()), [player]))?;
    let mut node = SkinnedNode::new(graph, counter, &Skin::at_rest(&point())?)?;
    for (changes, x) in [(1, 2.5), (2, 5.0)] {
        (0..2).try_for_each(|_| node.advance(0.125).map(drop))?;
        assert_eq!(count.load(Relaxed), changes - 1);
        for _ in 0..3 {
            assert_near(node.palette()?[0].translation().x, x);
            assert_near(node.joint_model(root(&point()))?.translation().x, x);
        }
        assert_eq!(count.load(Relaxed), changes);
    }
    Ok(())
}

#[test]
fn a_joint_is_never_read_from_the_pose_before_a_change() -> Outcome {
    let (graph, player) = playing(&ramp(&[]), Playback::Loop);
    let mut node = SkinnedNode::new(graph, player, &Skin::at_rest(&point())?)?;
    node.update()?;
    node.advance(0.25)?;
    assert_near(node.joint_model(root(&point()))?.translation().x, 2.5);
    Ok(())
}

#[test]
fn t16_a_joint_that_is_set_shows_at_once() -> Outcome {
    let mut graph = Graph::new();
    let pose = graph.add(PoseController::identity(&point()))?;
    let mut node = SkinnedNode::new(graph, pose, &Skin::at_rest(&point())?)?;
    assert_eq!(node.palette()?, [JointMatrix::IDENTITY]);
    node.graph_mut()[pose].set_joint(root(&point()), at(1.0, 2.0, 3.0))?;
    assert!(node.graph().is_dirty());
    assert_eq!(node.palette()?, [at(1.0, 2.0, 3.0).to_matrix()]);
    Ok(())
}

#[test]
fn joints_and_bounds_are_there_before_and_after_an_update() -> Outcome {
    let (graph, walk, _) = play();
    let mut node = SkinnedNode::new(graph, walk, skin())?;
    assert_eq!(words(node.advance(0.25)?), "left@0 +swing@0.1");
    node.set_world(at(100.0, 0.0, 0.0).to_matrix());
    let hand = node.joint("hand.R")?;
    let (early, cheap) = (node.joint_model(hand)?, node.bounds()?);
    assert!(node.graph().is_dirty(), "neither needs a palette");

    node.update()?;
    assert_eq!(bits(&[node.joint_model(hand)?]), bits(&[early]));
    assert_near(node.joint_world(hand)?.translation().x, early.translation().x + 100.0);
    let (tight, world) = (node.bounds()?, node.world_bounds()?);
    assert!(tight.diagonal() < cheap.diagonal());
    assert_near(world.center().x, tight.center().x + 100.0);
    let mesh: Vec<_> = MODEL.posed_parts(node.pose()?).flatten().collect();
    assert!(mesh.iter().all(|vertex| cheap.contains(vertex.position) && tight.contains(vertex.position)));
    Ok(())
}

#[test]
fn an_unknown_name_and_a_removed_output_are_errors() -> Outcome {
    let (graph, walk, _) = play();
    let mut node = SkinnedNode::new(graph, walk, skin())?;
    assert_eq!(node.skeleton()?.id(), MODEL.skeleton().id());
    assert_eq!(node.joint("Head").unwrap_err().to_string(), "there is no joint named `Head`; the nearest is `head`");
    node.update()?;
    let output = node.output();
    node.graph_mut().remove(output)?;
    assert_eq!(node.palette(), Err(GraphError::UnknownHandle));
    Ok(())
}
