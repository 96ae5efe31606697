//! From a model to a GLB. `docs/gltf.md` describes what is kept.

mod clips;
mod draft;
mod materials;
mod nodes;
mod parts;
mod primitive;
mod sampler;
mod settings;

use std::borrow::Cow;

use anim_core::{Coordinates, ModelError, RawModel};
use draft::Draft;
use nodes::Nodes;

use crate::{Encoded, SaveCause};

pub(crate) fn write(model: &RawModel) -> Result<Encoded, SaveCause> {
    if model.skeleton.joints().len() == 0 {
        return Err(SaveCause::Unsupported("the model has no joints or nodes, so there is nothing to write".into()));
    }
    settings::check_successions(model).map_err(ModelError::from)?;
    let mut draft = Draft::default();
    let model = in_metres_y_up(model, &mut draft)?;
    let nodes = Nodes::write(&mut draft, &model.skeleton);
    let morphs = parts::write(&mut draft, &model, &nodes);
    clips::write(&mut draft, &model, &nodes, &morphs);
    draft.finish()
}

fn in_metres_y_up<'a>(model: &'a RawModel, draft: &mut Draft) -> Result<Cow<'a, RawModel>, SaveCause> {
    let (Coordinates { unit, axes }, target) = (model.coordinates, Coordinates::METRES_Y_UP);
    if unit.is_none() {
        draft.warn("the model's unit is not known, so its lengths are written as if they were metres");
    }
    if axes.is_none() {
        draft.warn("the model's axes are not known, so it is written as if Y were up");
    }
    if model.coordinates.or(target) == target {
        return Ok(Cow::Borrowed(model));
    }
    let converted = model.clone().converted(target);
    converted.map(Cow::Owned).map_err(|error| SaveCause::Unsupported(format!("in metres with Y up, {error}")))
}
