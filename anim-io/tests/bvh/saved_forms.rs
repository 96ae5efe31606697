//! However a file was saved, it gives the same bits.

use crate::files::{ARM, load};

#[test]
fn every_form_gives_the_same_model() {
    let clean = load(ARM);
    let utf16 = format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let keywords = ["HIERARCHY", "ROOT", "OFFSET", "CHANNELS", "JOINT", "MOTION", "Frame", "Time", "End", "Site", "X"];
    let forms = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        ARM.replace(' ', "\t").replace("Left\tArm", "Left Arm"),
        format!("\u{feff}{ARM}"),
        format!("\n \n{}", ARM.replace('\n', " \n\t\n")),
        keywords.iter().fold(ARM.into(), |text: String, word| text.replace(word, &word.to_lowercase())),
        ARM.replace("rotation", "ROTATION").replace("End Site", "END SITE").replace("Frames", "FRAMES"),
        ARM.replace("90", "9.0E+01").replace("0.25", "25e-2").replace("0.5", "+.5").replace("92", "92."),
        ARM.replace("Hips\n{", "Hips {").replace("Arm\n  {\n    ", "Arm{").replace("0\n    }\n  }\n", "0}}"),
        ARM.replace("Frames: ", "Frames:").replace("Time: ", "Time : "),
        ARM.replace('\n', " "),
        ARM.replace("92 0 ", "92\n0 "),
        ARM.trim_end().into(),
        format!("{ARM}\u{1a}\0"),
    ];
    for bytes in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        let form = String::from_utf8_lossy(&bytes);
        let model = anim_io::load_bytes(&bytes).unwrap_or_else(|error| panic!("{error}: {form:?}"));
        assert_eq!(model.skeleton().id(), clean.skeleton().id(), "{form:?}");
        assert_eq!(model.clips()[0].id(), clean.clips()[0].id(), "{form:?}");
        assert_eq!(model.warnings(), [""; 0], "{form:?}");
    }
}

#[test]
fn a_name_in_another_encoding_is_reported() {
    let (before, after) = ARM.split_once("Hips").unwrap();
    let model = anim_io::load_bytes(&[before.as_bytes(), b"H\xfcfte", after.as_bytes()].concat()).unwrap();
    assert_eq!(model.warnings(), ["the name `H\u{fffd}fte` is not UTF-8, and lost some letters"]);
}
