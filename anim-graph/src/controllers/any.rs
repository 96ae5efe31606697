//! The built-in controllers as one enum, so that a graph is one allocation and its calls can be inlined.

use std::any::Any;
use std::hash::Hasher;

use anim_core::{Channels, Skeleton, Ticks};

use super::*;
use crate::duplicate::PERMIT;
use crate::{Clocked, Controller, Duplicate, Inputs, Port, Recorder, Signature, Slot, Step, WiringError};

/// A user's controller, which can be cloned without knowing its type.
pub(crate) trait Custom: Controller {
    fn boxed(&self) -> Box<dyn Custom>;

    /// Returns false if `source` is of another type.
    fn copy_from(&mut self, source: &dyn Any) -> bool;
}

impl<C: Controller + Duplicate> Custom for C {
    fn boxed(&self) -> Box<dyn Custom> {
        Box::new(self.duplicate(PERMIT))
    }

    fn copy_from(&mut self, source: &dyn Any) -> bool {
        source.downcast_ref().map(|source| self.restore(source, PERMIT)).is_some()
    }
}

#[cfg(feature = "serde")]
fn refuse_to_save<S: serde::Serializer>(custom: &impl AsRef<dyn Custom>, _: S) -> Result<S::Ok, S::Error> {
    let kind = custom.as_ref().kind();
    Err(serde::ser::Error::custom(format!("the graph cannot be saved, because `{kind}` is not a built-in controller")))
}

macro_rules! any_controller {
    ($($variant:ident($controller:ty)),+ $(,)?) => {
        #[derive(Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub(crate) enum AnyController {
            $($variant($controller),)+
            #[cfg_attr(feature = "serde", serde(skip_deserializing, serialize_with = "refuse_to_save"))]
            Custom(Box<dyn Custom>),
        }

        /// Runs the same code on the controller inside, whatever its type.
        macro_rules! each {
            ($any:expr, $inner:ident => $body:expr) => {
                each!($any, $inner => $body, $inner => $body)
            };
            ($any:expr, $inner:ident => $body:expr, $custom:ident => $custom_body:expr) => {
                match $any {
                    $(AnyController::$variant($inner) => $body,)+
                    AnyController::Custom($custom) => $custom_body,
                }
            };
        }

        impl AnyController {
            pub(crate) fn new<C: Controller + Duplicate>(controller: C) -> Self {
                let mut held = Some(controller);
                $(if let Some(controller) = (&mut held as &mut dyn Any).downcast_mut().and_then(Option::take) {
                    return Self::$variant(controller);
                })+
                Self::Custom(Box::new(held.expect("only a built-in controller is taken")))
            }
        }

        impl Clone for AnyController {
            #[inline]
            fn clone(&self) -> Self {
                match self {
                    $(Self::$variant(controller) => Self::$variant(controller.duplicate(PERMIT)),)+
                    Self::Custom(controller) => Self::Custom(controller.boxed()),
                }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                let is_copied = match (&mut *self, source) {
                    $((Self::$variant(controller), Self::$variant(source)) => return controller.restore(source, PERMIT),)+
                    (Self::Custom(controller), Self::Custom(source)) => controller.copy_from(&**source),
                    _ => false,
                };
                if !is_copied {
                    *self = source.clone();
                }
            }
        }
    };
}

any_controller! {
    Interpolator(InterpolatorController),
    Blend(BlendController),
    Reference(ReferenceController),
    Layer(LayerController),
    Skin(SkinController),
    Transition(TransitionController),
    Mask(MaskController),
    Pose(PoseController),
    OverloadedNode(OverloadedNodeController),
    NodeTransform(NodeTransformController),
    Fade(FadeController),
    Timeline(TimelineController),
    Override(OverrideController),
    TwoBone(TwoBoneController),
    LookAt(LookAtController),
    Chain(ChainController),
    Feet(FeetController),
    Selector(SelectorController),
    StateMachine(StateMachineController),
    BlendSpace(BlendSpaceController),
    Curve(CurveController),
}

impl AnyController {
    #[inline]
    pub(crate) fn downcast_ref<C: Controller>(&self) -> Option<&C> {
        each!(self, inner => (inner as &dyn Any).downcast_ref(), boxed => (&**boxed as &dyn Any).downcast_ref())
    }

    #[inline]
    pub(crate) fn downcast_mut<C: Controller>(&mut self) -> Option<&mut C> {
        each!(self, inner => (inner as &mut dyn Any).downcast_mut(), boxed => (&mut **boxed as &mut dyn Any).downcast_mut())
    }

    /// The clip whose pose it gives, if that is all that it does.
    #[inline(always)]
    pub(crate) fn lone_clip(&self) -> Option<&InterpolatorController> {
        match self {
            Self::Interpolator(clip) => Some(clip),
            Self::Fade(fade) => (fade.0.mix.sources.len() == 1).then(|| &fade.0.mix.sources[0].item),
            _ => None,
        }
    }

    pub(crate) fn is_always_output(&self) -> bool {
        matches!(self, Self::Skin(_) | Self::NodeTransform(_))
    }

    /// Whether time changes nothing in it, so that it always runs the same inputs until it is rewired.
    #[inline]
    pub(crate) fn is_timeless(&self) -> bool {
        !matches!(
            self,
            Self::Interpolator(_)
                | Self::Transition(_)
                | Self::Fade(_)
                | Self::Timeline(_)
                | Self::Feet(_)
                | Self::BlendSpace(_)
                | Self::Custom(_)
        )
    }

    pub(crate) fn kind(&self) -> &'static str {
        each!(self, inner => inner.kind())
    }

    #[inline]
    pub(crate) fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        each!(self, inner => inner.signature(inputs))
    }

    pub(crate) fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        each!(self, inner => inner.record(plan))
    }

    pub(crate) fn hash_state(&self, hasher: &mut dyn Hasher) {
        each!(self, inner => inner.hash_state(hasher));
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, step: &mut Step<'_>) {
        each!(self, inner => inner.advance(step));
    }

    pub(crate) fn time_to_next_event(&self) -> Option<Ticks> {
        each!(self, inner => inner.time_to_next_event())
    }

    #[inline(always)]
    pub(crate) fn input_weight(&self, input: usize, count: usize) -> Option<f32> {
        each!(self, inner => inner.input_weight(input, count))
    }

    #[inline(always)]
    pub(crate) fn motion_weight(&self, input: usize, count: usize, skeleton: &Skeleton) -> f32 {
        each!(self, inner => inner.motion_weight(input, count, skeleton))
    }

    pub(crate) fn set_port(&mut self, port: Port, value: f32) -> bool {
        each!(self, inner => inner.set_port(port, value))
    }

    pub(crate) fn restart(&mut self) {
        each!(self, inner => inner.restart());
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        each!(self, inner => inner.heap_bytes(), boxed => size_of_val(&**boxed) + boxed.heap_bytes())
    }

    pub(crate) fn channels(&self, inputs: Channels) -> Channels {
        each!(self, inner => inner.channels(inputs))
    }

    pub(crate) fn clock(&self) -> Option<&dyn Clocked> {
        each!(self, inner => inner.clock())
    }

    pub(crate) fn clock_mut(&mut self) -> Option<&mut dyn Clocked> {
        each!(self, inner => inner.clock_mut())
    }
}
