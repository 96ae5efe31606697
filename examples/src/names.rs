use std::path::Path;

use anim_graph::{Model, mannequin};
use anyhow::Result;

/// What one model calls the clips and joints that a [`Hero`](crate::Hero) needs.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    /// Loops, from standing still to the fastest.
    pub gaits: [&'static str; 3],
    /// Clips that play one after another.
    pub jump: &'static [&'static str],
    /// A loop with both hands on a weapon.
    pub aim: &'static str,
    /// A blow with the upper body.
    pub attack: &'static str,
    /// What comes before the name of each joint.
    pub prefix: &'static str,
    /// The joint at which the upper body starts.
    pub chest: &'static str,
}

impl Names {
    /// Those of the built-in character.
    pub const MANNEQUIN: Self = Self {
        gaits: ["Idle", "Walk", "Run"],
        jump: &["Jump"],
        aim: "Aim",
        attack: "Attack",
        prefix: "",
        chest: "chest",
    };

    /// Those of Quaternius's Universal Animation Library.
    pub const LIBRARY: Self = Self {
        gaits: ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"],
        jump: &["Jump_Start", "Jump_Land"],
        aim: "Pistol_Idle_Loop",
        attack: "Punch_Cross",
        prefix: "DEF-",
        chest: "spine.002",
    };

    /// Whichever of the two `model` has.
    pub fn of(model: &Model) -> Self {
        if model.clip(Self::MANNEQUIN.aim).is_ok() { Self::MANNEQUIN } else { Self::LIBRARY }
    }
}

/// The model in `file`, or the built-in one.
pub fn load(file: Option<impl AsRef<Path>>) -> Result<Model> {
    Ok(file.map(anim_io::load).transpose()?.unwrap_or_else(mannequin))
}
