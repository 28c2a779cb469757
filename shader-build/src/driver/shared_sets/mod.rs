//! Reads each shared set off its header, and finds the shaders that have it.

mod agree;

use std::sync::Arc;

use super::state::{CompiledGroup, CompiledJob};
use crate::codegen::SharedSet;
use crate::model::{Compiler, DescriptorKind, Diagnostic, Language, Reflection, Resource, Target};
use crate::plan::{PlannedSet, UnitKind};
use crate::settings::CompileOptions;
use crate::spirv::bind::numbers::SPLIT_SAMPLER_OFFSET;
use crate::spirv::link::{LinkedPipeline, StageModule};

/// The sets of one job, or of one header.
pub(crate) type SharedSets = Vec<Arc<SharedSet>>;

/// The headers that `sets` names in one build.
#[derive(Default)]
pub(crate) struct SetHeaders<'g, 'a>(Vec<SetHeader<'g, 'a>>);

struct SetHeader<'g, 'a> {
    group: &'g CompiledGroup<'a>,
    /// The errors have their paths.
    sets: Result<SharedSets, Vec<Diagnostic>>,
}

/// A set with the group of its header.
type Membership<'h, 'a> = (&'h Arc<SharedSet>, &'h CompiledGroup<'a>);

impl<'g, 'a> SetHeaders<'g, 'a> {
    pub fn among(groups: &'g [CompiledGroup<'a>]) -> Self {
        let declares =
            |it: &&CompiledGroup| it.as_header().is_some_and(|it| it.unit.kind == UnitKind::Sets);
        let header = |group: &'g CompiledGroup<'a>| SetHeader {
            group,
            sets: group.declared_sets().map_err(|errors| group.with_paths(errors)),
        };
        Self(groups.iter().filter(declares).map(header).collect())
    }

    /// The sets of each of a group's `modules`. It checks them, and makes their open arrays runtime-sized.
    pub(super) fn apply(
        &self,
        group: &CompiledGroup<'a>,
        modules: &mut [StageModule],
        pipelines: &[LinkedPipeline],
    ) -> Result<Vec<SharedSets>, Vec<Diagnostic>> {
        let mut own: Vec<Vec<Membership>> = vec![Vec::new(); modules.len()];
        for header in self.0.iter().filter(|header| group.depends_on(header.group)) {
            for set in header.sets.as_ref().map_err(Clone::clone)? {
                let members = group.jobs.iter().zip(&mut own);
                for (_, sets) in members.filter(|(job, _)| has_set(job, set, &header.group.jobs[0]))
                {
                    sets.push((set, header.group));
                }
            }
        }
        // The other stages of a pipeline must live with its layout too.
        let mut binding = own.clone();
        for combination in pipelines.iter().flat_map(|it| &it.combinations) {
            for membership in combination.members.iter().flat_map(|&index| &own[index]) {
                for &index in &combination.members {
                    if binding[index].iter().all(|known| !Arc::ptr_eq(known.0, membership.0)) {
                        binding[index].push(*membership);
                    }
                }
            }
        }
        let mut errors = Vec::new();
        for ((job, module), sets) in group.jobs.iter().zip(modules).zip(&binding) {
            for error in agree::check(job, module, sets) {
                errors.extend((!errors.contains(&error)).then_some(error));
            }
            let resources = module.reflection.resources.iter_mut();
            resources
                .filter(|it| sets.iter().any(|(set, _)| set.number == it.set))
                .for_each(Resource::leave_open);
        }
        if !errors.is_empty() {
            return Err(errors.into_iter().map(|error| group.locate(error)).collect());
        }
        Ok(own
            .into_iter()
            .map(|sets| sets.into_iter().map(|it| Arc::clone(it.0)).collect())
            .collect())
    }
}

fn has_set(job: &CompiledJob, set: &SharedSet, header: &CompiledJob) -> bool {
    if job.unit.sets.iter().any(|matched| matched.name == set.name) {
        return true;
    }
    // With variants or an installed compiler, an `#include` is looked up even where an `#if` skips it.
    // A shader with none of the header's names has skipped it, unless its compiler drops unused ones.
    let CompileOptions { compiler, language, .. } = job.job.options;
    // WESL looks up only the modules that it needs.
    let is_reached =
        language == Language::Wgsl || (job.job.variant.is_empty() && compiler == Compiler::Bundled);
    let keeps_unused =
        compiler == Compiler::Bundled || (compiler, language) == (Compiler::Glslc, Language::Glsl);
    let resources = || job.module().into_iter().flat_map(|it| &it.reflection.resources);
    let is_from_header =
        |own: &Resource| set.reflection.resources.iter().any(|it| it.name == own.name);
    job.reads.has_included(&header.reads)
        && (is_reached
            || resources().any(is_from_header)
            || (!keeps_unused && resources().all(|it| it.set != set.number)))
}

impl CompiledGroup<'_> {
    /// The sets of a header in `sets`. Any other group has none.
    pub(super) fn declared_sets(&self) -> Result<SharedSets, Vec<Diagnostic>> {
        let Some(header) = self.as_header() else { return Ok(Vec::new()) };
        header.state.as_ref().map_err(Clone::clone)?;
        let Some(module) = header.module() else { return Ok(Vec::new()) };
        let set = |planned| shared_set(header, planned, &module.reflection).map(Arc::new);
        header
            .unit
            .sets
            .iter()
            .map(set)
            .collect::<Result<_, _>>()
            .map_err(|it| self.locate(it).into())
    }
}

fn shared_set(
    header: &CompiledJob,
    planned: &PlannedSet,
    whole: &Reflection,
) -> Result<SharedSet, Diagnostic> {
    let (PlannedSet { name, number, stages }, target) =
        (planned.clone(), header.job.options.target);
    if target == Target::OpenGl4_5 {
        return Err(Diagnostic::error(format!(
            "the set `{name}` cannot be shared: OpenGL has no sets"
        )));
    }
    let mut reflection = Reflection {
        resources: whole.resources.iter().filter(|it| it.set == number).cloned().collect(),
        push_constants: Vec::new(),
        ..whole.clone()
    };
    if reflection.resources.is_empty() {
        let message =
            format!("the set `{name}` is empty: this header declares nothing in set {number}");
        let declared =
            whole.resources.first().map(|it| format!("`{}` is in set {}", it.name, it.set));
        return Err(declared.into_iter().fold(Diagnostic::error(message), Diagnostic::with_note));
    }
    reflection.drop_unreached_structs();

    // No code shows how the resources are used, so they get what serves the most.
    let options = header.unit.rust.clone();
    let compares = |it: &&Resource| {
        let is_declared = it.comparison && header.job.options.language == Language::Wgsl;
        is_declared
            || it.image.is_some_and(|it| it.depth)
            || options.hint_for(&reflection, it).comparison
    };
    let comparing =
        Vec::from_iter(reflection.resources.iter().filter(compares).map(|it| it.binding));
    for resource in &mut reflection.resources {
        let is_split_off = target == Target::Wgpu && resource.kind == DescriptorKind::Sampler;
        let texture = resource.binding.checked_sub(SPLIT_SAMPLER_OFFSET).filter(|_| is_split_off);
        resource.comparison =
            comparing.iter().any(|it| *it == resource.binding || Some(*it) == texture);
        resource.sampled = matches!(
            resource.kind,
            DescriptorKind::SampledImage | DescriptorKind::CombinedImageSampler
        );
        resource.leave_open();
    }
    Ok(SharedSet { name, number, stages, target, reflection, options })
}
