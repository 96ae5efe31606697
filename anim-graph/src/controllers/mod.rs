mod any;
mod blend;
mod interpolator;
mod layer;
mod mask;
mod node_transform;
mod overloaded_node;
mod pose;
mod reference;
mod skin;
mod transition;

pub(crate) use any::AnyController;
pub use blend::BlendController;
pub use interpolator::InterpolatorController;
pub use layer::{Layer, LayerController, LayerMode};
pub use mask::MaskController;
pub use node_transform::{NodeTransformController, Scene, SceneNode};
pub use overloaded_node::OverloadedNodeController;
pub use pose::PoseController;
pub use reference::ReferenceController;
pub use skin::SkinController;
pub use transition::TransitionController;

/// A parameter that is kept between 0 and `MAX`. NaN becomes 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "f32", into = "f32"))]
pub(crate) struct Clamped<const MAX: u8>(f32);

impl<const MAX: u8> From<f32> for Clamped<MAX> {
    #[inline]
    fn from(value: f32) -> Self {
        Self(if value > 0.0 { value.min(MAX.into()) } else { 0.0 })
    }
}

impl<const MAX: u8> From<Clamped<MAX>> for f32 {
    fn from(value: Clamped<MAX>) -> Self {
        value.0
    }
}
