//! Scatters discs over the ground that a camera sees, nearest first, with no two overlapping.

use anim_graph::glam::Vec2;

/// How many places are tried in the area of one disc. More would pack them closer.
const TRIES: f32 = 2.5;

/// The ground in view, with `x` across and `y` away from the camera.
pub(super) struct Wedge {
    /// Where it starts.
    pub(super) near: f32,
    /// Its half width at a distance of 1.
    pub(super) spread: f32,
    /// Its half width stops growing at this.
    pub(super) widest: f32,
}

/// The centre of a disc of each of `radii`, which are above zero. None is nearer than the one before.
pub(super) fn scatter(radii: &[f32], wedge: &Wedge, random: &mut fastrand::Rng) -> Vec<Vec2> {
    let largest = radii.iter().copied().fold(0.0, f32::max);
    let mut centers: Vec<Vec2> = Vec::with_capacity(radii.len());
    let mut depth = wedge.near;
    for &radius in radii {
        loop {
            let half_width = (depth * wedge.spread).min(wedge.widest);
            let center = Vec2::new(half_width * (2.0 * random.f32() - 1.0), depth);
            let area = std::f32::consts::PI * radius * radius;
            depth = (depth + area / TRIES / (2.0 * half_width).max(radius)).next_up();
            let placed = centers.iter().zip(radii).rev();
            let mut neighbors = placed.take_while(|(other, _)| center.y - other.y < radius + largest);
            if neighbors.all(|(other, other_radius)| center.distance_squared(*other) >= (radius + other_radius).powi(2))
            {
                centers.push(center);
                break;
            }
        }
    }
    centers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discs_of_many_sizes_stay_apart_in_view_and_in_order() {
        let mut random = fastrand::Rng::with_seed(3);
        let radii: Vec<_> = (0..600).map(|index| if index == 50 { 9.0 } else { 0.1 + random.f32() }).collect();
        for widest in [0.0, 5.0, 1e3] {
            let centers = scatter(&radii, &Wedge { near: 4.0, spread: 0.6, widest }, &mut random);
            assert!(centers.len() == radii.len() && centers.is_sorted_by_key(|center| center.y));
            for (index, center) in centers.iter().enumerate() {
                assert!(center.y >= 4.0 && center.x.abs() <= widest.min(0.6 * center.y));
                let gap = |other: usize| center.distance(centers[other]) - radii[index] - radii[other];
                assert!((0..index).all(|other| gap(other) > -1e-5));
            }
        }
    }
}
