//! Reading FBX and COLLADA text, without baking: a grid of quads, and a capture at 120 Hz.

use std::cell::LazyCell;

use anim_io::Loader;
use criterion::{Criterion, SamplingMode};

const JOINTS: usize = 16;
const RATE: usize = 120;
const FBX_TICKS_PER_FRAME: usize = 46_186_158_000 / RATE;

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let mut measure = |name: String, write: &dyn Fn() -> String| {
        let text = LazyCell::new(write);
        group.bench_function(name, |bencher| {
            let bytes = text.as_bytes();
            bencher.iter(|| Loader::default().read_bytes(bytes).expect("the scene is sound"));
        });
    };
    for side in [50, 500] {
        measure(format!("fbx/{}_quads", side * side), &|| fbx_grid(side));
        measure(format!("collada/{}_quads", side * side), &|| collada_grid(side));
    }
    for seconds in [2, 200] {
        measure(format!("fbx/{seconds}_seconds"), &|| fbx_capture(seconds * RATE));
        measure(format!("collada/{seconds}_seconds"), &|| collada_capture(seconds * RATE));
    }
}

fn list(values: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(separator)
}

fn wave(step: usize) -> f32 {
    libm::sinf(step as f32 * 0.03)
}

fn coordinates(side: usize) -> impl Iterator<Item = f32> {
    (0..=side).flat_map(move |y| (0..=side).flat_map(move |x| [x as f32 * 0.37, y as f32 * 0.37, wave(x + y)]))
}

fn quads(side: usize) -> impl Iterator<Item = [i64; 4]> {
    let row = side as i64 + 1;
    (0..row * (row - 1))
        .filter(move |first| first % row != row - 1)
        .map(move |first| [0, 1, row + 1, row].map(|step| first + step))
}

fn angles(curve: usize, frames: usize) -> impl Iterator<Item = f32> {
    (0..frames).map(move |frame| 30.0 * wave(frame + 17 * curve))
}

fn fbx(objects: &str, connections: &str) -> String {
    format!("; FBX 7.4.0 project file\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n")
}

fn fbx_array(name: &str, values: impl Iterator<Item = impl ToString>) -> String {
    let values = list(values, ",");
    format!("{name}: *{} {{\na: {values}\n}}\n", values.split(',').count())
}

fn fbx_grid(side: usize) -> String {
    let corners = fbx_array("PolygonVertexIndex", quads(side).flat_map(|[a, b, c, d]| [a, b, c, !d]));
    let mesh =
        format!("Geometry: 2, \"Geometry::\", \"Mesh\" {{\n{}{corners}}}\n", fbx_array("Vertices", coordinates(side)));
    fbx(&(mesh + "Model: 1, \"Model::grid\", \"Mesh\" {\n}\n"), "C: \"OO\",1,0\nC: \"OO\",2,1\n")
}

fn fbx_capture(frames: usize) -> String {
    let mut objects =
        "AnimationStack: 1, \"AnimStack::take\", \"\" {\n}\nAnimationLayer: 2, \"AnimLayer::\", \"\" {\n}\n".to_owned();
    let mut links = "C: \"OO\",2,1\n".to_owned();
    let times = fbx_array("KeyTime", (0..frames).map(|frame| frame * FBX_TICKS_PER_FRAME));
    let linear = [("KeyAttrFlags", &[4][..]), ("KeyAttrDataFloat", &[0; 4]), ("KeyAttrRefCount", &[frames])];
    let linear = linear.map(|(name, values)| fbx_array(name, values.iter())).concat();
    for node in (1..=JOINTS).map(|joint| 10 * joint) {
        let value = node + 1;
        objects += &format!("Model: {node}, \"Model::{node}\", \"LimbNode\" {{\n}}\n");
        objects += &format!("AnimationCurveNode: {value}, \"AnimCurveNode::R\", \"\" {{\n}}\n");
        links += &format!(
            "C: \"OO\",{node},{}\nC: \"OO\",{value},2\nC: \"OP\",{value},{node},\"Lcl Rotation\"\n",
            node - 10
        );
        for (curve, axis) in (value + 1..).zip(["X", "Y", "Z"]) {
            let values = fbx_array("KeyValueFloat", angles(curve, frames));
            objects += &format!("AnimationCurve: {curve}, \"AnimCurve::\", \"\" {{\n{times}{values}{linear}}}\n");
            links += &format!("C: \"OP\",{curve},{value},\"d|{axis}\"\n");
        }
    }
    fbx(&objects, &links)
}

fn collada(library: &str, nodes: &str) -> String {
    format!(
        "<COLLADA>{library}<library_visual_scenes><visual_scene>{nodes}</visual_scene></library_visual_scenes></COLLADA>"
    )
}

fn collada_source(id: &str, stride: usize, values: impl Iterator<Item = f32>) -> String {
    let accessor = format!("<technique_common><accessor stride='{stride}'/></technique_common>");
    format!("<source id='{id}'><float_array>{}</float_array>{accessor}</source>", list(values, " "))
}

fn collada_grid(side: usize) -> String {
    let mesh = format!(
        "<library_geometries><geometry id='grid'><mesh>{}<vertices><input semantic='POSITION' source='#points'/></vertices>
        <polylist><input semantic='VERTEX'/><vcount>{}</vcount><p>{}</p></polylist></mesh></geometry></library_geometries>",
        collada_source("points", 3, coordinates(side)),
        "4 ".repeat(side * side),
        list(quads(side).flatten(), " "),
    );
    collada(&mesh, "<node><instance_geometry url='#grid'/></node>")
}

fn collada_capture(frames: usize) -> String {
    let times = collada_source("times", 1, (0..frames).map(|frame| frame as f32 / RATE as f32));
    let animation = |curve: usize| {
        format!(
            "<animation>{times}{}<sampler id='keys'><input semantic='INPUT' source='#times'/>
            <input semantic='OUTPUT' source='#angles'/></sampler><channel source='#keys' target='{}/{}.ANGLE'/></animation>",
            collada_source("angles", 1, angles(curve, frames)),
            curve / 3,
            curve % 3,
        )
    };
    let turns = "<rotate sid='0'>0 0 1 0</rotate><rotate sid='1'>0 1 0 0</rotate><rotate sid='2'>1 0 0 0</rotate>";
    let nodes = list((0..JOINTS).map(|joint| format!("<node id='{joint}'>{turns}")), "") + &"</node>".repeat(JOINTS);
    collada(&format!("<library_animations>{}</library_animations>", list((0..3 * JOINTS).map(animation), "")), &nodes)
}
