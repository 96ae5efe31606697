//! A player's folder. The input is an MD3 file, then `#cfg` and its `animation.cfg`, then `#skin` and its skin.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

fn split<'a>(bytes: &'a [u8], mark: &[u8]) -> (&'a [u8], &'a [u8]) {
    let found = bytes.windows(mark.len()).position(|window| window == mark);
    found.map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + mark.len()..]))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (model, texts) = split(bytes, b"#cfg");
    let (config, skin) = split(texts, b"#skin");
    let files = [("lower.md3", model), ("upper.md3", model), ("animation.cfg", config), ("lower_default.skin", skin)];
    for (name, content) in files {
        fs::write(FOLDER.path().join(name), content).unwrap();
    }
    anim_fuzz::check_loaded(anim_io::load(FOLDER.path().join("lower.md3")));
});
