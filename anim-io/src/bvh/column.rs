use std::fmt;

use glam::DQuat;

/// What one column of the motion drives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) property: Property,
    /// 0, 1 or 2, for X, Y or Z.
    pub(super) axis: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

const AXES: [&str; 3] = ["X", "Y", "Z"];

impl Column {
    /// From a name such as `Xrotation`, in any letter case.
    pub(super) fn parse(name: &str) -> Option<Self> {
        let (letter, word) = name.split_at_checked(1)?;
        let axis = AXES.iter().position(|axis| axis.eq_ignore_ascii_case(letter))?;
        let properties = [Property::Position, Property::Rotation, Property::Scale];
        let property = properties.into_iter().find(|property| property.word().eq_ignore_ascii_case(word))?;
        Some(Self { property, axis })
    }

    /// A rotation of `degrees` about its axis.
    #[inline]
    pub(super) fn turn(self, degrees: f64) -> DQuat {
        let (sine, cosine) = libm::sincos(degrees * (std::f64::consts::PI / 360.0));
        let along = |axis| if axis == self.axis { sine } else { 0.0 };
        DQuat::from_xyzw(along(0), along(1), along(2), cosine)
    }
}

impl Property {
    fn word(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", AXES[self.axis], self.property.word())
    }
}
