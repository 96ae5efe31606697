//! What is sent and kept, and what happens on a device that cannot take it.

use std::sync::Arc;

use anim_gpu::{GpuError, GpuOptions, Memory, Palettes};
use anim_graph::*;
use glam::Vec3;
use wgpu::Limits;

use super::readback::Tense;
use super::{blending, crowd_of, within};
use crate::devices::{self, EVALUATING};
use crate::probe::Probe;
use crate::rigs::Rig;

const CRAMPED: u64 = 1 << 16;

fn cramped() -> Limits {
    Limits { max_storage_buffer_binding_size: CRAMPED, ..Limits::default() }
}

/// Jitters the last joint of `rig` at 30 keys a second, which takes at least four bytes a key.
fn jitter(rig: &Rig, keys: i32, seed: u64) -> RawClip {
    let random = &mut fastrand::Rng::with_seed(seed);
    let keys = (0..keys).map(|key| (Ticks::frames(key, 30), 2.0 + crate::rigs::vector(random)));
    let track = Track::through(Interpolation::Linear, keys).unwrap();
    let channels = vec![Channel::Translation(rig.skeleton().joints().next_back().unwrap(), track)];
    RawClip { name: format!("jitter {seed}"), channels, ..Default::default() }
}

fn baked(rig: &Rig, keys: i32, seed: u64) -> Arc<Clip> {
    Clip::bake(&jitter(rig, keys, seed), &Tolerance::for_skeleton(rig.skeleton())).unwrap()
}

#[test]
fn a_frame_sends_under_32_bytes_for_play_and_128_for_layered() {
    const COUNT: usize = 1000;
    let (gpu, hero) = (devices::noop(Limits::default(), EVALUATING), mannequin());
    let clip = |name| hero.clip(name).unwrap();
    let mut layered = Graph::new();
    let [walk, run, wave, idle] = [clip("Walk"), clip("Run"), clip("Wave"), &clip("Idle").additive().unwrap()]
        .map(|clip| layered.add(InterpolatorController::looping(clip)).unwrap());
    let gait = layered.add(BlendController::new([walk, run])).unwrap();
    layered[gait].set_delta(0.4);
    let layers = [Layer::over(wave).masked(&hero.mask("*chest").unwrap()), Layer::additive(idle).weighted(0.5)];
    let top = layered.add(LayerController::new(gait, layers)).unwrap();
    layered.add(SkinController::new(top, hero.skin(0).unwrap())).unwrap();
    for (graph, most) in [(blending([clip("Walk")], &hero.skins()[..1]), 32), (layered, 128)] {
        let (mut crowd, mut palettes) = (crowd_of(&graph, COUNT), Palettes::new(&gpu));
        let first = palettes.upload(&mut crowd).unwrap();
        assert_eq!(palettes.upload(&mut crowd).unwrap().bytes, 0, "nothing has changed");
        crowd.advance(0.01).unwrap();
        let later = palettes.upload(&mut crowd).unwrap();
        assert_eq!((later.characters, later.fallbacks), (COUNT, 0));
        assert!(later.bytes < most * COUNT as u64 && later.bytes < first.bytes, "{later:?}");
    }
}

#[test]
fn a_plan_of_up_to_8_kib_is_the_gpus() {
    let (gpu, rig) = (devices::noop(Limits::default(), EVALUATING), Rig::dot(2));
    let clip = baked(&rig, 30, 1);
    // A sample takes 12 bytes, and so does a blend.
    for (clips, fallbacks) in [(341, 0), (342, 1)] {
        let mut graph = Graph::new();
        let players = Vec::from_iter((0..clips).map(|_| graph.add(InterpolatorController::looping(&clip)).unwrap()));
        let top = players[1..].chunks(200).fold(players[0].any(), |base, players| {
            let layers = players.iter().map(|&player| Layer::over(player).weighted(0.3));
            graph.add(LayerController::new(base, layers)).unwrap().any()
        });
        graph.add(SkinController::new(top, &rig.skins[0])).unwrap();
        assert_eq!(Palettes::new(&gpu).upload(&mut crowd_of(&graph, 1)).unwrap().fallbacks, fallbacks);
    }
}

#[test]
fn assets_are_sent_once_and_freed_when_dropped_or_idle() {
    let (gpu, rig) = (devices::noop(Limits::default(), EVALUATING), Rig::dot(2));
    let (kept, dropped) = (baked(&rig, 3000, 1), baked(&rig, 9000, 2));
    let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
    let first = crowd.spawn(blending([&kept], &rig.skins));
    assert!(palettes.upload(&mut crowd).unwrap().bytes > 4 * 3000);
    let alone = palettes.asset_bytes();

    let marked = kept.with_settings(ClipSettings { is_blocking: true, ..Default::default() }).unwrap();
    let second = crowd.spawn(blending([&marked], &[rig.skins[0].clone(), rig.skins[0].clone()]));
    assert!(palettes.upload(&mut crowd).unwrap().bytes < 200, "it has the same keys, in another batch");

    let third = crowd.spawn(blending([&dropped], &rig.skins));
    palettes.upload(&mut crowd).unwrap();
    assert!(palettes.asset_bytes() > 3 * alone);
    drop((crowd.despawn(third), dropped));
    palettes.upload(&mut crowd).unwrap();
    assert_eq!(palettes.asset_bytes(), alone);

    drop([first, second].map(|id| crowd.despawn(id)));
    (0..590).for_each(|_| _ = palettes.upload(&mut crowd).unwrap());
    assert_eq!(palettes.asset_bytes(), alone, "a clip may well be played again");
    (0..10).for_each(|_| _ = palettes.upload(&mut crowd).unwrap());
    assert_eq!(palettes.asset_bytes(), 0);
}

#[test]
#[ignore = "needs a GPU"]
fn one_clip_baked_twice_is_two_assets() {
    let (readback, rig) = (within(Limits::default()), Rig::dot(2));
    let (raw, tolerance) = (jitter(&rig, 30, 1), Tolerance::for_skeleton(rig.skeleton()));
    let clips = [1.0, 1000.0].map(|factor| Clip::bake(&raw, &tolerance.scaled(factor)).unwrap());
    assert_eq!(clips[0].id(), clips[1].id());
    let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&readback.gpu));
    clips.iter().for_each(|clip| _ = crowd.spawn(blending([clip], &rig.skins)));
    palettes.upload(&mut crowd).unwrap();
    readback.assert_matches(&palettes, &mut crowd, Tense::Present, "coarse and fine");
}

#[test]
#[ignore = "needs a GPU"]
fn idle_clips_make_room_for_new_ones() {
    let (readback, rig) = (within(cramped()), Rig::dot(2));
    let clips: Vec<_> = (0..12).map(|seed| baked(&rig, 1500, seed)).collect();
    let (mut crowd, mut palettes) = (crowd_of(&blending(&clips[..1], &rig.skins), 1), Palettes::new(&readback.gpu));
    for pair in clips.windows(2).cycle().take(20) {
        let visitor = crowd.spawn(blending(pair, &[rig.skins[0].clone(), rig.skins[0].clone()]));
        crowd.advance(0.4).unwrap();
        assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, 0);
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, pair[0].name());
        crowd.despawn(visitor).unwrap();
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_clip_past_the_limit_is_named_and_the_cpu_stands_in() {
    let (readback, rig) = (within(cramped()), Rig::dot(2));
    let (small, huge) = (baked(&rig, 30, 1), baked(&rig, 20_000, 2));
    let (mut crowd, mut palettes) = (crowd_of(&blending([&small], &rig.skins), 5), Palettes::new(&readback.gpu));
    let id = crowd.spawn(blending([&huge], &rig.skins));
    for _ in 0..3 {
        crowd.advance(0.1).unwrap();
        let error = palettes.upload(&mut crowd).unwrap_err();
        assert!(matches!(error, GpuError::NoRoomForAsset { needed: 80_000.., limit: CRAMPED, .. }), "{error}");
        assert!(error.to_string().starts_with("the clip `jitter 2` needs"), "{error}");
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, "beside a huge clip");
    }
    crowd.despawn(id).unwrap();
    crowd.advance(0.1).unwrap();
    assert_eq!(palettes.upload(&mut crowd).map(|report| (report.characters, report.fallbacks)), Ok((5, 0)));
    readback.assert_matches(&palettes, &mut crowd, Tense::Present, "without it");
}

#[test]
fn a_device_that_cannot_evaluate_says_so() {
    let (rig, narrow) = (Rig::dot(2), Limits { max_compute_invocations_per_workgroup: 32, ..Limits::default() });
    for (limits, options) in [
        (Limits::downlevel_webgl2_defaults(), EVALUATING),
        (Limits::default(), GpuOptions { memory: Memory::Textures, ..EVALUATING }),
        (narrow, EVALUATING),
    ] {
        let mut palettes = Palettes::new(&devices::noop(limits, options));
        let mut crowd = crowd_of(&blending([&baked(&rig, 30, 1)], &rig.skins), 3);
        assert_eq!(palettes.upload(&mut crowd), Err(GpuError::CannotEvaluate));
        assert_eq!(palettes.visible(crowd.batches().next().unwrap().0).count(), 3);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn with_no_compute_shaders_the_frame_can_still_be_drawn() {
    let (gpu, rig) = (devices::webgl2(EVALUATING), Rig::dot(2));
    let (mut crowd, mut palettes) = (crowd_of(&rig.graph(&rig.at(3.0, 4.0)).0, 1), Palettes::new(&gpu));
    assert_eq!(palettes.upload(&mut crowd), Err(GpuError::CannotEvaluate));
    let part = &anim_gpu::GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap()[0];
    let found = Probe::skinning(&gpu, SkinningMethod::Linear).read(palettes.pieces().next().unwrap().1, part, &[0]);
    assert_eq!(found[0].position, Vec3::new(3.0, 4.0, 0.0));
}
