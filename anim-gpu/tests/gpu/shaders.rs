//! The WGSL compiles everywhere that it claims to, which needs no driver.

use anim_gpu::{ComputeSkinner, GpuOptions};
use anim_graph::SkinningMethod::{DualQuaternion, Linear};
use wgpu::Limits;
use wgpu::naga::back::glsl;
use wgpu::naga::{ShaderStage, front, valid};

use crate::devices::{self, WITH_HISTORY};
use crate::probe::{self, Probe};

#[test]
fn the_wgsl_validates_for_every_option() {
    for limits in [Limits::default(), Limits::downlevel_webgl2_defaults()] {
        for options in [GpuOptions::default(), WITH_HISTORY] {
            let gpu = devices::noop(limits.clone(), options);
            assert_eq!(gpu.uses_textures(), limits.max_storage_buffers_per_shader_stage == 0);
            for method in [Linear, DualQuaternion] {
                Probe::skinning(&gpu, method);
                assert_eq!(ComputeSkinner::new(&gpu, method).is_err(), gpu.uses_textures());
            }
            let alone = front::wgsl::parse_str(&gpu.palette_wgsl(2)).unwrap();
            let has_previous = alone.functions.iter().any(|(_, it)| it.name.as_deref() == Some("anim_previous"));
            assert_eq!(has_previous, options == WITH_HISTORY);
        }
    }
}

/// A native GL driver speaks a later GLSL than a browser does.
#[test]
fn the_wgsl_translates_to_webgl2s_glsl() {
    let gpu = devices::noop(Limits::downlevel_webgl2_defaults(), WITH_HISTORY);
    let body = "let before = anim_mesh_skin_dual(anim_previous(palette), vertex);
                return AnimVertex(anim_mesh_skin(palette, vertex).position, before.normal, anim_mesh_surface(vertex).color);";
    let module = front::wgsl::parse_str(&probe::source(&gpu, body)).unwrap();
    let info = valid::Validator::new(valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let stage =
        glsl::PipelineOptions { shader_stage: ShaderStage::Vertex, entry_point: "place".into(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default()).unwrap().write().unwrap();
    assert!(text.starts_with("#version 300 es") && text.contains("texelFetch"));
}

#[test]
fn textures_are_used_where_a_vertex_shader_cannot_bind_three_storage_buffers() {
    for (max_storage_buffers_per_shader_stage, uses_textures) in [(2, true), (3, false)] {
        let limits = wgpu::Limits { max_storage_buffers_per_shader_stage, ..Default::default() };
        assert_eq!(crate::devices::noop(limits, Default::default()).uses_textures(), uses_textures);
    }
}
