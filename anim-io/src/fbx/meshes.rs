//! From the meshes on nodes to parts and skins.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anim_core::{Influence, Joint, JointMatrix, Part, Skin};
use ufbx::{ElementType, Face, Mesh, Node};

use super::materials::Materials;
use super::posed::Posing;
use super::values::{matrix, vec2, vec3, vec4};
use super::{Reader, label, rig, shapes};
use crate::assembly::{Binding, Corners, Images, Parts, Points, Surface, Weights, tangent};
use crate::budget::BYTES_PER_CORNER;
use crate::error::{Locate, Result, invalid};

/// Each surface of a mesh, with the index of its material on the mesh's nodes.
type Surfaces = Vec<(usize, Arc<anim_core::Mesh>)>;

pub(super) fn read(reader: &Reader<'_>, images: Images<'_>) -> Result<(Vec<Arc<Skin>>, Vec<Part>)> {
    let mut parts = Parts::new(&reader.rig.skeleton, reader.budget);
    let mut materials = Materials::new(images, reader.omissions);
    let mut meshes = HashMap::<u32, Surfaces>::new();
    let mut add = |node: &Node, mesh: &Mesh| {
        let surfaces = match meshes.entry(mesh.element.typed_id) {
            Entry::Occupied(shared) => shared.into_mut(),
            Entry::Vacant(new) => new.insert(surfaces(reader, mesh)?),
        };
        let surfaces = surfaces.iter().map(|(index, surface)| {
            let material = node.materials.get(*index).map(|material| materials.read(material, mesh));
            Surface { mesh: surface.clone(), material: material.unwrap_or_default() }
        });
        parts.add(binding(reader, node, mesh)?, surfaces.collect())
    };
    for node in &reader.scene.nodes {
        let Some(mesh) = node.mesh.as_deref() else { continue };
        let name = &rig::author(node).element.name;
        if node.all_attribs.iter().filter(|attribute| attribute.type_ == ElementType::Mesh).count() > 1 {
            reader.omissions.leave_out("meshes after the first on a node", name);
        }
        if is_lesser_detail(node) {
            reader.omissions.leave_out("levels of detail after the first", name);
        } else {
            add(node, mesh).at(format_args!("mesh `{name}`"))?;
        }
    }
    parts.finish()
}

/// Whether `node` is, or is under, a later child of a group whose children stand for one another.
fn is_lesser_detail(node: &Node) -> bool {
    std::iter::successors(Some(node), |node| node.parent.as_deref()).any(|node| {
        let group = node.parent.as_deref().filter(|parent| parent.attrib_type == ElementType::LodGroup);
        group.is_some_and(|group| group.children[0].element.typed_id != node.element.typed_id)
    })
}

fn binding(reader: &Reader<'_>, node: &Node, mesh: &Mesh) -> Result<Binding> {
    let joint = |node: Option<&Node>| {
        node.and_then(|node| reader.rig.joint(node)).ok_or_else(|| invalid("it is bound to the root of the scene"))
    };
    let slot = |cluster: &ufbx::SkinCluster| -> Result<(Joint, JointMatrix)> {
        reader.budget.reserve(1, size_of::<JointMatrix>())?;
        Ok((joint(cluster.bone_node.as_deref())?, matrix(&cluster.geometry_to_bone)))
    };
    Ok(Binding {
        node: joint(Some(node))?,
        to_node: matrix(&node.geometry_to_node),
        joints: mesh.skin_deformers.into_iter().flat_map(|skin| &skin.clusters).map(slot).collect::<Result<_>>()?,
        first_morph: reader.rig.first_morphs[mesh.element.typed_id as usize],
    })
}

fn surfaces(reader: &Reader<'_>, mesh: &Mesh) -> Result<Surfaces> {
    let name = label(&mesh.element);
    for (kind, is_present) in [
        ("points and lines among polygons", mesh.num_point_faces + mesh.num_line_faces > 0),
        ("UV sets after the second", mesh.uv_sets.len() > 2),
        ("colour sets after the first", mesh.color_sets.len() > 1),
    ] {
        if is_present {
            reader.omissions.leave_out(kind, name);
        }
    }
    reader.budget.reserve(mesh.num_indices, BYTES_PER_CORNER)?;
    let (points, posing) = (points(reader, mesh)?, Posing::of(mesh));
    let surface = |part: &ufbx::MeshPart| {
        let faces = part.face_indices.iter().map(|&face| mesh.faces[face as usize]);
        let mut corners = corners(mesh, faces.filter(|face| face.num_indices >= 3));
        if posing.as_ref().is_some_and(|posing| posing.undo(&mut corners, &points.positions)) {
            reader.omissions.note("took normals that were saved in a pose back to the bind pose", name);
        }
        Ok((part.index as usize, points.mesh(&corners, name, reader.budget, reader.omissions)?))
    };
    mesh.material_parts.iter().filter(|part| part.num_triangles > 0).map(surface).collect()
}

fn points(reader: &Reader<'_>, mesh: &Mesh) -> Result<Points> {
    let mut points = Points { positions: mesh.vertices.iter().copied().map(vec3).collect(), ..Points::default() };
    for keyframe in shapes::channels(mesh).flat_map(|channel| &channel.keyframes) {
        reader.budget.reserve(keyframe.shape.num_offsets, 16)?;
        points.shapes.push(shapes::offsets(&keyframe.shape));
    }

    // The slots of each skin follow those of the one before.
    let (mut skins, mut slots) = (Vec::new(), 0);
    for skin in &mesh.skin_deformers {
        reader.budget.reserve(mesh.num_vertices + skin.weights.len(), size_of::<Influence>())?;
        skins.push((skin, slots));
        slots += skin.clusters.len();
    }
    if slots == 0 {
        return Ok(points);
    }
    let weights = points.weights.insert(Weights::new(slots));
    let mut shares = Vec::with_capacity(mesh.num_vertices);
    for point in 0..mesh.num_vertices {
        let vertices = skins.iter().filter_map(|&(skin, first)| Some((skin, first, skin.vertices.get(point)?)));
        shares.push(vertices.clone().fold(0.0_f32, |share, (_, _, vertex)| share.max(vertex.dq_weight as f32)));
        weights.push(vertices.flat_map(|(skin, first, vertex)| {
            let own = skin.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights as usize);
            own.map(move |own| Influence { slot: first as u32 + own.cluster_index, weight: own.weight as f32 })
        }));
    }
    if shares.iter().any(|&share| share > 0.0) {
        points.dual_quaternion_shares = shares;
    }
    Ok(points)
}

fn corners(mesh: &Mesh, faces: impl Iterator<Item = Face>) -> Corners {
    let (mut indices, mut triangles, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    for face in faces {
        scratch.resize(3 * (face.num_indices as usize - 2), 0);
        let count = ufbx::triangulate_face(&mut scratch, mesh, face) as usize;
        let corner = |index: u32| index - face.index_begin + indices.len() as u32;
        triangles.extend(scratch.as_chunks::<3>().0[..count].iter().map(|triangle| triangle.map(corner)));
        indices.extend((face.index_begin as usize..).take(face.num_indices as usize));
    }
    let (normals, tangents, bitangents) = (&mesh.vertex_normal, &mesh.vertex_tangent, &mesh.vertex_bitangent);
    let uvs = |set: usize| {
        let uvs = mesh.uv_sets.get(set).map(|set| &set.vertex_uv);
        uvs.map(|uvs| attribute(uvs.exists, &indices, |index| vec2(uvs[index]))).unwrap_or_default()
    };
    Corners {
        points: attribute(true, &indices, |index| mesh.vertex_indices[index]),
        normals: attribute(normals.exists, &indices, |index| vec3(normals[index])),
        tangents: attribute(normals.exists && tangents.exists && bitangents.exists, &indices, |index| {
            tangent(vec3(normals[index]), vec3(tangents[index]), vec3(bitangents[index]))
        }),
        uvs: [uvs(0), uvs(1)],
        colors: attribute(mesh.vertex_color.exists, &indices, |index| vec4(mesh.vertex_color[index])),
        triangles,
    }
}

fn attribute<T>(exists: bool, indices: &[usize], value: impl Fn(usize) -> T) -> Vec<T> {
    if exists { indices.iter().copied().map(value).collect() } else { Vec::new() }
}
