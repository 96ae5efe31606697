use super::*;

/// The [`arm`] with its shoulder turned by 90°, so that it points along Y.
fn raised() -> Outcome<(Graph, Handle<OverrideController>, [Joint; 3])> {
    let mut graph = Graph::new();
    let base = looping(&mut graph, &bent(&arm(), &[90.0]));
    let overrides = output(&mut graph, OverrideController::new(base, &arm()));
    Ok((graph, overrides, ["shoulder", "elbow", "hand"].map(|name| arm().joint(name).unwrap())))
}

#[test]
fn a_joint_is_put_in_any_space_with_or_without_its_children() -> Outcome {
    let (mut graph, overrides, [_, elbow, _]) = raised()?;
    graph[overrides].set_world(turned(180.0, at(10.0, 0.0, 0.0)).to_matrix())?;
    let to = |space| Override::new(space, at(3.0, 0.0, 0.0));
    for (to, elbow_at, hand_at) in [
        (to(Space::Local), [0.0, 3.0, 0.0], [0.0, 4.0, 0.0]),
        (to(Space::Model), [3.0, 0.0, 0.0], [4.0, 0.0, 0.0]),
        (to(Space::World), [7.0, 0.0, 0.0], [6.0, 0.0, 0.0]),
        (to(Space::Local).without_children(), [0.0, 3.0, 0.0], [0.0, 2.0, 0.0]),
        (to(Space::World).without_children(), [7.0, 0.0, 0.0], [0.0, 2.0, 0.0]),
        (to(Space::Local).weighted(0.25), [0.0, 1.5, 0.0], [0.0, 2.5, 0.0]),
        (to(Space::Model).only(Channels::ROTATION), [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]),
        (to(Space::Model).only(Channels::TRANSLATION), [3.0, 0.0, 0.0], [3.0, 1.0, 0.0]),
    ] {
        graph[overrides].set(elbow, to)?;
        assert_at(positions(&graph, overrides)[1], elbow_at);
        assert_at(positions(&graph, overrides)[2], hand_at);
    }
    graph[overrides].release(elbow);
    assert!(!graph[overrides].contains(elbow));
    assert_at(positions(&graph, overrides)[2], [0.0, 2.0, 0.0]);
    Ok(())
}

#[test]
fn a_ragdoll_is_blended_in_and_out_with_limbs_that_keep_their_lengths() -> Outcome {
    let (mut graph, overrides, joints) = raised()?;
    // The character is twice life size, which physics knows nothing of. Its arm has fallen along X.
    graph[overrides].set_world(Transform { scale: Vec3::splat(2.0), ..at(0.0, 0.0, 5.0) }.to_matrix())?;
    for (&joint, x) in joints.iter().zip([0.0, 2.0, 4.0]).rev() {
        let body = Override::new(Space::World, at(x, 0.0, 5.0));
        graph[overrides].set(joint, body.only(Channels::ROTATION | Channels::TRANSLATION))?;
    }
    let [halfway, a_third] = [[std::f32::consts::SQRT_2; 2], [1.0, 1.73205]];
    for (weight, [x, y]) in
        [(0.0, [0.0, 2.0]), (0.5, halfway), (1.0, [2.0, 0.0]), (1.0 / 3.0, a_third), (0.0, [0.0, 2.0])]
    {
        graph[overrides].set_weight(weight);
        assert_at(positions(&graph, overrides)[2], [x, y, 0.0]);
        assert_at(locals(&graph, overrides)[0].scale, [1.0; 3]);
        assert!(Evaluator::new().joint_bounds(&graph, overrides)?.contains(positions(&graph, overrides)[2]));
    }
    let mut plan = Plan::default();
    plan.record_pose(&graph, overrides)?;
    assert_eq!(plan.ops().len(), 1);
    Ok(())
}

#[test]
fn a_shared_input_is_left_as_it_was() -> Outcome {
    let mut graph = Graph::new();
    let [base] = stills(&mut graph, [2.0]);
    let moved = graph.add(OverrideController::new(base, &point()))?;
    graph[moved].set(root(&point()), Override::new(Space::Model, at(10.0, 0.0, 0.0)))?;
    let both = graph.add(LayerController::new(moved, [Layer::over(base).weighted(0.5)]))?;
    assert_near(x(&graph, both), 6.0);
    graph[moved].set_weight(0.5);
    assert_near(x(&graph, both), 4.0);
    Ok(())
}

#[test]
fn p26_beneath_a_scale_of_zero_all_stays_finite() -> Outcome {
    let (mut graph, overrides, [shoulder, elbow, _]) = raised()?;
    let flat = Transform { scale: Vec3::ZERO, ..at(0.0, 0.0, 1.0) };
    graph[overrides].set(shoulder, Override::new(Space::Model, flat).without_children())?;
    graph[overrides].set(elbow, Override::new(Space::Model, at(5.0, 0.0, 0.0)))?;
    positions(&graph, overrides).into_iter().for_each(|position| assert_at(position, [0.0, 0.0, 1.0]));
    assert_eq!(locals(&graph, overrides)[1], at(1.0, 0.0, 0.0), "what cannot be placed is left as it was");
    Ok(())
}

#[test]
fn a_missing_joint_a_bad_transform_and_a_flat_world_are_refused() -> Outcome {
    let (mut graph, overrides, [_, elbow, _]) = raised()?;
    let (hash, stranger) = (graph.state_hash(), chain([("", Transform::IDENTITY); 4]).joints().next_back().unwrap());
    let to = |x| Override::new(Space::Model, at(x, 0.0, 0.0));
    assert_eq!(refusal(graph[overrides].set(stranger, to(0.0))), "there is no joint 3 in a skeleton of 3");
    assert_eq!(graph[overrides].set(elbow, to(f32::NAN)), Err(GraphError::NotFinite { name: "elbow".into() }));
    assert_eq!(graph[overrides].set_world(JointMatrix([[0.0; 4]; 3])), Err(GraphError::FlatWorld));
    assert_eq!(graph.state_hash(), hash);
    Ok(())
}
