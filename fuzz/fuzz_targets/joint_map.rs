//! Any text is refused in one line, or gives a joint map that prints as itself and can be retargeted through.

#![no_main]

use std::sync::LazyLock;

use anim_graph::{Clip, JointMap, Model, RawClip, RawModel, Retargeter, Ticks};

static HERO: LazyLock<Model> = LazyLock::new(anim_graph::mannequin);

/// A few frames of a run, to keep each case quick.
static MOTION: LazyLock<RawModel> = LazyLock::new(|| {
    let raw = anim_graph::raw_mannequin();
    let run: RawClip = raw.clips[2].range(Ticks::ZERO, Ticks::frames(2, 30)).expect("the run is longer than that");
    RawModel { clips: vec![run], ..raw }
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let skeleton = HERO.skeleton();
    let map = match JointMap::parse(text, skeleton, skeleton) {
        Ok(map) => map,
        Err(error) => return assert_eq!(error.to_string().lines().count(), 1, "{error}"),
    };
    let again = JointMap::parse(&map.to_string(), skeleton, skeleton).expect("a printed map can be read");
    assert!(again.pairs().eq(map.pairs()));
    if let Ok(clip) = Retargeter::new(&MOTION, &*HERO, &map).and_then(|it| it.retarget(&MOTION.clips[0])) {
        Clip::bake(&clip, HERO.tolerance()).expect("a retargeted clip fits its model");
    }
});
