//! Clips that keep in step by the footfalls found in them.

use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::internal::Cycle;
use anim_core::{Axis, Clip, GaitMeter, Kernels, Model, Pose, Ticks, Transform, mannequin};

/// How far a planted foot slides over two strides, with `weight` of the second clip mixed into the first.
fn slide(meter: &GaitMeter, clips: &[Arc<Clip>; 2], weight: f32) -> f32 {
    const STEPS: u16 = 600;
    let (kernels, mut place) = (Kernels::detect(), Vec3::ZERO);
    meter.slide((0..2 * STEPS).map(|step| {
        let phase = (f64::from(step) + 0.5) / f64::from(STEPS);
        let [(mut pose, first), (layer, second)] = clips.each_ref().map(|clip| {
            let (gait, mut pose) = (Cycle::by_footfalls(clip).unwrap(), Pose::default());
            kernels.sample(clip, gait.time_at(phase), &mut pose);
            let seconds = gait.stretch_at(phase).1 / Ticks::SECOND.count() as f64 / f64::from(STEPS);
            (pose, clip.settings().ground_velocity * seconds as f32)
        });
        kernels.blend(&mut pose, &layer, weight, None);
        place += first.lerp(second, weight);
        (Transform::from_translation(place).to_matrix(), pose)
    }))
}

fn assert_blends_slide_under_two_centimetres_more(model: &Model, meter: &GaitMeter, names: [&str; 2]) {
    let clips = names.map(|name| meter.annotate(model.clip(name).unwrap()).unwrap());
    let own = [0.0, 1.0].map(|weight| slide(meter, &clips, weight));
    let slides = [0.1, 0.25, 0.5, 0.75, 0.9].map(|weight| (weight, slide(meter, &clips, weight)));
    println!("{names:?} slide {own:?} alone, and by weight {slides:?}");
    assert!(slides.iter().all(|(weight, slide)| slide - (own[0] + (own[1] - own[0]) * weight) < 0.02));
}

fn meter(model: &Model, ankles: [&str; 2]) -> GaitMeter {
    GaitMeter::new(model.skeleton(), &ankles.map(|name| model.joint(name).unwrap()), Axis::Y).unwrap()
}

#[test]
fn the_mannequins_feet_stay_planted_from_walk_to_run() {
    let model = mannequin();
    assert_blends_slide_under_two_centimetres_more(&model, &meter(&model, ["foot.L", "foot.R"]), ["Walk", "Run"]);
}

#[test]
#[cfg(feature = "gltf")]
#[ignore = "needs ../shared/corpus"]
fn corpus_gaits_are_measured_and_stay_planted_from_walk_to_jog() {
    let path = "/../../shared/corpus/gltf/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
    let model = anim_io::load(format!("{}{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let meter = meter(&model, ["DEF-foot.L", "DEF-foot.R"]);
    // A swimmer is not on the ground.
    for clip in model.clips().iter().filter(|clip| clip.name().contains("Idle") && !clip.name().contains("Swim")) {
        assert_eq!(meter.measure(clip), Default::default(), "{}", clip.name());
    }
    // Read off the keys of the left toe while it is on the ground.
    for (name, speed) in [("Walk_Loop", 1.05), ("Jog_Fwd_Loop", 5.9), ("Sprint_Loop", 8.9)] {
        let gait = meter.measure(model.clip(name).unwrap());
        println!("{name}: {gait:?}");
        assert!(gait.velocity.distance(Vec3::Z * speed) < 0.02 * speed && gait.footfalls.len() == 2, "{gait:?}");
    }
    assert_blends_slide_under_two_centimetres_more(&model, &meter, ["Walk_Loop", "Jog_Fwd_Loop"]);
}
