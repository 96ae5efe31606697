//! Settings, the forms that a file is saved in, damage and limits.

use anim_core::{Axes, Coordinates, Unit};

use super::{animation, character, document};
use crate::support::{assert_refused, ids, load};

#[test]
fn the_unit_and_axes_are_reported() {
    assert_eq!(load(character()).coordinates(), Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) });
    assert_eq!(load(document("", "<node/>")).coordinates(), Coordinates::METRES_Y_UP);
}

#[test]
fn text_as_people_save_it_gives_the_same_model() {
    let clean = character();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', ""),
        clean.replace(" 0", "\t0").replace("><", ">\n\n  <"),
        clean.replace("0.25", "+2.5E-1").replace("0 90", "0. 9e1"),
        clean.replace("0 90", "0 <!-- a quarter turn --> <![CDATA[90]]>"),
        clean
            .replace("LINEAR", "linear")
            .replace("Z_UP", " z_up ")
            .replace("ANGLE", "angle")
            .replace("VERTEX", "Vertex"),
        clean.replace('"', "'"),
        format!("\u{FEFF}{clean}"),
        format!("\r\n\r\n{clean}\0"),
        clean.split_once('\n').unwrap().1.into(),
    ];
    let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = clean.replace("utf-8", "ISO-8859-1").chars().map(|character| character as u8).collect();
    let expected = load(&clean);
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        let model = load(&saved);
        let facts = |model: &anim_core::Model| (ids(model), model.coordinates(), model.warnings().to_vec());
        assert_eq!(facts(&model), facts(&expected), "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("HERO.DAE");
    std::fs::write(&path, document("", "<node id=\"hip\">\n<translate>1 2,5 3</translate></node>")).unwrap();
    let error = anim_io::load(&path).unwrap_err().to_string();
    assert!(error.ends_with("HERO.DAE: line 6, <translate>: entry 1 is `2,5`, which is not a number"), "{error}");
}

#[test]
fn damage_is_refused_with_its_cause() {
    let clean = character();
    for (sound, damaged, cause) in [
        ("<p>0 1 2</p>", "<p>0 1 3</p>", "it uses position 3, but there are 3"),
        ("<p>0 1 2</p>", "<p>0 1</p>", "2 corners do not make triangles"),
        (">0 90<", ">0<", "its count of 2 needs 2 values, but the data has 1"),
        (r##""#output-array" count="2""##, r##""#output-array" count="1""##, "there are 2 key times, but 1 values"),
        (r#"count="3" stride="3""#, r#"count="4000000000" stride="3""#, "needs 12000000000 values"),
        (">0 1<", ">1 0<", "earlier than the key before it"),
        (">0 90<", ">0 NaN<", "not finite"),
        ("<vcount>1 2 1", "<vcount>1 2 2", "<vcount> needs 10 indices, but <v> has 8"),
        ("<v>0 0", "<v>2 0", "a vertex follows joint 2, but there are 2"),
        ("url=\"#skin\"", "url=\"#skim\"", "there is no <controller> with the id of `#skim`"),
        ("<skin source=\"#morph\"", "<skin source=\"#skin\"", "a controller must be"),
        ("turn.ANGLE", "turn(4)", "do not fit `elbow/turn(4)`"),
        ("Z_UP", "UP", "`UP` is not one of X_UP, Y_UP, Z_UP"),
        ("</mesh>", "</mash>", "the XML is malformed"),
        ("</COLLADA>", "", "cut short"),
        ("<COLLADA", "<!DOCTYPE COLLADA [<!ENTITY a \"b\">]><COLLADA", "DOCTYPE"),
    ] {
        assert!(clean.contains(sound), "{sound}");
        assert_refused(clean.replace(sound, damaged), &[cause]);
    }
}

#[test]
fn a_count_that_is_too_low_is_reported() {
    let model = load(character().replace(r#"count="2">0 90"#, r#"count="1">0 90"#));
    assert_eq!(model.warnings(), ["read all that these arrays hold, though their `count` disagrees: `output-array`"]);
}

#[test]
fn nesting_and_instancing_past_the_limits_are_refused() {
    let nested = |depth| document("", &("<node>".repeat(depth) + &"</node>".repeat(depth)));
    assert_eq!(load(nested(4096)).skeleton().joints().len(), 4096);
    assert_refused(nested(100_000), &["levels of nodes are more than the limit of 4096"]);
    assert_refused(document("", r##"<node id="a"><instance_node url="#a"/></node>"##), &["limit of 4096"]);

    let doubling = |level| {
        format!(r##"<node id="{level}"><instance_node url="#{0}"/><instance_node url="#{0}"/></node>"##, level + 1)
    };
    let levels: String = (0..40).map(doubling).collect();
    assert_refused(document("", &(levels + r#"<node id="40"/>"#)), &["nodes are more than the limit of 65535"]);
}

#[test]
fn a_curve_that_would_fill_memory_is_refused() {
    let spin = animation("a", "clock/r.ANGLE", "0 1e9", &[("OUTPUT", 1, "0 1e12")]);
    assert_refused(document(&spin, r#"<node id="clock"><rotate sid="r">0 0 1 0</rotate></node>"#), &["decoded values"]);
}

#[test]
fn a_warning_lists_up_to_50_names() {
    for (lights, ending) in [(50, "`lamp49`"), (51, "`lamp49` and 1 more")] {
        let light = |number| format!(r##"<node name="lamp{number:02}"><instance_light url="#sun"/></node>"##);
        let model = load(document("", &(0..lights).map(light).collect::<String>()));
        assert!(matches!(model.warnings(), [only] if only.ends_with(ending)), "{:?}", model.warnings());
    }
}
