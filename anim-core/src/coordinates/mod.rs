//! What a model's numbers mean: how long a unit is, and which way is up.

mod convert;

use std::fmt;

use glam::{Mat3, Vec3};

/// The unit and the axes of a model. Each is `None` if its file does not tell, as in the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Coordinates {
    /// What a length of 1 stands for.
    pub unit: Option<Unit>,
    /// How the model stands.
    pub axes: Option<Axes>,
}

impl Coordinates {
    /// Those of a file that tells neither.
    pub const UNKNOWN: Self = Self { unit: None, axes: None };
    /// Those of glTF.
    pub const METRES_Y_UP: Self = Self { unit: Some(Unit::METRE), axes: Some(Axes::Y_UP) };

    /// These, with `other`'s in place of what is unknown.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self { unit: self.unit.or(other.unit), axes: self.axes.or(other.axes) }
    }
}

/// Why numbers or directions are not [`Coordinates`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum CoordinatesError {
    #[error("a unit must be between 1e-12 and 1e12 metres, but {} was given", crate::internal::brief(.0))]
    Unit(f64),
    #[error("right, up and front must be three different axes, but they are {}, {} and {}", .0[0], .0[1], .0[2])]
    Axes([Axis; 3]),
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "f64", into = "f64"))]
pub struct Unit(f64);

#[allow(missing_docs, reason = "named as the units that they are")]
impl Unit {
    pub const METRE: Self = Self(1.0);
    pub const CENTIMETRE: Self = Self(0.01);
    pub const INCH: Self = Self(0.0254);
}

impl Unit {
    /// The unit that is `metres` long.
    pub fn new(metres: f64) -> Result<Self, CoordinatesError> {
        if (1e-12..=1e12).contains(&metres) { Ok(Self(metres)) } else { Err(CoordinatesError::Unit(metres)) }
    }

    /// How long it is.
    pub const fn metres(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Unit {
    type Error = CoordinatesError;

    fn try_from(metres: f64) -> Result<Self, Self::Error> {
        Self::new(metres)
    }
}

impl From<Unit> for f64 {
    fn from(unit: Unit) -> Self {
        unit.0
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} m", self.0 as f32)
    }
}

/// One way along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "named as glam's vectors are")]
pub enum Axis {
    X,
    NegX,
    Y,
    NegY,
    Z,
    NegZ,
}

impl Axis {
    pub(crate) const ALL: [Self; 6] = [Self::X, Self::NegX, Self::Y, Self::NegY, Self::Z, Self::NegZ];

    /// The unit vector that points this way.
    pub const fn vector(self) -> Vec3 {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z][self as usize]
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["+X", "-X", "+Y", "-Y", "+Z", "-Z"][*self as usize])
    }
}

/// Three different axes, as someone who looks at the model's front sees them. They may be left-handed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "[Axis; 3]", into = "[Axis; 3]"))]
pub struct Axes([Axis; 3]);

impl Axes {
    /// Facing +Z, as in glTF and Maya.
    pub const Y_UP: Self = Self([Axis::X, Axis::Y, Axis::Z]);
    /// Facing -Y, as in Blender and 3ds Max.
    pub const Z_UP: Self = Self([Axis::X, Axis::Z, Axis::NegY]);
    /// Facing +Z, as COLLADA allows.
    pub const X_UP: Self = Self([Axis::NegY, Axis::X, Axis::Z]);

    /// Checks that no two of the directions are along one line.
    pub fn new(right: Axis, up: Axis, front: Axis) -> Result<Self, CoordinatesError> {
        let axes = Self([right, up, front]);
        if axes.basis().determinant() == 0.0 { Err(CoordinatesError::Axes(axes.0)) } else { Ok(axes) }
    }

    /// The viewer's right, which is a character's left.
    pub const fn right(self) -> Axis {
        self.0[0]
    }

    /// Against gravity.
    pub const fn up(self) -> Axis {
        self.0[1]
    }

    /// Towards the viewer: the way that a character faces.
    pub const fn front(self) -> Axis {
        self.0[2]
    }

    /// The matrix that takes a vector in these axes to the same vector in `other`.
    pub fn matrix_to(self, other: Self) -> Mat3 {
        other.basis() * self.basis().transpose()
    }

    fn basis(self) -> Mat3 {
        Mat3::from_cols(self.right().vector(), self.up().vector(), self.front().vector())
    }
}

impl TryFrom<[Axis; 3]> for Axes {
    type Error = CoordinatesError;

    fn try_from([right, up, front]: [Axis; 3]) -> Result<Self, Self::Error> {
        Self::new(right, up, front)
    }
}

impl From<Axes> for [Axis; 3] {
    fn from(axes: Axes) -> Self {
        axes.0
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} up, {} front, {} right", self.up(), self.front(), self.right())
    }
}
