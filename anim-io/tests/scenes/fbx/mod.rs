mod builder;
mod files;
mod meshes;
mod nodes;

use anim_core::Model;
use builder::{Fbx, ROOT, Way, integers, numbers, text};

use crate::support::{ids, load};

const TRIANGLE: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const TURN_Z: [&str; 2] = ["Lcl Rotation", "d|Z"];
const MOVE_X: [&str; 2] = ["Lcl Translation", "d|X"];

/// Loads it as ASCII and as binary, which must agree.
#[track_caller]
fn both(fbx: &Fbx) -> Model {
    let [ascii, binary] = [load(fbx.ascii()), load(fbx.binary())];
    assert_eq!(ids(&ascii), ids(&binary));
    binary
}

/// Binds `mesh` to bones, each with its place along X when it was bound and its weights on the first points.
fn skin(fbx: &mut Fbx, mesh: i64, method: &str, bones: &[(i64, f64, &[f64])]) {
    let skin = fbx.add_to(mesh, ["Deformer", "Deformer", "Skin"], "", vec![text("SkinningType", method)]);
    for &(bone, x, weights) in bones {
        let shift = |x: f64| glam::DMat4::from_translation(glam::DVec3::X * x).to_cols_array();
        let cluster = vec![
            integers("Indexes", &(0..weights.len() as i64).collect::<Vec<_>>()),
            numbers("Weights", weights),
            numbers("Transform", &shift(-x)),
            numbers("TransformLink", &shift(x)),
        ];
        let cluster = fbx.add_to(skin, ["Deformer", "SubDeformer", "Cluster"], "", cluster);
        fbx.connect(bone, cluster, "");
    }
}

/// Adds the channel `Smile`, whose shapes each move the third point at a percentage.
fn blend(fbx: &mut Fbx, mesh: i64, shapes: &[(f64, [f64; 3])]) -> i64 {
    let deformer = fbx.add_to(mesh, ["Deformer", "Deformer", "BlendShape"], "", Vec::new());
    let peaks = numbers("FullWeights", &shapes.iter().map(|shape| shape.0).collect::<Vec<_>>());
    let channel = fbx.add_to(deformer, ["Deformer", "SubDeformer", "BlendShapeChannel"], "Smile", vec![peaks]);
    for (_, offset) in shapes {
        let shape = vec![integers("Indexes", &[2]), numbers("Vertices", offset)];
        fbx.add_to(channel, ["Geometry", "Geometry", "Shape"], "", shape);
    }
    channel
}

/// A skinned and morphed triangle with a take, as ASCII and as binary.
pub(crate) fn character() -> [Vec<u8>; 2] {
    let mut fbx = Fbx::default();
    let shoulder = fbx.node("shoulder", ROOT, &[("Lcl Scaling", &[1.0, 2.0, 1.0])]);
    let elbow = fbx.node("elbow", shoulder, &[("Lcl Translation", &[1.0, 0.0, 0.0]), ("InheritType", &[2.0])]);
    let node = fbx.node("sleeve", ROOT, &[]);
    let mesh = fbx.mesh(node, &TRIANGLE, &[0, 1, !2], &[]);
    skin(&mut fbx, mesh, "DualQuaternion", &[(shoulder, 0.0, &[1.0, 0.25]), (elbow, 1.0, &[0.0, 0.75])]);
    let channel = blend(&mut fbx, mesh, &[(50.0, [1.0, 0.0, 0.0]), (100.0, [0.0, 0.0, 1.0])]);
    let take = fbx.take("Wave", [0.0, 1.0]);
    fbx.key(take, elbow, TURN_Z, Way::Eased, &[[0.0, 0.0], [1.0, 90.0]]);
    fbx.key(take, channel, ["DeformPercent", "d|DeformPercent"], Way::Linear, &[[0.0, 0.0], [1.0, 100.0]]);
    [fbx.ascii().into_bytes(), fbx.binary()]
}
