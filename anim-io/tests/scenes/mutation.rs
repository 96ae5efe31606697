//! Whatever is done to a file, it loads and can be posed, or is refused in one line.

use fastrand::Rng;

use crate::support::Still;
use crate::{collada, fbx};

const ROUNDS: usize = 1500;
const NUMBERS: [&str; 12] = ["0", "1", "2", "3", "16", "0.5", "65536", "4294967295", "1e14", "1e39", "1e-40", "nan"];

pub(crate) fn survive(original: &[u8], rounds: usize, mutate: fn(&mut Vec<u8>, &mut Rng)) {
    let mut refusals = 0;
    for seed in 0..rounds {
        let (mut bytes, mut random) = (original.to_vec(), Rng::with_seed(seed as u64));
        (0..random.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
        let outcome = std::panic::catch_unwind(|| {
            let model = anim_io::load_bytes(&bytes).map_err(|error| error.to_string())?;
            (0..model.clips().len()).for_each(|clip| drop(Still::of(&model, clip, 0.4).vertices()));
            Ok::<_, String>(())
        });
        if let Err(message) = outcome.unwrap_or_else(|_| panic!("seed {seed} panicked")) {
            assert_eq!(message.lines().count(), 1, "seed {seed}");
            refusals += 1;
        }
    }
    assert!(0 < refusals && refusals < rounds, "{refusals} of {rounds} were refused");
}

fn change_a_number(bytes: &mut Vec<u8>, random: &mut Rng) {
    let is_start = |&index: &usize| bytes[index].is_ascii_digit() && b" >\",".contains(&bytes[index - 1]);
    let starts: Vec<_> = (1..bytes.len()).filter(is_start).collect();
    let start = random.choice(starts).unwrap();
    let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    let sign = if random.u8(..6) == 0 { "-" } else { "" };
    bytes.splice(start..start + length, sign.bytes().chain(random.choice(NUMBERS).unwrap().bytes()));
}

fn move_a_line(bytes: &mut Vec<u8>, random: &mut Rng) {
    let mut lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let [from, to] = [(); 2].map(|()| random.usize(..lines.len()));
    match random.u8(..3) {
        0 => drop(lines.remove(from)),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    *bytes = lines.concat();
}

#[allow(clippy::ptr_arg, reason = "every mutation has one type")]
pub(crate) fn flip_a_bit(bytes: &mut Vec<u8>, random: &mut Rng) {
    let position = random.usize(..bytes.len());
    bytes[position] ^= 1 << random.u8(..8);
}

#[test]
fn changed_collada_never_panics() {
    for mutate in [change_a_number, move_a_line, flip_a_bit] {
        survive(collada::character().as_bytes(), ROUNDS, mutate);
    }
}

#[test]
fn changed_fbx_never_panics() {
    let [ascii, binary] = fbx::character();
    survive(&binary, ROUNDS, flip_a_bit);
    for mutate in [change_a_number, move_a_line] {
        survive(&ascii, ROUNDS, mutate);
    }
}
