//! Capsules from a mesh.

use glam::{DMat3, DVec3, Vec3};

use super::{Capsule, Capsules, RayError};
use crate::{Joint, JointMatrix, Model, Part};

impl Capsules {
    /// A capsule for each joint of one of the model's skins, around the part of the surface that it moves most.
    ///
    /// Together they contain every triangle of that skin as it was bound. Morph targets are left out.
    pub fn fit(model: &Model, skin: usize) -> Result<Self, RayError> {
        let (number, skin) = (skin, model.skin(skin)?);
        let mut owned = vec![Vec::new(); skin.joints().len()];
        model.parts().iter().filter(|part| part.skin == number).for_each(|part| share_out(part, &mut owned));
        let capsule = |(slot, (points, (joint, inverse_bind))): (_, (Vec<Vec3>, (_, JointMatrix)))| {
            inverse_bind.inverse()?;
            let points: Vec<_> =
                points.into_iter().map(|point| inverse_bind.transform_point(point).as_dvec3()).collect();
            Some((slot, around(joint, &points)?))
        };
        Self::on_slots(skin, owned.into_iter().zip(skin.slots()).enumerate().filter_map(capsule).collect())
    }
}

/// Gives each slot its vertices, and its corner of each triangle that it shares with others.
fn share_out(part: &Part, owned: &mut [Vec<Vec3>]) {
    let owners: Vec<_> = part.mesh.influences().map(|all| part.first_slot + all[0].slot as usize).collect();
    let positions = part.mesh.positions();
    owners.iter().zip(positions).for_each(|(&owner, &position)| owned[owner].push(position));
    for corners in &part.mesh.data().triangles {
        let slots = corners.map(|vertex| owners[vertex as usize]);
        if slots != [slots[0]; 3] {
            let points = corners.map(|vertex| positions[vertex as usize]);
            let middle = points.iter().map(|point| point / 3.0).sum();
            for (slot, corner) in slots.into_iter().zip(points) {
                owned[slot].extend(points.map(|other| corner.midpoint(other)).into_iter().chain([middle]));
            }
        }
    }
}

/// The smallest of the capsules along the points' longest direction and the joint's own axes, unless all are one point.
fn around(joint: Joint, points: &[DVec3]) -> Option<Capsule> {
    let size = |capsule: &Capsule| {
        let (radius, length) = (f64::from(capsule.radius), f64::from(capsule.start.distance(capsule.end)));
        radius * radius * (length + radius * 4.0 / 3.0)
    };
    let axes = DVec3::AXES.into_iter().chain(longest_direction(points));
    let capsules = axes.map(|axis| along(joint, points, axis)).filter(|capsule| capsule.radius > 0.0);
    capsules.min_by(|a, b| size(a).total_cmp(&size(b)))
}

/// The first principal axis.
fn longest_direction(points: &[DVec3]) -> Option<DVec3> {
    let mean = points.iter().sum::<DVec3>() / points.len() as f64;
    let outer = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let mut spread: DMat3 = points.iter().map(|point| outer(point - mean)).sum();
    // Raised to a high power, the matrix has that axis in every column.
    for _ in 0..8 {
        let scaled = spread / spread.diagonal().element_sum();
        spread = scaled * scaled;
    }
    spread.col(spread.diagonal().max_position()).try_normalize()
}

fn along(joint: Joint, points: &[DVec3], axis: DVec3) -> Capsule {
    /// Covers the rounding to `f32`, and gives a straight line some thickness.
    const MARGIN: f64 = 1e-5;
    let (x, y) = axis.any_orthonormal_pair();
    let frame = DMat3::from_cols(x, y, axis);
    let local = || points.iter().map(|&point| frame.transpose() * point);
    let (low, high) = local().fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let center = low.midpoint(high).truncate();
    let radius_squared = local().map(|point| point.truncate().distance_squared(center)).fold(0.0, f64::max);
    // Each end comes as far in as leaves every point under its cap.
    let (start, end) = local().fold((f64::MAX, f64::MIN), |(start, end), point| {
        let cap = (radius_squared - point.truncate().distance_squared(center)).sqrt();
        (start.min(point.z + cap), end.max(point.z - cap))
    });
    let ends = if start < end { [start, end] } else { [start.midpoint(end); 2] };
    let [start, end] = ends.map(|height| (frame * center.extend(height)).as_vec3());
    let margin = if points.is_empty() { 0.0 } else { MARGIN * low.distance(high) };
    Capsule { joint, start, end, radius: (radius_squared.sqrt() + margin) as f32 }
}
