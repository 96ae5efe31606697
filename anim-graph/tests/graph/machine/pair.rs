//! Picks handles, and makes each new controller for the graph and the model together.

use std::any::Any;
use std::hash::Hasher;
use std::sync::Arc;

use anim_graph::*;

use super::assets::{STOCK, choose};
use super::checks::is_sane;
use super::edit::{LayerSpec, Pick, Scope, Setting, Spec};
use super::model::{Clock, Id, Kind, Naive, Node, Overrides, Player, Refusal, Stratum, clamped};

/// Picks from here up ask for something that is likely to be refused.
const WILD: Pick = 240;
/// Enough for every kind of wiring, and few enough to be quick.
const MOST_CONTROLLERS: usize = 32;

const REPLACING: [LayerMode; 5] =
    [LayerMode::Override, LayerMode::Average, LayerMode::ModelSpace, LayerMode::Average, LayerMode::Override];

/// Every handle that was ever made, by id: without its type, and with it.
pub(super) type Handles = Vec<(AnyHandle, Box<dyn Any>)>;

/// A graph, and the model that it must agree with.
pub(super) struct Pair<'a> {
    pub(super) graph: &'a mut Graph,
    pub(super) model: &'a mut Naive,
    pub(super) handles: &'a mut Handles,
    pub(super) scope: Scope,
}

#[derive(Clone, Debug)]
struct Half;

impl Controller for Half {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(1)?.get(0)
    }

    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(0)
    }

    fn hash_state(&self, _: &mut dyn Hasher) {}

    fn input_weight(&self, _: usize, _: usize) -> Option<f32> {
        Some(0.5)
    }
}

struct Nowhere;

impl Scene for Nowhere {
    fn find(&self, _: Option<SceneNode>, _: &str) -> Option<SceneNode> {
        None
    }

    fn set_local(&mut self, _: SceneNode, _: Transform) {}
}

impl Pair<'_> {
    fn pick_among(&self, ids: impl Iterator<Item = Id>, pick: Pick) -> Option<Id> {
        let all: Vec<_> = ids.collect();
        let live: Vec<_> = all.iter().copied().filter(|id| self.model.nodes.contains_key(id)).collect();
        let ids = if pick < WILD && !live.is_empty() { live } else { all };
        (!ids.is_empty()).then(|| *choose(&ids, pick))
    }

    /// Any controller. There always is one, if only a foreign one.
    pub(super) fn any(&self, pick: Pick) -> (Id, AnyHandle) {
        let id = self.pick_among(0..self.handles.len(), pick).unwrap();
        (id, self.handles[id].0)
    }

    /// A controller of type `C`, if one was ever made.
    pub(super) fn typed<C: Controller>(&self, pick: Pick) -> Option<(Id, Handle<C>)> {
        let id = self.pick_among((0..self.handles.len()).filter(|&id| self.handles[id].1.is::<Handle<C>>()), pick)?;
        Some((id, *self.handles[id].1.downcast_ref()?))
    }

    /// Makes one request of both, and checks that they agree on it and that a refusal changes nothing.
    pub(super) fn both(
        &mut self,
        real: impl FnOnce(&mut Graph) -> Result<(), GraphError>,
        naive: impl FnOnce(&mut Naive) -> Result<(), Refusal>,
    ) {
        let before = self.graph.state_hash();
        match (real(self.graph), naive(self.model)) {
            (Ok(()), Ok(())) => return,
            (Err(GraphError::UnknownHandle), expected) => assert_eq!(expected, Err(Refusal::Unknown)),
            (Err(GraphError::Wiring { cause: WiringError::Cycle, .. }), expected) => {
                assert_eq!(expected, Err(Refusal::Cycle))
            }
            (Err(_), Err(_)) => {}
            (found, expected) => panic!("the graph says {found:?}, and the model {expected:?}"),
        }
        assert_eq!(self.graph.state_hash(), before, "a refusal changed the graph");
    }

    /// Adds a controller, or puts it in place of another of its type.
    pub(super) fn build(&mut self, spec: Spec, place: Option<Pick>) {
        let handle = |pick| self.any(pick).1;
        macro_rules! put {
            ($unwired:expr, $kind:expr, $inputs:expr) => {{
                let (unwired, kind, inputs) = ($unwired, $kind, Vec::from_iter($inputs));
                self.put(unwired, kind, &inputs, place)
            }};
        }
        match spec {
            Spec::Loop(clip) | Spec::Clip(clip, _) => {
                let take = choose(&STOCK.clips, clip);
                let playback = if let Spec::Clip(_, ending) = spec { ending.get() } else { Playback::Loop };
                put!(InterpolatorController::new(&take.clip, playback), Kind::Player(Player::new(take, playback)), []);
            }
            Spec::Timeline(ending) => {
                let ((timeline, take), playback) = (&STOCK.timeline, ending.get());
                put!(TimelineController::new(timeline, playback), Kind::Player(Player::new(take, playback)), []);
            }
            Spec::Copy(source) => {
                let Some((skeleton, pose, kind)) = self.pose_of(source) else { return };
                let unwired = PoseController::new(&skeleton, &pose, kind).unwrap();
                put!(unwired, Kind::Pose(skeleton, pose.into(), Channels::all(), kind), []);
            }
            Spec::Override(input, skin) => {
                let skeleton = choose(&STOCK.skins, skin).skeleton().clone();
                let (joints, world) = Default::default();
                put!(
                    OverrideController::new(handle(input), &skeleton),
                    Kind::Override(Overrides { skeleton, joints, world, weight: 1.0 }),
                    [input]
                );
            }
            Spec::Curves(input, skin) => {
                let skeleton = choose(&STOCK.skins, skin).skeleton();
                put!(CurveController::new(handle(input), skeleton), Kind::Curves(skeleton.clone(), None), [input]);
            }
            Spec::Solver(input, which) => {
                let (body, solvers) = (STOCK.rigs[0].skeleton(), &STOCK.solvers);
                let kind = Kind::Solver { weight: 1.0, has_target: false };
                match which % if self.scope == Scope::Everything { 4 } else { 3 } {
                    0 => put!(TwoBoneController::new(handle(input), body, &solvers.limb), kind, [input]),
                    1 => put!(LookAtController::new(handle(input), body, &solvers.gaze), kind, [input]),
                    2 => put!(ChainController::new(handle(input), body, &solvers.chain), kind, [input]),
                    _ => put!(FeetController::new(handle(input), body, &solvers.feet), kind, [input]),
                }
            }
            Spec::Directed(directed) => _ = self.build_directed(directed, place),
            Spec::Blend(first, second, third, delta) => {
                let inputs = || [Some(first), second, third].into_iter().flatten();
                put!(BlendController::new(inputs().map(handle)), Kind::Blend(0.0), inputs());
                // Blends start at their first input, and too few would ever leave it.
                self.set(first, Setting::Delta(delta));
            }
            Spec::Reference(input) => put!(ReferenceController::new(handle(input)), Kind::Reference, [input]),
            Spec::Layers(base, first, second) => {
                let specs = [first].into_iter().chain(second);
                let (layers, strata): (Vec<_>, _) = specs.clone().map(|layer| self.layer(layer)).unzip();
                let inputs = [base].into_iter().chain(specs.map(|layer| layer.input));
                put!(LayerController::new(handle(base), layers), Kind::Layers(strata), inputs);
            }
            Spec::Skin(input, skin) => {
                let skin = choose(&STOCK.skins, skin);
                put!(SkinController::new(handle(input), skin), Kind::Skin(skin.clone()), [input]);
            }
            Spec::Fade(from, to, length) => {
                let made = TransitionController::new(handle(from), handle(to), length.get());
                assert_eq!(made.is_ok(), super::ticks(length).is_ok());
                let (Ok(unwired), Ok(length)) = (made, super::ticks(length)) else { return };
                put!(
                    unwired,
                    Kind::Fade { clock: Clock::START, length: length.max(0), has_finished: false },
                    [from, to]
                );
            }
            Spec::Masks(inputs) if inputs[0].1 >= 192 => {
                let inputs = inputs.map(|(input, _)| input);
                put!(MaskController::without_masks(inputs.map(handle)), Kind::Masks(vec![None; 2]), inputs);
            }
            Spec::Masks(inputs) => {
                let masked = inputs.map(|(input, mask)| (handle(input), choose(&STOCK.masks, mask)));
                let kind = Kind::Masks(masked.iter().map(|&(_, mask)| Some(mask.clone())).collect());
                put!(MaskController::new(masked), kind, inputs.map(|(input, _)| input));
            }
            Spec::Pose { skin, is_at_rest } => {
                let skeleton = choose(&STOCK.skins, skin).skeleton();
                let (unwired, pose) = match is_at_rest {
                    true => (PoseController::at_rest(skeleton), skeleton.rest()),
                    false => (PoseController::identity(skeleton), skeleton.identity()),
                };
                put!(
                    unwired,
                    Kind::Pose(skeleton.clone(), Box::new(pose.clone()), Channels::all(), PoseKind::Whole),
                    []
                );
            }
            Spec::Overload(base) => put!(OverloadedNodeController::new(handle(base)), Kind::Overload(vec![]), [base]),
            Spec::Nodes(input, skin) => {
                let skeleton = choose(&STOCK.skins, skin).skeleton();
                put!(
                    NodeTransformController::new(handle(input), skeleton, &Nowhere),
                    Kind::Nodes(skeleton.clone()),
                    [input]
                );
            }
            Spec::Custom(input) => put!(Unwired::new(Half, [handle(input)]), Kind::Custom, [input]),
        }
    }

    /// The pose that a controller has now, if it is one that means anything.
    pub(super) fn pose_of(&self, pick: Pick) -> Option<(Arc<Skeleton>, Pose, PoseKind)> {
        let (id, handle) = self.any(pick);
        let (pose, (skeleton, kind)) = (Evaluator::new().pose(self.graph, handle).ok()?.clone(), self.model.gives(id));
        is_sane(skeleton, &pose).then(|| (skeleton.clone(), pose, kind))
    }

    pub(super) fn layer(&self, LayerSpec { input, weight, mask, mode }: LayerSpec) -> (Layer, Stratum) {
        let (input, mask) = (self.any(input).1, mask.map(|mask| choose(&STOCK.masks, mask).clone()));
        let adds = (self.graph.pose_kind(input) == Ok(PoseKind::Additive)) == (mode < WILD);
        let mode = if adds { LayerMode::Additive } else { *choose(&REPLACING, mode) };
        let layer = mask.iter().fold(Layer::new(input, mode).weighted(weight.get()), Layer::masked);
        (layer, Stratum { mode, weight: clamped(weight.get(), 16.0), mask })
    }

    pub(super) fn put<C: Controller + Duplicate>(
        &mut self,
        unwired: Unwired<C>,
        kind: Kind,
        inputs: &[Pick],
        place: Option<Pick>,
    ) {
        let node = Node { kind, inputs: inputs.iter().map(|&pick| self.any(pick).0).collect() };
        if let Some((id, handle)) = place.and_then(|pick| self.typed::<C>(pick)) {
            let replace = |model: &mut Naive| {
                let layers = node.inputs.len().saturating_sub(1);
                model.node(id).map(drop).and_then(|()| model.put(id, node))?;
                model.bindings.retain(|it| !matches!(it.port, Port::Layer(layer) if it.id == id && layer >= layers));
                model.ledger.forget(handle.any());
                Ok(())
            };
            self.both(|graph| graph.replace(handle, unwired), replace);
        } else if self.model.nodes.len() < MOST_CONTROLLERS {
            let (id, mut added) = (self.handles.len(), None);
            self.both(|graph| graph.add(unwired).map(|handle| added = Some(handle)), |model| model.put(id, node));
            self.handles.extend(added.map(|handle| (handle.any(), Box::new(handle) as _)));
        }
    }
}
