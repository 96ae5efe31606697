//! Loading models, and what they hold.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex};

use anim_graph::{Coordinates, GraphError, Model, Skin};
use anim_io::{LoadError, Loader, PathPolicy};

use crate::handles::{Registry, lock};
use crate::labels::Labels;
use crate::rays::Targets;
use crate::status::{AnimStatus, Result, call, nth};
use crate::values::{AnimBounds, AnimTransform};

/// What one file holds: a skeleton, meshes and baked clips.
pub type AnimModel = u64;

pub(crate) static MODELS: Registry<Loaded> = Registry::new("model");

pub(crate) struct Loaded {
    pub(crate) model: Model,
    /// The model's or, if it has none, one with every joint, so that every character has a palette.
    pub(crate) skins: Vec<Arc<Skin>>,
    pub(crate) palette_len: usize,
    pub(crate) targets: Targets,
    labels: Mutex<Labels>,
}

impl Loaded {
    fn register(model: std::result::Result<Model, LoadError>) -> Result<AnimModel> {
        let model = model.map_err(|error| AnimStatus::BadFile.because(error))?;
        let skins = match model.skins() {
            [] => vec![Skin::at_rest(model.skeleton()).map_err(GraphError::from)?],
            skins => skins.to_vec(),
        };
        let palette_len = skins.iter().map(|skin| skin.joints().len()).sum();
        Ok(MODELS.insert(Self { model, skins, palette_len, targets: Targets::default(), labels: Mutex::default() }))
    }

    fn label(&self, name: &str) -> Result<*const c_char> {
        Ok(lock(&self.labels)?.of(name))
    }
}

/// How to load a model. All zero is the default.
#[repr(C)]
pub struct AnimLoadOptions {
    /// The paths of more files, whose clips are bound to the model by their joints' names.
    clip_files: *const *const c_char,
    /// How many of those there are.
    clip_file_count: usize,
    /// Converts to metres with Y up, in place of keeping the file's unit and axes.
    converts_to_metres_y_up: bool,
    /// Leaves out meshes, as a server can. Poses have the same bits, but rays hit nothing.
    drops_meshes: bool,
    /// Lets the model link to files outside its folder. Use it only for models that you trust.
    allows_outside_paths: bool,
}

impl AnimLoadOptions {
    /// # Safety
    /// They must be the caller's, so that the header's contract holds for their pointers.
    unsafe fn loader(&self) -> Result<Loader> {
        let (mut loader, clip_files) = (Loader::default(), self.clip_files);
        for &clip_file in input!(clip_files, self.clip_file_count) {
            loader = loader.with(text!(clip_file));
        }
        if self.converts_to_metres_y_up {
            loader = loader.convert_to(Coordinates::METRES_Y_UP);
        }
        if self.allows_outside_paths {
            loader = loader.path_policy(PathPolicy::Anywhere);
        }
        Ok(if self.drops_meshes { loader.without_meshes() } else { loader })
    }
}

/// How much of everything a model has.
#[repr(C)]
pub struct AnimModelInfo {
    /// Joints are numbered from 0, parents first.
    joint_count: usize,
    /// Morph weights and other animated numbers.
    curve_count: usize,
    clip_count: usize,
    part_count: usize,
    warning_count: usize,
    /// The matrices in one character's palette.
    palette_length: usize,
    /// The box around it at rest.
    rest_bounds: AnimBounds,
}

/// One joint of a model.
#[repr(C)]
pub struct AnimJointInfo {
    name: *const c_char,
    /// -1 for a root.
    parent: i32,
    /// Its number in its file, such as a glTF node's index.
    source: u32,
    /// Relative to its parent.
    rest: AnimTransform,
}

/// One clip of a model.
#[repr(C)]
pub struct AnimClipInfo {
    name: *const c_char,
    seconds: f64,
}

/// Reads a glTF, GLB, FBX, COLLADA, BVH, MD3 or .anim file, and bakes its clips.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_load(path: *const c_char, model: *mut AnimModel) -> AnimStatus {
    call(|| output!(model).give(Loaded::register(anim_io::load(text!(path)))?))
}

/// `anim_model_load`, with options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_load_with(
    path: *const c_char,
    options: *const AnimLoadOptions,
    model: *mut AnimModel,
) -> AnimStatus {
    call(|| {
        let (options, model) = (input!(options), output!(model));
        // SAFETY: its pointers are the caller's too.
        model.give(Loaded::register(unsafe { options.loader() }?.load(text!(path)))?)
    })
}

/// Loads a self-contained file from memory, which is not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_load_bytes(
    bytes: *const c_void,
    size: usize,
    options: *const AnimLoadOptions,
    model: *mut AnimModel,
) -> AnimStatus {
    call(|| {
        let (bytes, options, model) = (bytes.cast::<u8>(), input!(options), output!(model));
        // SAFETY: its pointers are the caller's too.
        model.give(Loaded::register(unsafe { options.loader() }?.load_bytes(input!(bytes, size)))?)
    })
}

/// Makes the built-in figure, whose clips are Idle, Walk, Run, Wave, Jump, Aim and Attack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_mannequin(model: *mut AnimModel) -> AnimStatus {
    call(|| output!(model).give(Loaded::register(Ok(anim_graph::mannequin()))?))
}

/// Frees a model and the strings that it gave out. Graphs and characters keep what they need of it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_model_free(model: AnimModel) -> AnimStatus {
    call(|| MODELS.remove(model))
}

/// Counts what a model holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_info(model: AnimModel, info: *mut AnimModelInfo) -> AnimStatus {
    call(|| {
        let Loaded { model, palette_len, .. } = &*MODELS.get(model)?;
        output!(info).give(AnimModelInfo {
            joint_count: model.skeleton().joints().len(),
            curve_count: model.skeleton().curves().len(),
            clip_count: model.clips().len(),
            part_count: model.parts().len(),
            warning_count: model.warnings().len(),
            palette_length: *palette_len,
            rest_bounds: model.rest_bounds().into(),
        })
    })
}

/// The number of the only joint with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_find_joint(model: AnimModel, name: *const c_char, joint: *mut u32) -> AnimStatus {
    call(|| output!(joint).give(MODELS.get(model)?.model.joint(text!(name))?.index() as u32))
}

/// Describes a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_joint(model: AnimModel, joint: usize, info: *mut AnimJointInfo) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        let skeleton = loaded.model.skeleton();
        let joint = nth(skeleton.joints(), joint, "joint")?;
        output!(info).give(AnimJointInfo {
            name: loaded.label(skeleton.joint_name(joint))?,
            parent: skeleton.parent(joint).map_or(-1, |parent| parent.index() as i32),
            source: skeleton.source(joint),
            rest: skeleton.rest().local(joint).into(),
        })
    })
}

/// Describes a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_clip(model: AnimModel, clip: usize, info: *mut AnimClipInfo) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        let clip = nth(loaded.model.clips().iter(), clip, "clip")?;
        output!(info).give(AnimClipInfo { name: loaded.label(clip.name())?, seconds: clip.duration().seconds() })
    })
}

/// The name of a curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_curve(model: AnimModel, curve: usize, name: *mut *const c_char) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        let skeleton = loaded.model.skeleton();
        output!(name).give(loaded.label(skeleton.curve_name(nth(skeleton.curves(), curve, "curve")?))?)
    })
}

/// One of the things that were left out or mended on loading, for a person to read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_warning(model: AnimModel, warning: usize, text: *mut *const c_char) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        output!(text).give(loaded.label(nth(loaded.model.warnings().iter(), warning, "warning")?)?)
    })
}
