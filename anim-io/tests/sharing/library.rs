use std::sync::Arc;

use anim_io::{ClipLibrary, Loader};

use crate::{Folder, names};

const NAMES: [&str; 2] = ["Arm", "Forearm"];

fn library(folder: &Folder) -> ClipLibrary {
    ClipLibrary::new(anim_io::load(folder.arm("hero.bvh", NAMES, 1.0)).unwrap())
}

#[test]
fn a_file_is_read_once_and_then_found_by_path_name_or_id() {
    let folder = Folder::new();
    let (mut library, path) = (library(&folder), folder.arm("clips/wave.bvh", NAMES, 1.0));
    let wave = library.load(&path).unwrap()[0].clone();
    let again = library.load(folder.0.path().join("clips/../clips/wave.bvh")).unwrap()[0].clone();
    std::fs::remove_file(&path).unwrap();
    let deleted = library.load(&path).unwrap()[0].clone();
    let by_path = [path.to_str().unwrap(), "clips/wave.bvh", "wave.bvh"].map(|path| &library.by_path(path).unwrap()[0]);
    let others = [
        &again,
        &deleted,
        library.by_name("wave").unwrap(),
        library.by_name("wave.bvh").unwrap(),
        library.by_id(wave.id()).unwrap(),
    ];
    assert!(by_path.into_iter().chain(others).all(|clip| Arc::ptr_eq(clip, &wave)));
    assert_eq!(names(library.into_model().unwrap().clips()), ["hero", "wave"]);
}

#[test]
fn two_files_of_one_name_stay_apart_and_a_failure_changes_nothing() {
    let folder = Folder::new();
    let mut library = library(&folder);
    for path in ["a/wave.bvh", "b/wave.bvh"] {
        library.load(folder.arm(path, NAMES, 1.0)).unwrap();
    }
    assert!(library.load(folder.write("bad.bvh", "HIERARCHY")).is_err() && library.by_path("bad.bvh").is_none());
    assert_eq!(names(library.clips()), ["hero", "wave", "wave/2"]);
    assert_eq!(
        (library.by_path("wave.bvh").is_none(), names(library.by_path("b/wave.bvh").unwrap())),
        (true, vec!["wave/2"])
    );
    assert_eq!(
        library.by_name("hera").unwrap_err().to_string(),
        "there is no clip named `hera`; the nearest is `hero`"
    );
}

#[test]
fn files_are_bound_with_the_renames_of_its_loader() {
    let folder = Folder::new();
    let hero = anim_io::load(folder.arm("hero.bvh", NAMES, 1.0)).unwrap();
    let wave = folder.arm("wave.bvh", ["Arm", "Elbow"], 1.0);
    for (loader, warnings) in [(Loader::default(), 1), (Loader::default().rename("Elbow", "Forearm"), 0)] {
        let mut library = ClipLibrary::with_loader(hero.clone(), loader);
        library.load(&wave).unwrap();
        assert_eq!(library.warnings().len(), warnings);
    }
}
