//! Any text is a mask or an error, and well-formed pieces give the mask that they spell.
#![no_main]

use std::sync::{Arc, LazyLock};

use anim_graph::{Joint, Mask, RawCurve, RawJoint, Skeleton, Transform};
use arbitrary::Arbitrary;

/// Names that are empty, repeat, or hold the pattern's own signs.
const NAMES: [&str; 10] = ["a", "b", "left arm", "twin", "twin", "", "-x", "*", "say \"ah\"", "épaule"];

static SKELETON: LazyLock<Arc<Skeleton>> = LazyLock::new(|| {
    let joint = |(source, name): (u32, &str)| {
        let parent = source.checked_sub(1).map(|before| before / 2);
        RawJoint { name: name.into(), source, parent, rest: Transform::IDENTITY }
    };
    let curves = ["smile", "a", "echo", "echo"].map(|name| RawCurve { name: name.into(), rest: 0.0 });
    Skeleton::new(&(0..).zip(NAMES).map(joint).collect::<Vec<_>>(), &curves).unwrap()
});

#[derive(Arbitrary, Debug)]
struct Piece {
    joint: u8,
    is_removed: bool,
    has_descendants: bool,
    is_quoted: bool,
}

impl Piece {
    fn joint(&self) -> Joint {
        SKELETON.joints().nth(usize::from(self.joint) % NAMES.len()).unwrap()
    }

    fn text(&self) -> String {
        let name = match SKELETON.joint_name(self.joint()) {
            name if self.is_quoted && name != "twin" => format!("\"{}\"", name.replace('"', "\"\"")),
            name @ ("a" | "b" | "épaule") => name.into(),
            _ => format!("#{}", SKELETON.source(self.joint())),
        };
        [if self.is_removed { "-" } else { "" }, if self.has_descendants { "*" } else { "" }, &name, " "].concat()
    }

    fn reaches(&self, joint: Joint) -> bool {
        joint == self.joint() || (self.has_descendants && SKELETON.lineage(joint).any(|above| above == self.joint()))
    }
}

libfuzzer_sys::fuzz_target!(|input: (Vec<Piece>, &str)| {
    let (pieces, text) = input;
    let spelt: String = pieces.iter().map(Piece::text).collect();
    let mask = Mask::from_pattern(&SKELETON, &spelt).unwrap();
    for joint in SKELETON.joints() {
        let is_included = pieces.iter().rfind(|piece| piece.reaches(joint)).is_some_and(|piece| !piece.is_removed);
        assert_eq!(mask.joint(joint), f32::from(is_included), "{spelt}");
    }
    assert!(SKELETON.curves().all(|curve| mask.curve(curve) == 0.0));

    let on_top = mask.with_pattern(&SKELETON, text).map(|mask| mask.id());
    assert_eq!(Mask::from_pattern(&SKELETON, &(spelt + text)).map(|mask| mask.id()), on_top);
    assert!(on_top.err().is_none_or(|error| error.to_string().contains("mask pattern")));
});
