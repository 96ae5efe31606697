use std::ops::Deref;
use std::sync::Arc;

use anim_graph::Model;
use bevy_asset::Asset;
use bevy_reflect::TypePath;

/// A [`Model`] as an asset. It loads from the same `.glb` or `.gltf` path as Bevy's scene, or from an `.anim` file.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct AnimModel(pub(crate) Arc<Model>);

impl From<Model> for AnimModel {
    fn from(model: Model) -> Self {
        Self(Arc::new(model))
    }
}

impl Deref for AnimModel {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}

/// The text of a [graph file](anim_graph::GraphFile) as an asset. It is built once for each model that it is used with.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct AnimGraphFile(pub(crate) Arc<str>);

impl AnimGraphFile {
    /// A graph file that is not on disk.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self(text.into())
    }
}
