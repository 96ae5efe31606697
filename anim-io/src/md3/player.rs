//! A player is three files, joined at their tags, and the position of a row says which of them it moves.

use super::config::Row;

/// What a file is to its model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// All of a model that is no player.
    Whole,
    Legs,
    Torso,
    Head,
}

const ROW_NAMES: [&str; 31] = [
    "BOTH_DEATH1",
    "BOTH_DEAD1",
    "BOTH_DEATH2",
    "BOTH_DEAD2",
    "BOTH_DEATH3",
    "BOTH_DEAD3",
    "TORSO_GESTURE",
    "TORSO_ATTACK",
    "TORSO_ATTACK2",
    "TORSO_DROP",
    "TORSO_RAISE",
    "TORSO_STAND",
    "TORSO_STAND2",
    "LEGS_WALKCR",
    "LEGS_WALK",
    "LEGS_RUN",
    "LEGS_BACK",
    "LEGS_SWIM",
    "LEGS_JUMP",
    "LEGS_LAND",
    "LEGS_JUMPB",
    "LEGS_LANDB",
    "LEGS_IDLE",
    "LEGS_IDLECR",
    "LEGS_TURN",
    "TORSO_GETFLAG",
    "TORSO_GUARDBASE",
    "TORSO_PATROL",
    "TORSO_FOLLOWME",
    "TORSO_AFFIRMATIVE",
    "TORSO_NEGATIVE",
];
const FIRST_TORSO_ROW: usize = 6;
const TORSO_STAND_ROW: usize = 11;
const FIRST_LEGS_ROW: usize = 13;
const LEGS_IDLE_ROW: usize = 22;
/// The rows after these are optional.
pub(super) const REQUIRED_ROWS: usize = 25;

impl Role {
    /// From a file's name with no extension. Also returns its level of detail, such as `_1`, which may be empty.
    pub(super) fn of(stem: &str) -> (Self, &'static str) {
        let stem = stem.to_ascii_lowercase();
        let files = [Self::Legs, Self::Torso, Self::Head].map(|role| ["", "_1", "_2"].map(|detail| (role, detail)));
        let found = files.into_iter().flatten().find(|&(role, detail)| stem.strip_prefix(role.name()) == Some(detail));
        found.unwrap_or((Self::Whole, ""))
    }

    /// Of the joint that holds its surfaces and, in a player, of its file.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Whole => "root",
            Self::Legs => "lower",
            Self::Torso => "upper",
            Self::Head => "head",
        }
    }

    /// Where it rests. A player's frame 0 is the start of a death, which would show in every clip that leaves a part alone.
    pub(super) fn standing_frame(self, rows: &[Row]) -> i64 {
        let row = match self {
            Self::Legs => rows.get(LEGS_IDLE_ROW),
            Self::Torso => rows.get(TORSO_STAND_ROW),
            Self::Whole | Self::Head => None,
        };
        row.map_or(0, |row| row.first)
    }

    /// The part that sits on this one, and the tag that it sits on.
    pub(super) fn carries(self) -> Option<(Self, &'static str)> {
        match self {
            Self::Legs => Some((Self::Torso, "tag_torso")),
            Self::Torso => Some((Self::Head, "tag_head")),
            Self::Whole | Self::Head => None,
        }
    }
}

/// Names a player's rows and shares them out. Moves the legs' rows back over the torso's frames, which the legs' file leaves out.
pub(super) fn adapt(rows: &mut [Row]) {
    rows.iter_mut().zip(ROW_NAMES).for_each(|(row, name)| row.name = name.into());
    for (index, row) in rows.iter_mut().enumerate() {
        row.moves = match index {
            ..FIRST_TORSO_ROW => vec![Role::Legs, Role::Torso],
            FIRST_LEGS_ROW..REQUIRED_ROWS => vec![Role::Legs],
            _ => vec![Role::Torso],
        };
    }
    let skipped = rows.get(FIRST_LEGS_ROW).map_or(0, |legs| legs.first - rows[FIRST_TORSO_ROW].first);
    rows.iter_mut().take(REQUIRED_ROWS).skip(FIRST_LEGS_ROW).for_each(|row| row.first -= skipped);
}
