//! Levels of detail, shared palettes, and a crowd's choice of threads.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

const STEP: Ticks = Ticks::frames(1, 60);

fn every(period: u8) -> Detail {
    Detail { period, ..Detail::FULL }
}

/// No forearms, hands, shins, feet or toes.
fn stumps() -> Detail {
    Detail { joints: vec![MODEL.mask("head upper_arm.L upper_arm.R thigh.L thigh.R").unwrap()], ..Detail::FULL }
}

fn shared(period: u8) -> Detail {
    Detail { sharing: Some(Ticks::frames(1, 10)), ..every(period) }
}

fn crowd_at(detail: Detail, graph: &Graph, count: usize) -> (Crowd, Vec<CharacterId>) {
    let (mut crowd, ids) = crowd_of(graph, count);
    crowd.set_detail(Lod::L1, detail).unwrap();
    crowd.iter_mut().for_each(|character| character.set_lod(Lod::L1));
    crowd.evaluate();
    (crowd, ids)
}

fn distance(a: &[JointMatrix], b: &[JointMatrix]) -> f32 {
    let entries = |matrices: &[JointMatrix]| bits(matrices).into_iter().map(f32::from_bits);
    entries(a).zip(entries(b)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn is_current(crowd: &mut Crowd, id: CharacterId) -> bool {
    palettes(&crowd[id]) == crowd.palettes(id).unwrap()
}

#[test]
fn each_character_gets_one_frame_in_its_period_and_frames_cost_the_same() -> Outcome {
    let Layered { graph, gait, .. } = layered();
    // Every eighth character is what a plain remainder would put all in one frame.
    let (mut crowd, ids) = crowd_of(&graph, 3200);
    let far: Vec<_> = ids.into_iter().step_by(8).collect();
    crowd.set_detail(Lod::L3, every(8))?;
    far.iter().for_each(|&id| crowd[id].set_lod(Lod::L3));
    crowd.evaluate();
    let mut turns = vec![0; far.len()];
    for _ in 0..16 {
        crowd.advance(STEP)?;
        far.iter().for_each(|&id| crowd[id][gait].set_delta(0.5));
        let due: Vec<_> = far.iter().map(|&id| crowd[id].is_due()).collect();
        let count = due.iter().filter(|&&is_due| is_due).count();
        assert!((45..=55).contains(&count), "{count} of 400 in one frame of 8");
        for ((&id, is_due), turns) in far.iter().zip(due).zip(&mut turns) {
            assert_eq!(is_current(&mut crowd, id), is_due);
            *turns += usize::from(is_due);
        }
    }
    assert!(turns.iter().all(|&turns| turns == 2));
    Ok(())
}

#[test]
fn a_turn_is_not_lost_in_a_frame_that_is_not_evaluated() -> Outcome {
    let (mut crowd, ids) = crowd_at(every(2), &play().0, 20);
    (0..2).try_for_each(|_| crowd.advance(STEP).map(drop))?;
    assert!(ids.iter().all(|&id| is_current(&mut crowd, id)));
    Ok(())
}

#[test]
fn a_character_is_current_when_it_changes_level_teleports_or_is_restored() -> Outcome {
    let (mut crowd, ids) = crowd_at(every(200), &play().0, 3);
    crowd.advance(STEP)?;
    let snapshot = crowd.clone();
    crowd.advance(STEP)?;
    assert!(!ids.iter().any(|&id| is_current(&mut crowd, id)));
    crowd[ids[0]].set_lod(Lod::L0);
    crowd[ids[1]].teleport();
    crowd[ids[2]].set_lod(Lod::L1);
    assert_eq!(ids.iter().map(|&id| is_current(&mut crowd, id)).collect::<Vec<_>>(), [true, true, false]);
    crowd.clone_from(&snapshot);
    assert!(ids.iter().all(|&id| is_current(&mut crowd, id) && crowd[id].lod() == Lod::L1));
    Ok(())
}

#[test]
fn a_character_is_current_when_it_is_shown_again() -> Outcome {
    let (mut crowd, ids) = crowd_at(every(200), &play().0, 2);
    crowd[ids[0]].set_visibility(Visibility::Hidden);
    crowd.advance(STEP)?;
    crowd.iter_mut().for_each(|character| character.set_visibility(Visibility::Visible));
    crowd.advance(STEP)?;
    assert_eq!([0, 1].map(|index| is_current(&mut crowd, ids[index])), [true, false]);
    Ok(())
}

#[test]
fn dropped_joints_ride_on_the_nearest_that_is_kept() -> Outcome {
    let mut graph = layered();
    graph.graph.add(SkinController::new(graph.layers, &gloves()))?;
    let (mut crowd, ids) = crowd_at(stumps(), &graph.graph, 40);
    let joint = |name| MODEL.joint(name).unwrap();
    let slot = |name| skin().joints().iter().position(|&it| it == joint(name)).unwrap();
    for id in ids {
        let (full, simple) = (palettes(&crowd[id]), crowd.palettes(id)?.to_vec());
        for (name, mount) in [("head", "head"), ("spine", "spine"), ("hand.L", "upper_arm.L"), ("toe.R", "thigh.R")] {
            assert_eq!(simple[slot(name)], full[slot(mount)]);
        }
        // The gloves are modelled about the hands' own origins, which are here on the straight arm.
        let hand = full[slot("upper_arm.R")].transform_point(glam::vec3(-0.25, 0.88, 0.0));
        assert_at(simple[skin().joints().len()].translation(), hand.into());
    }
    Ok(())
}

#[test]
fn joints_come_and_go_without_a_jump() -> Outcome {
    let (mut crowd, ids) = crowd_at(stumps(), &layered().graph, 2);
    let (id, legless) = (ids[1], Detail { joints: vec![MODEL.mask("hand.L hand.R")?], ..Detail::FULL });
    crowd.set_detail(Lod::L2, legless)?;
    crowd[id].set_time_scale(0.0)?;
    crowd.advance(STEP)?;
    let (full, simple) = (palettes(&crowd[id]), crowd.palettes(id)?.to_vec());
    assert!(distance(&full, &simple) > 0.5);
    let mut before = simple.clone();
    // Whole fades, one that turns back, and one that is cut across. An entry has under 4 to go, in 15 frames.
    for (lod, frames, end) in [
        (Lod::L0, 15, Some(&full)),
        (Lod::L1, 6, None),
        (Lod::L0, 6, Some(&full)),
        (Lod::L2, 5, None),
        (Lod::L1, 25, Some(&simple)),
    ] {
        crowd[id].set_lod(lod);
        for _ in 0..frames {
            crowd.advance(STEP)?;
            let now = crowd.palettes(id)?.to_vec();
            assert!((1e-3..4.0 / 15.0).contains(&distance(&now, &before)), "{}", distance(&now, &before));
            before = now;
        }
        end.into_iter().for_each(|end| assert_eq!(&before, end));
    }
    Ok(())
}

#[test]
fn characters_within_a_step_of_each_other_share_a_palette() -> Outcome {
    let (graph, walk, _) = play();
    let (mut crowd, ids) = crowd_at(shared(1), &graph, 300);
    let steps = (WALK.duration().seconds() * 10.0).ceil() as usize;
    for _ in 0..5 {
        crowd.advance(STEP)?;
        crowd.evaluate();
        let (_, batch) = crowd.batches().next().unwrap();
        let leaders: HashSet<_> = (0..300).map(|index| batch.palette_index(index)).collect();
        assert!((2..=steps + 1).contains(&leaders.len()), "{}", leaders.len());
        for (index, character) in batch.characters() {
            let leader = &crowd[ids[batch.palette_index(index)]];
            assert!((leader[walk].time() - character[walk].time()).seconds().abs() < 0.1);
            assert_eq!(batch.palettes()[batch.matrices(index)], palettes(leader));
        }
    }
    Ok(())
}

#[test]
fn other_weights_and_a_pose_of_its_own_keep_a_character_from_sharing() -> Outcome {
    let Layered { graph, gait, layers, .. } = layered();
    let mut crowd = Crowd::new();
    crowd.set_detail(Lod::L0, shared(1))?;
    let ids = [(); 5].map(|()| crowd.spawn(graph.clone()));
    crowd[ids[2]][gait].set_delta(0.31);
    for id in &ids[3..] {
        let pose = crowd[*id].add(PoseController::at_rest(MODEL.skeleton()))?;
        crowd[*id].set_input(layers, 0, pose)?;
    }
    crowd.evaluate();
    let (_, batch) = crowd.batches().next().unwrap();
    assert_eq!([0, 1, 2, 3, 4].map(|index| batch.palette_index(index)), [0, 0, 2, 3, 4]);
    Ok(())
}

#[test]
fn followers_get_their_own_palettes_when_their_leader_goes() -> Outcome {
    let leavings: [fn(&mut Crowd, CharacterId); 3] = [
        |crowd, id| drop(crowd.despawn(id)),
        |crowd, id| crowd[id].set_visibility(Visibility::Hidden),
        |crowd, id| drop(crowd[id].advance(0.5)),
    ];
    for leave in leavings {
        let mut crowd = Crowd::new();
        crowd.set_detail(Lod::L0, shared(1))?;
        let ids = [(); 3].map(|()| crowd.spawn(play().0));
        crowd.evaluate();
        leave(&mut crowd, ids[0]);
        assert!(is_current(&mut crowd, ids[2]) && is_current(&mut crowd, ids[1]));
    }
    Ok(())
}

/// Random changes of level, visibility and membership. Gives every event and every visible palette.
fn turmoil(threads: Threads, details: &[Detail]) -> Outcome<(Vec<String>, Vec<u32>)> {
    let (mut crowd, mut ids) = crowd_of(&play().0, 1500);
    crowd.set_threads(threads);
    Lod::ALL.into_iter().zip(details).try_for_each(|(lod, detail)| crowd.set_detail(lod, detail.clone()))?;
    let (mut random, mut events, mut seen) = (fastrand::Rng::with_seed(8), Vec::new(), Vec::new());
    let (mut mirror, mut mirrored, len) = (Mirror::default(), vec![Vec::new(); 1500], skin().joints().len());
    for frame in 0..30 {
        for _ in 0..100 {
            let id = &mut ids[random.usize(..1500)];
            match random.u8(..8) {
                0 => *id = crowd.despawn(*id).map(|_| crowd.spawn(staggered(&layered().graph, frame)))?,
                1 => crowd[*id].set_visibility(Visibility::Hidden),
                2 => crowd[*id].set_visibility(Visibility::Visible),
                _ => crowd[*id].set_lod(Lod::ALL[random.usize(..5)]),
            }
        }
        events.push(words(crowd.advance(STEP)?.iter().map(|it| &it.event)));
        let batch = crowd.place(ids[0])?.batch;
        crowd.find_changes(batch, &mut mirror, Frame::Next);
        let mut sent = vec![JointMatrix::IDENTITY; mirror.changes().len() * len];
        crowd.evaluate_into(batch, mirror.changes(), &mut sent[..]);
        mirror.changes().iter().zip(sent.chunks(len)).for_each(|(it, sent)| mirrored[it.index as usize] = bits(sent));
        crowd.evaluate();
        let batch = crowd.batch(batch).unwrap();
        for index in mirror.visible().map(|index| index as usize) {
            let own = bits(&batch.palettes()[batch.matrices(index)]);
            assert_eq!(mirrored[batch.palette_index(index)], own, "index {index} in frame {frame}");
            seen.extend(own);
        }
    }
    Ok((events, seen))
}

#[test]
fn levels_change_no_event_and_give_the_same_bits_on_any_threads_and_in_a_mirror() -> Outcome {
    let details = [
        Detail::FULL,
        every(3),
        Detail { period: 2, ..stumps() },
        shared(4),
        Detail { joints: stumps().joints, ..shared(1) },
    ];
    let (events, seen) = turmoil(Threads::Caller, &details)?;
    assert!(turmoil(Threads::Pool(Arc::new(pool(3))), &details)?.1 == seen);
    let full = turmoil(Threads::Current, &[])?;
    assert!(full.0 == events && events.concat().len() > 10_000 && full.1 != seen);
    Ok(())
}

#[test]
fn a_steady_frame_with_levels_allocates_nothing() -> Outcome {
    let (mut crowd, ids) = crowd_at(Detail { joints: stumps().joints, ..shared(2) }, &play().0, 100);
    crowd.set_threads(Threads::Caller);
    let mut frames = || {
        for (frame, &id) in ids.iter().cycle().take(400).enumerate() {
            crowd[id].set_lod(Lod::ALL[frame / 100 % 2]);
            crowd.advance(STEP).unwrap();
            crowd.evaluate();
        }
    };
    (0..2).for_each(|_| frames());
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
    Ok(())
}

#[test]
fn a_detail_that_makes_no_sense_is_refused() {
    let mut crowd = Crowd::new();
    let twice = Detail { joints: vec![UPPER.clone(), UPPER.clone()], ..Detail::FULL };
    let step = Ticks::new(-1);
    assert_eq!(crowd.set_detail(Lod::L1, every(0)), Err(GraphError::NoPeriod));
    assert_eq!(crowd.set_detail(Lod::L1, twice), Err(GraphError::RepeatedDetailMask));
    assert_eq!(
        crowd.set_detail(Lod::L1, Detail { sharing: Some(step), ..every(2) }),
        Err(GraphError::NegativeStep { step })
    );
    assert_eq!(crowd.detail(Lod::L1).period, 1);
}

/// Notes the name of each thread that writes to it.
struct Witness<'a>(&'a Mutex<HashSet<String>>);

impl PaletteSink for Witness<'_> {
    fn split_at(self, _: usize, _: usize) -> (Self, Self) {
        (Self(self.0), self)
    }

    fn write(&mut self, _: usize, _: Change, _: &[JointMatrix], _: &[f32]) {
        self.0.lock().unwrap().insert(std::thread::current().name().unwrap_or_default().into());
    }
}

#[test]
fn a_crowd_works_only_on_the_threads_that_it_is_given() -> Outcome {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).thread_name(|_| "engine".into()).build()?;
    let (mut crowd, ids) = crowd_of(&play().0, 2000);
    let (batch, mut mirror, caller) = (crowd.place(ids[0])?.batch, Mirror::default(), std::thread::current());
    crowd.find_changes(batch, &mut mirror, Frame::Next);
    for (threads, name) in [(Threads::Pool(Arc::new(pool)), "engine"), (Threads::Caller, caller.name().unwrap())] {
        let names = Mutex::default();
        crowd.set_threads(threads);
        crowd.clone().evaluate_into(batch, mirror.changes(), Witness(&names));
        assert_eq!(names.into_inner()?, HashSet::from([name.into()]));
    }
    Ok(())
}
