//! How the time and the memory of loading and baking grow with the input. Each size runs once, since the largest take
//! seconds. An argument keeps only the cases whose names contain it.

use std::time::Instant;

use anim_benches::{bvh_take, md3_take, scattered_keys, take};
use anim_graph::{Model, RawModel};
use anyhow::Result;

const MINUTES: [usize; 3] = [1, 10, 60];

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:<20} {:>16} {:>9} {:>9} {:>9} {:>6}", "case", "size", "ms", "peak MB", "clip MB", "exact");
    let case = |name: &str, sizes: [usize; 3], unit: &str, prepare: &dyn Fn(usize) -> Result<Input>| {
        let mut sizes = sizes.into_iter().filter(|_| name.contains(&filter));
        sizes.try_for_each(|size| measure(name, &format!("{size} {unit}"), prepare(size)?))
    };
    for frame_time in ["0.008333", "0.00834167"] {
        let file = |minutes| Ok(Input::File(bvh_take(60 * minutes, frame_time)?));
        case(&format!("bvh/{frame_time}"), MINUTES, "minutes", &file)?;
    }
    for (name, period) in [("f32/120", 1.0 / 120.0), ("f32/ntsc", 1.001 / 120.0), ("f32/0.008333", 0.008_333)] {
        case(name, MINUTES, "minutes", &|minutes| Ok(Input::Tracks(take(7200 * minutes as u32, period)?)))?;
    }
    case("scattered/keys", [30, 300, 3000], "keys", &|keys| Ok(Input::Tracks(scattered_keys(1000, keys as u32)?)))?;
    let tracks = |tracks| Ok(Input::Tracks(scattered_keys(tracks as u32, 300)?));
    case("scattered/tracks", [100, 1000, 10_000], "tracks", &tracks)?;
    case("md3", [100, 1000, 10_000], "frames", &|frames| Ok(Input::File(md3_take(frames as u32))))
}

enum Input {
    File(Vec<u8>),
    Tracks(RawModel),
}

/// The peak is what is allocated beyond the input.
fn measure(name: &str, size: &str, input: Input) -> Result<()> {
    let (start, mut loaded) = (Instant::now(), None);
    let memory = allocation_counter::measure(|| {
        loaded = Some(match input {
            Input::File(ref bytes) => anim_io::load_bytes(bytes).map_err(anyhow::Error::from),
            Input::Tracks(raw) => Model::new(raw).map_err(anyhow::Error::from),
        });
    });
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let model = loaded.expect("`measure` runs its closure")?;
    let clip = &model.clips()[0];
    let [peak, held] = [memory.bytes_max as f64, clip.bytes() as f64].map(|bytes| bytes / 1e6);
    println!("{name:<20} {size:>16} {milliseconds:>9.1} {peak:>9.1} {held:>9.2} {:>6}", clip.exact_tracks());
    Ok(())
}
