//! Playing a model's clips by name, with no graph to build.

use std::sync::Arc;

use anim_core::{Clip, Mask, Model, Skin, find_name};

use crate::{
    AnyHandle, ClipChoice, Controller, FadeController, FadeOptions, Graph, GraphError, Handle, InterpolatorController,
    Layer, LayerController, Request, SkinController, SkinnedNode,
};

impl SkinnedNode {
    /// A character that plays the clips of `model`, and is at rest until asked to.
    ///
    /// Its graph is a [`FadeController`] beneath a [`LayerController`] beneath each of the model's skins, and can be
    /// edited, or cloned into a [`Crowd`](crate::Crowd), as any other can.
    #[doc(alias("animated-entity", "AnimControl"))]
    pub fn from_model(model: &Model) -> Result<Self, GraphError> {
        let mut graph = Graph::new();
        let fader = graph.add(FadeController::new(model.clip_set()))?;
        let layers = graph.add(LayerController::new(fader, []))?;
        let first = model.skins().first().map_or_else(|| Skin::at_rest(model.skeleton()), |skin| Ok(skin.clone()))?;
        let output = graph.add(SkinController::new(layers, &first))?;
        let mut node = Self::around(graph, output)?;
        model.skins().iter().skip(1).try_for_each(|skin| node.wear(skin).map(drop))?;
        Ok(node)
    }

    /// See [`FadeController::play`].
    pub fn play(&mut self, clip: &(impl ClipChoice + ?Sized)) -> Result<Request, GraphError> {
        self.fader_mut()?.play(clip)
    }

    /// See [`FadeController::fade_to`].
    pub fn fade_to(&mut self, clip: &(impl ClipChoice + ?Sized)) -> Result<Request, GraphError> {
        self.fader_mut()?.fade_to(clip)
    }

    /// See [`FadeController::fade_with`].
    pub fn fade_with(
        &mut self,
        clip: &(impl ClipChoice + ?Sized),
        options: FadeOptions,
    ) -> Result<Request, GraphError> {
        self.fader_mut()?.fade_with(clip, options)
    }

    /// The controller that plays its clips.
    pub fn fader(&self) -> Result<&FadeController, GraphError> {
        self.graph.get(self.find()?)
    }

    /// That controller, to change.
    pub fn fader_mut(&mut self) -> Result<&mut FadeController, GraphError> {
        self.graph.get_mut(self.find()?)
    }

    /// Adds how a clip differs from its own first frame to whatever else plays. The layer takes the clip's name.
    ///
    /// A layer of that name is replaced, and keeps its place.
    pub fn add_layer(&mut self, clip: &(impl ClipChoice + ?Sized)) -> Result<(), GraphError> {
        let clips = self.fader()?.clips();
        let clip = clips.additive(clip.choose(clips)?)?;
        self.put_layer(&clip, Layer::additive)
    }

    /// Plays a clip in place of all else on the joints of a [mask pattern](Mask::from_pattern), such as `*chest`.
    /// It plays only the curves that the pattern names. Otherwise like [`add_layer`](Self::add_layer).
    pub fn add_layer_over(&mut self, clip: &(impl ClipChoice + ?Sized), pattern: &str) -> Result<(), GraphError> {
        let clip = clip.choose(self.fader()?.clips())?.clone();
        let mask = Mask::from_pattern(self.skeleton()?, pattern)?;
        self.put_layer(&clip, |player| Layer::over(player).masked(&mask))
    }

    /// Takes out the layer that plays the clip with this name.
    pub fn remove_layer(&mut self, name: &str) -> Result<(), GraphError> {
        self.drop_layer(self.layer_named(name)?.0)
    }

    /// Sets the weight of the layer that plays the clip with this name.
    pub fn set_layer_weight(&mut self, name: &str, weight: f32) -> Result<(), GraphError> {
        let (layer, _) = self.layer_named(name)?;
        self.graph.get_mut::<LayerController>(self.find()?).map(|layers| layers.set_weight(layer, weight))
    }

    /// The clock of the layer that plays the clip with this name, to pause, speed up or [hold](InterpolatorController::hold).
    pub fn layer_mut(&mut self, name: &str) -> Result<&mut InterpolatorController, GraphError> {
        self.graph.get_mut(self.layer_named(name)?.1)
    }

    fn put_layer(&mut self, clip: &Arc<Clip>, layer: impl FnOnce(AnyHandle) -> Layer) -> Result<(), GraphError> {
        let (layers, old) = (self.find::<LayerController>()?, self.layer_named(clip.name()).ok());
        let place = old.map_or(self.graph[layers].layer_count(), |(place, _)| place);
        let player = self.graph.add(InterpolatorController::new(clip, clip.settings().ending()))?;
        if let Err(error) = self.graph.insert_layer(layers, place, layer(player.any())) {
            self.graph.remove(player)?;
            return Err(error);
        }
        old.map_or(Ok(()), |_| self.drop_layer(place + 1))
    }

    fn drop_layer(&mut self, layer: usize) -> Result<(), GraphError> {
        let player = self.graph.remove_layer(self.find()?, layer)?;
        // It stays if the user has wired it to something else too.
        _ = self.graph.remove(player);
        Ok(())
    }

    fn layer_named(&self, name: &str) -> Result<(usize, Handle<InterpolatorController>), GraphError> {
        let inputs = &self.graph.node(self.find::<LayerController>()?.any())?.inputs[1..];
        let player = |&key| self.graph.nodes()[key].controller.downcast_ref::<InterpolatorController>();
        let layer = find_name("layer", name, inputs.iter().map(|key| player(key).map_or("", |it| it.clip.name())))?;
        Ok((layer, self.graph.downcast(self.graph.handle(inputs[layer]))?))
    }

    /// The first controller of type `C` on the way down from the output through first inputs.
    pub(super) fn find<C: Controller>(&self) -> Result<Handle<C>, GraphError> {
        let nodes = self.graph.nodes();
        let mut spine =
            std::iter::successors(Some(self.graph.key(self.output.any())?), |&key| nodes[key].inputs.first().copied());
        let found = spine.find(|&key| nodes[key].controller.downcast_ref::<C>().is_some());
        let kind = crate::controller::type_name::<C>;
        found.map(|key| Handle::new(key, nodes[key].info.stamp)).ok_or_else(|| GraphError::NotBeneath { kind: kind() })
    }
}
