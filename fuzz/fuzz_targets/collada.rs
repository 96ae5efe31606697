//! COLLADA files. Seed it with small real ones.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| anim_fuzz::check_reader(bytes));
