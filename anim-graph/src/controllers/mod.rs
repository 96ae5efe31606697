mod any;
mod blend;
mod blend_space;
mod controls;
mod curve;
mod fade;
mod ik;
mod interpolator;
mod layer;
mod mask;
mod node_transform;
mod overloaded_node;
mod overrides;
mod pose;
mod reference;
mod roles;
mod selector;
mod skin;
mod state_machine;
mod timeline;
mod transition;

use std::sync::Arc;

pub(crate) use any::AnyController;
pub use blend::BlendController;
pub use blend_space::BlendSpaceController;
pub use curve::CurveController;
pub use fade::{ClipChoice, FadeController, FadeOptions, Request};
pub use ik::{ChainController, FeetController, LookAtController, Target, TwoBoneController};
pub use interpolator::InterpolatorController;
pub use layer::{AverageLayer, Layer, LayerController, LayerMode};
pub use mask::MaskController;
pub use node_transform::{NodeTransformController, Scene, SceneNode};
pub use overloaded_node::OverloadedNodeController;
pub use overrides::{Override, OverrideController, Space};
pub use pose::PoseController;
pub use reference::ReferenceController;
pub use selector::SelectorController;
pub use skin::SkinController;
pub(crate) use state_machine::Run;
pub use state_machine::StateMachineController;
pub use timeline::TimelineController;
pub use transition::TransitionController;

/// Makes `mine` the asset that `theirs` is. It mostly is already, and counting references is slow.
#[inline]
pub(crate) fn share<T: ?Sized>(mine: &mut Arc<T>, theirs: &Arc<T>) {
    if !Arc::ptr_eq(mine, theirs) {
        *mine = theirs.clone();
    }
}
