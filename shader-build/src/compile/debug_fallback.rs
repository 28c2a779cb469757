//! Builds a shader with lines alone, and says so, where `debug-info = "full"` cannot be had.

use super::backend::contract::is_past_a_limit;
use crate::model::{Compiler, DebugInfo, Diagnostic, Language, Target};
use crate::plan::Job;
use crate::settings::CompileOptions;
use crate::source::Includes;

/// A result with its warnings, or the errors.
type Attempt<T> = Result<(T, Vec<Diagnostic>), Vec<Diagnostic>>;

/// Runs `compile` on `job`, or on its twin with `debug-info = true`.
pub(crate) fn run<T>(
    job: &Job,
    includes: &mut Includes,
    compile: impl Fn(&Job, &mut Includes) -> Attempt<T>,
) -> Attempt<T> {
    if job.options.debug_info != DebugInfo::Full || job.options.language == Language::Spirv {
        return compile(job, includes);
    }
    let warning = |why| {
        Diagnostic::warning(format!("`debug-info = \"full\"` counts as `true` here: {why}"))
            .with_help("set `debug-info = true` in a rule for this file")
    };
    let warning = match obstacle(&job.options) {
        Some(why) => warning(why),
        None => match compile(job, includes) {
            // Compilers and SPIRV-Tools have faults that only their debug information meets.
            Err(errors) if !errors.iter().any(is_past_a_limit) => {
                *includes = includes.restart();
                let first = errors.into_iter().find(Diagnostic::is_error);
                let causes =
                    first.into_iter().flat_map(|it| [vec![it.message().into()], it.0.notes]);
                causes.flatten().fold(warning("this shader fails with it"), Diagnostic::with_note)
            }
            result => return result,
        },
    };
    let options = CompileOptions { debug_info: DebugInfo::Lines, ..job.options.clone() };
    let (result, mut warnings) = compile(&Job { options, ..job.clone() }, includes)?;
    warnings.push(warning);
    Ok((result, warnings))
}

fn obstacle(options: &CompileOptions) -> Option<&'static str> {
    match (options.target, options.compiler) {
        (Target::Wgpu, _) => Some("wgpu reads no scopes or variables"),
        _ if options.language == Language::Wgsl => Some("naga writes no scopes or variables"),
        (Target::OpenGl4_5, _) => Some("OpenGL takes no non-semantic instructions"),
        (_, Compiler::Glslc) => Some("glslc has no option for it"),
        _ => None,
    }
}
