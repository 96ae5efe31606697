//! Settings, the forms that a file is saved in, damage and limits.

use anim_core::{Axes, Coordinates, Unit};
use anim_io::Loader;

use super::builder::{Fbx, ROOT, Way};
use super::{TURN_Z, both, character};
use crate::support::{Still, assert_refused, ids, load};

#[test]
fn the_unit_and_axes_are_reported_and_converted_only_on_request() {
    let mut fbx = Fbx::default();
    fbx.node("head", ROOT, &[("Lcl Translation", &[0.0, -10.0, 100.0])]);
    assert_eq!(both(&fbx).coordinates(), Coordinates::UNKNOWN);
    let to_metres = Loader::default().convert_to(Coordinates::METRES_Y_UP);
    assert_eq!(to_metres.load_bytes(&fbx.binary()).unwrap().warnings().len(), 2);
    let inches = Coordinates { unit: Some(Unit::INCH), axes: Some(Axes::Z_UP) };
    let assumed = to_metres.clone().assume(inches).load_bytes(&fbx.binary()).unwrap();
    Still::at_rest(&assumed).assert_joint("head", [0.0, 2.54, 0.254]);

    fbx.settings = vec![("UnitScaleFactor", &[1.0]), ("UpAxis", &[2.0]), ("CoordAxis", &[0.0])];
    fbx.settings.extend([("FrontAxis", &[1.0][..]), ("FrontAxisSign", &[-1.0])]);
    let kept = both(&fbx);
    assert_eq!(kept.coordinates(), Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) });
    Still::at_rest(&kept).assert_joint("head", [0.0, -10.0, 100.0]);
    let converted = to_metres.assume(inches).load_bytes(&fbx.binary()).unwrap();
    Still::at_rest(&converted).assert_joint("head", [0.0, 1.0, 0.1]);
}

#[test]
fn text_as_people_save_it_gives_the_same_model() {
    let clean = String::from_utf8(character()[0].clone()).unwrap();
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n \t"),
        clean.replace(", ", ",\t").replace("0.25", "2.5E-1"),
        clean.replace("{\n", "{ ").replace("\n}", " }"),
        format!("\u{FEFF}{clean}"),
        format!("\n\n; an odd {{ and \" in a comment\n{clean}"),
        clean.trim_end().into(),
    ] {
        assert_eq!(ids(&load(&saved)), ids(&load(&clean)), "{saved}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_with_its_place() {
    let [ascii, binary] = character();
    assert_refused(&binary[..binary.len() / 2], &["near byte", "cut short"]);
    assert_refused(&ascii[..ascii.len() / 2], &["near line", "cut short"]);
    let text = String::from_utf8(ascii).unwrap();
    for section in ["Objects:", "Connections:", "C: "] {
        assert_refused(&text[..text.rfind(section).unwrap()], &["near line", "cut short"]);
    }
    assert_refused(text.replacen("Model: ", "Model: ? ", 1), &["near line 1", "damaged"]);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let mut fbx = Fbx::default();
    let deepest = (0..Loader::DEPTH_LIMIT).fold(ROOT, |parent, _| fbx.node("link", parent, &[]));
    assert_eq!(load(fbx.binary()).skeleton().joints().len(), 4096);
    fbx.node("link", deepest, &[]);
    assert_refused(fbx.binary(), &["deeper than the limit of 4096"]);
}

#[test]
fn a_curve_that_would_fill_memory_is_refused() {
    let mut fbx = Fbx::default();
    let (node, take) = (fbx.node("clock", ROOT, &[]), fbx.take("Years", [0.0, 1e8]));
    fbx.key(take, node, TURN_Z, Way::Linear, &[[0.0, 0.0], [1e8, 90.0]]);
    assert_refused(fbx.binary(), &["take `Years`", "limit"]);
}
