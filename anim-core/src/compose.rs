use glam::{Quat, Vec4, Vec4Swizzles};

/// The product of two rotations, with the same bits on every target.
///
/// glam's own `Quat * Quat` adds its terms in one order with SIMD, and in another without.
pub trait Compose {
    /// `self * first`: the rotation `first`, and then this one.
    #[must_use]
    fn after(self, first: Self) -> Self;
}

impl Compose for Quat {
    #[inline(always)]
    fn after(self, first: Self) -> Self {
        let (left, right) = (Vec4::from(self), Vec4::from(first));
        let x = left.xxxx() * right.wzyx() * Vec4::new(1.0, -1.0, 1.0, -1.0);
        let y = left.yyyy() * right.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
        let z = left.zzzz() * right.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0);
        Self::from_vec4((left.wwww() * right + x) + (y + z))
    }
}
