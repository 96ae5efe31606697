//! Whatever is done to a file, it loads and can be posed, or is refused in one line.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::builder::{Gltf, pose, vertices};

const ROUNDS: u64 = 2000;
const NUMBERS: [f32; 12] = [f32::NAN, f32::INFINITY, f32::MAX, 1e19, 1e14, 1e9, 1e-9, 1e-40, 0.0, 0.5, -1.0, -1e9];

/// Loads `ROUNDS` files from `mutate`, and checks that it reaches both outcomes often.
fn survive(mutate: impl Fn(Gltf, &mut Rng) -> Vec<u8>) {
    let original = Gltf::character();
    let loads = |&seed: &u64| {
        let bytes = mutate(original.clone(), &mut Rng::with_seed(seed));
        std::panic::catch_unwind(|| exercise(&bytes)).unwrap_or_else(|_| panic!("seed {seed} panicked"))
    };
    let loaded = (0..ROUNDS).filter(loads).count() as u64;
    assert!((ROUNDS / 20..ROUNDS * 19 / 20).contains(&loaded), "{loaded} of {ROUNDS} loaded");
}

fn exercise(bytes: &[u8]) -> bool {
    match anim_io::load_bytes(bytes) {
        Ok(model) => {
            let pose = if model.clips().is_empty() { model.skeleton().rest().clone() } else { pose(&model, 0.4) };
            assert_eq!(vertices(&model, &pose).len(), model.parts().len());
            true
        }
        Err(error) => {
            assert_eq!(error.to_string().lines().count(), 1);
            false
        }
    }
}

/// Replaces, removes or repeats one value somewhere in `value`.
fn mutate_json(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let index = random.usize(..items.len());
            match random.u8(..10) {
                0 => drop(items.remove(index)),
                1 => items.push(items[index].clone()),
                _ => mutate_json(&mut items[index], random),
            }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let key = random.choice(fields.keys()).unwrap().clone();
            if random.u8(..10) == 0 { drop(fields.remove(&key)) } else { mutate_json(&mut fields[&key], random) }
        }
        Value::String(_) => {
            let words = ["SCALAR", "VEC3", "VEC4", "MAT3", "STEP", "CUBICSPLINE", "scale", "rotation", "weights", ""];
            *value = json!(random.choice(words));
        }
        _ => {
            let (small, code, number) = (random.u8(..14), random.u32(5120..=5126), random.choice(NUMBERS));
            *value =
                random.choice([json!(small), json!(small % 4), json!(code), json!(number), json!(u32::MAX)]).unwrap();
        }
    }
}

#[test]
fn changed_json_never_panics() {
    survive(|mut gltf, random| {
        (0..random.u8(1..4)).for_each(|_| mutate_json(&mut gltf.json, random));
        gltf.glb()
    });
}

#[test]
fn extreme_numbers_in_the_buffer_never_panic() {
    survive(|mut gltf, random| {
        let (words, _) = gltf.buffer.as_chunks_mut();
        for _ in 0..random.u8(1..5) {
            words[random.usize(..words.len())] = random.choice(NUMBERS).unwrap().to_le_bytes();
        }
        gltf.glb()
    });
}

#[test]
fn flipped_bits_never_panic() {
    survive(|gltf, random| {
        let mut bytes = gltf.glb();
        let position = random.usize(..bytes.len());
        bytes[position] ^= 1 << random.u8(..8);
        bytes
    });
}
