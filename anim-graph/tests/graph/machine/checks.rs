//! Everything that can be asked of a graph, compared with the model's answer.

use anim_graph::*;

use super::assets::STOCK;
use super::model::{Id, assert_close};
use super::pair::Pair;
use super::stepping::assert_weight;

/// Additive layers on additive layers can square a scale many times over. Past this, a pose means nothing.
const LARGEST: f32 = 1e12;

impl Pair<'_> {
    pub(super) fn assert_same_state(&self) {
        let Self { graph, model, handles } = self;
        let real = |ids: &[Id]| ids.iter().map(|&id| handles[id].0).collect::<Vec<_>>();
        assert_eq!(graph.outputs().collect::<Vec<_>>(), real(&model.outputs));
        assert_eq!(graph.handles().len(), model.nodes.len());
        let (weights, expected) = (graph.weights(), model.weights(None));
        assert_eq!(weights.len(), expected.len());
        for (id, &(handle, _)) in handles.iter().enumerate() {
            assert_eq!(graph.contains(handle), model.nodes.contains_key(&id));
            let Some(node) = model.nodes.get(&id) else { continue };
            assert_eq!(graph.inputs(handle).unwrap().collect::<Vec<_>>(), real(&node.inputs));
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
        assert_eq!(graph.time(handle).ok(), time.map(|(time, _)| Ticks::new(time)));

        let mut pose_of = |id: Id| evaluator.pose(graph, self.handles[id].0).unwrap().clone();
        let (pose, mut inputs) = (pose_of(id), node.inputs.iter().map(|&input| pose_of(input)).collect::<Vec<_>>());
        if node.inputs.iter().zip(&inputs).any(|(&input, pose)| !is_sane(model.gives(input).0, pose)) {
            return;
        }
        let expected = model.pose(id, &inputs);
        inputs.retain(|input| input.skeleton_id() == skeleton.id());
        assert_close(skeleton, &pose, &expected, &inputs);
        if is_sane(skeleton, &pose) {
            assert_joints_and_bounds(evaluator, graph, handle, &pose);
        }
    }
}

fn is_sane(skeleton: &Skeleton, pose: &Pose) -> bool {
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
