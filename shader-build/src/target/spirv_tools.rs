//! Legalises, optimises and validates a module with the bundled SPIRV-Tools.

use shader_worker::{Header, Request, Status, Tools};

use crate::compile::SymbolTable;
use crate::compile::backend::gaps;
use crate::compile::backend::glslang::hlsl::OTHER_COMPILERS;
use crate::compile::backend::glslang::{self, Pool};
use crate::model::{Choice, DebugInfo, Diagnostic, Optimize};
use crate::plan::Job;
use crate::spirv;
use crate::support::text::shorten;

/// The module to ship, if it is not `words`. `table` only keeps a job on the worker that it began on.
pub(crate) fn run(
    pool: &Pool,
    job: &Job,
    table: Option<&SymbolTable>,
    words: &[u32],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Vec<u32>>, Diagnostic> {
    let options = &job.options;
    let legalize = glslang::hlsl::needs_legalizing(options);
    let optimizes = options.optimize != Optimize::None;
    if !(legalize || optimizes || options.validate) {
        return Ok(None);
    }
    let request = Request::Tools(Tools {
        spirv: bytemuck::cast_slice(words).to_vec(),
        target: options.target.for_compiler().word().into(),
        legalize,
        optimize: options.optimize.word().into(),
        strip: optimizes && options.debug_info == DebugInfo::None,
    });
    let reply = pool.call(&request, table, job, &mut |_, _| Header::default())?;
    let cause = shorten(reply.log.trim());
    match reply.status {
        Status::Done => {
            Ok(Some(spirv::words_from_bytes(&reply.output)?).filter(|shipped| shipped != words))
        }
        Status::TooNew if !legalize => {
            let message = "the module is neither optimised nor validated: it uses a capability newer than the bundled SPIRV-Tools";
            warnings.push(Diagnostic::warning(message).with_note(cause));
            Ok(None)
        }
        _ if legalize => {
            let error = gaps::of_stage(job).unwrap_or_else(|| {
                Diagnostic::error("the bundled compiler cannot make valid SPIR-V of this file")
                    .with_note(gaps::WHERE_TO_GET)
                    .with_help(OTHER_COMPILERS)
            });
            Err(error.with_note(cause))
        }
        _ => {
            Err(Diagnostic::error(format!("the module is not valid for {}", options.target.word()))
                .with_note(cause))
        }
    }
}

#[cfg(all(test, feature = "hlsl"))]
mod tests {
    use super::*;
    use crate::Language;
    use crate::settings::CompileOptions;

    /// glslang's HLSL can ask for no such capability today, so no shader can show this.
    #[test]
    fn a_capability_that_is_too_new_is_an_error_where_legalising_is_needed() {
        const DESCRIPTOR_HEAP: u32 = 5128;
        let words = [
            vec![spirv_enums::MAGIC_NUMBER, 0x0001_0000, 0, 1, 0],
            spirv::encode(spirv::Op::Capability, &[DESCRIPTOR_HEAP]),
        ]
        .concat();
        let folder = tempfile::tempdir().unwrap();
        let pool = Pool::new(
            Some(folder.path().into()),
            shader_worker::Jobs { jobserver: None, count: 1 },
        );
        let run_as = |language, warnings: &mut Vec<Diagnostic>| {
            let options = CompileOptions { language, validate: true, ..CompileOptions::default() };
            let (variant, variant_words, explicit) = Default::default();
            let job = Job {
                is_section: false,
                entry: None,
                stage: None,
                variant,
                variant_words,
                options,
                is_shared: false,
                time_limit_seconds: 60,
                explicit,
            };
            run(&pool, &job, None, &words, warnings)
        };
        let mut warnings = Vec::new();
        assert_eq!(
            run_as(Language::Hlsl, &mut warnings).unwrap_err().help(),
            Some(OTHER_COMPILERS)
        );
        assert_eq!((run_as(Language::Glsl, &mut warnings), warnings.len()), (Ok(None), 1));
    }
}
