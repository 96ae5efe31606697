//! Pictures of one character, from a camera that holds still and just takes in all of its poses.

use std::sync::Arc;

use anim_gpu::Palettes;
use anim_graph::{AnyHandle, CharacterId, Clip, Crowd, Evaluator, Graph, Model, Pose};
use anyhow::Result;
use image::RgbaImage;

use super::framing::{Angle, Framing, Shot};
use crate::gpu::Gpu;
use crate::graphs;
use crate::render::{Canvas, Figure, Instance, Linkage, Renderer, Scene, Size, Troupe, Winding};

/// A character that can be put at any time of a clip.
pub(crate) struct Sitter<'a> {
    model: &'a Model,
    crowd: Crowd,
    id: CharacterId,
    source: AnyHandle,
    evaluator: Evaluator,
    /// The bones to show.
    linkage: Option<Linkage>,
}

impl<'a> Sitter<'a> {
    /// With no clip, it is at rest.
    pub(crate) fn new(model: &'a Model, clip: Option<&Arc<Clip>>, linkage: Option<Linkage>) -> Result<Self> {
        let mut graph = Graph::new();
        let source = graphs::add_source(&mut graph, model, clip)?;
        graphs::dress(&mut graph, source, model.skins())?;
        let mut crowd = Crowd::new();
        Ok(Self { model, id: crowd.spawn(graph), crowd, source, evaluator: Evaluator::new(), linkage })
    }

    /// The shot that takes in all that is drawn of it at each of `times`.
    pub(crate) fn frame(&mut self, times: impl Iterator<Item = f32>, angle: Angle, size: Size) -> Result<Shot> {
        let mut framing = Framing::new(angle, size.aspect());
        for time in times {
            let pose = self.pose(time)?;
            let parts = self.model.parts().iter().zip(self.model.posed_parts(&pose));
            let drawn = parts.filter(|(part, _)| !part.mesh.data().triangles.is_empty());
            framing.add(drawn.flat_map(|(_, vertices)| vertices).map(|vertex| vertex.position));
            if let Some(linkage) = &self.linkage {
                framing.add(linkage.points(&self.model.skeleton().model_matrices(&pose)));
            }
        }
        framing.shot(self.model.rest_bounds().min.y)
    }

    fn pose(&mut self, time: f32) -> Result<Pose> {
        self.crowd[self.id].set_time(self.source, time)?;
        Ok(self.evaluator.pose(&self.crowd[self.id], self.source)?.clone())
    }
}

/// A sitter in front of a camera.
pub(crate) struct Portrait<'a> {
    gpu: &'a Gpu,
    sitter: Sitter<'a>,
    shot: Shot,
    renderer: Renderer,
    figure: Figure,
    palettes: Palettes,
    canvas: Canvas,
}

impl<'a> Portrait<'a> {
    pub(crate) fn new(gpu: &'a Gpu, sitter: Sitter<'a>, shot: Shot, size: Size) -> Result<Self> {
        let (renderer, canvas) = (Renderer::new(&gpu.context), Canvas::new(&gpu.context, size)?);
        let figure = super::figure(&renderer, sitter.model)?;
        Ok(Self { gpu, sitter, shot, renderer, figure, palettes: Palettes::new(&gpu.context), canvas })
    }

    pub(crate) fn draw(&mut self, time: f32) -> Result<RgbaImage> {
        let Self { sitter, shot: Shot { to_world, camera, bounds }, figure, palettes, .. } = self;
        let joints = sitter.model.skeleton().model_matrices(&sitter.pose(time)?);
        let bones = sitter.linkage.as_ref().map_or(Vec::new(), |linkage| linkage.bones(&joints, to_world));
        palettes.upload(&mut sitter.crowd)?;
        let winding = Winding::of(sitter.crowd.palettes(sitter.id)?);
        let instances = &[Instance::plain(0, *to_world)];
        let scene = Scene {
            camera: *camera,
            shadowed: Scene::with_shadow(*bounds),
            visibility: 16.0 * camera.eye.length().max(2.0),
            grid: None,
            troupe: Some(Troupe { figure, palettes, instances, casters: 1, winding }),
            bones: &bones,
        };
        self.gpu.photograph(&self.renderer, &scene, &self.canvas)
    }
}
