use std::collections::HashMap;
use std::path::{Component, PathBuf};

use anim_graph::Model;
use anim_io::{LoadCause, Loader};
use bevy_asset::io::Reader;
use bevy_asset::{AssetEvent, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::IoTaskPool;

use crate::{AnimGraphFile, AnimModel};

#[derive(TypePath)]
pub(crate) struct ModelLoader;

impl AssetLoader for ModelLoader {
    type Asset = AnimModel;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<AnimModel> {
        let bytes = read_all(reader).await?;
        let loader = Loader::default().without_images();
        let model = match loader.load_bytes(&bytes) {
            Ok(model) => model,
            Err(error) => {
                let LoadCause::NoFolder { link, others } = error.cause() else { return Err(error.into()) };
                load_linked(loader, &bytes, [link].into_iter().chain(others), context).await?
            }
        };
        model.warnings().iter().for_each(|warning| log::warn!("{}: {warning}", context.path()));
        Ok(model.into())
    }

    /// Bevy finds this loader by its asset's type. Claiming `glb` would take `hero.glb#Scene0` from Bevy's own loader.
    fn extensions(&self) -> &[&str] {
        &["anim"]
    }
}

/// Reading cannot wait for an asset source, so all the `links` are fetched first. Only one that is needed can fail it.
async fn load_linked(
    mut loader: Loader,
    bytes: &[u8],
    links: impl Iterator<Item = &String>,
    context: &mut LoadContext<'_>,
) -> Result<Model> {
    let mut failures = HashMap::new();
    for link in links {
        match read_linked(link, context).await {
            Ok(content) => loader = loader.supply(link, content),
            Err(error) => _ = failures.insert(link, error),
        }
    }
    loader.load_bytes(bytes).map_err(|error| match error.cause() {
        LoadCause::NoFolder { link, .. } if let Some(failure) = failures.remove(link) => failure,
        _ => error.into(),
    })
}

async fn read_linked(link: &str, context: &mut LoadContext<'_>) -> Result<Vec<u8>> {
    let path = context.path().resolve_embed(&AssetPath::from_path_buf(PathBuf::from(link.replace('\\', "/"))));
    if path.is_unapproved() && !is_in_folder_of(context.path(), &path) {
        return Err(format!("`{link}` is outside the asset source").into());
    }
    Ok(context.read_asset_bytes(path).await?)
}

/// A game that lets a model load from outside the asset source means the files beside it too.
fn is_in_folder_of(model: &AssetPath, linked: &AssetPath) -> bool {
    let folder = model.resolve_embed(&AssetPath::from("."));
    let within = linked.path().strip_prefix(folder.path());
    within.is_ok_and(|within| within.components().all(|part| matches!(part, Component::Normal(_))))
}

#[derive(TypePath)]
pub(crate) struct GraphFileLoader;

impl AssetLoader for GraphFileLoader {
    type Asset = AnimGraphFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<AnimGraphFile> {
        let text = String::from_utf8(read_all(reader).await?);
        Ok(AnimGraphFile::new(text.map_err(|error| format!("a graph file must be saved as UTF-8: {error}"))?))
    }

    fn extensions(&self) -> &[&str] {
        &["graph.ron"]
    }
}

async fn read_all(reader: &mut dyn Reader) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// Reloads the scenes of a model's file along with the model.
///
/// Bevy reloads `hero.glb#Scene0` only if it has reloaded no whole asset at `hero.glb`, and the model is one.
pub(crate) fn reload_scenes(mut events: MessageReader<AssetEvent<AnimModel>>, server: Res<AssetServer>) {
    for event in events.read() {
        let AssetEvent::Modified { id } = event else { continue };
        let Some(path) = server.get_path(*id).map(AssetPath::into_owned) else { continue };
        let server = server.clone();
        let reload = async move {
            // A server has no loader of scenes. If the game holds the whole `Gltf`, this loads nothing.
            if server.get_path_asset_loader(&path).await.is_ok()
                && let Err(error) = server.load_builder().load_untyped_async(path).await
            {
                log::error!("{error}");
            }
        };
        IoTaskPool::get().spawn(reload).detach();
    }
}
