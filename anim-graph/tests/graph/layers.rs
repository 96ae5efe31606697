use anim_graph::*;

use crate::support::*;

#[test]
fn p11_a_masked_layer_replaces_the_base_on_any_joint() -> Outcome {
    let skeleton = chain([("", Transform::IDENTITY); 130]);
    let mut weights = [0.0; 130];
    (weights[63], weights[64], weights[129], weights[5]) = (1.0, 1.0, 1.0, 0.5);
    let mask = Mask::from_weights(&skeleton, &weights, &[0.0])?;
    let mut graph = Graph::new();
    let [plain, low, high, attack] = [2.0, 0.0, 4.0, 10.0].map(|x| looping(&mut graph, &still(&skeleton, x)));
    let fade = graph.add(TransitionController::new(low, high, 1.0)?)?;
    graph[fade].set_time(0.5)?;
    for base in [plain.any(), fade.any()] {
        let layers = graph.add(LayerController::new(base, [Layer::over(attack).masked(&mask)]))?;
        for weight in [1.0, 0.5] {
            graph[layers].set_weight(0, weight);
            for (local, share) in locals(&graph, layers).iter().zip(weights) {
                assert_near(local.translation.x, 2.0 + 8.0 * weight * share);
            }
        }
    }
    Ok(())
}

#[test]
fn p12_an_additive_layer_over_a_masked_out_base_adds_to_rest() -> Outcome {
    let skeleton = chain([("in", at(1.0, 0.0, 0.0)), ("out", at(1.0, 0.0, 0.0))]);
    let mut graph = Graph::new();
    let [base, delta] = [still(&skeleton, 5.0), nudge(&skeleton, 4.0)].map(|clip| looping(&mut graph, &clip));
    let masked = graph.add(MaskController::new([(base, &Mask::from_pattern(&skeleton, "in")?)]))?;
    let layers = graph.add(LayerController::new(masked, [Layer::additive(delta).weighted(0.25)]))?;
    assert_eq!(locals(&graph, layers), [at(6.0, 0.0, 0.0), at(2.0, 0.0, 0.0)]);
    Ok(())
}

#[test]
fn p08_equal_shares_give_the_mean_in_any_order_and_no_weights_give_rest() -> Outcome {
    let skeleton = chain([("root", at(100.0, 0.0, 0.0))]);
    for xs in [[0.0, 3.0, 9.0], [9.0, 0.0, 3.0], [3.0, 9.0, 0.0]] {
        let mut graph = Graph::new();
        let rest = graph.add(PoseController::at_rest(&skeleton))?;
        let inputs = xs.map(|x| looping(&mut graph, &still(&skeleton, x)));
        let chained =
            inputs.iter().zip([1.0, 1.0 / 2.0, 1.0 / 3.0]).map(|(&it, weight)| Layer::over(it).weighted(weight));
        let layers = output(&mut graph, LayerController::new(rest, chained));
        assert_near(x(&graph, layers), 4.0);
        inputs.iter().for_each(|&input| assert_near(graph.weight(input).unwrap(), 1.0 / 3.0));
        (0..3).for_each(|layer| graph[layers].set_weight(layer, 0.0));
        assert_eq!(x(&graph, layers), 100.0);
    }
    Ok(())
}

#[test]
fn a_weight_above_one_exaggerates_an_additive_layer_and_counts_as_one_in_an_override() -> Outcome {
    let mut graph = Graph::new();
    let ([base, over], delta) = (stills(&mut graph, [1.0, 5.0]), looping(&mut graph, &nudge(&point(), 2.0)));
    let layers = graph.add(LayerController::new(base, [Layer::over(over).weighted(3.0), Layer::additive(delta)]))?;
    for (asked, kept, expected) in [(2.5, 2.5, 10.0), (1e9, 16.0, 37.0), (-1.0, 0.0, 5.0), (f32::NAN, 0.0, 5.0)] {
        graph[layers].set_weight(1, asked);
        assert_eq!((graph[layers].weight(1), x(&graph, layers)), (kept, expected));
    }
    Ok(())
}

#[test]
fn hidden_and_weightless_layers_run_but_are_not_evaluated() -> Outcome {
    let mut graph = Graph::new();
    let inputs @ [base, full, none] = stills(&mut graph, [1.0, 2.0, 3.0]);
    let layers = output(&mut graph, LayerController::new(base, [Layer::over(full), Layer::over(none).weighted(0.0)]));
    graph.advance(0.25)?;
    assert_eq!(inputs.map(|input| graph[input].time()), [ticks(0.25); 3]);
    let mut plan = Plan::default();
    plan.record_pose(&graph, layers)?;
    assert_eq!((plan.ops().len(), x(&graph, layers), graph[layers].layer_count()), (1, 2.0, 2));
    Ok(())
}

#[test]
fn joints_whose_scales_multiply_past_f32_vanish_alone_and_in_a_crowd() -> Outcome {
    let skeleton = chain([("", Transform::IDENTITY); 8]);
    let swell = skeleton.joints().map(|joint| Channel::Scale(joint, track(&[(0.0, glam::Vec3::splat(1_048_576.0))])));
    let mut graph = Graph::new();
    let clips = [still(&skeleton, 0.0), bake(&skeleton, PoseKind::Additive, swell)];
    let [base, delta] = clips.map(|clip| looping(&mut graph, &clip));
    let layers = graph.add(LayerController::new(base, [Layer::additive(delta)]))?;
    graph.add(SkinController::new(layers, &Skin::at_rest(&skeleton)?))?;
    // The seventh would be 2^140.
    let expected = [20, 40, 60, 80, 100, 120].map(|power| 2.0_f32.powi(power)).into_iter().chain([0.0; 2]);
    let diagonal = |it| JointMatrix([[it, 0.0, 0.0, 0.0], [0.0, it, 0.0, 0.0], [0.0, 0.0, it, 0.0]]);
    let expected: Vec<_> = expected.map(diagonal).collect();

    let (mut evaluator, mut crowd) = (Evaluator::new(), Crowd::new());
    let ids = [(); 16].map(|()| crowd.spawn(graph.clone()));
    assert_eq!(palettes(&graph), expected);
    assert_eq!(crowd.palettes(ids[9])?, expected);
    assert_eq!(skeleton.model_matrices(evaluator.pose(&graph, layers)?), expected);
    for (joint, expected) in skeleton.joints().zip(expected) {
        assert_eq!(evaluator.joint_model(&graph, layers, joint)?, expected);
    }
    Ok(())
}

#[test]
fn a_pose_that_is_added_to_itself_without_end_stays_finite() {
    let (skeleton, mut pose) = (point(), point().identity().clone());
    pose.set_local(root(&skeleton), Transform { scale: glam::Vec3::splat(2.0), ..at(1.0, -1.0, 0.0) });
    pose.curves_mut()[0] = 1.0;
    (0..200).for_each(|_| pose.multiply(&pose.clone(), 16.0, None));
    let expected = Transform { scale: glam::Vec3::splat(1e18), ..at(1e18, -1e18, 0.0) };
    assert_eq!((pose.local(root(&skeleton)), pose.curves()), (expected, &[1e18][..]));
}
