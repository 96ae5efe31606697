mod animations;
mod files;
mod meshes;

const IDENTITY: &str = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
const TRIANGLE: &str = "0 0 0 2 0 0 0 1 0";
const VERTEX: &str = r##"<input semantic="VERTEX" source="#vertices" offset="0"/>"##;

fn document(libraries: &str, nodes: &str) -> String {
    format!(
        r##"<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
{libraries}
<library_visual_scenes><visual_scene id="scene">
{nodes}
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
"##
    )
}

/// Of names if `words` starts with a letter, and otherwise of numbers.
fn source(id: &str, stride: usize, words: &str) -> String {
    let tag = if words.starts_with(char::is_alphabetic) { "Name_array" } else { "float_array" };
    let count = words.split_whitespace().count();
    format!(
        r##"<source id="{id}"><{tag} id="{id}-array" count="{count}">{words}</{tag}>
<technique_common><accessor source="#{id}-array" count="{}" stride="{stride}"/></technique_common></source>"##,
        count / stride
    )
}

/// Each is a semantic, a stride and its words. Returns the sources, and inputs for them at offsets from `first`.
fn inputs(first: usize, all: &[(&str, usize, &str)]) -> (String, String) {
    let both = |(offset, &(semantic, stride, words)): (usize, &(&str, usize, &str))| {
        let id = semantic.to_lowercase();
        (source(&id, stride, words), format!(r##"<input semantic="{semantic}" source="#{id}" offset="{offset}"/>"##))
    };
    (first..).zip(all).map(both).unzip()
}

/// Every geometry and animation here has the same ids inside it, as some exporters write them.
fn geometry(id: &str, positions: &str, rest: &str) -> String {
    let (source, input) = inputs(0, &[("POSITION", 3, positions)]);
    format!(
        r#"<library_geometries><geometry id="{id}"><mesh>
{source}<vertices id="vertices">{input}</vertices>
{rest}
</mesh></geometry></library_geometries>"#
    )
}

fn triangle(id: &str, positions: &str) -> String {
    geometry(id, positions, &format!(r#"<triangles count="1" material="coat">{VERTEX}<p>0 1 2</p></triangles>"#))
}

fn animation(id: &str, target: &str, times: &str, rest: &[(&str, usize, &str)]) -> String {
    let (sources, inputs) = inputs(0, &[&[("INPUT", 1, times)], rest].concat());
    format!(
        r##"<library_animations><animation id="{id}">
{sources}
<sampler id="sampler">{inputs}</sampler><channel source="#sampler" target="{target}"/>
</animation></library_animations>"##
    )
}

fn morph(method: &str, target: &str, weight: &str) -> String {
    let (sources, inputs) = inputs(0, &[("MORPH_TARGET", 1, "smile"), ("MORPH_WEIGHT", 1, weight)]);
    let controller = format!(
        r##"<library_controllers><controller id="morph"><morph source="#base" method="{method}">
{sources}<targets>{inputs}</targets>
</morph></controller></library_controllers>"##
    );
    triangle("base", TRIANGLE) + &triangle("smile", target) + &controller
}

/// A triangle that is morphed, lifted 3 along Z by its bind shape, and skinned to an arm that bends at X = 1. Its first
/// point follows the shoulder, its second both joints, and its third neither.
pub(crate) fn character() -> String {
    let matrices = format!("{IDENTITY} 1 0 0 -1 0 1 0 0 0 0 1 0 0 0 0 1");
    let (joint_sources, joints) = inputs(0, &[("JOINT", 1, "upper lower"), ("INV_BIND_MATRIX", 16, &matrices)]);
    let (weight_source, weights) = inputs(1, &[("WEIGHT", 1, "1 0.25")]);
    let skin = format!(
        r##"<library_controllers><controller id="skin"><skin source="#morph">
<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 3 0 0 0 1</bind_shape_matrix>
{joint_sources}{weight_source}<joints>{joints}</joints>
<vertex_weights count="3"><input semantic="JOINT" source="#joint" offset="0"/>{weights}
<vcount>1 2 1</vcount><v>0 0 0 1 1 1 -1 0</v></vertex_weights>
</skin></controller></library_controllers>"##
    );
    let libraries = [
        r#"<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>"#.into(),
        morph("NORMALIZED", "0 0 0 2 0 0 0 2 0", "0"),
        skin,
        animation("bend", "elbow/turn.ANGLE", "0 1", &[("OUTPUT", 1, "0 90"), ("INTERPOLATION", 1, "LINEAR LINEAR")]),
        animation("grin", "morph_weight(0)", "0 1", &[("OUTPUT", 1, "0 1")]),
    ];
    let nodes = r##"<node id="decoy" sid="lower"/>
<node id="shoulder" sid="upper"><node id="elbow" sid="lower" name="élbow">
<translate>1 0 0</translate><rotate sid="turn">0 0 1 0</rotate></node></node>
<node id="sleeve"><translate>7 7 7</translate>
<instance_controller url="#skin"><skeleton>#shoulder</skeleton></instance_controller></node>"##;
    document(&libraries.join("\n"), nodes)
}
