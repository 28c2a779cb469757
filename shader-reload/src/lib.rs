//! Hot reload for the shaders of `shader-build` and `shader-macros`: save a file, and see it in
//! the next frame.
//!
//! ```no_run
//! # mod shaders { pub const ALL: &[shader_runtime::Shader] = &[]; }
//! # let blur = shaders::ALL[0];
//! # fn make_pipeline(_: &[u32]) {}
//! let mut reloader = shader_reload::Reloader::new(shaders::ALL);
//! loop {
//!     if let Some(batch) = reloader.poll() {
//!         eprintln!("{batch}");
//!         if batch.reloaded([blur]) {
//!             make_pipeline(reloader.spirv(blur));
//!         }
//!     }
//!     // Draw a frame.
//! }
//! ```
//!
//! Each shader is compiled exactly as the build compiled it, in another process. An edit that does
//! not compile, or that no longer fits the program's Rust, is reported and withheld: see [`Event`].
//!
//! # Features
//! | Feature | What it adds |
//! | --- | --- |
//! | `watch` | The watching and compiling. |
//! | `glsl` (default), `hlsl`, `optimize`, `wgpu`, `spirv-cross`, `emit` | With `watch`, as for `shader-build`. Repeat those that the build uses. |
//!
//! Without `watch` the API is the same, the embedded SPIR-V is served, and the program holds no
//! watcher, compiler or source path. Tie it to a feature of your own, and leave that out to ship:
//!
//! ```toml
//! [features]
//! hot-reload = ["shader-reload/watch"]
//! ```
//!
//! On WebAssembly, `watch` adds only an [`Event::Notice`] that nothing is watched.

#![forbid(unsafe_code)]

mod batch;
mod diagnostic;
#[cfg_attr(all(feature = "watch", not(target_family = "wasm")), path = "source/watching.rs")]
#[cfg_attr(any(not(feature = "watch"), target_family = "wasm"), path = "source/embedded.rs")]
mod source;
mod translations;

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

pub use batch::{Batch, Event};
pub use diagnostic::Diagnostic;
use shader_runtime::Shader;

/// Whether the `watch` feature is on, and the target is not WebAssembly.
pub const WATCHING: bool = cfg!(all(feature = "watch", not(target_family = "wasm")));

/// Serves the current SPIR-V of some shaders. Dropping it ends its threads and compilers.
pub struct Reloader {
    source: source::Source,
    /// Gives it the same auto traits with and without `watch`, so that the same code builds.
    _auto_traits: PhantomData<Box<dyn Send + Sync>>,
}

/// Makes a [`Reloader`] with options.
#[derive(Default)]
#[must_use]
pub struct Builder {
    waker: Option<Box<dyn Fn() + Send>>,
    polling: Option<Duration>,
}

impl Reloader {
    /// Watches `shaders`, such as the generated `ALL`.
    ///
    /// It returns at once. Edits that were made since the build come as the first [`Batch`], and so
    /// does an [`Event::Notice`] if the sources are not on this machine.
    pub fn new(shaders: impl IntoIterator<Item: Borrow<Shader>>) -> Self {
        Self::builder().start(shaders)
    }

    /// Starts with the default options.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Takes in all that has happened since the last call. It never blocks, so call it each frame.
    ///
    /// The SPIR-V that is served changes only here, and for all the stages of a pipeline at once.
    pub fn poll(&mut self) -> Option<Batch> {
        let events = self.source.take();
        (!events.is_empty()).then_some(Batch { events })
    }

    /// The last good SPIR-V of `shader`. That is its embedded module until an edit is reloaded, and
    /// for ever if it was not given to this reloader.
    pub fn spirv(&self, shader: impl Borrow<Shader>) -> &[u32] {
        let shader = shader.borrow();
        self.source.reloaded(shader).unwrap_or(shader.spirv())
    }

    /// Each of `shaders`, such as a pipeline's `STAGES`, with its [SPIR-V](Self::spirv).
    pub fn code(
        &self,
        shaders: impl IntoIterator<Item: Borrow<Shader>>,
    ) -> impl Iterator<Item = (Shader, &[u32])> {
        shaders.into_iter().map(|shader| (*shader.borrow(), self.spirv(shader)))
    }
}

impl Builder {
    /// Calls `waker` whenever [`Reloader::poll`] may have something new, for an event loop that
    /// sleeps.
    ///
    /// It runs on the reloader's thread, for which dropping the reloader waits. So it should only
    /// send a message, and take no lock that is held while the reloader is dropped.
    pub fn waker(mut self, waker: impl Fn() + Send + 'static) -> Self {
        self.waker = Some(Box::new(waker));
        self
    }

    /// Reads the sources every `interval`, for network, WSL and container mounts that deliver no
    /// file events.
    ///
    /// The environment variable `SHADER_WATCH_POLL_MS` does the same and wins; `0` there means events.
    pub fn polling(mut self, interval: Duration) -> Self {
        self.polling = Some(interval);
        self
    }

    /// As [`Reloader::new`].
    pub fn start(self, shaders: impl IntoIterator<Item: Borrow<Shader>>) -> Reloader {
        let shaders = shaders.into_iter().map(|shader| *shader.borrow());
        let source = source::Source::start(shaders, self.polling, self.waker);
        Reloader { source, _auto_traits: PhantomData }
    }
}

impl fmt::Debug for Reloader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reloader").field("watching", &WATCHING).finish_non_exhaustive()
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("polling", &self.polling).finish_non_exhaustive()
    }
}

// Engines keep such things in resources that any thread may reach.
const _: () = {
    const fn is_shareable<T: Send + Sync + Unpin>() {}
    is_shareable::<Reloader>();
    is_shareable::<Batch>();
};
