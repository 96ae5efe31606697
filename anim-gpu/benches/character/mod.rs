//! The benchmark character if the corpus is beside the repository, and otherwise the built-in one.

use std::path::Path;

use anim_graph::{
    BlendController, Crowd, Graph, InterpolatorController, Layer, LayerController, Model, SkinController,
};

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PATH: &str = "../../shared/corpus/gltf/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";

/// Those of `anim crowd`, each with its number of clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Workload {
    Play = 1,
    Blend = 2,
    Layered = 4,
}

pub(crate) struct Character {
    pub(crate) model: Model,
    clips: [&'static str; 4],
    mask: &'static str,
}

impl Character {
    pub(crate) fn load() -> Result<Self> {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(PATH);
        let (model, clips, mask) = match path.exists() {
            true => {
                (anim_io::load(path)?, ["Walk_Loop", "Jog_Fwd_Loop", "Pistol_Reload", "Hit_Chest"], "*DEF-spine.002")
            }
            false => (anim_graph::mannequin(), ["Walk", "Run", "Wave", "Idle"], "*chest"),
        };
        Ok(Self { model, clips, mask })
    }

    /// So many characters, each at a phase of its own. Those that are `moving` are spread evenly.
    pub(crate) fn crowd(&self, workload: Workload, count: usize, moving: usize) -> Result<Crowd> {
        let (mut template, mut crowd, mut random) = (Graph::new(), Crowd::new(), fastrand::Rng::with_seed(1));
        let mut players = Vec::new();
        for (number, name) in self.clips[..workload as usize].iter().enumerate() {
            let clip = if number == 3 { &self.model.clip(name)?.additive()? } else { self.model.clip(name)? };
            players.push(template.add(InterpolatorController::looping(clip))?);
        }
        let blend = players.get(..2).map(|pair| template.add(BlendController::new(pair.to_vec()))).transpose()?;
        let mut top = blend.map_or(players[0].any(), Into::into);
        if workload == Workload::Layered {
            let over = Layer::over(players[2]).masked(&self.model.mask(self.mask)?);
            top = template.add(LayerController::new(top, [over, Layer::additive(players[3]).weighted(0.5)]))?.any();
        }
        template.add(SkinController::new(top, self.model.skin(0)?))?;
        for number in 0..count {
            let id = crowd.spawn(template.clone());
            blend.inspect(|&blend| crowd[id][blend].set_delta(0.1 + 0.8 * random.f32()));
            crowd[id].set_time_scale(if number * moving % count < moving { 1.0 } else { 0.0 })?;
            for &player in &players {
                let player = &mut crowd[id][player];
                player.set_time(player.clip().duration().scaled(random.f32()))?;
            }
        }
        Ok(crowd)
    }
}
