//! From the geometries and controllers on nodes to parts and skins.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use anim_core::{JointMatrix, Mesh, Part, RawCurve, Skeleton, Skin};
use roxmltree::NodeId;

use super::controllers::{self, Chain, Joints};
use super::geometry::Primitive;
use super::materials;
use super::scene::{Key, Scene, joint};
use super::xml::{Element, is_elsewhere};
use crate::assembly::{Binding, Images, Parts, Surface};
use crate::budget::Budget;
use crate::error::{Result, check_limit};

/// For each `<source>` of morph weights, and for its array, the curves that it holds the values of.
pub(super) type Morphs = HashMap<NodeId, Vec<Range<usize>>>;

/// Every `<instance_geometry>` and `<instance_controller>` of a scene.
#[derive(Default)]
pub(super) struct Instances<'a> {
    list: Vec<Instance<'a>>,
    pub(super) curves: Vec<RawCurve>,
    pub(super) morphs: Morphs,
    /// For each `<morph>`, the index of its first curve.
    first_morphs: HashMap<NodeId, usize>,
}

struct Instance<'a> {
    element: Element<'a>,
    node: usize,
    /// What its `url` refers to.
    head: NodeId,
    chain: Chain<'a>,
}

/// A surface, before an instance gives it a material.
struct Bare<'a> {
    mesh: Arc<Mesh>,
    symbol: Option<&'a str>,
    uv_sets: Vec<u32>,
}

impl<'a> Instances<'a> {
    pub(super) fn read(scene: &Scene<'a>) -> Result<Self> {
        let mut instances = Self::default();
        for (node, own) in scene.nodes.iter().enumerate() {
            for element in own.element.elements() {
                let tag = match element.tag() {
                    "instance_geometry" => "geometry",
                    "instance_controller" => "controller",
                    _ => continue,
                };
                match element.attribute("url").filter(|url| is_elsewhere(url)) {
                    Some(url) => element.file.omissions.leave_out("what is in other files", url),
                    None => instances.add(element, node, element.follow("url", &[tag])?)?,
                }
            }
        }
        Ok(instances)
    }

    fn add(&mut self, element: Element<'a>, node: usize, head: Element<'a>) -> Result<()> {
        let chain = Chain::read(head)?;
        element.reserve(1, size_of::<Instance<'_>>())?;
        self.list.push(Instance { element, node, head: head.key(), chain });
        let Some(morph) = chain.morph.filter(|morph| !self.first_morphs.contains_key(&morph.key())) else {
            return Ok(());
        };
        let (source, curves) = controllers::morph_curves(morph)?;
        let own = self.curves.len()..self.curves.len() + curves.len();
        morph.locate(check_limit("morph targets", own.end as u64, Skeleton::LIMIT as u64))?;
        for holder in source.children("float_array").chain([source]) {
            self.morphs.entry(holder.key()).or_default().push(own.clone());
        }
        self.first_morphs.insert(morph.key(), own.start);
        self.curves.extend(curves);
        Ok(())
    }

    pub(super) fn parts(
        &self,
        scene: &Scene<'a>,
        skeleton: &Arc<Skeleton>,
        mut images: Images<'_>,
        budget: &Budget,
    ) -> Result<(Vec<Arc<Skin>>, Vec<Part>)> {
        let (mut parts, mut meshes) = (Parts::new(skeleton, budget), HashMap::new());
        let rest = skeleton.model_matrices(skeleton.rest());
        for instance @ &Instance { element, node, head, chain } in &self.list {
            let surfaces = match meshes.entry(head) {
                Entry::Occupied(shared) => shared.into_mut(),
                Entry::Vacant(new) => new.insert(surfaces(chain, budget)?),
            };
            let bound = materials::bound(element);
            let surfaces = surfaces.iter().map(|Bare { mesh, symbol, uv_sets }| {
                let material = symbol.and_then(|symbol| bound.get(symbol));
                let material = material.map(|&material| materials::read(material, uv_sets, &mut images)).transpose()?;
                Ok(Surface { mesh: mesh.clone(), material: material.unwrap_or_default() })
            });
            let surfaces = surfaces.collect::<Result<_>>()?;
            let first_morph = chain.morph.map_or(0, |morph| self.first_morphs[&morph.key()]);
            let (node, to_node) = (joint(skeleton, node), JointMatrix::IDENTITY);
            let mut binding = Binding { node, to_node, joints: Vec::new(), first_morph };
            if let Some(skin) = chain.skin {
                instance.bind(controllers::joints(skin)?, scene, skeleton, &rest[node.index()], &mut binding)?;
            }
            element.locate(parts.add(binding, surfaces))?;
        }
        parts.finish()
    }
}

impl Instance<'_> {
    /// Finds a skin's joints under the instance's `<skeleton>`s, or else anywhere. `rest` is its node's model matrix.
    fn bind(
        &self,
        joints: Joints,
        scene: &Scene<'_>,
        skeleton: &Skeleton,
        rest: &JointMatrix,
        binding: &mut Binding,
    ) -> Result<()> {
        let scope = scene.nodes[self.node].scope;
        let root = |element: Element<'_>| {
            scene.near(scope, Key::Id, element.find(&element.text(), &["node"])?.attribute("id")?)
        };
        let roots: Vec<_> = self.element.children("skeleton").filter_map(root).collect();
        self.element.reserve(joints.slots.len(), roots.len())?;
        // A skin takes no notice of its node, so what no joint moves must rest where it was bound.
        binding.to_node = rest.inverse().unwrap_or_default() * JointMatrix::from_mat4(joints.bind_shape.as_mat4());
        let keys = if joints.are_ids { [Key::Id, Key::Sid, Key::Name] } else { [Key::Sid, Key::Id, Key::Name] };
        for (name, inverse_bind) in joints.slots {
            let under_root = |key| roots.iter().find_map(|&root| scene.under(root, key, &name));
            let found = keys.into_iter().find_map(|key| under_root(key).or_else(|| scene.near(scope, key, &name)));
            if found.is_none() {
                self.element.file.omissions.leave_out("a skin's joints that are not in the scene", &name);
            }
            let unmoved = (binding.node, binding.to_node);
            binding.joints.push(found.map_or(unmoved, |node| (joint(skeleton, node), inverse_bind)));
        }
        Ok(())
    }
}

fn surfaces<'a>(chain: Chain<'a>, budget: &Budget) -> Result<Vec<Bare<'a>>> {
    let (name, omissions) = (chain.geometry.label(), chain.geometry.file.omissions);
    let mut surfaces = Vec::new();
    let Some(mesh) = chain.geometry.child("mesh") else {
        omissions.leave_out("geometries that are not polygons", name);
        return Ok(surfaces);
    };
    let points = chain.points(mesh)?;
    for element in mesh.elements().filter(|element| element.elements().any(|child| matches!(child.tag(), "p" | "ph"))) {
        if !Primitive::TAGS.contains(&element.tag()) {
            omissions.leave_out("points and lines among polygons", name);
            continue;
        }
        let primitive = Primitive::new(element, mesh)?;
        let uv_sets = primitive.uv_sets();
        let corners = primitive.corners(&points.positions, name)?;
        if !corners.triangles.is_empty() {
            let mesh = chain.geometry.locate(points.mesh(&corners, name, budget, omissions))?;
            surfaces.push(Bare { mesh, symbol: element.attribute("material"), uv_sets });
        }
    }
    Ok(surfaces)
}
