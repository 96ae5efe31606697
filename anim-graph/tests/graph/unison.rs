//! A crowd brings like characters together and evaluates them as one, which must never show in a result.

use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

/// A layered character with gloves and root motion, who also wears a face on a skeleton of its own.
fn dressed() -> Outcome<Layered> {
    let mut cast = layered();
    cast.graph.add(SkinController::new(cast.layers, &gloves()))?;
    let settings = ClipSettings { root_motion: Some(MODEL.joint("hips")?), ..ClipSettings::DEFAULT };
    cast.graph.replace(cast.walk, InterpolatorController::looping(&WALK.with_settings(settings)?))?;
    cast.graph.track_root_motion(cast.layers)?;
    let curves = Vec::from_iter((0..19).map(|number| RawCurve { name: format!("shape{number}"), rest: 0.25 }));
    let jaw = RawJoint { name: "jaw".into(), source: 0, parent: None, rest: Transform::IDENTITY };
    let skeleton = Skeleton::new(&[jaw], &curves)?;
    let moving =
        skeleton.curves().step_by(3).map(|it| Channel::Curve(it, track(&[(0.0, 0.0), (1.0, it.index() as f32)])));
    let talk = looping(&mut cast.graph, &clip(&skeleton, moving));
    cast.graph.add(SkinController::new(talk, &Skin::at_rest(&skeleton)?))?;
    Ok(cast)
}

/// Gives a character one of several plans, of which some differ only in how a weight is applied.
fn recast(graph: &mut Graph, cast: &Layered, random: &mut fastrand::Rng) {
    let mut one_of = |weights: [f32; 3]| weights[random.usize(..3)];
    graph[cast.gait].set_delta(one_of([0.0, 0.3, 0.8]));
    graph[cast.layers].set_weight(0, one_of([1.0, 1.0, 0.6]));
    graph[cast.layers].set_weight(1, one_of([0.2, 0.7, 1.5]));
}

#[track_caller]
fn assert_as_alone(graphs: impl Iterator<Item = Graph>) {
    let mut crowd = Crowd::new();
    for id in Vec::from_iter(graphs.zip(0..).map(|(graph, number)| crowd.spawn(staggered(&graph, number)))) {
        assert_eq!(bits(crowd.palettes(id).unwrap()), bits(&palettes(&crowd[id])));
    }
}

fn lone_results(graph: &Graph) -> (Vec<u32>, Vec<f32>) {
    let mut evaluator = Evaluator::new();
    let curves = graph.outputs().flat_map(|output| evaluator.pose(graph, output).unwrap().curves().to_vec());
    (bits(&palettes(graph)), curves.collect())
}

#[test]
fn a_mixed_crowd_has_the_bits_of_its_characters_alone() -> Outcome {
    let cast = dressed()?;
    for level in SimdLevel::available() {
        let (mut crowd, mut random) = (Crowd::with_kernels(Kernels::at(level)?), fastrand::Rng::with_seed(1));
        let ids = Vec::from_iter((0..300).map(|number| crowd.spawn(staggered(&cast.graph, number))));
        // All are alike at first. Then a few change, all do, and the crowd has time to sort itself out.
        for share in [0.0, 0.02, 0.0, 1.0, 0.0, 0.05] {
            for character in crowd.iter_mut() {
                if random.f32() < share {
                    recast(character, &cast, &mut random);
                }
            }
            crowd.advance(0.13)?;
            for &id in &ids {
                let found = (bits(crowd.palettes(id)?), crowd.curves(id)?.to_vec());
                assert!(found == lone_results(&crowd[id]), "at {level}, after {share} of them changed");
            }
        }
    }
    Ok(())
}

#[test]
fn characters_that_differ_only_in_a_mask_keep_their_own() -> Outcome {
    let legs = MODEL.mask("*hips -*chest")?;
    for layer in 0..2 {
        let mut cast = layered();
        let usual = cast.graph.clone();
        cast.graph.set_layer_mask(cast.layers, layer, Some(&legs))?;
        assert_as_alone([usual, cast.graph].into_iter().cycle().take(40));
    }
    Ok(())
}

#[test]
fn joints_in_no_mask_rest_whatever_the_last_bundle_did() -> Outcome {
    let cast = layered();
    let mut masked = Graph::new();
    let (walk, legs) = (looping(&mut masked, &WALK), MODEL.mask("*hips -*chest")?);
    let mix = masked.add(MaskController::new([(walk, &legs)]))?;
    masked.add(SkinController::new(mix, MODEL.skin(0)?))?;
    assert_as_alone([cast.graph, masked].into_iter().flat_map(|graph| std::iter::repeat_n(graph, 32)));
    Ok(())
}

#[test]
fn a_crowd_plays_exact_tracks() -> Outcome {
    let jumpy = slide(&[(0.0, 0.0), (0.31415, 0.0), (0.31416, 5.0), (1.0, 7.0)]);
    assert_eq!(jumpy.exact_tracks(), 1);
    let (mut graph, player) = playing(&jumpy, Playback::Loop);
    graph.add(SkinController::new(player, &Skin::at_rest(&point())?))?;
    assert_as_alone(std::iter::repeat_n(graph, 40));
    Ok(())
}

#[test]
fn a_sink_gets_each_character_of_a_long_mixed_list_at_its_own_position() -> Outcome {
    let (plain, walk, _) = play();
    let (mut crowd, mut random) = (Crowd::new(), fastrand::Rng::with_seed(2));
    for number in 0..4500 {
        let mut graph = plain.clone();
        graph.replace(walk, InterpolatorController::looping(random.choice(MODEL.clips()).unwrap()))?;
        crowd.spawn(staggered(&graph, number));
    }
    crowd.evaluate();
    let (id, batch) = crowd.batches().next().unwrap();
    let changes =
        Vec::from_iter((0..4500).filter(|index| index % 50 != 7).map(|index| Change { index, has_past: false }));
    let graphs = batch.characters().filter(|(index, _)| index % 50 != 7);
    let expected = Vec::from_iter(graphs.flat_map(|(_, character)| palettes(character)));
    for threads in [1, 2] {
        let mut sink = vec![JointMatrix::IDENTITY; expected.len()];
        pool(threads).install(|| crowd.evaluate_into(id, &changes, &mut sink[..]));
        assert!(bits(&sink) == bits(&expected), "on {threads} threads");
    }
    Ok(())
}
