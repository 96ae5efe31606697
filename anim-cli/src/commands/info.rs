use std::fmt;
use std::path::PathBuf;

use anim_graph::{Coordinates, Model, Unit};
use anyhow::Result;
use serde::Serialize;

use crate::input::Reading;
use crate::measure;
use crate::output::{Printing, plain};

/// List a model's joints, meshes and clips
#[derive(clap::Args)]
#[command(after_help = "Example:\n  anim info hero.glb --tree")]
pub(super) struct Info {
    /// A model file, such as glTF, FBX, COLLADA, BVH or MD3
    file: PathBuf,
    /// Also show every joint, with its number in the file, and every curve
    #[arg(long)]
    tree: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report<'a> {
    /// Every node of the skeleton, whether or not a skin uses it.
    joints: usize,
    /// The joints of each skin.
    skins: Vec<usize>,
    meshes: usize,
    vertices: usize,
    triangles: usize,
    /// In metres.
    unit: Option<f64>,
    axes: Option<AxesReport>,
    size: f32,
    tolerance: f32,
    clips: Vec<ClipReport<'a>>,
    curves: Vec<&'a str>,
    nodes: Vec<Node<'a>>,
    warnings: &'a [String],
    #[serde(skip)]
    shows_tree: bool,
    #[serde(skip)]
    coordinates: Coordinates,
}

#[derive(Serialize)]
struct AxesReport {
    right: String,
    up: String,
    front: String,
}

#[derive(Serialize)]
struct ClipReport<'a> {
    name: &'a str,
    duration: f64,
    bytes: usize,
    exact_tracks: usize,
}

#[derive(Serialize)]
struct Node<'a> {
    source: u32,
    name: &'a str,
    parent: Option<u32>,
    depth: usize,
}

impl Info {
    pub(super) fn run(self) -> Result<()> {
        let model = self.reading.load(Some(&self.file))?;
        let skeleton = model.skeleton();
        let clips = model.clips().iter().map(|clip| ClipReport {
            name: clip.name(),
            duration: clip.duration().seconds(),
            bytes: clip.bytes(),
            exact_tracks: clip.exact_tracks(),
        });
        let coordinates = model.coordinates();
        let axes = coordinates.axes.map(|axes| {
            let [right, up, front] = [axes.right(), axes.up(), axes.front()].map(|axis| axis.to_string());
            AxesReport { right, up, front }
        });
        self.printing.print(&Report {
            joints: skeleton.joints().len(),
            skins: model.skins().iter().map(|skin| skin.joints().len()).collect(),
            meshes: model.parts().len(),
            vertices: measure::vertices(&model),
            triangles: measure::triangles(&model),
            unit: coordinates.unit.map(Unit::metres),
            axes,
            size: model.rest_bounds().diagonal(),
            tolerance: model.tolerance().distance(),
            clips: clips.collect(),
            curves: skeleton.curves().map(|curve| skeleton.curve_name(curve)).collect(),
            nodes: depth_first(&model),
            warnings: model.warnings(),
            shows_tree: self.tree,
            coordinates,
        })
    }
}

fn depth_first(model: &Model) -> Vec<Node<'_>> {
    let skeleton = model.skeleton();
    let (mut children, mut pending) = (vec![Vec::new(); skeleton.joints().len()], Vec::new());
    for joint in skeleton.joints().rev() {
        match skeleton.parent(joint) {
            Some(parent) => children[parent.index()].push(joint),
            None => pending.push((joint, 0)),
        }
    }
    let mut nodes = Vec::new();
    while let Some((joint, depth)) = pending.pop() {
        let parent = skeleton.parent(joint).map(|parent| skeleton.source(parent));
        nodes.push(Node { source: skeleton.source(joint), name: skeleton.joint_name(joint), parent, depth });
        pending.extend(children[joint.index()].iter().map(|&child| (child, depth + 1)));
    }
    nodes
}

fn told(fact: Option<impl ToString>) -> String {
    fact.map_or("the file does not tell".into(), |fact| fact.to_string())
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEEPEST_INDENT: usize = 40;
        writeln!(out, "joints     {}", self.joints)?;
        writeln!(out, "curves     {}", self.curves.len())?;
        writeln!(out, "skins      {}, with {} joints in all", self.skins.len(), self.skins.iter().sum::<usize>())?;
        writeln!(out, "meshes     {}, with {} vertices and {} triangles", self.meshes, self.vertices, self.triangles)?;
        writeln!(out, "unit       {}", told(self.coordinates.unit))?;
        writeln!(out, "axes       {}", told(self.coordinates.axes))?;
        writeln!(out, "size       {:.3}, baked to within {:.2e}", self.size, self.tolerance)?;
        writeln!(
            out,
            "clips      {}, in {} bytes",
            self.clips.len(),
            self.clips.iter().map(|clip| clip.bytes).sum::<usize>()
        )?;
        for (index, clip) in self.clips.iter().enumerate() {
            writeln!(out, "{index:>5}  {:>8.3} s  {:>8} bytes  {}", clip.duration, clip.bytes, plain(clip.name))?;
        }
        if self.shows_tree {
            for Node { source, name, depth, .. } in &self.nodes {
                writeln!(
                    out,
                    "{:>6}  {}{}",
                    format!("#{source}"),
                    "  ".repeat(*depth.min(&DEEPEST_INDENT)),
                    plain(name)
                )?;
            }
            self.curves.iter().try_for_each(|name| writeln!(out, " curve  {}", plain(name)))?;
        }
        Ok(())
    }
}
