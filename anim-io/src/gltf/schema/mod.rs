//! The parts of glTF's JSON that matter to animation and base colours, under the specification's own names.

mod data;
#[cfg(feature = "draco")]
pub(super) mod draco;
mod index;
#[cfg(feature = "meshopt")]
pub(super) mod meshopt;
mod settings;
mod shading;

use std::collections::BTreeMap;

pub(super) use data::{Accessor, Buffer, BufferView, ComponentType, ElementType, Sparse};
pub(super) use index::{Index, Listed, Whole};
use serde::Deserialize;
use serde::de::IgnoredAny;
pub(super) use settings::{DeclaredCurve, Effect, ExtraTrack, OURS, OurClip, TRIAL, TrialClip};
pub(super) use shading::{AlphaMode, Image, Material, Texture, TextureInfo, TextureSampler};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) asset: Asset,
    #[serde(default)]
    pub(super) extensions_required: Vec<String>,
    #[serde(default)]
    pub(super) extensions_used: Vec<String>,
    #[serde(default)]
    pub(super) extensions: settings::DocumentExtensions,
    #[serde(default)]
    pub(super) cameras: Vec<IgnoredAny>,
    pub(super) scene: Option<Index<Scene>>,
    #[serde(default)]
    pub(super) scenes: Vec<Scene>,
    #[serde(default)]
    pub(super) nodes: Vec<Node>,
    #[serde(default)]
    pub(super) skins: Vec<Skin>,
    #[serde(default)]
    pub(super) meshes: Vec<Mesh>,
    #[serde(default)]
    pub(super) materials: Vec<Material>,
    #[serde(default)]
    pub(super) textures: Vec<Texture>,
    #[serde(default)]
    pub(super) images: Vec<Image>,
    #[serde(default)]
    pub(super) samplers: Vec<TextureSampler>,
    #[serde(default)]
    pub(super) animations: Vec<Animation>,
    #[serde(default)]
    pub(super) accessors: Vec<Accessor>,
    #[serde(default)]
    pub(super) buffer_views: Vec<BufferView>,
    #[serde(default)]
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    pub(super) version: String,
    pub(super) min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) nodes: Vec<Index<Node>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<Index<Node>>,
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: Option<[f32; 3]>,
    pub(super) rotation: Option<[f32; 4]>,
    pub(super) scale: Option<[f32; 3]>,
    pub(super) mesh: Option<Index<Mesh>>,
    pub(super) skin: Option<Index<Skin>>,
    pub(super) weights: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) joints: Vec<Index<Node>>,
    pub(super) inverse_bind_matrices: Option<Index<Accessor>>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub(super) primitives: Vec<Primitive>,
    #[serde(default)]
    pub(super) weights: Vec<f32>,
    /// Any JSON at all. By convention, `targetNames` in it names the morph targets.
    #[serde(default)]
    pub(super) extras: serde_json::Value,
}

pub(super) type Attributes = BTreeMap<String, Index<Accessor>>;

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: Option<Index<Accessor>>,
    pub(super) material: Option<Index<Material>>,
    #[serde(default)]
    pub(super) mode: Mode,
    #[serde(default)]
    pub(super) targets: Vec<Attributes>,
    #[cfg(feature = "draco")]
    #[serde(default)]
    pub(super) extensions: draco::Extensions,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "Whole")]
pub(super) enum Mode {
    PointsOrLines,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl TryFrom<Whole> for Mode {
    type Error = String;

    fn try_from(Whole(code): Whole) -> Result<Self, String> {
        match code {
            0..=3 => Ok(Self::PointsOrLines),
            4 => Ok(Self::Triangles),
            5 => Ok(Self::TriangleStrip),
            6 => Ok(Self::TriangleFan),
            _ => Err(format!("{code} is not a primitive mode")),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub(super) name: Option<String>,
    pub(super) channels: Vec<Channel>,
    pub(super) samplers: Vec<Sampler>,
    pub(super) extensions: settings::AnimationExtensions,
    /// Any JSON at all. Trial once kept a clip's settings in it.
    pub(super) extras: serde_json::Value,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub(super) sampler: Index<Sampler>,
    pub(super) target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub(super) node: Option<Index<Node>>,
    pub(super) path: TargetPath,
    #[serde(default)]
    pub(super) extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub(super) pointer: Option<AnimationPointer>,
}

#[derive(Deserialize)]
pub(super) struct AnimationPointer {
    pub(super) pointer: Box<str>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum TargetPath {
    Translation,
    Rotation,
    Scale,
    Weights,
    Pointer,
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub(super) input: Index<Accessor>,
    pub(super) output: Index<Accessor>,
    #[serde(default)]
    pub(super) interpolation: Interpolation,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

impl Interpolation {
    /// A cubic key has a tangent on each side of its value.
    pub(super) fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}
