//! How a saved graph refers to assets: by their content ids, which are looked up again on loading.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use anim_core::{Clip, ClipSet, ContentId, Mask, Model, Skeleton, Skin};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The assets that saved graphs may refer to. See [`Graph::load`](crate::Graph::load).
#[derive(Clone, Debug, Default)]
pub struct Assets(Arc<HashMap<(&'static str, ContentId), AnyAsset>>);

type AnyAsset = Arc<dyn Any + Send + Sync>;

/// A skeleton, skin, clip, set of clips, mask or timeline.
pub trait Asset: Any + Send + Sync {
    #[doc(hidden)]
    fn content_id(&self) -> ContentId;
}

macro_rules! assets {
    ($($asset:ty),+) => {$(
        impl Asset for $asset {
            fn content_id(&self) -> ContentId {
                self.id()
            }
        }
    )+};
}
assets!(Skeleton, Skin, Clip, ClipSet, Mask, crate::Timeline);

thread_local! {
    // Derived `Deserialize` has no way to pass context down.
    static LOADING: RefCell<Assets> = RefCell::default();
}

impl Assets {
    /// No assets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one asset. Masks, and clips made after loading such as additive ones, are not part of any model.
    pub fn add<T: Asset>(&mut self, asset: &Arc<T>) -> &mut Self {
        Arc::make_mut(&mut self.0).insert((crate::controller::type_name::<T>(), asset.content_id()), asset.clone());
        self
    }

    /// Adds a model's skeleton, skins and clips.
    pub fn add_model(&mut self, model: &Model) -> &mut Self {
        model.skins().iter().fold(&mut *self, Self::add);
        model.clips().iter().fold(self, Self::add).add(model.clip_set()).add(model.skeleton())
    }

    /// Runs `load` with these as the assets that ids stand for.
    pub(crate) fn in_scope<R>(&self, load: impl FnOnce() -> R) -> R {
        let outer = LOADING.replace(self.clone());
        let result = load();
        LOADING.set(outer);
        result
    }
}

fn find<T: Asset, E: Error>(id: ContentId) -> Result<Arc<T>, E> {
    let kind = crate::controller::type_name::<T>();
    let found = LOADING.with_borrow(|assets| assets.0.get(&(kind, id)).cloned()?.downcast().ok());
    found.ok_or_else(|| {
        E::custom(format!("the graph uses a {kind} with the id {id}, which is not among the assets given"))
    })
}

pub(crate) mod asset {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(asset: &Arc<impl Asset>, serializer: S) -> Result<S::Ok, S::Error> {
        asset.content_id().serialize(serializer)
    }

    pub(crate) fn deserialize<'de, T: Asset, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error> {
        find(ContentId::deserialize(deserializer)?)
    }
}

pub(crate) mod optional_asset {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(asset: &Option<Arc<impl Asset>>, serializer: S) -> Result<S::Ok, S::Error> {
        asset.as_ref().map(|asset| asset.content_id()).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, T: Asset, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Arc<T>>, D::Error> {
        Option::<ContentId>::deserialize(deserializer)?.map(find).transpose()
    }
}
