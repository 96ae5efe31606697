use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

/// Checks that each visible character has the palettes that a lone evaluator gives it.
#[track_caller]
fn assert_current(crowd: &mut Crowd) {
    crowd.evaluate();
    for (id, batch) in crowd.batches() {
        for (index, character) in batch.characters().filter(|(_, it)| it.visibility() == Visibility::Visible) {
            assert_eq!(crowd.place(character.id()), Ok(Place { batch: id, index }));
            assert_eq!(bits(&batch.palettes()[batch.matrices(index)]), bits(&palettes(character)));
        }
    }
}

#[test]
fn characters_keep_their_indices_and_newcomers_take_the_lowest_free() -> Outcome {
    let (graph, walk, _) = play();
    let (mut crowd, ids) = crowd_of(&graph, 40);
    assert_current(&mut crowd);
    for index in [7, 3, 38, 39] {
        assert_eq!(crowd.despawn(ids[index])?[walk].time(), staggered(&graph, index)[walk].time());
    }
    assert_eq!((crowd.len(), crowd.iter().count(), crowd.place(ids[20])?.index), (36, 36, 20));
    let newcomers = [(); 3].map(|()| crowd.spawn(graph.clone()));
    assert_eq!(newcomers.map(|id| crowd.place(id).unwrap().index), [3, 7, 38]);
    assert_current(&mut crowd);
    Ok(())
}

#[test]
fn characters_are_batched_by_their_skins() -> Outcome {
    let (plain, walk, _) = play();
    let (mut gloved, (skinless, dot)) = (plain.clone(), playing(&ramp(&[]), Playback::Loop));
    gloved.add(SkinController::new(walk, &gloves()))?;
    let mut tiny = skinless.clone();
    tiny.add(SkinController::new(dot, &Skin::at_rest(&point())?))?;
    let mut rider = plain.clone();
    let mount = looping(&mut rider, &ramp(&[]));
    rider.add(SkinController::new(mount, &Skin::at_rest(&point())?))?;

    let (mut crowd, kinds) = (Crowd::new(), [plain, layered().graph, gloved, tiny, rider, skinless]);
    let ids: Vec<_> = (0..120).map(|number| crowd.spawn(staggered(&kinds[number % 6], number))).collect();
    let shapes: Vec<_> = crowd.batches().map(|(_, it)| (it.index_count(), it.palette_len())).collect();
    let joints = skin().joints().len();
    assert_eq!(shapes, [(40, joints), (20, joints + 2), (20, 1), (20, joints + 1), (20, 0)]);
    for _ in 0..3 {
        crowd.advance(0.3)?;
        assert_current(&mut crowd);
    }
    assert_eq!(crowd.palettes(ids[5])?, []);
    Ok(())
}

#[test]
fn a_change_of_skin_moves_a_character_to_another_batch() -> Outcome {
    let (graph, _, output) = play();
    let (mut crowd, ids) = crowd_of(&graph, 2);
    crowd.evaluate();
    let first = crowd.place(ids[0])?.batch;
    for id in ids {
        assert!(crowd.batch(first).is_some());
        crowd[id].set_skin(output, &gloves())?;
        assert_eq!(crowd.palettes(id)?.len(), 2);
        assert_ne!(crowd.place(id)?.batch, first);
        assert_current(&mut crowd);
    }
    assert!(crowd.batch(first).is_none());
    Ok(())
}

#[test]
fn a_hidden_character_keeps_its_palette_while_its_time_and_events_go_on() -> Outcome {
    let (mut crowd, ids) = crowd_of(&play().0, 1);
    let before = bits(crowd.palettes(ids[0])?);
    crowd[ids[0]].set_visibility(Visibility::Hidden);
    assert_eq!(words(crowd.advance(0.25)?.iter().map(|it| &it.event)), "left@0 +swing@0.1");
    crowd.evaluate();
    assert_eq!(bits(crowd.palettes(ids[0])?), before);
    crowd[ids[0]].set_visibility(Visibility::Visible);
    assert_current(&mut crowd);
    Ok(())
}

#[test]
fn unchanged_and_hidden_characters_cost_no_pose_work() -> Outcome {
    let ((mut graph, walk, output), count) = (play(), Arc::new(AtomicUsize::new(0)));
    let counter = graph.add(Unwired::new(Counter(count.clone()), [walk]))?;
    graph.set_input(output, 0, counter)?;
    let (mut crowd, ids) = crowd_of(&graph, 30);
    let frame = |crowd: &mut Crowd, seconds: f32| {
        crowd.advance(seconds).unwrap();
        crowd.evaluate();
        count.swap(0, Ordering::Relaxed)
    };
    crowd[ids[0]].set_rate(walk, 0.0)?;
    crowd[ids[1]].set_time_scale(0.0)?;
    crowd[ids[2]].set_visibility(Visibility::Hidden);
    assert_eq!([FRAME, FRAME, 0.0].map(|seconds| frame(&mut crowd, seconds)), [29, 27, 0]);
    crowd[ids[9]].set_time(walk, 0.5)?;
    assert_eq!(frame(&mut crowd, 0.0), 1);
    assert_current(&mut crowd);
    Ok(())
}

#[test]
fn a_time_scale_changes_the_pace_and_events_stay_on_the_crowds_clock() -> Outcome {
    let (graph, player) = playing(&ramp(&[("a", 0.25, 0.25)]), Playback::Loop);
    let mut crowd = Crowd::new();
    let ids = [0.5, 1.0, 2.0, 0.3].map(|scale| {
        let id = crowd.spawn(graph.clone());
        crowd[id].set_time_scale(scale).unwrap();
        id
    });
    let mut cut = crowd.clone();
    assert_eq!(words(crowd.advance(0.5)?.iter().map(|it| &it.event)), "a@0.125 a@0.25 a@0.5 Looped@0.5");
    assert_eq!(crowd.events().iter().map(|it| it.character).collect::<Vec<_>>(), [2, 1, 0, 2].map(|index| ids[index]));
    assert_eq!(crowd[ids[0]][player].time(), ticks(0.25));
    (0..30).try_for_each(|_| cut.advance(FRAME).map(drop))?;
    assert_eq!(cut.state_hash(), crowd.state_hash());
    Ok(())
}

#[cfg(feature = "rayon")]
#[test]
fn parameters_can_be_set_in_parallel() {
    use rayon::iter::ParallelIterator;
    let Layered { graph, gait, .. } = layered();
    let (mut crowd, _) = crowd_of(&graph, 700);
    crowd.evaluate();
    pool(4).install(|| crowd.par_iter_mut().for_each(|character| character[gait].set_delta(0.8)));
    assert!(crowd.iter().all(|character| character[gait].delta() == 0.8));
    assert_current(&mut crowd);
}

#[test]
fn chosen_joints_come_for_a_whole_batch() -> Outcome {
    let Layered { graph, output, .. } = layered();
    let (mut crowd, ids) = crowd_of(&graph, 900);
    crowd.despawn(ids[1])?;
    crowd[ids[2]].set_visibility(Visibility::Hidden);
    let (joints, batch, mut found) =
        ([MODEL.joint("hand.R")?, MODEL.joint("head")?], crowd.place(ids[0])?.batch, Vec::new());
    pool(3).install(|| crowd.joints_model(batch, 0, &joints, &mut found))?;
    assert_eq!(found.len(), 1800);
    for (&id, found) in ids.iter().zip(found.chunks(2)) {
        let mut expected = [JointMatrix::IDENTITY; 2];
        if let Ok(character) = crowd.get(id) {
            Evaluator::new().joints_model(character, output, &joints, &mut expected)?;
        }
        assert_eq!(bits(found), bits(&expected));
    }
    Ok(())
}

#[test]
fn a_sink_gets_the_same_palettes() -> Outcome {
    let (mut crowd, ids) = crowd_of(&layered().graph, 37);
    let batch = crowd.place(ids[0])?.batch;
    let mut sink = vec![JointMatrix::IDENTITY; crowd.batch(batch).unwrap().matrix_count()];
    let mut mirror = Mirror::default();
    crowd.find_changes(batch, &mut mirror, Frame::Next);
    crowd.evaluate_into(batch, mirror.changes(), &mut sink[..]);
    crowd.evaluate();
    assert_eq!(bits(&sink), bits(crowd.batch(batch).unwrap().palettes()));
    Ok(())
}

#[test]
fn a_restored_crowd_has_its_old_characters_and_not_its_later_ones() -> Outcome {
    let (graph, _, output) = play();
    let (mut crowd, ids) = crowd_of(&graph, 20);
    let snapshot = crowd.clone();
    crowd.despawn(ids[4])?;
    let later = crowd.spawn(layered().graph);
    crowd[ids[5]].set_skin(output, &gloves())?;
    crowd.advance(0.3)?;
    crowd.evaluate();
    crowd.clone_from(&snapshot);
    assert_eq!((crowd.state_hash(), crowd.events()), (snapshot.state_hash(), &[][..]));
    assert!(crowd.get(ids[4]).is_ok() && crowd.get(later).is_err());
    assert_current(&mut crowd);
    Ok(())
}

#[test]
fn bad_requests_are_refused_and_change_nothing() -> Outcome {
    let ((mut crowd, ids), (_, foreign)) = (crowd_of(&play().0, 2), crowd_of(&play().0, 1));
    crowd.despawn(ids[1])?;
    crowd.spawn(play().0);
    let (before, batch) = (crowd.state_hash(), crowd.place(ids[0])?.batch);
    for id in [ids[1], foreign[0]] {
        let message = "the character is not in this crowd: it was despawned, or belongs to another crowd";
        assert_eq!(crowd.despawn(id).unwrap_err().to_string(), message);
        assert!(crowd.get_mut(id).is_err() && crowd.place(id).is_err() && crowd.palettes(id).is_err());
    }
    assert!(crowd.advance(f32::NAN).is_err() && crowd.advance(-1.0).is_err());
    assert!(crowd[ids[0]].set_time_scale(f32::NAN).is_err());
    assert_eq!(
        crowd[ids[0]].set_time_scale(-1.0).unwrap_err().to_string(),
        "a time scale of -1 would turn time back; to play in reverse, set a negative rate"
    );
    assert_eq!(
        crowd.joints_model(batch, 1, &[], &mut Vec::new()).unwrap_err().to_string(),
        "the crowd has no such batch, or the batch has no skin 1"
    );
    assert_eq!(crowd.state_hash(), before);
    Ok(())
}

#[test]
fn a_hidden_newcomer_does_not_show_the_pose_of_the_last_to_have_its_index() -> Outcome {
    let (graph, ..) = play();
    let (mut crowd, ids) = crowd_of(&graph, 3);
    crowd.advance(0.25)?;
    crowd.evaluate();
    crowd.despawn(ids[1])?;
    let newcomer = crowd.spawn(graph);
    crowd[newcomer].set_visibility(Visibility::Hidden);
    assert!(crowd.palettes(newcomer)?.iter().all(|&matrix| matrix == JointMatrix::IDENTITY));
    Ok(())
}

#[test]
fn copying_one_character_over_another_copies_only_its_graph() -> Outcome {
    let (mut crowd, ids) = crowd_of(&play().0, 2);
    let copy = crowd[ids[0]].clone();
    crowd[ids[1]].clone_from(&copy);
    assert_eq!((crowd.get(ids[1])?.id(), crowd[ids[1]].state_hash()), (ids[1], copy.state_hash()));
    assert_current(&mut crowd);
    Ok(())
}

#[test]
fn despawning_ends_open_ranges_once() -> Outcome {
    let (graph, _) = playing(&ramp(&[]).with_markers([Marker::range("cut", 0.25, 0.75)?])?, Playback::Loop);
    let mut crowd = Crowd::new();
    let id = crowd.spawn(graph);
    assert!(matches!(crowd.advance(0.5)?, [CrowdEvent { event: Event { kind: EventKind::RangeBegan(_), .. }, .. }]));
    let mut graph = crowd.despawn(id)?;
    let [CrowdEvent { character, event }] = crowd.advance(0.1)? else { panic!("one event is due") };
    assert!(*character == id && matches!(event.kind, EventKind::RangeEnded(_)));
    assert!(crowd.advance(0.1)?.is_empty());
    assert!(matches!(graph.advance(0.1)?, [Event { kind: EventKind::RangeBegan(_), .. }]));
    Ok(())
}

#[test]
fn a_change_of_skin_is_seen_after_any_number_of_steps() -> Outcome {
    let (graph, walk, _) = play();
    let (mut crowd, ids) = crowd_of(&graph, 3);
    crowd[ids[1]].add(SkinController::new(walk, &gloves()))?;
    crowd.advance(0.1)?;
    crowd.advance(0.1)?;
    assert_current(&mut crowd);
    assert_ne!(crowd.place(ids[1])?.batch, crowd.place(ids[0])?.batch);
    Ok(())
}

#[test]
fn characters_with_no_skins_can_be_evaluated_into_a_sink() -> Outcome {
    struct Tally<'a>(&'a std::sync::atomic::AtomicUsize);
    impl PaletteSink for Tally<'_> {
        fn split_at(self, _: usize, _: usize) -> (Self, Self) {
            (Self(self.0), self)
        }

        fn write(&mut self, _: usize, _: Change, palettes: &[JointMatrix], curves: &[f32]) {
            assert!(palettes.is_empty() && curves.is_empty());
            self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
    }
    let (mut crowd, written) = (Crowd::new(), 0.into());
    (0..37).for_each(|_| _ = crowd.spawn(Graph::new()));
    crowd.regroup();
    let batch = crowd.batches().next().unwrap().0;
    let changes: Vec<_> = (0..37).map(|index| Change { index, has_past: false }).collect();
    crowd.evaluate_into(batch, &changes, Tally(&written));
    assert_eq!(written.into_inner(), 37);
    Ok(())
}
