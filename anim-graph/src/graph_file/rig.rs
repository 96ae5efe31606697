//! What a file says of the model's joints: masks, sockets, and the definitions that IK needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;

use super::clips::first_frame;
use super::source::{Name, Result, Source, Written};
use super::syntax::{self, Number};
use crate::Target;
use anim_core::Compose;

/// The model, with the assets that the file adds to it.
pub(super) struct Rig<'a> {
    pub(super) source: Source<'a>,
    pub(super) model: &'a Model,
    pub(super) clips: BTreeMap<String, Arc<Clip>>,
    pub(super) sockets: BTreeMap<String, Socket>,
    /// By pattern.
    masks: BTreeMap<String, Arc<Mask>>,
}

impl<'a> Rig<'a> {
    pub(super) fn new(source: Source<'a>, model: &'a Model, file: &syntax::File) -> Result<Self> {
        let (clips, sockets, masks) = Default::default();
        let mut rig = Self { source, model, clips, sockets, masks };
        let meter = file.gait.map(|gait| rig.gait_meter(gait)).transpose()?;
        for (name, clip) in source.entries("clip", &file.clips)? {
            let clip = rig.make_clip(&name, clip, meter.as_ref())?;
            rig.clips.insert(name, clip);
        }
        for (name, socket) in source.entries("socket", &file.sockets)? {
            rig.sockets.insert(name, rig.make_socket(socket)?);
        }
        Ok(rig)
    }

    fn axes(&self) -> Axes {
        self.model.coordinates().axes.unwrap_or(Axes::Y_UP)
    }

    pub(super) fn up_axis(&self) -> Axis {
        self.axes().up()
    }

    fn up(&self, given: Option<syntax::Vector>) -> Vec3 {
        given.map_or(self.up_axis().vector(), Vec3::from)
    }

    pub(super) fn joint(&self, name: Name) -> Result<Joint> {
        self.source.look_up(name, |name| self.model.joint(name))
    }

    pub(super) fn joints(&self, names: &[Name]) -> Result<Vec<Joint>> {
        names.iter().map(|&name| self.joint(name)).collect()
    }

    pub(super) fn mask(&mut self, place: Name) -> Result<Arc<Mask>> {
        let pattern = self.source.read(place)?;
        if let Some(mask) = self.masks.get(&pattern) {
            return Ok(mask.clone());
        }
        let mask = self.source.check(place, self.model.mask(&pattern))?;
        Ok(self.masks.entry(pattern).or_insert(mask).clone())
    }

    fn make_socket(&self, place: Written<syntax::Socket>) -> Result<Socket> {
        let syntax::Socket { joint, matching, translation, degrees } = self.source.read(place)?;
        let (joint, mut base) = (self.joint(joint)?, Transform::IDENTITY);
        if let Some(posed) = matching {
            let places = self.model.skeleton().model_matrices(&first_frame(&*self.clip(posed.clip)?));
            let inverse = places[joint.index()].inverse().ok_or("the socket's joint has no size in that clip");
            let offset = self.source.check(place, inverse)? * places[self.joint(posed.joint)?.index()];
            base = Transform::from_matrix(&offset);
        }
        let [translation, degrees] = [translation, degrees].map(|it| it.map_or(Vec3::ZERO, Vec3::from));
        let turn = |axis: Vec3| {
            let (sine, cosine) = libm::sincosf(degrees.dot(axis).to_radians() / 2.0);
            Quat::from_vec4((axis * sine).extend(cosine))
        };
        let rotation = turn(Vec3::Z).after(turn(Vec3::Y)).after(turn(Vec3::X));
        let offset = Transform { translation, rotation, ..Transform::IDENTITY };
        self.source.check(place, Socket::new(joint, base).and_then(|socket| socket.then(offset)))
    }

    pub(super) fn target(&self, target: Option<syntax::Target>) -> Result<Option<Target>> {
        let Some(target) = target else { return Ok(None) };
        Ok(Some(match target {
            syntax::Target::Model(x, y, z) => Target::model(Vec3::new(x.0, y.0, z.0)),
            syntax::Target::World(x, y, z) => Target::world(Vec3::new(x.0, y.0, z.0)),
            syntax::Target::Joint(name) => Target::socket(self.joint(name)?),
            syntax::Target::Socket(name) => {
                Target::socket(*self.source.look_up(name, |name| super::named("socket", name, &self.sockets))?)
            }
        }))
    }

    pub(super) fn limb(&self, place: Written<syntax::Limb>) -> Result<Limb> {
        let syntax::Limb { joints, bend } = self.source.read(place)?;
        let joints = self.joints(&joints)?.try_into().or(Err("a limb has three joints: its root, middle and tip"));
        self.source.check(place, Limb::new(self.model.skeleton(), self.source.check(place, joints)?, bend.into()))
    }

    pub(super) fn gaze(&self, place: Written<syntax::Gaze>) -> Result<Gaze> {
        let syntax::Gaze { joints, forward, up, eye, sight, yaw_degrees, up_degrees, down_degrees } =
            self.source.read(place)?;
        let joints = joints.0.iter().map(|&(joint, share)| Ok((self.joint(joint)?, self.source.read(share)?.0)));
        let joints = joints.collect::<Result<Vec<_>>>()?;
        let limit = |degrees: Option<Number>, usual| degrees.map_or(usual, |degrees| degrees.0.to_radians());
        let limits = GazeLimits {
            yaw: limit(yaw_degrees, GazeLimits::HEAD.yaw),
            up: limit(up_degrees, GazeLimits::HEAD.up),
            down: limit(down_degrees, GazeLimits::HEAD.down),
        };
        let forward = forward.map_or(self.axes().front().vector(), Vec3::from);
        let gaze = Gaze::new(self.model.skeleton(), &joints, forward, self.up(up))
            .and_then(|gaze| gaze.with_limits(limits))
            .and_then(|gaze| eye.map(Vec3::from).into_iter().try_fold(gaze, Gaze::with_eye))
            .and_then(|gaze| sight.map(Vec3::from).into_iter().try_fold(gaze, Gaze::with_sight));
        self.source.check(place, gaze)
    }

    pub(super) fn feet(&self, place: Written<syntax::Body>) -> Result<Feet> {
        let syntax::Body { hips, legs, up, max_step, max_tilt_degrees } = self.source.read(place)?;
        let legs = legs.into_iter().map(|leg| self.limb(leg)).collect::<Result<Vec<_>>>()?;
        let (step, tilt) = (max_step.map(|step| step.0), max_tilt_degrees.map(|tilt| tilt.0.to_radians()));
        let feet = Feet::new(self.model.skeleton(), self.joint(hips)?, &legs, self.up(up))
            .and_then(|feet| step.into_iter().try_fold(feet, Feet::with_max_step))
            .and_then(|feet| tilt.into_iter().try_fold(feet, Feet::with_max_tilt));
        self.source.check(place, feet)
    }
}
