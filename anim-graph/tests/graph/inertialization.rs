use std::sync::Arc;

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

use crate::support::*;

/// Cuts from `old`, which plays once, to `new` after `lead` seconds, and eases for half a second.
fn easing(old: &Arc<Clip>, new: &Arc<Clip>, lead: f32) -> Outcome<(Graph, Handle<StateMachineController>)> {
    let mut graph = Graph::new();
    let states = [graph.add(InterpolatorController::once(old))?, looping(&mut graph, new)];
    let transition = Transition::new("old", "new").after(ExitTime::Seconds(lead)).by(Handover::Inertialize(0.5));
    let machine = StateMachineController::new(&StateMachine::new(["old", "new"], [transition])?, states);
    let machine = output(&mut graph, machine);
    Ok((graph, machine))
}

#[test]
fn the_gap_follows_a_hermite_curve_and_only_the_new_state_is_sampled() -> Outcome {
    // It leaves x = 5 at +10 a second for x = 1 at -1 a second: a gap of 4 that is growing by 11.
    let (mut graph, machine) = easing(&ramp(&[]), &slide(&[(0.0, 1.0), (1.0, 0.0)]), 0.5)?;
    graph.advance(0.75)?;
    assert_near(x(&graph, machine), 0.75 + 4.0 * 0.5 + 11.0 * 0.5 * 0.125);
    let mut plan = Plan::default();
    plan.record_pose(&graph, machine)?;
    assert_eq!(plan.ops().iter().filter(|op| matches!(op, Op::Sample { .. })).count(), 1);
    assert_eq!(step(&mut graph, 0.25), "TransitionFinished@0.25");
    assert_near(x(&graph, machine), 0.5);
    Ok(())
}

#[test]
fn a_clip_left_at_its_end_hands_on_its_speed_and_one_that_was_waiting_there_does_not() -> Outcome {
    for (lead, speed) in [(1.0, 10.0), (2.0, 0.0)] {
        let (mut graph, machine) = easing(&ramp(&[]), &still(&point(), 10.0), lead)?;
        if lead == 2.0 {
            graph.advance(1.5)?;
            graph[machine].go_to("new", Handover::Inertialize(0.5))?;
        }
        graph.advance(if lead == 2.0 { 0.25 } else { 1.25 })?;
        assert_near(x(&graph, machine), 10.0 + speed * 0.5 * 0.125);
    }
    Ok(())
}

#[test]
fn turning_growing_and_morphing_are_continuous_in_value_and_speed_even_when_interrupted() -> Outcome {
    let skeleton = point();
    let moving = |from: Quat, to: Quat, [small, large]: [f32; 2]| {
        let (joint, curve) = (root(&skeleton), skeleton.curve("smile").unwrap());
        let sizes = track(&[(0.0, Vec3::splat(small)), (1.0, Vec3::splat(large))]);
        let smile = Channel::Curve(curve, track(&[(0.0, large), (1.0, small)]));
        clip(
            &skeleton,
            [Channel::Rotation(joint, track(&[(0.0, from), (1.0, to)])), Channel::Scale(joint, sizes), smile],
        )
    };
    let old = moving(Quat::IDENTITY, turn(120.0), [1.0, 2.0]);
    let (mut graph, machine) =
        easing(&old, &moving(Quat::from_rotation_x(1.0), Quat::from_rotation_y(1.0), [3.0, 2.0]), 0.5)?;
    let mut path = Vec::new();
    for frame in 0..1500 {
        if frame == 700 {
            graph[machine].go_to("old", Handover::Inertialize(0.5))?;
        }
        graph.advance(Ticks::frames(1, 1000))?;
        let pose = Evaluator::new().pose(&graph, machine)?.clone();
        path.push(pose.local(root(&skeleton)).to_matrix().transform_point(Vec3::ONE).extend(pose.curves()[0]));
    }
    // Speeds are 2 to 10 a second, so a jump in speed would show as 2e-3 or more.
    let sharpest = path.array_windows().map(|&[a, b, c]| (a - 2.0 * b + c).length()).fold(0.0, f32::max);
    assert!(sharpest < 4e-4, "{sharpest}");
    Ok(())
}

#[test]
fn a_one_shot_entered_again_starts_over_with_no_pop_and_survives_saving() -> Outcome {
    let (mut graph, clip) = (Graph::new(), ramp(&[]));
    let again = graph.add_parameter("again", Trigger::Clear)?;
    let attack = graph.add(InterpolatorController::once(&clip))?;
    let machine = StateMachine::new(["attack"], [Transition::from_any("attack").on("again")])?;
    let machine = output(&mut graph, StateMachineController::new(&machine, [attack]));
    graph.advance(0.5)?;
    graph.fire(again)?;
    graph.advance(0.0)?;
    assert_eq!(graph[attack].time(), Ticks::ZERO);
    assert_near(x(&graph, machine), 5.0);

    let bytes = postcard::to_allocvec(&graph)?;
    let mut loaded =
        Graph::load(&mut postcard::Deserializer::from_bytes(&bytes), Assets::new().add(&clip).add(&point()))?;
    assert_eq!(loaded.state_hash(), graph.state_hash());
    loaded.advance(0.1)?;
    assert_near(x(&loaded, machine), 1.0 + 2.5);
    Ok(())
}

#[test]
fn an_easing_that_is_over_has_no_part_in_the_next() -> Outcome {
    let (mut graph, machine) = easing(&still(&point(), 1000.0), &still(&point(), 0.0), 0.25)?;
    graph.advance(2.0)?;
    graph[machine].go_to("new", Handover::Inertialize(0.5))?;
    graph.advance(0.25)?;
    assert_eq!(x(&graph, machine), 0.0);
    Ok(())
}

#[test]
fn an_easing_is_loaded_to_the_bit() -> Outcome {
    let hero = mannequin();
    let mut graph = Graph::new();
    let [walk, run] = [hero.clip("Walk")?, hero.clip("Run")?].map(|clip| looping(&mut graph, clip));
    let selector = output(&mut graph, SelectorController::new([walk, run]));
    graph[selector].set_handover(Handover::Inertialize(0.5), SyncMode::Off)?;
    for choice in 1..20 {
        graph[selector].select(choice % 2);
        graph.advance(0.07)?;
        let bytes = postcard::to_allocvec(&graph)?;
        let loaded = Graph::load(&mut postcard::Deserializer::from_bytes(&bytes), Assets::new().add_model(&hero))?;
        assert_eq!(loaded.state_hash(), graph.state_hash());
    }
    Ok(())
}
