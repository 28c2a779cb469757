//! Where results are kept: keys, the per-user cache, a team's store, and the files vendored in a package.

mod cache;
mod contract;
pub(crate) mod entries;
mod key;
#[cfg(feature = "command")]
pub(crate) mod team;
pub(crate) mod vendored;

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use cache::unseal;
pub use cache::{Cache, CacheUsage};
pub(crate) use contract::Store;
pub(crate) use key::{Key, KeyBuilder, digest, job_key, shader_key};
