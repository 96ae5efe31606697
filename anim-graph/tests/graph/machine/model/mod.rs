//! A slow and obvious graph. It shares no code with the real one, and remembers nothing that it can work out.

mod clock;
mod parameters;
mod player;
mod pose;
mod time;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anim_graph::glam::Vec2;
use anim_graph::*;
pub(crate) use clock::Clock;
pub(crate) use parameters::{Binding, PARAMETERS};
pub(crate) use player::Player;
pub(crate) use pose::{assert_close, average, sampled};
pub(crate) use time::{Happening, Span};

use super::assets::STOCK;
use super::ledger::Ledger;

/// Controllers are numbered as they are made, and no number is used twice.
pub(crate) type Id = usize;

#[derive(Clone)]
pub(crate) enum Kind {
    Player(Player),
    Blend(f32),
    Reference,
    Layers(Vec<Stratum>),
    Skin(Arc<Skin>),
    Fade {
        clock: Clock,
        length: i64,
        has_finished: bool,
    },
    Masks(Vec<Option<Arc<Mask>>>),
    Pose(Arc<Skeleton>, Box<Pose>, Channels, PoseKind),
    /// Each joint with its source's joint.
    Overload(Vec<(Joint, Joint)>),
    Nodes(Arc<Skeleton>),
    /// Passes its input on, at half weight.
    Custom,
    Override(Overrides),
    /// With the value that it holds the rig's one curve at.
    Curves(Arc<Skeleton>, Option<f32>),
    /// Any IK controller.
    Solver {
        weight: f32,
        has_target: bool,
    },
    /// A `FadeController`.
    Deck(Arc<Skeleton>),
    Selector(usize),
    Machine,
    Space(Arc<BlendSpace>, Vec2),
    Watcher,
}

#[derive(Clone)]
pub(crate) struct Overrides {
    pub(crate) skeleton: Arc<Skeleton>,
    /// Each has a weight, and whether it takes its children along.
    pub(crate) joints: BTreeMap<Joint, (Space, Transform, f32, bool)>,
    pub(crate) world: JointMatrix,
    pub(crate) weight: f32,
}

#[derive(Clone)]
pub(crate) struct Stratum {
    pub(crate) mode: LayerMode,
    pub(crate) weight: f32,
    pub(crate) mask: Option<Arc<Mask>>,
}

impl Stratum {
    /// The layers in groups that act as one.
    fn runs(layers: &[Self]) -> impl Iterator<Item = &[Self]> {
        layers.chunk_by(|a, b| a.mode == LayerMode::Average && b.mode == LayerMode::Average)
    }

    fn strength(&self) -> f32 {
        if matches!(self.mode, LayerMode::Override | LayerMode::ModelSpace) {
            self.weight.min(1.0)
        } else {
            self.weight
        }
    }
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) inputs: Vec<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    Unknown,
    Cycle,
    Other,
}

#[derive(Clone, Default)]
pub(crate) struct Naive {
    pub(crate) nodes: BTreeMap<Id, Node>,
    pub(crate) outputs: Vec<Id>,
    pub(crate) reports_updates: BTreeSet<Id>,
    pub(crate) values: [f32; PARAMETERS.len()],
    pub(crate) bindings: Vec<Binding>,
    pub(crate) mover: Option<Id>,
    pub(crate) ledger: Ledger,
    open: time::OpenRanges,
}

pub(crate) fn require(is_met: bool) -> Result<(), Refusal> {
    if is_met { Ok(()) } else { Err(Refusal::Other) }
}

pub(crate) fn clamped(value: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, most) }
}

impl Naive {
    pub(crate) fn node(&mut self, id: Id) -> Result<&mut Node, Refusal> {
        self.nodes.get_mut(&id).ok_or(Refusal::Unknown)
    }

    /// Adds or replaces a controller, if the whole graph makes sense afterwards.
    pub(crate) fn put(&mut self, id: Id, node: Node) -> Result<(), Refusal> {
        node.inputs.iter().try_for_each(|&input| self.node(input).map(drop))?;
        if self.beneath(&node.inputs).contains(&id) {
            return Err(Refusal::Cycle);
        }
        let mut after = self.clone();
        after.nodes.insert(id, node);
        require(after.nodes.keys().all(|&each| after.fits(each)))?;
        require(!self.is_used(id) || self.shape(id) == after.shape(id))?;
        *self = after;
        self.set_output(id, self.outputs.contains(&id))
    }

    /// Replaces a controller by a changed copy.
    pub(crate) fn alter(&mut self, id: Id, change: impl FnOnce(&mut Node) -> Option<()>) -> Result<(), Refusal> {
        let mut node = self.node(id)?.clone();
        change(&mut node).ok_or(Refusal::Other)?;
        self.put(id, node)
    }

    pub(crate) fn remove(&mut self, id: Id) -> Result<(), Refusal> {
        self.node(id)?;
        require(!self.is_used(id))?;
        self.nodes.remove(&id);
        self.outputs.retain(|&output| output != id);
        Ok(())
    }

    pub(crate) fn collect(&mut self) -> usize {
        let (needed, before) = (self.beneath(&self.outputs), self.nodes.len());
        self.nodes.retain(|id, _| needed.contains(id));
        before - needed.len()
    }

    pub(crate) fn set_output(&mut self, id: Id, is_wanted: bool) -> Result<(), Refusal> {
        if !(matches!(self.node(id)?.kind, Kind::Skin(_) | Kind::Nodes(_)) || is_wanted) {
            self.outputs.retain(|&output| output != id);
        } else if !self.outputs.contains(&id) {
            self.outputs.push(id);
        }
        Ok(())
    }

    /// The skeleton and the kind of pose that a controller gives.
    pub(crate) fn gives(&self, id: Id) -> (&Arc<Skeleton>, PoseKind) {
        match &self.nodes[&id].kind {
            Kind::Player(player) => (player.take.clip.skeleton(), player.take.raw.kind),
            Kind::Pose(skeleton, .., kind) => (skeleton, *kind),
            Kind::Deck(skeleton) => (skeleton, PoseKind::Whole),
            _ => self.gives(self.nodes[&id].inputs[0]),
        }
    }

    fn shape(&self, id: Id) -> (ContentId, PoseKind) {
        (self.gives(id).0.id(), self.gives(id).1)
    }

    fn fits(&self, id: Id) -> bool {
        let (Node { kind, inputs }, own @ (skeleton, pose_kind)) = (&self.nodes[&id], self.shape(id));
        let suits = |mask: &Option<Arc<Mask>>| mask.iter().all(|mask| mask.skeleton_id() == skeleton);
        let has = |id: Id, joint: Joint| joint.index() < self.gives(id).0.joints().len();
        let are_alike = inputs.iter().all(|&input| self.shape(input) == own);
        match kind {
            Kind::Skin(skin) => own == (skin.skeleton().id(), PoseKind::Whole),
            Kind::Nodes(bound) | Kind::Curves(bound, _) | Kind::Override(Overrides { skeleton: bound, .. }) => {
                own == (bound.id(), PoseKind::Whole)
            }
            Kind::Solver { .. } => own == (STOCK.rigs[0].skeleton().id(), PoseKind::Whole),
            Kind::Masks(masks) => are_alike && masks.iter().all(suits),
            Kind::Layers(layers) => layers.iter().zip(&inputs[1..]).all(|(layer, &input)| {
                let wanted = if layer.mode == LayerMode::Additive { PoseKind::Additive } else { pose_kind };
                let has_space = layer.mode != LayerMode::ModelSpace || pose_kind == PoseKind::Whole;
                self.shape(input) == (skeleton, wanted) && suits(&layer.mask) && has_space
            }),
            Kind::Overload(joints) => {
                inputs.iter().all(|&input| self.gives(input).1 == PoseKind::Whole)
                    && joints.iter().zip(&inputs[1..]).all(|(&(to, from), &input)| has(id, to) && has(input, from))
            }
            _ => are_alike,
        }
    }

    fn is_used(&self, id: Id) -> bool {
        self.nodes.values().any(|node| node.inputs.contains(&id))
    }

    /// `roots`, and all that they lead to.
    fn beneath(&self, roots: &[Id]) -> BTreeSet<Id> {
        descend(roots, |id| self.nodes[&id].inputs.clone()).into_iter().collect()
    }
}

/// `roots` and all that `next` leads to, once each, depth first, and each after all that it leads to.
fn descend(roots: &[Id], next: impl Fn(Id) -> Vec<Id>) -> Vec<Id> {
    fn visit(id: Id, next: &impl Fn(Id) -> Vec<Id>, done: &mut Vec<Id>) {
        if !done.contains(&id) {
            next(id).into_iter().for_each(|input| visit(input, next, done));
            done.push(id);
        }
    }
    let mut done = Vec::new();
    roots.iter().for_each(|&root| visit(root, &next, &mut done));
    done
}
