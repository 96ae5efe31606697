use std::collections::HashMap;

use anim_gpu::{GpuError, GpuPart, Groups};
use anim_graph::{AlphaMode, Material, Model, Sides, SkinningMethod};

use super::material::Materials;
use super::pipeline::{Output, Program};
use super::{Instance, Renderer, Troupe, Winding};

const GROUPS: Groups = Groups { palettes: 1, mesh: 2 };
const MATERIAL_GROUP: u32 = 3;

/// A model's meshes and materials on the GPU.
pub(crate) struct Figure {
    surfaces: Vec<Surface>,
    warnings: Vec<String>,
}

struct Surface {
    part: GpuPart,
    material: wgpu::BindGroup,
    pipelines: Pipelines,
}

#[derive(Clone)]
struct Pipelines {
    stage: Stage,
    shadow: wgpu::RenderPipeline,
    /// Draws the sides that the material asks for.
    usual: wgpu::RenderPipeline,
    both_sides: wgpu::RenderPipeline,
}

/// The times in a frame at which surfaces are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Shadows,
    Solid,
    Translucent,
}

impl Figure {
    /// For characters that wear all of the model's skins, in order.
    pub(crate) fn new(renderer: &Renderer, model: &Model) -> Result<Self, GpuError> {
        let gpu = &renderer.gpu;
        let mut materials = Materials::new(gpu);
        let groups = [&renderer.views.layout, gpu.palette_layout(), gpu.mesh_layout(), materials.layout()];
        let mut programs = HashMap::new();
        for method in model.parts().iter().map(|part| part.mesh.skinning_method()) {
            let source = || gpu.wgsl(GROUPS) + &skin_wgsl(method) + include_str!("wgsl/figure.wgsl");
            programs
                .entry(method)
                .or_insert_with(|| Program::new(gpu.device(), &source(), &groups, Some(Instance::LAYOUT)));
        }
        let mut pipelines = HashMap::new();
        let parts = GpuPart::upload(gpu, model.parts(), model.skins())?.into_iter().zip(model.parts());
        let surfaces = parts.filter(|(part, _)| part.index_count() > 0).map(|(part, source)| {
            let (material, method) = (&source.material, source.mesh.skinning_method());
            let kind = (std::mem::discriminant(&material.alpha_mode), material.sides, method);
            let pipelines =
                pipelines.entry(kind).or_insert_with(|| Pipelines::new(&programs[&method], material)).clone();
            Surface { part, material: materials.bind(material), pipelines }
        });
        Ok(Self { surfaces: surfaces.collect(), warnings: materials.into_warnings() })
    }

    /// The textures that were left out, and why.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn skin_wgsl(method: SkinningMethod) -> String {
    let function = match method {
        SkinningMethod::Linear => "anim_mesh_skin",
        SkinningMethod::DualQuaternion => "anim_mesh_skin_dual",
    };
    format!("fn skin(palette: AnimPalette, vertex: u32) -> AnimVertex {{ return {function}(palette, vertex); }}\n")
}

impl Pipelines {
    fn new(program: &Program, material: &Material) -> Self {
        let (stage, output, fragment, shadow) = match material.alpha_mode {
            AlphaMode::Opaque => (Stage::Solid, Output::Opaque, "opaque", None),
            AlphaMode::Mask { .. } => (Stage::Solid, Output::Opaque, "masked", Some("shadow")),
            AlphaMode::Blend => (Stage::Translucent, Output::Blended, "blended", Some("shadow")),
        };
        let both_sides = program.pipeline(output, Some(fragment), None);
        let usual = match material.sides {
            Sides::Front => program.pipeline(output, Some(fragment), Some(wgpu::Face::Back)),
            Sides::Both => both_sides.clone(),
        };
        Self { stage, shadow: program.pipeline(Output::Shadow, shadow, None), usual, both_sides }
    }

    fn choose(&self, stage: Stage, winding: Winding) -> Option<&wgpu::RenderPipeline> {
        match (stage, winding) {
            (Stage::Shadows, _) => Some(&self.shadow),
            _ if stage != self.stage => None,
            (_, Winding::Kept) => Some(&self.usual),
            (_, Winding::Mixed) => Some(&self.both_sides),
        }
    }
}

impl Troupe<'_> {
    /// One instanced call for each surface, and each piece of the batch. `buffer` holds the instances.
    pub(super) fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        buffer: &wgpu::Buffer,
        stage: Stage,
    ) -> Result<(), GpuError> {
        let instances = if stage == Stage::Shadows { &self.instances[..self.casters] } else { self.instances };
        let first_from = |index| instances.partition_point(|instance| instance.index < index) as u32;
        pass.set_vertex_buffer(0, buffer.slice(..));
        for Surface { part, material, pipelines } in &self.figure.surfaces {
            let Some(pipeline) = pipelines.choose(stage, self.winding) else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(MATERIAL_GROUP, material, &[]);
            for (_, piece) in self.palettes.pieces() {
                let range = first_from(piece.indices().start)..first_from(piece.indices().end);
                if !range.is_empty() {
                    part.draw(pass, GROUPS, piece, range)?;
                }
            }
        }
        Ok(())
    }
}
