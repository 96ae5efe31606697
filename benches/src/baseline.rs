//! The same work as an engine would first write it, on glam: one joint at a time, from uncompressed frames.

use anim_cli::workload::{Cast, Workload};
use anim_graph::glam::{Affine3A, Mat4, Quat, Vec3};
use anim_graph::{JointMatrix, Kernels, Mesh, Pose, SkinnedVertex, Ticks, Transform};

const RATE: u32 = 30;

/// A crowd on the first skin of a [`Cast`].
pub struct PlainCrowd {
    workload: Workload,
    /// By clip, frame and joint.
    clips: Vec<Vec<Vec<Transform>>>,
    mask: Vec<f32>,
    parents: Vec<Option<usize>>,
    slots: Vec<(usize, Affine3A)>,
    /// Each one's position in each clip, in frames, and its blend weight.
    characters: Vec<([f32; 4], f32)>,
    random: fastrand::Rng,
    models: Vec<Affine3A>,
    palettes: Vec<JointMatrix>,
}

impl PlainCrowd {
    /// `count` characters, each at a phase of its own.
    pub fn new(workload: Workload, cast: &Cast, count: usize) -> Self {
        let (skin, skeleton) = (&cast.skins[0], cast.skins[0].skeleton());
        let mut pose = Pose::default();
        let clips = cast.clips.iter().take(4).map(|clip| {
            let frames = (0..=(clip.duration().seconds() * f64::from(RATE)).ceil().max(1.0) as i32).map(|frame| {
                Kernels::detect().sample(clip, Ticks::frames(frame, RATE), &mut pose);
                skeleton.joints().map(|joint| pose.local(joint)).collect()
            });
            frames.collect()
        });
        let binds = skin.inverse_binds().iter().map(|bind| Affine3A::from_mat4(bind.to_mat4()));
        let mut random = fastrand::Rng::with_seed(1);
        Self {
            workload,
            clips: clips.collect(),
            mask: skeleton.joints().map(|joint| cast.mask.joint(joint)).collect(),
            parents: skeleton.joints().map(|joint| Some(skeleton.parent(joint)?.index())).collect(),
            slots: skin.joints().iter().map(|joint| joint.index()).zip(binds).collect(),
            characters: (0..count).map(|_| ([(); 4].map(|()| 1e3 * random.f32()), 0.1 + 0.8 * random.f32())).collect(),
            random,
            models: vec![Affine3A::IDENTITY; skeleton.joints().len()],
            palettes: vec![JointMatrix::IDENTITY; count * skin.joints().len()],
        }
    }

    /// Advances and evaluates every character.
    pub fn frame(&mut self) -> &[JointMatrix] {
        for ((positions, weight), palette) in
            self.characters.iter_mut().zip(self.palettes.chunks_exact_mut(self.slots.len()))
        {
            let step = if self.workload == Workload::Seek { 1e3 * self.random.f32() } else { RATE as f32 / 60.0 };
            for (position, frames) in positions.iter_mut().zip(&self.clips) {
                *position = (*position + step) % (frames.len() - 1) as f32;
            }
            for (joint, parent) in self.parents.iter().enumerate() {
                let sample = |clip: usize| {
                    let frames = &self.clips[clip][positions[clip] as usize..];
                    mix(frames[0][joint], frames[1][joint], positions[clip].fract())
                };
                let mut local = sample(0);
                if let Workload::Blend | Workload::Layered = self.workload {
                    local = mix(local, sample(1), *weight);
                }
                if self.workload == Workload::Layered {
                    local = if self.mask[joint] > 0.0 { sample(2) } else { local };
                    local = add(local, mix(Transform::IDENTITY, sample(3), 0.5));
                }
                let local = Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
                self.models[joint] = parent.map_or(local, |parent| self.models[parent] * local);
            }
            for (out, &(joint, bind)) in palette.iter_mut().zip(&self.slots) {
                *out = JointMatrix::from_mat4((self.models[joint] * bind).into());
            }
        }
        &self.palettes
    }
}

fn mix(a: Transform, b: Transform, weight: f32) -> Transform {
    let (translation, scale) = (a.translation.lerp(b.translation, weight), a.scale.lerp(b.scale, weight));
    Transform { translation, rotation: Quat::slerp(a.rotation, b.rotation, weight), scale }
}

fn add(a: Transform, b: Transform) -> Transform {
    Transform {
        translation: a.translation + b.translation,
        rotation: a.rotation * b.rotation,
        scale: a.scale * b.scale,
    }
}

/// Skins positions and normals one vertex at a time. The normals are right only under uniform scale.
pub fn skin_plainly(mesh: &Mesh, palette: &[Mat4], out: &mut [SkinnedVertex]) {
    let vertices = mesh.positions().iter().zip(&mesh.data().normals).zip(mesh.influences());
    for (((&position, &normal), influences), out) in vertices.zip(out) {
        let matrix: Mat4 = influences.iter().map(|influence| palette[influence.slot as usize] * influence.weight).sum();
        *out = SkinnedVertex {
            position: matrix.transform_point3(position),
            normal: Vec3::normalize(matrix.transform_vector3(normal)),
        };
    }
}
