use std::path::{Path, PathBuf};

use anim_core::{Clip, JointMap, Model, Retargeter};
use anim_io::Loader;
use glam::Vec3;

use crate::{assert_same_bits, encode, pose, position};

const MANNEQUIN: &str = "gltf/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus").join(name)
}

fn models_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().flat_map(|entry| models_under(entry.unwrap().path())).collect();
    }
    let extension = path.extension().unwrap_or_default();
    let is_model =
        ["bvh", "dae", "fbx", "glb", "gltf", "md3"].iter().any(|model| extension.eq_ignore_ascii_case(model));
    is_model.then_some(path).into_iter().collect()
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_corpus_file_survives_conversion_to_anim_with_the_same_bits() {
    let paths = models_under(path(""));
    assert!(paths.len() > 100, "the corpus is missing");
    for path in paths {
        println!("{}", path.display());
        let model = anim_io::load(&path).unwrap();
        assert_same_bits(&anim_io::load_bytes(&encode(&model)).unwrap(), &model);
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_walk_plays_on_its_mesh_file_as_in_its_own() {
    let walk = anim_io::load(path("fbx/pab/walk.fbx")).unwrap();
    let model = Loader::default().with(path("fbx/pab/walk.fbx")).load(path("fbx/pab/arnaud.fbx")).unwrap();
    let mut worst = 0.0_f32;
    for joint in ["Hips", "Head", "Lefthand", "RightHandIndex3", "LeftFoot", "RightFootThumb1"] {
        for time in [0.0, 0.4, 0.9] {
            worst = worst.max(position(model.clips().last().unwrap(), joint, time).distance(position(
                &walk.clips()[0],
                joint,
                time,
            )));
        }
    }
    assert!(worst < 1e-3 * model.rest_bounds().diagonal(), "a joint is {worst} away");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_capture_walks_on_four_characters_without_sliding_or_sinking() {
    let capture = Loader::default().read(path("bvh/cmu_12_01_walk.bvh")).unwrap();
    let original = Model::new(capture.clone()).unwrap().clips()[0].clone();
    for name in [
        MANNEQUIN,
        "gltf/characters/Knight.glb",
        "gltf/characters/RobotExpressive.glb",
        "gltf/khronos/CesiumMan/CesiumMan.gltf",
    ] {
        let model = anim_io::load(path(name)).unwrap();
        let (skeleton, map) = (model.skeleton(), JointMap::guess(&capture.skeleton, model.skeleton()));
        let retargeter = Retargeter::new(&capture, &model, &map).unwrap();
        let clip = Clip::bake(&retargeter.retarget(&capture.clips[0]).unwrap(), model.tolerance()).unwrap();
        let vertices = |pose| Vec::from_iter(model.posed_parts(&pose).flatten().map(|vertex| vertex.position));
        let rest = vertices(skeleton.rest().clone());
        let (ground, height) = (model.rest_bounds().min.y, model.rest_bounds().half_extents().y * 2.0);
        let times = Vec::from_iter((1..130).map(|frame| f64::from(frame) / 30.0));
        let frames = Vec::from_iter(times.iter().map(|&time| vertices(pose(&clip, time))));

        let (mut slide, mut captured_slide, mut depth, mut float) = (0.0, 0.0, 0.0_f32, 0.0_f32);
        let soles = Vec::from_iter((0..rest.len()).filter(|&vertex| rest[vertex].y < ground + 0.02 * height));
        for ([before, after], &[from, to]) in frames.array_windows().zip(times.array_windows()) {
            let level = |step: Vec3| step.with_y(0.0).length();
            let lowest = soles.iter().map(|&vertex| after[vertex].y - ground).fold(f32::MAX, f32::min);
            (depth, float) = (depth.max(-lowest), float.max(lowest));
            // A walker always has a foot down, and the stillest point of the feet is the one that bears the weight.
            slide += soles.iter().map(|&vertex| level(after[vertex] - before[vertex])).fold(f32::MAX, f32::min);
            let step = |joint| level(position(&original, joint, to) - position(&original, joint, from));
            captured_slide +=
                ["LeftFoot", "LeftToeBase", "RightFoot", "RightToeBase"].map(step).into_iter().fold(f32::MAX, f32::min);
        }
        let travel = position(&original, "Hips", times[128]).distance(position(&original, "Hips", times[0]));
        let (slide, captured_slide) = (slide / (travel * retargeter.scale()), captured_slide / travel);
        let (depth, float) = (depth / height, float / height);
        println!(
            "{name}: slides {slide:.4} of its travel (the capture, {captured_slide:.4}); sinks {depth:.4} and floats {float:.4} of its height"
        );
        assert!(slide < captured_slide + 0.01 && depth < 0.002 && float < 0.015);
    }
}
