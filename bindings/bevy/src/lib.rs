//! A Bevy plugin that animates spawned scenes with `anim`'s graphs.
//!
//! Add [`AnimPlugin`], and put an [`AnimSource`] on the entity that a glTF scene is spawned beneath. Once its assets have
//! loaded, that entity gains an [`Animator`], which plays clips and takes parameters. The plugin writes the scene's
//! `Transform`s and `MorphWeights`, so Bevy's own renderer draws it, and sends each [`AnimEvent`].
//!
//! ```
//! use anim_bevy::{AnimSource, Animator};
//! use bevy_asset::AssetServer;
//! use bevy_ecs::prelude::*;
//!
//! fn animate(In(scene): In<Entity>, mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.entity(scene).insert(AnimSource::new(assets.load("hero.glb")).playing("Idle"));
//! }
//!
//! fn run(mut animators: Query<&mut Animator>) -> Result {
//!     for mut animator in &mut animators {
//!         animator.fade_to("Run")?;
//!     }
//!     Ok(())
//! }
//! ```

mod advance;
mod animator;
mod assets;
mod binding;
mod convert;
mod evaluate;
mod loaders;
mod matching;
mod messages;
mod parallel;
mod plugin;
mod root_motion;
mod source;
mod write;

pub use anim_graph;

pub use animator::Animator;
pub use assets::{AnimGraphFile, AnimModel};
pub use binding::JointEntities;
pub use messages::{AnimError, AnimErrorCause, AnimEvent};
pub use plugin::{AnimPlugin, AnimSystems};
pub use root_motion::ManualRootMotion;
pub use source::AnimSource;
pub use write::Undriven;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod manual {}
