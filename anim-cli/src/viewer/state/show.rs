//! A document that is playing, with all that is worked out from it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anim_graph::{Bounds, Evaluator, JointMatrix, Pose};
use anyhow::Result;

use super::cast::Cast;
use super::diagram::Diagram;
use super::document::Document;
use super::player::{Player, Subject};
use super::preview::poses;
use super::ranges;
use super::stand::Stand;
use crate::render::Linkage;

/// How many of a clip's poses are measured, to stand it on the ground.
const MEASURED: usize = 9;

pub(crate) struct Show {
    pub(crate) document: Document,
    pub(crate) player: Player,
    pub(crate) cast: Cast,
    pub(crate) stand: Stand,
    pub(crate) linkage: Linkage,
    pub(crate) diagram: Diagram,
    /// For each of the graph's parameters.
    pub(crate) ranges: Vec<RangeInclusive<f32>>,
    /// The curves that sliders hold, by name, so that a head and its teeth open one jaw.
    pub(crate) morphs: BTreeMap<String, f32>,
    /// The character as it is drawn, in model space.
    pub(crate) pose: Pose,
    pub(crate) joints: Vec<JointMatrix>,
    pub(crate) bounds: Bounds,
    evaluator: Evaluator,
}

impl Show {
    pub(super) fn opening(document: Document) -> Result<Self> {
        let subject = Self::first_subject(&document);
        Self::new(document, subject)
    }

    pub(super) fn new(document: Document, subject: Subject) -> Result<Self> {
        let (model, mut evaluator) = (&document.model, Evaluator::new());
        let player = Player::new(&document, subject)?;
        let pose = player.actor.pose(&mut evaluator)?;
        let measured = match subject {
            Subject::Clip(index) => poses(model, &model.clips()[index], MEASURED)?.collect::<Result<_>>()?,
            Subject::Rest | Subject::Graph => vec![pose.clone()],
        };
        let mut show = Self {
            cast: Cast::new(model)?,
            stand: Stand::new(model, &measured),
            linkage: Linkage::new(model),
            diagram: Diagram::of(&player.actor)?,
            ranges: ranges::of(&player.actor.graph),
            morphs: BTreeMap::new(),
            joints: Vec::new(),
            bounds: Bounds::EMPTY,
            document,
            player,
            pose,
            evaluator,
        };
        show.strike_pose()?;
        Ok(show)
    }

    /// Plays `subject` of the same document from its start, with the same morphs and as large a crowd.
    pub(super) fn choosing(&self, subject: Subject) -> Result<Self> {
        Self::new(self.document.clone(), subject)?.set_up_like(self)
    }

    fn set_up_like(mut self, other: &Self) -> Result<Self> {
        self.morphs.clone_from(&other.morphs);
        self.cast.resize(other.cast.members.len(), &self.player.understudy())?;
        Ok(self)
    }

    /// The show of another document. If that is a new version of this one, it goes on from here.
    pub(super) fn succeeded_by(&self, document: Document) -> Result<Self> {
        let (old, new) = (&self.document.sources, &document.sources);
        let is_same_model = old.model == new.model;
        let count = self.document.model.clips().len();
        let has_grown = is_same_model && old.graph == new.graph && document.model.clips().len() > count;
        let is_added_to = has_grown && new.reading.clip_files().len() > old.reading.clip_files().len();
        let kept = match self.player.subject {
            _ if !is_same_model || old.graph != new.graph => None,
            Subject::Rest | Subject::Clip(_) if is_added_to || count == 0 => None,
            Subject::Clip(index) => self.namesake(index, &document).map(Subject::Clip),
            subject => Some(subject),
        };
        let subject = kept.unwrap_or(if is_added_to { Subject::Clip(count) } else { Self::first_subject(&document) });
        let mut next = Self::new(document, subject)?;
        if kept.is_some() {
            next.player.resume(&self.player, &next.document)?;
            next.diagram = Diagram::of(&next.player.actor)?;
        }
        if is_same_model { next.set_up_like(self) } else { Ok(next) }
    }

    /// The index in `document` of this one's clip number `index`. Names can repeat, so that same place comes first.
    fn namesake(&self, index: usize, document: &Document) -> Option<usize> {
        let (name, clips) = (self.document.model.clips()[index].name(), document.model.clips());
        [index].into_iter().chain(0..clips.len()).find(|&it| clips.get(it).is_some_and(|clip| clip.name() == name))
    }

    /// The graph, or else the last clip that was added, or else the first, or else the rest pose.
    fn first_subject(document: &Document) -> Subject {
        match (&document.graph, document.model.clips()) {
            (Some(_), _) => Subject::Graph,
            (None, [earlier @ .., _]) if !document.sources.reading.clip_files().is_empty() => {
                Subject::Clip(earlier.len())
            }
            (None, [_, ..]) => Subject::Clip(0),
            (None, []) => Subject::Rest,
        }
    }

    /// From the character's model space to the renderer's world.
    pub(crate) fn to_world(&self) -> JointMatrix {
        self.stand.to_world(self.player.actor.travel)
    }

    /// Works out the character as it is now.
    pub(super) fn strike_pose(&mut self) -> Result<()> {
        let (model, skeleton) = (&self.document.model, self.document.model.skeleton());
        self.pose = self.player.actor.pose(&mut self.evaluator)?;
        for (curve, value) in skeleton.curves().zip(self.pose.curves_mut()) {
            *value = self.morphs.get(skeleton.curve_name(curve)).copied().unwrap_or(*value);
        }
        skeleton.write_model_matrices(&self.pose, &mut self.joints);
        self.cast.pose_puppet(&self.pose)?;
        self.bounds = self.cast.bounds(model, &mut self.evaluator)?;
        self.stand.follow(&self.bounds);
        Ok(())
    }
}
