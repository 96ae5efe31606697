use anim_graph::glam::Vec3;
use anim_graph::{Joint, JointMatrix, Model};
use bytemuck::{Pod, Zeroable};

/// A spindle in world space, from a joint to its child. With both ends in one place, it is a bead that marks a joint.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bone {
    head: Vec3,
    tail: Vec3,
}

impl Bone {
    /// Those of an octahedron's triangles.
    pub(super) const CORNERS: u32 = 24;
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    };
}

/// The joints worth showing, each with the nearest such joint above it.
pub(crate) struct Linkage(Vec<(Joint, Option<Joint>)>);

impl Linkage {
    /// The joints of the model's skins, which leaves out cameras and the like; or all of them, if it has no skin.
    pub(crate) fn new(model: &Model) -> Self {
        let skeleton = model.skeleton();
        let mut is_shown = vec![model.skins().is_empty(); skeleton.joints().len()];
        model.skins().iter().flat_map(|skin| skin.joints()).for_each(|joint| is_shown[joint.index()] = true);
        let mut above: Vec<Option<Joint>> = Vec::new();
        for parent in skeleton.joints().map(|joint| skeleton.parent(joint)) {
            above.push(parent.and_then(|it| if is_shown[it.index()] { Some(it) } else { above[it.index()] }));
        }
        Self(skeleton.joints().zip(above).filter(|(joint, _)| is_shown[joint.index()]).collect())
    }

    /// Its joints, parents first.
    pub(crate) fn joints(&self) -> impl Iterator<Item = Joint> {
        self.0.iter().map(|&(joint, _)| joint)
    }

    /// Where its joints are, given the model matrix of every joint of the skeleton.
    pub(crate) fn points(&self, matrices: &[JointMatrix]) -> impl Iterator<Item = Vec3> {
        self.joints().map(|joint| matrices[joint.index()].translation())
    }

    pub(crate) fn bones(&self, matrices: &[JointMatrix], to_world: &JointMatrix) -> Vec<Bone> {
        let place = |joint: Joint| to_world.transform_point(matrices[joint.index()].translation());
        let ends =
            self.0.iter().flat_map(|&(joint, above)| above.into_iter().chain([joint]).map(move |it| (it, joint)));
        ends.map(|(head, tail)| Bone { head: place(head), tail: place(tail) }).collect()
    }
}
