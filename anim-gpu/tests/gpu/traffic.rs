//! What an upload sends, on a device that runs nothing.

use anim_gpu::{GpuOptions, Palettes, UploadReport};
use anim_graph::{Crowd, Evaluator, Frame, Graph, JointMatrix, Mirror, Visibility, mannequin};
use wgpu::Limits;

use crate::devices::{self, WITH_HISTORY};
use crate::rigs::{self, Rig};

#[test]
fn bytes_follow_the_characters_that_changed_and_commands_do_not_grow() {
    let graph = rigs::playing(&mannequin(), 0.0);
    for limits in [Limits::default(), Limits::downlevel_webgl2_defaults()] {
        for count in [100, 5000] {
            let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&devices::noop(limits.clone(), WITH_HISTORY)));
            (0..count).for_each(|_| _ = crowd.spawn(graph.clone()));
            let all = palettes.upload(&mut crowd).unwrap();
            assert_eq!((all.characters, all.commands), (count, 1));
            // 22 matrices, a texel for its one curve and a footer come to whole cache lines.
            assert_eq!(all.bytes, count as u64 * (22 * 48 + 16 + 16));

            for (index, character) in crowd.iter_mut().enumerate() {
                character.set_time_scale(if index % 10 == 0 { 1.0 } else { 0.0 }).unwrap();
            }
            crowd.advance(0.1).unwrap();
            let mut upload =
                || palettes.upload(&mut crowd).map(|it| (it.characters, it.fallbacks, it.bytes, it.commands));
            assert_eq!(upload(), Ok((count / 10, 0, all.bytes / 10, 3)));
            assert_eq!(upload(), Ok((0, 0, 0, 1)));
            assert_eq!(palettes.upload(&mut crowd), Ok(UploadReport::default()));
        }
    }
}

#[test]
fn hidden_characters_wait_until_they_are_shown() {
    let (mut crowd, mut palettes) =
        (Crowd::new(), Palettes::new(&devices::noop(Limits::default(), GpuOptions::default())));
    let graph = rigs::playing(&mannequin(), 0.0);
    let [first, hidden, _, _] = [(); 4].map(|()| crowd.spawn(graph.clone()));
    let batch = crowd.place(first).unwrap().batch;
    crowd[hidden].set_visibility(Visibility::Hidden);
    crowd.despawn(first).unwrap();
    assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 2);
    assert!(palettes.visible(batch).eq([2, 3]));
    crowd[hidden].set_visibility(Visibility::Visible);
    assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 1);
    assert!(palettes.visible(batch).eq([1, 2, 3]));
    assert!(palettes.piece(batch, 3).is_some() && palettes.piece(batch, 4).is_none());
}

#[test]
fn evaluating_and_uploading_each_see_every_change_once() {
    let (mut crowd, mut palettes) =
        (Crowd::new(), Palettes::new(&devices::noop(Limits::default(), GpuOptions::default())));
    let graph = rigs::playing(&mannequin(), 0.0);
    let ids = [(); 20].map(|()| crowd.spawn(graph.clone()));
    for evaluates_first in [false, true, true, false] {
        crowd.advance(0.3).unwrap();
        if evaluates_first {
            crowd.evaluate();
        }
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 20);
        let (mut evaluator, mut expected) = (Evaluator::new(), vec![JointMatrix::IDENTITY; graph.palette_len()]);
        evaluator.palettes(&crowd[ids[19]], &mut expected);
        assert_eq!(crowd.palettes(ids[19]).unwrap(), expected);
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 0);
        assert!(crowd.iter().all(|character| !character.is_due()));
    }
}

#[test]
fn a_crowd_has_each_characters_curves_alone_and_in_bundles() {
    let rig = Rig::dot(3);
    for count in [1_u16, 2, 37, 3000] {
        let mut crowd = Crowd::new();
        let ids: Vec<_> = (0..count).map(|number| crowd.spawn(rig.graph(&rig.at(0.0, number.into())).0)).collect();
        for (&id, number) in ids.iter().zip(0..count) {
            assert_eq!(crowd.curves(id).unwrap(), [0.0, number.into()]);
        }
    }
}

#[test]
fn a_slice_takes_the_same_bits_as_the_crowds_own_palettes() {
    let model = mannequin();
    for count in [1_u16, 3, 16, 17, 47, 3000] {
        let (mut crowd, mut mirror) = (Crowd::new(), Mirror::default());
        let ids: Vec<_> =
            (0..count).map(|number| crowd.spawn(rigs::playing(&model, 0.01 * f32::from(number)))).collect();
        let batch = crowd.place(ids[0]).unwrap().batch;
        crowd.find_changes(batch, &mut mirror, Frame::Next);
        let mut out = vec![JointMatrix::IDENTITY; crowd.batch(batch).unwrap().matrix_count()];
        crowd.evaluate_into(batch, mirror.changes(), &mut out[..]);
        crowd.evaluate();
        assert!(out == crowd.batch(batch).unwrap().palettes(), "{count} characters");
    }
}

#[test]
fn memory_follows_a_crowd_up_and_down() {
    let (mut crowd, mut palettes) =
        (Crowd::new(), Palettes::new(&devices::noop(Limits::default(), GpuOptions::default())));
    let (rig, mut ids, mut sizes) = (Rig::dot(2), Vec::new(), Vec::new());
    let (graph, _) = rig.graph(&rig.pose(&[]));
    crowd.spawn(Graph::new());
    for _ in 0..1000 {
        ids.push(crowd.spawn(graph.clone()));
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 1, "growing sends nobody again");
        sizes.push(palettes.pieces().map(|(_, piece)| piece.bytes()).sum::<u64>());
    }
    sizes.dedup();
    assert!(sizes.len() < 32, "{} reallocations", sizes.len());
    ids.drain(10..).for_each(|id| _ = crowd.despawn(id).unwrap());
    assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 0);
    assert!(50 * palettes.pieces().next().unwrap().1.bytes() < sizes[sizes.len() - 1]);
    ids.drain(..).for_each(|id| _ = crowd.despawn(id).unwrap());
    palettes.upload(&mut crowd).unwrap();
    assert_eq!(palettes.pieces().count(), 0);
}

#[test]
fn an_engine_can_keep_everything_on_another_thread() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(
        Palettes,
        anim_gpu::GpuPart,
        anim_gpu::ComputeSkinner,
        anim_gpu::GpuSkinnedNode,
        anim_gpu::GpuSkinController,
    )>();
}
