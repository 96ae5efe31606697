//! Requests that cannot be met get an error with both numbers, and never reach wgpu.

use anim_gpu::{BufferSize, ComputeSkinner, GpuError, GpuOptions, GpuPart, GpuSkinController, Palettes};
use anim_graph::{Crowd, Part, RawMesh, SkinningMethod};
use fastrand::Rng;
use wgpu::{BufferUsages, Limits};

use crate::devices::{self, WITH_HISTORY};
use crate::probe::buffer;
use crate::rigs::Rig;

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, GpuError>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}

fn cramped() -> Limits {
    Limits { max_storage_buffer_binding_size: 16_384, ..Limits::default() }
}

#[test]
fn a_character_past_the_binding_limit_is_refused_and_changes_nothing() {
    let (small, large) = (Rig::dot(3), Rig::dot(601));
    for limits in [cramped(), Limits { max_texture_dimension_2d: 32, ..Limits::downlevel_webgl2_defaults() }] {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&devices::noop(limits, GpuOptions::default())));
        crowd.spawn(small.graph(&small.pose(&[])).0);
        palettes.upload(&mut crowd).unwrap();
        let giant = crowd.spawn(large.graph(&large.pose(&[])).0);
        crowd.spawn(small.graph(&small.pose(&[])).0);
        let message =
            "a character of 601 joints and 2 curves needs 28960 bytes in one binding, but the device's limit is 16384";
        assert_says(palettes.upload(&mut crowd), message);
        assert!(palettes.pieces().flat_map(|(_, piece)| piece.indices()).eq([0]));
        crowd.despawn(giant).unwrap();
        assert_eq!(palettes.upload(&mut crowd).unwrap().characters, 1);
    }
}

#[test]
fn a_buffer_or_a_mesh_past_the_limit_is_refused() {
    let (gpu, rig) =
        (devices::noop(cramped(), GpuOptions::default()), Rig::random(&mut Rng::with_seed(1), 2, 200, 4, 0));
    let message = "the mesh of part 0, with 200 vertices and 0 morph targets, needs 22400 bytes in one binding, but the device's limit is 16384";
    assert_says(GpuPart::upload(&gpu, &rig.parts, &rig.skins), message);
    let (mut graph, pose) = rig.holding(&rig.pose(&[]));
    let mut sized = |joints| GpuSkinController::new(&gpu, &mut graph, pose, &rig.skins[0], BufferSize::Fixed(joints));
    assert_says(
        sized(1000),
        "a buffer for 1000 joints needs 48096 bytes in one binding, but the device's limit is 16384",
    );
    assert!(matches!(sized(usize::MAX), Err(GpuError::PastLimit { .. })));

    let gpu = devices::noop(Limits { max_buffer_size: 1024, ..Limits::default() }, GpuOptions::default());
    let rig =
        Rig::new(1, RawMesh { positions: vec![glam::Vec3::ZERO], triangles: vec![[0; 3]; 100], ..Default::default() });
    let message =
        "the mesh of part 0, with 100 triangles, needs 1200 bytes in one buffer, but the device's limit is 1024";
    assert_says(GpuPart::upload(&gpu, &rig.parts, &rig.skins), message);
}

#[test]
fn what_just_fits_a_binding_is_taken() {
    // A binding has 1,024 texels. A character takes two, three for each joint, and two more rounded up to a cache line.
    for limits in [cramped(), Limits { max_texture_dimension_2d: 32, ..Limits::downlevel_webgl2_defaults() }] {
        let gpu = devices::noop(limits, WITH_HISTORY);
        for (joints, fits) in [(339, true), (340, false)] {
            let (rig, mut crowd) = (Rig::dot(joints), Crowd::new());
            crowd.spawn(rig.graph(&rig.pose(&[])).0);
            assert_eq!(Palettes::new(&gpu).upload(&mut crowd).is_ok(), fits, "{joints} joints");
        }
        // A vertex of four influences takes seven.
        for (vertices, fits) in [(146, true), (147, false)] {
            let rig = Rig::random(&mut Rng::with_seed(1), 2, vertices, 4, 0);
            assert_eq!(GpuPart::upload(&gpu, &rig.parts, &rig.skins).is_ok(), fits, "{vertices} vertices");
        }
    }
}

#[test]
fn a_mesh_must_fit_its_skin() {
    let (gpu, small, large) = (devices::noop(Limits::default(), GpuOptions::default()), Rig::dot(256), Rig::dot(300));
    assert_says(
        GpuPart::upload(&gpu, &large.parts, &small.skins),
        "part 0 needs 300 joints in its skin, but there are only 256",
    );
    assert_says(GpuPart::upload(&gpu, &large.parts, &[]), "part 0 needs 1 skins, but there are only 0");
    let late = Part { first_morph: 2, ..small.parts[0].clone() };
    assert_says(
        GpuPart::upload(&gpu, &[late], &small.skins),
        "part 0 needs 3 curves for its morph targets, but there are only 2",
    );
}

#[test]
fn a_part_is_not_drawn_with_other_characters_or_another_context() {
    let (gpu, small, large) = (devices::noop(Limits::default(), GpuOptions::default()), Rig::dot(256), Rig::dot(300));
    let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
    crowd.spawn(small.graph(&small.pose(&[])).0);
    palettes.upload(&mut crowd).unwrap();
    let check = |gpu, parts: &[Part], skins: &[_]| {
        GpuPart::upload(gpu, parts, skins).unwrap()[0].check(palettes.pieces().next().unwrap().1)
    };
    assert_says(
        check(&gpu, &large.parts, &large.skins),
        "the part is for a skin of 300 joints, but the characters' skin 0 is another, of 256",
    );
    let (second, twice) =
        (Part { skin: 1, ..small.parts[0].clone() }, [small.skins[0].clone(), small.skins[0].clone()]);
    assert_says(
        check(&gpu, &[second], &twice),
        "the part is for skin 1, but the characters have only 1; is it another model's?",
    );
    let other = devices::noop(Limits::default(), GpuOptions::default());
    assert_eq!(check(&other, &small.parts, &small.skins), Err(GpuError::ForeignContext));
}

#[test]
fn compute_skinning_checks_the_device() {
    let skinner = |limits| ComputeSkinner::new(&devices::noop(limits, WITH_HISTORY), SkinningMethod::Linear);
    let message = "compute skinning needs 64 compute threads in a workgroup, but the device's limit is 0";
    assert_says(skinner(Limits::downlevel_webgl2_defaults()), message);
    assert_says(
        skinner(Limits::downlevel_defaults()),
        "compute skinning needs 5 storage buffers in a shader, but the device's limit is 4",
    );
}

#[test]
fn compute_skinning_checks_its_indices_and_its_output() {
    let (gpu, rig) = (devices::noop(cramped(), GpuOptions::default()), Rig::dot(2));
    let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
    crowd.spawn(rig.graph(&rig.pose(&[])).0);
    palettes.upload(&mut crowd).unwrap();
    let (skinner, parts) = (
        ComputeSkinner::new(&gpu, SkinningMethod::Linear).unwrap(),
        GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap(),
    );
    let [storage, plain] = [BufferUsages::STORAGE, BufferUsages::VERTEX].map(|usage| buffer(&gpu, 1 << 16, usage));
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    let mut skin = |indices: &[u32], output| {
        skinner.skin(&mut pass, palettes.pieces().next().unwrap().1, &parts[0], indices, output)
    };
    assert_says(skin(&[0, 1], storage.slice(..)), "index 1 is not in this piece, which holds 0..1");
    assert_says(
        skin(&[0; 3], storage.slice(..100)),
        "the skinned vertices need 120 bytes, but the output has only 100",
    );
    assert_says(
        skin(&[0], storage.slice(40..)),
        "the output starts at byte 40, which is not a multiple of the device's 256",
    );
    let message =
        "skinning this many characters in one call needs 20000 bytes in one binding, but the device's limit is 16384";
    assert_says(skin(&[0; 500], storage.slice(..)), message);
    assert_eq!(skin(&[0], plain.slice(..)), Err(GpuError::OutputNotStorage));
    assert_eq!([skin(&[], storage.slice(..)), skin(&[0], storage.slice(..))], [Ok(()), Ok(())]);
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
}

#[test]
fn a_mesh_with_no_vertices_uploads() {
    let rig = Rig::new(1, RawMesh::default());
    for limits in [Limits::default(), Limits::downlevel_webgl2_defaults()] {
        let parts = GpuPart::upload(&devices::noop(limits, GpuOptions::default()), &rig.parts, &rig.skins).unwrap();
        assert_eq!((parts[0].vertex_count(), parts[0].index_count()), (0, 0));
    }
}

#[test]
fn a_lost_device_gives_errors_and_no_panic() {
    #[track_caller]
    fn assert_lost<T: std::fmt::Debug>(result: Result<T, GpuError>) {
        assert!(matches!(result, Err(GpuError::DeviceLost { .. })), "{result:?}");
    }
    let rig = Rig::dot(2);
    for limits in [Limits::default(), Limits::downlevel_webgl2_defaults()] {
        let gpu = devices::noop(limits, WITH_HISTORY);
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
        let (mut graph, pose) = rig.graph(&rig.pose(&[]));
        crowd.spawn(graph.clone());
        palettes.upload(&mut crowd).unwrap();
        (0..50).for_each(|_| _ = crowd.spawn(graph.clone()));
        let mut single = || GpuSkinController::new(&gpu, &mut graph, pose, &rig.skins[0], BufferSize::Default);
        let mut controller = single().unwrap();
        gpu.device().destroy();
        // wgpu objects to a write to an invalid buffer, and passes over one to an invalid texture in silence.
        assert_eq!(single().is_ok(), gpu.uses_textures());
        assert_lost(controller.upload(&graph));
        assert_lost(palettes.upload(&mut crowd));
        assert_eq!(palettes.pieces().count(), 0);
        assert_lost(palettes.upload(&mut crowd));
        assert_lost(GpuPart::upload(&gpu, &rig.parts, &rig.skins));
    }
}
