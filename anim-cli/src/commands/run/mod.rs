mod log;
mod script;

use std::path::{Path, PathBuf};

use anim_graph::glam::{BVec3, Vec3};
use anim_graph::*;
use anim_io::OutputFile;
use anyhow::{Context, Result, ensure};
use log::Log;
use script::Assignment;

use crate::graphs;
use crate::input::{self, Reading};
use crate::output::{Printing, note};

/// Step a clip or a graph with no window, and print its states, events and travel
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
#[command(after_help = "Examples:\n  anim run hero.glb --clip Walk --root-motion Hips --json\n  \
    anim run hero.glb --graph hero.ron --steps 180 --set speed=2.5 --fire jump@1 --report")]
pub(super) struct Run {
    /// A model; without it, the built-in character
    file: Option<PathBuf>,
    /// A clip to loop
    #[arg(long, value_name = "INDEX|NAME", group = "subject")]
    clip: Option<String>,
    /// A graph file to run
    #[arg(long, value_name = "FILE.ron", group = "subject")]
    graph: Option<PathBuf>,
    /// The length of a step, as a decimal or a fraction
    #[arg(long, value_name = "SECONDS", default_value = "1/60", value_parser = script::time)]
    step: Ticks,
    /// How many steps to take
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    steps: u32,
    /// Take the travel from this joint, along every axis and about the one that points up
    #[arg(long, value_name = "JOINT")]
    root_motion: Option<String>,
    /// Set a parameter, at the start or at a time; give as many as you like
    #[arg(long, value_name = "NAME=VALUE[@SECONDS]", value_parser = Assignment::setting, conflicts_with = "clip")]
    set: Vec<Assignment>,
    /// Set a trigger, likewise
    #[arg(long, value_name = "NAME[@SECONDS]", value_parser = Assignment::trigger, conflicts_with = "clip")]
    fire: Vec<Assignment>,
    /// Also print the running controllers at the end, and why each transition has not fired
    #[arg(long)]
    report: bool,
    /// Save the graph as it is at the end, for Graphviz
    #[arg(long, value_name = "OUT.dot")]
    graphviz: Option<PathBuf>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

impl Run {
    pub(super) fn run(self) -> Result<()> {
        let drawing = self.graphviz.as_deref().map(drawing_file).transpose()?;
        let end = self.step.count().checked_mul(self.steps.into()).filter(|&end| end <= Ticks::MAX.count());
        let end = Ticks::new(end.context("--step times --steps is longer than a clock can count")?);
        let mut graph = self.subject(&self.reading.load(self.file.as_deref())?)?;
        let mut assignments = script::schedule(self.set.iter().chain(&self.fire), &graph)?.into_iter().peekable();

        let mut log = Log::default();
        for step in 0..=i64::from(self.steps) {
            let until = Ticks::new(self.step.count() * step);
            while let Some((time, name, value)) = assignments.next_if(|&(time, ..)| time <= until) {
                log.advance_to(time, &mut graph)?;
                graph.set_named(name, value)?;
            }
            log.advance_to(until, &mut graph)?;
        }
        if let Some((time, name, _)) = assignments.next() {
            note("warning", &format!("the run ended at {end}, before `{name}` was to be set at {time}"));
        }
        drawing.map_or(Ok(()), |file| file.write(graph.to_graphviz().as_bytes()))?;
        self.printing.print(&log.summary(&graph, self.report.then(|| graph.report().to_string())))
    }

    fn subject(&self, model: &Model) -> Result<Graph> {
        let mut graph = match &self.graph {
            Some(path) => input::graph_file(path, model, None)?.graph().clone(),
            None => lone_clip(model, self.clip.as_deref().unwrap_or_default())?,
        };
        if let Some(joint) = &self.root_motion {
            let up = model.coordinates().axes.map_or(Axis::Y, Axes::up);
            travel_by(&mut graph, model.joint(joint)?, RootAxes { along: BVec3::TRUE, yaw: Some(up) })?;
        }
        Ok(graph)
    }
}

fn drawing_file(path: &Path) -> Result<OutputFile> {
    let is_dot = input::has_extension(path, &["dot", "gv"]);
    ensure!(is_dot, "the drawing's name, {}, must end in .dot or .gv", path.display());
    Ok(OutputFile::new(path)?)
}

fn lone_clip(model: &Model, index_or_name: &str) -> Result<Graph> {
    let (mut graph, clip) = (Graph::new(), input::clip(model, index_or_name)?);
    let player = graph.add(InterpolatorController::looping(&clip))?;
    graph.set_name(player, clip.name())?;
    graph.mark_output(player)?;
    graph.track_root_motion(player)?;
    Ok(graph)
}

/// Has every clip node move the character by `joint` alone, whatever its settings say.
fn travel_by(graph: &mut Graph, joint: Joint, root_axes: RootAxes) -> Result<()> {
    for handle in graphs::all::<InterpolatorController>(graph).collect::<Vec<_>>() {
        let player = &graph[handle];
        let (clip, time, is_playing) = (player.clip(), player.time(), player.is_playing());
        let own = ClipSettings { ground_velocity: Vec3::ZERO, velocity_scale: 1.0, ..clip.settings().clone() };
        let clip = clip.with_settings(ClipSettings { root_motion: Some(joint), root_axes, ..own })?;
        graph.set_clip(handle, &clip, player.playback())?;
        graph[handle].set_time(time)?;
        if !is_playing {
            graph[handle].pause();
        }
    }
    let source = graph.root_motion_source().or(graph.outputs().next());
    Ok(source.map_or(Ok(()), |source| graph.track_root_motion(source))?)
}
