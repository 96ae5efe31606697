//! A file is written whole or not at all.

use std::fs;

use anim_io::{Format, OutputFile, SaveCause};
use tempfile::TempDir;

#[test]
fn checking_leaves_nothing_and_writing_leaves_only_the_file() {
    let folder = TempDir::new().unwrap();
    let file = OutputFile::new(folder.path().join("a b.glb")).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    file.write(b"the first and longer").unwrap();
    file.write(b"second").unwrap();
    assert_eq!(fs::read(file.path()).unwrap(), b"second");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = TempDir::new().unwrap();
    let file = OutputFile::new(folder.path().join("old.glb")).unwrap();
    file.write(b"old").unwrap();
    let mut permissions = fs::metadata(file.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(file.path(), permissions).unwrap();
    assert!(file.write(b"new").unwrap_err().to_string().ends_with("old.glb: it is read-only"));
    assert_eq!(fs::read(file.path()).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_place_that_cannot_hold_a_file_is_refused_at_once() {
    let folder = TempDir::new().unwrap();
    let refusal = |path| OutputFile::new(path).unwrap_err().to_string();
    assert!(refusal(folder.path().join("missing/a.glb")).ends_with("its folder does not exist"));
    assert!(refusal(folder.path().into()).ends_with("it is not a regular file"));
}

#[test]
fn the_extension_chooses_the_format_in_any_case() {
    for extension in Format::ALL.iter().map(|format| format.extension()) {
        assert_eq!(Format::of(format!("a.b.{}", extension.to_uppercase())).unwrap().extension(), extension);
    }
    for name in ["hero.obj", "hero", "glb"] {
        assert!(matches!(Format::of(name).unwrap_err().cause(), SaveCause::UnknownFormat));
    }
}
