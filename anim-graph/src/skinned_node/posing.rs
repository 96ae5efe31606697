//! What the game lays on top of a node's animation: morph weights, overridden joints and clothes.

use std::sync::Arc;

use anim_core::{JointMatrix, Skeleton, Skin};

use crate::{
    AnyHandle, Controller, CurveController, Duplicate, GraphError, Handle, OverrideController, SkinController,
    SkinnedNode, Unwired,
};

impl SkinnedNode {
    /// The value of the first curve with this name, such as a morph weight.
    pub fn curve(&mut self, name: &str) -> Result<f32, GraphError> {
        let index = self.skeleton()?.curves_named(name)?.next().map_or(0, |curve| curve.index());
        Ok(self.pose()?.curves()[index])
    }

    /// Holds every curve with this name at `value`, whatever plays. See [`CurveController`].
    pub fn set_curve(&mut self, name: &str, value: f32) -> Result<(), GraphError> {
        let skeleton = self.skeleton()?;
        skeleton.curves_named(name)?.try_for_each(|curve| crate::checks::check_curve(skeleton, curve, value))?;
        let curves = self.find_or_insert(CurveController::new)?;
        self.graph.get_mut(curves)?.set(name, value)
    }

    /// Gives every curve with this name back to the animation.
    pub fn release_curve(&mut self, name: &str) -> Result<(), GraphError> {
        match self.find::<CurveController>() {
            Ok(curves) => self.graph.get_mut(curves)?.release(name),
            Err(_) => Ok(self.skeleton()?.curves_named(name).map(drop)?),
        }
    }

    /// The controller that puts its joints where the game says, added on top when first asked for. It has the
    /// node's [`world`](Self::world) matrix.
    pub fn overrides_mut(&mut self) -> Result<&mut OverrideController, GraphError> {
        self.world.inverse().ok_or(GraphError::FlatWorld)?;
        let overrides = self.find_or_insert(OverrideController::new)?;
        let overrides = self.graph.get_mut(overrides)?;
        overrides.set_world(self.world).map(|()| overrides)
    }

    /// Adds a skin that shares its pose, such as one of [`Model::worn_by`](anim_core::Model::worn_by). It counts
    /// towards [`bounds`](Self::bounds) and [`all_skins`](Self::all_skins) until its controller is
    /// [removed](crate::Graph::remove).
    pub fn wear(&mut self, skin: &Arc<Skin>) -> Result<Handle<SkinController>, GraphError> {
        self.graph.add(SkinController::new(self.output, skin))
    }

    /// The palette of any skin on its skeleton, from the pose that it has worked out already.
    pub fn palette_for(&mut self, skin: &Skin) -> Result<&[JointMatrix], GraphError> {
        if skin.skeleton().id() != self.skeleton()?.id() {
            return Err(GraphError::ForeignSkin);
        }
        self.update()?;
        self.evaluator.palette_of(skin, &self.pose, &mut self.other_palette);
        Ok(&self.other_palette)
    }

    fn find_or_insert<C: Controller + Duplicate>(
        &mut self,
        new: impl FnOnce(AnyHandle, &Arc<Skeleton>) -> Unwired<C>,
    ) -> Result<Handle<C>, GraphError> {
        self.find().or_else(|_| {
            let beneath = self.graph.handle(self.graph.node(self.output.any())?.inputs[0]);
            let added = self.graph.add(new(beneath, self.skeleton()?))?;
            self.set_input(added).map(|()| added).inspect_err(|_| _ = self.graph.remove(added))
        })
    }
}
