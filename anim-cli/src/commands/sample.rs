use std::fmt;
use std::path::PathBuf;

use anim_graph::{AnyHandle, Bounds, Evaluator, Graph, Model};
use anyhow::{Context, Result};
use serde::Serialize;

use crate::graphs;
use crate::input::{self, Reading};
use crate::output::{Printing, plain};

/// Print a model's pose at chosen times
#[derive(clap::Args)]
#[command(after_help = "Example:\n  anim sample hero.glb --clip Walk --time 0 --time 0.25 --json")]
pub(super) struct Sample {
    /// A model file, such as glTF, FBX, COLLADA, BVH or MD3
    file: PathBuf,
    /// The clip to sample; without it, the rest pose
    #[arg(long, value_name = "INDEX|NAME")]
    clip: Option<String>,
    /// A time, which is clamped to the clip; give as many as you like
    #[arg(long, value_name = "SECONDS", num_args = 1.., allow_negative_numbers = true, default_value = "0")]
    time: Vec<f32>,
    /// Also print every vertex, morphed and skinned
    #[arg(long)]
    vertices: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report<'a> {
    clip: Option<&'a str>,
    duration: f64,
    samples: Vec<Moment<'a>>,
}

#[derive(Serialize)]
struct Moment<'a> {
    time: f32,
    /// The cheap box: around the vertices, or around the joints of a model that has none.
    bounds: [[f32; 3]; 2],
    nodes: Vec<Node<'a>>,
    morphs: Vec<Morphs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    meshes: Option<Vec<Surface>>,
}

#[derive(Serialize)]
struct Node<'a> {
    source: u32,
    name: &'a str,
    /// Column by column.
    world: [f32; 16],
}

#[derive(Serialize)]
struct Morphs {
    source: u32,
    weights: Vec<f32>,
}

#[derive(Serialize)]
struct Surface {
    source: u32,
    primitive: usize,
    positions: Vec<[f32; 3]>,
}

impl Sample {
    pub(super) fn run(self) -> Result<()> {
        let model = self.reading.load(Some(&self.file))?;
        let clip = self.clip.as_deref().map(|clip| input::clip(&model, clip)).transpose()?;
        let mut graph = Graph::new();
        let source = graphs::add_source(&mut graph, &model, clip.as_ref())?;
        let mut evaluator = Evaluator::new();
        let sample = |&time: &f32| {
            graph.set_time(source, time).context("--time")?;
            self.moment(&model, &graph, source, time, &mut evaluator)
        };
        self.printing.print(&Report {
            samples: self.time.iter().map(sample).collect::<Result<_>>()?,
            clip: clip.as_ref().map(|clip| clip.name()),
            duration: clip.as_ref().map_or(0.0, |clip| clip.duration().seconds()),
        })
    }

    fn moment<'a>(
        &self,
        model: &'a Model,
        graph: &Graph,
        source: AnyHandle,
        time: f32,
        evaluator: &mut Evaluator,
    ) -> Result<Moment<'a>> {
        let Bounds { min, max } = cheap_bounds(model, graph, source, evaluator)?;
        let (skeleton, pose) = (model.skeleton(), evaluator.pose(graph, source)?);
        let nodes = skeleton.joints().zip(skeleton.model_matrices(pose)).map(|(joint, matrix)| Node {
            source: skeleton.source(joint),
            name: skeleton.joint_name(joint),
            world: matrix.to_mat4().to_cols_array(),
        });
        let morphed = model.parts().chunk_by(|a, b| a.node == b.node).map(|parts| &parts[0]);
        let morphs = morphed.filter(|part| !part.morphs().is_empty());
        let surfaces = || {
            model.parts().iter().zip(model.posed_parts(pose)).map(|(part, vertices)| Surface {
                source: skeleton.source(part.node),
                primitive: part.surface,
                positions: vertices[..part.mesh.original_vertices()]
                    .iter()
                    .map(|vertex| vertex.position.into())
                    .collect(),
            })
        };
        Ok(Moment {
            time,
            bounds: [min.into(), max.into()],
            nodes: nodes.collect(),
            morphs: morphs
                .map(|part| Morphs { source: skeleton.source(part.node), weights: pose.curves()[part.morphs()].into() })
                .collect(),
            meshes: self.vertices.then(|| surfaces().collect()),
        })
    }
}

fn cheap_bounds(model: &Model, graph: &Graph, source: AnyHandle, evaluator: &mut Evaluator) -> Result<Bounds> {
    let mut bounds = Bounds::EMPTY;
    for skin in model.skins().iter().filter(|skin| skin.has_bounds()) {
        bounds = bounds.union(evaluator.skin_bounds(graph, source, skin)?);
    }
    if bounds.is_empty() {
        bounds = evaluator.joint_bounds(graph, source)?;
    }
    Ok(if bounds.is_empty() { Bounds::around([Default::default()]) } else { bounds })
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = |point: &[f32]| format!("{:>10.4} {:>10.4} {:>10.4}", point[0], point[1], point[2]);
        match self.clip {
            Some(name) => writeln!(out, "clip `{}`, {:.3} s", plain(name), self.duration)?,
            None => writeln!(out, "the rest pose")?,
        }
        for Moment { time, bounds, nodes, morphs, meshes } in &self.samples {
            writeln!(out, "\nat {time} s, within {:.3?} to {:.3?}", bounds[0], bounds[1])?;
            for Node { source, name, world } in nodes {
                writeln!(out, "{}  #{source} {}", point(&world[12..]), plain(name))?;
            }
            for Morphs { source, weights } in morphs {
                writeln!(out, "morph weights of #{source}: {weights:.3?}")?;
            }
            for Surface { source, primitive, positions } in meshes.iter().flatten() {
                writeln!(out, "vertices of #{source}, primitive {primitive}:")?;
                positions.iter().try_for_each(|position| writeln!(out, "{}", point(position)))?;
            }
        }
        Ok(())
    }
}
