//! Quake III's MD3. `docs/md3.md` describes how its files map onto a model.

mod clips;
mod config;
mod file;
mod folder;
mod materials;
mod mesh;
mod player;
mod rig;

use anim_core::{Axes, Axis, Coordinates, JointMatrix, Part, RawModel, Skin, Ticks};
use config::{Config, Row};
use file::File;
use folder::Folder;
use materials::{Materials, SkinFile};
use player::Role;
use rig::Rig;

use crate::budget::Budget;
use crate::error::{Locate, Result, invalid};
use crate::files::LinkedFiles;
use crate::text;

/// Frames a second, where no `animation.cfg` says.
const DEFAULT_RATE: u32 = 15;

/// One of a model's files.
struct Piece<'a> {
    role: Role,
    /// For errors, which name the file that was asked for already. That one's is empty.
    place: &'a str,
    file: File<'a>,
    /// The frame that is its mesh and its rest pose.
    rest_frame: usize,
}

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    bytes.starts_with(file::MAGIC)
}

/// `stem` is the file's name with no extension, which tells whether it is part of a player.
pub(crate) fn read(bytes: &[u8], stem: &str, files: &LinkedFiles<'_>, budget: &Budget) -> Result<RawModel> {
    let mut warnings = Vec::new();
    let (file, folder) = (File::parse(bytes)?, Folder::list(files)?);
    let config = folder.read(&[config::FILE_NAME])?;
    let config = config.map(|(name, bytes)| Config::parse(&text::decode(&bytes)).via(name)).transpose()?;
    let is_segmented = config.as_ref().is_none_or(|config| config.is_segmented);
    let (role, detail) = if is_segmented { Role::of(stem) } else { (Role::Whole, "") };

    let mut others = Vec::new();
    for (role, tag) in std::iter::successors(role.carries(), |(role, _)| role.carries()) {
        let names = [detail, ""].map(|detail| format!("{}{detail}.md3", role.name()));
        let Some((name, bytes)) = folder.read(&names)? else { break };
        others.push((role, tag, name, bytes));
    }
    let mut pieces = vec![Piece { role, place: "", file, rest_frame: 0 }];
    for (role, tag, name, bytes) in &others {
        let below = &pieces[pieces.len() - 1];
        if !below.file.tags.iter().any(|own| own.name == *tag) {
            warnings.push(format!("`{name}` is left out, since `{}` has no `{tag}`", below.role.name()));
            break;
        }
        pieces.push(Piece { role: *role, place: name, file: File::parse(bytes).via(name)?, rest_frame: 0 });
    }

    // A pack or a weapon can share a folder with a player, whose rows are not its own.
    let is_bystander = role == Role::Whole && is_segmented && folder.find(&["lower.md3"]).is_some();
    let rows = match config.filter(|config| !is_bystander && !config.rows.is_empty()) {
        Some(config) => rows(config, role, &mut warnings),
        None => vec![all_frames(&pieces[0], stem, &mut warnings)],
    };
    for piece in &mut pieces {
        piece.rest_frame = piece.role.standing_frame(&rows).clamp(0, piece.file.frames as i64 - 1) as usize;
    }

    let rig = Rig::new(&pieces)?;
    let parts = parts(&rig, stem, &folder, budget, &mut warnings)?;
    let clips = rows.iter().map(|row| clips::read(&rig, row, budget, &mut warnings)).collect::<Result<_>>()?;

    let slots = rig.pieces.iter().map(|rigged| (rigged.joint, JointMatrix::IDENTITY));
    let skins = vec![Skin::new(&rig.skeleton, slots).map_err(invalid)?];
    let coordinates = Coordinates { unit: None, axes: Axes::new(Axis::Y, Axis::Z, Axis::X).ok() };
    Ok(RawModel { skeleton: rig.skeleton, skins, parts, clips, coordinates, warnings })
}

fn parts(
    rig: &Rig<'_>,
    stem: &str,
    folder: &Folder<'_>,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Result<Vec<Part>> {
    let (mut parts, mut materials) = (Vec::new(), Materials::default());
    for (slot, rigged) in rig.pieces.iter().enumerate() {
        let Piece { role, place, file, rest_frame } = rigged.piece;
        let skin_file = SkinFile::read(folder, if *role == Role::Whole { stem } else { role.name() })?;
        for (index, surface) in file.surfaces.iter().enumerate().filter(|(_, surface)| !surface.vertices.is_empty()) {
            let mesh = mesh::read(surface, *rest_frame, budget, warnings).at(format_args!("surfaces[{index}]"));
            parts.push(Part {
                node: rigged.joint,
                surface: index,
                mesh: if place.is_empty() { mesh? } else { mesh.via(place)? },
                skin: 0,
                first_slot: slot,
                first_morph: rigged.curves.first().map_or(0, |curve| curve.index()),
                material: materials.read(folder, skin_file.shader(surface))?,
            });
        }
    }
    warnings.extend(materials.warning());
    Ok(parts)
}

fn rows(Config { mut rows, unused_words, .. }: Config, role: Role, warnings: &mut Vec<String>) -> Vec<Row> {
    let file = config::FILE_NAME;
    warnings.extend(text::quoted(unused_words).map(|words| format!("{file}: these settings are left out: {words}")));
    if role != Role::Whole {
        if rows.len() < player::REQUIRED_ROWS {
            warnings.push(format!("{file} has {} rows, but a player has {}", rows.len(), player::REQUIRED_ROWS));
        }
        player::adapt(&mut rows);
    }
    rows
}

fn all_frames(Piece { role, file, .. }: &Piece<'_>, stem: &str, warnings: &mut Vec<String>) -> Row {
    if file.frames > 1 {
        let config = config::FILE_NAME;
        warnings
            .push(format!("no {config} has rows for the model, so its frames are one clip at {DEFAULT_RATE} a second"));
    }
    let period = Ticks::frames(1, DEFAULT_RATE);
    Row { name: stem.into(), moves: vec![*role], first: 0, count: file.frames, is_reversed: false, looping: 0, period }
}
