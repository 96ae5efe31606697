use std::sync::OnceLock;

use super::assets::{CELLS, LANES};
use super::code::SLOT_LIMIT;
use crate::GpuContext;
use crate::plumbing::{READABLE, WRITABLE, layout};
use crate::store::Store;

const LABEL: &str = "anim evaluation";

/// A thread keeps a joint of every slot in its registers, so most plans get a pipeline with few.
const SLOT_COUNTS: [usize; 2] = [4, SLOT_LIMIT];

/// The pipelines that evaluate plans, each compiled when it is first needed.
#[derive(Debug)]
pub(crate) struct Shader {
    layout: wgpu::BindGroupLayout,
    pipelines: [OnceLock<wgpu::ComputePipeline>; SLOT_COUNTS.len()],
}

impl Shader {
    /// None if the device cannot run it.
    pub(crate) fn new(gpu: &GpuContext) -> Option<Self> {
        let limits = gpu.device().limits();
        let threads = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let shared_bytes = CELLS * size_of::<anim_graph::JointMatrix>() + (LANES + 2) * size_of::<[u32; 2]>() + 16;
        let has_room = threads as usize >= LANES && limits.max_compute_workgroup_storage_size as usize >= shared_bytes;
        (has_room && !gpu.uses_textures()).then(|| Self {
            layout: layout(gpu.device(), LABEL, wgpu::ShaderStages::COMPUTE, &[READABLE, READABLE, WRITABLE]),
            pipelines: Default::default(),
        })
    }

    /// Records the pass for so many `tasks`, none of which needs more than `slots`.
    pub(super) fn run(
        &self,
        gpu: &GpuContext,
        encoder: &mut wgpu::CommandEncoder,
        [assets, plans, records]: [&Store; 3],
        (tasks, slots): (usize, usize),
    ) {
        let size = SLOT_COUNTS.partition_point(|&count| count < slots);
        let pipeline = self.pipelines[size]
            .get_or_init(|| gpu.compute_pipeline(LABEL, source(SLOT_COUNTS[size]), &[Some(&self.layout)]));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind_group(&self.layout, [assets, plans, records].map(Store::binding)), &[]);
        // Past the limit, each workgroup takes several characters.
        pass.dispatch_workgroups(gpu.device().limits().max_compute_workgroups_per_dimension.min(tasks as u32), 1, 1);
    }
}

fn source(slots: usize) -> String {
    format!("const SLOTS = {slots}u;\nconst LANES = {LANES}u;\nconst CELLS = {CELLS}u;\n")
        + include_str!("wgsl/pose.wgsl")
        + include_str!("wgsl/sample.wgsl")
        + include_str!("wgsl/plan.wgsl")
        + include_str!("wgsl/evaluate.wgsl")
}
