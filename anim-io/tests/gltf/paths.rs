use std::fs;
use std::path::PathBuf;

use anim_core::Model;
use anim_io::{LoadCause, LoadError, Loader, PathPolicy};
use serde_json::json;
use tempfile::TempDir;

use crate::builder::{Gltf, content};

/// A folder `model` with a folder `sub` in it, and a sound buffer at `outside.bin` beside it.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(TempDir::new().unwrap());
        fs::create_dir_all(site.path("model/sub")).unwrap();
        site.add_buffer("outside.bin");
        site
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn add_buffer(&self, relative: &str) {
        fs::write(self.path(relative), Gltf::character().buffer).unwrap();
    }

    fn load(&self, uri: &str, policy: PathPolicy) -> Result<Model, LoadError> {
        fs::write(self.path("model/hero.gltf"), Gltf::character().text_with_uri(uri)).unwrap();
        Loader::default().path_policy(policy).load(self.path("model/hero.gltf"))
    }

    #[track_caller]
    fn assert_needs_permission(&self, uri: &str) {
        let error = self.load(uri, PathPolicy::default()).unwrap_err();
        assert!(matches!(error.cause(), LoadCause::OutsideFolder { .. }), "{uri}: {error}");
        assert!(
            error.to_string().contains("buffers[0].uri: `") && error.to_string().contains("outside the model's folder")
        );
        assert_is_the_character(self.load(uri, PathPolicy::Anywhere));
    }
}

#[track_caller]
fn assert_is_the_character(model: Result<Model, LoadError>) {
    assert_eq!(content(&model.unwrap_or_else(|error| panic!("{error}"))), content(&Gltf::character().load()));
}

#[test]
fn a_buffer_inside_the_folder_loads_however_it_is_spelt() {
    let site = Site::new();
    for (file, uri) in [
        ("a b.bin", "a%20b.bin"),
        ("a b.bin", "a b.bin"),
        ("größe.bin", "gr%C3%B6%C3%9Fe.bin"),
        ("größe.bin", "./größe.bin"),
        ("100%+#1.bin", "100%+#1.bin"),
        ("sub/c.bin", "sub/c.bin"),
        ("sub/c.bin", "sub\\c.bin"),
        ("..d.bin", "sub/../..d.bin"),
    ] {
        site.add_buffer(&format!("model/{file}"));
        assert_is_the_character(site.load(uri, PathPolicy::default()));
    }
}

#[test]
fn a_path_leaves_the_folder_only_with_permission() {
    let site = Site::new();
    for uri in ["../outside.bin", "sub/../../outside.bin", "%2E%2e%2Foutside.bin", "..\\outside.bin"] {
        site.assert_needs_permission(uri);
    }
    site.assert_needs_permission(site.path("outside.bin").to_str().unwrap());
    let missing = site.load("../missing.bin", PathPolicy::default()).unwrap_err();
    assert!(matches!(missing.cause(), LoadCause::OutsideFolder { .. }), "{missing}");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_counts_as_where_it_leads() {
    let site = Site::new();
    let link = |target, link| std::os::unix::fs::symlink(site.path(target), site.path(link)).unwrap();
    site.add_buffer("model-2.bin");
    site.add_buffer("model/sub/real.bin");
    link("model-2.bin", "model/out.bin");
    link("", "model/up");
    link("model/sub/real.bin", "model/in.bin");
    link("model", "alias");
    site.assert_needs_permission("out.bin");
    site.assert_needs_permission("up/outside.bin");
    assert_is_the_character(site.load("in.bin", PathPolicy::default()));
    assert_is_the_character(anim_io::load(site.path("alias/hero.gltf")));
}

#[test]
fn a_url_is_never_followed() {
    let site = Site::new();
    for policy in [PathPolicy::InsideFolder, PathPolicy::Anywhere] {
        for uri in [&format!("file://{}", site.path("outside.bin").display()), "asset:outside.bin"] {
            let error = site.load(uri, policy).unwrap_err().to_string();
            assert!(error.ends_with("is a URL; only paths and `data:` URIs are read"), "{error}");
        }
    }
}

#[test]
fn only_regular_files_are_read() {
    let site = Site::new();
    let mut names = vec!["sub"];
    if cfg!(unix) {
        assert!(std::process::Command::new("mkfifo").arg(site.path("model/pipe")).status().unwrap().success());
        names.push("pipe");
    }
    for name in names {
        let as_buffer = site.load(name, PathPolicy::Anywhere).unwrap_err().to_string();
        assert!(as_buffer.ends_with(&format!("cannot read `{name}`: it is not a regular file")), "{as_buffer}");
        let as_model = anim_io::load(site.path("model").join(name)).unwrap_err().to_string();
        assert!(as_model.ends_with("cannot read the file: it is not a regular file"), "{as_model}");
    }
}

#[test]
fn errors_name_the_file_from_reading_to_baking() {
    let site = Site::new();
    let path = site.path("model/hero.gltf");
    let absent = anim_io::load(&path).unwrap_err();
    let no_buffer = site.load("gone.bin", PathPolicy::default()).unwrap_err();
    fs::write(&path, Gltf::character().glb()).unwrap();
    let unbaked = Loader::default().tolerance(-1.0).load(&path).unwrap_err();
    for (error, cause) in
        [(absent, "cannot read the file"), (no_buffer, "uri: cannot read `gone.bin`"), (unbaked, "tolerance")]
    {
        let message = error.to_string();
        assert!(message.starts_with(&format!("{}: ", path.display())) && message.contains(cause), "{message}");
    }
}

#[test]
fn bytes_need_a_folder_for_a_separate_buffer() {
    let site = Site::new();
    site.add_buffer("model/hero.bin");
    let text = Gltf::character().text_with_uri("hero.bin");
    let error = anim_io::load_bytes(text.as_bytes()).unwrap_err().to_string();
    assert!(error.ends_with("`hero.bin` is a separate file, but the model came as bytes with no folder to look in"));
    assert_is_the_character(Loader::default().folder(site.path("model")).load_bytes(text.as_bytes()));
}

#[test]
fn an_engine_can_supply_the_buffer_that_the_error_names() {
    let text = Gltf::character().text_with_uri("sub/a%20b.bin");
    let error = anim_io::load_bytes(text.as_bytes()).unwrap_err();
    assert!(matches!(error.cause(), LoadCause::NoFolder { link, .. } if link == "sub/a b.bin"), "{error}");
    let loader = Loader::default().supply("sub/a b.bin", Gltf::character().buffer);
    assert_is_the_character(loader.load_bytes(text.as_bytes()));
}

#[test]
fn one_error_names_the_file_of_every_buffer() {
    let text = Gltf::character().text_with_uri("hero.bin");
    let mut document: serde_json::Value = serde_json::from_str(&text).unwrap();
    let more = ["b%20c.bin", "data:;base64,AA==", "hero.bin", "a.bin", "a.bin"];
    let more = more.map(|uri| serde_json::json!({"uri": uri, "byteLength": 1}));
    document["buffers"].as_array_mut().unwrap().extend(more);
    let error = anim_io::load_bytes(document.to_string().as_bytes()).unwrap_err();
    let LoadCause::NoFolder { link, others } = error.cause() else { panic!("{error}") };
    assert_eq!([link, &others.join("|")], ["hero.bin", "a.bin|b c.bin"]);
}

#[test]
fn the_content_decides_the_format_whatever_the_name() {
    let site = Site::new();
    for (name, bytes) in [("HERO.GLTF", Gltf::character().glb()), ("hero.glb", Gltf::character().embedded().into())] {
        fs::write(site.path(name), bytes).unwrap();
        assert_is_the_character(anim_io::load(site.path(name)));
    }
}

#[test]
fn a_file_named_by_many_buffers_raises_the_limit_once() {
    let site = Site::new();
    let mut gltf = Gltf::triangle();
    gltf.set("/buffers", json!([{"uri": "outside.bin", "byteLength": 36}, {"uri": "./outside.bin", "byteLength": 36}]));
    gltf.push("/bufferViews", json!({"buffer": 1, "byteLength": 36}));
    let copy = gltf.push("/accessors", json!({"bufferView": 1, "componentType": 5126, "type": "VEC3", "count": 3}));
    let huge = gltf.zeros("VEC3", Loader::UNBACKED_LIMIT as usize);
    for positions in [copy, huge] {
        gltf.push("/meshes/0/primitives", json!({"attributes": {"POSITION": positions}}));
    }
    let text = gltf.json.to_string();
    let error = Loader::default().folder(site.path("")).read_bytes(text.as_bytes()).unwrap_err();
    let bytes = (text.len() + Gltf::character().buffer.len()) as u64;
    let expected = Loader::DECODE_LIMIT + Loader::DECODE_LIMIT_PER_BYTE * bytes;
    assert!(matches!(error.cause(), LoadCause::TooLarge { limit, .. } if *limit == expected), "{error}");
}
