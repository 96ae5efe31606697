//! The geometry of a blend space: which samples count at a position, and by how much.

mod edge;
mod triangles;

use std::sync::Arc;

use glam::Vec2;

use crate::ContentId;
use crate::id::Fingerprint;
use triangles::Triangles;

/// Why a blend space cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum BlendSpaceError {
    #[error("a blend space needs at least one sample")]
    Empty,
    #[error("a blend space can have at most {} samples", BlendSpace::SAMPLE_LIMIT)]
    TooMany,
    #[error("sample {sample} of the blend space is at {point}, which is not finite")]
    NotFinite { sample: usize, point: Vec2 },
    #[error("samples {first} and {second} of the blend space are both at {point}")]
    Repeated { first: usize, second: usize, point: Vec2 },
}

/// Samples on a line or a plane, and the weight of each at any position.
///
/// A position mixes the corners of the Delaunay triangle that it lies in. One outside all the triangles counts as the
/// nearest point of their outline. A sample that is off a side of the outline by less than a thousandth of the side's
/// length counts as lying on it, so give the two axes units of a similar size.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<Vec2>", into = "Vec<Vec2>"))]
pub struct BlendSpace {
    id: ContentId,
    points: Vec<Vec2>,
    triangles: Triangles,
}

impl BlendSpace {
    /// The most samples that a blend space can have.
    pub const SAMPLE_LIMIT: usize = 1024;

    /// A space with one axis, x. The points can come in any order.
    pub fn line(points: impl IntoIterator<Item = f32>) -> Result<Arc<Self>, BlendSpaceError> {
        Self::plane(points.into_iter().map(|x| Vec2::new(x, 0.0)))
    }

    /// A space with two axes.
    pub fn plane(points: impl IntoIterator<Item = Vec2>) -> Result<Arc<Self>, BlendSpaceError> {
        Self::try_from(points.into_iter().take(Self::SAMPLE_LIMIT + 1).collect::<Vec<_>>()).map(Arc::new)
    }

    /// Equal for spaces with the same points in the same order.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// Where each sample is, in the order given. The points of a line have y = 0.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// The samples that count at `at`, by their index in [`points`](Self::points), with weights that sum to 1.
    ///
    /// Those with weight come first, in ascending order of index, and the other entries are `(0, 0.0)`. A coordinate
    /// that is NaN counts as 0.
    pub fn weights(&self, at: Vec2) -> [(usize, f32); 3] {
        let finite = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) };
        let weights = self.triangles.weights(at.map(finite).as_dvec2());
        let [mut a, mut b, mut c] = weights.map(|entry| if entry.1 > 0.0 { entry } else { (usize::MAX, 0.0) });
        let ordered = |a: (usize, f32), b: (usize, f32)| if a.0 < b.0 { (a, b) } else { (b, a) };
        (a, b) = ordered(a, b);
        (b, c) = ordered(b, c);
        (a, b) = ordered(a, b);
        [a, b, c].map(|entry| if entry.1 > 0.0 { entry } else { (0, 0.0) })
    }
}

impl PartialEq for BlendSpace {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl TryFrom<Vec<Vec2>> for BlendSpace {
    type Error = BlendSpaceError;

    fn try_from(points: Vec<Vec2>) -> Result<Self, BlendSpaceError> {
        if points.is_empty() {
            return Err(BlendSpaceError::Empty);
        }
        if points.len() > Self::SAMPLE_LIMIT {
            return Err(BlendSpaceError::TooMany);
        }
        for (sample, &point) in points.iter().enumerate() {
            if !point.is_finite() {
                return Err(BlendSpaceError::NotFinite { sample, point });
            }
            if let Some(first) = points[..sample].iter().position(|&other| other == point) {
                return Err(BlendSpaceError::Repeated { first, second: sample, point });
            }
        }
        let triangles = Triangles::new(points.iter().map(|point| point.as_dvec2()).collect());
        Ok(Self { id: Fingerprint::default().slice(&points).finish(), triangles, points })
    }
}

impl From<BlendSpace> for Vec<Vec2> {
    fn from(space: BlendSpace) -> Self {
        space.points
    }
}
