//! Every benchmark that needs no GPU. Throughput is in characters, vertices or controllers a second.

mod assets;
mod blend_spaces;
mod captures;
mod character;
mod crowds;
mod detail;
mod ik;
mod playback;
mod queries;
mod scenes;
mod sharing;
mod values;
mod variety;
mod wiring;

use std::time::Duration;

use anim_benches::Subject;
use criterion::Criterion;

fn main() -> anyhow::Result<()> {
    let brief = Criterion::default().warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    let mut criterion = brief.sample_size(20).configure_from_args();
    let character = Subject::character()?;
    crowds::run(&mut criterion, &character)?;
    detail::run(&mut criterion, &character)?;
    variety::run(&mut criterion)?;
    playback::run(&mut criterion, &character)?;
    character::run(&mut criterion, &character)?;
    queries::run(&mut criterion, &character)?;
    ik::run(&mut criterion, &character)?;
    wiring::run(&mut criterion, &character)?;
    values::run(&mut criterion, &character)?;
    assets::run(&mut criterion, &character)?;
    scenes::run(&mut criterion);
    captures::run(&mut criterion)?;
    blend_spaces::run(&mut criterion)?;
    sharing::run(&mut criterion, &character)?;
    criterion.final_summary();
    Ok(())
}
