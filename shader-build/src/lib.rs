//! Compiles GLSL and HLSL into SPIR-V and exact Rust types.

mod bind;
mod codegen;
mod compat;
mod reflect;
mod report;
mod spirv;
mod diagnostic;
mod link;
mod model;
mod options;
mod stage;

pub use diagnostic::{Diagnostic, Severity};
pub use options::{Compiler, Language, Math, Optimize, Target};
pub use stage::Stage;
