mod playing;
mod posing;

use std::sync::Arc;

use anim_core::{Bounds, IntoTicks, Joint, JointMatrix, NameError, Pose, Skeleton, Skin, Socket};

use crate::{AnyHandle, Evaluator, Event, Graph, GraphError, Handle, SkinController};

/// The simple way to run one character: a graph, its skin, and results that are worked out when first asked for and
/// kept until something changes.
#[derive(Debug)]
pub struct SkinnedNode {
    graph: Graph,
    output: Handle<SkinController>,
    world: JointMatrix,
    evaluator: Evaluator,
    pose: Pose,
    palette: Vec<JointMatrix>,
    is_evaluated: bool,
    /// Room for the palette of any other skin.
    other_palette: Vec<JointMatrix>,
    /// The palettes and curves of all its graph's skins, unless they are out of date.
    all_skins: (Vec<JointMatrix>, Vec<f32>),
    are_all_evaluated: bool,
}

impl SkinnedNode {
    /// Takes `graph`, and adds a [`SkinController`] for `skin` on top of `input`.
    pub fn new(mut graph: Graph, input: impl Into<AnyHandle>, skin: &Arc<Skin>) -> Result<Self, GraphError> {
        let output = graph.add(SkinController::new(input, skin))?;
        Self::around(graph, output)
    }

    /// Takes a graph that has its skin controller already, such as one that was saved.
    pub fn around(graph: Graph, output: Handle<SkinController>) -> Result<Self, GraphError> {
        graph.get(output)?;
        Ok(Self::unevaluated(graph, output, JointMatrix::IDENTITY))
    }

    fn unevaluated(graph: Graph, output: Handle<SkinController>, world: JointMatrix) -> Self {
        let (evaluator, pose, palette, other_palette, all_skins) = Default::default();
        Self {
            graph,
            output,
            world,
            other_palette,
            evaluator,
            pose,
            palette,
            all_skins,
            are_all_evaluated: false,
            is_evaluated: false,
        }
    }

    /// Its graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Its graph, to change or to restore. If the node's [`output`](Self::output) is removed, its methods fail.
    pub fn graph_mut(&mut self) -> &mut Graph {
        (self.is_evaluated, self.are_all_evaluated) = (false, false);
        &mut self.graph
    }

    /// The skin controller that it gives the results of.
    pub fn output(&self) -> Handle<SkinController> {
        self.output
    }

    /// Skins another controller of its graph.
    #[doc(alias = "setInputController")]
    pub fn set_input(&mut self, input: impl Into<AnyHandle>) -> Result<(), GraphError> {
        self.graph.set_input(self.output, 0, input)
    }

    /// See [`Graph::advance`].
    #[doc(alias = "addTime")]
    pub fn advance(&mut self, step: impl IntoTicks) -> Result<&[Event], GraphError> {
        self.graph.advance(step)
    }

    /// The skeleton of its skin.
    #[doc(alias = "getSkeleton")]
    pub fn skeleton(&self) -> Result<&Arc<Skeleton>, GraphError> {
        self.graph.skeleton(self.output)
    }

    /// The only joint with this name.
    #[doc(alias = "getJointIndex")]
    pub fn joint(&self, name: &str) -> Result<Joint, GraphError> {
        self.skeleton()?.joint(name).map_err(NameError::into)
    }

    /// Where the character is in the world.
    pub fn world(&self) -> JointMatrix {
        self.world
    }

    /// Places the character in the world. Its palette stays in model space, and what is given in world space stays
    /// where it is: [overrides](Self::overrides_mut), and the targets and ground of the IK controllers that it has now.
    pub fn set_world(&mut self, world: JointMatrix) {
        self.world = world;
        self.graph.set_world(world);
    }

    /// Evaluates now if anything has changed, so that the caller chooses where in a frame that cost falls.
    pub fn update(&mut self) -> Result<(), GraphError> {
        self.notice_change();
        if !self.is_evaluated {
            let skin = self.graph.get(self.output)?.skin();
            self.pose.clone_from(self.evaluator.pose(&self.graph, self.output)?);
            self.evaluator.palette_of(skin, &self.pose, &mut self.palette);
            self.is_evaluated = true;
        }
        Ok(())
    }

    /// Its skinning palette.
    pub fn palette(&mut self) -> Result<&[JointMatrix], GraphError> {
        self.update().map(|()| &self.palette[..])
    }

    /// The palettes and then the curves of every skin in its graph, each skin after skin, for a model with several.
    pub fn all_skins(&mut self) -> (&[JointMatrix], &[f32]) {
        self.notice_change();
        let (palettes, curves) = &mut self.all_skins;
        if !std::mem::replace(&mut self.are_all_evaluated, true) {
            palettes.resize(self.graph.palette_len(), JointMatrix::IDENTITY);
            curves.resize(self.graph.skins().map(|skin| skin.skeleton().curves().len()).sum(), 0.0);
            self.evaluator.write_palettes(&self.graph, palettes, curves);
        }
        (palettes, curves)
    }

    /// Its local pose, with its morph weights and other curves.
    pub fn pose(&mut self) -> Result<&Pose, GraphError> {
        self.update().map(|()| &self.pose)
    }

    /// A joint's matrix in model space. This does not make a palette.
    #[doc(alias = "getJointLTM")]
    pub fn joint_model(&mut self, joint: Joint) -> Result<JointMatrix, GraphError> {
        if self.is_current() {
            self.evaluator.joint_of(self.graph.skeleton(self.output)?, &mut self.pose, joint)
        } else {
            self.evaluator.joint_model(&self.graph, self.output, joint)
        }
    }

    /// A joint's matrix in world space, for attaching things to it.
    pub fn joint_world(&mut self, joint: Joint) -> Result<JointMatrix, GraphError> {
        Ok(self.world * self.joint_model(joint)?)
    }

    /// A socket's matrix in model space.
    pub fn socket_model(&mut self, socket: &Socket) -> Result<JointMatrix, GraphError> {
        Ok(socket.matrix(&self.joint_model(socket.joint())?))
    }

    /// A socket's matrix in world space: where to draw what it holds.
    pub fn socket_world(&mut self, socket: &Socket) -> Result<JointMatrix, GraphError> {
        Ok(self.world * self.socket_model(socket)?)
    }

    /// A box in model space around its vertices and those that it [wears](Self::wear): the tight one if it is evaluated,
    /// and the cheap one otherwise.
    #[doc(alias = "extents")]
    pub fn bounds(&mut self) -> Result<Bounds, GraphError> {
        let skin = self.graph.get(self.output)?.skin();
        let is_current = self.is_current();
        let own = match is_current && skin.has_bounds() {
            true => skin.bounds(&self.palette, self.pose.curves()),
            false => self.evaluator.skin_bounds(&self.graph, self.output, skin)?,
        };
        let is_worn = |&(key, _): &(_, _)| self.graph.nodes()[key].inputs[0] == self.output.key;
        self.graph.skin_nodes().filter(is_worn).filter(|(_, skin)| skin.has_bounds()).try_fold(own, |all, (_, skin)| {
            Ok(all.union(if is_current {
                self.evaluator.palette_of(skin, &self.pose, &mut self.other_palette);
                skin.bounds(&self.other_palette, self.pose.curves())
            } else {
                self.evaluator.skin_bounds(&self.graph, self.output, skin)?
            }))
        })
    }

    /// Its [`bounds`](Self::bounds) in world space.
    pub fn world_bounds(&mut self) -> Result<Bounds, GraphError> {
        Ok(self.bounds()?.transformed(&self.world))
    }

    fn notice_change(&mut self) {
        if self.graph.is_dirty() {
            self.graph.mark_clean();
            (self.is_evaluated, self.are_all_evaluated) = (false, false);
        }
    }

    fn is_current(&self) -> bool {
        self.is_evaluated && !self.graph.is_dirty()
    }
}

impl Clone for SkinnedNode {
    fn clone(&self) -> Self {
        Self::unevaluated(self.graph.clone(), self.output, self.world)
    }

    fn clone_from(&mut self, source: &Self) {
        self.graph.clone_from(&source.graph);
        (self.output, self.world) = (source.output, source.world);
    }
}
