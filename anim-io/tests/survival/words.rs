use fastrand::Rng;

const NUMBERS: [&str; 12] = ["0", "1", "-1", "7", "1e-40", "1e-9", "1e14", "3e38", "4294967295", "NaN", "é", ""];

/// `text` with a few of its words replaced by awkward numbers, or by others of its words.
pub(crate) fn mutate_words(text: &str, random: &mut Rng) -> String {
    let mut words: Vec<_> = text.split_inclusive([' ', '\n']).map(|word| word.split_at(word.len() - 1)).collect();
    for _ in 0..random.u8(1..4) {
        let [at, other] = [(); 2].map(|()| random.usize(..words.len()));
        words[at].0 = if random.bool() { words[other].0 } else { random.choice(NUMBERS).unwrap() };
    }
    words.into_iter().flat_map(<[&str; 2]>::from).collect()
}
