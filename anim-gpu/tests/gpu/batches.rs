//! The GPU's copy of a crowd follows whatever is done to the crowd.

use std::collections::HashMap;

use anim_gpu::{ComputeSkinner, GpuContext, GpuOptions, GpuPart, Palettes};
use anim_graph::{BatchId, CharacterId, Crowd, SkinController, SkinningMethod, Visibility};
use fastrand::Rng;
use glam::{Vec2, Vec3Swizzles};

use crate::devices::{self, WITH_HISTORY};
use crate::probe::{self, Probe, assert_close};
use crate::rigs::{self, Rig, set_pose};

/// Where `probe` finds each visible character of a crowd of dots.
fn dots(probe: &Probe, palettes: &Palettes, parts: &[GpuPart]) -> HashMap<(BatchId, u32), Vec2> {
    let mut found = HashMap::new();
    for (batch, piece) in palettes.pieces() {
        let part = parts.iter().find(|part| part.check(piece).is_ok()).unwrap();
        let indices: Vec<_> = palettes.visible(batch).filter(|index| piece.indices().contains(index)).collect();
        if !indices.is_empty() {
            found.extend(
                indices
                    .iter()
                    .zip(probe.read(piece, part, &indices))
                    .map(|(&index, it)| ((batch, index), it.position.xy())),
            );
        }
    }
    found
}

fn upload_parts(gpu: &GpuContext, rigs: &[Rig]) -> Vec<GpuPart> {
    rigs.iter().flat_map(|rig| GpuPart::upload(gpu, &rig.parts, &rig.skins).unwrap()).collect()
}

/// A crowd of dots, beside a plain list of where they are.
#[derive(Clone)]
struct World {
    crowd: Crowd,
    dots: Vec<(CharacterId, usize, Vec2)>,
}

#[test]
#[ignore = "needs a GPU"]
fn random_edits_leave_the_gpu_with_this_frame_and_the_last() {
    let rigs = [Rig::dot(40), Rig::dot(7)];
    let templates = rigs.each_ref().map(|rig| rig.graph(&rig.at(0.0, 0.0)));
    for gpu in devices::both_cramped(WITH_HISTORY) {
        let (present, past) = (Probe::skinning(&gpu, SkinningMethod::Linear), Probe::previous(&gpu));
        let (parts, mut palettes, mut random) = (upload_parts(&gpu, &rigs), Palettes::new(&gpu), Rng::with_seed(5));
        let mut rival = Palettes::new(&gpu);
        let mut world = World { crowd: Crowd::new(), dots: Vec::new() };
        let (mut snapshot, mut last_frame, mut most_pieces) = (world.clone(), HashMap::new(), 0);
        for frame in 0..150 {
            let mut teleported = Vec::new();
            if frame % 13 == 12 {
                world.crowd.clone_from(&snapshot.crowd);
                world.dots.clone_from(&snapshot.dots);
            }
            // The crowd swells and dwindles, and some frames change nothing.
            let (spawning, despawning) = if frame % 75 < 45 { (12, 2) } else { (1, 20) };
            for _ in 0..[0, 2, 10, 60][random.usize(..4)] {
                let World { crowd, dots } = &mut world;
                let (choice, kind) = (random.u32(..spawning + despawning + 12), random.usize(..2));
                if dots.is_empty() || choice >= 12 + despawning {
                    dots.push((crowd.spawn(templates[kind].0.clone()), kind, Vec2::ZERO));
                    continue;
                }
                let chosen = random.usize(..dots.len());
                let (id, worn, place) = &mut dots[chosen];
                match choice {
                    0 => crowd[*id].set_visibility(Visibility::Hidden),
                    1 | 2 => crowd[*id].set_visibility(Visibility::Visible),
                    3 => {
                        crowd[*id].teleport();
                        teleported.push(*id);
                    }
                    4 => (*crowd[*id], *worn, *place) = (templates[kind].0.clone(), kind, Vec2::ZERO),
                    5 => crowd.evaluate(),
                    6..12 => {
                        *place = Vec2::new(random.f32(), random.f32());
                        let rig = &rigs[*worn];
                        set_pose(&mut crowd[*id], templates[*worn].1, rig.skeleton(), &rig.at(place.x, place.y));
                    }
                    _ => _ = crowd.despawn(dots.swap_remove(chosen).0).unwrap(),
                }
            }
            if frame % 3 == 0 {
                rival.upload(&mut world.crowd).unwrap();
            }
            palettes.upload(&mut world.crowd).unwrap();
            most_pieces = most_pieces.max(palettes.pieces().count());
            let (mut expected, mut expected_past, mut this_frame) = (HashMap::new(), HashMap::new(), HashMap::new());
            for &(id, kind, place) in &world.dots {
                if world.crowd[id].visibility() == Visibility::Visible {
                    let seat = world.crowd.place(id).map(|it| (it.batch, it.index as u32)).unwrap();
                    let before = last_frame.get(&(id, kind, seat)).filter(|_| !teleported.contains(&id));
                    expected.insert(seat, place);
                    expected_past.insert(seat, *before.unwrap_or(&place));
                    this_frame.insert((id, kind, seat), place);
                }
            }
            assert_eq!(dots(&present, &palettes, &parts), expected, "frame {frame}");
            assert_eq!(dots(&past, &palettes, &parts), expected_past, "the past of frame {frame}");
            if frame % 3 == 0 {
                assert_eq!(dots(&present, &rival, &parts), expected, "a second copy of frame {frame}");
            }
            if frame % 13 == 9 {
                snapshot = world.clone();
            }
            last_frame = this_frame;
        }
        assert!(most_pieces >= 4, "only {most_pieces} pieces");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_crowd_of_100_000_crosses_the_binding_limit() {
    let mut random = Rng::with_seed(6);
    let rig = Rig::random(&mut random, 53, 3, 4, 1);
    let graphs = [(); 7].map(|()| rig.graph(&rig.random_pose(&mut random, glam::Vec3::ONE)).0);
    let mut few = Crowd::new();
    let ids = graphs.each_ref().map(|graph| few.spawn(graph.clone()));
    for gpu in devices::both(GpuOptions::default()) {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
        let mut kinds: Vec<usize> = (0..100_000).map(|_| random.usize(..7)).collect();
        let members: Vec<_> = kinds.iter().map(|&kind| crowd.spawn(graphs[kind].clone())).collect();
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 100_000);
        for index in (0..100_000).step_by(10) {
            kinds[index] = (kinds[index] + 1) % 7;
            *crowd[members[index]] = graphs[kinds[index]].clone();
        }
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 10_000);
        assert_eq!(palettes.pieces().count(), if gpu.uses_textures() { 4 } else { 2 });
        assert!(palettes.pieces().flat_map(|(_, piece)| piece.indices()).eq(0..100_000));
        let part = &GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap()[0];
        for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
            let (probe, posed) =
                (Probe::skinning(&gpu, method), ids.map(|id| rigs::deformed(&mut few, id, &rig.parts[0], method)));
            for (_, piece) in palettes.pieces() {
                let indices: Vec<_> = piece.indices().collect();
                let expected: Vec<_> = indices.iter().flat_map(|&index| posed[kinds[index as usize]].clone()).collect();
                assert_close(&probe.read(piece, part, &indices), &expected, "drawn");
                if !gpu.uses_textures() {
                    let skinner = ComputeSkinner::new(&gpu, method).unwrap();
                    assert_close(&probe::compute(&gpu, &skinner, piece, part, &indices), &expected, "computed");
                }
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn frames_in_flight_keep_their_own_palettes() {
    let rig = Rig::dot(30);
    let (graph, handle) = rig.graph(&rig.at(0.0, 0.0));
    for gpu in devices::both(GpuOptions::default()) {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
        let (probe, parts) =
            (Probe::skinning(&gpu, SkinningMethod::Linear), GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap());
        let submit = |frame: u16| {
            // The piece grows under the frames before, which are never waited for.
            (0..100).for_each(|_| _ = crowd.spawn(graph.clone()));
            for character in crowd.iter_mut().step_by(2) {
                set_pose(character, handle, rig.skeleton(), &rig.at(frame.into(), 0.0));
            }
            palettes.upload(&mut crowd).unwrap();
            let (_, piece) = palettes.pieces().next().unwrap();
            probe.submit(piece, &parts[0], &piece.indices().step_by(2).collect::<Vec<_>>())
        };
        let frames: Vec<_> = (1..=12).map(submit).collect();
        for (frame, number) in frames.into_iter().zip(1_u16..) {
            assert!(frame.finish().iter().all(|vertex| vertex.position.x == f32::from(number)), "frame {number}");
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn many_instances_share_one_palette_of_a_second_skin() {
    let rig = Rig::dot(5);
    let (mut graph, _) = rig.graph(&rig.at(1.0, 2.0));
    let second = graph.add(anim_graph::PoseController::at_rest(rig.skeleton())).unwrap();
    set_pose(&mut graph, second, rig.skeleton(), &rig.at(3.0, 4.0));
    graph.add(SkinController::new(second, &rig.skins[0])).unwrap();
    for gpu in devices::both(GpuOptions::default()) {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
        crowd.spawn(graph.clone());
        palettes.upload(&mut crowd).unwrap();
        let (_, piece) = palettes.pieces().next().unwrap();
        let parts = [0, 1].map(|skin| anim_graph::Part { skin, ..rig.parts[0].clone() });
        let probe = Probe::skinning(&gpu, SkinningMethod::Linear);
        for (part, place) in GpuPart::upload(&gpu, &parts, piece.skins()).unwrap().iter().zip([[1.0, 2.0], [3.0, 4.0]])
        {
            let found = probe.read(piece, part, &[0; 500]);
            assert_eq!(found.iter().filter(|vertex| vertex.position.xy().to_array() == place).count(), 500);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn batches_are_rebuilt_after_a_lost_device() {
    let rigs = [Rig::dot(3)];
    let (graph, handle) = rigs[0].graph(&rigs[0].at(1.0, 2.0));
    for open in [devices::modern, devices::webgl2] {
        let (lost, mut crowd) = (open(WITH_HISTORY), Crowd::new());
        let [still, moving] = [(); 2].map(|()| crowd.spawn(graph.clone()));
        let mut palettes = Palettes::new(&lost);
        palettes.upload(&mut crowd).unwrap();
        devices::wait(&lost);
        lost.device().destroy();
        set_pose(&mut crowd[moving], handle, rigs[0].skeleton(), &rigs[0].at(3.0, 4.0));
        // Its one spare staging buffer is still mapped, and wgpu drops the submission without a word.
        palettes.upload(&mut crowd).unwrap();
        for _ in 0..2 {
            crowd[moving].teleport();
            assert!(matches!(palettes.upload(&mut crowd), Err(anim_gpu::GpuError::DeviceLost { .. })));
        }
        let gpu = open(WITH_HISTORY);
        let (parts, mut palettes) = (upload_parts(&gpu, &rigs), Palettes::new(&gpu));
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 2);
        let batch = crowd.place(still).unwrap().batch;
        let expected = HashMap::from([((batch, 0), Vec2::new(1.0, 2.0)), ((batch, 1), Vec2::new(3.0, 4.0))]);
        assert_eq!(dots(&Probe::skinning(&gpu, SkinningMethod::Linear), &palettes, &parts), expected);
        assert_eq!(dots(&Probe::previous(&gpu), &palettes, &parts), expected);
    }
}

#[test]
fn visible_runs_leave_out_the_despawned_and_the_hidden() {
    let (rig, mut crowd) = (Rig::dot(1), anim_graph::Crowd::new());
    let (mut graph, pose) = rig.holding(&rig.pose(&[]));
    graph.add(anim_graph::SkinController::new(pose, &rig.skins[0])).unwrap();
    let ids = [(); 7].map(|()| crowd.spawn(graph.clone()));
    crowd.despawn(ids[0]).unwrap();
    crowd[ids[3]].set_visibility(anim_graph::Visibility::Hidden);
    let mut palettes = Palettes::new(&devices::noop(Default::default(), Default::default()));
    palettes.upload(&mut crowd).unwrap();
    let (batch, piece) = palettes.pieces().next().unwrap();
    assert_eq!(palettes.visible_runs(batch, piece).collect::<Vec<_>>(), [1..3, 4..7]);
}

#[test]
fn a_second_piece_starts_with_the_first_character_that_does_not_fit() {
    let rig = Rig::dot(53);
    let graph = rig.graph(&rig.pose(&[])).0;
    // With its two curves, a record is 164 texels. Two texels come before the first.
    for (limits, texels) in [(wgpu::Limits::default(), 1 << 23), (wgpu::Limits::downlevel_webgl2_defaults(), 1 << 22)] {
        let (most, mut crowd) = ((texels - 2) / 164, Crowd::new());
        let mut palettes = Palettes::new(&devices::noop(limits, GpuOptions::default()));
        let mut ends_with = |more| {
            (0..more).for_each(|_| _ = crowd.spawn(graph.clone()));
            palettes.upload(&mut crowd).unwrap();
            Vec::from_iter(palettes.pieces().map(|(_, piece)| piece.indices().end))
        };
        assert_eq!([ends_with(most), ends_with(1)], [vec![most], vec![most, most + 1]]);
    }
}
