//! Everything that can be asked of a graph, compared with the model's answer.

use anim_graph::*;

use super::assets::STOCK;
use super::edit::Scope;
use super::model::{Id, Kind, assert_close, average, sampled};
use super::pair::Pair;
use super::stepping::assert_weight;

/// Additive layers on additive layers can square a scale many times over. Past this, a pose means nothing.
const LARGEST: f32 = 1e12;

impl Pair<'_> {
    pub(super) fn assert_same_state(&mut self) {
        self.assert_same_parameters();
        let is_modelled = self.scope == Scope::Modelled;
        if !is_modelled {
            self.assert_sound_weights();
        }
        let Self { graph, model, handles, .. } = self;
        let real = |ids: &[Id]| ids.iter().map(|&id| handles[id].0).collect::<Vec<_>>();
        assert_eq!(graph.outputs().collect::<Vec<_>>(), real(&model.outputs));
        assert_eq!(graph.handles().len(), model.nodes.len());
        let (weights, expected) = (graph.weights(), model.weights(None));
        assert!(!is_modelled || weights.len() == expected.len());
        for (id, &(handle, _)) in handles.iter().enumerate() {
            assert_eq!(graph.contains(handle), model.nodes.contains_key(&id));
            let Some(node) = model.nodes.get_mut(&id) else { continue };
            assert_eq!(graph.inputs(handle).unwrap().collect::<Vec<_>>(), real(&node.inputs));
            if !is_modelled {
                node.time().into_iter().for_each(|_| node.adopt(graph.time(handle).unwrap()));
                continue;
            }
            if let Some((time, rate)) = node.time() {
                assert_eq!((graph.time(handle), graph.rate(handle)), (Ok(Ticks::new(time)), Ok(rate)));
            }
            if let Some(&expected) = expected.get(&id) {
                assert_weight(weights.iter().find(|(it, _)| *it == handle).unwrap().1, expected);
            }
        }
    }

    pub(super) fn query(&self, evaluator: &mut Evaluator, id: Id) {
        let (graph, model, handle) = (&*self.graph, &*self.model, self.handles[id].0);
        let Some(node) = model.nodes.get(&id) else {
            assert_eq!(evaluator.pose(graph, handle).err(), Some(GraphError::UnknownHandle));
            return assert_eq!(evaluator.joint_bounds(graph, handle), Err(GraphError::UnknownHandle));
        };
        let (skeleton, kind) = model.gives(id);
        assert_eq!((graph.skeleton(handle).unwrap().id(), graph.pose_kind(handle)), (skeleton.id(), Ok(kind)));
        let time = model.clocks(id).first().and_then(|clock| model.nodes[clock].time());
        if self.scope == Scope::Modelled {
            assert_eq!(graph.time(handle).ok(), time.map(|(time, _)| Ticks::new(time)));
        }

        let mut pose_of = |id: Id| evaluator.pose(graph, self.handles[id].0).unwrap().clone();
        let (pose, mut inputs) = (pose_of(id), node.inputs.iter().map(|&input| pose_of(input)).collect::<Vec<_>>());
        if node.inputs.iter().zip(&inputs).any(|(&input, pose)| !is_sane(model.gives(input).0, pose)) {
            return;
        }
        // A pose that is not known must still be finite, with unit rotations.
        let expected = self.expected_pose(id, &inputs).unwrap_or_else(|| (pose.clone(), 0.0));
        inputs.retain(|input| input.skeleton_id() == skeleton.id());
        assert_close(skeleton, &pose, &expected, &inputs);
        if is_sane(skeleton, &pose) {
            assert_joints_and_bounds(evaluator, graph, handle, &pose);
        }
    }

    fn expected_pose(&self, id: Id, inputs: &[Pose]) -> Option<(Pose, f32)> {
        let is_tracking = self.model.mover.is_some_and(|mover| self.model.nodes.contains_key(&mover));
        match &self.model.nodes[&id].kind {
            Kind::Player(player) if is_tracking && player.take.raw.settings.root_motion.is_some() => None,
            Kind::Deck(skeleton) if !is_tracking => {
                let players = self.graph[self.graph.downcast::<FadeController>(self.handles[id].0).unwrap()].players();
                let take = |clip: &Clip| STOCK.clips.iter().find(|take| take.clip.id() == clip.id()).unwrap();
                Some(average(skeleton, players.map(|(it, weight)| (sampled(take(it.clip()), it.time()), weight))))
            }
            _ => self.model.pose(id, inputs),
        }
    }
}

pub(super) fn is_sane(skeleton: &Skeleton, pose: &Pose) -> bool {
    let locals = skeleton.joints().map(|joint| pose.local(joint).to_matrix());
    let mut matrices = locals.chain(skeleton.model_matrices(pose));
    matrices.all(|matrix| matrix.0.as_flattened().iter().all(|entry| entry.abs() < LARGEST))
}

fn assert_joints_and_bounds(evaluator: &mut Evaluator, graph: &Graph, handle: AnyHandle, pose: &Pose) {
    let rig = STOCK.rigs.iter().find(|rig| rig.skeleton().id() == pose.skeleton_id()).unwrap();
    let (joints, skin) = (rig.skeleton().joints().collect::<Vec<_>>(), &rig.skins()[0]);
    let mut models = vec![JointMatrix::IDENTITY; joints.len()];
    evaluator.joints_model(graph, handle, &joints, &mut models).unwrap();
    assert_eq!(models, rig.skeleton().model_matrices(pose));

    let joints = Bounds::around(models.iter().map(JointMatrix::translation));
    let mesh = Bounds::around(rig.posed_parts(pose).flatten().map(|vertex| vertex.position));
    for (bounds, inside) in [
        (evaluator.joint_bounds(graph, handle), joints),
        (evaluator.tight_joint_bounds(graph, handle), joints),
        (evaluator.skin_bounds(graph, handle, skin), mesh),
        (evaluator.tight_skin_bounds(graph, handle, skin), mesh),
    ] {
        let bounds = bounds.unwrap();
        assert!(bounds.contains(inside.min) && bounds.contains(inside.max), "{bounds:?} does not hold {inside:?}");
    }
}
