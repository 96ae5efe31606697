//! From a mesh to a primitive. glTF is stricter than a mesh about lengths and ranges.

use anim_core::{Influence, Mesh, MorphDelta, MorphTarget, RawMesh};
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::draft::{Component, Draft, Usage};
use crate::gltf::primitive::DUAL_QUATERNION;
use crate::gltf::schema::ElementType;

const POINTS: u32 = 0;

/// A primitive with at least `uv_sets`, and with joints from `first_slot` if it has one. `node` is for warnings.
pub(super) fn write(draft: &mut Draft, mesh: &Mesh, first_slot: Option<usize>, uv_sets: usize, node: &str) -> Value {
    let data = mesh.data();
    let mut attributes = Attributes { draft, json: json!({}) };
    attributes.add_surface(data, uv_sets);
    if let Some(first_slot) = first_slot {
        attributes.add_influences(mesh, first_slot);
        attributes.add(DUAL_QUATERNION, ElementType::Scalar, &data.dual_quaternion_shares);
    }
    let mut primitive = json!({"attributes": attributes.json});
    if first_slot.is_some() && data.dual_quaternion_shares.iter().any(|&share| share != 0.0) {
        draft.warn(format!("the mesh on `{node}` is skinned by dual quaternions, which other programs will not do"));
    }
    if data.colors.iter().any(|&color| color != in_range(color)) {
        draft.warn(format!("the vertex colours of the mesh on `{node}` are cut to between 0 and 1"));
    }

    let corners = data.triangles.as_flattened();
    if corners.is_empty() {
        primitive["mode"] = POINTS.into();
    } else if data.positions.len() <= u16::MAX.into() {
        let corners: Vec<_> = corners.iter().map(|&corner| corner as u16).collect();
        primitive["indices"] = draft.accessor(Usage::Indices, ElementType::Scalar, &corners).into();
    } else {
        primitive["indices"] = draft.accessor(Usage::Indices, ElementType::Scalar, corners).into();
    }
    if !data.morph_targets.is_empty() {
        primitive["targets"] = write_targets(draft, data).into();
    }
    primitive
}

struct Attributes<'a> {
    draft: &'a mut Draft,
    json: Value,
}

impl Attributes<'_> {
    /// Returns the accessor, unless there are no `components`.
    fn add(&mut self, name: &str, kind: ElementType, components: &[impl Component]) -> Option<usize> {
        let accessor = (!components.is_empty()).then(|| self.draft.accessor(Usage::Vertices, kind, components))?;
        self.json[name] = accessor.into();
        Some(accessor)
    }

    fn add_surface(&mut self, data: &RawMesh, uv_sets: usize) {
        let positions: Vec<_> = data.positions.iter().map(Vec3::to_array).collect();
        if let Some(accessor) = self.add("POSITION", ElementType::Vec3, positions.as_flattened()) {
            self.draft.bound(accessor, &positions);
        }
        self.add("NORMAL", ElementType::Vec3, &flat(&data.normals, |normal| unit(normal).into()));
        let tangent = |tangent: Vec4| unit(tangent.truncate()).extend(tangent.w.signum()).into();
        self.add("TANGENT", ElementType::Vec4, &flat(&data.tangents, tangent));
        self.add("COLOR_0", ElementType::Vec4, &flat(&data.colors, |color| in_range(color).into()));
        // Sets are numbered without gaps.
        let sets = data.uvs.iter().rposition(|uvs| !uvs.is_empty()).map_or(0, |last| last + 1).max(uv_sets);
        for (set, uvs) in data.uvs[..sets].iter().enumerate() {
            let mut components = flat(uvs, |uv| uv.to_array());
            components.resize(2 * positions.len(), 0.0);
            self.add(&format!("TEXCOORD_{set}"), ElementType::Vec2, &components);
        }
    }

    fn add_influences(&mut self, mesh: &Mesh, first_slot: usize) {
        let vertices: Vec<_> = mesh.influences().map(merged).collect();
        for set in 0..vertices.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
            let four = vertices.iter().flat_map(|all| (4 * set..4 * set + 4).map(|index| all.get(index)));
            let pair = |&Influence { slot, weight }: &Influence| ((first_slot + slot as usize) as u16, weight);
            let (slots, weights): (Vec<_>, Vec<_>) = four.map(|influence| influence.map_or((0, 0.0), pair)).unzip();
            self.add(&format!("JOINTS_{set}"), ElementType::Vec4, &slots);
            self.add(&format!("WEIGHTS_{set}"), ElementType::Vec4, &weights);
        }
    }
}

/// Those that have weight, heaviest first, with no slot twice.
fn merged(influences: &[Influence]) -> Vec<Influence> {
    let mut merged: Vec<_> = influences.iter().copied().filter(|influence| influence.weight > 0.0).collect();
    merged.sort_by_key(|influence| influence.slot);
    merged.dedup_by(|later, kept| {
        let is_repeat = later.slot == kept.slot;
        if is_repeat {
            kept.weight = (kept.weight + later.weight).min(1.0);
        }
        is_repeat
    });
    merged.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    merged
}

fn flat<T: Copy, const N: usize>(elements: &[T], components: impl Fn(T) -> [f32; N]) -> Vec<f32> {
    elements.iter().copied().flat_map(components).collect()
}

/// One that is of unit length already keeps its bits.
fn unit(vector: Vec3) -> Vec3 {
    if (vector.length_squared() - 1.0).abs() < 1e-3 { vector } else { vector.normalize_or(Vec3::Y) }
}

pub(super) fn in_range(color: Vec4) -> Vec4 {
    color.clamp(Vec4::ZERO, Vec4::ONE)
}

type Field = fn(&MorphDelta) -> Vec3;

/// Every target has the same attributes, as some programs need.
fn write_targets(draft: &mut Draft, data: &RawMesh) -> Vec<Value> {
    let changes = |field: Field| data.morph_targets.iter().flat_map(|it| &it.deltas).any(|it| field(it) != Vec3::ZERO);
    let (normal, tangent): (Field, Field) = (|delta| delta.normal, |delta| delta.tangent);
    let mut fields: Vec<(_, Field)> = vec![("POSITION", |delta| delta.position)];
    fields.extend(changes(normal).then_some(("NORMAL", normal)));
    fields.extend((!data.tangents.is_empty() && changes(tangent)).then_some(("TANGENT", tangent)));
    let target = |target| {
        fields.iter().map(|&(name, field)| (name, write_changes(draft, target, field, data.positions.len()))).collect()
    };
    data.morph_targets.iter().map(target).collect()
}

/// An accessor of one attribute's changes, which is sparse unless most of the `vertices` change.
fn write_changes(draft: &mut Draft, target: &MorphTarget, field: Field, vertices: usize) -> usize {
    let changed = target.deltas.iter().filter(|delta| field(delta) != Vec3::ZERO);
    let (indices, mut changes): (Vec<_>, Vec<_>) = changed.map(|delta| (delta.vertex, field(delta).to_array())).unzip();
    let accessor = if 2 * indices.len() > vertices {
        let mut all = vec![[0.0; 3]; vertices];
        indices.iter().zip(&changes).for_each(|(&vertex, &change)| all[vertex as usize] = change);
        draft.accessor(Usage::Vertices, ElementType::Vec3, all.as_flattened())
    } else {
        let accessor = draft.zeros::<f32>(ElementType::Vec3, vertices);
        if !indices.is_empty() {
            draft.entry("accessors", accessor)["sparse"] = json!({
                "count": indices.len(),
                "indices": {"bufferView": draft.view(Usage::Other, &indices), "componentType": u32::TYPE as u32},
                "values": {"bufferView": draft.view(Usage::Other, changes.as_flattened())},
            });
        }
        accessor
    };
    changes.extend((indices.len() < vertices).then_some([0.0; 3]));
    draft.bound(accessor, &changes);
    accessor
}
