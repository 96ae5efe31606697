//! Loading without meshes.

use anim_core::{JointMatrix, Model};
use anim_io::Loader;
use serde_json::json;

use crate::builder::{Gltf, assert_near};

#[test]
fn a_server_has_the_skins_and_clips_of_a_client() {
    let gltf = Gltf::character();
    let (client, server) = (gltf.load(), Loader::default().without_meshes().load_bytes(&gltf.glb()).unwrap());
    assert!(server.parts().is_empty());
    assert_eq!(server.skeleton().id(), client.skeleton().id());
    assert_eq!(server.skin(0).unwrap().id(), client.skin(0).unwrap().id());
    assert_eq!(server.clips()[0].to_raw(), client.clips()[0].to_raw());
    assert_eq!(server.rest_bounds(), client.rest_bounds());
}

#[test]
fn skins_still_bound_the_vertices_that_were_left_out() {
    let (loader, bytes) = (Loader::default().without_meshes(), Gltf::triangle().glb());
    for model in [loader.load_bytes(&bytes).unwrap(), Model::new(loader.read_bytes(&bytes).unwrap()).unwrap()] {
        assert!(model.parts().is_empty());
        let bounds = model.skin(0).unwrap().bounds(&[JointMatrix::IDENTITY], &[]);
        assert_near(bounds.min, [0.0; 3], 1e-5);
        assert_near(bounds.max, [1.0, 1.0, 0.0], 1e-5);
    }
}

#[test]
fn a_server_does_not_miss_the_textures() {
    let mut gltf = Gltf::character();
    gltf.set("/materials/0/pbrMetallicRoughness/baseColorTexture", json!({"index": 0}));
    gltf.set("/textures", json!([{"source": 0}]));
    gltf.set("/images", json!([{"uri": "skin.png"}]));
    assert_eq!(gltf.load().warnings().len(), 1);
    assert!(Loader::default().without_meshes().load_bytes(&gltf.glb()).unwrap().warnings().is_empty());
}
