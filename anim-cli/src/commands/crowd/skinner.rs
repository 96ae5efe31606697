use anim_graph::{Crowd, Model, SkinnedVertex};
use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::measure;

/// Skins every vertex of every character of a crowd that wears all of one model's skins.
pub(super) struct Skinner<'a> {
    model: &'a Model,
    starts: Vec<usize>,
}

impl<'a> Skinner<'a> {
    /// A skinner for the meshes of `model`, at their resting morph weights.
    pub(super) fn new(model: &'a Model) -> Result<Self> {
        let skinner = Self { model, starts: measure::palette_starts(model) };
        if skinner.vertices() == 0 {
            bail!("the model has no vertices to skin");
        }
        Ok(skinner)
    }

    /// How many vertices each character has.
    pub(super) fn vertices(&self) -> usize {
        measure::vertices(self.model)
    }

    /// Skins the palettes of the crowd's last evaluation.
    pub(super) fn skin(&self, crowd: &Crowd) {
        let (parts, curves) = (self.model.parts(), self.model.skeleton().rest().curves());
        let room =
            || vec![SkinnedVertex::default(); parts.iter().map(|part| part.mesh.positions().len()).max().unwrap_or(0)];
        for (_, batch) in crowd.batches() {
            batch.palettes().par_chunks(batch.palette_len()).with_min_len(64).for_each_init(room, |out, palettes| {
                for part in parts {
                    let (palette, out) =
                        (&palettes[self.starts[part.skin]..][part.slots()], &mut out[..part.mesh.positions().len()]);
                    crowd.kernels().skin(&part.mesh, palette, &curves[part.morphs()], std::hint::black_box(out));
                }
            });
        }
    }
}
