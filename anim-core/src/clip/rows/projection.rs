use glam::{Quat, Vec3};

/// A rotation as three coordinates: its stereographic projection from -1.
///
/// Dropping a component loses precision wherever that component nears zero. This map is well conditioned for all
/// `w > -1`, and undoing it takes one division and no square root.
pub(crate) fn project(rotation: Quat) -> [f32; 3] {
    (rotation.xyz() / (1.0 + rotation.w)).to_array()
}

/// [`project`] for a rotation that stands alone, whose sign is free.
pub(crate) fn project_constant(rotation: [f32; 4]) -> [f32; 3] {
    project(Quat::from_array(rotation) * if rotation[3] < 0.0 { -1.0 } else { 1.0 })
}

pub(crate) fn unproject(coordinates: [f32; 3]) -> Quat {
    let point = Vec3::from_array(coordinates);
    let scale = 2.0 / (1.0 + point.length_squared());
    Quat::from_vec4((point * scale).extend(scale - 1.0))
}
