use std::hash::Hasher;

use bytemuck::NoUninit;
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Keyable, Track};

/// A hash of an asset's content, so that one file loaded twice gives the same skeleton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ContentId(pub(crate) u64);

impl ContentId {
    /// The hash itself.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

impl std::fmt::Display for ContentId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// Builds a [`ContentId`]. Lengths are hashed too, so neighbouring fields cannot trade bytes.
#[derive(Default)]
pub struct Fingerprint(Xxh3Default);

#[allow(missing_docs, reason = "shared with the graph, not with users")]
impl Fingerprint {
    pub fn value(&mut self, value: impl NoUninit) -> &mut Self {
        self.0.update(bytemuck::bytes_of(&value));
        self
    }

    pub fn slice(&mut self, values: &[impl NoUninit]) -> &mut Self {
        self.value(values.len() as u64).0.update(bytemuck::cast_slice(values));
        self
    }

    pub fn id(&mut self, id: ContentId) -> &mut Self {
        self.value(id.0)
    }

    pub fn track<T: Keyable + NoUninit>(&mut self, track: &Track<T>) -> &mut Self {
        self.value(track.interpolation() as u8).slice(track.times()).slice(track.values());
        track.tangents().iter().fold(self, |this, key| this.value(key.arriving).value(key.leaving))
    }

    pub fn finish(&self) -> ContentId {
        ContentId(self.0.digest())
    }
}

/// Hashes their bits.
#[inline]
pub fn hash_floats(floats: &[f32], hasher: &mut impl Hasher) {
    floats.iter().for_each(|float| hasher.write_u32(float.to_bits()));
}
