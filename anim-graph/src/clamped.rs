/// A setting that is kept between 0 and `MAX`. NaN becomes 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "f32", into = "f32"))]
pub(crate) struct Clamped<const MAX: u8>(pub(crate) f32);

impl<const MAX: u8> From<f32> for Clamped<MAX> {
    #[inline]
    fn from(value: f32) -> Self {
        Self(if value > 0.0 { value.min(MAX.into()) } else { 0.0 })
    }
}

impl<const MAX: u8> std::hash::Hash for Clamped<MAX> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.to_bits());
    }
}

impl<const MAX: u8> From<Clamped<MAX>> for f32 {
    #[inline]
    fn from(value: Clamped<MAX>) -> Self {
        value.0
    }
}
