use std::sync::Arc;

use glam::DMat3;

use crate::{Axes, Coordinates, Model, Part, RawModel, Skeleton, Skin, Unit};

/// What binding and retargeting need to know of a model. A `&Model`, a `&RawModel` or a bare skeleton turns into one.
#[derive(Clone, Copy, Debug)]
pub struct Rig<'a> {
    pub(super) skeleton: &'a Arc<Skeleton>,
    pub(super) skins: &'a [Arc<Skin>],
    pub(super) parts: &'a [Part],
    /// Its left, up and front, if its file says.
    pub(super) axes: Option<DMat3>,
    /// In metres, if its file says.
    pub(super) unit: Option<f64>,
}

impl<'a> From<&'a Arc<Skeleton>> for Rig<'a> {
    fn from(skeleton: &'a Arc<Skeleton>) -> Self {
        Self::new(skeleton, Coordinates::UNKNOWN)
    }
}

impl<'a> From<&'a Model> for Rig<'a> {
    fn from(model: &'a Model) -> Self {
        Self { skins: model.skins(), parts: model.parts(), ..Self::new(model.skeleton(), model.coordinates()) }
    }
}

impl<'a> From<&'a RawModel> for Rig<'a> {
    fn from(model: &'a RawModel) -> Self {
        Self { skins: &model.skins, parts: &model.parts, ..Self::new(&model.skeleton, model.coordinates) }
    }
}

impl<'a> Rig<'a> {
    /// A skeleton with no mesh.
    fn new(skeleton: &'a Arc<Skeleton>, Coordinates { unit, axes }: Coordinates) -> Self {
        let axes = axes.map(|axes| Axes::Y_UP.matrix_to(axes).as_dmat3());
        Self { skeleton, skins: &[], parts: &[], axes, unit: unit.map(Unit::metres) }
    }

    /// The turn from its axes to those of `other`, if both files say.
    pub(super) fn turn_to(&self, other: &Self) -> Option<DMat3> {
        Some(other.axes? * self.axes?.transpose())
    }

    /// How many units of `other` make one of its own, if both files say.
    pub(super) fn scale_to(&self, other: &Self) -> Option<f64> {
        Some(self.unit? / other.unit?)
    }
}
