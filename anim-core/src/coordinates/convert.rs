use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::convert::identity;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use crate::{
    Channel, ClipError, Compose, Coordinates, Joint, JointMatrix, ModelError, PoseKind, RawClip, RawModel, Skeleton,
    Skin, TrackError, Transform,
};

impl RawModel {
    /// The same model in other coordinates. A unit or axes that either side leaves unknown stay as they are.
    ///
    /// Every length is scaled, so no joint gains a scale. Only the roots are turned, so every joint keeps its own axes,
    /// number and name. A change of handedness gives the roots a negative scale.
    pub fn converted(mut self, target: Coordinates) -> Result<Self, ModelError> {
        let Coordinates { unit, axes } = self.coordinates;
        let (units, axes) = (unit.zip(target.unit), axes.zip(target.axes));
        let change = Change {
            factor: units.map_or(1.0, |(from, to)| (from.metres() / to.metres()) as f32),
            turn: axes.map_or(Mat3::IDENTITY, |(from, to)| from.matrix_to(to)),
        };
        let reached = Coordinates { unit: units.map(|(_, to)| to), axes: axes.map(|(_, to)| to) };
        self.coordinates = reached.or(self.coordinates);
        if change.factor == 1.0 && change.turn == Mat3::IDENTITY {
            return Ok(self);
        }

        self.check_outline()?;
        self.skeleton = change.skeleton(&self.skeleton)?;
        for skin in &mut self.skins {
            let inverse_binds = skin.inverse_binds().iter().map(|matrix| change.inverse_bind(matrix));
            *skin = Skin::new(&self.skeleton, skin.joints().iter().copied().zip(inverse_binds))?;
        }
        let mut meshes = BTreeMap::new();
        for part in self.parts.iter_mut().filter(|_| change.factor != 1.0) {
            part.mesh = Arc::clone(match meshes.entry(part.mesh.id()) {
                Entry::Occupied(shared) => shared.into_mut(),
                Entry::Vacant(new) => new.insert(part.mesh.scaled(change.factor).map_err(|_| ModelError::Overflow)?),
            });
        }
        for (index, clip) in self.clips.iter_mut().enumerate() {
            change.clip(clip, &self.skeleton).map_err(|error| ModelError::Clip { index, error })?;
        }
        Ok(self)
    }
}

#[derive(Clone, Copy)]
struct Change {
    factor: f32,
    /// It only swaps and negates coordinates.
    turn: Mat3,
}

impl Change {
    /// What happens to the local transform of `joint`.
    fn of(self, joint: Joint, skeleton: &Skeleton) -> Self {
        let is_root = skeleton.parent(joint).is_none();
        if is_root { self } else { Self { turn: Mat3::IDENTITY, ..self } }
    }

    fn translation(self, translation: Vec3) -> Vec3 {
        self.turn * translation * self.factor
    }

    /// A mirror is a rotation after a scale of -1.
    fn rotation(self) -> Quat {
        Quat::from_mat3(&(self.turn * self.scale()))
    }

    fn scale(self) -> f32 {
        self.turn.determinant()
    }

    fn inverse_bind(self, matrix: &JointMatrix) -> JointMatrix {
        JointMatrix(matrix.0.map(|[x, y, z, offset]| [x, y, z, offset * self.factor]))
    }

    fn skeleton(self, old: &Skeleton) -> Result<Arc<Skeleton>, ModelError> {
        let mut builder = old.to_builder();
        for joint in old.joints() {
            let (change, local) = (self.of(joint, old), old.rest().local(joint));
            let rest = Transform {
                translation: change.translation(local.translation),
                rotation: change.rotation().after(local.rotation),
                scale: local.scale * change.scale(),
            };
            builder.set_rest(joint.into(), rest);
        }
        // Joints that are in level order already keep their places.
        builder.build().map_err(|_| ModelError::Overflow)
    }

    fn clip(self, clip: &mut RawClip, skeleton: &Skeleton) -> Result<(), ClipError> {
        clip.settings.change_space(self.turn, self.factor);
        for (index, channel) in clip.channels.iter_mut().enumerate() {
            let target = channel.target();
            let Some(joint) = target.joint() else { continue };
            if joint.index() >= skeleton.joints().len() {
                return Err(ClipError::MissingTarget { clip: clip.name.clone(), channel: index });
            }
            let named = |error| ClipError::Track { clip: clip.name.clone(), target: target.describe(skeleton), error };
            self.of(joint, skeleton).channel(channel, clip.kind).map_err(named)?;
        }
        Ok(())
    }

    fn channel(self, channel: &mut Channel, kind: PoseKind) -> Result<(), TrackError> {
        let (rotation, scale) = (self.rotation(), self.scale());
        match channel {
            Channel::Translation(_, track) => *track = track.mapped(|value| self.translation(value), identity)?,
            // An additive rotation or scale is in the joint's own axes.
            _ if kind == PoseKind::Additive || self.turn == Mat3::IDENTITY => {}
            Channel::Rotation(_, track) => *track = track.mapped(|value| rotation.after(value), identity)?,
            Channel::Scale(_, track) => *track = track.mapped(|value| value * scale, identity)?,
            Channel::Curve(..) => {}
        }
        Ok(())
    }
}
