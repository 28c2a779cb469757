//! Plain data that every stage shares: reflection, diagnostics, options and stages.

#![allow(missing_docs, reason = "reflection is no public API, and many of its names say it all")]

mod compare;
mod compiled;
mod constants;
mod declarations;
mod diagnostic;
mod fingerprint;
mod interface;
mod length;
mod options;
mod payload;
mod queries;
mod reflection;
mod render;
mod resources;
mod stage;
#[cfg_attr(
    not(any(feature = "wgpu", feature = "emit")),
    allow(dead_code, reason = "only translators make slots")
)]
mod translation;
mod types;

pub use compare::{Comparison, Tolerance};
pub(crate) use compiled::{AutomaticNumbers, Compiled, CompiledModule, JobOutput};
pub use constants::{Constant, SpecConstant};
pub use declarations::{
    Declaration, Declarations, DeclaredType, Direction, NoNumber, Numeric, Register, Signature,
    Storage, Width,
};
pub(crate) use diagnostic::{Clue, IncludeSite};
pub use diagnostic::{Diagnostic, Severity};
pub use interface::{EntryPoint, Interpolation, Variable, VertexAttribute};
pub use length::{Expression, Length, Operator, Step};
pub(crate) use options::{
    BindingHint, Choice, DebugInfo, PRESET_AXIS, RegisterShifts, SharedPushRange, Variant,
    VariantValue,
};
pub use options::{Compiler, Emit, Language, Math, Optimize, Target, WgpuBackend};
pub use payload::{Payload, PayloadKind};
pub use reflection::{Capability, Reflection};
pub use resources::{
    Access, Binding, DescriptorKind, Dimension, HEAPS, HeapVariable, Image, LooseUniform,
    PushConstants, Resource, ShaderRecord,
};
pub use stage::Stage;
pub use translation::{FilledSlot, TRANSLATION_MARK, Translation};
#[cfg(any(feature = "wgpu", feature = "emit", feature = "watch", feature = "command"))]
pub use translation::{SlotKind, Supplied};
pub use types::{Matrix, Member, Scalar, Struct, StructId, Type};
