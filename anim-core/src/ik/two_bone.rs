use glam::{DVec3, Quat, Vec3};

use super::turns::{away_from, long_arc};

/// A limb whose middle joint is nearer to its line than this share of the upper bone is too straight to say, by
/// itself, which way it bends.
const NEARLY_STRAIGHT: f64 = 0.2;

/// A limb of two bones, such as an arm or a leg, with all its points in one space.
///
/// ```
/// use anim_core::TwoBone;
/// use anim_core::glam::{Vec3, vec3};
///
/// let leg = TwoBone { root: Vec3::Y * 2.0, middle: Vec3::Y, tip: Vec3::ZERO, bend: Vec3::Z };
/// let crouched = leg.solve(Vec3::Y * 0.4, None);
/// assert!(crouched.middle.abs_diff_eq(vec3(0.0, 1.2, 0.6), 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoBone {
    /// The shoulder or hip, which stays where it is.
    pub root: Vec3,
    /// The elbow or knee.
    pub middle: Vec3,
    /// The wrist or ankle.
    pub tip: Vec3,
    /// The direction in which the middle joint moves when the limb bends from straight. It can be zero.
    pub bend: Vec3,
}

/// How a [`TwoBone`] gets as near to a target as it can. Its bones keep their lengths.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneSolution {
    /// The turn of the upper bone, to apply after its rotation in the limb's space.
    pub upper: Quat,
    /// The whole turn of the lower bone in the same way, which includes what the upper one hands down.
    pub lower: Quat,
    /// Where the middle joint is then.
    pub middle: Vec3,
    /// Where the tip is then: on the target, if that is within reach.
    pub tip: Vec3,
}

impl TwoBone {
    /// Reaches for `target`, with the middle joint pointing towards the point `pole` or, without one, with the least
    /// swing from where it points now.
    ///
    /// The turns are always finite. A limb of no length, or any input that is not finite, is left as it is.
    #[inline(always)]
    pub fn solve(&self, target: Vec3, pole: Option<Vec3>) -> TwoBoneSolution {
        let unmoved =
            TwoBoneSolution { upper: Quat::IDENTITY, lower: Quat::IDENTITY, middle: self.middle, tip: self.tip };
        let from_root = |point: Vec3| point.as_dvec3() - self.root.as_dvec3();
        let (middle, tip, target) = (from_root(self.middle), from_root(self.tip), from_root(target));
        let squares = [middle.length_squared(), middle.distance_squared(tip)];
        let ([upper, lower], wanted) = ([squares[0].sqrt(), squares[1].sqrt()], target.length());
        let Some(line) = tip.try_normalize().or_else(|| Some(middle.try_normalize()?.any_orthonormal_vector())) else {
            return unmoved;
        };
        if !((upper + lower + wanted).is_finite() && self.bend.is_finite()) {
            return unmoved;
        }

        let distance = wanted.max((upper - lower).abs()).min(upper + lower);
        let along = if distance > 0.0 { 0.5 * ((squares[0] - squares[1]) / distance + distance) } else { 0.0 };
        let across = (squares[0] - along * along).max(0.0).sqrt();
        // A pole rolls the whole limb, so a hinge that moved with the target would make it spin as it straightens.
        let side = self.side(line, middle, if pole.is_some() { NEARLY_STRAIGHT * upper } else { across });
        let hinge = || line.cross(side);

        let aim = target.normalize_or(line);
        let mut swing = long_arc(line, aim, 1.0, hinge).normalize();
        if let Some(wanted) = pole.and_then(|pole| away_from(aim, from_root(pole))) {
            swing = long_arc(swing * side, wanted, 1.0, || aim).normalize() * swing;
        }
        // The bones turn about the hinge first, and then the limb swings as one.
        let (bent_middle, bent_tip) = (line * along + side * across, line * distance);
        let upper_turn = swing * long_arc(middle, bent_middle, squares[0], hinge);
        let lower_turn = swing * long_arc(tip - middle, bent_tip - bent_middle, squares[1], hinge);
        let place = |point: DVec3| (self.root.as_dvec3() + swing * point).as_vec3();
        TwoBoneSolution {
            upper: upper_turn.normalize().as_quat(),
            lower: lower_turn.normalize().as_quat(),
            middle: place(bent_middle),
            tip: place(bent_tip),
        }
    }

    /// The direction from `line` in which the middle joint goes, to be `across` from it.
    #[inline(always)]
    fn side(&self, line: DVec3, middle: DVec3, across: f64) -> DVec3 {
        let offset = middle.reject_from_normalized(line);
        let (bent, clearly_bent) = (offset.length(), NEARLY_STRAIGHT * middle.length());
        if bent > clearly_bent {
            return offset * bent.recip();
        }
        let bend = away_from(line, self.bend.as_dvec3()).unwrap_or_default();
        // Only new bending follows the hint, so a limb that is on its target stays put, even if it bends backwards.
        let side = offset + bend * (across - bent).max(0.0) * (1.0 - bent / clearly_bent);
        away_from(line, line * middle.length() + side).unwrap_or_else(|| line.any_orthonormal_vector())
    }
}
