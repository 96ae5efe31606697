//! The controller for each kind of node.

use std::sync::Arc;

use anim_core::glam::Vec2;

use super::builder::{Builder, Site};
use super::source::{Name, Result};
use super::syntax::{self, Node, Number};
use crate::*;

impl Builder<'_> {
    pub(super) fn node(&mut self, site: Site<'_>, node: Node) -> Result<AnyHandle> {
        let (source, skeleton, Site { place, scope, .. }) = (self.source, self.rig.model.skeleton(), site);
        match node {
            Node::Clip(clip) => self.node(site, Node::Play { clip, playback: None, rate: None, position: None }),
            Node::Play { clip, playback, rate, position } => {
                let clip = self.rig.clip(clip)?;
                let player = InterpolatorController::new(&clip, playback.unwrap_or(clip.settings().ending()));
                let handle = self.add(site, player)?;
                self.configure(handle, &[(Port::Rate, rate), (Port::Position, position)])
            }
            Node::Timeline { tracks, duration, playback, rate, position } => {
                let timeline = self.rig.timeline(place, &tracks, duration)?;
                let handle = self.add(site, TimelineController::new(&timeline, playback.unwrap_or(Playback::Once)))?;
                self.configure(handle, &[(Port::Rate, rate), (Port::Position, position)])
            }
            Node::Fade { play } => self.fade(site, play),
            Node::Pose => Ok(self.add(site, PoseController::at_rest(skeleton))?.any()),
            Node::Reference(target) => {
                let target = self.input(scope, target)?;
                Ok(self.add(site, ReferenceController::new(target))?.any())
            }
            Node::Blend { inputs, delta, rate, sync } => {
                let blend = BlendController::new(self.inputs(scope, inputs)?);
                let handle = self.add(site, blend.synchronized(sync.unwrap_or_default()))?;
                self.configure(handle, &[(Port::Delta, delta), (Port::Rate, rate)])
            }
            Node::BlendSpace { samples, x, y, rate, sync } => {
                let space = self.blend_space(site, &samples)?;
                let sync = sync.unwrap_or(space.sync);
                let handle = self.add(site, space.synchronized(sync))?;
                self.configure(handle, &[(Port::X, x), (Port::Y, y), (Port::Rate, rate)])
            }
            Node::Transition { seconds, .. } if seconds < 0.0 => {
                Err(source.error(place, format!("a transition cannot take {} s", anim_core::internal::brief(seconds))))
            }
            Node::Transition { from, to, seconds, sync } => {
                let fade = TransitionController::new(self.input(scope, from)?, self.input(scope, to)?, seconds);
                Ok(self.add(site, source.check(place, fade)?.synchronized(sync.unwrap_or_default()))?.any())
            }
            Node::Selector { inputs, choice, by, sync } => {
                let mut selector = SelectorController::new(self.inputs(scope, inputs)?);
                let (by, sync) = (by.unwrap_or(Handover::Cut), sync.unwrap_or_default());
                source.check(place, selector.controller.set_handover(by, sync))?;
                let handle = self.add(site, selector)?;
                self.configure(handle, &[(Port::Choice, choice)])
            }
            Node::StateMachine { states, transitions, exits } => self.machine(site, &states, &transitions, &exits),
            Node::Layers { base, layers, sync } => self.layers(site, base, &layers, sync.unwrap_or_default()),
            Node::Masks(parts) => {
                let part = |&(mask, input)| Ok((self.input(scope, input)?, self.rig.mask(mask)?));
                let parts = parts.0.iter().map(part).collect::<Result<Vec<_>>>()?;
                Ok(self.add(site, MaskController::new(parts.iter().map(|(input, mask)| (*input, mask))))?.any())
            }
            Node::Override { input, weight } => {
                let overrides = OverrideController::new(self.input(scope, input)?, skeleton);
                self.weighted(site, overrides, weight)
            }
            Node::Curves { input, values } => {
                let mut curves = CurveController::new(self.input(scope, input)?, skeleton);
                for (name, value) in values.0 {
                    let Number(value) = source.read(value)?;
                    source.look_up(name, |name| curves.controller.set(name, value))?;
                }
                Ok(self.add(site, curves)?.any())
            }
            Node::TwoBone { input, limb, target, pole, weight } => {
                let limb = Arc::new(self.rig.limb(limb)?);
                let mut solver = TwoBoneController::new(self.input(scope, input)?, skeleton, &limb);
                source.check(place, solver.controller.set_target(self.rig.target(target)?))?;
                source.check(place, solver.controller.set_pole(self.rig.target(pole)?))?;
                self.weighted(site, solver, weight)
            }
            Node::LookAt { input, gaze, target, weight } => {
                let gaze = Arc::new(self.rig.gaze(gaze)?);
                let mut solver = LookAtController::new(self.input(scope, input)?, skeleton, &gaze);
                source.check(place, solver.controller.set_target(self.rig.target(target)?))?;
                self.weighted(site, solver, weight)
            }
            Node::Chain { input, root, tip, target, weight } => {
                let chain = source.check(place, Chain::new(skeleton, self.rig.joint(root)?, self.rig.joint(tip)?))?;
                let mut solver = ChainController::new(self.input(scope, input)?, skeleton, &Arc::new(chain));
                source.check(place, solver.controller.set_target(self.rig.target(target)?))?;
                self.weighted(site, solver, weight)
            }
            Node::Feet { input, body, easing, weight } => {
                let feet = Arc::new(self.rig.feet(body)?);
                let mut solver = FeetController::new(self.input(scope, input)?, skeleton, &feet);
                source.check(place, easing.map_or(Ok(()), |easing| solver.controller.set_easing(easing)))?;
                self.weighted(site, solver, weight)
            }
        }
    }

    fn weighted<C: Controller + Duplicate>(
        &mut self,
        site: Site<'_>,
        unwired: Unwired<C>,
        weight: syntax::Setting,
    ) -> Result<AnyHandle> {
        let handle = self.add(site, unwired)?;
        self.configure(handle, &[(Port::Weight, weight)])
    }

    fn fade(&mut self, site: Site<'_>, play: Option<Name>) -> Result<AnyHandle> {
        let clips = self.clip_set.take().map_or_else(|| self.rig.clip_set(), Ok);
        let mut fade = FadeController::new(self.clip_set.insert(self.source.check(site.place, clips)?));
        if let Some(name) = play {
            self.source.check(name, fade.controller.play(&self.rig.clip(name)?))?;
        }
        Ok(self.add(site, fade)?.any())
    }

    fn layers(
        &mut self,
        site: Site<'_>,
        base: syntax::Input,
        written: &[syntax::Layer],
        sync: SyncMode,
    ) -> Result<AnyHandle> {
        let (base, mut layers) = (self.input(site.scope, base)?, Vec::new());
        for syntax::Layer { node, mode, mask, .. } in written {
            let input = self.input(site.scope, *node)?;
            let is_additive = self.graph.pose_kind(input) == Ok(PoseKind::Additive);
            let usual = if is_additive { LayerMode::Additive } else { LayerMode::Override };
            let mask = mask.map(|mask| self.rig.mask(mask)).transpose()?;
            layers.push(mask.iter().fold(Layer::new(input, mode.unwrap_or(usual)), Layer::masked));
        }
        let handle = self.add(site, LayerController::new(base, layers).synchronized(sync))?;
        let weights: Vec<_> = (0..).zip(written).map(|(number, layer)| (Port::Layer(number), layer.weight)).collect();
        self.configure(handle, &weights)
    }

    fn blend_space(&mut self, site: Site<'_>, samples: &[syntax::Sample]) -> Result<Unwired<BlendSpaceController>> {
        let inputs = self.inputs(site.scope, samples.iter().map(|sample| sample.node))?;
        let points = samples.iter().zip(&inputs).map(|(sample, &input)| self.point(sample, input));
        let space = BlendSpace::plane(points.collect::<Result<Vec<_>>>()?).map_err(|error| match error {
            BlendSpaceError::Repeated { first, second, .. } => {
                let later = &samples[first.max(second)];
                let advice = "; one with no `at` is at its clip's speed, which `measure: true` finds";
                let place = later.at.map_or(later.node, |at| at.cast());
                self.source.error(place, format!("{error}{}", if later.at.is_none() { advice } else { "" }))
            }
            _ => self.source.error(site.place, error),
        })?;
        Ok(BlendSpaceController::new(&space, inputs))
    }

    fn point(&self, sample: &syntax::Sample, input: AnyHandle) -> Result<Vec2> {
        match sample.at {
            Some(at) if self.source.text(at).starts_with('(') => {
                self.source.read(at.cast()).map(|(x, y): (Number, Number)| Vec2::new(x.0, y.0))
            }
            Some(at) => Ok(Vec2::new(self.source.read(at)?.0, 0.0)),
            None => {
                let player = self.graph.resolve::<InterpolatorController>(input);
                let player =
                    self.source.check(sample.node, player.or(Err("a sample that is not a clip needs an `at`")))?;
                let (clip, rate) = (self.graph[player].clip(), self.graph[player].rate());
                let distance = clip.motion(Ticks::ZERO, clip.duration()).translation().length();
                let speed = if distance > 0.0 { distance / clip.duration().seconds() as f32 } else { 0.0 };
                Ok(Vec2::new(speed * rate, 0.0))
            }
        }
    }
}
