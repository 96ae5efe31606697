//! The IK controllers. Each pairs a definition that characters share with one character's targets.

mod feet;
mod reach;
mod target;

use std::hash::Hash;
use std::sync::Arc;

use anim_core::{JointMatrix, Skeleton};
pub use feet::FeetController;
pub use reach::{ChainController, LookAtController, TwoBoneController};
pub use target::Target;

use super::AnyController;
use crate::GraphError;
use crate::clamped::Clamped;

/// What an IK controller holds: a shared definition, and what this character wants of it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Solver<D, W> {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    skeleton: Arc<Skeleton>,
    /// It is small, so a saved graph holds it whole, and needs no more assets to load.
    definition: Arc<D>,
    wants: W,
    world: World,
    weight: Clamped<1>,
}

/// One character's part of a [`Solver`].
trait Wants: Clone + Hash {
    /// Whether there is anything to solve for.
    fn is_set(&self) -> bool;

    fn heap_bytes(&self) -> usize {
        0
    }

    fn advance(&mut self, _step: &mut crate::Step<'_>) {}
}

/// Where the character is, and the matrix back from there.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "[[f32; 4]; 3]", into = "[[f32; 4]; 3]"))]
struct World {
    from_model: JointMatrix,
    to_model: JointMatrix,
}

impl TryFrom<[[f32; 4]; 3]> for World {
    type Error = GraphError;

    #[inline]
    fn try_from(rows: [[f32; 4]; 3]) -> Result<Self, GraphError> {
        let from_model = JointMatrix(rows);
        from_model.inverse().map(|to_model| Self { from_model, to_model }).ok_or(GraphError::FlatWorld)
    }
}

impl From<World> for [[f32; 4]; 3] {
    fn from(world: World) -> Self {
        world.from_model.0
    }
}

impl AnyController {
    /// Says where the character is, if this is an IK or override controller, and whether that was news to it.
    pub(crate) fn set_world(&mut self, matrix: JointMatrix) -> bool {
        match self {
            Self::TwoBone(solver) => solver.place(matrix),
            Self::LookAt(solver) => solver.place(matrix),
            Self::Chain(solver) => solver.place(matrix),
            Self::Feet(solver) => solver.place(matrix),
            Self::Override(overrides) => overrides.place(matrix),
            _ => false,
        }
    }
}

/// Declares a controller around a [`Solver`], with all that such controllers have in common.
macro_rules! ik_controller {
    ($(#[$docs:meta])* $name:ident($getter:ident: $definition:ty, $wants:ty), $channels:expr) => {
        $(#[$docs])*
        #[derive(Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(Box<Solver<$definition, $wants>>);

        const _: () = {
            use anim_core::{Channels, JointMatrix};
            use $crate::duplicate::Permit;
            use $crate::{Controller, Duplicate, Inputs, Recorder, Signature, Slot, Step, WiringError};

            impl $name {
                fn wanting(
                    input: AnyHandle,
                    skeleton: &Arc<Skeleton>,
                    definition: &Arc<$definition>,
                    wants: $wants,
                ) -> Unwired<Self> {
                    let (skeleton, definition, world) = (skeleton.clone(), definition.clone(), Default::default());
                    let solver = Solver { skeleton, definition, wants, world, weight: 1.0.into() };
                    Unwired::new(Self(Box::new(solver)), [input])
                }

                /// Its definition, which characters share.
                pub fn $getter(&self) -> &Arc<$definition> {
                    &self.0.definition
                }

                /// How far it counts.
                pub fn weight(&self) -> f32 {
                    self.0.weight.into()
                }

                /// Blends from the input's pose, at 0, to the solved one, at 1. At 0 it costs nothing.
                #[inline]
                pub fn set_weight(&mut self, weight: f32) {
                    self.0.weight = weight.into();
                }

                /// Where the character is in the world.
                pub fn world(&self) -> JointMatrix {
                    self.0.world.from_model
                }

                /// Says where the character is, for all that is given in world space. Until then it is at the origin.
                #[inline]
                pub fn set_world(&mut self, world: JointMatrix) -> Result<(), GraphError> {
                    world.0.try_into().map(|world| self.0.world = world)
                }

                pub(super) fn place(&mut self, world: JointMatrix) -> bool {
                    self.world() != world && self.set_world(world).is_ok()
                }
            }

            impl Duplicate for $name {
                fn duplicate(&self, _: Permit) -> Self {
                    Self(self.0.clone())
                }

                #[inline(never)]
                fn restore(&mut self, source: &Self, _: Permit) {
                    $crate::controllers::share(&mut self.0.skeleton, &source.0.skeleton);
                    $crate::controllers::share(&mut self.0.definition, &source.0.definition);
                    self.0.wants.clone_from(&source.0.wants);
                    (self.0.world, self.0.weight) = (source.0.world, source.0.weight);
                }
            }

            impl Controller for $name {
                #[inline(never)]
                fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
                    let signature = inputs.expect_whole(&self.0.skeleton)?;
                    self.0.definition.check(signature.skeleton)?;
                    self.0.check_wants()?;
                    Ok(signature)
                }

                #[inline(never)]
                fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
                    plan.modify_input(0, &*self.0, if self.0.wants.is_set() { self.weight() } else { 0.0 })
                }

                fn set_port(&mut self, port: $crate::Port, value: f32) -> bool {
                    (port == $crate::Port::Weight).then(|| self.set_weight(value)).is_some()
                }

                fn hash_state(&self, mut hasher: &mut dyn Hasher) {
                    (&self.0.definition, &self.0.wants, self.0.weight).hash(&mut hasher);
                    hash_floats(self.world().0.as_flattened(), &mut hasher);
                }

                #[inline]
                fn advance(&mut self, step: &mut Step<'_>) {
                    self.0.wants.advance(step);
                }

                fn heap_bytes(&self) -> usize {
                    size_of_val(&*self.0) + self.0.wants.heap_bytes()
                }

                fn channels(&self, input: Channels) -> Channels {
                    if self.0.wants.is_set() { input | $channels } else { input }
                }
            }
        };
    };
}
use ik_controller;
