use std::fs;
use std::path::{Path, PathBuf};

use crate::builder::{pose, vertices};

fn models_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| models_under(entry.unwrap().path())).collect();
    }
    let is_model = path.extension().is_some_and(|extension| extension == "gltf" || extension == "glb");
    is_model.then_some(path).into_iter().collect()
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_corpus_file_loads_unless_it_is_compressed() {
    let paths = models_under(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/gltf"));
    assert!(!paths.is_empty(), "the corpus is missing");
    for path in paths {
        let loaded = anim_io::load(&path);
        if path.ends_with("RobotExpressive-meshopt.glb") {
            assert!(loaded.unwrap_err().to_string().contains("requires EXT_meshopt_compression"));
            continue;
        }
        let model = loaded.unwrap_or_else(|error| panic!("{error}"));
        let pose = if model.clips().is_empty() { model.skeleton().rest().clone() } else { pose(&model, 0.4) };
        let vertices = vertices(&model, &pose).concat();
        assert!(!vertices.is_empty() && vertices.iter().all(|vertex| vertex.is_finite()), "{}", path.display());
    }
}
