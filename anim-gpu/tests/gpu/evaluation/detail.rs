//! Levels of detail, as a shader sees them when it asks for each character by its own index.

use std::sync::Arc;

use anim_gpu::Palettes;
use anim_graph::*;
use fastrand::Rng;
use glam::Vec3;
use wgpu::Limits;

use super::readback::{Readback, Tense};
use crate::devices::{self, EVALUATING, WITH_HISTORY};
use crate::probe::{self, Probe};
use crate::rigs;

const STEP: Ticks = Ticks::frames(1, 20);

/// Only equal times share, so that sharing changes no palette.
fn sharing_crowd(graph: &Graph, count: usize) -> (Crowd, Vec<CharacterId>) {
    let mut crowd = Crowd::new();
    crowd.set_detail(Lod::L1, Detail { sharing: Some(Ticks::new(1)), ..Detail::FULL }).unwrap();
    let ids: Vec<_> = (0..count).map(|_| crowd.spawn(graph.clone())).collect();
    crowd.iter_mut().for_each(|character| character.set_lod(Lod::L1));
    (crowd, ids)
}

fn in_full_detail(crowd: &Crowd) -> Crowd {
    let mut plain = crowd.clone();
    plain.set_detail(Lod::L1, Detail::FULL).unwrap();
    plain
}

#[test]
#[ignore = "needs a GPU"]
fn characters_that_share_have_their_own_present_and_past_in_every_piece() {
    let graph = rigs::playing(&mannequin(), 0.0);
    let cramped = Limits { max_storage_buffer_binding_size: 1 << 16, ..Limits::default() };
    for options in [WITH_HISTORY, EVALUATING] {
        let readback = Readback::new(devices::open(wgpu::Backends::PRIMARY, cramped.clone(), options));
        let (mut palettes, random) = (Palettes::new(&readback.gpu), &mut Rng::with_seed(1));
        let (mut crowd, ids) = sharing_crowd(&graph, 150);
        assert_eq!((palettes.upload(&mut crowd).unwrap().characters, palettes.pieces().count()), (3, 3));
        for frame in 0..20 {
            let mut before = in_full_detail(&crowd);
            crowd.advance(STEP).unwrap();
            let mut pastless = Vec::new();
            // Low indices lead, so they are picked often.
            for among in [4, 4, 150, 150, 150, 150, 150, 150, 150, 150] {
                let id = ids[random.usize(..among)];
                match random.u8(..5) {
                    0 => crowd[id].set_visibility(Visibility::Hidden),
                    1 => crowd[id].set_lod(Lod::ALL[random.usize(..2)]),
                    2 => {
                        crowd[id].set_visibility(Visibility::Visible);
                        crowd[id].teleport();
                        pastless.push(id);
                    }
                    _ => _ = crowd[id].advance(STEP + STEP).unwrap(),
                }
            }
            for id in pastless {
                before[id].clone_from(&crowd[id]);
                before[id].set_visibility(Visibility::Visible);
            }
            assert!(palettes.upload(&mut crowd).unwrap().characters < 50);
            readback.assert_matches(&palettes, &mut in_full_detail(&crowd), Tense::Present, &format!("frame {frame}"));
            readback.assert_matches(&palettes, &mut before, Tense::Past, &format!("before frame {frame}"));
        }
        crowd.set_detail(Lod::L1, Detail::FULL).unwrap();
        crowd.advance(STEP).unwrap();
        palettes.upload(&mut crowd).unwrap();
        readback.assert_matches(&palettes, &mut crowd, Tense::Present, "once nobody shares");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn characters_that_share_are_drawn_from_buffers_and_from_textures() {
    let (hero, method) = (mannequin(), SkinningMethod::Linear);
    for gpu in devices::both(WITH_HISTORY) {
        let (mut crowd, ids) = sharing_crowd(&rigs::playing(&hero, 0.3), 3);
        let mut palettes = Palettes::new(&gpu);
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 1);
        let part = anim_gpu::GpuPart::upload(&gpu, hero.parts(), hero.skins()).unwrap().remove(0);
        let found = Probe::skinning(&gpu, method).read(palettes.pieces().next().unwrap().1, &part, &[2]);
        probe::assert_close(&found, &rigs::deformed(&mut crowd, ids[2], &hero.parts()[0], method), "a follower");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_fallback_moves_every_joint_as_the_shader_does() {
    let (readback, hero) = (Readback::new(devices::modern(EVALUATING)), mannequin());
    let (mut graph, skeleton) = (Graph::new(), hero.skeleton());
    let gaze = Arc::new(Gaze::new(skeleton, &[(skeleton.joint("head").unwrap(), 1.0)], Vec3::Z, Vec3::Y).unwrap());
    let run = graph.add(InterpolatorController::looping(hero.clip("Run").unwrap())).unwrap();
    let look = graph.add(LookAtController::new(run, skeleton, &gaze)).unwrap();
    graph.add(SkinController::new(look, hero.skin(0).unwrap())).unwrap();
    let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&readback.gpu));
    crowd.set_detail(Lod::L1, Detail { joints: vec![hero.mask("head").unwrap()], ..Detail::FULL }).unwrap();
    let id = crowd.spawn(graph);
    crowd[id].set_lod(Lod::L1);
    for (target, fallbacks) in [(None, 0), (Some(Target::model(Vec3::ONE)), 1)] {
        crowd[id][look].set_target(target).unwrap();
        crowd.advance(STEP).unwrap();
        assert_eq!(palettes.upload(&mut crowd).unwrap().fallbacks, fallbacks);
        readback.assert_matches(&palettes, &mut in_full_detail(&crowd), Tense::Present, "with fewer joints");
    }
}
