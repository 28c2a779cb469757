//! Cache keys.

use std::hash::{Hash, Hasher};

pub(crate) type Key = blake3::Hash;

/// Gathers the parts of a key.
///
/// `Hash` is far quicker than serde when unoptimised, and is prefix-free, so parts cannot run into
/// each other. Its bytes may differ between toolchains, which only costs a miss.
pub(crate) struct KeyBuilder(Vec<u8>);

impl KeyBuilder {
    /// Starts a key for one kind of entry, as written by exactly this source of this crate.
    pub fn new(kind: &str) -> Self {
        let mut key = Self(Vec::with_capacity(512));
        key.add(&(env!("SHADER_BUILD_SOURCE"), kind));
        key
    }

    pub fn add(&mut self, part: &(impl Hash + ?Sized)) -> &mut Self {
        part.hash(self);
        self
    }

    pub fn key(&self) -> Key {
        blake3::hash(&self.0)
    }
}

impl Hasher for KeyBuilder {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        shorten(&self.key())
    }
}

pub(crate) fn shorten(hash: &blake3::Hash) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}
