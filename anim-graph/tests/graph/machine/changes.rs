//! Rewirings and settings, each for the graph and then for the model.

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

use super::assets::{STOCK, choose, joint};
use super::edit::{Pick, Rewire, Setting};
use super::model::{Id, Kind, Naive, Node, Refusal, clamped, require};
use super::pair::Pair;
use super::ticks;

impl Pair<'_> {
    pub(super) fn rewire(&mut self, rewire: Rewire) -> Option<()> {
        match rewire {
            Rewire::Replace(pick, spec) => self.build(spec, Some(pick)),
            Rewire::Remove(pick) => {
                let (id, handle) = self.any(pick);
                self.both(|graph| graph.remove(handle), |model| model.remove(id));
            }
            Rewire::Collect => assert_eq!(self.graph.remove_unreachable(), self.model.collect()),
            Rewire::Redirect(pick, target) => {
                let ((id, handle), target) = (self.typed(pick)?, self.any(target));
                self.both(|graph| graph.redirect(handle, target.1), |model| set_input(model, id, 0, target.0));
            }
            Rewire::Input(pick, input, new) => {
                let ((id, handle), input, new) = (self.any(pick), usize::from(input % 5 / 2), self.any(new));
                self.both(|graph| graph.set_input(handle, input, new.1), |model| set_input(model, id, input, new.0));
            }
            Rewire::Clip(pick, clip, ending) => {
                let ((id, handle), take) = (self.typed(pick)?, choose(&STOCK.clips, clip));
                let change = |node: &mut Node| {
                    open!(node, Kind::Player(player));
                    player.load(take, ending.get());
                    Some(())
                };
                self.both(|graph| graph.set_clip(handle, &take.clip, ending.get()), |model| model.alter(id, change));
            }
            Rewire::Layers(pick, restack) => self.restack(pick, restack)?,
            Rewire::Skin(pick, skin) => {
                let ((id, handle), skin) = (self.typed(pick)?, choose(&STOCK.skins, skin));
                let change = |node: &mut Node| {
                    node.kind = Kind::Skin(skin.clone());
                    Some(())
                };
                self.both(|graph| graph.set_skin(handle, skin), |model| model.alter(id, change));
            }
            Rewire::Mask(pick, input, mask) => {
                let ((id, handle), input, mask) =
                    (self.typed(pick)?, usize::from(input % 5 / 2), choose(&STOCK.masks, mask));
                let change = |node: &mut Node| {
                    open!(node, Kind::Masks(masks));
                    masks.get_mut(input).map(|held| *held = Some(mask.clone()))
                };
                self.both(|graph| graph.set_mask(handle, input, mask), |model| model.alter(id, change));
            }
            Rewire::Overload { controller, source, from, to } => {
                let ((id, handle), source, from, to) =
                    (self.typed(controller)?, self.any(source), joint(from), joint(to));
                self.both(
                    |graph| graph.add_overload(handle, source.1, from, to),
                    |model| overload(model, id, to, Some((source.0, from))),
                );
            }
            Rewire::RemoveOverload(pick, to) => {
                let ((id, handle), to) = (self.typed(pick)?, joint(to));
                self.both(|graph| graph.remove_overload(handle, to), |model| overload(model, id, to, None));
            }
            Rewire::Output(pick, is_wanted) => {
                let (id, handle) = self.any(pick);
                self.both(
                    |graph| if is_wanted { graph.mark_output(handle) } else { graph.unmark_output(handle) },
                    |model| model.set_output(id, is_wanted),
                );
            }
        }
        Some(())
    }

    pub(super) fn set(&mut self, pick: Pick, setting: Setting) -> Option<()> {
        let (id, any) = self.any(pick);
        match setting {
            Setting::Time(time) => self.both(
                |graph| graph.set_time(any, time.get()),
                |model| ticks(time).and_then(|time| model.change_clocks(id, |node| node.seek(time))),
            ),
            Setting::Rate(rate) => {
                let rate = rate.get();
                self.both(
                    |graph| graph.set_rate(any, rate),
                    |model| {
                        require(rate.abs() <= 1e6)
                            .and_then(|()| model.change_clocks(id, |node| node.clock().rate = rate))
                    },
                );
            }
            Setting::Updates(number) => {
                let is_wanted = number % 4 == 0;
                self.both(
                    |graph| graph.report_updates(any, is_wanted),
                    |model| {
                        model.node(id)?;
                        model.reports_updates.remove(&id);
                        model.reports_updates.extend(is_wanted.then_some(id));
                        Ok(())
                    },
                );
            }
            Setting::Pose(source) => {
                let ((id, handle), (_, pose, _)) = (self.typed::<PoseController>(pick)?, self.pose_of(source)?);
                let naive = |model: &mut Naive| {
                    open!(model.node(id)?, Kind::Pose(skeleton, held, ..));
                    require(skeleton.id() == pose.skeleton_id()).map(|()| **held = pose.clone())
                };
                self.both(|graph| graph.get_mut(handle)?.set_pose(&pose), naive);
            }
            Setting::Delta(delta) => self.tune::<BlendController>(
                pick,
                |blend| blend.set_delta(delta.get()),
                |node| node.kind = Kind::Blend(clamped(delta.get(), 1.0)),
            )?,
            Setting::Weight(layer, weight) => self.tune::<LayerController>(
                pick,
                |layers| {
                    usize::from(layer)
                        .checked_rem(layers.layer_count())
                        .into_iter()
                        .for_each(|layer| layers.set_weight(layer, weight.get()))
                },
                |node| {
                    open!(node, Kind::Layers(layers));
                    let Some(layer) = usize::from(layer).checked_rem(layers.len()) else { return };
                    layers[layer].weight = clamped(weight.get(), 16.0);
                },
            )?,
            Setting::Channels(bits) => self.tune::<PoseController>(
                pick,
                |pose| pose.set_channels(Channels::from_bits_retain(bits)),
                |node| {
                    open!(node, Kind::Pose(_, _, channels, _));
                    *channels = Channels::from_bits_truncate(bits);
                },
            )?,
            Setting::Length(new) => {
                let (id, handle) = self.typed::<TransitionController>(pick)?;
                let naive = |model: &mut Naive| {
                    open!(model.node(id)?, Kind::Fade { clock, length, has_finished });
                    *length = ticks(new)?.max(0);
                    clock.keep_within(*length);
                    *has_finished &= clock.time(*length) == *length;
                    Ok(())
                };
                self.both(|graph| graph.get_mut(handle)?.set_length(new.get()), naive);
            }
            Setting::Joint(which, number) => {
                let ((id, handle), joint, number) = (self.typed::<PoseController>(pick)?, joint(which), number.get());
                let local = transform(which, number);
                let naive = |model: &mut Naive| {
                    open!(model.node(id)?, Kind::Pose(skeleton, pose, ..));
                    require(joint.index() < skeleton.joints().len() && number.is_finite())?;
                    pose.set_local(joint, local);
                    Ok(())
                };
                self.both(|graph| graph.get_mut(handle)?.set_joint(joint, local), naive);
            }
        }
        Some(())
    }

    /// Sets a parameter that takes any value.
    pub(super) fn tune<C: Controller>(
        &mut self,
        pick: Pick,
        real: impl FnOnce(&mut C),
        naive: impl FnOnce(&mut Node),
    ) -> Option<()> {
        let (id, handle) = self.typed(pick)?;
        self.both(|graph| graph.get_mut(handle).map(real), |model| model.node(id).map(naive));
        Some(())
    }
}

pub(super) fn transform(angle: u8, number: f32) -> Transform {
    let (rotation, scale) = (Quat::from_rotation_x(angle.into()), Vec3::new(number.clamp(-2.0, 2.0), 1.0, 0.5));
    Transform { translation: Vec3::splat(number), rotation, scale }
}

fn set_input(model: &mut Naive, id: Id, input: usize, new: Id) -> Result<(), Refusal> {
    model.node(new)?;
    model.alter(id, |node| node.inputs.get_mut(input).map(|held| *held = new))
}

fn overload(model: &mut Naive, id: Id, to: Joint, source: Option<(Id, Joint)>) -> Result<(), Refusal> {
    model.alter(id, |node| {
        open!(node, Kind::Overload(joints));
        let place = joints.iter().filter(|(joint, _)| *joint < to).count();
        let old = usize::from(joints.iter().any(|(joint, _)| *joint == to));
        joints.splice(place..place + old, source.map(|(_, from)| (to, from)));
        node.inputs.splice(place + 1..place + 1 + old, source.map(|(source, _)| source));
        Some(())
    })
}
