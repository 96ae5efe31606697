//! The crowds that `anim crowd` runs and the benchmarks time.

#![deny(clippy::disallowed_methods)]

use std::sync::Arc;

use anim_graph::{
    AnyHandle, BlendController, Character, Clip, Crowd, Graph, Handle, InterpolatorController, Layer, LayerController,
    Mask, Model, Skeleton, Skin, Ticks,
};
use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::{graphs, measure};

/// The length of a frame.
pub const STEP: Ticks = Ticks::frames(1, 60);

/// The fewest characters whose parameters are worth setting in parallel.
const WORTH_THREADS: usize = 4096;

/// What each character of a crowd does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Workload {
    /// Each plays one of the clips, chosen at random
    Mixed,
    /// All play the first clip
    Play,
    /// Each blends the first two clips by a weight of its own
    Blend,
    /// As blend, with the third clip over the mask and half of the fourth added
    Layered,
    /// As play, at a random time in every frame
    Seek,
    /// As play, with every vertex also skinned on the CPU
    Skin,
}

/// The assets that a workload plays.
pub struct Cast {
    /// Those of the workload, in its order.
    pub clips: Vec<Arc<Clip>>,
    /// Where `layered` lays its third clip.
    pub mask: Arc<Mask>,
    /// What every character wears.
    pub skins: Vec<Arc<Skin>>,
}

/// The usual four clips and mask root, of the benchmark character and of the built-in one.
const USUAL: [([&str; 4], &str); 2] = [
    (["Walk_Loop", "Jog_Fwd_Loop", "Pistol_Reload", "Hit_Chest"], "DEF-spine.002"),
    (["Walk", "Run", "Wave", "Idle"], "chest"),
];

impl Cast {
    /// The assets for `workload` on `model`. With no `clips` or `mask`, it chooses some.
    pub fn new(model: &Model, workload: Workload, mut clips: Vec<Arc<Clip>>, mask: Option<&str>) -> Result<Self> {
        let needed = match workload {
            Workload::Mixed | Workload::Play | Workload::Seek | Workload::Skin => 1,
            Workload::Blend => 2,
            Workload::Layered => 4,
        };
        if clips.is_empty() {
            let named = |names: [&str; 4]| names.into_iter().map(|name| model.clip(name).ok().cloned()).collect();
            let usual = USUAL.into_iter().find_map(|(names, _)| named(names));
            clips = usual
                .unwrap_or_else(|| model.clips().iter().cycle().take(model.clips().len().max(4)).cloned().collect());
            if clips.is_empty() {
                bail!("the model has no clips to play");
            }
        }
        if clips.len() < needed {
            bail!("this workload needs {needed} clips, but --clips names {}", clips.len());
        }
        if workload == Workload::Layered {
            clips[3] = clips[3].additive()?;
        }
        let skeleton = model.skeleton();
        let mask = model.mask(&mask.map_or_else(|| upper_body(skeleton), str::to_owned))?;
        let skins = match model.skins() {
            [] => vec![Skin::at_rest(skeleton).context("the model has nothing to animate")?],
            skins => skins.to_vec(),
        };
        Ok(Self { clips, mask, skins })
    }
}

/// A pattern for the usual upper body or, failing that, the largest branch that leaves some of the skeleton out.
fn upper_body(skeleton: &Skeleton) -> String {
    let sizes = measure::branch_sizes(skeleton);
    let branches = skeleton.joints().filter(|joint| 5 * sizes[joint.index()] <= 4 * sizes.len());
    let usual = USUAL.into_iter().find_map(|(_, root)| skeleton.joint(root).ok());
    let root = usual.or_else(|| branches.max_by_key(|joint| sizes[joint.index()]));
    root.map_or_else(String::new, |root| format!("*#{}", skeleton.source(root)))
}

/// A workload's graph, and the random numbers that make each character its own. The seed is fixed.
pub struct Director {
    workload: Workload,
    choices: Vec<Arc<Clip>>,
    template: Graph,
    clocks: Vec<Handle<InterpolatorController>>,
    blend: Option<Handle<BlendController>>,
    random: fastrand::Rng,
}

impl Director {
    /// Builds the graph that characters are cloned from.
    pub fn new(workload: Workload, cast: &Cast) -> Result<Self> {
        let mut template = Graph::new();
        let mut clocks = Vec::new();
        let mut play = |graph: &mut Graph| {
            let clock = graph.add(InterpolatorController::looping(&cast.clips[clocks.len()]));
            clock.inspect(|&clock| clocks.push(clock))
        };
        let mut top: AnyHandle = play(&mut template)?.into();
        let mut blend = None;
        if let Workload::Blend | Workload::Layered = workload {
            let second = play(&mut template)?.into();
            top = (*blend.insert(template.add(BlendController::new([top, second]))?)).into();
        }
        if workload == Workload::Layered {
            let over = Layer::over(play(&mut template)?).masked(&cast.mask);
            let added = Layer::additive(play(&mut template)?).weighted(0.5);
            top = template.add(LayerController::new(top, [over, added]))?.into();
        }
        graphs::dress(&mut template, top, &cast.skins)?;
        Ok(Self { workload, choices: cast.clips.clone(), template, clocks, blend, random: fastrand::Rng::with_seed(1) })
    }

    /// A new character, at a phase of its own.
    pub fn character(&mut self) -> Result<Graph> {
        let mut graph = self.template.clone();
        if self.workload == Workload::Mixed {
            let clip = &self.choices[self.random.u32(..self.choices.len() as u32) as usize];
            graph.replace(self.clocks[0], InterpolatorController::looping(clip))?;
        }
        for &clock in &self.clocks {
            seek_anywhere(&mut graph[clock], &mut self.random)?;
        }
        if let Some(blend) = self.blend {
            graph[blend].set_delta(0.1 + 0.8 * self.random.f32());
        }
        Ok(graph)
    }

    /// Spawns `count` new characters.
    pub fn populate(&mut self, crowd: &mut Crowd, count: usize) -> Result<()> {
        for _ in 0..count {
            crowd.spawn(self.character()?);
        }
        Ok(())
    }

    /// All of one frame but its evaluation.
    pub fn advance(&mut self, crowd: &mut Crowd) -> Result<()> {
        if self.workload == Workload::Seek {
            // Each jump is drawn from the time that it leaves, so that the order of the characters does not matter.
            let (clock, frame) = (self.clocks[0], self.random.u64(..));
            let jump = |character: &mut Character| {
                let clock = &mut character[clock];
                seek_anywhere(clock, &mut fastrand::Rng::with_seed(frame ^ clock.time().count() as u64))
            };
            if crowd.len() >= WORTH_THREADS && rayon::current_num_threads() > 1 {
                crowd.par_iter_mut().try_for_each(jump)?;
            } else {
                crowd.iter_mut().try_for_each(jump)?;
            }
        }
        crowd.advance(STEP)?;
        Ok(())
    }
}

fn seek_anywhere(clock: &mut InterpolatorController, random: &mut fastrand::Rng) -> Result<()> {
    Ok(clock.set_time(clock.clip().duration().scaled(random.f32()))?)
}
