//! The controls of clocks, overrides and IK, each for the graph and then for the model.

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

use super::assets::{choose, joint};
use super::changes::transform;
use super::edit::{Button, Control, Number, Pick};
use super::model::{Id, Kind, Naive, Node, PARAMETERS, Refusal, clamped, require};
use super::pair::Pair;

/// Clips and timelines have the same controls, and no trait for them.
macro_rules! press {
    ($player:expr, $button:expr) => {{
        let (player, mut result) = ($player, Ok(()));
        match $button {
            Button::Play => player.play(),
            Button::Pause => player.pause(),
            Button::Stop => player.stop(),
            Button::Hold(position) => player.hold(position.get()),
            Button::Ending(ending) => player.set_playback(ending.get()),
            Button::Rate(rate) => result = player.set_rate(rate.get()),
        }
        result
    }};
}

pub(super) fn press(player: &mut InterpolatorController, button: Button) -> Result<(), GraphError> {
    press!(player, button)
}

impl Pair<'_> {
    pub(super) fn control(&mut self, pick: Pick, control: Control) -> Option<()> {
        match control {
            Control::Clip(button) => {
                let (id, handle) = self.typed(pick)?;
                self.both(|graph| press(graph.get_mut(handle)?, button), |model| press_naively(model, id, button));
            }
            Control::Timeline(button) => {
                let (id, handle) = self.typed::<TimelineController>(pick)?;
                self.both(|graph| press!(graph.get_mut(handle)?, button), |model| press_naively(model, id, button));
            }
            Control::Override { joint: which, space, place, weight, takes_children } => {
                let ((id, handle), joint) = (self.typed::<OverrideController>(pick)?, joint(which));
                let space = *choose(&[Space::Local, Space::Model, Space::World], space);
                let (place, weight) = (transform(which, place.get()), weight.get());
                let to = Override::new(space, place).weighted(weight);
                let to = if takes_children { to } else { to.without_children() };
                let naive = |model: &mut Naive| {
                    open!(model.node(id)?, Kind::Override(overrides));
                    require(joint.index() < overrides.skeleton.joints().len() && place.translation.is_finite())?;
                    overrides.joints.insert(joint, (space, place, clamped(weight, 1.0), takes_children));
                    Ok(())
                };
                self.both(|graph| graph.get_mut(handle)?.set(joint, to), naive);
            }
            Control::Release(which) => {
                let naive = |node: &mut Node| {
                    open!(node, Kind::Override(overrides));
                    overrides.joints.remove(&joint(which));
                };
                self.tune::<OverrideController>(pick, |overrides| overrides.release(joint(which)), naive)?;
            }
            Control::World(number) => {
                let (id, handle) = self.typed::<OverrideController>(pick)?;
                let world = transform(number.0, number.get()).to_matrix();
                let naive = |model: &mut Naive| {
                    open!(model.node(id)?, Kind::Override(overrides));
                    require(world.inverse().is_some()).map(|()| overrides.world = world)
                };
                self.both(|graph| graph.get_mut(handle)?.set_world(world), naive);
            }
            Control::Curve(value) => {
                let ((id, handle), value) = (self.typed::<CurveController>(pick)?, value.map(Number::get));
                let real = |graph: &mut Graph| match value {
                    Some(value) => graph.get_mut(handle)?.set("puff", value),
                    None => graph.get_mut(handle)?.release("puff"),
                };
                self.both(real, |model| {
                    open!(model.node(id)?, Kind::Curves(_, held));
                    require(value.is_none_or(f32::is_finite)).map(|()| *held = value)
                });
            }
            Control::Aim { anchor, place, weight } => self.aim(pick, anchor, place.get(), weight.get())?,
            Control::Parameter(which, number) => {
                self.set_parameter(usize::from(which) % PARAMETERS.len(), number.get())
            }
            Control::Bind(which, port) => self.bind(pick, usize::from(which) % PARAMETERS.len(), port),
            Control::Unbind(port) => self.unbind(pick, port),
        }
        Some(())
    }

    /// Gives any IK controller a target, a weight and a place in the world.
    fn aim(&mut self, pick: Pick, anchor: Pick, place: f32, weight: f32) -> Option<()> {
        let solvers = self.model.nodes.iter().filter(|(_, node)| matches!(node.kind, Kind::Solver { .. }));
        let solvers: Vec<_> = solvers.map(|(&id, _)| id).collect();
        let id = solvers[usize::from(pick).checked_rem(solvers.len())?];
        let (any, point) = (self.handles[id].0, Vec3::new(place, 0.25, -place));
        let world = Transform::from_translation(Vec3::splat(f32::from(anchor % 3))).to_matrix();
        let target = match anchor % 5 {
            0 => None,
            1 => Some(Target::model(point)),
            2 => Some(Target::world(point)),
            3 => Some(Target::model(point).turned(Quat::from_rotation_y(anchor.into()))),
            _ => Some(Target::socket(joint(anchor))),
        };
        let is_usable = point.is_finite() || matches!(anchor % 5, 0 | 4);
        let ground = matches!(anchor % 5, 1..4).then_some(Ground { point, normal: Vec3::new(0.3, 1.0, 0.0) });
        let has_feet = self.graph.downcast::<FeetController>(any).is_ok();
        let real = |graph: &mut Graph| {
            macro_rules! give {
                ($type:ty, $solver:ident => $target:expr) => {
                    if let Ok(handle) = graph.downcast::<$type>(any) {
                        let $solver = &mut graph[handle];
                        $target?;
                        $solver.set_weight(weight);
                        $solver.set_world(world)?;
                    }
                };
            }
            give!(TwoBoneController, it => if anchor < 128 { it.set_target(target) } else { it.set_target(target).and(it.set_pole(target)) });
            give!(LookAtController, it => it.set_target(target));
            give!(ChainController, it => it.set_target(target));
            give!(FeetController, it => it.set_ground((anchor % 2).into(), ground));
            Ok(())
        };
        let kind = Kind::Solver { weight: clamped(weight, 1.0), has_target: target.is_some() || has_feet };
        self.both(real, |model| require(is_usable).and(model.node(id)).map(|node| node.kind = kind));
        Some(())
    }
}

fn press_naively(model: &mut Naive, id: Id, button: Button) -> Result<(), Refusal> {
    open!(model.node(id)?, Kind::Player(player));
    match button {
        Button::Play => player.play(),
        Button::Pause => player.is_paused = true,
        Button::Stop => {
            player.is_paused = true;
            player.rewind();
        }
        Button::Hold(position) => player.hold(position.get()),
        Button::Ending(ending) => player.set_playback(ending.get()),
        Button::Rate(rate) => require(rate.get().abs() <= 1e6).map(|()| player.clock.rate = rate.get())?,
    }
    Ok(())
}
