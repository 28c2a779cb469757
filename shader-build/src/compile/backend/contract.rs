//! What the rest of the crate asks of a compiler, and the errors that all compilers share.

use std::collections::BTreeMap;

use crate::model::Diagnostic;
use crate::plan::Job;
use crate::settings::CompileOptions;
use crate::source::{Content, Includes, Inputs};

pub(crate) trait Backend: Send + Sync {
    /// What the job needs that this build of the crate lacks, and the Cargo feature that adds it.
    fn missing_feature(&self, _: &CompileOptions) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Names the exact compiler, for cache keys. It fails if the job cannot be compiled here.
    fn identity(&self, options: &CompileOptions, inputs: &mut Inputs)
    -> Result<String, Diagnostic>;

    /// Whether its front end is glslang's, which folds every constant and knows only part of HLSL.
    fn is_glslang(&self) -> bool;

    /// The arguments that make it fold every constant expression, if it does not do so anyway.
    fn folding_arguments(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a number without a suffix has no type until it meets a value that has one.
    fn has_untyped_literals(&self) -> bool {
        false
    }

    /// Pairs of an HLSL type that it lacks or reads otherwise than DXC, and the type to use instead.
    fn type_aliases(&self, options: &CompileOptions) -> &'static [(&'static str, &'static str)];

    /// The built-in symbols that the job needs, if this compiler keeps them between jobs.
    fn symbol_table(&self, _: &Job, _: &Content) -> Option<SymbolTable> {
        None
    }

    /// The text that the compiler's parser would see.
    fn preprocess(
        &self,
        invocation: &Invocation,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>>;

    fn compile(
        &self,
        invocation: &Invocation,
        includes: &mut Includes,
    ) -> Result<RawModule, Vec<Diagnostic>>;

    /// Kills the compiles that are under way, and starts no more.
    #[cfg(feature = "watch")]
    fn shut_down(&self);
}

/// What a compiler is asked for. Its shader is the first source of the `Includes` beside it.
pub(crate) struct Invocation<'a> {
    pub job: &'a Job,
    /// The job's own defines and those of its variant.
    pub defines: BTreeMap<String, String>,
    /// Whether `RawModule::preprocessed` is needed.
    pub wants_preprocessed: bool,
}

/// What a compiler made. Diagnostics name sources by their names.
pub(crate) struct RawModule {
    pub words: Vec<u32>,
    pub preprocessed: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Jobs with the same value share glslang's built-in symbols, which take far longer to make than a
/// shader takes to compile.
pub(crate) type SymbolTable = String;

pub(crate) const AFTER_A_CRASH: &str = "the file may well be valid: write what changed last in another way, or set another `compiler` for this file";

pub(crate) fn no_entry_point(job: &Job) -> Diagnostic {
    if job.is_section {
        return Diagnostic::error(format!(
            "there is no `main` after `#pragma stage {}`",
            job.listed_name()
        ));
    }
    Diagnostic::error(format!("there is no entry point `{}`", job.entry_name()))
        .with_help("name the function in a rule: `entry-points = { ps_main = \"fragment\" }`")
}

/// Whether a compiler read the code and failed on it, and did not run into a limit or fail to start.
pub(crate) fn is_about_the_code(error: &Diagnostic) -> bool {
    let said = error.message();
    error.is_error()
        && (error.line().is_some()
            || ["crashed on", "refused", "internal error"].iter().any(|it| said.contains(it)))
}

pub(crate) fn stopped() -> Diagnostic {
    Diagnostic::error("the compiler was stopped")
}

pub(crate) fn timed_out(compiler: &str, limit: std::time::Duration) -> Diagnostic {
    Diagnostic::error(format!("{compiler} did not finish this file within {} s", limit.as_secs()))
        .with_help("look for a macro that grows without bound, or raise `time-limit`")
}

/// Whether a compiler was ended for its time or its memory, as it would be again.
pub(crate) fn is_past_a_limit(error: &Diagnostic) -> bool {
    ["did not finish", "of memory"].iter().any(|it| error.message().contains(it))
}
