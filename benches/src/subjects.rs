use std::path::PathBuf;

use anim_graph::glam::{Quat, Vec3};
use anim_graph::{
    Channel, KeyTimes, Material, Mesh, Model, MorphDelta, MorphTarget, Part, RawClip, RawJoint, RawMesh, RawModel,
    Skeleton, Skin, Ticks, Track, Transform,
};
use anyhow::Result;

/// A model to time, and what to call it.
pub struct Subject {
    /// Part of each benchmark's id.
    pub name: &'static str,
    /// The model.
    pub model: Model,
}

/// Where the benchmark character is, if it is anywhere: `ANIM_BENCH_MODEL`, or the test corpus.
pub fn character_path() -> Option<PathBuf> {
    const IN_CORPUS: &str =
        "/../../shared/corpus/gltf/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
    let in_corpus =
        || Some(PathBuf::from(env!("CARGO_MANIFEST_DIR").to_owned() + IN_CORPUS)).filter(|path| path.exists());
    std::env::var_os("ANIM_BENCH_MODEL").map(PathBuf::from).or_else(in_corpus)
}

impl Subject {
    /// The benchmark character or, where there is none, the built-in one under its own name.
    pub fn character() -> Result<Self> {
        Ok(match character_path() {
            Some(path) => Self { name: "character", model: anim_io::load(path)? },
            None => Self { name: "mannequin", model: anim_graph::mannequin() },
        })
    }

    /// 64 joints that all turn, at 120 keys a second.
    pub fn dense() -> Result<Self> {
        Ok(Self { name: "dense", model: Model::new(dense_capture(64, 120, 10)?)? })
    }

    /// 300 joints that all turn, at 30 keys a second.
    pub fn large_rig() -> Result<Self> {
        Ok(Self { name: "300-joints", model: Model::new(dense_capture(300, 30, 4)?)? })
    }
}

/// So many joints that all turn, in four clips of four seconds at 30 keys a second.
pub fn rig(joints: u32) -> Result<Model> {
    Ok(Model::new(dense_capture(joints, 30, 4)?)?)
}

/// 64 joints, and 500 clips that each have keys of their own.
pub fn many_clips() -> Result<Model> {
    let model = rig(64)?;
    let copies =
        model.clips().iter().cycle().zip(0..500).map(|(clip, number)| clip.with_name(&format!("take{number}")));
    Ok(model.clone().with_clips(copies)?)
}

/// Five joints, and a triangle with 200 morph targets whose weights all move.
pub fn face() -> Result<Model> {
    const MORPHS: usize = 200;
    let (mut editor, mut random) = (rig(5)?.edit(), fastrand::Rng::with_seed(2));
    let times = KeyTimes::new((0..=120).map(|key| Ticks::frames(key, 30)))?;
    for (clip, morph) in (0..4).flat_map(|clip| (0..MORPHS).map(move |morph| (clip, morph))) {
        let weights = Track::linear(times.clone(), times.iter().map(|_| random.f32()).collect())?;
        editor.set_curve(&format!("take{clip}"), &format!("shape{morph}"), weights)?;
    }
    let mut raw = editor.finish()?.to_raw();
    let target = MorphTarget { deltas: vec![MorphDelta { position: Vec3::X * 0.01, ..MorphDelta::default() }] };
    let mesh = Mesh::new(RawMesh {
        positions: Vec3::AXES.map(|axis| axis * 0.1).into(),
        triangles: vec![[0, 1, 2]],
        morph_targets: vec![target; MORPHS],
        ..RawMesh::default()
    })?;
    let (node, material) = (raw.skeleton.joint("joint0")?, Material::default());
    raw.parts.push(Part { node, surface: 0, mesh, skin: 0, first_slot: 0, first_morph: 0, material });
    Ok(Model::new(raw)?)
}

/// Four clips of smooth, noisy motion on a tree of limbs, each five joints long and ending in three more.
pub fn dense_capture(joints: u32, rate: u32, seconds: u32) -> Result<RawModel> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut direction = move || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let joint = |source: u32| {
        let limb = source / 5;
        let parent = if source.is_multiple_of(5) {
            limb.checked_sub(1).map(|before| before / 3 * 5 + 4)
        } else {
            Some(source - 1)
        };
        RawJoint {
            name: format!("joint{source}"),
            source,
            parent,
            rest: Transform::from_translation(direction() * 0.1),
        }
    };
    let skeleton = Skeleton::new(&(0..joints).map(joint).collect::<Vec<_>>(), &[])?;
    let times = KeyTimes::new((0..=rate * seconds).map(|key| Ticks::frames(key as i32, rate)))?;
    let mut wave = || {
        let (size, pace, phase) = (direction() * 0.5, direction() * 6.0, direction() * 3.0);
        let at = |time: &Ticks| size * (pace * time.seconds() as f32 + phase).map(libm::sinf) + direction() * 1e-3;
        times.iter().map(at).collect::<Vec<_>>()
    };
    let mut clips = Vec::new();
    for clip in 0..4 {
        let mut channels = Vec::new();
        for joint in skeleton.joints() {
            let turns = wave().into_iter().map(Quat::from_scaled_axis).collect();
            channels.push(Channel::Rotation(joint, Track::linear(times.clone(), turns)?));
            if skeleton.parent(joint).is_none() {
                channels.push(Channel::Translation(joint, Track::linear(times.clone(), wave())?));
            }
        }
        clips.push(RawClip { name: format!("take{clip}"), channels, ..RawClip::default() });
    }
    Ok(RawModel {
        skins: vec![Skin::at_rest(&skeleton)?],
        skeleton,
        parts: Vec::new(),
        clips,
        coordinates: Default::default(),
        warnings: Vec::new(),
    })
}
