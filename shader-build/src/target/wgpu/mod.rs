//! `target = "wgpu"`: rewrites a module into the SPIR-V that naga reads, and checks that it does.
//!
//! What changes the interface happens before reflection, in [`prepare`]. What only naga needs to
//! see happens after optimisation, in [`finish`].

mod calls;
mod constants;
mod corrections;
mod findings;
mod groups;
mod handles;
mod printf;
mod refusals;
mod resources;
mod samplers;
mod stages;
#[cfg(feature = "wgsl")]
mod text;
mod tidy;
mod validate;
mod versions;

use shader_worker::{Finding, WGSL};

use super::contract::Consumer;
use super::layouts::{self, Packing};
use super::varyings;
use crate::compile::backend::glslang::{self, Pool};
use crate::model::{CompiledModule, Diagnostic, Stage, Target};
use crate::plan::Job;
use crate::spirv::copies;
use crate::spirv::editor::Editor;
use crate::spirv::link::StageModule;
pub(super) use groups::check_groups;
#[cfg(feature = "wgsl")]
pub(super) use text::{check_text, for_browsers, marked};

pub(super) struct Wgpu;

impl Consumer for Wgpu {
    fn check_stage(&self, stage: Stage) -> Result<(), Diagnostic> {
        stages::check_stage(stage)
    }

    fn prepare(&self, words: Vec<u32>) -> Result<Vec<u32>, Vec<Diagnostic>> {
        prepare(&words)
    }

    fn finish(
        &self,
        module: &mut CompiledModule,
        pool: &Pool,
        job: &Job,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Vec<Diagnostic>> {
        module.shipped = Some(finish(module, pool, job, warnings)?);
        Ok(())
    }

    fn check_varyings(&self, producer: &StageModule, consumer: &StageModule) -> Vec<Diagnostic> {
        stages::check_varyings(producer, consumer)
    }
}

/// Splits combined image samplers, and mends whatever else naga needlessly refuses.
fn prepare(words: &[u32]) -> Result<Vec<u32>, Vec<Diagnostic>> {
    refusals::of_features(words)?;
    validate::guarded(|| {
        let mut module = Editor::parse(&copies::spell_out_all(words)?, refusals::of_opcode)?;
        refusals::of_declarations(&module)?;
        tidy::strip_lines(&mut module);
        versions::lower(&mut module);
        printf::split_vectors(&mut module);
        tidy::state_access(&mut module);
        constants::lower(&mut module)?;
        calls::inline_handles(&mut module)?;
        samplers::split(&mut module)?;
        Ok(module.into_words()?)
    })
}

/// The module to ship, once naga has accepted it. What a listed back end cannot run is an error.
fn finish(
    module: &CompiledModule,
    pool: &Pool,
    job: &Job,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u32>, Vec<Diagnostic>> {
    let mut backends = findings::checked_backends(job);
    let mut found = resources::check(&module.reflection, &backends);
    found.extend(lost_writes(module, &backends)?);
    // naga would only say the same in other words.
    backends.retain(|backend| found.iter().all(|finding| finding.backend != *backend));
    let (web, native): (Vec<_>, _) =
        backends.into_iter().partition(|it| resources::WEB.contains(it));
    let check = |words: &[u32]| -> NagaOutcome {
        let words = last_rewrites(words)?;
        let mut findings = validate::with_naga(pool, job, &words, &native)?.findings;
        if !web.is_empty() {
            findings.extend(validate::with_naga(pool, job, &for_wgsl(&words)?, &web)?.findings);
        }
        Ok((words, findings))
    };
    let (words, findings) = match module.shipped.as_deref().map(check) {
        None => check(&module.reflected)?,
        Some(Ok((words, findings))) if findings.is_empty() => (words, findings),
        // The unoptimised module cannot stand in, since it has not been legalised.
        Some(optimized) if glslang::hlsl::needs_legalizing(&job.options) => optimized?,
        Some(optimized) => better_of(optimized, check(&module.reflected), job, warnings)?,
    };
    found.extend(findings);
    let found = findings::diagnostics(&found, job);
    if found.iter().any(Diagnostic::is_error) {
        return Err(found);
    }
    warnings.extend(found);
    Ok(words)
}

/// What naga writes for Direct3D without a word, and to no effect.
fn lost_writes(module: &CompiledModule, backends: &[&str]) -> Result<Vec<Finding>, Diagnostic> {
    let is_compute = module.reflection.entry_points.iter().any(|it| it.stage == Stage::Compute);
    if !is_compute || !backends.contains(&"dx12") {
        return Ok(Vec::new());
    }
    let code = Editor::parse(&module.reflected, refusals::of_opcode)?;
    let Some(name) = corrections::lost_in_shared(&code) else { return Ok(Vec::new()) };
    let what = format!("writing a matrix of two rows in a `shared` struct: `{name}`");
    let fix = "assign the whole struct, or give the matrix a `shared` variable of its own";
    Ok(findings::lacks(backends, &["dx12"], (&what, &name), fix))
}

/// A module that naga has read, and what some back ends lack for it.
type NagaOutcome = Result<(Vec<u32>, Vec<Finding>), Vec<Diagnostic>>;

/// For an `optimized` module with a fault. If the source is to blame, `plain` has the names to say where.
fn better_of(
    optimized: NagaOutcome,
    plain: NagaOutcome,
    job: &Job,
    warnings: &mut Vec<Diagnostic>,
) -> NagaOutcome {
    let (errors, plain) = match (optimized, plain) {
        (Ok(optimized), Err(_)) => return Ok(optimized),
        (Ok((words, _)), Ok((_, findings))) if !findings.is_empty() => {
            return Ok((words, findings));
        }
        (Ok((_, findings)), Ok(plain)) => (findings::errors(&findings, job), plain),
        (Err(errors), plain) => (errors, plain?),
    };
    let warning = Diagnostic::warning("the module is not optimised: wgpu would refuse the result");
    warnings.push(errors.iter().map(Diagnostic::message).fold(warning, Diagnostic::with_note));
    Ok(plain)
}

/// The WGSL of a linked module for any target, and the name in it of each of its entry points.
///
/// Combined image samplers are split as for wgpu, and push constants are a uniform buffer at
/// binding 0 of group [`shader_worker::PUSH_GROUP`].
pub(crate) fn wgsl(
    pool: &Pool,
    job: &Job,
    module: &StageModule,
) -> Result<(String, Vec<String>), Vec<Diagnostic>> {
    let words = match module.target {
        Target::Wgpu => module.words.clone(),
        _ => last_rewrites(&prepare(&module.words)?)?,
    };
    let mut found = resources::check(&module.reflection, &[WGSL]);
    if found.is_empty() {
        let report = validate::with_naga(pool, job, &for_wgsl(&words)?, &[WGSL])?;
        if report.findings.is_empty() {
            return Ok((report.wgsl, report.entry_points));
        }
        found = report.findings;
    }
    Err(findings::errors(&found, job))
}

/// Pads push constants as the uniform block that they become, and all such blocks as WebGL2 needs.
fn for_wgsl(words: &[u32]) -> Result<Vec<u32>, Vec<Diagnostic>> {
    validate::guarded(|| {
        let mut module = Editor::parse(words, refusals::of_opcode)?;
        layouts::rewrite(&mut module, Packing::WholeRegisters)?;
        Ok(module.into_words()?)
    })
}

fn last_rewrites(words: &[u32]) -> Result<Vec<u32>, Vec<Diagnostic>> {
    validate::guarded(|| {
        let mut module = Editor::parse(words, refusals::of_opcode)?;
        corrections::apply(&mut module)?;
        layouts::rewrite(&mut module, Packing::Natural)?;
        varyings::flatten(&mut module)?;
        varyings::state_flat(&mut module);
        tidy::mark(&mut module);
        Ok(module.into_words()?)
    })
}
