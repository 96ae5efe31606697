//! The skeleton: a joint for each file and for each tag, and a curve for each frame but the one at rest.

use std::sync::Arc;

use anim_core::{Curve, Joint, RawCurve, RawJoint, Skeleton, Transform};

use super::Piece;
use super::file::Tag;
use crate::error::{Result, invalid};

pub(super) struct Rig<'a> {
    pub(super) skeleton: Arc<Skeleton>,
    pub(super) pieces: Vec<RiggedPiece<'a>>,
}

pub(super) struct RiggedPiece<'a> {
    pub(super) piece: &'a Piece<'a>,
    /// No clip moves it, so a game can turn it to aim.
    pub(super) joint: Joint,
    pub(super) tags: Vec<(Joint, &'a Tag)>,
    /// The weights of its frames in order, but for the one at rest.
    pub(super) curves: Vec<Curve>,
}

impl<'a> Rig<'a> {
    /// Each of `pieces` sits on the one before it.
    pub(super) fn new(pieces: &'a [Piece<'a>]) -> Result<Self> {
        let (mut joints, mut curves, mut layouts) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |name: &str, parent, rest| {
            let source = joints.len() as u32;
            joints.push(RawJoint { name: name.into(), source, parent, rest });
            source
        };
        let mut seat: Option<(u32, &Tag)> = None;
        for Piece { role, file, rest_frame, .. } in pieces {
            let own = add(role.name(), seat.map(|(source, _)| source), Transform::IDENTITY);
            // A part has a copy of the tag that it sits on, which the game never reads.
            let tags = file.tags.iter().filter(|tag| seat.is_none_or(|(_, seat)| seat.name != tag.name));
            let tags: Vec<_> = tags.map(|tag| (add(&tag.name, Some(own), tag.places[*rest_frame]), tag)).collect();
            seat = role.carries().and_then(|(_, name)| tags.iter().copied().find(|(_, tag)| tag.name == name));
            let frames = (0..file.frames).filter(|frame| frame != rest_frame);
            curves.extend(frames.map(|frame| RawCurve { name: format!("{}.{frame}", role.name()), rest: 0.0 }));
            layouts.push((own, tags));
        }

        let skeleton = Skeleton::new(&joints, &curves).map_err(invalid)?;
        let joint = |source| skeleton.joint_from_source(source).expect("the skeleton has every joint given to it");
        let mut curves = skeleton.curves();
        let rigged = pieces.iter().zip(layouts).map(|(piece, (own, tags))| RiggedPiece {
            piece,
            joint: joint(own),
            tags: tags.into_iter().map(|(source, tag)| (joint(source), tag)).collect(),
            curves: curves.by_ref().take(piece.file.frames - 1).collect(),
        });
        Ok(Self { pieces: rigged.collect(), skeleton })
    }
}
