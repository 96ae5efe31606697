//! glTF and GLB files, compressed or not. Seed it with real ones.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| anim_fuzz::check_reader(bytes));
