//! The allocator counts for each thread apart, so these tests can run beside the others.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use allocation_counter::measure;
use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

/// How often `work` allocates in `rounds` calls, after as many to warm up.
fn steady(rounds: usize, mut work: impl FnMut()) -> u64 {
    (0..rounds).for_each(|_| work());
    measure(|| (0..rounds).for_each(|_| work())).count_total
}

/// The layered character with a shared input, a fade, a pose controller, a second skeleton and a second skin.
fn busy() -> Outcome<Layered> {
    let mut cast = layered();
    let graph = &mut cast.graph;
    let pose = graph.add(PoseController::at_rest(MODEL.skeleton()))?;
    let row = graph.add(BlendController::new([cast.gait.any(), pose.any(), cast.run.any(), cast.walk.any()]))?;
    let fade = graph.add(TransitionController::new(cast.gait, row, 1000.0)?)?;
    graph[row].set_delta(0.5);
    graph.set_input(cast.layers, 0, fade)?;
    let [hat] = stills(graph, [0.0]);
    let worn = graph.add(OverloadedNodeController::new(hat))?;
    graph.add_overload(worn, cast.layers, MODEL.joint("head")?, root(&point()))?;
    graph.add(SkinController::new(worn, &Skin::at_rest(&point())?))?;
    Ok(cast)
}

#[test]
fn a_graph_allocates_nothing_in_a_steady_frame() -> Outcome {
    for Layered { mut graph, run, gait, .. } in [layered(), busy()?] {
        let (mut evaluator, mut out, mut events) = (Evaluator::new(), palettes(&graph), 0);
        let frame = || {
            events += graph.advance(FRAME).unwrap().len() + graph.add_time(gait, FRAME).unwrap().len();
            graph.add_time(run, FRAME).unwrap();
            graph.advance_with(FRAME, |_, _| ControlFlow::Continue(())).unwrap();
            events += graph.events().len();
            evaluator.palettes(&graph, &mut out);
        };
        assert_eq!(steady(240, frame), 0);
        assert!(events > 50);
    }
    Ok(())
}

#[test]
fn a_skinned_node_allocates_nothing_in_a_steady_frame() -> Outcome {
    let Layered { graph, layers, .. } = layered();
    let (mut node, hand) = (SkinnedNode::new(graph, layers, skin())?, MODEL.joint("hand.R")?);
    let frame = || {
        node.advance(FRAME).unwrap();
        node.world_bounds().and(node.joint_world(hand)).unwrap();
        node.palette().unwrap();
        node.world_bounds().and(node.joint_world(hand)).unwrap();
    };
    assert_eq!(steady(240, frame), 0);
    Ok(())
}

#[test]
fn queries_and_bounds_allocate_nothing() -> Outcome {
    let (mut evaluator, hand) = (Evaluator::new(), MODEL.joint("hand.R")?);
    for Layered { graph, output, .. } in [layered(), busy()?] {
        let ask = || {
            evaluator.joint_model(&graph, output, hand).and(evaluator.joint_local(&graph, output, hand)).unwrap();
            evaluator.joint_bounds(&graph, output).and(evaluator.tight_joint_bounds(&graph, output)).unwrap();
            evaluator.skin_bounds(&graph, output, skin()).unwrap();
            evaluator.tight_skin_bounds(&graph, output, skin()).unwrap();
        };
        assert_eq!(steady(1, ask), 0);
    }
    Ok(())
}

#[test]
fn even_the_first_redirect_allocates_nothing() -> Outcome {
    let Layered { mut graph, walk, layers, .. } = busy()?;
    let reference = output(&mut graph, ReferenceController::new(walk));
    let redirects = || [layers.any(), walk.any()].into_iter().for_each(|to| graph.redirect(reference, to).unwrap());
    assert_eq!(measure(redirects).count_total, 0);
    Ok(())
}

#[test]
fn restoring_a_snapshot_allocates_nothing() -> Outcome {
    let mut graph = busy()?.graph;
    graph.advance(0.25)?;
    let (mut crowd, _) = crowd_of(&graph, 50);
    let (graph_then, crowd_then) = (graph.clone(), crowd.clone());
    graph.advance(0.5)?;
    crowd.advance(0.5)?;
    crowd.evaluate();
    assert_eq!(measure(|| graph.clone_from(&graph_then)).count_total, 0);
    assert_eq!(measure(|| crowd.clone_from(&crowd_then)).count_total, 0);
    Ok(())
}

fn frames(crowd: &mut Crowd) {
    for _ in 0..8 {
        assert!(!crowd.advance(0.25).unwrap().is_empty());
        crowd.evaluate();
    }
}

#[test]
fn a_crowd_allocates_nothing_in_a_steady_frame() -> Outcome {
    let (mut crowd, _) = crowd_of(&busy()?.graph, 50);
    (0..50).for_each(|number| _ = crowd.spawn(staggered(&play().0, number)));
    assert_eq!(pool(1).install(|| steady(2, || frames(&mut crowd))), 0);
    Ok(())
}

/// Which thread gets which characters varies, so each one's scratch space is warm only after a while.
#[test]
fn a_crowd_on_several_threads_stops_allocating() {
    let ((mut crowd, _), pool) = (crowd_of(&play().0, 6000), pool(2));
    let mut allocations = || {
        let crowd = Mutex::new(&mut crowd);
        let is_done = AtomicBool::new(false);
        // Each thread counts for itself. While the first runs the frames, the others take work from it.
        let counts = pool.broadcast(|thread| {
            let work = || {
                if thread.index() == 0 {
                    frames(&mut crowd.lock().unwrap());
                    is_done.store(true, Ordering::Release);
                }
                while !is_done.load(Ordering::Acquire) && !crowd.is_poisoned() {
                    rayon::yield_now();
                }
            };
            measure(work).count_total
        });
        counts.iter().sum::<u64>()
    };
    assert!((0..30).any(|_| allocations() == 0));
}

#[test]
fn a_character_is_small() {
    for (graph, limit) in [(play().0, 512), (layered().graph, 1500)] {
        for count in [1000, 10_000] {
            let mut crowd = Crowd::new();
            let held = measure(|| (0..count).for_each(|_| _ = crowd.spawn(graph.clone()))).bytes_current;
            println!("{} bytes for each of {count}", held / count);
            assert!(crowd.bytes().abs_diff(held as usize) < 1024, "it reckons {} and holds {held}", crowd.bytes());
            assert!(held <= limit * count, "{} bytes for each of {count}", held / count);
        }
    }
}

#[test]
fn the_memory_of_a_hitchs_events_is_given_back() -> Outcome {
    let markers = (0..100).map(|hundredth| Marker::instant("tick", f64::from(hundredth) / 100.0).unwrap());
    let (mut graph, _) = playing(&ramp(&[]).with_markers(markers)?, Playback::Loop);
    graph.advance(0.1)?;
    let hitch = allocation_counter::measure(|| [60.0, 0.1, 0.1].into_iter().for_each(|step| _ = graph.advance(step)));
    assert!(hitch.bytes_max > 100_000 && hitch.bytes_current < 2000, "{hitch:?}");
    Ok(())
}

#[test]
fn a_crowd_gives_back_the_memory_of_a_hitchs_events() -> Outcome {
    let markers = (0..100).map(|hundredth| Marker::instant("tick", f64::from(hundredth) / 100.0).unwrap());
    let (graph, mut crowd) = (playing(&ramp(&[]).with_markers(markers)?, Playback::Loop).0, Crowd::new());
    (0..4).for_each(|_| _ = crowd.spawn(graph.clone()));
    crowd.advance(0.1)?;
    let mut counts = [0; 3];
    let hitch = measure(|| counts = [60.005, 0.1, 0.1].map(|step| crowd.advance(step).unwrap().len()));
    assert_eq!(counts[1..], [40, 40], "no event may go with the memory");
    assert!(hitch.bytes_max > 1_000_000 && hitch.bytes_current < 10_000, "{hitch:?}");
    Ok(())
}
