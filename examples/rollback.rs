//! Rewinds two characters by eight frames and replays them, in every eighth frame of a match, as rollback netcode does.
//!
//! ```sh
//! cargo run --release --example rollback -- [MODEL]
//! ```

use std::time::Instant;

use anim_examples::{Hero, Match, Names, load};
use anim_graph::{Evaluator, JointMatrix};
use anyhow::{Result, ensure};

fn main() -> Result<()> {
    let model = load(std::env::args().nth(1))?;
    let hero = Hero::new(&model, Names::of(&model))?;
    let (mut game, mut snapshot, mut evaluator) = (Match::new(&hero), Match::new(&hero), Evaluator::new());
    let [mut first, mut again] = [(); 2].map(|()| vec![JointMatrix::IDENTITY; 2 * hero.graph.palette_len()]);

    let mut times = Vec::new();
    for _ in 0..750 {
        snapshot.copy(&game);
        (0..8).try_for_each(|_| game.step(&hero))?;
        game.draw(&mut evaluator, &mut first);
        let state = game.state();

        let start = Instant::now();
        game.replay(&hero, &snapshot, &mut evaluator, &mut again)?;
        times.push(start.elapsed());
        ensure!(game.state() == state && again == first, "the replay differs from the first run");
    }
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!(
        "{} replays gave the same bits, in {median:.1?} at the median and {slow:.1?} at the 99th percentile.",
        times.len()
    );
    Ok(())
}
