//! Bindings and locations: shifts registers, and numbers whatever the source left open.

use serde::{Deserialize, Serialize};

/// The numbers in a module that we chose, in the order of declaration. Linking may change them.
///
/// Vendored results hold this, so its serialised form must stay readable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Automatic {
    /// The set and binding of each resource. No other resource has the same pair.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<(u32, u32)>,
    /// The first location of each input, and the number that it takes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<(u32, u32)>,
    /// Likewise for outputs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<(u32, u32)>,
    /// Likewise for OpenGL's loose uniforms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uniforms: Vec<(u32, u32)>,
}
