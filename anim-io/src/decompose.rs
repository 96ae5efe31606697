use anim_core::Transform;
use glam::{DMat3, DMat4, DQuat, DVec3, DVec4};

use crate::error::{Result, invalid};

/// How far an axis can be from square, in radians, and still be put down to a matrix printed with few digits.
const SKEW: f64 = 2e-3;
/// Anything this much shorter than the longest axis is rounding, and has no direction.
const NOISE: f64 = 1e-6;

/// The scale, rotation and translation that make `matrix`. A mirror becomes a negative scale along X.
pub(crate) fn decompose(matrix: DMat4) -> Result<Transform> {
    if !matrix.as_mat4().is_finite() || !matrix.row(3).abs_diff_eq(DVec4::W, SKEW) {
        return Err(invalid("the matrix must be finite and column-major, with a last row of 0, 0, 0, 1"));
    }
    let linear = DMat3::from_mat4(matrix);
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let noise = NOISE * columns.iter().map(|column| column.length()).fold(0.0, f64::max);
    let mirror = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    let axes = square_axes([columns[0] * mirror, columns[1], columns[2]], noise);

    let mut scale = DVec3::ZERO;
    for (index, (column, axis)) in columns.into_iter().zip(axes).enumerate() {
        scale[index] = column.dot(axis);
        if column.distance(axis * scale[index]) > SKEW * column.length() + noise {
            return Err(invalid("the matrix is sheared, so no scale, rotation and translation can stand for it"));
        }
    }
    Ok(Transform {
        translation: matrix.w_axis.truncate().as_vec3(),
        rotation: DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize().as_quat(),
        scale: scale.as_vec3(),
    })
}

/// Right-handed unit axes along `columns`. The longest are trusted most, since a scale of zero leaves no direction.
fn square_axes(columns: [DVec3; 3], noise: f64) -> [DVec3; 3] {
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns[b].length_squared().total_cmp(&columns[a].length_squared()));
    let [long, middle, short] = order;

    let mut axes = DVec3::AXES;
    axes[long] = columns[long].normalize_or(axes[long]);
    let across = |vector: DVec3, least: f64| {
        let across = vector - axes[long] * vector.dot(axes[long]);
        across.try_normalize().filter(|_| across.length() > least)
    };
    let found = across(columns[middle], noise).or_else(|| across(axes[middle], 0.5));
    axes[middle] = found.unwrap_or_else(|| axes[long].any_orthonormal_vector());
    axes[short] = axes[(short + 1) % 3].cross(axes[(short + 2) % 3]);
    axes
}
