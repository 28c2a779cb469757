//! Cache keys. They are the same on every platform and with every version of Rust.

use serde::Serialize;

use crate::plan::{Job, Unit};
use crate::source::{Content, Includes};
use crate::support::binary;

pub(crate) type Key = blake3::Hash;

/// Gathers the parts of a key. Each is serialised with its length, so parts cannot run into each other.
pub(crate) struct KeyBuilder(Vec<u8>);

impl KeyBuilder {
    /// Starts a key for one kind of entry, as written by exactly this source of this crate.
    pub fn new(kind: &str) -> Self {
        Self(binary::to_bytes(&(env!("SHADER_BUILD_SOURCE"), kind)))
    }

    pub fn add(&mut self, part: &(impl Serialize + ?Sized)) -> &mut Self {
        self.0.append(&mut binary::to_bytes(part));
        self
    }

    pub fn add_hash(&mut self, hash: &blake3::Hash) -> &mut Self {
        self.0.extend_from_slice(hash.as_bytes());
        self
    }

    pub fn key(&self) -> Key {
        blake3::hash(&self.0)
    }
}

/// Covers all that decides a job's result but its includes.
pub(crate) fn shader_key(compiler: &str, unit: &Unit, job: &Job, shader: &Content) -> Key {
    // Every field is named, so that a new one cannot be forgotten.
    let Job {
        entry,
        stage,
        is_section,
        variant,
        variant_words,
        options,
        is_shared: _,
        time_limit_seconds: _,
        explicit: _,
    } = job;
    let mut key = KeyBuilder::new("shader");
    key.add(&(
        compiler,
        &unit.name,
        unit.kind,
        entry,
        stage,
        is_section,
        variant,
        variant_words,
        options,
    ));
    key.add_hash(&shader.hash).key()
}

/// Adds to a [`shader_key`] what each look-up of an include found or did not find.
pub(crate) fn job_key(shader_key: &Key, includes: &Includes) -> Key {
    let mut key = KeyBuilder::new("job");
    key.add_hash(shader_key).add(&includes.trace);
    for (index, source) in includes.sources.iter().enumerate().skip(1) {
        key.add(&(&source.name, includes.same_file(index))).add_hash(&source.content.hash);
    }
    key.key()
}

pub(crate) fn digest(hash: &blake3::Hash) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}

#[cfg(test)]
mod tests {
    /// A key must not depend on the width of `usize`, on byte order or on the toolchain.
    #[test]
    fn the_parts_of_a_key_have_fixed_bytes() {
        let mut key = super::KeyBuilder(Vec::new());
        key.add(&("ab", 300_usize, Some(crate::Stage::Fragment), vec![true]));
        assert_eq!(key.0, b"\x02ab\xAC\x02\x01\x06\x01\x01");
    }
}
