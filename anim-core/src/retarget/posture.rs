use glam::{DAffine3, DMat3, DQuat, DVec3, Quat};

use crate::clip::sample_joints;
use crate::{Joint, RawClip, Skeleton, Ticks, Transform};

/// Where a joint is in model space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) matrix: DAffine3,
    /// Its orientation without its scale. They are left-handed under a mirror.
    pub(super) axes: DMat3,
}

impl Place {
    pub(super) const ORIGIN: Self = Self { matrix: DAffine3::IDENTITY, axes: DMat3::IDENTITY };

    /// A point of model space in the joint's own, or its origin if the joint is scaled to nothing.
    pub(super) fn to_local(self, point: DVec3) -> DVec3 {
        Some(self.matrix.inverse().transform_point3(point)).filter(|local| local.is_finite()).unwrap_or_default()
    }

    /// The place once the model has turned about `pivot`.
    pub(super) fn turned(self, turn: DQuat, pivot: DVec3) -> Self {
        let about_pivot = DAffine3::from_rotation_translation(turn, pivot - turn * pivot);
        Self { matrix: about_pivot * self.matrix, axes: about_pivot.matrix3 * self.axes }
    }
}

/// A pose in both local and model space.
#[derive(Clone, Debug)]
pub(super) struct Posture<'a> {
    pub(super) skeleton: &'a Skeleton,
    pub(super) locals: Vec<Transform>,
    pub(super) places: Vec<Place>,
}

impl<'a> Posture<'a> {
    pub(super) fn at_rest(skeleton: &'a Skeleton) -> Self {
        let locals = skeleton.joints().map(|joint| skeleton.rest().local(joint)).collect();
        let mut posture = Self { skeleton, locals, places: vec![Place::ORIGIN; skeleton.joints().len()] };
        posture.place_all();
        posture
    }

    /// Takes what `clip` keys, which must be for its skeleton.
    pub(super) fn sample(&mut self, clip: &RawClip, time: Ticks) {
        sample_joints(clip, time, &mut self.locals);
        self.place_all();
    }

    pub(super) fn place_all(&mut self) {
        self.skeleton.joints().for_each(|joint| self.place(joint));
    }

    /// Works out where `joint` is, from its local transform and its parent's place.
    pub(super) fn place(&mut self, joint: Joint) {
        let (parent, local) = (self.parent(joint), self.locals[joint.index()]);
        let (rotation, scale) = (DMat3::from_quat(local.rotation.as_dquat().normalize()), local.scale.as_dvec3());
        let matrix =
            DAffine3::from_mat3_translation(rotation * DMat3::from_diagonal(scale), local.translation.as_dvec3());
        let axes = parent.axes * rotation * DMat3::from_diagonal(scale.signum());
        self.places[joint.index()] = Place { matrix: parent.matrix * matrix, axes };
    }

    pub(super) fn parent(&self, joint: Joint) -> Place {
        self.skeleton.parent(joint).map_or(Place::ORIGIN, |parent| self[parent])
    }

    pub(super) fn position(&self, joint: Joint) -> DVec3 {
        self[joint].matrix.translation
    }

    /// Sets the local rotation that gives `joint` these `axes` under a parent with `parent_axes`.
    pub(super) fn orient(&mut self, joint: Joint, parent_axes: DMat3, axes: DMat3) {
        let local = &mut self.locals[joint.index()];
        let rotation = parent_axes.transpose() * axes * DMat3::from_diagonal(local.scale.as_dvec3().signum());
        let (rotation, before) = (proper(rotation).as_dquat(), local.rotation.as_dquat());
        local.rotation = (if rotation.dot(before) < 0.0 { -rotation } else { rotation }).as_quat();
    }

    /// Sets the local translation that puts `joint` at `position`.
    pub(super) fn move_to(&mut self, joint: Joint, position: DVec3) {
        self.locals[joint.index()].translation = self.parent(joint).to_local(position).as_vec3();
    }
}

impl std::ops::Index<Joint> for Posture<'_> {
    type Output = Place;

    fn index(&self, joint: Joint) -> &Place {
        &self.places[joint.index()]
    }
}

/// The rotation of `axes`, which are turned inside out first if they are left-handed.
pub(super) fn proper(axes: DMat3) -> Quat {
    DQuat::from_mat3(&(axes * axes.determinant().signum())).normalize().as_quat()
}

/// The coordinate axis, of either sign, that is nearest to `direction`.
pub(super) fn nearest_axis(direction: DVec3) -> Option<DVec3> {
    let axis = direction.abs().max_position();
    direction.try_normalize().map(|_| DVec3::AXES[axis] * direction[axis].signum())
}

/// The matrix that takes scales along one set of axes to scales along the set that `turn` makes of them.
pub(super) fn scale_mixer(turn: DMat3) -> DMat3 {
    DMat3::from_cols_array(&turn.to_cols_array().map(|entry| entry * entry)).transpose()
}
