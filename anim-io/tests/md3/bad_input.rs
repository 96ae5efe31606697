use crate::builder::{load, md3, with_config};

/// Where the surface of `md3(2, &["tag"], "")` starts.
const SURFACE: usize = 108 + 2 * 56 + 2 * 112;

#[test]
fn an_error_names_the_place_and_the_cause() {
    for (offset, word, message) in [
        (4, 16, "this is MD3 version 16, and only version 15 is read"),
        (76, 0, "header: the model has no frames"),
        (76, u32::MAX, "header: 4294967295 frames are more than the limit of 65535"),
        (76, 100, "frames: the file is truncated or damaged: it has 704 bytes, not the 5708 needed"),
        (80, 5000, "header: 5000 tags are more than the limit of 1024"),
        (84, 2, "surfaces[1]: the file is truncated"),
        (SURFACE - 4, f32::NAN.to_bits(), "tags[0]: `tag` is not finite in frame 1"),
        (SURFACE + 72, 1, "surfaces[0]: the surface has 1 frames, but the model has 2"),
        (SURFACE + 80, u32::MAX, "surfaces[0].uvs: the file is truncated"),
        (SURFACE + 176, 3, "surfaces[0]: triangle 0 uses vertex 3, but there are only 3"),
    ] {
        let mut bytes = md3(2, &["tag"], "");
        bytes[offset..][..4].copy_from_slice(&word.to_le_bytes());
        let found = anim_io::load_bytes(&bytes).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

#[test]
fn every_truncation_is_refused() {
    let bytes = md3(2, &["tag"], "");
    for length in 4..bytes.len() {
        assert!(anim_io::load_bytes(&bytes[..length]).unwrap_err().to_string().contains("truncated"), "{length}");
    }
}

#[test]
fn a_damaged_part_is_named() {
    let error = load(&[("lower.md3", &md3(1, &["tag_torso"], "")), ("upper.md3", b"IDP3")]).unwrap_err();
    assert_eq!(error.place(), Some("upper.md3 > header"));
}

#[test]
fn a_bad_config_is_refused_at_its_line() {
    for (config, message) in [
        ("// é\n0 2 0 1\n1 x 0 1", "line 3, column 3: expected a number of frames, but found `x`"),
        ("0 2 0 1\n0 2", "line 2, column 4: the file ends where a number of looping frames should be"),
        ("0 2 0 -5", "line 1, column 7: expected a number of frames a second, but found `-5`"),
        ("-1 2 0 5", "line 1, column 1: expected a first frame, but found `-1`"),
        (
            "0 2000000000 0 1",
            "line 1, column 1: 2000000000 frames, over all the rows, are more than the limit of 65535",
        ),
        (&"0 1 0 1\n".repeat(2000), "line 1025, column 1: 1025 rows are more than the limit of 1024"),
    ] {
        let found = with_config(config).unwrap_err().to_string();
        assert!(found.ends_with(&format!("beast.md3: animation.cfg > {message}")), "{found}");
    }
}

/// A model whose one surface is repeated.
fn with_surfaces(count: usize) -> Vec<u8> {
    let one = md3(2, &["tag"], "");
    let mut bytes = [&one[..SURFACE], &one[SURFACE..].repeat(count)].concat();
    for (offset, word) in [(84, count), (104, bytes.len())] {
        bytes[offset..][..4].copy_from_slice(&(word as u32).to_le_bytes());
    }
    bytes
}

#[test]
fn a_model_at_each_limit_loads_and_one_past_it_is_refused() {
    type Loading = fn(usize) -> Result<anim_core::Model, anim_io::LoadError>;
    let limits: [(usize, Loading); 5] = [
        (65_535, |frames| anim_io::load_bytes(&md3(frames as i32, &[], ""))),
        (1024, |tags| anim_io::load_bytes(&md3(1, &vec!["tag"; tags], ""))),
        (1024, |surfaces| anim_io::load_bytes(&with_surfaces(surfaces))),
        (1024, |rows| with_config(&"0 1 0 1\n".repeat(rows))),
        (65_535, |frames| with_config(&format!("0 5 0 10\n0 {} 0 10", frames - 5))),
    ];
    for (limit, load) in limits {
        load(limit).unwrap();
        let error = load(limit + 1).unwrap_err().to_string();
        assert!(error.ends_with(&format!("more than the limit of {limit}")), "{error}");
    }
}
