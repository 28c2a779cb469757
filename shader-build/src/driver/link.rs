//! The third stage: makes the modules of each group agree.

use super::shared_sets::{SetHeaders, SharedSets};
use super::state::{CompiledGroup, CompiledJob};
use super::{Session, schedule};
use crate::model::{DescriptorKind, Diagnostic, Emit, Reflection, Target, Translation};
use crate::plan::UnitKind;
use crate::spirv::bind::numbers::SPLIT_SAMPLER_OFFSET;
use crate::spirv::link::{self, LinkedPipeline, StageModule};
use crate::target::{self, LinkedStage};

/// What linking one group gave.
pub(crate) struct Linking {
    /// `None` if a job or a pipeline has an error.
    pub linked: Option<LinkedGroup>,
    /// Those of compiling too. They name sources by their names.
    pub diagnostics: Vec<Diagnostic>,
}

/// A group whose stages agree.
pub(crate) struct LinkedGroup {
    /// One for each job of a shader.
    pub modules: Vec<StageModule>,
    pub pipelines: Vec<LinkedPipeline>,
    /// The shared sets of each of `modules`, or once those that a header declares.
    pub sets: Vec<SharedSets>,
    /// One for each of `modules`. They are empty until the group is translated.
    pub translations: Vec<JobTranslations>,
}

/// The translations of one job.
#[derive(Clone, Default)]
pub(crate) struct JobTranslations {
    pub all: Vec<Translation>,
    /// For each of `all`, the digest of what it was made from.
    pub inputs: Vec<blake3::Hash>,
    /// Why a vendored one was not used.
    pub stale: Option<Diagnostic>,
}

pub(super) fn groups<'a>(
    session: &Session,
    groups: Vec<CompiledGroup<'a>>,
) -> Vec<(CompiledGroup<'a>, Linking)> {
    let headers = SetHeaders::among(&groups);
    let link = |index: usize| groups[index].link(&headers);
    let linkings = schedule::map(groups.len(), &session.parallelism, &link);
    groups.into_iter().zip(linkings).collect()
}

impl<'a> CompiledGroup<'a> {
    fn check_layouts(&self, modules: &[StageModule], linked: &[LinkedPipeline]) -> Vec<Diagnostic> {
        let stages = modules.iter().zip(&self.jobs).map(|(module, at)| LinkedStage {
            module,
            job: at.job,
            emits_wgsl: at.unit.emit.contains(&Emit::Wgsl),
            hints: &at.unit.rust,
        });
        target::check_layouts(stages.collect(), linked)
    }

    pub fn link(&self, headers: &SetHeaders<'_, 'a>) -> Linking {
        let mut diagnostics = self.compile_diagnostics();
        if self.jobs.iter().any(|job| job.state.is_err()) {
            return Linking { linked: None, diagnostics };
        }
        diagnostics.extend(super::idle_axes::warnings(self));
        let stage = |at: &CompiledJob| {
            let module = at.module().filter(|_| at.unit.kind == UnitKind::Shader)?;
            Some(StageModule {
                file: at.unit.name.clone(),
                entry: at.job.entry.clone(),
                variant: at.job.variant.clone(),
                words: module.shipped.as_ref().unwrap_or(&module.reflected).clone(),
                reflection: with_capacities(at, &module.reflection),
                automatic: module.automatic.clone(),
                target: at.job.options.target,
            })
        };
        let modules = self.jobs.iter().filter_map(stage).collect();
        let linked = self.link_modules(modules, headers, &mut diagnostics);
        Linking { linked: linked.map_err(|errors| diagnostics.extend(errors)).ok(), diagnostics }
    }

    fn link_modules(
        &self,
        mut modules: Vec<StageModule>,
        headers: &SetHeaders<'_, 'a>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<LinkedGroup, Vec<Diagnostic>> {
        let locate =
            |all: Vec<Diagnostic>| Vec::from_iter(all.into_iter().map(|it| self.locate(it)));
        let (pipelines, mut found) =
            link::link(&mut modules, &self.group.pipelines, target::check_varyings)
                .map_err(locate)?;
        let sets = match self.as_header() {
            Some(_) => vec![self.declared_sets()?],
            None => headers.apply(self, &mut modules, &pipelines)?,
        };
        found.extend(self.check_layouts(&modules, &pipelines));
        if found.iter().any(Diagnostic::is_error) {
            return Err(locate(found));
        }
        warnings.extend(locate(found));
        let translations = vec![JobTranslations::default(); modules.len()];
        Ok(LinkedGroup { modules, pipelines, sets, translations })
    }
}

/// A `capacity` makes an array that the source leaves open runtime-sized.
fn with_capacities(at: &CompiledJob, declared: &Reflection) -> Reflection {
    let open = declared.resources.iter().filter(|it| it.implied_length.is_some());
    let hinted = open.filter(|it| at.unit.rust.hint_for(declared, it).capacity.is_some());
    let mut reflection = declared.clone();
    for array in hinted {
        let split_off = array
            .binding
            .checked_add(SPLIT_SAMPLER_OFFSET)
            .filter(|_| at.job.options.target == Target::Wgpu);
        for resource in reflection.resources.iter_mut().filter(|it| it.set == array.set) {
            let is_its_sampler =
                Some(resource.binding) == split_off && resource.kind == DescriptorKind::Sampler;
            if resource.binding == array.binding || is_its_sampler {
                resource.leave_open();
            }
        }
    }
    reflection
}
