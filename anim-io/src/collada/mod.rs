//! COLLADA 1.4 and 1.5. `docs/collada.md` describes how a file maps onto a model.

mod animation;
mod controllers;
mod geometry;
mod materials;
mod meshes;
mod scene;
mod source;
mod stack;
mod text;
mod triangulate;
mod xml;

use anim_core::{Axes, Coordinates, RawModel, Unit};
use meshes::Instances;
use scene::Scene;
pub(crate) use text::recognizes;
use xml::{Element, File};

use crate::assembly::{Images, Omissions};
use crate::budget::Budget;
use crate::error::{Result, invalid};
use crate::files::LinkedFiles;

pub(crate) fn read(bytes: &[u8], files: &LinkedFiles<'_>, budget: &Budget) -> Result<RawModel> {
    let (text, omissions) = (text::decode(bytes), Omissions::default());
    let document = text::parse(&text)?;
    let file = File::new(&document, budget, &omissions);
    let root = file.root();

    let coordinates = coordinates(root)?;
    let scene = Scene::read(root)?;
    let instances = Instances::read(&scene)?;
    let skeleton = scene.skeleton(&instances.curves)?;
    let (skins, parts) = instances.parts(&scene, &skeleton, Images::new(files, budget, &omissions), budget)?;
    let clips = animation::read(root, &scene, &skeleton, &instances.morphs)?;
    Ok(RawModel { skeleton, skins, parts, clips, coordinates, warnings: omissions.into_warnings() })
}

/// The specification makes metres and Y up the defaults, so every file tells.
fn coordinates(root: Element<'_>) -> Result<Coordinates> {
    let mut coordinates = Coordinates::METRES_Y_UP;
    if let Some(unit) = root.path(&["asset", "unit"]) {
        let metres = unit.number("meter")?.unwrap_or(1.0);
        coordinates.unit = Some(unit.locate(Unit::new(metres).map_err(invalid))?);
    }
    if let Some(up) = root.path(&["asset", "up_axis"]) {
        let choices = [("X_UP", Axes::X_UP), ("Y_UP", Axes::Y_UP), ("Z_UP", Axes::Z_UP)];
        coordinates.axes = Some(up.keyword(up.text().trim(), &choices)?);
    }
    Ok(coordinates)
}
