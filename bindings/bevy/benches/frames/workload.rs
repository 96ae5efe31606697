//! What the characters are and play, on every side.

use std::sync::Arc;

use anim_graph::{Graph, GraphFile, Model, RawModel};
use bevy_ecs::error::Result;

/// What a character is and plays. With two clips, it blends them by its own weight.
pub(crate) struct Role<'a> {
    pub(crate) raw: &'a RawModel,
    pub(crate) model: &'a Arc<Model>,
    pub(crate) clips: Vec<&'a str>,
}

/// The same characters for every side, which take the roles in turn.
pub(crate) struct Workload<'a> {
    pub(crate) roles: Vec<Role<'a>>,
    pub(crate) count: usize,
    /// How many times a scattered half of them is replaced beforehand.
    pub(crate) churns: usize,
}

/// How many seconds into its clips a character starts, which is less than any clip lasts, and the second clip's weight.
pub(crate) fn start_and_weight(character: usize) -> (f32, f32) {
    ((character % 97) as f32 / 200.0, (1 + character % 9) as f32 / 10.0)
}

/// A graph file that plays one clip or blends two.
pub(crate) fn graph(clips: &[&str]) -> String {
    match clips {
        [a, b] => format!(
            r#"(parameters: {{"weight": Float(0)}}, output: Blend(inputs: [Clip({a:?}), Clip({b:?})], delta: "weight"))"#
        ),
        _ => format!("(output: Clip({:?}))", clips[0]),
    }
}

impl Workload<'_> {
    pub(crate) fn role(&self, character: usize) -> &Role<'_> {
        &self.roles[character % self.roles.len()]
    }

    /// The characters that are replaced, each time.
    pub(crate) fn departures(&self) -> impl Iterator<Item = Vec<usize>> {
        let mut random = fastrand::Rng::with_seed(3);
        (0..self.churns).map(move |_| {
            let mut all: Vec<_> = (0..self.count).collect();
            random.shuffle(&mut all);
            all.split_off(self.count / 2)
        })
    }

    pub(crate) fn start(&self, character: usize, graph: &mut Graph) -> Result {
        let (start, weight) = start_and_weight(character);
        if self.role(character).clips.len() > 1 {
            graph.set_named("weight", weight)?;
        }
        Ok(graph.advance(start).map(drop)?)
    }

    /// With no entities. It makes palettes where the others write transforms, and has one thread.
    pub(crate) fn bare_crowd(&self) -> Result<anim_graph::Crowd> {
        let template = |role: &Role| GraphFile::new(&graph(&role.clips), role.model);
        let templates = self.roles.iter().map(template).collect::<Result<Vec<_>, _>>()?;
        let spawn = |crowd: &mut anim_graph::Crowd, number: usize| {
            let mut graph = templates[number % templates.len()].graph().clone();
            self.start(number, &mut graph).map(|()| crowd.spawn(graph))
        };
        let mut crowd = anim_graph::Crowd::new();
        let mut ids = (0..self.count).map(|number| spawn(&mut crowd, number)).collect::<Result<Vec<_>>>()?;
        for leaving in self.departures() {
            leaving.iter().try_for_each(|&number| crowd.despawn(ids[number]).map(drop))?;
            for number in leaving {
                ids[number] = spawn(&mut crowd, number)?;
            }
        }
        Ok(crowd)
    }
}

/// The first `count` of each model's usual clips, for the models that have so many.
pub(crate) fn usual_roles(models: &[(RawModel, Arc<Model>)], count: usize) -> Vec<Role<'_>> {
    let roles = models.iter().map(|(raw, model)| {
        let known = ["Walk_Loop", "Jog_Fwd_Loop", "Walk", "Run"].into_iter().filter(|name| model.clip(name).is_ok());
        Role { raw, model, clips: known.chain(model.clips().iter().map(|clip| clip.name())).take(count).collect() }
    });
    roles.filter(|role| role.clips.len() == count).collect()
}

/// Every clip of every model, with the models in turn.
pub(crate) fn all_roles(models: &[(RawModel, Arc<Model>)]) -> Vec<Role<'_>> {
    let most = models.iter().map(|(raw, _)| raw.clips.len()).max().unwrap_or(0);
    let turns = (0..most).flat_map(|clip| models.iter().map(move |(raw, model)| (raw, model, raw.clips.get(clip))));
    turns.filter_map(|(raw, model, clip)| Some(Role { raw, model, clips: vec![&clip?.name] })).collect()
}
