//! A character generated in code. It is described by its left half, which is mirrored to make the right.

mod actions;
mod mesh;
mod motion;
mod posture;
mod skeleton;

use crate::{Coordinates, Material, Mesh, Model, Part, RawModel, Skin};
use skeleton::{Bone, Side};

/// A low-poly figure for examples and tests: 1.8 m tall, standing on `y = 0` and facing +Z, with its left towards +X.
///
/// Its joints are `root`, `hips`, `spine`, `chest`, `neck` and `head`, and with `.L` or `.R`, `shoulder`, `upper_arm`,
/// `forearm`, `hand`, `thigh`, `shin`, `foot` and `toe`. It has one skin, and one part with vertex colours and a morph
/// target on the curve `breath`. Every clip stays on the spot, and loops unless it says otherwise:
///
/// | Clip | Length | Motion |
/// |---|---|---|
/// | `Idle` | 4 s | Breathes, shifts its weight and looks about |
/// | `Walk` | 1 s | 1.3 m/s, starting as the left heel lands |
/// | `Run` | ⅔ s | 3.5 m/s, starting as the left heel lands |
/// | `Wave` | 2 s | Waves with the right arm held up; the mask `*chest` lays it over the others |
/// | `Jump` | 1.2 s | Once: crouches, is in the air from 0.3 s to 0.9 s, and lands |
/// | `Aim` | 2 s | Holds both hands as if on a rifle that points along +Z; for the mask `*chest` |
/// | `Attack` | 0.8 s | Once: punches with the right hand, during the range marker `hit`; for the mask `*chest` |
///
/// ```
/// use anim_core::{Kernels, Pose, Ticks};
///
/// let model = anim_core::mannequin();
/// let mut pose = Pose::default();
/// Kernels::detect().sample(model.clip("Wave")?, Ticks::ZERO, &mut pose);
/// let hand = model.skeleton().model_matrices(&pose)[model.joint("hand.R")?.index()];
/// assert!(hand.translation().y > 1.6);
/// # Ok::<(), anim_core::NameError>(())
/// ```
pub fn mannequin() -> Model {
    Model::new(raw_mannequin()).expect("the mannequin's parts and clips fit its skeleton")
}

/// The [`mannequin`] before its clips are baked. They have linear keys at 30 Hz.
pub fn raw_mannequin() -> RawModel {
    let skeleton = skeleton::skeleton();
    let body = Part {
        node: Bone::Root.joint(Side::Left, &skeleton),
        surface: 0,
        mesh: Mesh::new(mesh::mesh(&skeleton)).expect("the tubes are finite"),
        skin: 0,
        first_slot: 0,
        first_morph: 0,
        material: Material::default(),
    };
    RawModel {
        skins: vec![Skin::at_rest(&skeleton).expect("the rest pose has an inverse")],
        parts: vec![body],
        clips: motion::clips(&skeleton).into_iter().chain(actions::clips(&skeleton)).collect(),
        coordinates: Coordinates::METRES_Y_UP,
        warnings: Vec::new(),
        skeleton,
    }
}
