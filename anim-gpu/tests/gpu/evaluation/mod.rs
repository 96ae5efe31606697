//! Plans evaluated on the GPU give what the CPU does.

mod assets;
mod cast;
mod detail;
mod readback;

use std::path::Path;
use std::sync::Arc;

use anim_gpu::Palettes;
use anim_graph::internal::ClipLayout;
use anim_graph::*;
use cast::Cast;
use fastrand::Rng;
use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use readback::{Readback, Tense};
use wgpu::{Backends, Limits};

use crate::devices::{self, EVALUATING};

fn within(limits: Limits) -> Readback {
    Readback::new(devices::open(Backends::PRIMARY, limits, EVALUATING))
}

/// A graph that blends `clips` one after another, and wears `skins`.
fn blending<'a>(clips: impl IntoIterator<Item = &'a Arc<Clip>>, skins: &[Arc<Skin>]) -> Graph {
    let mut graph = Graph::new();
    let players: Vec<_> = clips.into_iter().map(|it| graph.add(InterpolatorController::looping(it)).unwrap()).collect();
    let layers = players[1..].iter().map(|&player| Layer::over(player).weighted(0.3));
    let top = graph.add(LayerController::new(players[0], layers)).unwrap();
    skins.iter().for_each(|skin| _ = graph.add(SkinController::new(top, skin)).unwrap());
    graph
}

/// Copies of `graph`, each at a time of its own.
fn crowd_of(graph: &Graph, count: usize) -> Crowd {
    let mut crowd = Crowd::new();
    for number in 0..count {
        let id = crowd.spawn(graph.clone());
        crowd[id].advance(number as f32 * 0.0137 % 1.0).unwrap();
    }
    crowd
}

fn poses_at_once(graph: &Graph) -> usize {
    let mut plan = Plan::default();
    plan.record_skins(graph);
    plan.slot_count()
}

#[test]
#[ignore = "needs a GPU"]
fn random_graphs_on_rigs_of_1_to_1000_joints_match_the_cpu() {
    let readback = within(Limits::default());
    let joints = prop_oneof![1..4_u32, 4..64_u32, 63..67_u32, 67..300_u32, 300..=1000_u32, Just(1000)];
    let config = ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, ..Default::default() };
    let mut runner = TestRunner::new(ProptestConfig { failure_persistence: None, ..config });
    let outcome = runner.run(&(joints, any::<u64>()), |(joints, seed)| {
        let random = &mut Rng::with_seed(seed);
        let casts = [Cast::new(random, joints), Cast::new(random, 5)];
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&readback.gpu));
        for outfit in [&[(0, 0)][..], &[(0, 1), (1, 0), (0, 0)]] {
            (0..6).for_each(|_| _ = crowd.spawn(cast::graph(random, &casts, outfit)));
        }
        for step in [0.0, 0.05, 0.9] {
            crowd.advance(step).unwrap();
            let report = palettes.upload(&mut crowd).unwrap();
            prop_assert!(report.fallbacks <= crowd.iter().filter(|graph| poses_at_once(graph) > 16).count());
            readback.assert_matches(&palettes, &mut crowd, Tense::Present, &format!("after {step} s"));
        }
        Ok(())
    });
    outcome.unwrap();
}

/// It has another compiler than Vulkan's. A driver that is held to OpenGL ES 3.0 must refuse instead.
#[test]
#[ignore = "needs a GPU"]
fn gl_with_compute_shaders_matches_the_cpu() {
    let gpu = devices::open(Backends::GL, devices::adapter(Backends::GL).limits(), EVALUATING);
    let random = &mut Rng::with_seed(4);
    let (casts, mut crowd, mut palettes) = ([Cast::new(random, 150)], Crowd::new(), Palettes::new(&gpu));
    (0..8).for_each(|_| _ = crowd.spawn(cast::graph(random, &casts, &[(0, 0)])));
    if gpu.uses_textures() {
        return assert_eq!(palettes.upload(&mut crowd), Err(anim_gpu::GpuError::CannotEvaluate));
    }
    assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, 0);
    Readback::new(gpu).assert_matches(&palettes, &mut crowd, Tense::Present, "on GL");
}

#[test]
fn the_random_clips_have_rows_and_every_kind_of_exact_track() {
    let clips = Cast::new(&mut Rng::with_seed(3), 200).clips.concat();
    for interpolation in [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic] {
        let is_one = |it: &Channel| matches!(it, Channel::Rotation(_, it) if it.interpolation() == interpolation);
        assert!(clips.iter().any(|clip| ClipLayout::of(clip).exact().iter().any(is_one)), "{interpolation:?}");
    }
    assert!(clips.iter().any(|clip| ClipLayout::of(clip).row_count() > 1));
}

#[test]
#[ignore = "needs a GPU"]
fn a_step_an_hour_into_a_clip_falls_on_its_tick() {
    let (readback, rig) = (within(Limits::default()), crate::rigs::Rig::dot(1));
    let (joint, jump) = (rig.skeleton().joints().next().unwrap(), Ticks::new(3600 * Ticks::SECOND.count() + 12_345));
    let keys = [(Ticks::ZERO, Vec3::ZERO), (Ticks::new(77), Vec3::Y), (jump, Vec3::X), (jump + jump, Vec3::Z)];
    let channels = vec![Channel::Translation(joint, Track::through(Interpolation::Step, keys).unwrap())];
    let clip =
        Clip::bake(&RawClip { channels, ..Default::default() }, &Tolerance::for_skeleton(rig.skeleton())).unwrap();
    let (mut crowd, mut palettes) = (crowd_of(&blending([&clip], &rig.skins), 1), Palettes::new(&readback.gpu));
    let id = crowd.iter().next().unwrap().id();
    for (step, expected) in [(jump - Ticks::new(1), Vec3::Y), (Ticks::new(1), Vec3::X)] {
        crowd.advance(step).unwrap();
        assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, 0);
        assert_eq!(crowd.palettes(id).unwrap()[0].translation(), expected);
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, "at the step");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn batches_cross_the_limits_on_bindings_and_dispatches() {
    let hero = mannequin();
    let tiny = Cast::new(&mut Rng::with_seed(2), 1);
    let cramped = Limits {
        max_storage_buffer_binding_size: 1 << 16,
        max_compute_workgroups_per_dimension: 16,
        ..Limits::default()
    };
    let walking = blending([hero.clip("Walk").unwrap()], hero.skins());
    // Its plans are several times the size of its records, and so pass the limit first.
    let wordy = blending(tiny.clips[0].iter().cycle().take(40), &tiny.skins[..1]);
    let plain = blending(&tiny.clips[0][..1], &tiny.skins[..1]);
    for (limits, graph, count, pieces, commands) in
        [(&cramped, &walking, 200, 3, 6), (&cramped, &wordy, 300, 1, 8), (&Limits::default(), &plain, 70_000, 1, 2)]
    {
        let (readback, mut crowd) = (within(limits.clone()), crowd_of(graph, count));
        let mut palettes = Palettes::new(&readback.gpu);
        let report = palettes.upload(&mut crowd).unwrap();
        assert_eq!((report.characters, report.fallbacks), (count, 0));
        assert!(palettes.pieces().count() >= pieces && report.commands >= commands, "{report:?}");
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, &format!("{count} characters"));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn characters_with_ik_share_a_batch_and_a_history_with_the_rest() {
    let (readback, hero) = (within(Limits::default()), mannequin());
    let (mut graph, skeleton) = (Graph::new(), hero.skeleton());
    let gaze = Arc::new(Gaze::new(skeleton, &[(skeleton.joint("head").unwrap(), 1.0)], Vec3::Z, Vec3::Y).unwrap());
    let walk = graph.add(InterpolatorController::looping(hero.clip("Walk").unwrap())).unwrap();
    let look = graph.add(LookAtController::new(walk, skeleton, &gaze)).unwrap();
    graph.add(SkinController::new(look, hero.skin(0).unwrap())).unwrap();
    let (mut crowd, mut palettes) = (crowd_of(&graph, 60), Palettes::new(&readback.gpu));
    let ids: Vec<_> = crowd.iter().map(Character::id).collect();
    crowd[ids[7]].set_visibility(Visibility::Hidden);
    crowd[ids[8]].set_time_scale(0.0).unwrap();
    palettes.upload(&mut crowd).unwrap();
    for (every, looking) in [(3, 20), (30, 2), (5, 12)] {
        let mut before = crowd.clone();
        crowd.advance(0.1).unwrap();
        let report = palettes.upload(&mut crowd).unwrap();
        assert_eq!(report.characters, 58, "one is hidden, and one stands still");
        for (number, &id) in ids.iter().enumerate() {
            crowd[id][look].set_target((number % every == 0).then_some(Target::model(Vec3::ONE))).unwrap();
        }
        let report = palettes.amend(&mut crowd).unwrap();
        assert_eq!((report.characters, report.fallbacks, palettes.pieces().count()), (59, looking, 1));
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, "this frame");
        readback.assert_matches(&palettes, &mut before, Tense::Past, "the frame before");
    }
    crowd.advance(0.1).unwrap();
    crowd.iter_mut().for_each(Character::teleport);
    palettes.upload(&mut crowd).unwrap();
    readback.assert_matches(&palettes, &mut crowd, Tense::Past, "after a teleport");
}

#[test]
#[ignore = "needs a GPU"]
fn many_threads_fill_one_buffer_as_plans_grow() {
    let (readback, random) = (within(Limits::default()), &mut Rng::with_seed(6));
    let (casts, mut palettes) = ([Cast::new(random, 3)], Palettes::new(&readback.gpu));
    let mut crowd = crowd_of(&blending(&casts[0].clips[0][..1], &casts[0].skins[..1]), 5001);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(7).build().unwrap();
    crowd.set_threads(Threads::Pool(pool.into()));
    let graphs: Vec<_> = (0..40).map(|_| cast::graph(random, &casts, &[(0, 0)])).collect();
    for _ in 0..2 {
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 5001);
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, "on seven threads");
        crowd.iter_mut().zip(graphs.iter().cycle()).for_each(|(character, graph)| character.clone_from(graph));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn plans_of_up_to_16_poses_run_and_deeper_ones_fall_back() {
    let (readback, hero) = (within(Limits::default()), mannequin());
    for (poses, fallbacks) in [(4, 0), (5, 0), (16, 0), (17, 3)] {
        let mut graph = Graph::new();
        let mut clips = hero.clips().iter().cycle().map(InterpolatorController::looping);
        let mut top = graph.add(clips.next().unwrap()).unwrap().any();
        for clip in clips.take(poses - 1) {
            let base = graph.add(clip).unwrap();
            top = graph.add(LayerController::new(base, [Layer::over(top).weighted(0.9)])).unwrap().any();
        }
        graph.add(SkinController::new(top, hero.skin(0).unwrap())).unwrap();
        let (mut crowd, mut palettes) = (crowd_of(&graph, 3), Palettes::new(&readback.gpu));
        assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, fallbacks);
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, &format!("{poses} poses"));
    }
}

fn files_under(path: &Path) -> Vec<std::path::PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
#[ignore = "needs a GPU and ../shared/corpus"]
fn every_clip_of_the_corpus_matches_the_cpu() {
    let readback = within(Limits::default());
    let paths = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus"));
    let models = paths.iter().filter_map(|path| Some((path, anim_io::load(path).ok()?)));
    let (mut count, mut worst) = (0, 0.0_f32);
    for (path, model) in models.filter(|(_, model)| !model.clips().is_empty()) {
        let bare = [Skin::at_rest(model.skeleton()).unwrap()];
        let skins = if model.skins().is_empty() { &bare } else { model.skins() };
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&readback.gpu));
        for (clip, other) in model.clips().iter().zip(model.clips().iter().rev()) {
            for (clips, share) in [(&[clip][..], 0.0), (&[clip], 0.31), (&[clip], 1.0), (&[clip, other], 0.77)] {
                let id = crowd.spawn(blending(clips.iter().copied(), skins));
                crowd[id].advance(clip.duration().scaled(share)).unwrap();
            }
        }
        assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, 0, "{}", path.display());
        let size = model.tolerance().distance() / Tolerance::DEFAULT_FRACTION;
        let error = readback.worst_error(&palettes, &mut crowd, Tense::Present, |_| size);
        assert!(error <= 1e-4, "{} is out by {error} of its size", path.display());
        (count, worst) = (count + 1, worst.max(error));
    }
    println!("{count} models, with a worst error of {worst:e} of their size");
    assert!(count > 20, "the corpus is missing");
}

#[test]
#[ignore = "needs a GPU"]
fn joints_whose_scales_multiply_past_f32_vanish() {
    let (readback, hero) = (within(Limits::default()), mannequin());
    let swell = |joint| Channel::Scale(joint, Track::constant(Vec3::splat(1e11)).unwrap());
    let raw = RawClip { channels: hero.skeleton().joints().map(swell).collect(), ..Default::default() };
    let clip = Clip::bake(&raw, hero.tolerance()).unwrap();
    let head = Skin::new(hero.skeleton(), [(hero.joint("head").unwrap(), JointMatrix::IDENTITY)]).unwrap();
    let (mut crowd, mut palettes) = (crowd_of(&blending([&clip], &[head]), 1), Palettes::new(&readback.gpu));
    assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, 0);
    let id = crowd.iter().next().unwrap().id();
    assert_eq!(crowd.palettes(id).unwrap(), [JointMatrix([[0.0; 4]; 3])]);
    readback.assert_matches(&palettes, &mut crowd, Tense::Present, "past f32");
}
