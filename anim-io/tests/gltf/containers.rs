use serde_json::{Value, json};

use crate::builder::{Gltf, content, error_of, glb};

#[track_caller]
fn assert_is_the_character(bytes: &[u8]) {
    let model = anim_io::load_bytes(bytes).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(content(&model), content(&Gltf::character().load()));
}

#[test]
fn text_loads_the_same_however_it_was_saved() {
    let text = Gltf::character().embedded();
    let (with_mark, crlf) = (format!("\u{feff}{text}"), format!("\r\n{}\r\n", text.replace('\n', "\r\n")));
    for saved in [&text, &with_mark, &crlf, &text.replace("octet-stream", "gltf-buffer"), &text.replace('=', "")] {
        assert_is_the_character(saved.as_bytes());
    }
}

#[test]
fn integers_may_be_written_as_decimals() {
    fn as_decimals(value: &mut Value) {
        match value {
            Value::Number(number) => *value = json!(number.as_f64()),
            Value::Array(items) => items.iter_mut().for_each(as_decimals),
            Value::Object(fields) => fields.values_mut().for_each(as_decimals),
            _ => {}
        }
    }
    let mut gltf = Gltf::character();
    as_decimals(&mut gltf.json);
    assert!(gltf.json.to_string().contains("5126.0"));
    assert_is_the_character(&gltf.glb());
}

#[test]
fn the_last_of_a_repeated_key_wins() {
    let text = Gltf::character().embedded();
    let repeated = text.replace(r#""name": "hip""#, r#""name": "old", "translation": [9, 9, 9], "name": "hip""#);
    assert_ne!(repeated, text);
    assert_is_the_character(repeated.as_bytes());
}

#[test]
fn glb_padding_and_unknown_chunks_change_nothing() {
    let gltf = Gltf::character();
    let (json, padded) = (gltf.json.to_string(), [gltf.buffer.as_slice(), &[0; 3]].concat());
    for padding in ["", " ", "\0\0"] {
        let json = format!("{json}{padding}");
        assert_is_the_character(&glb(&[(b"JSON", json.as_bytes()), (b"BIN\0", &padded), (b"MORE", b"data")]));
    }
    assert_is_the_character(&[gltf.glb(), vec![0xFF; 16]].concat());
}

#[test]
fn a_file_cut_at_any_byte_is_called_truncated() {
    let gltf = Gltf::triangle();
    for bytes in [gltf.glb(), gltf.embedded().into_bytes()] {
        for length in 4..bytes.len() {
            let error = error_of(&bytes[..length]);
            assert!(error.contains("truncated"), "at {length}: {error}");
        }
    }
}

#[test]
fn a_damaged_glb_names_the_header_or_chunk() {
    let with_word = |offset: usize, word: u32| {
        let mut bytes = glb(&[(b"JSON", b"{}  ")]);
        bytes[offset..][..4].copy_from_slice(&word.to_le_bytes());
        error_of(&bytes)
    };
    assert_eq!(with_word(4, 1), "GLB header: this is version 1, and only version 2 is read");
    assert_eq!(with_word(8, 99), "GLB header: the file is truncated: it has 24 of 99 bytes");
    assert_eq!(with_word(8, 0), "the GLB has no JSON chunk");
    assert_eq!(with_word(12, u32::MAX), "GLB chunk at byte 12: the chunk is truncated: it has 4 of 4294967295 bytes");
    assert_eq!(with_word(16, 0), "the GLB has no JSON chunk");
}

#[test]
fn other_files_are_told_apart() {
    let cases: [(&[u8], &str); 7] = [
        (b"", "the file is empty"),
        (b"solid cube", "the file is in none of the formats that this build reads: "),
        (b"\xFF\xFE{\0}\0", "the file is UTF-16 text; save it as UTF-8"),
        (b"{\"caf\xE9\": 1}", "the JSON is not UTF-8 text"),
        (br#"{"name": "package"}"#, "the JSON is not valid glTF: missing field `asset`"),
        (br#"{"nodes": {}, "asset": {"version": "1.0"}}"#, "asset.version: the file needs glTF 1.0, and only 2.0"),
        (br#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#, "asset.minVersion: the file needs glTF 2.1"),
    ];
    for (bytes, start) in cases {
        assert!(error_of(bytes).starts_with(start), "{}", error_of(bytes));
    }
}

#[test]
fn only_required_extensions_that_affect_shape_or_motion_stop_a_load() {
    let mut gltf = Gltf::character();
    gltf.set("/extensionsUsed", json!(["KHR_draco_mesh_compression"]));
    gltf.set("/extensionsRequired", json!(["KHR_materials_unlit", "EXT_texture_webp", "KHR_lights_punctual"]));
    assert_is_the_character(&gltf.glb());
    for name in ["EXT_mesh_gpu_instancing", "NEW"] {
        gltf.set("/extensionsRequired/3", json!(name));
        assert_eq!(
            gltf.error(),
            format!("extensionsRequired: the file requires {name}, which this reader does not support")
        );
    }
}

#[test]
fn what_is_not_read_is_named() {
    let mut gltf = Gltf::character();
    gltf.set("/extensionsUsed", json!(["KHR_lights_punctual", "KHR_mesh_quantization"]));
    gltf.set("/cameras", json!([{}]));
    gltf.set("/materials/0/normalTexture", json!({"index": 0}));
    gltf.set("/meshes/0/primitives/0/attributes/TEXCOORD_2", json!(0));
    assert_eq!(gltf.read().warnings, ["not read: KHR_lights_punctual, TEXCOORD_2, cameras, normalTexture"]);

    let mut gltf = Gltf::character();
    gltf.set("/meshes/0/primitives/0/targets/0/COLOR_0", json!(0));
    gltf.set("/meshes/0/primitives/0/mode", json!(1));
    assert_eq!(gltf.read().warnings, ["not read: how points and lines are drawn, morphed colours and UVs"]);
}

#[test]
fn deeply_nested_json_does_not_overflow_the_stack() {
    let nested = "[".repeat(200_000) + &"]".repeat(200_000);
    let document = |rest: String| format!(r#"{{"asset": {{"version": "2.0"}}, {rest}}}"#).into_bytes();
    assert!(anim_io::load_bytes(&document(format!(r#""extras": {nested}"#))).is_ok());
    assert!(error_of(&document(format!(r#""extras": {nested}, "scene": -1"#))).starts_with("scene: "));
    let error = error_of(&document(format!(r#""meshes": [{{"primitives": [], "extras": {nested}}}]"#)));
    assert!(error.starts_with("meshes[0].extras") && error.contains("recursion limit"), "{error}");
}
