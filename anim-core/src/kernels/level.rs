use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::{NameError, name};

/// A set of SIMD instructions. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "named as their makers name them")]
pub enum SimdLevel {
    Avx512,
    Avx2,
    Sse4_2,
    Sse2,
    Neon,
    /// Whatever the build itself targets on other processors, such as WebAssembly's SIMD or none.
    Portable,
}

/// A SIMD level that this processor does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this processor does not have {level}; its best is {best}")]
#[non_exhaustive]
pub struct SimdError {
    /// What was asked for.
    pub level: SimdLevel,
    /// The fastest that it has.
    pub best: SimdLevel,
}

impl SimdLevel {
    const ALL: [Self; 6] = [Self::Avx512, Self::Avx2, Self::Sse4_2, Self::Sse2, Self::Neon, Self::Portable];

    /// The levels that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|level| level.token().is_some())
    }

    /// The spelling that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Sse4_2 => "sse4.2",
            Self::Sse2 => "sse2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    pub(super) fn token(self) -> Option<Level> {
        let best = Level::new();
        cfg_select! {
            target_arch = "x86_64" => match self {
                Self::Avx512 => best.as_avx512().map(Level::Avx512),
                Self::Avx2 => best.as_avx2().map(Level::Avx2),
                Self::Sse4_2 => best.as_sse4_2().map(Level::Sse4_2),
                Self::Sse2 => best.as_sse2().map(Level::Sse2),
                Self::Neon | Self::Portable => None,
            },
            target_arch = "aarch64" => (self == Self::Neon).then_some(best),
            _ => (self == Self::Portable).then_some(best),
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for SimdLevel {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        name::find_name("SIMD level", text, Self::ALL.into_iter().map(Self::name)).map(|index| Self::ALL[index])
    }
}
