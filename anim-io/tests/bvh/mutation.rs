use crate::files::ARM;
use crate::survival::survive;
use crate::words::mutate_words;

#[test]
fn changed_words_never_panic() {
    survive(|random| anim_io::load_bytes(mutate_words(ARM, random).as_bytes()));
}

#[test]
fn changed_bytes_never_panic() {
    survive(|random| {
        let mut bytes = ARM.as_bytes().to_vec();
        bytes[random.usize(..ARM.len())] = random.u8(..);
        anim_io::load_bytes(&bytes)
    });
}
