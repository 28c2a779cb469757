//! Watches files, compiles the shaders of a running program or an editor again, and compares their interfaces.

pub(crate) mod compat;
#[cfg(all(feature = "command", feature = "watch"))]
pub(crate) mod editor;
#[cfg(feature = "watch")]
pub(crate) mod reload;
#[cfg(feature = "watch")]
mod seen;
#[cfg(feature = "watch")]
pub(crate) mod watch;
