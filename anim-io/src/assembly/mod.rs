//! What FBX and COLLADA share. Both hold a scene as a modelling program does: polygons over shared points, takes on one
//! timeline, and the paths of textures on the author's machine.

mod images;
mod omissions;
mod parts;
mod polygons;
mod span;

pub(crate) use images::Images;
pub(crate) use omissions::Omissions;
pub(crate) use parts::{Binding, Parts, Surface};
pub(crate) use polygons::{Corners, Points, Shape, Weights, tangent};
pub(crate) use span::{Span, key_times};
