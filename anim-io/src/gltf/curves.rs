//! The skeleton's curves: morph weights first, and then every other number that the file declares or animates.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anim_core::{RawCurve, Skeleton};
use serde_json::Value;

use super::animation::{Aim, numbers_per_key};
use super::schema::{Index, Mesh, Node, Sampler};
use super::{Reader, Scene, morph};
use crate::error::{Locate, Result, check_limit, invalid};

const LIMIT: u64 = Skeleton::LIMIT as u64;

/// The curves, and where in that list each thing's are.
#[derive(Default)]
pub(super) struct Curves {
    pub(super) list: Vec<RawCurve>,
    /// For each node of the file.
    pub(super) weights: Vec<Range<usize>>,
    /// Those that our extension declares.
    pub(super) declared: Range<usize>,
    /// Those of pointers and of Trial's extra tracks.
    pub(super) named: HashMap<String, usize>,
}

impl Curves {
    /// `json` is the text of the document.
    pub(super) fn read(reader: &Reader<'_>, scene: &Scene, json: &str) -> Result<Self> {
        let document = reader.document;
        let mut curves = Self { weights: vec![0..0; document.nodes.len()], ..Self::default() };
        curves.add_morphs(reader, scene)?;
        if document.meshes.is_empty() {
            curves.add_bare_weights(reader, scene)?;
        }
        let declared = document.extensions.ours.curves.iter();
        curves.declared = curves.add(declared.map(|curve| RawCurve { name: curve.name.clone(), rest: curve.value }))?;
        curves.add_properties(reader, json)?;
        for animation in &document.animations {
            let mut names = animation.extensions.trial.extra_tracks.keys();
            names.try_for_each(|name| curves.add_named(name.clone(), 0.0))?;
        }
        Ok(curves)
    }

    fn add(&mut self, curves: impl IntoIterator<Item = RawCurve>) -> Result<Range<usize>> {
        let start = self.list.len();
        self.list.extend(curves);
        check_limit("curves", self.list.len() as u64, LIMIT)?;
        Ok(start..self.list.len())
    }

    fn add_named(&mut self, name: String, rest: f32) -> Result<()> {
        if !self.named.contains_key(&name) {
            self.named.insert(name.clone(), self.list.len());
            self.add([RawCurve { name, rest }])?;
        }
        Ok(())
    }

    fn add_morphs(&mut self, reader: &Reader<'_>, scene: &Scene) -> Result<()> {
        let document = reader.document;
        let target_counts: Vec<_> = document.meshes.iter().map(morph::target_count).collect();
        let total = scene.meshes.iter().map(|(_, mesh)| target_counts[mesh.get()] as u64).sum();
        check_limit("morph targets, over every use of every mesh,", total, LIMIT).at("meshes")?;
        for &(node, mesh) in scene.meshes.iter().filter(|(_, mesh)| target_counts[mesh.get()] > 0) {
            self.weights[node.get()] = self.add(weight_curves(reader, node, Some(mesh), target_counts[mesh.get()])?)?;
        }
        Ok(())
    }

    /// A file that holds only animation has weights for meshes that it lacks, so its samplers tell how many.
    fn add_bare_weights(&mut self, reader: &Reader<'_>, scene: &Scene) -> Result<()> {
        let mut counts = BTreeMap::new();
        for (aim, sampler) in channels(reader) {
            let (node, count) = match aim {
                Aim::Weights(node) => (node, numbers_per_key(reader.document, sampler).unwrap_or(0)),
                Aim::Weight(node, target) => (node, target.saturating_add(1)),
                _ => continue,
            };
            let most = counts.entry(node.get()).or_insert(0);
            *most = count.max(*most);
        }
        for &(node, _) in &scene.nodes {
            let Some(&count) = counts.get(&node.get()) else { continue };
            check_limit("weights", count as u64, LIMIT).at(node)?;
            self.weights[node.get()] = self.add(weight_curves(reader, node, None, count)?)?;
        }
        Ok(())
    }

    fn add_properties(&mut self, reader: &Reader<'_>, json: &str) -> Result<()> {
        // A pointer can reach what the schema leaves unread. Only a file that has one pays for the whole tree.
        let mut tree: Option<Value> = None;
        for (aim, sampler) in channels(reader) {
            let (Aim::Property(pointer), Some(count)) = (aim, numbers_per_key(reader.document, sampler)) else {
                continue;
            };
            check_limit("curves", count as u64, LIMIT).at(sampler.output)?;
            reader.budget.reserve(count, size_of::<RawCurve>() + 2 * pointer.len())?;
            let tree = match &tree {
                Some(tree) => tree,
                None => tree.insert(serde_json::from_str(json).map_err(invalid)?),
            };
            for name in property_names(pointer, count) {
                let stated = tree.pointer(&name).and_then(|value| value.as_f64().or(value.as_bool().map(f64::from)));
                self.add_named(name, stated.map_or_else(|| default_value(pointer), |value| value as f32))?;
            }
        }
        Ok(())
    }
}

/// The curves of a property of `count` numbers. Each is named by the pointer to its number.
pub(super) fn property_names(pointer: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |index| if count == 1 { pointer.to_owned() } else { format!("{pointer}/{index}") })
}

/// Whether the property is one of the booleans that can be animated.
pub(super) fn is_flag(pointer: &str) -> bool {
    ["/visible", "/hoverable", "/selectable"].iter().any(|name| pointer.ends_with(name))
}

/// What glTF and Khronos's extensions give a property that the file leaves out.
fn default_value(pointer: &str) -> f32 {
    match pointer.rsplit('/').next().unwrap_or_default() {
        "baseColorFactor" | "metallicFactor" | "roughnessFactor" | "scale" | "strength" | "emissiveStrength" => 1.0,
        "specularFactor" | "specularColorFactor" | "attenuationColor" | "diffuseTransmissionColorFactor" => 1.0,
        "color" | "intensity" | "multiplier" | "clearcoatSpecularFactor" | "clearcoatTintFactor" => 1.0,
        _ if is_flag(pointer) => 1.0,
        "alphaCutoff" => 0.5,
        "ior" | "clearcoatIor" => 1.5,
        "iridescenceIor" => 1.3,
        "iridescenceThicknessMinimum" => 100.0,
        "iridescenceThicknessMaximum" => 400.0,
        "outerConeAngle" => std::f32::consts::FRAC_PI_4,
        _ => 0.0,
    }
}

/// Every channel whose sampler exists. Reading the clips reports the others.
fn channels<'a>(reader: &Reader<'a>) -> impl Iterator<Item = (Aim<'a>, &'a Sampler)> {
    reader.document.animations.iter().flat_map(|animation| {
        let channels = animation.channels.iter();
        channels.filter_map(|channel| Some((Aim::of(&channel.target), animation.samplers.get(channel.sampler.get())?)))
    })
}

fn weight_curves(
    reader: &Reader<'_>,
    node: Index<Node>,
    mesh: Option<Index<Mesh>>,
    count: usize,
) -> Result<Vec<RawCurve>> {
    let Node { name: node_name, weights: node_weights, .. } = &reader.document.nodes[node.get()];
    let mesh = mesh.map(|index| (index, &reader.document.meshes[index.get()]));
    let weights = match mesh {
        Some((index, mesh)) if node_weights.is_empty() => checked_weights(&mesh.weights, count).at(index)?,
        Some(_) => checked_weights(node_weights, count).at(node)?,
        None => node_weights,
    };
    let curve = |target: usize| {
        let name = match mesh.and_then(|(_, mesh)| mesh.extras["targetNames"][target].as_str()) {
            Some(name) => name.to_owned(),
            None => format!("{}.{target}", node_name.as_deref().unwrap_or_default()),
        };
        reader.budget.reserve(1, name.len()).at(node)?;
        Ok(RawCurve { name, rest: weights.get(target).copied().unwrap_or(0.0) })
    };
    (0..count).map(curve).collect()
}

fn checked_weights(weights: &[f32], targets: usize) -> Result<&[f32]> {
    match weights.len() {
        count if count == 0 || count == targets => Ok(weights),
        count => Err(invalid(format!("there are {count} weights for {targets} morph targets"))),
    }
    .at("weights")
}
