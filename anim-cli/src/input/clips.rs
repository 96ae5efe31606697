//! The clips that a command line names.

use std::sync::Arc;

use anim_graph::{Clip, Model, Playback, RawClip, find_name};
use anyhow::{Result, anyhow};

use crate::output::note;

/// The clip with this index or, if it is not one, this name.
pub(crate) fn clip(model: &Model, index_or_name: &str) -> Result<Arc<Clip>> {
    let names: Vec<_> = model.clips().iter().map(|clip| clip.name()).collect();
    Ok(model.clips()[clip_index(&names, index_or_name)?].clone())
}

/// The same, among the `names` of a model's clips.
fn clip_index(names: &[&str], index_or_name: &str) -> Result<usize> {
    let by_name = || find_name("clip", index_or_name, names.iter().copied());
    match index_or_name.parse::<usize>() {
        Ok(index) if index < names.len() => Ok(index),
        Ok(index) => by_name().map_err(|_| match names.len() {
            0 => anyhow!("there is no clip {index}: the model has no clips"),
            count => anyhow!("there is no clip {index}: the model's clips are 0 to {}", count - 1),
        }),
        Err(_) => Ok(by_name()?),
    }
}

/// The clips that `choices` name. One whose next clip is not among them holds its last frame instead.
pub(crate) fn chosen_clips(clips: &[RawClip], choices: &[String]) -> Result<Vec<RawClip>> {
    let names: Vec<_> = clips.iter().map(|clip| clip.name.as_str()).collect();
    let indices: Vec<_> = choices.iter().map(|choice| clip_index(&names, choice)).collect::<Result<_>>()?;
    let mut chosen: Vec<_> = indices.iter().map(|&index| clips[index].clone()).collect();
    for RawClip { name, settings, .. } in &mut chosen {
        if !indices.iter().any(|&index| settings.leads_to(names[index]))
            && let Some(next) = settings.next.take()
        {
            settings.playback = Playback::Once;
            note("warning", &format!("clip `{name}` no longer leads to `{next}`, which was not chosen"));
        }
    }
    Ok(chosen)
}
