use std::hash::Hasher;
use std::sync::Arc;

use anim_core::{Joint, Skeleton, Transform};

use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, Evaluator, Graph, GraphError, Handle, Inputs, Recorder, Signature, Slot, Unwired,
    WiringError,
};

/// The engine's own number for a node of its [`Scene`], such as an entity's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SceneNode(pub u64);

/// An engine's scene, as a [`NodeTransformController`] sees it.
pub trait Scene {
    /// The child of `parent` with this name or, with no parent, the root with it.
    fn find(&self, parent: Option<SceneNode>, name: &str) -> Option<SceneNode>;

    /// Sets a node's transform relative to its parent.
    fn set_local(&mut self, node: SceneNode, local: Transform);
}

/// An output that moves the nodes of an engine's scene, for rigid parts. [`Evaluator::write_scene`] applies it.
///
/// Joints are matched to nodes by name, down the hierarchy. One with no node is skipped, with all beneath it.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeTransformController {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    skeleton: Arc<Skeleton>,
    bindings: Arc<[(Joint, SceneNode)]>,
}

impl NodeTransformController {
    /// Binds `skeleton`, which is that of `input`, to `scene`, looking for its roots among the scene's.
    pub fn new(input: impl Into<AnyHandle>, skeleton: &Arc<Skeleton>, scene: &impl Scene) -> Unwired<Self> {
        Unwired::new(Self { skeleton: skeleton.clone(), bindings: bind(skeleton, scene, None) }, [input])
    }

    /// Binds again, to another scene or one that has changed.
    ///
    /// With `from`, that node stands for the skeleton's first root, whatever its name, as when a scene holds many
    /// copies of one model. To change the skeleton, [`replace`](Graph::replace) the controller.
    #[doc(alias("setScene", "setHierarchy", "fromNode"))]
    pub fn bind(&mut self, scene: &impl Scene, from: Option<SceneNode>) {
        self.bindings = bind(&self.skeleton, scene, from);
    }

    /// Each joint that has a node, with that node.
    pub fn bindings(&self) -> &[(Joint, SceneNode)] {
        &self.bindings
    }
}

fn bind(skeleton: &Skeleton, scene: &impl Scene, from: Option<SceneNode>) -> Arc<[(Joint, SceneNode)]> {
    let mut nodes: Vec<Option<SceneNode>> = Vec::with_capacity(skeleton.joints().len());
    for joint in skeleton.joints() {
        let name = skeleton.joint_name(joint);
        nodes.push(match skeleton.parent(joint) {
            Some(parent) => nodes[parent.index()].and_then(|parent| scene.find(Some(parent), name)),
            None => from.filter(|_| nodes.is_empty()).or_else(|| scene.find(None, name)),
        });
    }
    skeleton.joints().zip(nodes).filter_map(|(joint, node)| Some((joint, node?))).collect()
}

impl Evaluator {
    /// Evaluates a node-transform controller, and sets the local transform of each node that it is bound to.
    #[doc(alias = "update")]
    pub fn write_scene(
        &mut self,
        graph: &Graph,
        handle: Handle<NodeTransformController>,
        scene: &mut impl Scene,
    ) -> Result<(), GraphError> {
        let (bindings, pose) = (graph.get(handle)?.bindings(), self.pose(graph, handle)?);
        bindings.iter().for_each(|&(joint, node)| scene.set_local(node, pose.local(joint)));
        Ok(())
    }
}

impl Duplicate for NodeTransformController {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        Self { skeleton: self.skeleton.clone(), bindings: self.bindings.clone() }
    }
}

impl Controller for NodeTransformController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let signature = inputs.expect_whole(&self.skeleton)?;
        self.bindings.iter().try_for_each(|&(joint, _)| signature.expect_joint(joint))?;
        Ok(signature)
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(0)
    }

    /// The engine's numbers for its nodes may differ between machines, and change no pose.
    fn hash_state(&self, _: &mut dyn Hasher) {}
}
