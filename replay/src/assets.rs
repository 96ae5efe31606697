//! Reading, baking and retargeting. Inputs are written as plain numbers, since glam's trigonometry is the platform's.

use anim_graph::glam::{Quat, Vec3, vec3};
use anim_graph::*;
use anim_io::{Format, Loader, load_bytes};

use crate::{Ledger, Result};

const CRANE: &[u8] = include_bytes!("crane.dae");
const DRACO: &[u8] = include_bytes!("../../anim-io/tests/gltf/compressed/sheet-edgebreaker.glb");

/// The mannequin by way of a GLB and an `.anim` file, with the clips `Circle`, `Twitch` and `Borrowed` added.
pub(crate) fn load(ledger: &mut Ledger) -> Result<Model> {
    let mut note = |topic, model: &Model| -> Result {
        ledger.note(topic, &Format::ANIM.encode(model)?.bytes);
        Ok(())
    };
    note("Draco", &load_bytes(DRACO)?)?;
    note("COLLADA", &Loader::default().convert_to(Coordinates::METRES_Y_UP).load_bytes(CRANE)?)?;

    let mut raw = raw_mannequin();
    note("baking", &Model::new(raw.clone())?)?;
    raw.clips.extend([circle(&raw.skeleton)?, twitch(&raw.skeleton)?]);
    let hero = load_bytes(&Format::GLB.encode(&raw)?.bytes)?;
    note("glTF", &hero)?;

    raw.clips.retain(|clip| clip.name == "Run");
    let capture = Loader::default().read_bytes(&Format::BVH.encode(&raw)?.bytes)?;
    note("BVH", &Model::new(capture.clone())?)?;
    let map = JointMap::guess(&capture.skeleton, hero.skeleton());
    let borrowed = Retargeter::new(&capture, &hero, &map)?.retarget(&capture.clips[0])?;
    let borrowed = Clip::bake(&RawClip { name: "Borrowed".into(), ..borrowed }, hero.tolerance())?;
    let clips: Vec<_> = hero.clips().iter().cloned().chain([borrowed]).collect();
    let hero = hero.with_clips(clips)?;
    note("retargeting", &hero)?;

    Ok(load_bytes(&Format::ANIM.encode(&hero)?.bytes)?)
}

pub(crate) fn turn(x: f32, y: f32, z: f32) -> Quat {
    Quat::from_xyzw(x, y, z, 1.0).normalized()
}

/// Travels and turns, on splines with keys at odd times.
fn circle(skeleton: &std::sync::Arc<Skeleton>) -> Result<RawClip> {
    let mut clip = ClipBuilder::new("Circle", skeleton);
    clip.set_interpolation(Interpolation::Cubic);
    for time in [0.0, 0.173, 0.41, 0.77, 0.9, 1.37_f32] {
        clip.at(time)?
            .translation("root", vec3(0.4 * time * time, 0.0, 1.7 * time))?
            .rotation("root", turn(0.0, 0.3 * time, 0.0))?
            .rotation("chest", turn(0.2 * time * (1.37 - time), 0.1, -0.3 * time * (1.37 - time)))?;
    }
    Ok(clip.build()?)
}

/// Scales unevenly, and makes a wide turn between two keys.
fn twitch(skeleton: &std::sync::Arc<Skeleton>) -> Result<RawClip> {
    let mut clip = ClipBuilder::new("Twitch", skeleton);
    for (time, bulge) in [(0.0, 0.0), (0.31, 0.7), (0.52, -0.2), (1.1, 0.0)] {
        clip.at(time)?
            .scale("upper_arm.L", Vec3::ONE + bulge * vec3(0.1, 0.6, 0.3))?
            .rotation("forearm.L", turn(bulge, 9.0 * bulge, 0.1))?;
    }
    Ok(clip.build()?)
}
