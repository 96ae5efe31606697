use anim_graph::{Evaluator, Graph, JointMatrix};
use anyhow::Result;

use crate::{FRAME, Hero, ground_under, script};

/// Two characters and where they stand: all that a rollback has to put back.
#[derive(Debug)]
pub struct Match {
    graphs: [Graph; 2],
    worlds: [JointMatrix; 2],
    frame: u32,
}

impl Match {
    /// Two of `hero`, at the start.
    pub fn new(hero: &Hero) -> Self {
        Self { graphs: [hero.graph.clone(), hero.graph.clone()], worlds: [JointMatrix::IDENTITY; 2], frame: 0 }
    }

    /// Becomes `other`, in the memory that it has. This both takes a snapshot and restores one.
    pub fn copy(&mut self, other: &Self) {
        self.graphs.clone_from(&other.graphs);
        (self.worlds, self.frame) = (other.worlds, other.frame);
    }

    /// Runs one frame. Nothing is posed: a frame that is replayed is never drawn.
    pub fn step(&mut self, hero: &Hero) -> Result<()> {
        for ((graph, world), head_start) in self.graphs.iter_mut().zip(&mut self.worlds).zip([0, 160]) {
            hero.control(graph, script(self.frame + head_start))?;
            graph.advance(FRAME)?;
            hero.travel(graph, world, ground_under)?;
            hero.stand(graph, [ground_under(world.translation()); 2])?;
        }
        self.frame += 1;
        Ok(())
    }

    /// Goes back to `snapshot`, runs up to the present again, and makes both characters' palettes.
    pub fn replay(
        &mut self,
        hero: &Hero,
        snapshot: &Self,
        evaluator: &mut Evaluator,
        palettes: &mut [JointMatrix],
    ) -> Result<()> {
        let frames = self.frame - snapshot.frame;
        self.copy(snapshot);
        (0..frames).try_for_each(|_| self.step(hero))?;
        self.draw(evaluator, palettes);
        Ok(())
    }

    /// Makes both characters' palettes, one after the other.
    pub fn draw(&self, evaluator: &mut Evaluator, palettes: &mut [JointMatrix]) {
        let each = palettes.len() / 2;
        self.graphs
            .iter()
            .zip(palettes.chunks_mut(each))
            .for_each(|(graph, palette)| evaluator.palettes(graph, palette));
    }

    /// What two machines compare to find a desync.
    pub fn state(&self) -> ([u64; 2], [JointMatrix; 2]) {
        (self.graphs.each_ref().map(Graph::state_hash), self.worlds)
    }
}
