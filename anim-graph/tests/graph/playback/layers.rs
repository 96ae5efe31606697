use super::*;

#[test]
fn layers_are_added_moved_and_removed_while_their_clocks_go_on() -> Outcome {
    let mut graph = Graph::new();
    let ([base, over], delta) = (stills(&mut graph, [1.0, 5.0]), looping(&mut graph, &nudge(&point(), 2.0)));
    let layers = output(&mut graph, LayerController::new(base, []));
    graph.advance(0.125)?;
    assert_eq!(graph.add_layer(layers, Layer::additive(delta))?, 0);
    assert_eq!(x_after(&mut graph, layers, 0.125), 3.0);
    graph.insert_layer(layers, 0, Layer::over(over).weighted(0.5))?;
    assert_eq!(x_after(&mut graph, layers, 0.125), 5.0);
    graph.move_layer(layers, 0, 1)?;
    assert_eq!((x_after(&mut graph, layers, 0.125), graph[layers].mode(1)), (4.0, Some(LayerMode::Override)));
    assert_eq!([base, delta, over].map(|it| graph[it].time()), [0.5, 0.375, 0.25].map(ticks));
    graph.set_layer_mask(layers, 1, Some(&Mask::from_weights(&point(), &[0.5], &[0.0])?))?;
    assert_eq!(x(&graph, layers), 3.5);
    assert_eq!((graph.remove_layer(layers, 0)?, x(&graph, layers)), (delta.any(), 2.0));
    graph.clear_layers(layers)?;
    assert_eq!((x(&graph, layers), graph.contains(over)), (1.0, true));
    Ok(())
}

#[test]
fn a_bad_edit_of_layers_changes_nothing() -> Outcome {
    let mut graph = Graph::new();
    let [base, over] = stills(&mut graph, [1.0, 5.0]);
    let layers = output(&mut graph, LayerController::new(base, [Layer::over(over)]));
    let (hash, foreign) = (graph.state_hash(), Mask::from_pattern(&arm(), "hand")?);
    for (refused, cause) in [
        (refusal(graph.remove_layer(layers, 1)), "it has no layer 1, only 1"),
        (refusal(graph.move_layer(layers, 0, 3)), "it has no layer 3, only 1"),
        (refusal(graph.insert_layer(layers, 2, Layer::over(over))), "it has no layer 2, only 1"),
        (refusal(graph.add_layer(layers, Layer::over(layers))), "it would be beneath itself"),
        (
            refusal(graph.add_layer(layers, Layer::additive(over))),
            "input 2 gives a whole pose, where an additive one belongs",
        ),
        (refusal(graph.set_layer_mask(layers, 0, Some(&foreign))), "its mask is for another skeleton"),
    ] {
        assert_eq!(refused, format!("LayerController 3: {cause}"));
    }
    assert_eq!(graph.state_hash(), hash);
    let many = LayerController::new(base, (0..257).map(|_| Layer::over(over)));
    assert!(refusal(graph.add(many)).ends_with("257 layers are more than the limit of 256"));
    assert!(refusal(Mask::from_pattern(&arm(), "foot")).contains("`foot`"));
    assert_eq!(
        refusal(Mask::from_weights(&point(), &[1.0, 1.0], &[0.0])),
        "the mask has 2 weights for joints, but the skeleton has 1"
    );
    Ok(())
}

#[test]
fn p08_averaged_layers_are_normalised_above_one_and_topped_up_below_it() -> Outcome {
    for (xs, weights, expected) in [
        ([0.0, 3.0, 9.0], [1.0, 1.0, 1.0], 4.0),
        ([9.0, 0.0, 3.0], [1.0, 1.0, 1.0], 4.0),
        ([0.0, 3.0, 9.0], [2.0, 0.0, 6.0], 6.75),
        ([0.0, 4.0, 8.0], [0.25, 0.25, 0.25], 28.0),
        ([0.0, 3.0, 9.0], [0.0, 0.0, 0.0], 100.0),
    ] {
        let mut graph = Graph::new();
        let ([base], inputs) = (stills(&mut graph, [100.0]), stills(&mut graph, xs));
        let layers = inputs.iter().zip(weights).map(|(&input, weight)| Layer::averaged(input).weighted(weight));
        let layers = output(&mut graph, LayerController::new(base, layers));
        assert_near(x(&graph, layers), expected);
        let reported: f32 = inputs.iter().zip(xs).map(|(&input, x)| graph.weight(input).unwrap() * x).sum();
        assert_near(reported + graph.weight(base)? * 100.0, expected);
    }
    Ok(())
}

#[test]
fn averaged_layers_count_by_weight_times_mask_at_each_joint() -> Outcome {
    let (skeleton, mut graph) = (arm(), Graph::new());
    let [base, a, b] = [100.0, 4.0, 10.0].map(|x| looping(&mut graph, &still(&skeleton, x)));
    let masks =
        [[1.0, 0.25, 0.0], [1.0, 0.0, 0.0]].map(|joints| Mask::from_weights(&skeleton, &joints, &[0.0]).unwrap());
    let layers = [Layer::averaged(a).weighted(2.0).masked(&masks[0]), Layer::averaged(b).masked(&masks[1])];
    let layers = graph.add(LayerController::new(base, layers))?;
    locals(&graph, layers).iter().zip([6.0, 52.0, 100.0]).for_each(|(local, x)| assert_near(local.translation.x, x));
    Ok(())
}

#[test]
fn an_aim_in_model_space_does_not_swing_with_the_hips() -> Outcome {
    let (skeleton, mut graph) = (arm(), Graph::new());
    let [sway, aim] = [[40.0, 0.0, 5.0], [0.0, 90.0, 0.0]].map(|turns| looping(&mut graph, &bent(&skeleton, &turns)));
    let layer = Layer::in_model_space(aim).masked(&Mask::from_pattern(&skeleton, "*elbow")?);
    let layers = graph.add(LayerController::new(sway, [layer]))?;
    // In model space the base is at 40°, 40° and 45°, and the aim at 0°, 90° and 90°.
    for (weight, expected) in [(1.0, [40.0, 50.0, 0.0]), (3.0, [40.0, 50.0, 0.0]), (0.5, [40.0, 25.0, 2.5])] {
        graph[layers].set_weight(0, weight);
        locals(&graph, layers).iter().zip(expected).for_each(|(local, degrees)| assert_turn(local.rotation, degrees));
    }
    Ok(())
}

#[test]
fn trial_4_a_layer_held_at_a_position_adds_the_difference_there() -> Outcome {
    let (mut graph, lean) = (Graph::new(), slide(&[(0.0, 1.0), (0.5, 5.0), (1.0, 2.0)]).additive()?);
    let ([base], lean) = (stills(&mut graph, [10.0]), looping(&mut graph, &lean));
    let layers = output(&mut graph, LayerController::new(base, [Layer::additive(lean)]));
    for (position, expected) in [(0.5, 14.0), (1.0, 11.0), (7.0, 11.0), (0.0, 10.0), (f32::NAN, 10.0)] {
        graph[lean].hold(position);
        (0..3).for_each(|_| assert_near(x_after(&mut graph, layers, 0.3), expected));
    }
    Ok(())
}

#[test]
fn p10_an_additive_layer_takes_any_reference_pose() -> Outcome {
    let (mut graph, mut reference) = (Graph::new(), point().rest().clone());
    reference.set_local(root(&point()), at(3.0, 0.0, 0.0));
    let ([base], delta) = (stills(&mut graph, [10.0]), still(&point(), 5.0).additive_to(&reference)?);
    let delta = looping(&mut graph, &delta);
    let layers = graph.add(LayerController::new(base, [Layer::additive(delta).weighted(1.5)]))?;
    assert_near(x(&graph, layers), 13.0);
    Ok(())
}

#[test]
fn p11_a_masked_layer_keeps_its_strength_over_a_running_fade() -> Outcome {
    let (mut graph, fader) = abc();
    let ([attack], half) = (stills(&mut graph, [10.0]), Mask::from_weights(&point(), &[0.5], &[0.0])?);
    let layers = graph.add(LayerController::new(fader, [Layer::over(attack).masked(&half)]))?;
    graph[fader].fade_with("C", over(1.0))?;
    assert_near(x_after(&mut graph, layers, 0.1), 6.0);
    graph[layers].set_weight(0, 0.5);
    assert_near(x(&graph, layers), 4.0);
    Ok(())
}

#[test]
fn morph_weights_fade_layer_and_mask_like_joints() -> Outcome {
    let (skeleton, curve) = (point(), point().curve("smile")?);
    let face = |kind, weight| bake(&skeleton, kind, [Channel::Curve(curve, track(&[(0.0, weight), (1.0, weight)]))]);
    let (mut graph, fader) = abc();
    graph[fader].fade_with(&face(PoseKind::Whole, 0.8), over(1.0))?;
    graph.advance(0.25)?;
    let [grin, twitch] = [face(PoseKind::Whole, 1.0), face(PoseKind::Additive, 0.1)].map(|it| looping(&mut graph, &it));
    let [joints, morphs] = ["root", "smile"].map(|pattern| Mask::from_pattern(&skeleton, pattern).unwrap());
    for (layer, expected) in [
        (Layer::over(grin).masked(&joints), 0.2),
        (Layer::over(grin).masked(&morphs).weighted(0.5), 0.6),
        (Layer::averaged(grin).masked(&morphs).weighted(0.25), 0.4),
        (Layer::in_model_space(grin).weighted(0.5), 0.6),
        (Layer::additive(twitch).weighted(3.0), 0.5),
    ] {
        let layers = graph.add(LayerController::new(fader, [layer]))?;
        assert_near(smile(&graph, layers), expected);
    }
    Ok(())
}
