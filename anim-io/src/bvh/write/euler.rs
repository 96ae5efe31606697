use glam::{DMat3, DVec3, Quat};

/// The degrees about Z, X and Y that make `rotation`, as near as they can be to the `previous` frame's.
///
/// Other programs interpolate the angles themselves, so a jump of a whole or a half turn would show.
pub(super) fn angles(rotation: Quat, previous: [f64; 3]) -> [f64; 3] {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(rotation.as_dquat().normalize());
    // Where Y is turned onto Z, any angle about Z will do.
    let is_locked = y_axis.truncate().length() < 1e-6;
    let z = if is_locked { previous[0].to_radians() } else { libm::atan2(-y_axis.x, y_axis.y) };
    let (sine, cosine) = libm::sincos(z);
    let x = libm::atan2(y_axis.z, cosine * y_axis.y - sine * y_axis.x);
    let y = libm::atan2(cosine * z_axis.x + sine * z_axis.y, cosine * x_axis.x + sine * x_axis.y);

    let (previous, [z, x, y]) = (DVec3::from(previous), [z, x, y].map(f64::to_degrees));
    let unwound = |angles: DVec3| angles + 360.0 * ((previous - angles) / 360.0).round();
    let [one, other] = [DVec3::new(z, x, y), DVec3::new(z + 180.0, 180.0 - x, y + 180.0)].map(unwound);
    if one.distance_squared(previous) <= other.distance_squared(previous) { one.into() } else { other.into() }
}
