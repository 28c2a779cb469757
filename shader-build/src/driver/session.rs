//! What outlives one build.

use shader_worker::{Event, Toolchain};

use super::Parallelism;
use crate::compile::backend::glslang::Pool;
use crate::compile::{Compilers, wgsl};
use crate::model::{Diagnostic, Language};
use crate::plan::{Job, Plan};
use crate::source::{Content, Inputs, Libraries};
use crate::store::{Cache, Store};
use crate::target;

/// Is called as each compile ends, with the number that have ended, their total, and its name.
pub type Progress<'a> = &'a (dyn Fn(usize, usize, &str) + Sync);

/// The cache, warm workers and what is known of installed tools.
pub struct Session {
    pub(crate) cache: Cache,
    pub(crate) compilers: Compilers,
    pub(crate) libraries: Libraries,
    pub(super) parallelism: Parallelism,
    #[cfg(feature = "command")]
    pub(super) team: Option<crate::store::team::TeamCache>,
    front_end: &'static str,
}

impl Session {
    /// `front_end` is the crate that the user depends on, for errors about its features.
    pub fn new(front_end: &'static str, cache: Cache, parallelism: Parallelism) -> Self {
        let compilers = Compilers::new(&|| Pool::new(cache.workers_folder(), parallelism.jobs()));
        Self {
            cache,
            compilers,
            libraries: Libraries::default(),
            parallelism,
            #[cfg(feature = "command")]
            team: None,
            front_end,
        }
    }

    /// Lets Cargo resolve and download dependencies, to find the libraries among them.
    pub fn resolving_dependencies(mut self) -> Self {
        self.libraries.resolves = true;
        self
    }

    /// Tells `listener`, in place of standard error, of each wait for a shared compiler.
    pub fn telling(mut self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let toolchain = Toolchain::from_env(self.parallelism.jobs(), Box::new(listener));
        self.compilers.bundled.pool.toolchain = toolchain;
        self
    }

    /// Fails a shader whose shared compiler is not built yet, and builds that in the background.
    pub fn without_waiting(mut self) -> Self {
        let pool = &mut self.compilers.bundled.pool;
        pool.toolchain =
            Toolchain::from_env(self.parallelism.jobs(), Box::new(drop)).without_waiting();
        self
    }

    /// Takes from the shared store every compiler that is not built in, whatever the settings say.
    pub fn sharing_compilers(mut self) -> Self {
        self.compilers.shares_all = true;
        self
    }

    /// The store of shared compilers.
    #[cfg(feature = "command")]
    pub fn toolchain(&self) -> &Toolchain {
        &self.compilers.bundled.pool.toolchain
    }

    /// Puts a part into the store, unless it is there, and gives its program.
    #[cfg(feature = "command")]
    pub fn install(&self, part: shader_worker::Part) -> Result<std::path::PathBuf, Diagnostic> {
        let installed = self.toolchain().install(part);
        installed
            .map_err(|it| crate::compile::backend::glslang::start_errors::cannot_install(part, it))
    }

    pub(super) fn store(&self) -> &dyn Store {
        &self.cache
    }

    /// Why libraries that the shaders of `plan` looked for may be missing.
    pub(super) fn library_failures(&self, plan: &Plan) -> Vec<Diagnostic> {
        plan.coverage.iter().flat_map(|it| self.libraries.failures(&it.root)).collect()
    }

    /// Names the exact compiler of a job. It fails if the job cannot be compiled here, so that a warm
    /// cache hides no missing feature.
    pub(super) fn compiler_identity(
        &self,
        job: &Job,
        shader: &Content,
        inputs: &mut Inputs,
    ) -> Result<String, Diagnostic> {
        let of_target = target::missing_feature(&job.options, self.compilers.shares(job));
        let lacks_wesl = job.options.language == Language::Wgsl && wgsl::lacks_wesl(shader);
        let of_text = lacks_wesl.then_some(("WGSL with imports or `@if`", "wesl"));
        match of_text.or(self.compilers.missing_feature(job)).or(of_target) {
            Some((what, feature)) => Err(self.lacks_feature(what, feature)),
            None => self.compilers.backend(&job.options).identity(&job.options, inputs),
        }
    }

    /// The error that `what` needs a Cargo feature that is off.
    pub(super) fn lacks_feature(&self, what: &str, feature: &str) -> Diagnostic {
        let name = self.front_end;
        let line = format!("{name} = {{ ..., features = [\"{feature}\"] }}");
        let help = match name {
            "cargo-shader" => format!("install it again with `--features {feature}`"),
            "shader-build" => format!("under [build-dependencies], write: {line}"),
            _ => format!("under [dependencies], write: {line}"),
        };
        let error = Diagnostic::error(format!("{what} needs the `{feature}` feature of {name}"));
        let note = "`compiler = \"shared\"` under [package.metadata.shaders] needs no such feature, and builds the C++ once for each machine";
        match feature {
            "glsl" | "hlsl" | "optimize" => error.with_note(note).with_help(help),
            _ => error.with_help(help),
        }
    }
}
