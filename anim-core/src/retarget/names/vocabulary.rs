//! The words that riggers use for the parts of a body.
//!
//! Each list is in order of preference, because one word can mean two things: Mixamo's `LeftLeg` is a shin, and
//! `LeftShoulder` is an upper arm only where nothing is called an arm.

use super::words::{Side, is_number, words};

pub(super) type Terms = &'static [&'static str];

pub(super) const HIPS: Terms = &["hips", "hip", "pelvis"];
pub(super) const SPINE: Terms = &["spine"];
pub(super) const NECK: Terms = &["neck"];
pub(super) const HEAD: Terms = &["head"];
pub(super) const CLAVICLE: Terms = &["clavicle", "collar", "shoulder"];
pub(super) const UPPER_ARM: Terms = &["upperarm", "uparm", "armupper", "shldr", "humerus", "arm", "shoulder"];
pub(super) const FOREARM: Terms = &["forearm", "lowerarm", "lowarm", "loarm", "armlower", "elbow", "radius", "arm"];
pub(super) const HAND: Terms = &["wrist", "hand", "arm"];
pub(super) const THIGH: Terms = &["thigh", "upleg", "upperleg", "legupper", "femur", "hip", "leg"];
pub(super) const SHIN: Terms = &["shin", "calf", "lowerleg", "lowleg", "loleg", "leglower", "knee", "tibia", "leg"];
pub(super) const FOOT: Terms = &["ankle", "foot", "leg"];
pub(super) const TOES: Terms = &["toebase", "toes", "toe", "ball", "forefoot", "foot", "leg", "thumb"];
/// From the thumb outwards.
pub(super) const FINGERS: [Terms; 5] =
    [&["thumb", "thumbmetacarpal"], &["index"], &["middle", "mid"], &["ring"], &["pinky", "little"]];

/// Words that can follow a part's name without changing what it is.
const DECORATIONS: Terms =
    &["joint", "jnt", "bone", "bind", "bend", "def", "m", "finger", "proximal", "intermediate", "distal"];
/// Words of the controls and helpers around a skeleton.
const HELPERS: Terms = &["ik", "fk", "mch", "org", "ctrl", "control", "pole", "target", "twist", "roll", "tweak"];

/// What a joint's name says that it is.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) term: &'static str,
    pub(super) side: Option<Side>,
    /// The number that follows the term.
    pub(super) number: Option<u32>,
}

impl Label {
    /// Reads the end of `name`, so that any prefix is ignored.
    pub(super) fn of(name: &str) -> Option<Self> {
        let mut words = words(name);
        let side = words.iter().find_map(|word| Side::named(word));
        words.retain(|word| Side::named(word).is_none());
        if words.iter().any(|word| HELPERS.contains(&word.as_str())) {
            return None;
        }
        let end = words.iter().rposition(|word| !is_number(word) && !DECORATIONS.contains(&word.as_str()));
        let (stem, tail) = words.split_at(end.map_or(0, |last| last + 1));
        let number = tail.iter().find_map(|word| word.parse().ok());
        let terms = [HIPS, SPINE, NECK, HEAD, CLAVICLE, UPPER_ARM, FOREARM, HAND, THIGH, SHIN, FOOT, TOES];
        let known = |ending: String| terms.iter().chain(&FINGERS).copied().flatten().find(|&&term| term == ending);
        let named = (stem.len().saturating_sub(2)..stem.len()).find_map(|start| known(stem[start..].concat()));
        match numbered_finger(tail).filter(|_| named.is_none_or(|term| HAND.contains(term))) {
            Some(finger) => Some(Self { term: FINGERS.get(finger)?[0], side, number: None }),
            None => Some(Self { term: named?, side, number }),
        }
    }
}

/// The thumb is `Finger0`, `Finger01`… in a Biped, and `finger1-1`, `finger1-2`… in MakeHuman.
fn numbered_finger(tail: &[String]) -> Option<usize> {
    let digit = |number: &String| Some(number.chars().next()?.to_digit(10)? as usize);
    match &tail[tail.iter().position(|word| word == "finger")?..] {
        [_, number] => digit(number),
        [_, number, _] => digit(number)?.checked_sub(1),
        _ => None,
    }
}
