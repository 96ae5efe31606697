//! Models made for the tests, and what the CPU makes of them.

use std::sync::Arc;

use anim_graph::{
    CharacterId, Crowd, DeformedVertex, Graph, Handle, Influence, InterpolatorController, JointMatrix, Mesh, Model,
    MorphDelta, MorphTarget, Part, Pose, PoseController, RawCurve, RawJoint, RawMesh, Skeleton, Skin, SkinController,
    SkinningMethod, Transform,
};
use fastrand::Rng;
use glam::{Quat, Vec3, Vec4};

/// One skin and one part.
pub(crate) struct Rig {
    pub(crate) skins: [Arc<Skin>; 1],
    pub(crate) parts: [Part; 1],
}

pub(crate) fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 2.0 * random.f32() - 1.0))
}

impl Rig {
    /// Joints that all start at the origin with no parent, so that a pose is its own palette.
    pub(crate) fn new(joints: u32, mesh: RawMesh) -> Self {
        let joint = |source| RawJoint { name: String::new(), source, parent: None, rest: Transform::IDENTITY };
        // The first curve is no morph's.
        let curves = vec![RawCurve { name: String::new(), rest: 0.0 }; 1 + mesh.morph_targets.len()];
        let skeleton = Skeleton::new(&(0..joints).map(joint).collect::<Vec<_>>(), &curves).unwrap();
        let (node, mesh) = (skeleton.joints().next().unwrap(), Mesh::new(mesh).unwrap());
        let part =
            Part { node, surface: 0, mesh, skin: 0, first_slot: 0, first_morph: 1, material: Default::default() };
        Self { skins: [Skin::at_rest(&skeleton).unwrap()], parts: [part] }
    }

    /// One vertex at the origin on the last joint, with a morph target that lifts it by 1 in Y.
    pub(crate) fn dot(joints: u32) -> Self {
        let lift = MorphTarget { deltas: vec![MorphDelta { position: Vec3::Y, ..Default::default() }] };
        let influences = vec![Influence { slot: joints - 1, weight: 1.0 }];
        Self::new(
            joints,
            RawMesh { positions: vec![Vec3::ZERO], influences, morph_targets: vec![lift], ..Default::default() },
        )
    }

    /// Vertices with from one to `width` influences, the heaviest of which go through every joint.
    pub(crate) fn random(random: &mut Rng, joints: u32, vertices: u32, width: usize, targets: usize) -> Self {
        let mut mesh = RawMesh { morph_targets: vec![MorphTarget::default(); targets], ..Default::default() };
        for vertex in 0..vertices {
            let normal = vector(random).normalize();
            mesh.positions.push(vector(random));
            mesh.normals.push(normal);
            mesh.tangents.push(normal.any_orthonormal_vector().extend(if random.bool() { 1.0 } else { -1.0 }));
            mesh.influences.push(Influence { slot: vertex % joints, weight: width as f32 });
            let used = random.usize(..width);
            let lighter =
                |place| Influence { slot: random.u32(..joints), weight: if place < used { random.f32() } else { 0.0 } };
            mesh.influences.extend((0..width - 1).map(lighter));
            for target in &mut mesh.morph_targets {
                let [position, normal, tangent] = [(); 3].map(|()| 0.1 * vector(random));
                target.deltas.extend((random.u8(..3) == 0).then_some(MorphDelta { vertex, position, normal, tangent }));
            }
        }
        Self::new(joints, mesh)
    }

    pub(crate) fn skeleton(&self) -> &Arc<Skeleton> {
        self.skins[0].skeleton()
    }

    /// A pose with these transforms on its last joints.
    pub(crate) fn pose(&self, locals: &[Transform]) -> Pose {
        let mut pose = self.skeleton().rest().clone();
        self.skeleton()
            .joints()
            .rev()
            .zip(locals.iter().rev())
            .for_each(|(joint, &local)| pose.set_local(joint, local));
        pose
    }

    /// The pose that puts the vertex of a [`dot`](Self::dot) at `x` by its joint, and at `y` by its morph target.
    pub(crate) fn at(&self, x: f32, y: f32) -> Pose {
        let mut pose = self.pose(&[Transform::from_translation(x * Vec3::X)]);
        pose.curves_mut()[1] = y;
        pose
    }

    /// Every joint turned, moved and unevenly scaled, all of them by `mirror` too, and a quarter of the curves set.
    pub(crate) fn random_pose(&self, random: &mut Rng, mirror: Vec3) -> Pose {
        let local = |_| Transform {
            translation: vector(random),
            rotation: Quat::from_vec4(Vec4::from((vector(random), random.f32() - 0.5)).normalize()),
            scale: (Vec3::ONE + 0.3 * vector(random)) * mirror,
        };
        let mut pose = self.pose(&self.skeleton().joints().map(local).collect::<Vec<_>>());
        pose.curves_mut().fill_with(|| if random.u8(..4) == 0 { random.f32() - 0.3 } else { 0.0 });
        pose
    }

    /// A graph that holds `pose`, with no skin yet.
    pub(crate) fn holding(&self, pose: &Pose) -> (Graph, Handle<PoseController>) {
        let mut graph = Graph::new();
        let handle = graph.add(PoseController::at_rest(self.skeleton())).unwrap();
        set_pose(&mut graph, handle, self.skeleton(), pose);
        (graph, handle)
    }

    pub(crate) fn graph(&self, pose: &Pose) -> (Graph, Handle<PoseController>) {
        let (mut graph, handle) = self.holding(pose);
        graph.add(SkinController::new(handle, &self.skins[0])).unwrap();
        (graph, handle)
    }
}

pub(crate) fn set_pose(graph: &mut Graph, handle: Handle<PoseController>, skeleton: &Skeleton, pose: &Pose) {
    let controller = &mut graph[handle];
    skeleton.joints().for_each(|joint| controller.set_joint(joint, pose.local(joint)).unwrap());
    skeleton.curves().for_each(|curve| controller.set_curve(curve, pose.curves()[curve.index()]).unwrap());
}

/// A graph that wears all of a model's skins, and plays its first clip from `time` if it has one.
pub(crate) fn playing(model: &Model, time: f32) -> Graph {
    let mut graph = Graph::new();
    let input = match model.clips().first() {
        Some(clip) => graph.add(InterpolatorController::looping(clip)).unwrap().any(),
        None => graph.add(PoseController::at_rest(model.skeleton())).unwrap().any(),
    };
    for skin in model.skins() {
        graph.add(SkinController::new(input, skin)).unwrap();
    }
    graph.advance(time).unwrap();
    graph
}

/// The matrices and morph weights of `part`, from the crowd's own results.
pub(crate) fn inputs(crowd: &mut Crowd, id: CharacterId, part: &Part) -> (Vec<JointMatrix>, Vec<f32>) {
    let before = crowd[id].skins().take(part.skin);
    let (slots, curves) = before
        .fold((0, 0), |(slots, curves), skin| (slots + skin.joints().len(), curves + skin.skeleton().curves().len()));
    (
        crowd.palettes(id).unwrap()[slots..][part.slots()].to_vec(),
        crowd.curves(id).unwrap()[curves..][part.morphs()].to_vec(),
    )
}

pub(crate) fn deformed(crowd: &mut Crowd, id: CharacterId, part: &Part, method: SkinningMethod) -> Vec<DeformedVertex> {
    let (palette, weights) = inputs(crowd, id, part);
    let mut vertices = vec![DeformedVertex::default(); part.mesh.positions().len()];
    part.mesh.deform(method, &palette, &weights, &mut vertices);
    vertices
}
