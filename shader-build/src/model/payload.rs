//! The memory that task, mesh and ray-tracing shaders hand each other.

use serde::Serialize;

/// Who passes a payload to whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum PayloadKind {
    /// A task shader to a mesh shader.
    Task,
    /// Whoever traces a ray to the hit and miss shaders.
    Ray,
    /// A caller to a callable shader.
    Callable,
    /// An intersection shader to the hit shaders.
    HitAttribute,
}

/// One variable that another stage sees too. It has no offsets: both sides must declare the same.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Payload {
    pub name: String,
    pub kind: PayloadKind,
    /// Whether it is declared as incoming. For the other kinds the stage tells who reads it.
    pub is_incoming: bool,
    /// The type of each member as GLSL would spell it, or the one type of what is no struct.
    pub members: Vec<String>,
    /// The bytes of its numbers.
    pub size: u64,
    /// The indices of the entry points whose code mentions it.
    pub used_by: Vec<usize>,
}

impl Payload {
    /// Like `` `p` (20 bytes: vec4, uint) ``.
    pub fn describe(&self) -> String {
        format!("`{}` ({} bytes: {})", self.name, self.size, self.members.join(", "))
    }
}
