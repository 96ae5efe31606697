//! BVH files. Seed it with real ones, cut to a few frames.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| anim_fuzz::check_reader(bytes));
