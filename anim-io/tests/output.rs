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

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_written_through_even_if_its_file_does_not_exist_yet() {
    let folder = TempDir::new().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("art")).unwrap();
    for (link, to) in [("a.glb", "art/b.glb"), ("art/b.glb", "../c.glb"), ("lost", "gone/d.glb"), ("loop", "loop")] {
        std::os::unix::fs::symlink(to, at(link)).unwrap();
    }
    for bytes in ["new", "replaced"] {
        OutputFile::new(at("a.glb")).unwrap().write(bytes.as_bytes()).unwrap();
        assert_eq!(fs::read_to_string(at("c.glb")).unwrap(), bytes);
        assert!(at("a.glb").is_symlink() && at("art/b.glb").is_symlink());
    }
    assert!(OutputFile::new(at("lost")).unwrap_err().to_string().ends_with("its folder does not exist"));
    assert!(OutputFile::new(at("loop")).unwrap_err().to_string().ends_with("go round in a circle"));
}
