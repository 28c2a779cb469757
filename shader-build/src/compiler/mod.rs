//! From the sources of one job to its finished SPIR-V: compile, bind, reflect, check, optimise.

mod bundled;
pub(crate) mod conditions;
mod debug_source;
mod defines;
pub(crate) mod expand;
mod glslang_hlsl;
pub(crate) mod glslang_log;
mod hlsl_offsets;
mod hlsl_types;
pub(crate) mod installed;
mod pool;
mod tools;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::bind::{self, Automatic};
use crate::model::Reflection;
use crate::options::CompileOptions;
use crate::plan::Job;
use crate::source::{Includes, Inputs, scan};
use crate::{Compiler, Diagnostic, Language, Optimize, Target, reflect, spirv};

/// What a compiler is asked for. Its shader is the first source of the `Includes` beside it.
pub(crate) struct Invocation<'a> {
    /// It has a stage.
    pub job: &'a Job,
    /// The job's own defines and those of its variant.
    pub defines: BTreeMap<String, String>,
    /// Whether `Raw::preprocessed` is needed.
    pub wants_preprocessed: bool,
}

/// What a compiler made. Diagnostics name sources by their names.
pub(crate) struct Raw {
    pub words: Vec<u32>,
    pub preprocessed: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// The result of a job.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    /// The module with all that its source declares.
    pub reflected: Vec<u32>,
    /// The legalised or optimised module, if that differs.
    pub shipped: Option<Vec<u32>>,
    pub reflection: Reflection,
    pub automatic: Automatic,
    pub warnings: Vec<Diagnostic>,
}

/// Jobs with the same value share glslang's built-in symbols, which take far longer to make than a
/// shader takes to compile.
pub(crate) type SymbolTable = String;

/// The compilers, kept warm.
pub(crate) struct Compilers {
    pool: pool::Pool,
    installed: installed::Installed,
    /// The crate whose features the user would have to change.
    front_end: &'static str,
}

impl Compilers {
    pub fn new(workers_folder: Option<PathBuf>, front_end: &'static str) -> Self {
        Self {
            pool: pool::Pool::new(workers_folder),
            installed: installed::Installed::default(),
            front_end,
        }
    }

    /// Names the exact compiler of a job, for its cache key.
    ///
    /// It fails if the job cannot be compiled here, so that a warm cache hides no missing feature.
    pub fn identity(
        &self,
        options: &CompileOptions,
        inputs: &mut Inputs,
    ) -> Result<String, Diagnostic> {
        let is_bundled =
            |language| options.compiler == Compiler::Bundled && options.language == language;
        let needs = [
            (
                is_bundled(Language::Glsl),
                cfg!(any(feature = "glsl", feature = "hlsl")),
                "glsl",
                "GLSL",
            ),
            (is_bundled(Language::Hlsl), cfg!(feature = "hlsl"), "hlsl", "HLSL"),
            (options.optimize != Optimize::None, tools::AVAILABLE, "optimize", "`optimize`"),
            (options.validate, tools::AVAILABLE, "optimize", "`validate`"),
            (options.target == Target::Wgpu, cfg!(feature = "wgpu"), "wgpu", "`target = \"wgpu\"`"),
        ];
        if let Some((_, _, feature, what)) =
            needs.into_iter().find(|(needed, available, ..)| *needed && !available)
        {
            return Err(self.missing_feature(feature, what));
        }
        let mut identity = shader_worker::IDENTITY.to_owned();
        if options.compiler != Compiler::Bundled {
            identity += &self.installed.identity(options, inputs)?;
        }
        Ok(identity)
    }

    fn missing_feature(&self, feature: &str, what: &str) -> Diagnostic {
        let name = self.front_end;
        let line = format!("{name} = {{ ..., features = [\"{feature}\"] }}");
        Diagnostic::error(format!("{what} needs the `{feature}` feature of {name}")).with_help(
            match name {
                "cargo-shader" => format!("install it again with `--features {feature}`"),
                "shader-build" => format!("under [build-dependencies], write: {line}"),
                _ => format!("under [dependencies], write: {line}"),
            },
        )
    }

    /// The symbols that a job needs, if it runs in a worker.
    pub fn symbol_table(job: &Job, text: &str) -> Option<SymbolTable> {
        let version = match (job.options.compiler, job.options.language) {
            (Compiler::Bundled, Language::Glsl) => scan::version(text).unwrap_or_default(),
            (Compiler::Bundled, Language::Hlsl) => "hlsl",
            _ => return None,
        };
        let number: String = version.chars().take_while(char::is_ascii_alphanumeric).collect();
        Some(format!(
            "{number} {} {:?} {}",
            version.contains("es"),
            job.options.target,
            job.options.relaxed
        ))
    }

    /// Runs a job. Its diagnostics are located, and name sources by their names.
    pub fn run(&self, job: &Job, includes: &mut Includes) -> Result<Compiled, Vec<Diagnostic>> {
        // Before glslang, whose error for such a stage would not name the cause.
        #[cfg(feature = "wgpu")]
        if let (Target::Wgpu, Some(stage)) = (job.options.target, job.stage) {
            crate::wgpu::check_stage(stage).map_err(|error| includes.locate(error))?;
        }
        let result = self.compile(job, includes).and_then(|raw| self.finish(raw, job, includes));
        let locate = |diagnostics: Vec<Diagnostic>| {
            diagnostics.into_iter().map(|diagnostic| includes.locate(diagnostic)).collect()
        };
        result
            .map_err(locate)
            .map(|compiled| Compiled { warnings: locate(compiled.warnings), ..compiled })
    }

    /// The compiler's own output.
    pub fn compile(&self, job: &Job, includes: &mut Includes) -> Result<Raw, Vec<Diagnostic>> {
        if job.options.language == Language::Spirv {
            let words = spirv::words_from_bytes(&includes.sources[0].content.binary)?;
            return Ok(Raw { words, preprocessed: None, warnings: Vec::new() });
        }
        self.pool.check_running()?;
        let defines = defines::of(job, includes)?;
        let invocation =
            Invocation { job, defines, wants_preprocessed: bind::needs_source(&job.options) };
        let raw = match job.options.compiler {
            Compiler::Bundled => bundled::compile(&self.pool, &invocation, includes),
            _ => self.installed.compile(&invocation, includes),
        }?;
        match (job.options.language, job.options.compiler) {
            (Language::Hlsl, Compiler::Bundled | Compiler::Glslc) => glslang_hlsl::review(raw),
            _ => Ok(raw),
        }
    }

    /// The text that the compiler's parser would see.
    pub fn preprocess(
        &self,
        job: &Job,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>> {
        let invocation =
            Invocation { job, defines: defines::of(job, includes)?, wants_preprocessed: true };
        match job.options.compiler {
            Compiler::Bundled => bundled::preprocess(&self.pool, &invocation, includes),
            _ => self.installed.preprocess(&invocation, includes),
        }
    }

    fn finish(
        &self,
        raw: Raw,
        job: &Job,
        includes: &Includes,
    ) -> Result<Compiled, Vec<Diagnostic>> {
        let Raw { mut words, preprocessed, mut warnings } = raw;
        let automatic = bind::assign(&mut words, preprocessed.as_deref(), &job.options)?;
        #[cfg(feature = "wgpu")]
        if job.options.target == Target::Wgpu {
            words = crate::wgpu::prepare(&words)?;
        }
        let reflection =
            reflect::reflect(&words).map_err(|error| bundled::with_doubt(error, job))?;
        warnings.extend(bind::check(&reflection, &job.options));
        if warnings.iter().any(Diagnostic::is_error) {
            return Err(warnings);
        }
        let table = Self::symbol_table(job, &includes.sources[0].content.text);
        let shipped = tools::run(&self.pool, job, table.as_ref(), &words, &mut warnings)?;
        #[cfg(feature = "wgpu")]
        let shipped = match job.options.target {
            Target::Wgpu => {
                Some(crate::wgpu::finish(&words, shipped, &job.options, &mut warnings)?)
            }
            _ => shipped,
        };
        Ok(Compiled { reflected: words, shipped, reflection, automatic, warnings })
    }

    /// Whether an idle worker has made `table`.
    #[cfg(feature = "watch")]
    pub fn is_warm(&self, table: &SymbolTable) -> bool {
        self.pool.is_warm(table)
    }

    /// Kills all compilers, busy or not, and starts no more. Calls that are under way fail at once.
    #[cfg(feature = "watch")]
    pub fn shut_down(&self) {
        self.pool.shut_down();
        self.installed.shut_down();
    }
}

fn no_entry_point(job: &Job) -> Diagnostic {
    Diagnostic::error(format!("there is no entry point `{}`", job.entry_name()))
        .with_help("name the function in a rule: `entry-points = { ps_main = \"fragment\" }`")
}

fn stopped() -> Diagnostic {
    Diagnostic::error("the compiler was stopped")
}

fn timed_out(compiler: &str, limit: std::time::Duration) -> Diagnostic {
    Diagnostic::error(format!("{compiler} did not finish this file within {} s", limit.as_secs()))
        .with_help("look for a macro that grows without bound, or raise `time-limit`")
}
