//! The messages between a program and `cargo shader watch --serve`.
//!
//! Each is one binary WebSocket message: [`HEADER`], and then a value in postcard's encoding. A program
//! describes its shaders and says `Start`. The server then sends news in parts, and ends each batch.

#[cfg(all(any(feature = "remote", feature = "serve"), not(target_family = "wasm")))]
pub(super) mod socket;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shader_runtime::__private::Supplied;

use super::news::{Outcome, Request};

/// The last number counts changes to these messages and to recipes.
const HEADER: &str = concat!("shader-reload ", env!("CARGO_PKG_VERSION"), " 3\n");

#[cfg(any(feature = "remote", feature = "serve"))]
pub(super) const LARGEST_MESSAGE: usize = 64 << 20;

/// Where a server listens, and a program connects, unless told otherwise.
#[cfg(any(feature = "remote", feature = "serve"))]
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8741";

#[derive(Serialize, Deserialize)]
pub(super) enum ToServer {
    Shaders { package: Cow<'static, str>, recipe: Cow<'static, str>, shaders: Vec<Built> },
    Start { reflects: bool },
    Request(u64, Option<Request>),
}

/// A shader as the program holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct Built {
    pub index: usize,
    pub name: Cow<'static, str>,
    pub job: usize,
    pub entry_point: Cow<'static, str>,
    pub stage: String,
    #[serde(with = "words")]
    pub words: Vec<u32>,
    pub translations: Vec<Cow<'static, str>>,
    /// Whether to tell of it even if its source gives just this code.
    pub wants_news: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToProgram {
    Group(Vec<usize>, Outcome),
    Variant(u64, Outcome),
    Files(BTreeSet<String>),
    Notice(String),
    EndOfBatch,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Supplied")]
pub(super) enum SuppliedForm {
    UniformBuffer(u32, u32),
    StorageBuffer(u32, u32),
    StorageImage(u32, u32),
    Sampled(u32, u32),
    Push,
    BufferSizes,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(message, Vec::from(HEADER)).expect("every sequence knows its length")
}

/// The error follows "a message that".
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, &'static str> {
    match bytes.strip_prefix(HEADER.as_bytes()).map(postcard::take_from_bytes) {
        Some(Ok((message, []))) => Ok(message),
        None if bytes.starts_with(b"shader-reload ") => {
            Err("is of another version: install the `cargo shader` that the program was built with")
        }
        _ => Err("is malformed"),
    }
}

/// A module as little-endian bytes, which is many times quicker than number by number.
pub(super) mod words {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(words: &[u32], out: S) -> Result<S::Ok, S::Error> {
        let words = Vec::from_iter(words.iter().map(|word| word.to_le_bytes()));
        out.serialize_bytes(words.as_flattened())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u32>, D::Error> {
        const MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
        let (words @ [MAGIC, _, _, _, _, _, ..], []) = <&[u8]>::deserialize(input)?.as_chunks()
        else {
            return Err(de::Error::custom("this is no SPIR-V"));
        };
        Ok(words.iter().map(|word| u32::from_le_bytes(*word)).collect())
    }
}
