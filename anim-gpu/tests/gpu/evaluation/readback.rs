//! Reads a crowd's palettes and curves back as an engine's shader sees them, and compares them with the CPU's.

use anim_gpu::{GpuContext, Palettes, Piece};
use anim_graph::{BatchId, Crowd, Joint, JointMatrix, Skin, Tolerance};
use glam::Vec3;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::probe::{buffer, floats};

const COPIER: &str = "
@group(1) @binding(0) var<storage> job: array<u32>;
@group(1) @binding(1) var<storage, read_write> out: array<vec4f>;
@compute @workgroup_size(64) fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var palette = anim_palette(job[4u + group.x], job[0]);
    if job[3] == 1u { palette = anim_previous(palette); }
    let start = group.x * (3u * job[1] + job[2]);
    for (var row = lane; row < 3u * job[1]; row += 64u) {
        var rows = anim_joint(palette, row / 3u);
        out[start + row] = rows[row % 3u];
    }
    for (var curve = lane; curve < job[2]; curve += 64u) {
        out[start + 3u * job[1] + curve] = vec4f(anim_curve(palette, curve), f32(anim_next_curve(palette, curve)), 0.0, 0.0);
    }
}";

#[derive(Clone, Copy)]
pub(super) enum Tense {
    Present,
    Past,
}

pub(super) struct Readback {
    pub(super) gpu: GpuContext,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

impl Readback {
    pub(super) fn new(gpu: GpuContext) -> Self {
        let entries = &[0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding == 0 },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let (device, source) = (gpu.device(), wgpu::ShaderSource::Wgsl((gpu.palette_wgsl(0) + COPIER).into()));
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let bind_group_layouts = &[Some(gpu.palette_layout()), Some(&layout)];
        let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&groups)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { gpu, layout, pipeline }
    }

    /// Every visible character must match `crowd`, to 1e-4 of its skeleton's size.
    #[track_caller]
    pub(super) fn assert_matches(&self, palettes: &Palettes, crowd: &mut Crowd, tense: Tense, what: &str) {
        let size = |skin: &Skin| Tolerance::for_skeleton(skin.skeleton()).distance() / Tolerance::DEFAULT_FRACTION;
        let worst = self.worst_error(palettes, crowd, tense, size);
        assert!(worst <= 1e-4, "{what}: the GPU is out by {worst} of the skeleton's size");
    }

    /// As a share of `size`, at each joint and at that distance from it along each axis. Curves count as they are.
    pub(super) fn worst_error(
        &self,
        palettes: &Palettes,
        crowd: &mut Crowd,
        tense: Tense,
        size: impl Fn(&Skin) -> f32,
    ) -> f32 {
        crowd.evaluate();
        let mut errors = Vec::new();
        for (id, piece) in palettes.pieces() {
            let (batch, mut slots, mut curves) = (crowd.batch(id).unwrap(), 0, 0);
            for (number, skin) in piece.skins().iter().enumerate() {
                let (size, curve_count) = (size(skin), skin.skeleton().curves().len());
                let joints = landmarks(skin, size);
                self.each(palettes, (id, piece), number, tense, |index, matrices, found_curves| {
                    let expected = &batch.palettes()[batch.matrices(index)][slots..];
                    for ((found, expected), points) in matrices.iter().zip(expected).zip(&joints) {
                        let miss = |point| found.transform_point(point).distance(expected.transform_point(point));
                        errors.push(largest(points.map(miss)) / size);
                    }
                    let expected = &batch.curves()[index * batch.curve_len() + curves..];
                    for (curve, (&[value, next, ..], expected)) in found_curves.iter().zip(expected).enumerate() {
                        errors.push((value - expected).abs() / expected.abs().max(1.0));
                        let active = (curve + 1..curve_count).find(|&later| found_curves[later][0] != 0.0);
                        assert_eq!((next as usize).min(curve_count), active.unwrap_or(curve_count));
                    }
                });
                (slots, curves) = (slots + joints.len(), curves + curve_count);
            }
        }
        assert!(!errors.is_empty(), "there was nothing to compare");
        largest(errors)
    }

    fn each(
        &self,
        palettes: &Palettes,
        (batch, piece): (BatchId, &Piece),
        skin: usize,
        tense: Tense,
        mut visit: impl FnMut(usize, &[JointMatrix], &[[f32; 4]]),
    ) {
        let (device, limits) = (self.gpu.device(), self.gpu.device().limits());
        let (joints, curves) = (piece.skins()[skin].joints().len(), piece.skins()[skin].skeleton().curves().len());
        let floats_each = 12 * joints + 4 * curves;
        let most = (limits.max_storage_buffer_binding_size as usize / 4 / floats_each)
            .min(limits.max_compute_workgroups_per_dimension as usize);
        let indices: Vec<_> = palettes.visible_runs(batch, piece).flatten().collect();
        for indices in indices.chunks(most) {
            let job = [&[skin as u32, joints as u32, curves as u32, tense as u32], indices].concat();
            let (contents, usage) = (bytemuck::cast_slice(&job), BufferUsages::STORAGE);
            let job = device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
            let size = (4 * floats_each * indices.len()) as u64;
            let out = buffer(&self.gpu, size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let readable = buffer(&self.gpu, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            let entries = &[(0, &job), (1, &out)]
                .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
            let own =
                device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries });
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, piece.bind_group(), &[]);
            pass.set_bind_group(1, &own, &[]);
            pass.dispatch_workgroups(indices.len() as u32, 1, 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&out, 0, &readable, 0, size);
            self.gpu.queue().submit([encoder.finish()]);
            for (&index, floats) in indices.iter().zip(floats(&self.gpu, &readable).chunks(floats_each)) {
                let (matrices, curves) = floats.split_at(12 * joints);
                visit(index as usize, bytemuck::cast_slice(matrices), curves.as_chunks().0);
            }
        }
    }
}

/// For each slot, the points of a mesh that at rest are at its joint, and `size` from it along each of the model's axes.
fn landmarks(skin: &Skin, size: f32) -> Vec<[Vec3; 4]> {
    let models = skin.skeleton().model_matrices(skin.skeleton().rest());
    let around = |(joint, inverse_bind): (Joint, JointMatrix)| {
        let model = models[joint.index()];
        let to_mesh = (model * inverse_bind).inverse().unwrap_or_default();
        [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| to_mesh.transform_point(model.translation() + axis * size))
    };
    skin.slots().map(around).collect()
}

/// NaN counts as infinite.
fn largest(errors: impl IntoIterator<Item = f32>) -> f32 {
    errors.into_iter().fold(0.0, |worst, error| if error.is_nan() { f32::INFINITY } else { error.max(worst) })
}
