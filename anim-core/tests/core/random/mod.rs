//! Random assets, each made from a seed that proptest chooses.

mod motion;

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
pub(crate) use motion::{Motion, Timing};

use crate::fixtures::{raw_joints, raw_model, turn};

pub(crate) struct Random(pub(crate) fastrand::Rng);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scales {
    Unit,
    /// Some are uneven, and a few of those are mirrored or zero.
    Any,
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub(crate) fn chance(&mut self, chance: f32) -> bool {
        self.0.f32() < chance
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())].clone()
    }

    pub(crate) fn joint(&mut self, skeleton: &Skeleton) -> Joint {
        self.0.choice(skeleton.joints()).unwrap()
    }

    pub(crate) fn vector(&mut self, size: f32) -> Vec3 {
        [(); 3].map(|()| self.between(-size, size)).into()
    }

    /// Of up to `degrees`, and of either sign.
    pub(crate) fn rotation(&mut self, degrees: f32) -> Quat {
        turn(self.vector(1.0), self.between(0.0, degrees).into()) * self.pick(&[1.0, -1.0])
    }

    pub(crate) fn transform(&mut self, scales: Scales) -> Transform {
        let mut scale = Vec3::ONE;
        if scales == Scales::Any && self.chance(0.3) {
            scale += self.vector(0.3);
            scale *=
                self.pick(&[[Vec3::ONE; 9].as_slice(), &[Vec3::new(1.0, -1.0, 1.0), -Vec3::ONE, Vec3::ZERO]].concat());
        }
        // Exact zeros of both signs show whether kernels treat them alike.
        let (translation, rotation) = (self.vector(0.3), self.rotation(180.0));
        let translation = self.pick(&[translation, translation, translation, translation * Vec3::Y]);
        Transform { translation, rotation: self.pick(&[rotation, rotation, Quat::IDENTITY]), scale }
    }

    /// Anything from a chain to a bush, with one root or several, listed in any order.
    pub(crate) fn skeleton(&mut self, joints: u32, scales: Scales) -> Arc<Skeleton> {
        let (branching, rooting) = (self.pick(&[0.0, 0.2, 0.2, 0.9]), self.pick(&[0.0, 0.0, 0.1]));
        let mut joints = raw_joints((0..joints).map(|index| {
            let parent = (index > 0 && !self.chance(rooting))
                .then(|| if self.chance(branching) { self.0.u32(index / 3..index) } else { index - 1 });
            (parent, self.transform(scales))
        }));
        self.0.shuffle(&mut joints);
        let curve = |index| RawCurve { name: format!("c{index}"), rest: if index % 3 == 2 { 0.5 } else { 0.0 } };
        let curves: Vec<_> = (0..self.pick(&[0, 3, 3, 35])).map(curve).collect();
        Skeleton::new(&joints, &curves).unwrap()
    }

    /// With only its first few joints changed, or all of them.
    pub(crate) fn pose(&mut self, skeleton: &Skeleton, kind: PoseKind) -> Pose {
        let mut pose = kind.base(skeleton).clone();
        for joint in skeleton.joints().take(self.pick(&[0, 5, 20, usize::MAX, usize::MAX])) {
            pose.set_local(joint, self.transform(Scales::Any));
        }
        if self.chance(0.5) {
            pose.curves_mut().fill_with(|| self.between(-2.0, 2.0));
        }
        pose
    }

    /// Hard, soft or none.
    pub(crate) fn mask(&mut self, skeleton: &Skeleton) -> Option<Arc<Mask>> {
        let options = self.pick(&[&[][..], &[0.0, 1.0, -0.0, 1.0], &[0.0, 0.3, 0.75, 1.0], &[0.4]]);
        (!options.is_empty()).then(|| {
            let counts = [skeleton.joints().len(), skeleton.curves().len()];
            let [joints, curves] = counts.map(|count| (0..count).map(|_| self.pick(options)).collect::<Vec<_>>());
            Mask::from_weights(skeleton, &joints, &curves).unwrap()
        })
    }

    /// A shuffled subset of the joints, in which some may be listed twice.
    pub(crate) fn skin(&mut self, skeleton: &Arc<Skeleton>) -> Arc<Skin> {
        let share = self.pick(&[0.02, 0.5, 1.0]);
        let mut joints: Vec<_> = skeleton.joints().filter(|_| self.chance(share)).collect();
        let extra = self.pick(&[0, 1, 4]).max(usize::from(joints.is_empty()));
        joints.extend((0..extra).map(|_| self.joint(skeleton)));
        self.0.shuffle(&mut joints);
        Skin::new(skeleton, joints.into_iter().map(|joint| (joint, self.transform(Scales::Any).to_matrix()))).unwrap()
    }

    /// Its weights need mending, and its morph targets can list a vertex twice.
    pub(crate) fn mesh(&mut self, vertices: u32, slots: usize, width: u32, targets: usize) -> RawMesh {
        let influences = (0..vertices * width).map(|_| {
            let (slot, weight) = (self.0.u32(..slots as u32), self.between(0.01, 1.0));
            if self.chance(0.3) { Influence { slot: u32::MAX, weight: 0.0 } } else { Influence { slot, weight } }
        });
        let influences = influences.collect();
        let mut delta = || {
            let (vertex, position, normal) = (self.0.u32(..vertices), self.vector(0.2), self.vector(0.05));
            MorphDelta { vertex, position, normal, tangent: Vec3::ZERO }
        };
        let target = |_| MorphTarget { deltas: (0..vertices / 2).map(|_| delta()).collect() };
        RawMesh {
            morph_targets: (0..targets).map(target).collect(),
            positions: (0..vertices).map(|_| self.vector(0.3)).collect(),
            normals: (0..vertices).map(|_| self.vector(1.0).normalize()).collect(),
            influences,
            ..RawMesh::default()
        }
    }

    /// One part, with no clips.
    pub(crate) fn model(&mut self, joints: u32, scales: Scales) -> Model {
        let skeleton = self.skeleton(joints, scales);
        let (skin, width) = (self.skin(&skeleton), self.pick(&[1, 1, 4]));
        let mesh = self.mesh(24, skin.joints().len(), width, skeleton.curves().len().min(3));
        Model::new(raw_model(&skin, mesh)).unwrap()
    }
}
