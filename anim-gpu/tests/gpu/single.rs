//! One character with no crowd.

use anim_gpu::{BufferSize, GpuError, GpuOptions, GpuPart, GpuSkinController, GpuSkinnedNode};
use anim_graph::{Crowd, Graph, InterpolatorController, JointMatrix, Skin, SkinnedNode, SkinningMethod, mannequin};
use wgpu::Limits;

use crate::devices::{self, WITH_HISTORY};
use crate::history::Motion;
use crate::probe::{Probe, assert_close};
use crate::rigs::{self, Rig, set_pose};

/// A skin of the first `joints` joints.
fn skin_of(rig: &Rig, joints: usize) -> std::sync::Arc<Skin> {
    Skin::new(rig.skeleton(), rig.skeleton().joints().take(joints).map(|joint| (joint, JointMatrix::IDENTITY))).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn a_skinned_node_matches_the_cpu_and_is_sent_only_when_it_changes() {
    let model = mannequin();
    for gpu in devices::both(GpuOptions::default()) {
        let mut graph = Graph::new();
        let idle = graph.add(InterpolatorController::looping(model.clip("Idle").unwrap())).unwrap();
        let node = SkinnedNode::new(graph, idle, &model.skins()[0]).unwrap();
        let mut node = GpuSkinnedNode::new(&gpu, node, BufferSize::Default).unwrap();
        let (probe, parts) = (
            Probe::skinning(&gpu, SkinningMethod::Linear),
            GpuPart::upload(&gpu, model.parts(), model.skins()).unwrap(),
        );
        for _ in 0..3 {
            node.advance(0.7).unwrap();
            assert_eq!([node.upload().unwrap().characters, node.upload().unwrap().characters], [1, 0]);
            let mut crowd = Crowd::new();
            let id = crowd.spawn(node.graph().clone());
            let expected = rigs::deformed(&mut crowd, id, &model.parts()[0], SkinningMethod::Linear);
            assert_close(&probe.read(node.piece(), &parts[0], &[0]), &expected, "the node");
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_controller_has_motion_vectors_and_follows_a_change_of_skin() {
    let rig = Rig::dot(300);
    for gpu in devices::both(WITH_HISTORY) {
        for size in [BufferSize::Default, BufferSize::Fixed(400)] {
            let (mut graph, pose) = rig.holding(&rig.at(0.0, 0.0));
            let mut controller = GpuSkinController::new(&gpu, &mut graph, pose, &skin_of(&rig, 10), size).unwrap();
            controller.upload(&graph).unwrap();
            graph.set_skin(controller.handle(), &rig.skins[0]).unwrap();
            let motion = Motion::new(&gpu, &rig);
            for (at, expected) in [(5.0, 0.0), (6.0, 1.0), (6.0, 0.0), (9.0, 3.0), (100.0, 0.0), (101.0, 1.0)] {
                set_pose(&mut graph, pose, rig.skeleton(), &rig.at(at, at));
                if at == 100.0 {
                    controller.teleport();
                }
                controller.upload(&graph).unwrap();
                assert_eq!(motion.of(controller.piece()), expected, "at {at}");
                for amended in [at + 50.0, at] {
                    set_pose(&mut graph, pose, rig.skeleton(), &rig.at(amended, amended));
                    controller.amend(&graph).unwrap();
                }
                assert_eq!(motion.of(controller.piece()), expected, "amended, at {at}");
            }
        }
    }
}

#[test]
fn a_fixed_or_default_size_keeps_its_buffer_and_refuses_a_larger_skin() {
    let rig = Rig::dot(70);
    for (default_buffer_size, size) in [(Some(64), BufferSize::Default), (Some(8), BufferSize::Fixed(64))] {
        let gpu = devices::noop(Limits::default(), GpuOptions { default_buffer_size, ..GpuOptions::default() });
        let (mut graph, pose) = rig.holding(&rig.pose(&[]));
        let too_small = GpuError::BufferTooSmall { joints: 70, capacity: 64 };
        assert_eq!(GpuSkinController::new(&gpu, &mut graph, pose, &rig.skins[0], size).unwrap_err(), too_small);
        assert_eq!(too_small.to_string(), "the skin has 70 joints, but its buffer has room for only 64");
        assert_eq!(graph.skins().count(), 0);

        let mut controller = GpuSkinController::new(&gpu, &mut graph, pose, &skin_of(&rig, 10), size).unwrap();
        let bind_group = controller.piece().bind_group().clone();
        for (joints, expected) in [(64, Ok(1)), (63, Ok(1)), (70, Err(too_small.clone())), (3, Ok(1))] {
            graph.set_skin(controller.handle(), &skin_of(&rig, joints)).unwrap();
            assert_eq!(controller.upload(&graph).map(|report| report.characters), expected);
            assert_eq!(controller.piece().bind_group(), &bind_group);
        }
    }
}

#[test]
fn a_fixed_size_keeps_its_buffer_for_another_skeleton_that_fits() {
    let gpu = devices::noop(Limits::default(), GpuOptions::default());
    let (face, plain) = (Rig::random(&mut fastrand::Rng::with_seed(1), 5, 3, 1, 40), Rig::dot(9));
    let (mut graph, pose) = face.holding(&face.pose(&[]));
    let mut controller = GpuSkinController::new(&gpu, &mut graph, pose, &face.skins[0], BufferSize::Fixed(64)).unwrap();
    let bind_group = controller.piece().bind_group().clone();
    let other = graph.add(anim_graph::PoseController::at_rest(plain.skeleton())).unwrap();
    graph.replace(controller.handle(), anim_graph::SkinController::new(other, &plain.skins[0])).unwrap();
    controller.upload(&graph).unwrap();
    assert_eq!(controller.piece().skins()[0].id(), plain.skins[0].id());
    assert_eq!(controller.piece().bind_group(), &bind_group);
}

#[test]
fn with_no_size_the_buffer_fits_each_skin() {
    let (rig, gpu) = (Rig::dot(70), devices::noop(Limits::default(), GpuOptions::default()));
    let (mut graph, pose) = rig.holding(&rig.pose(&[]));
    let handle = graph.add(anim_graph::SkinController::new(pose, &skin_of(&rig, 10))).unwrap();
    let mut controller = GpuSkinController::attach(&gpu, &graph, handle, BufferSize::Default).unwrap();
    let before = controller.piece().bytes();
    graph.set_skin(handle, &rig.skins[0]).unwrap();
    controller.upload(&graph).unwrap();
    assert_eq!(controller.piece().bytes() - before, 60 * size_of::<JointMatrix>() as u64);
}

#[test]
#[ignore = "needs a GPU"]
fn a_skinned_node_draws_the_parts_of_every_skin() {
    let mut raw = anim_graph::raw_mannequin();
    let reversed = raw.skeleton.joints().rev().zip(raw.skins[0].inverse_binds().iter().copied());
    raw.skins.push(Skin::new(&raw.skeleton, reversed).unwrap());
    raw.parts.push(anim_graph::Part { skin: 1, ..raw.parts[0].clone() });
    let model = anim_graph::Model::new(raw).unwrap();
    for gpu in devices::both(GpuOptions::default()) {
        let mut graph = Graph::new();
        let idle = graph.add(InterpolatorController::looping(model.clip("Idle").unwrap())).unwrap();
        graph.add(anim_graph::SkinController::new(idle, &model.skins()[0])).unwrap();
        let node = SkinnedNode::new(graph, idle, &model.skins()[1]).unwrap();
        let mut node = GpuSkinnedNode::new(&gpu, node, BufferSize::Default).unwrap();
        let probe = Probe::skinning(&gpu, SkinningMethod::Linear);
        for _ in 0..2 {
            node.advance(0.7).unwrap();
            // Reading its own skin first must not hide the change from the others.
            node.palette().unwrap();
            node.upload().unwrap();
            let mut crowd = Crowd::new();
            let id = crowd.spawn(node.graph().clone());
            for (part, on_gpu) in model.parts().iter().zip(GpuPart::upload(&gpu, model.parts(), model.skins()).unwrap())
            {
                let expected = rigs::deformed(&mut crowd, id, part, SkinningMethod::Linear);
                assert_close(&probe.read(node.piece(), &on_gpu, &[0]), &expected, "a part");
            }
        }
    }
}
