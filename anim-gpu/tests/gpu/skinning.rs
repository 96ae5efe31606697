//! Each way of skinning against the CPU's, and against answers worked out by hand.

use std::path::{Path, PathBuf};

use anim_gpu::{ComputeSkinner, GpuContext, GpuOptions, GpuPart, Memory, Palettes};
use anim_graph::SkinningMethod::{DualQuaternion, Linear};
use anim_graph::{
    Crowd, DeformedVertex, Graph, Influence, Kernels, Part, RawMesh, SkinnedVertex, SkinningMethod, Transform,
};
use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec4, vec3};

use crate::devices;
use crate::probe::{self, Probe, assert_close};
use crate::rigs::{self, Rig};

/// Every path that one device has.
struct Paths {
    gpu: GpuContext,
    methods: [(SkinningMethod, Probe, Option<ComputeSkinner>); 2],
}

impl Paths {
    fn on_each_device() -> Vec<Self> {
        let textures = devices::modern(GpuOptions { memory: Memory::Textures, ..GpuOptions::default() });
        let paths = |gpu: GpuContext| {
            let has_compute = gpu.device().limits().max_compute_workgroups_per_dimension > 0;
            let path = |method| {
                (method, Probe::skinning(&gpu, method), has_compute.then(|| ComputeSkinner::new(&gpu, method).unwrap()))
            };
            Self { methods: [Linear, DualQuaternion].map(path), gpu }
        };
        devices::both(GpuOptions::default()).chain([textures]).map(paths).collect()
    }

    /// Checks every path against the CPU, and gives the last part's vertices by each method.
    fn check(&self, graph: &Graph, parts: &[Part], what: &str) -> [Vec<DeformedVertex>; 2] {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&self.gpu));
        let [_, id] = [(); 2].map(|()| crowd.spawn(graph.clone()));
        palettes.upload(&mut crowd).unwrap();
        let (_, piece) = palettes.pieces().next().unwrap();
        let mut last = [Vec::new(), Vec::new()];
        for (part, uploaded) in parts.iter().zip(GpuPart::upload(&self.gpu, parts, piece.skins()).unwrap()) {
            last = self.methods.each_ref().map(|(method, probe, skinner)| {
                let what = format!("{what}, {method:?}, on {:?}", self.gpu.device().adapter_info().backend);
                let expected = rigs::deformed(&mut crowd, id, part, *method);
                let found = probe.read(piece, &uploaded, &[1]);
                assert_close(&found, &expected, &what);
                if let Some(skinner) = skinner {
                    let twice = probe::compute(&self.gpu, skinner, piece, &uploaded, &[1, 0]);
                    assert_close(&twice, &expected.repeat(2), &format!("{what}, by compute"));
                }
                found
            });
            let (palette, weights) = rigs::inputs(&mut crowd, id, part);
            let mut fast = vec![SkinnedVertex::default(); last[0].len()];
            Kernels::detect().skin(&part.mesh, &palette, &weights, &mut fast);
            let with_tangent =
                |(SkinnedVertex { position, normal }, &found)| DeformedVertex { position, normal, ..found };
            let fast: Vec<_> = fast.into_iter().zip(&last[0]).map(with_tangent).collect();
            assert_close(&last[0], &fast, &format!("{what}, against the kernel"));
        }
        last
    }
}

/// One vertex with these weights on joints with these transforms, by each method on each device.
fn one_vertex(position: Vec3, joints: &[(f32, Transform)]) -> Vec<[DeformedVertex; 2]> {
    let influences = joints.iter().zip(0..).map(|(&(weight, _), slot)| Influence { slot, weight }).collect();
    let (normals, tangents) =
        (vec![vec3(1.0, 1.0, 0.0).normalize()], vec![vec3(1.0, -1.0, 0.0).normalize().extend(1.0)]);
    let rig = Rig::new(
        joints.len() as u32,
        RawMesh { positions: vec![position], normals, tangents, influences, ..Default::default() },
    );
    let (graph, _) = rig.graph(&rig.pose(&joints.iter().map(|joint| joint.1).collect::<Vec<_>>()));
    Paths::on_each_device()
        .iter()
        .map(|paths| paths.check(&graph, &rig.parts, "one vertex").map(|all| all[0]))
        .collect()
}

fn scaled(scale: Vec3) -> Transform {
    Transform { scale, ..Transform::IDENTITY }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 2e-5, "{found} is not {expected}");
}

#[test]
#[ignore = "needs a GPU"]
fn p37_rigs_of_1_256_257_and_601_joints_match_the_cpu_also_when_mirrored() {
    let (all, mut random) = (Paths::on_each_device(), Rng::with_seed(1));
    for (joints, width) in [(1, 1), (256, 4), (257, 8), (601, 13)] {
        let rig = Rig::random(&mut random, joints, 700, width, 3);
        for mirror in [Vec3::ONE, vec3(-1.0, 1.0, 1.0)] {
            let (graph, _) = rig.graph(&rig.random_pose(&mut random, mirror));
            all.iter().for_each(|paths| _ = paths.check(&graph, &rig.parts, &format!("{joints} joints by {mirror}")));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_thousand_morph_targets_match_the_cpu() {
    let mut random = Rng::with_seed(2);
    let rig = Rig::random(&mut random, 3, 97, 2, 1000);
    let (graph, _) = rig.graph(&rig.random_pose(&mut random, Vec3::ONE));
    Paths::on_each_device().iter().for_each(|paths| _ = paths.check(&graph, &rig.parts, "morphs"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_shader_reads_curves_and_steps_over_those_at_zero() {
    let rig = Rig::random(&mut Rng::with_seed(3), 1, 8, 1, 7);
    let mut pose = rig.pose(&[]);
    pose.curves_mut().copy_from_slice(&[0.0, 0.5, 0.0, -0.0, 0.0, -2.0, 3.0, 0.0]);
    for gpu in devices::both(GpuOptions::default()) {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
        crowd.spawn(rig.graph(&pose).0);
        palettes.upload(&mut crowd).unwrap();
        let body = "let found = vec3f(anim_curve(palette, vertex), f32(anim_next_curve(palette, vertex)), 0.0);
                    return AnimVertex(found, vec3f(), vec4f());";
        let part = &GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap()[0];
        let found = Probe::new(&gpu, body).read(palettes.pieces().next().unwrap().1, part, &[0]);
        assert_eq!(found.iter().map(|it| it.position.x).collect::<Vec<_>>(), pose.curves());
        assert_eq!(found.iter().map(|it| it.position.y as u32).collect::<Vec<_>>(), [1, 5, 5, 5, 5, 6, 8, 8]);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_engine_skins_its_own_vertices_by_four_influences() {
    let mut random = Rng::with_seed(4);
    let rig = Rig::random(&mut random, 300, 400, 4, 0);
    let (graph, _) = rig.graph(&rig.random_pose(&mut random, Vec3::ONE));
    // The mesh's store stands in for the engine's attributes. A slot with no weight may hold anything.
    let attributes = "let at = anim_mesh(5u * vertex + 4u).z; let weights = anim_mesh_floats(at + 1u);
                      let slots = anim_mesh(at) + 65535u * vec4u(weights == vec4f());";
    for gpu in devices::both(GpuOptions::default()) {
        let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
        let id = crowd.spawn(graph.clone());
        palettes.upload(&mut crowd).unwrap();
        let part = &GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap()[0];
        for (method, function) in [(Linear, "anim_skin"), (DualQuaternion, "anim_skin_dual")] {
            let body = format!(
                "{attributes} return {function}(anim_palette(index, 0u), slots, weights, anim_mesh_vertex(vertex));"
            );
            let found = Probe::new(&gpu, &body).read(palettes.pieces().next().unwrap().1, part, &[0]);
            assert_close(&found, &rigs::deformed(&mut crowd, id, &rig.parts[0], method), function);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_shader_reads_texture_coordinates_and_colours() {
    let (uvs, colors) = ([vec![Vec2::new(1.0, 2.0)], vec![Vec2::new(3.0, 4.0)]], vec![Vec4::new(5.0, 6.0, 7.0, 8.0)]);
    let bare = RawMesh { positions: vec![Vec3::ZERO], ..Default::default() };
    let meshes = [
        (RawMesh { uvs, colors, ..bare.clone() }, [1, 2, 0, 3, 4, 0, 5, 6, 7, 8]),
        (bare, [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]),
    ];
    for gpu in devices::both(GpuOptions::default()) {
        let probe = Probe::new(
            &gpu,
            "let it = anim_mesh_surface(vertex); return AnimVertex(vec3f(it.uv0, 0.0), vec3f(it.uv1, 0.0), it.color);",
        );
        for (mesh, expected) in &meshes {
            let (rig, mut crowd, mut palettes) = (Rig::new(1, mesh.clone()), Crowd::new(), Palettes::new(&gpu));
            crowd.spawn(rig.graph(&rig.pose(&[])).0);
            palettes.upload(&mut crowd).unwrap();
            let part = &GpuPart::upload(&gpu, &rig.parts, &rig.skins).unwrap()[0];
            let found = probe.read(palettes.pieces().next().unwrap().1, part, &[0]);
            assert_eq!(bytemuck::cast_slice::<_, f32>(&found), expected.map(|number| number as f32));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn uneven_scale_tilts_normals_and_tangents_opposite_ways() {
    for vertex in one_vertex(Vec3::ONE, &[(1.0, scaled(vec3(2.0, 1.0, 1.0)))]).concat() {
        assert_near(vertex.position, vec3(2.0, 1.0, 1.0));
        assert_near(vertex.normal, vec3(0.44721, 0.89443, 0.0));
        assert_near(vertex.tangent, vec3(0.89443, -0.44721, 0.0));
        assert_eq!(vertex.bitangent_sign, 1.0);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_mirror_keeps_normals_outward_and_reverses_the_bitangent() {
    for vertex in one_vertex(Vec3::ONE, &[(1.0, scaled(vec3(-1.0, 1.0, 1.0)))]).concat() {
        assert_near(vertex.normal, vec3(-1.0, 1.0, 0.0).normalize());
        assert_near(vertex.tangent, vec3(-1.0, -1.0, 0.0).normalize());
        assert_eq!(vertex.bitangent_sign, -1.0);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_joint_scaled_to_nothing_leaves_a_finite_vertex() {
    for vertex in one_vertex(Vec3::ONE, &[(1.0, Transform { translation: Vec3::Y, ..scaled(Vec3::ZERO) })]).concat() {
        assert_near(vertex.position, Vec3::Y);
        assert_near(vertex.normal, vec3(1.0, 1.0, 0.0).normalize());
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_fifth_influence_counts() {
    let (still, moved) = ((0.1, Transform::IDENTITY), |weight| (weight, Transform::from_translation(10.0 * Vec3::X)));
    for vertex in one_vertex(Vec3::Y, &[still, still, still, still, moved(0.6)]).concat() {
        assert_near(vertex.position, vec3(6.0, 1.0, 0.0));
    }
    // The lightest, which is the fifth once they are sorted, counts too.
    let still = (0.225, Transform::IDENTITY);
    for vertex in one_vertex(Vec3::Y, &[still, still, still, still, moved(0.1)]).concat() {
        assert_near(vertex.position, vec3(1.0, 1.0, 0.0));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_rigid_part_follows_its_own_slot() {
    let rig = Rig::new(3, RawMesh { positions: vec![Vec3::Y], ..Default::default() });
    let (graph, _) = rig.graph(&rig.pose(&[1.0, 2.0, 3.0].map(|x| Transform::from_translation(x * Vec3::X))));
    for paths in Paths::on_each_device() {
        for vertex in paths.check(&graph, &[Part { first_slot: 2, ..rig.parts[0].clone() }], "in slot 2").concat() {
            assert_near(vertex.position, vec3(3.0, 1.0, 0.0));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn dual_quaternions_keep_the_radius_of_a_twisted_limb_at_any_size() {
    // A third of a turn about the line through (0, 5, 0) along X, on a character of twice the size.
    let (rotation, axis) = (Quat::from_xyzw(0.75_f32.sqrt(), 0.0, 0.0, 0.5), 10.0 * Vec3::Y);
    let turned = Transform { rotation, ..Transform::IDENTITY }.to_matrix().transform_vector(axis);
    let twisted = Transform { rotation, translation: axis - turned, scale: Vec3::splat(2.0) };
    for [linear, dual] in one_vertex(6.0 * Vec3::Y, &[(0.5, scaled(Vec3::splat(2.0))), (0.5, twisted)]) {
        let halfway = vec3(0.0, 0.5, 0.75_f32.sqrt());
        assert_near(linear.position, axis + halfway);
        assert_near(dual.position, axis + 2.0 * halfway);
        assert_near(dual.normal, (Vec3::X + halfway).normalize());
    }
}

fn models_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| models_under(entry.unwrap().path())).collect();
    }
    let is_model = path.extension().is_some_and(|extension| extension == "gltf" || extension == "glb");
    (is_model && !path.ends_with("RobotExpressive-meshopt.glb")).then_some(path).into_iter().collect()
}

#[test]
#[ignore = "needs a GPU and ../shared/corpus"]
fn the_corpus_matches_the_cpu() {
    let paths = models_under(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/gltf"));
    assert!(!paths.is_empty(), "the corpus is missing");
    let all = Paths::on_each_device();
    for path in paths {
        let model = anim_io::load(&path).unwrap();
        let graph = rigs::playing(&model, 0.4);
        all.iter().for_each(|paths| _ = paths.check(&graph, model.parts(), &path.display().to_string()));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_edited_mesh_is_uploaded_again() {
    let hero = anim_graph::mannequin();
    let mut editor = hero.edit();
    editor.mesh_mut(0).unwrap().positions[0] = vec3(1.0, 2.0, 3.0);
    editor.add_joint("pet", "root", Transform::from_translation(Vec3::X)).unwrap();
    editor.set_weights(0, 0, [("pet", 1.0)]).unwrap();
    let edited = editor.finish().unwrap();
    for paths in Paths::on_each_device() {
        paths.check(&rigs::playing(&hero, 0.5), hero.parts(), "before the edit");
        let [linear, _] = paths.check(&rigs::playing(&edited, 0.5), edited.parts(), "after the edit");
        assert_near(linear[0].position, vec3(1.0, 2.0, 3.0));
    }
}
