//! Compiles GLSL and HLSL from a build script into SPIR-V and exact Rust types.
//!
//! In `build.rs`, this builds every shader under `shaders/`:
//!
//! ```no_run
//! shader_build::build();
//! ```
//!
//! The crate then takes them in with `mod shaders { shader_runtime::include_generated!(); }`, and
//! `shaders/post/blur.comp` is the module `shaders::post::blur_comp`. Settings go under
//! `[package.metadata.shaders]` in `Cargo.toml`, or through a [`Builder`].
//!
//! # Features
//! | Feature | What it adds |
//! | --- | --- |
//! | `glsl` (default) | The bundled GLSL compiler. |
//! | `hlsl` | The bundled HLSL compiler. |
//! | `optimize` | The `optimize` and `validate` settings. |
//! | `wgpu` | `target = "wgpu"`. |
//! | `watch` | File watching, for `shader-reload`. |
//!
//! With none of them no C++ is built, and installed compilers, `.spv` files and vendored results
//! still work.

mod bind;
mod build_script;
mod cache;
mod codegen;
#[cfg(any(feature = "watch", feature = "fuzzing"))]
mod compat;
mod compiler;
mod constants;
mod diagnostic;
mod files;
#[cfg(feature = "fuzzing")]
mod fuzzing;
mod limits;
mod link;
#[cfg(feature = "macro-call")]
mod macro_call;
mod model;
mod options;
mod pipeline;
mod plan;
mod reflect;
#[cfg(feature = "watch")]
mod reload;
#[cfg(feature = "command")]
mod report;
mod settings;
mod sorted;
mod source;
mod spirv;
mod stage;
mod stored;
mod vendor;
#[cfg(feature = "watch")]
mod watch;
#[cfg(feature = "wgpu")]
mod wgpu;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use build_script::{Builder, Error, Overrides, SettingValue};
pub use diagnostic::{Diagnostic, Severity};
pub use options::{Compiler, Language, Math, Optimize, Target};
pub use stage::Stage;

/// Builds the package's shaders with the settings of its manifest. Call it from `build.rs`.
///
/// If any shader is broken, it prints all errors and ends the build script. [`Builder::try_build`]
/// returns them instead.
pub fn build() {
    Builder::new().build();
}

/// What the macro, the reloader and the command are made of. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cache::{Cache, Usage};
    pub use crate::codegen::Form;
    pub use crate::files::remove_file;
    #[cfg(feature = "macro-call")]
    pub use crate::macro_call::MacroCall;
    pub use crate::pipeline::{Built, JobReport, Module, Origin, Parallelism, Session};
    pub use crate::plan::{Package, Plan, Profile, Selection};
    pub use crate::settings::{Entry, Settings, Value};
    pub use crate::source::Inputs;
    #[cfg(feature = "command")]
    pub use crate::vendor::{Change, Vendoring};

    /// An absolute form of `path` without needless `..`, which keeps its symlinks.
    pub fn absolute_path(path: &std::path::Path) -> std::path::PathBuf {
        crate::files::tidy(&crate::files::absolute(path))
    }

    #[cfg(feature = "watch")]
    pub mod reload {
        pub use crate::reload::{Embedded, Engine, Problem, Report, Waker};
    }

    #[cfg(feature = "watch")]
    pub mod watch {
        pub use crate::watch::{Client, Hints, Scope, Stopper, Update, Warmer, Watcher};
    }

    #[cfg(feature = "fuzzing")]
    pub mod fuzzing {
        pub use crate::fuzzing::{cache_entry, messages, source, spirv};
    }

    #[cfg(feature = "command")]
    pub mod report {
        pub use crate::report::{json, table};
    }
}

/// No lock here guards state that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
