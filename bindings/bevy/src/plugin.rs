use bevy_app::{AnimationSystems, App, Plugin, PostUpdate};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

use crate::loaders::{GraphFileLoader, ModelLoader};
use crate::{
    AnimError, AnimEvent, AnimGraphFile, AnimModel, advance, binding, evaluate, loaders, messages, source, write,
};

/// Loads [`AnimModel`]s and [`AnimGraphFile`]s, and runs every [`Animator`](crate::Animator).
///
/// Add it after Bevy's `AssetPlugin`. It also needs `TaskPoolPlugin` and `TimePlugin`. `DefaultPlugins` has all three.
#[derive(Debug, Default)]
pub struct AnimPlugin;

/// The stages of a frame, in order. They run in `PostUpdate`, inside Bevy's `AnimationSystems`, and before transforms
/// are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnimSystems {
    /// Makes and reloads animators, and finds their joints' entities.
    Prepare,
    /// Moves clocks, applies root motion and sends events.
    Advance,
    /// Evaluates poses, and writes transforms and morph weights.
    Pose,
}

impl Plugin for AnimPlugin {
    fn build(&self, app: &mut App) {
        let stages = (AnimSystems::Prepare, AnimSystems::Advance, AnimSystems::Pose);
        let prepare = (loaders::reload_scenes, (source::follow_sources, binding::bind).chain());
        let pose = (evaluate::evaluate, (write::write_joints, write::write_morphs, messages::log_errors)).chain();
        app.init_asset::<AnimModel>()
            .init_asset::<AnimGraphFile>()
            .register_asset_loader(ModelLoader)
            .register_asset_loader(GraphFileLoader)
            .add_message::<AnimEvent>()
            .add_message::<AnimError>()
            .init_resource::<binding::Rearranged>()
            .add_observer(binding::note_change::<Insert>)
            .add_observer(binding::note_change::<Discard>)
            .configure_sets(PostUpdate, stages.chain().in_set(AnimationSystems).before(TransformSystems::Propagate))
            .add_systems(PostUpdate, prepare.in_set(AnimSystems::Prepare))
            .add_systems(PostUpdate, advance::advance.in_set(AnimSystems::Advance))
            .add_systems(PostUpdate, pose.in_set(AnimSystems::Pose));
    }
}
