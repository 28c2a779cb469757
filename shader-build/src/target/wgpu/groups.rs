//! wgpu's rules for bind groups, which the stages of a pipeline share.

use std::collections::{BTreeSet, HashSet};

use shader_worker::{Finding, WGSL};

use super::findings::{self, lacks};
use super::{handles, refusals, resources};
use crate::model::{DescriptorKind, Diagnostic, Resource};
use crate::spirv::editor::Editor;
use crate::spirv::link::LinkedPipeline;
use crate::spirv::{Decoration, Op};
use crate::target::contract::LinkedStage;

/// Each back end with the most samplers that any of its devices gives one stage.
const SAMPLER_LIMITS: [(&str, usize); 3] = [("metal", 16), ("webgpu", 16), ("webgl2", 16)];

/// A set and a binding.
type Place = (u32, u32);

/// Checks each module alone, and then with those that it meets.
pub fn check_groups(stages: Vec<LinkedStage>, pipelines: &[LinkedPipeline]) -> Vec<Diagnostic> {
    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    let mut add = |found: Vec<Diagnostic>, stage: &LinkedStage, pipeline: Option<&str>| {
        for diagnostic in found {
            let mut diagnostic = diagnostic.in_file(&stage.module.file);
            if seen.insert(diagnostic.clone()) {
                diagnostic.0.notes.extend(pipeline.map(|name| format!("in the pipeline `{name}`")));
                all.push(diagnostic);
            }
        }
    };
    for stage in &stages {
        let backends = findings::checked_backends(stage.job);
        let mut found = arrays_beside_buffers(stage, stage, &backends);
        found.extend(too_many_samplers(stage, &backends));
        found.extend(two_samplers(stage, stage, &backends));
        add(findings::diagnostics(&found, stage.job), stage, None);
    }
    for pipeline in pipelines {
        let members = pipeline.combinations.iter().map(|it| &it.members);
        let pairs = members.flat_map(|all| all.iter().flat_map(|a| all.iter().map(|b| (*a, *b))));
        for (ours, theirs) in pairs.filter(|(a, b)| a != b).collect::<BTreeSet<_>>() {
            add(between(&stages[ours], &stages[theirs]), &stages[ours], Some(&pipeline.name));
        }
    }
    all
}

/// The diagnostics that belong to a declaration in `ours`.
fn between(ours: &LinkedStage, theirs: &LinkedStage) -> Vec<Diagnostic> {
    let mut backends = findings::checked_backends(ours.job);
    backends.retain(|backend| findings::checked_backends(theirs.job).contains(backend));
    let mut found = arrays_beside_buffers(ours, theirs, &backends);
    found.extend(other_kinds(ours, theirs, &backends));
    found.extend(two_samplers(ours, theirs, &backends));
    let mut diagnostics = findings::diagnostics(&found, ours.job);
    if ours.emits_wgsl && theirs.emits_wgsl && !theirs.module.reflection.push_constants.is_empty() {
        let is_for_web = backends.iter().any(|backend| resources::WEB.contains(backend));
        let affected = if is_for_web { &backends[..] } else { &[WGSL] };
        let found = resources::beside_push_constants(&ours.module.reflection, affected);
        diagnostics.extend(findings::errors(&found, ours.job));
    }
    diagnostics
}

fn arrays_beside_buffers(
    arrays: &LinkedStage,
    buffers: &LinkedStage,
    backends: &[&str],
) -> Vec<Finding> {
    let reflection = &buffers.module.reflection;
    let kind_in_the_way = |buffer: &Resource| match buffer.kind {
        DescriptorKind::UniformBuffer => Some("the uniform block"),
        _ => buffers.hints.hint_for(reflection, buffer).dynamic.then_some("the dynamic offset of"),
    };
    let mut findings = Vec::new();
    let all = &arrays.module.reflection.resources;
    for array in all.iter().filter(|it| it.is_array && !resources::is_split_off(it, all)) {
        let mut neighbours = reflection.resources.iter().filter(|it| it.set == array.set);
        if let Some((kind, buffer)) = neighbours.find_map(|it| Some((kind_in_the_way(it)?, it))) {
            let (name, set) = (&array.name, array.set);
            let what = format!("the array `{name}` beside {kind} `{}` in set {set}", buffer.name);
            findings.extend(lacks(backends, backends, (&what, name), "move one to another set"));
        }
    }
    findings
}

fn too_many_samplers(stage: &LinkedStage, backends: &[&str]) -> Vec<Finding> {
    let all = stage.module.reflection.resources.iter();
    let samplers = all.filter(|it| it.kind == DescriptorKind::Sampler && !it.is_array);
    let excess = |(backend, limit): (&str, usize)| {
        let name = &samplers.clone().nth(limit)?.name;
        let what = format!("more than {limit} samplers in a stage: `{name}`");
        let fix = "declare textures and samplers apart, and share the samplers";
        Some(lacks(backends, &[backend], (&what, name.trim_end_matches("_sampler")), fix))
    };
    SAMPLER_LIMITS.into_iter().filter_map(excess).flatten().collect()
}

/// The layout gets the union of what the stages declare, and wgpu wants each use to match it exactly.
fn other_kinds(ours: &LinkedStage, theirs: &LinkedStage, backends: &[&str]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for a in ours.module.reflection.resources.iter().filter(|it| !it.used_by.is_empty()) {
        let others = theirs.module.reflection.resources.iter();
        for b in others.filter(|b| (a.set, a.binding) == (b.set, b.binding)) {
            let (difference, fix) = if b.access.write && !a.access.write {
                ("is `readonly` here and not", "declare it `readonly` in both stages or in neither")
            } else if b.comparison && !a.comparison && a.image.is_some_and(|it| !it.depth) {
                ("takes part in a depth comparison only", "bind it twice, once for each use")
            } else {
                continue;
            };
            let what = format!("`{}`, which {difference} in {}", a.name, theirs.module.file);
            findings.extend(lacks(backends, backends, (&what, &a.name), fix));
        }
    }
    findings
}

/// On OpenGL wgpu gives each texture one sampler, and the last stage's would win in silence.
fn two_samplers(ours: &LinkedStage, theirs: &LinkedStage, backends: &[&str]) -> Vec<Finding> {
    let is_first = ours.module.reflection.entry_points[0].stage
        < theirs.module.reflection.entry_points[0].stage;
    if !backends.contains(&"webgl2") || is_first {
        return Vec::new();
    }
    let (mut findings, others) = (Vec::new(), samplings(theirs));
    for (texture, sampler) in samplings(ours) {
        let mut all = ours.module.reflection.resources.iter();
        if others.iter().any(|other| other.0 == texture && other.1 != sampler)
            && let Some(Resource { name, .. }) = all.find(|it| (it.set, it.binding) == texture)
        {
            let what = format!("one texture with two samplers: `{name}`");
            let fix = "OpenGL joins them: declare the texture once for each sampler";
            findings.extend(lacks(backends, &["webgl2"], (&what, name), fix));
        }
    }
    findings
}

/// Each texture with each sampler that it is read through.
fn samplings(stage: &LinkedStage) -> BTreeSet<(Place, Place)> {
    let mut pairs = BTreeSet::new();
    let Ok(module) = Editor::parse(&stage.module.words, refusals::of_opcode) else { return pairs };
    for function in &module.functions {
        let handles = handles::places(&module, function);
        let place = |id| {
            let number = |decoration| module.value(handles.get(&id)?.variable, None, decoration);
            number(Decoration::DescriptorSet).zip(number(Decoration::Binding))
        };
        let joined = function.iter().filter(|it| it.op == Op::SampledImage);
        pairs.extend(joined.filter_map(|it| place(it.operands[2]).zip(place(it.operands[3]))));
    }
    pairs
}
