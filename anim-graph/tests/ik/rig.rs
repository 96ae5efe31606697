use std::sync::Arc;

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

use crate::support::*;

/// A graph that starts from a pose which a test can set, with controllers stacked on it.
pub(crate) struct Subject {
    pub(crate) skeleton: Arc<Skeleton>,
    pub(crate) graph: Graph,
    pub(crate) input: Handle<PoseController>,
    pub(crate) top: AnyHandle,
}

impl Subject {
    pub(crate) fn new(skeleton: &Arc<Skeleton>) -> Self {
        let mut graph = Graph::new();
        let input = graph.add(PoseController::at_rest(skeleton)).unwrap();
        Self { skeleton: skeleton.clone(), graph, input, top: input.any() }
    }

    pub(crate) fn joints<const N: usize>(&self, names: [&str; N]) -> [Joint; N] {
        names.map(|name| self.skeleton.joint(name).unwrap())
    }

    pub(crate) fn stack<D, C: Controller + Duplicate>(
        &mut self,
        new: impl FnOnce(AnyHandle, &Arc<Skeleton>, &Arc<D>) -> Unwired<C>,
        definition: D,
    ) -> Handle<C> {
        let handle = output(&mut self.graph, new(self.top, &self.skeleton, &Arc::new(definition)));
        self.top = handle.any();
        handle
    }

    pub(crate) fn limb(&self, names: [&str; 3], bend: Vec3) -> Limb {
        Limb::new(&self.skeleton, self.joints(names), bend).unwrap()
    }

    pub(crate) fn change(&mut self, name: &str, change: impl FnOnce(&mut Transform)) {
        let [joint] = self.joints([name]);
        let mut local = locals(&self.graph, self.input)[joint.index()];
        change(&mut local);
        self.graph[self.input].set_joint(joint, local).unwrap();
    }

    pub(crate) fn model(&self, name: &str) -> JointMatrix {
        Evaluator::new().joint_model(&self.graph, self.top, self.joints([name])[0]).unwrap()
    }

    pub(crate) fn position(&self, name: &str) -> Vec3 {
        self.model(name).translation()
    }

    pub(crate) fn axis(&self, name: &str, axis: Vec3) -> Vec3 {
        self.model(name).transform_vector(axis).normalize()
    }

    pub(crate) fn locals(&self) -> Vec<Transform> {
        locals(&self.graph, self.top)
    }
}

/// The built-in character: its hips are at 0.96, its thighs at 0.92, and its straight legs end at (±0.09, 0.08, 0).
pub(crate) fn person() -> Subject {
    static MODEL: std::sync::LazyLock<Model> = std::sync::LazyLock::new(mannequin);
    Subject::new(MODEL.skeleton())
}

pub(crate) fn legs(rig: &Subject) -> Feet {
    let legs = [["thigh.L", "shin.L", "foot.L"], ["thigh.R", "shin.R", "foot.R"]].map(|leg| rig.limb(leg, Vec3::Z));
    Feet::new(&rig.skeleton, rig.joints(["hips"])[0], &legs, Vec3::Y).unwrap()
}

pub(crate) fn scaled(scale: Vec3) -> Transform {
    Transform { scale, ..Transform::IDENTITY }
}

pub(crate) fn turned(rotation: Quat) -> Transform {
    Transform { rotation, ..Transform::IDENTITY }
}

/// What exporters put above a rig: nothing, centimetres, a mirror, a squash, and Z as up.
pub(crate) fn bases() -> [Transform; 5] {
    let odd =
        Transform { rotation: Quat::from_rotation_x(-1.5), scale: Vec3::new(2.0, -2.0, 2.0), ..at(1.0, 2.0, 3.0) };
    let [small, mirrored, squashed] = [[0.01; 3], [-1.0, 1.0, 1.0], [1.0, 0.5, 2.0]].map(|it| scaled(it.into()));
    [Transform::IDENTITY, small, mirrored, squashed, odd]
}

#[track_caller]
pub(crate) fn assert_close(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 2e-4), "{found} is not {expected}");
}
