//! The committed header is what cbindgen makes of the source.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (path, mut expected) = (folder.join("include/anim.h"), Vec::new());
    if std::env::var_os("ANIM_WRITE_HEADER").is_some() {
        bindings.write_to_file(&path);
    }
    bindings.write(&mut expected);
    let is_current = std::fs::read_to_string(path).unwrap().lines().eq(str::from_utf8(&expected).unwrap().lines());
    assert!(is_current, "include/anim.h is out of date: run this test with ANIM_WRITE_HEADER=1");
}
