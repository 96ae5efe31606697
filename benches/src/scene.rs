use anim_cli::workload::{Cast, Director, Workload};
use anim_graph::{Crowd, Kernels, Model};
use anyhow::Result;

/// A crowd and what drives it.
pub struct Scene {
    /// Makes its characters.
    pub director: Director,
    /// Its characters.
    pub crowd: Crowd,
}

impl Scene {
    /// `count` characters of one model.
    pub fn new(model: &Model, workload: Workload, count: usize, kernels: Kernels) -> Result<Self> {
        let director = Director::new(workload, &Cast::new(model, workload, Vec::new(), None)?)?;
        let mut scene = Self { director, crowd: Crowd::with_kernels(kernels) };
        scene.director.populate(&mut scene.crowd, count)?;
        Ok(scene)
    }

    /// `count` characters that take `models` in turn. Each plays one of its model's clips.
    pub fn mixed(models: &[Model], count: usize) -> Result<Self> {
        let director = |model: &Model| {
            Director::new(Workload::Mixed, &Cast::new(model, Workload::Mixed, model.clips().to_vec(), None)?)
        };
        let (mut directors, mut crowd) = (models.iter().map(director).collect::<Result<Vec<_>>>()?, Crowd::new());
        for number in 0..count {
            crowd.spawn(directors[number % models.len()].character()?);
        }
        Ok(Self { director: directors.swap_remove(0), crowd })
    }

    /// A frame without its evaluation.
    pub fn advance(&mut self) {
        self.director.advance(&mut self.crowd).expect("the step is valid");
    }

    /// A whole frame.
    pub fn frame(&mut self) {
        self.advance();
        self.crowd.evaluate();
    }

    /// Replaces every character several times over in random order, among other allocations, so that the graphs end
    /// up scattered in memory.
    pub fn churn(&mut self) -> Result<Vec<Vec<u8>>> {
        let mut random = fastrand::Rng::with_seed(3);
        let mut ids: Vec<_> = self.crowd.iter().map(|character| character.id()).collect();
        let mut clutter = vec![Vec::new(); ids.len()];
        for _ in 0..20 {
            random.shuffle(&mut ids);
            let leaving = ids.split_off(ids.len() / 2);
            leaving.iter().try_for_each(|&id| self.crowd.despawn(id).map(drop))?;
            for _ in leaving {
                let place = random.usize(..clutter.len());
                clutter[place] = vec![1; random.usize(16..1024)];
                ids.push(self.crowd.spawn(self.director.character()?));
            }
        }
        Ok(clutter)
    }
}
