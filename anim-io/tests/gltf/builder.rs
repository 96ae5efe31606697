//! Builds small glTF documents, and looks at what they load as.

use anim_core::{IntoTicks, Kernels, Model, Pose, RawModel};
use anim_io::Loader;
use base64::Engine;
use bytemuck::Pod;
use glam::{Quat, Vec3};
use serde_json::{Value, json};

pub(crate) const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A type that an accessor can store.
pub(crate) trait Component: Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($stored:ty = $code:literal),*) => { $(impl Component for $stored { const CODE: u32 = $code; })* };
}
components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

/// A document with one buffer.
#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) buffer: Vec<u8>,
}

impl Gltf {
    pub(crate) fn with_nodes(nodes: Value) -> Self {
        let json = json!({"asset": {"version": "2.0"}, "nodes": nodes, "buffers": [{"byteLength": 0}]});
        Self { json, buffer: Vec::new() }
    }

    /// One node with one triangle, whose positions are accessor 0.
    pub(crate) fn triangle() -> Self {
        let mut gltf = Self::with_nodes(json!([{"name": "body", "mesh": 0}]));
        gltf.attribute("POSITION", "VEC3", &TRIANGLE);
        gltf
    }

    /// A little of everything: a skinned, morphed and indexed triangle, a rigid one, and each kind of channel.
    pub(crate) fn character() -> Self {
        let mut gltf = Self::triangle();
        gltf.set("/scenes", json!([{"nodes": [0, 1]}]));
        gltf.set("/nodes/0/skin", json!(0));
        gltf.set("/nodes/1", json!({"name": "hip", "children": [2], "translation": [0, 1, 0]}));
        gltf.set("/nodes/2", json!({"name": "knee", "children": [3], "rotation": [0, 0, 0, 1]}));
        gltf.set("/nodes/3", json!({"name": "prop", "mesh": 0, "matrix": glam::Mat4::IDENTITY.to_cols_array()}));
        gltf.attribute("JOINTS_0", "VEC4", &[0_u8, 1, 0, 0].repeat(3)); // accessors[1]
        gltf.attribute("WEIGHTS_0", "VEC4", &[0.5_f32, 0.5, 0.0, 0.0].repeat(3)); // accessors[2]
        gltf.attribute("NORMAL", "VEC3", &[0.0_f32, 0.0, 1.0].repeat(3)); // accessors[3]
        let indices = gltf.accessor("SCALAR", &[0_u16, 1, 2]); // accessors[4]
        let binds = gltf.accessor("MAT4", &glam::Mat4::IDENTITY.to_cols_array().repeat(2)); // accessors[5]
        let target = gltf.zeros("VEC3", 3); // accessors[6]
        gltf.make_sparse(target, &[1_u8], &[0.0_f32, 0.0, 1.0]);
        gltf.set("/skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}]));
        gltf.set("/materials", json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.25, 1]}}]));
        gltf.set("/meshes/0/primitives/0/indices", json!(indices));
        gltf.set("/meshes/0/primitives/0/material", json!(0));
        gltf.set("/meshes/0/primitives/0/targets", json!([{"POSITION": target}]));
        gltf.set("/meshes/0/weights", json!([0.5]));
        // These add accessors 7 to 12: each one's times, then its values.
        gltf.channel(1, "translation", "STEP", &[0.0, 1.0], &[0.0_f32, 1.0, 0.0, 0.0, 2.0, 0.0]);
        gltf.channel(2, "rotation", "LINEAR", &[0.0, 1.0], &[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.6, 0.8]);
        gltf.channel(0, "weights", "CUBICSPLINE", &[0.0, 1.0], &[0.0_f32, 0.0, 1.0, 1.0, 1.0, 0.0]);
        gltf
    }

    /// The value at a JSON pointer, which is made if it is missing.
    pub(crate) fn at(&mut self, pointer: &str) -> &mut Value {
        pointer.split('/').skip(1).fold(&mut self.json, |value, step| match step.parse::<usize>() {
            Ok(index) => {
                let list = list(value);
                list.resize(list.len().max(index + 1), Value::Null);
                &mut list[index]
            }
            Err(_) => &mut value[step],
        })
    }

    pub(crate) fn set(&mut self, pointer: &str, value: Value) {
        *self.at(pointer) = value;
    }

    pub(crate) fn push(&mut self, pointer: &str, value: Value) -> usize {
        let list = list(self.at(pointer));
        list.push(value);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, data: &[impl Pod]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend(bytemuck::cast_slice(data));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.set("/buffers/0/byteLength", json!(self.buffer.len()));
        self.push("/bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": size_of_val(data)}))
    }

    pub(crate) fn accessor<T: Component>(&mut self, kind: &str, data: &[T]) -> usize {
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let count = data.len() / width.iter().find(|(name, _)| *name == kind).unwrap().1;
        let view = self.view(data);
        self.push("/accessors", json!({"bufferView": view, "componentType": T::CODE, "type": kind, "count": count}))
    }

    /// An accessor with no buffer view.
    pub(crate) fn zeros(&mut self, kind: &str, count: usize) -> usize {
        self.push("/accessors", json!({"componentType": f32::CODE, "type": kind, "count": count}))
    }

    pub(crate) fn normalize(&mut self, accessor: usize) {
        self.json["accessors"][accessor]["normalized"] = json!(true);
    }

    pub(crate) fn make_sparse<T: Component>(&mut self, accessor: usize, indices: &[T], values: &[impl Pod]) {
        self.json["accessors"][accessor]["sparse"] = json!({
            "count": indices.len(),
            "indices": {"bufferView": self.view(indices), "componentType": T::CODE},
            "values": {"bufferView": self.view(values)},
        });
    }

    /// Overwrites one number of an accessor of floats.
    pub(crate) fn poke(&mut self, accessor: usize, position: usize, number: f32) {
        let view = self.json["accessors"][accessor]["bufferView"].as_u64().unwrap() as usize;
        let offset = self.json["bufferViews"][view]["byteOffset"].as_u64().unwrap() as usize;
        self.buffer[offset + 4 * position..][..4].copy_from_slice(&number.to_le_bytes());
    }

    /// Sets an attribute of the first primitive, and returns its accessor.
    pub(crate) fn attribute(&mut self, name: &str, kind: &str, data: &[impl Component]) -> usize {
        let accessor = self.accessor(kind, data);
        self.at("/meshes/0/primitives/0/attributes")[name] = json!(accessor);
        accessor
    }

    /// Adds a channel to the first animation, and returns the accessor of its values.
    pub(crate) fn channel(
        &mut self,
        node: usize,
        path: &str,
        mode: &str,
        times: &[f32],
        values: &[impl Component],
    ) -> usize {
        let kind = match path {
            "rotation" => "VEC4",
            "translation" | "scale" => "VEC3",
            _ => "SCALAR",
        };
        let (input, output) = (self.accessor("SCALAR", times), self.accessor(kind, values));
        let sampler =
            self.push("/animations/0/samplers", json!({"input": input, "output": output, "interpolation": mode}));
        self.push("/animations/0/channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        output
    }

    pub(crate) fn text_with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = json!(uri);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub(crate) fn embedded(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.text_with_uri(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        glb(&[(b"JSON", &json), (b"BIN\0", &self.buffer)])
    }

    pub(crate) fn read(&self) -> RawModel {
        Loader::default().read_bytes(&self.glb()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn load(&self) -> Model {
        anim_io::load_bytes(&self.glb()).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub(crate) fn error(&self) -> String {
        error_of(&self.glb())
    }
}

fn list(value: &mut Value) -> &mut Vec<Value> {
    if value.is_null() {
        *value = json!([]);
    }
    value.as_array_mut().unwrap()
}

pub(crate) fn glb(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let body: Vec<_> = chunks.iter().flat_map(|&(kind, data)| [&word(data.len()), kind, data].concat()).collect();
    [b"glTF", &word(2), &word(12 + body.len()), body.as_slice()].concat()
}

#[track_caller]
pub(crate) fn error_of(bytes: &[u8]) -> String {
    anim_io::load_bytes(bytes).map(drop).expect_err("the file should be refused").to_string()
}

/// The first clip at `seconds`.
pub(crate) fn pose(model: &Model, seconds: f32) -> Pose {
    let mut pose = model.skeleton().rest().clone();
    Kernels::detect().sample(&model.clips()[0], seconds.into_ticks().unwrap(), &mut pose);
    pose
}

/// Where each vertex of each part is.
pub(crate) fn vertices(model: &Model, pose: &Pose) -> Vec<Vec<Vec3>> {
    model.posed_parts(pose).map(|part| part.iter().map(|vertex| vertex.position).collect()).collect()
}

/// Equal for models with equal content.
pub(crate) fn content(model: &Model) -> Vec<anim_core::ContentId> {
    let skins = model.skins().iter().map(|skin| skin.id());
    let meshes = model.parts().iter().map(|part| part.mesh.id());
    skins.chain(meshes).chain(model.clips().iter().map(|clip| clip.id())).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(found.distance(expected.into()) <= tolerance, "{found} is not within {tolerance} of {expected:?}");
}

#[track_caller]
pub(crate) fn assert_turn_about_z(found: Quat, degrees: f32) {
    let difference = found * Quat::from_rotation_z(-degrees.to_radians());
    assert!(2.0 * difference.xyz().length() < 2e-3, "{found} is not {degrees} degrees about Z");
}
