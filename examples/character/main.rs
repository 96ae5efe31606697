//! Runs a [`Hero`] over a hillside for ten seconds, and prints what happens.
//!
//! ```sh
//! cargo run --example character -- [MODEL] [--record OUT.glb]
//! ```

mod recording;

use anim_examples::{FRAME, Hero, Names, ground_under, load, script};
use anim_graph::glam::Vec3;
use anim_graph::{Evaluator, EventKind, JointMatrix};
use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (file, record) = match &arguments[..] {
        [rest @ .., flag, output] if flag == "--record" && rest.len() < 2 => (rest.first(), Some(output)),
        [] | [_] => (arguments.first(), None),
        _ => bail!("the arguments are [MODEL] [--record OUT.glb]"),
    };
    let model = load(file)?;
    let hero = Hero::new(&model, Names::of(&model))?;

    let (mut graph, mut world, mut evaluator) = (hero.graph.clone(), JointMatrix::IDENTITY, Evaluator::new());
    let mut frames = Vec::new();
    for frame in 0..600 {
        hero.control(&mut graph, script(frame))?;
        for event in graph.advance(FRAME)? {
            let time = f64::from(frame) * FRAME.seconds() + event.time.seconds();
            match &event.kind {
                EventKind::StateEntered(state) => println!("{time:5.2} s  enters {state}"),
                EventKind::Marker(marker) | EventKind::RangeBegan(marker) => println!("{time:5.2} s  {}", marker.name),
                _ => {}
            }
        }
        hero.travel(&mut graph, &mut world, ground_under)?;

        let mut ankles = [Vec3::ZERO; 2];
        evaluator.foot_probes(&graph, hero.feet, &mut ankles)?;
        hero.stand(&mut graph, ankles.map(ground_under))?;

        // A game would call `evaluator.palettes` here, and draw.
        frames.push(evaluator.pose(&graph, hero.feet)?.clone());
    }
    println!("It ends at {:.2}.", world.translation());
    record.map_or(Ok(()), |output| recording::save(&model, &frames, output))
}
