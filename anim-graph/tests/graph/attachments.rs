//! Several skeletons in one graph, and an engine's own scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::*;

use crate::support::*;

fn head() -> Arc<Skeleton> {
    chain([("skull", at(0.0, 1.0, 0.0)), ("jaw", at(0.0, 0.5, 0.0))])
}

/// A body whose neck is at (0, 2, 0), turned a quarter and twice the size, and a head with `joint` overloaded by it.
fn beheaded(joint: &str) -> Outcome<(Graph, Handle<PoseController>, Handle<OverloadedNodeController>)> {
    let neck = Transform { rotation: turn(90.0), scale: Vec3::splat(2.0), ..at(0.0, 1.0, 0.0) };
    let (mut graph, body) = (Graph::new(), chain([("hips", at(0.0, 1.0, 0.0)), ("neck", neck)]));
    let torso = graph.add(PoseController::at_rest(&body))?;
    let base = graph.add(PoseController::at_rest(&head()))?;
    let overload = graph.add(OverloadedNodeController::new(base))?;
    graph.add_overload(overload, torso, body.joint("neck")?, head().joint(joint)?)?;
    Ok((graph, base, overload))
}

#[test]
fn t11_an_overload_leaves_its_base_unchanged() -> Outcome {
    let (mut graph, base, overload) = beheaded("skull")?;
    graph.add(SkinController::new(overload, &Skin::at_rest(&head())?))?;
    graph.add(SkinController::new(base, &Skin::at_rest(&head())?))?;
    let palettes = palettes(&graph);
    assert_ne!(palettes[..2], [JointMatrix::IDENTITY; 2]);
    assert_eq!(palettes[2..], [JointMatrix::IDENTITY; 2]);
    Ok(())
}

#[test]
fn t12_an_overload_keeps_scale_and_is_made_local() -> Outcome {
    let (mut graph, base, overload) = beheaded("jaw")?;
    let jaw = locals(&graph, overload)[1];
    assert_at(jaw.translation, [0.0, 1.0, 0.0]);
    assert_at(jaw.scale, [2.0; 3]);
    assert_turn(jaw.rotation, 90.0);
    assert_eq!(graph.channels(overload)?, Channels::all());
    graph[base].set_channels(Channels::empty());
    assert_eq!(graph.channels(overload)?, Channels::ROTATION | Channels::TRANSLATION | Channels::SCALE);
    Ok(())
}

#[test]
fn t13_joint_queries_honour_overloads() -> Outcome {
    let ((mut graph, _, overload), mut evaluator) = (beheaded("skull")?, Evaluator::new());
    let [skull, jaw] = [head().joint("skull")?, head().joint("jaw")?];
    assert_at(evaluator.joint_local(&graph, overload, skull)?.translation, [0.0, 2.0, 0.0]);
    assert_at(evaluator.joint_model(&graph, overload, jaw)?.translation(), [-1.0, 2.0, 0.0]);
    assert_eq!(graph.skeleton(overload)?.id(), head().id());
    graph.remove_overload(overload, skull)?;
    assert_at(evaluator.joint_model(&graph, overload, jaw)?.translation(), [0.0, 1.5, 0.0]);
    Ok(())
}

#[test]
fn the_last_overload_of_a_joint_wins_and_parents_are_placed_first() -> Outcome {
    let (mut graph, _, overload) = beheaded("jaw")?;
    for source in stills(&mut graph, [3.0, 5.0]) {
        graph.add_overload(overload, source, root(&point()), head().joint("skull")?)?;
    }
    let models = head().model_matrices(Evaluator::new().pose(&graph, overload)?);
    assert_at(models[0].translation(), [5.0, 0.0, 0.0]);
    assert_at(models[1].translation(), [0.0, 2.0, 0.0]);
    assert_eq!(graph[overload].overloads().len(), 2);
    Ok(())
}

#[test]
fn a_rider_follows_a_mount_that_runs_only_as_an_output() -> Outcome {
    let mut graph = Graph::new();
    let (mount, rider) = (looping(&mut graph, &ramp(&[])), looping(&mut graph, &still(&head(), 1.0)));
    let seated = graph.add(OverloadedNodeController::new(rider))?;
    graph.add_overload(seated, mount, root(&point()), root(&head()))?;
    graph.add(SkinController::new(seated, &Skin::at_rest(&head())?))?;
    graph.advance(0.25)?;
    assert_eq!([graph[mount].time(), graph[rider].time()], [0.0, 0.25].map(ticks));

    graph.add(SkinController::new(mount, &Skin::at_rest(&point())?))?;
    graph.advance(0.5)?;
    assert_eq!(palettes(&graph).len(), 3);
    palettes(&graph).iter().zip([5.0, 6.0, 5.0]).for_each(|(matrix, x)| assert_near(matrix.translation().x, x));
    Ok(())
}

/// Nodes as (parent, name), numbered by position, and the x that each has been given.
struct Tree(Vec<(Option<u64>, &'static str)>, BTreeMap<u64, f32>);

impl Scene for Tree {
    fn find(&self, parent: Option<SceneNode>, name: &str) -> Option<SceneNode> {
        self.0.iter().position(|node| *node == (parent.map(|it| it.0), name)).map(|index| SceneNode(index as u64))
    }

    fn set_local(&mut self, node: SceneNode, local: Transform) {
        self.1.insert(node.0, local.translation.x);
    }
}

#[test]
fn a_node_transform_moves_the_nodes_that_match_its_joints() -> Outcome {
    let nodes = vec![(None, "jaw"), (None, "skull"), (Some(1), "jaw"), (None, "copy"), (Some(3), "jaw")];
    let (mut graph, mut scene) = (Graph::new(), Tree(nodes, BTreeMap::new()));
    let [a, b] = [1.0, 2.0].map(|x| looping(&mut graph, &still(&head(), x)));
    let nodes = graph.add(NodeTransformController::new(a, &head(), &scene))?;
    graph.advance(0.25)?;
    assert_eq!(graph[a].time(), ticks(0.25), "it is an output");
    Evaluator::new().write_scene(&graph, nodes, &mut scene)?;

    graph.set_input(nodes, 0, b)?;
    graph[nodes].bind(&scene, Some(SceneNode(3)));
    Evaluator::new().write_scene(&graph, nodes, &mut scene)?;
    assert_eq!(scene.1, [(1, 1.0), (2, 1.0), (3, 2.0), (4, 2.0)].into());

    graph[nodes].bind(&Tree(vec![(None, "jaw")], BTreeMap::new()), None);
    assert_eq!(graph[nodes].bindings(), [], "a joint with no node is skipped, with all beneath it");
    Ok(())
}
