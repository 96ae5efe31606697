//! A crowd of like characters. They run in unison, on kernels that a mixed crowd never reaches.

use anim_graph::*;

use crate::{CHARACTERS, Ledger, Result};

pub(crate) fn play(hero: &Model, kernels: Kernels, ledger: &mut Ledger) -> Result {
    let file = GraphFile::new(include_str!("marcher.ron"), hero)?;
    let mut crowd = Crowd::with_kernels(kernels);
    for number in 0..CHARACTERS {
        let id = crowd.spawn(file.graph().clone());
        let share = (number + 1) as f32 / (CHARACTERS + 1) as f32;
        crowd[id].set_time_scale(0.5 + share)?;
        crowd[id].set_named("pace", share)?;
        crowd[id].set_named("effort", 1.0 - share)?;
    }
    if !crowd.iter().all(|marcher| can_march(marcher)) {
        return Err("a marcher would be posed by itself".into());
    }
    for _ in 0..60 {
        crowd.advance(Ticks::frames(1, 20))?;
        crowd.evaluate();
        for (_, batch) in crowd.batches() {
            ledger.note("marching palettes", batch.palettes());
            ledger.note("marching curves", batch.curves());
        }
    }
    Ok(())
}

/// Posing alone gives the same bits, so the hash would not show that the march had stopped reaching those kernels.
fn can_march(graph: &Graph) -> bool {
    let mut plan = Plan::default();
    plan.record_skins(graph);
    plan.ops().iter().all(|op| match op {
        Op::Sample { clip, .. } => clip.exact_tracks() == 0,
        Op::Pin { .. } | Op::Clear { .. } | Op::Copy { .. } | Op::Blend { .. } | Op::Add { .. } | Op::Skin { .. } => {
            true
        }
        _ => false,
    })
}
