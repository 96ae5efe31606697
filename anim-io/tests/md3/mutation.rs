use crate::builder::{md3, with_config};
use crate::survival::survive;
use crate::words::mutate_words;

#[test]
fn changed_numbers_never_panic() {
    let original = md3(3, &["tag"], "");
    survive(|random| {
        let mut bytes = original.clone();
        let (words, _) = bytes.as_chunks_mut();
        for _ in 0..random.u8(1..6) {
            let choices = [random.u32(..5), random.u32(..900), random.u32(..), 1e30_f32.to_bits(), u32::MAX];
            words[random.usize(..words.len())] = random.choice(choices).unwrap().to_le_bytes();
        }
        anim_io::load_bytes(&bytes)
    });
}

#[test]
fn a_changed_config_never_panics() {
    survive(|random| with_config(&mutate_words("sex m\n/* a */ 0 5 2 10 // b\n3 -4 4 30\n19 1 0 0\n", random)));
}
