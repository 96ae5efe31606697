use anim_core::Ticks;

use crate::files::{ARM, load, refusal};

#[test]
fn an_error_names_the_place_and_the_cause() {
    for (from, to, message) in [
        ("0 10 0", "0 1,5 0", "line 8, column 14: expected a number of an OFFSET, but found `1,5`"),
        ("3 Xrot", "4 Xrot", "line 10, column 5: expected channel 4 of 4, such as `Xposition` or `Zrotation`"),
        ("3 Xrot", "2 Xrot", "line 9, column 36: expected OFFSET, CHANNELS, JOINT, End Site or the `}` of `Left Arm`"),
        ("Arm\n  {", "Arm", "line 7, column 5: expected `{` after `Left Arm`, but found `OFFSET`"),
        ("}\nMOTION", "MOTION", "line 15, column 1: expected OFFSET, CHANNELS, JOINT, End Site or the `}` of `Hips`"),
        ("}\nMOTION", "}}\nMOTION", "line 15, column 2: expected `MOTION` or another `ROOT`, but found `}`"),
        ("Frames: 2", "Frames: -2", "line 17, column 9: expected the number of frames, but found `-2`"),
        ("0.25", "0", "line 18, column 13: the time of a frame must be above zero"),
        ("0.25", "1e30", "line 18, column 13: the length of 2 frames"),
        ("0 90 0 0\n", "0 NaN 0 0\n", "line 20, column 15: expected a finite number for the Xrotation of `Left Arm`"),
        ("4 92", "4e39 92", "line 20, column 1: expected a finite number for the Xposition of `Hips` in frame 2"),
        ("0 90 0 0\n", "0 90", "line 20, column 1: frame 2 of the 2 frames declared has 7 numbers for 9 channels"),
        ("4 92", "4 4 92", "line 20, column 1: frame 2 of the 2 frames declared has 10 numbers for 9 channels"),
        ("0 92 0", "92 0", "line 19, column 1: the first frame has 8 numbers for 9 channels"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let found = refusal(&ARM.replace(from, to).replace('\n', ending));
            assert!(found.starts_with(message), "{found}");
        }
    }
}

#[test]
fn a_frame_count_that_disagrees_is_reported() {
    for (declared, last_frame) in [(0, 1), (1, 0), (3, 1), (u64::MAX, 1)] {
        let model = load(&ARM.replace("Frames: 2", &format!("Frames: {declared}")));
        assert_eq!(model.clips()[0].duration(), Ticks::frames(last_frame, 4));
        let message = format!("line 17, column 9: the file declares {declared} frames, but it holds 2");
        assert!(model.warnings()[0].starts_with(&message), "{:?}", model.warnings());
    }
    assert!(refusal(ARM.split("0 92").next().unwrap()).ends_with("declares 2 frames, but it holds 0"));
}

#[test]
fn a_false_count_reserves_no_memory() {
    let no_channels = "HIERARCHY ROOT a { OFFSET 0 0 0 } MOTION Frames: 4000000000 Frame Time: 0.01";
    for text in [&ARM.replace("Frames: 2", "Frames: 4000000000"), no_channels] {
        let used = allocation_counter::measure(|| drop(load(text)));
        assert!(used.bytes_max < 100_000, "{used:?}");
    }
}

#[test]
fn nesting_and_names_past_the_limits_are_refused() {
    let found = refusal(&format!("HIERARCHY ROOT a {{\n{}", "JOINT b {\n".repeat(100_000)));
    assert_eq!(found, "line 65536, column 10: 65536 joints are more than the limit of 65535");
    assert!(refusal(&ARM.replace("Hips", &"x".repeat(1025))).contains("longer than the limit of 1024"));
    assert!(load(&ARM.replace("Hips", &"x".repeat(1024))).joint(&"x".repeat(1024)).is_ok());
    let deepest = format!("HIERARCHY ROOT a {{\n{}{}", "JOINT b {\n".repeat(65_534), "}".repeat(65_535));
    assert_eq!(load(&deepest).skeleton().joints().len(), 65_535);
}
