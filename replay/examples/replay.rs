//! Prints the replay's hashes.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", anim_replay::replay(anim_graph::Kernels::detect())?);
    Ok(())
}
