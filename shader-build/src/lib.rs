//! Compiles GLSL, HLSL and WGSL from a build script into SPIR-V and exact Rust types.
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
//! | `wgpu` | `target = "wgpu"`, and WGSL in `emit`. |
//! | `wgsl` | WGSL as a source, and all that `wgpu` adds. |
//! | `wesl` | The same, with WESL's imports and conditions. |
//! | `spirv-cross` | MSL, HLSL and GLSL in `emit`. |
//! | `emit` | The same with `compiler = "shared"`. |
//! | `watch` | File watching, for `shader-reload`. |
//!
//! With none of them the project builds no C++. `compiler = "shared"` then takes the first three
//! from a store that is built once for each machine, and installed compilers, `.spv` files and
//! vendored results still work.

// Each of these imports only from those before it, which `tests/layout.rs` checks.
mod support;

mod model;

mod spirv;

mod settings;

mod source;

mod plan;

mod compile;

mod target;

mod codegen;

mod store;

mod driver;

#[cfg(any(test, feature = "watch", feature = "fuzzing"))]
mod live;

mod entry;

pub use entry::build_script::{Builder, Error, Overrides, SettingValue};
pub use model::{
    Compiler, Diagnostic, Emit, Language, Math, Optimize, Severity, Stage, Target, WgpuBackend,
};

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
    pub use crate::codegen::Form;
    pub use crate::driver::{
        Built, Effects, JobReport, Origin, OutputModule, OutputTranslation, Parallelism, Session,
    };
    #[cfg(feature = "command")]
    pub use crate::driver::{Change, Vendoring};
    #[cfg(feature = "macro-call")]
    pub use crate::entry::macro_call::MacroCall;
    #[cfg(feature = "command")]
    pub use crate::plan::Shard;
    pub use crate::plan::{Package, Plan, Profile, Selection};
    pub use crate::settings::{Entry, Reach, Settings, Value};
    pub use crate::source::Inputs;
    #[cfg(feature = "command")]
    pub use crate::spirv::{bind::check as check_numbers, reflect::reflect, words_from_bytes};
    #[cfg(feature = "command")]
    pub use crate::store::team::{LARGEST_TEAM_ENTRY, Remote, TeamCache};
    pub use crate::store::{Cache, CacheUsage};
    pub use crate::support::files::remove_file;
    pub use shader_worker::{Event as ToolchainEvent, Installed, Part};

    /// An absolute form of `path` without needless `..`, which keeps its symlinks.
    pub fn absolute_path(path: &std::path::Path) -> std::path::PathBuf {
        crate::support::files::tidy(&crate::support::files::absolute(path))
    }

    #[cfg(feature = "watch")]
    pub mod reload {
        pub use crate::live::compat::changes;
        pub use crate::live::reload::{
            Accepted, Embedded, EmbeddedGroup, Engine, EngineOptions, GroupMail, HiddenUse, Host,
            Mail, Problem, ProgramNeeds, Reloaded, Request, RequestedSource, UnknownFiles, Waker,
        };
        pub use crate::model::{FilledSlot, SlotKind, Supplied, Translation};
    }

    #[cfg(feature = "watch")]
    pub mod watch {
        pub use crate::live::watch::{
            Client, Hints, Stopper, Update, Warmer, WatchScope, Watcher, member_inputs,
        };
    }

    #[cfg(all(feature = "command", feature = "watch"))]
    pub mod editor {
        pub use crate::live::editor::{Analysis, Buffers};
    }

    #[cfg(feature = "fuzzing")]
    pub mod fuzzing {
        pub use crate::entry::fuzzing::{
            cache_entry, declarations, lexer, messages, source, spirv,
        };
    }

    /// What `Session::reflect` returns.
    #[cfg(any(feature = "command", feature = "watch"))]
    pub mod model {
        pub use crate::model::*;
    }
}
