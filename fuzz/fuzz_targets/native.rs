//! `.anim` files whose header is mended, so that the changes reach the body. Seed it with real ones.
#![no_main]

use anim_graph::internal::Sweep;
use anim_graph::{Kernels, Pose, SimdLevel};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(body) = bytes.get(24..) else { return };
    let checked = [&1_u32.to_le_bytes()[..], &(bytes.len() as u64).to_le_bytes(), body].concat();
    let file = [b"\x89ANIM\r\n\x1a", &crc32fast::hash(&checked).to_le_bytes()[..], &checked].concat();
    anim_fuzz::check_reader(&file);

    // This format alone hands the kernels what no baking has checked.
    let Ok(model) = anim_io::load_bytes(&file) else { return };
    for clip in model.clips().iter().take(4) {
        let (mut pose, mut sweep) = (Pose::default(), Sweep::new(model.skeleton()));
        for kernels in SimdLevel::available().filter_map(|level| Kernels::at(level).ok()) {
            kernels.sample(clip, clip.duration(), &mut pose);
        }
        sweep.sample(clip, clip.duration());
        std::hint::black_box((sweep.joint_bounds(), clip.additive().is_ok()));
    }
});
