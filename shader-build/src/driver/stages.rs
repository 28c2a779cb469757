//! The order of the stages: for a whole build, and for one job.
//!
//! Three things are cached: each job's SPIR-V, each translation, and all that a group ships with its
//! Rust. The key of a group follows from the keys of its jobs, so a warm build reads one entry for
//! each group and parses nothing.

use super::messages::without_repeats;
use super::session::Progress;
use super::shared_sets::SetHeaders;
use super::state::CompiledGroup;
use super::{Built, Session, compile, generate, history, link, look_up, translate};
use crate::codegen::Form;
use crate::compile::backend::{gaps, glslang};
use crate::compile::{
    Compilers, RawModule, constants, debug_fallback, header_probe, language, open_arrays, typos,
};
use crate::model::{
    AutomaticNumbers, Compiled, CompiledModule, Diagnostic, JobOutput, Language, Reflection, Target,
};
use crate::plan::{Job, Package, Plan, Profile, Selection, UnitKind};
use crate::source::{Includes, lexer};
use crate::spirv::{bind, copies, lookups, reflect};
use crate::target::{self, spirv_tools};

impl Session {
    /// Decides what there is to build. Errors are kept for the build to report.
    pub fn plan(&self, package: &Package, selection: &Selection, profile: Profile) -> Plan {
        let mut plan = Plan::default();
        self.add_to_plan(&mut plan, package, selection, profile);
        plan
    }

    /// Plans more shaders, which are built together with those of `plan`.
    pub fn add_to_plan(
        &self,
        plan: &mut Plan,
        package: &Package,
        selection: &Selection,
        profile: Profile,
    ) {
        plan.add(package, selection, profile, self);
    }

    /// Builds all that can be built, and gathers the errors of the rest.
    pub fn build(&self, plan: &Plan, form: Form, progress: Progress) -> Built {
        let looked_up = look_up::groups(self, plan);
        let (cached, missing) = generate::take_cached(self, looked_up, form);
        let compiled = compile::groups(self, missing, run_job, progress);
        let linked = link::groups(self, compiled);
        let translated = translate::groups(self, linked);
        let generated = generate::groups(self, translated, form);
        let is_warm = generated.is_empty();
        let finished = generate::in_plan_order(cached, generated);
        let reasons = history::explain_and_record(self, &finished, form, is_warm);
        Built::gather(self, plan, finished, &reasons, form)
    }

    /// Builds one machine's part of a plan, as far as modules and translations.
    #[cfg(feature = "command")]
    pub fn build_shard(
        &self,
        mut plan: Plan,
        shard: &mut crate::plan::Shard,
        progress: Progress,
    ) -> Built {
        shard.narrow(&mut plan);
        let translated = translate::groups(self, link::groups(self, self.compile(&plan, progress)));
        Built::gather(
            self,
            &plan,
            generate::modules_only(translated),
            &Default::default(),
            Form::Module,
        )
    }

    /// Takes every job as far as its SPIR-V. It links nothing and generates no Rust.
    pub(crate) fn compile<'a>(
        &'a self,
        plan: &'a Plan,
        progress: Progress,
    ) -> Vec<CompiledGroup<'a>> {
        compile::groups(self, look_up::groups(self, plan), run_job, progress)
    }

    /// The interface of each wanted job, with the job's description.
    pub fn reflect(&self, plan: &Plan) -> (Vec<(String, Reflection)>, Vec<Diagnostic>) {
        let (mut reflections, mut diagnostics) = (Vec::new(), plan.diagnostics.clone());
        let groups = self.compile(plan, &|_, _, _| {});
        let headers = SetHeaders::among(&groups);
        for group in groups.iter().filter(|group| group.is_wanted()) {
            let linking = group.link(&headers);
            diagnostics.extend(group.with_paths(linking.diagnostics));
            let modules =
                group.jobs.iter().zip(linking.linked.into_iter().flat_map(|it| it.modules));
            let wanted = modules.filter(|(job, _)| job.unit.wanted);
            reflections
                .extend(wanted.map(|(it, module)| (it.unit.describe(it.job), module.reflection)));
        }
        diagnostics.extend(self.library_failures(plan));
        (reflections, without_repeats(diagnostics))
    }
}

/// Runs a job that no store has. Its diagnostics are located, and name sources by their names.
fn run_job(
    compilers: &Compilers,
    kind: UnitKind,
    job: &Job,
    includes: &mut Includes,
) -> Result<Compiled, Vec<Diagnostic>> {
    let is_wgsl = job.options.language == Language::Wgsl;
    let mut result = match kind {
        UnitKind::Constants if is_wgsl => compilers.naga.constants(job, includes),
        UnitKind::Sets if is_wgsl => declare(compilers, kind, job, includes).map(compiled),
        UnitKind::Constants => return constants::probe(compilers, job, includes),
        UnitKind::Sets => return declare_sets(compilers, job, includes),
        UnitKind::Shader => debug_fallback::run(job, includes, |job, includes| {
            compile_shader(compilers, job, includes)
        })
        .map(compiled),
    };
    if let (Err(errors), Language::Glsl) = (&mut result, job.options.language) {
        typos::reword(errors, includes);
    }
    let locate = |all: Vec<Diagnostic>| {
        all.into_iter().map(|it| compilers.locate(job, includes, it)).collect()
    };
    let Compiled { output, warnings } = result.map_err(locate)?;
    Ok(Compiled { output, warnings: locate(warnings) })
}

fn compiled((module, warnings): (CompiledModule, Vec<Diagnostic>)) -> Compiled {
    Compiled { output: JobOutput::Module(Box::new(module)), warnings }
}

/// Gives the module of an empty shader that includes a header of `sets`.
fn declare_sets(
    compilers: &Compilers,
    job: &Job,
    includes: &mut Includes,
) -> Result<Compiled, Vec<Diagnostic>> {
    let (module, _) = header_probe::run(compilers, job, includes, "sets", |probe, harnesses| {
        probe.in_first_stage_that_compiles(harnesses, |probe, harness| {
            probe.set_text(0, harness.declaring());
            declare(compilers, UnitKind::Sets, &probe.job, &mut probe.includes)
        })
    })?;
    // The shaders that include it give its warnings.
    Ok(compiled((module, Vec::new())))
}

/// [`declare`], optimise, and finish for the target.
fn compile_shader(
    compilers: &Compilers,
    job: &Job,
    includes: &mut Includes,
) -> Result<(CompiledModule, Vec<Diagnostic>), Vec<Diagnostic>> {
    let (mut module, mut warnings) = declare(compilers, UnitKind::Shader, job, includes)?;
    let (pool, table) =
        (&compilers.bundled.pool, compilers.symbol_table(job, &includes.sources[0].content));
    module.shipped = spirv_tools::run(pool, job, table.as_ref(), &module.reflected, &mut warnings)?;
    target::of_job(&job.options).finish(&mut module, pool, job, &mut warnings)?;
    Ok((module, warnings))
}

/// Compile, number, prepare for the target, reflect, and check.
pub(super) fn declare(
    compilers: &Compilers,
    kind: UnitKind,
    job: &Job,
    includes: &mut Includes,
) -> Result<(CompiledModule, Vec<Diagnostic>), Vec<Diagnostic>> {
    let (consumer, rules) = (target::of_job(&job.options), job.options.bind_rules());
    job.stage.map_or(Ok(()), |stage| consumer.check_stage(stage))?;

    let RawModule { mut words, preprocessed, mut warnings } = compilers.compile(job, includes)?;
    copies::mend_bool_arrays(&mut words)?;
    if job.options.language == Language::Glsl {
        lookups::mend(&mut words)?;
    }

    let language =
        language::of(job.options.language).filter(|it| it.needs_declarations(&job.options));
    let mut automatic = AutomaticNumbers::default();
    if let Some((language, text)) = language.zip(preprocessed.as_ref()) {
        let tokens = lexer::code(text);
        let declarations = language.declarations(&lexer::texts(&tokens));
        automatic = bind::assign(&mut words, &declarations, &rules, &mut warnings)?;
    }

    let prepare = |words: Vec<u32>| -> Result<_, Vec<Diagnostic>> {
        let prepared = consumer.prepare(words)?;
        let reflection = reflect::reflect(&prepared)
            .map_err(|error| glslang::hlsl::note_if_compiler_may_be_at_fault(error, job))?;
        Ok((prepared, reflection))
    };
    let (mut reflected, mut reflection) = prepare(words.clone())?;
    // All of a shared set is unused in its header, and OpenGL counts each class of resource apart.
    if kind == UnitKind::Shader && job.options.target != Target::OpenGl4_5 {
        let removed = bind::overlaps::remove_unused(&mut words, &reflection)?;
        if !removed.is_empty() {
            (reflected, reflection) = prepare(words)?;
            warnings.extend(removed);
        }
    }
    warnings.extend(bind::check(&reflection, &rules));
    if warnings.iter().any(Diagnostic::is_error) {
        return Err(gaps::of_stage(job).map_or(warnings, Vec::from));
    }

    automatic.open_arrays = open_arrays::find(compilers, job, includes, preprocessed, &reflection)?;
    reflection.mark_open_arrays(&automatic.open_arrays);
    Ok((CompiledModule { reflected, shipped: None, reflection, automatic }, warnings))
}
