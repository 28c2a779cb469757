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
//! | To | Use |
//! | --- | --- |
//! | have a pipeline made again | [`Reloadable`] |
//! | allow all that the device has | [`Reloader::set_device`] |
//! | take any edit, with its reflection | [`Builder::reflecting`] |
//! | compile with other defines | [`Reloader::compile`] |
//! | reload in a browser or on a phone | [`Builder::connect`] |
//!
//! # Features
//! | Feature | What it adds |
//! | --- | --- |
//! | `watch` | The watching and compiling. |
//! | `remote` | The same events from `cargo shader watch --serve`, with no compiler inside. |
//! | `glsl` (default), `hlsl`, `optimize`, `wgpu`, `spirv-cross`, `emit` | With `watch`, as for `shader-build`. Repeat those that the build uses. |
//!
//! Without either the API is the same, the embedded SPIR-V is served, and the program holds no
//! watcher, compiler, socket or source path. Tie it to a feature of your own, and leave that out to ship:
//!
//! ```toml
//! [features]
//! hot-reload = ["shader-reload/watch"]
//! ```
//!
//! On WebAssembly, `watch` alone adds only an [`Event::Notice`] that nothing is watched.

#![forbid(unsafe_code)]

mod batch;
mod code;
mod diagnostic;
#[cfg(not(any(feature = "remote", all(feature = "watch", not(target_family = "wasm")))))]
mod embedded;
#[cfg(any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))))]
mod live;
#[cfg(any(feature = "wire", all(feature = "watch", not(target_family = "wasm"))))]
mod names;
pub mod reflection;
mod reloadable;
mod translations;
mod variant;

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

pub use batch::{Batch, Event};
pub use diagnostic::Diagnostic;
#[cfg(not(any(feature = "remote", all(feature = "watch", not(target_family = "wasm")))))]
use embedded::Source;
#[cfg(any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))))]
use live::Source;
/// What `cargo shader watch --serve` is made of. It may change in any release.
#[cfg(all(feature = "serve", not(target_family = "wasm")))]
#[doc(hidden)]
pub use live::serve as __serve;
use reflection::Reflection;
pub use reloadable::Reloadable;
use shader_runtime::{EnabledFeatures, Layout, Shader};
pub use variant::{Module, Variant, VariantId};

/// Whether this build reloads: with `remote`, or with `watch` anywhere but on WebAssembly.
pub const WATCHING: bool =
    cfg!(any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))));

/// Serves the current SPIR-V of some shaders. Dropping it ends its threads and compilers.
pub struct Reloader {
    source: Source,
    /// Gives it the same auto traits with and without `watch`, so that the same code builds.
    _auto_traits: PhantomData<Box<dyn Send + Sync>>,
}

/// Makes a [`Reloader`] with options.
#[derive(Default)]
#[must_use]
pub struct Builder {
    waker: Option<Box<dyn Fn() + Send>>,
    polling: Option<Duration>,
    reflects: bool,
    server: Option<String>,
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

    /// Says what the device has turned on, so that edits may use all of that. Without this, an edit
    /// may need only what its shader did at the build, and what is core in its `target`.
    ///
    /// It takes a reference to ash's `DeviceFeatures`, or to a device of wgpu or vulkano. An edit
    /// that was refused is judged again in the next [`poll`](Self::poll).
    pub fn set_device(&mut self, device: impl Into<EnabledFeatures>) {
        self.source.set_device(device);
    }

    /// Says that `shaders` run with `layout` in place of the generated one. An edit may then use
    /// another stage's binding or push constants wherever `layout` shows those to its stage.
    ///
    /// If a shader runs with several layouts, add each.
    pub fn add_layout<'a>(
        &mut self,
        shaders: impl IntoIterator<Item: Borrow<Shader>>,
        layout: impl Into<Layout<'a>>,
    ) {
        self.source.add_layout(shaders.into_iter().map(|shader| *shader.borrow()), layout.into());
    }

    /// The interface of the current [SPIR-V](Self::spirv) of `shader`, once an [`Event::Reflected`]
    /// has named it.
    pub fn reflection(&self, shader: impl Borrow<Shader>) -> Option<&Reflection> {
        self.source.reflection(shader.borrow())
    }
}

impl Builder {
    /// Calls `waker` whenever [`Reloader::poll`] may have something new, for an event loop that
    /// sleeps.
    ///
    /// It runs on the reloader's thread, for which dropping the reloader may wait. So it should only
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

    /// Reloads every edit that compiles, and tells of new and removed files.
    ///
    /// After an edit, the generated structs, layouts and requirements of these shaders may no longer
    /// describe them: go by [`Reloader::reflection`]. Give the shaders whose generated Rust you use
    /// to another reloader.
    pub fn reflecting(mut self) -> Self {
        self.reflects = true;
        self
    }

    /// Takes reloads from `cargo shader watch --serve` at `address`, like `192.168.1.5:8741` or
    /// `ws://desk:8741/?token=SECRET`. It needs the `remote` feature.
    ///
    /// The environment variable `SHADER_RELOAD_SERVER`, at run time or at the build, does the same and
    /// wins. Without either, a build that has `watch` watches, and any other tries `127.0.0.1:8741`.
    pub fn connect(mut self, address: impl Into<String>) -> Self {
        self.server = Some(address.into());
        self
    }

    /// As [`Reloader::new`].
    pub fn start(self, shaders: impl IntoIterator<Item: Borrow<Shader>>) -> Reloader {
        let shaders = shaders.into_iter().map(|shader| *shader.borrow());
        Reloader { source: Source::start(shaders, self), _auto_traits: PhantomData }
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
