//! The least that an engine does to draw a crowd: `cargo run --package anim-gpu --example engine -- crowd.png`.

mod canvas;

use anim_gpu::{GpuContext, GpuOptions, GpuPart, Groups, Palettes};
use anim_graph::{Crowd, Graph, InterpolatorController, SkinController};
use canvas::{Canvas, Result};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

const GROUPS: Groups = Groups { palettes: 0, mesh: 1 };

const SHADER: &str = "
struct Shaded { @builtin(position) clip: vec4f, @location(0) normal: vec3f, @location(1) color: vec3f }

@vertex fn place(@builtin(vertex_index) vertex: u32, @location(0) origin: vec3f, @location(1) index: u32) -> Shaded {
    let skinned = anim_mesh_skin(anim_mesh_palette(index), vertex);
    let world = skinned.position + origin;
    let view = vec3f(world.x, 0.94 * world.y - 0.34 * world.z - 0.6, 11.0 - 0.34 * world.y - 0.94 * world.z);
    return Shaded(vec4f(1.7 * view.x, 3.4 * view.y, view.z - 0.1, view.z), skinned.normal, anim_mesh_surface(vertex).color.rgb);
}

@fragment fn shade(in: Shaded) -> @location(0) vec4f {
    return vec4f(in.color * (0.25 + max(dot(normalize(in.normal), vec3f(0.48, 0.64, 0.6)), 0.0)), 1.0);
}";

/// The engine's own data for each thing that it draws. Any number of them can have the same index.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Instance {
    origin: [f32; 3],
    index: u32,
}

fn main() -> Result<()> {
    let (canvas, model) = (Canvas::new()?, anim_graph::mannequin());

    // Once: the pipeline, the meshes and the palettes.
    let gpu = GpuContext::new(&canvas.device, &canvas.queue, GpuOptions::default());
    let instance_layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32],
    };
    let layouts = [Some(gpu.palette_layout()), Some(gpu.mesh_layout())];
    let pipeline = canvas.pipeline(&(gpu.wgsl(GROUPS) + SHADER), &layouts, &[Some(instance_layout)]);
    let parts = GpuPart::upload(&gpu, model.parts(), model.skins())?;
    let mut palettes = Palettes::new(&gpu);

    // These characters all have one skin, so they make one batch, and their indices count up from 0.
    let (mut crowd, mut instances) = (Crowd::new(), Vec::new());
    for (number, clip) in (0..28_u8).zip(model.clips().iter().cycle()) {
        let mut graph = Graph::new();
        let playing = graph.add(InterpolatorController::looping(clip))?;
        graph.add(SkinController::new(playing, model.skin(0)?))?;
        graph.advance(0.37 * f32::from(number))?;
        let character = crowd.spawn(graph);
        let origin = [1.3 * f32::from(number % 7) - 3.9, 0.0, 3.0 - 2.6 * f32::from(number / 7)];
        instances.push(Instance { origin, index: crowd.place(character)?.index as u32 });
    }
    let (contents, usage) = (bytemuck::cast_slice(&instances), wgpu::BufferUsages::VERTEX);
    let instances = canvas.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });

    // Each frame: advance, upload, and one draw for each part of each run of visible characters.
    for _ in 0..30 {
        crowd.advance(1.0 / 60.0)?;
        palettes.upload(&mut crowd)?;
        canvas.frame(|pass| {
            pass.set_pipeline(&pipeline);
            pass.set_vertex_buffer(0, instances.slice(..));
            for (batch, piece) in palettes.pieces() {
                for run in palettes.visible_runs(batch, piece) {
                    parts.iter().try_for_each(|part| part.draw(pass, GROUPS, piece, run.clone()))?;
                }
            }
            Ok(())
        })?;
    }
    canvas.save("crowd.png")
}
