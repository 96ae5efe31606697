use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

/// Plays a script in which the gait drifts and a fade runs from tick 280 to 340, and hashes all that comes out.
fn script(crowd: &mut Crowd, cast: &Layered, fade: Handle<TransitionController>, ticks: Range<usize>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for tick in ticks {
        for (number, character) in crowd.iter_mut().enumerate().skip(tick % 7).step_by(7) {
            character[cast.gait].set_delta(((tick + number) % 11) as f32 / 10.0);
        }
        if tick == 280 {
            crowd.iter_mut().for_each(|character| character.set_input(cast.layers, 0, fade).unwrap());
        }
        for CrowdEvent { character, event } in crowd.advance(FRAME).unwrap() {
            (character, event.controller, words([event]), event.weight.to_bits()).hash(&mut hasher);
        }
        crowd.evaluate();
        crowd.batches().for_each(|(_, batch)| bits(batch.palettes()).hash(&mut hasher));
    }
    crowd.state_hash().hash(&mut hasher);
    hasher.finish()
}

fn stage(count: usize) -> (Crowd, Layered, Handle<TransitionController>) {
    let mut cast = layered();
    let fade = cast.graph.add(TransitionController::new(cast.gait, cast.run, 1.0).unwrap()).unwrap();
    (crowd_of(&cast.graph, count).0, cast, fade)
}

fn restored(snapshot: &Crowd, level: SimdLevel) -> Crowd {
    let mut crowd = Crowd::with_kernels(Kernels::at(level).unwrap());
    crowd.clone_from(snapshot);
    crowd
}

#[test]
fn p40_a_restore_in_mid_fade_replays_to_the_same_bits_at_every_simd_level() {
    let (start, cast, fade) = stage(17);
    let mut original = start.clone();
    let first_half = script(&mut original, &cast, fade, 0..300);
    let snapshot = original.clone();
    assert!(snapshot.iter().all(|character| (0.1..0.9).contains(&character[fade].fraction())));
    let second_half = script(&mut original, &cast, fade, 300..600);
    for level in SimdLevel::available() {
        assert_eq!(script(&mut restored(&start, level), &cast, fade, 0..300), first_half, "{level}");
        assert_eq!(script(&mut restored(&snapshot, level), &cast, fade, 300..600), second_half, "{level}");
    }
}

#[test]
fn p40_events_and_palettes_do_not_depend_on_threads() {
    // Enough characters for even `advance` to be shared out.
    let (start, cast, fade) = stage(6000);
    let mut alone = start.clone();
    let expected = pool(1).install(|| script(&mut alone, &cast, fade, 280..281));
    assert!(alone.events().len() > 300 && alone.events().is_sorted_by_key(|it| it.event.time));
    let lone: Vec<_> = alone.iter().flat_map(|character| palettes(character)).collect();
    assert!(alone.batches().all(|(_, batch)| bits(batch.palettes()) == bits(&lone)));
    for (threads, level) in [2, 8].into_iter().flat_map(|threads| SimdLevel::available().map(move |it| (threads, it))) {
        let found = pool(threads).install(|| script(&mut restored(&start, level), &cast, fade, 280..281));
        assert_eq!(found, expected, "{threads} threads at {level}");
    }
}
