//! FBX, binary and ASCII, through ufbx. `docs/fbx.md` describes how a file maps onto a model.

mod ascii;
mod extrapolation;
mod materials;
mod meshes;
mod parse;
mod posed;
mod rig;
mod shapes;
mod takes;
mod values;

use anim_core::{Axes, Axis, Coordinates, RawModel, Unit};
pub(crate) use parse::recognizes;
use rig::Rig;
use ufbx::{CoordinateAxis, Element, ElementType, Scene, WarningType};

use crate::assembly::{Images, Omissions};
use crate::budget::Budget;
use crate::error::Result;
use crate::files::LinkedFiles;

/// What every stage of reading one file needs.
struct Reader<'a> {
    scene: &'a Scene,
    rig: &'a Rig,
    budget: &'a Budget,
    omissions: &'a Omissions,
}

pub(crate) fn read(bytes: &[u8], files: &LinkedFiles<'_>, budget: &Budget) -> Result<RawModel> {
    let (scene, omissions) = (parse::scene(bytes, budget)?, Omissions::default());
    let rig = Rig::read(&scene, budget)?;
    let reader = Reader { scene: &scene, rig: &rig, budget, omissions: &omissions };
    let (skins, parts) = meshes::read(&reader, Images::new(files, budget, &omissions))?;
    let clips = takes::read(&reader)?;
    report_the_rest(&scene, &omissions);
    let (coordinates, warnings) = (coordinates(&scene), omissions.into_warnings());
    Ok(RawModel { skeleton: rig.skeleton, skins, parts, clips, coordinates, warnings })
}

fn coordinates(scene: &Scene) -> Coordinates {
    let axis = |axis| match axis {
        CoordinateAxis::PositiveX => Some(Axis::X),
        CoordinateAxis::NegativeX => Some(Axis::NegX),
        CoordinateAxis::PositiveY => Some(Axis::Y),
        CoordinateAxis::NegativeY => Some(Axis::NegY),
        CoordinateAxis::PositiveZ => Some(Axis::Z),
        CoordinateAxis::NegativeZ => Some(Axis::NegZ),
        CoordinateAxis::Unknown => None,
    };
    let ufbx::SceneSettings { axes, unit_meters, props, .. } = &scene.settings;
    let axes = || Axes::new(axis(axes.right)?, axis(axes.up)?, axis(axes.front)?).ok();
    Coordinates { unit: props.find_prop("UnitScaleFactor").and(Unit::new(*unit_meters).ok()), axes: axes() }
}

fn report_the_rest(scene: &Scene, omissions: &Omissions) {
    for element in &scene.elements {
        let kind = match element.type_ {
            ElementType::Light => "lights",
            ElementType::Camera | ElementType::StereoCamera => "cameras",
            ElementType::LineCurve | ElementType::NurbsCurve => "curves",
            ElementType::NurbsSurface | ElementType::NurbsTrimSurface | ElementType::ProceduralGeometry => {
                "surfaces that are not polygons"
            }
            ElementType::CacheDeformer => "vertex caches",
            ElementType::Constraint => "constraints, which move nothing unless the exporter baked them",
            ElementType::AudioClip => "sounds",
            _ => continue,
        };
        omissions.leave_out(kind, label(element));
    }
    for warning in &scene.metadata.warnings {
        let name = scene.elements.get(warning.element_id as usize).map_or("the file", |element| label(element));
        // Most text in another encoding is in properties that a model does not hold.
        if warning.type_ != WarningType::BadUnicode || name.contains(char::REPLACEMENT_CHARACTER) {
            omissions.note(format!("mended damage ({})", warning.description), name);
        }
    }
}

/// The name that its author knows it by, which for a mesh or a light is its node's.
fn label(element: &Element) -> &str {
    element.instances.first().map_or(&element.name, |node| &rig::author(node).element.name)
}
