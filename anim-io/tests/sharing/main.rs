//! `.anim` files, and the clips of one file on the model of another.

mod corpus;
mod library;
mod native;
#[path = "../survival/mod.rs"]
mod survival;
mod with;

use std::path::PathBuf;

use anim_core::{Clip, IntoTicks, Kernels, Model, Pose};
use anim_io::Format;
use glam::Vec3;
use tempfile::TempDir;

fn encode(model: &Model) -> Vec<u8> {
    Format::ANIM.encode(model).unwrap().bytes
}

fn pose(clip: &Clip, seconds: f64) -> Pose {
    let mut pose = Pose::default();
    Kernels::detect().sample(clip, seconds.into_ticks().unwrap(), &mut pose);
    pose
}

fn position(clip: &Clip, joint: &str, seconds: f64) -> Vec3 {
    clip.skeleton().model_matrices(&pose(clip, seconds))[clip.skeleton().joint(joint).unwrap().index()].translation()
}

fn names(clips: &[std::sync::Arc<Clip>]) -> Vec<&str> {
    clips.iter().map(|clip| clip.name()).collect()
}

/// Every field of every value, floats to the last bit. Only a skinned mesh has its packets, so both are skinned first.
#[track_caller]
fn assert_same_bits(loaded: &Model, original: &Model) {
    let vertices = |model: &Model| model.posed_parts(model.skeleton().rest()).collect::<Vec<_>>();
    assert_eq!(vertices(loaded), vertices(original));
    let images = |model: &Model| Vec::from_iter(model.parts().iter().map(|part| part.material.clone()));
    assert_eq!(images(loaded), images(original));
    assert!(format!("{loaded:?}") == format!("{original:?}"), "the models differ");
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// An arm of two bones, `size` long each, which moves `size` along Z and raises its forearm in a second.
    fn arm(&self, name: &str, [upper, lower]: [&str; 2], size: f32) -> PathBuf {
        self.write(
            name,
            format!(
                "HIERARCHY\nROOT {upper}\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\nJOINT {lower}\n{{\n\
                OFFSET {size} 0 0\nCHANNELS 1 Zrotation\nEnd Site\n{{\nOFFSET {size} 0 0\n}}\n}}\n}}\n\
                MOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0\n0 0 {size} 90\n"
            ),
        )
    }
}
