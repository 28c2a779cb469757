//! Decides whether a group that was compiled again may replace what the program has.

use std::sync::Arc;

use super::catalog::{ConstantsHeader, Served, ServedShader};
use super::fit::Fit;
use super::report::{Accepted, Problem, ProgramNeeds, Reloaded, Verdict};
use crate::codegen;
use crate::driver::{
    CompiledGroup, CompiledJob, LinkedGroup, Session, SetHeaders, without_repeats,
};
use crate::model::{Choice, Constant, Reflection, Target, Variable};
use crate::source::Loader;
use crate::spirv::reflect;

/// Each of `headers`, which the group includes, comes with its own group, as it compiles now.
pub(super) fn judge(
    session: &Session,
    loader: &Loader,
    group: &CompiledGroup,
    served: &Served,
    headers: &[(&CompiledGroup, &ConstantsHeader)],
    takes_any_edit: bool,
) -> Verdict {
    let is_served = |job| served.slots.iter().any(|slot| slot.shader.job == job);
    // Shared sets count as the program was built with them, and not as their headers are now.
    let linking = group.link_and_translate(session, &SetHeaders::default(), &is_served);
    let warnings = without_repeats(group.with_paths(linking.diagnostics));
    let Some(linked) = linking.linked else { return Err(Problem::Errors(warnings)) };

    let (mut changes, mut help) = (served.group.lost_entry_points(loader, session), Vec::new());
    for (now, header) in headers {
        if let Err(errors) = &now.jobs[0].state {
            return Err(Problem::Errors(now.with_paths(errors.clone())));
        }
        changes.extend(changed_constants(
            &header.constants,
            now.jobs[0].constants().unwrap_or_default(),
        ));
    }
    let mut modules = Vec::new();
    for slot in &served.slots {
        let (job, (name, stage)) = (slot.shader.job, &slot.shader.entry);
        let (member, compiled) = (&linked.modules[job], &group.jobs[job]);
        let entries = &member.reflection.entry_points;
        let entry =
            entries.iter().position(|it| it.name == *name && format!("{:?}", it.stage) == *stage);
        let Some(entry) = entry.or((entries.len() == 1).then_some(0)) else {
            changes.push(format!("the entry point {name} of `{}` is gone", slot.shader.name));
            continue;
        };
        let mut needs = ProgramNeeds::default();
        // An optimised module may stay the same although its blocks were renamed or rearranged.
        let may_differ = member.words != *slot.shader.words
            || compiled.module().is_some_and(|it| it.shipped.is_some());
        if may_differ && !takes_any_edit {
            let built = slot.interface().map_err(|error| Problem::Errors(error.clone().into()))?;
            let own = (job, entries[entry].stage);
            let fit = Fit::of(served, own, &linked.pipelines, built, &member.reflection);
            changes.extend(fit.changes);
            help.extend(fit.help);
            needs = fit.needs;
            if member.target == Target::Wgpu {
                changes.extend(lost_overrides(built, &slot.shader.words, &member.words));
            }
            if let Some(stage) = unserved_stage(&group.jobs, served, slot) {
                changes.extend(changed_varyings(built, &member.reflection).map(|name| {
                    format!(
                        "{name} changed, but the reloader was not given `{stage}` to change too"
                    )
                }));
            }
        }
        needs.vulkan = vulkan_minor(member.target);
        let is_new = |(backend, _): &(_, _)| !slot.refused_by.contains(backend);
        let refusals = compiled.refusing_backends().filter(is_new);
        needs.refusals =
            refusals.map(|(backend, why)| (backend.word().into(), why.into())).collect();
        modules.push(Arc::new(reloaded(&linked, job, entry, (!takes_any_edit).then_some(needs))));
    }
    if !changes.is_empty() {
        let mut seen = std::collections::HashSet::new();
        for sentences in [&mut changes, &mut help] {
            sentences.retain(|sentence| seen.insert(sentence.clone()));
        }
        return Err(Problem::Changes(changes, help));
    }
    Ok(Accepted { modules, warnings })
}

/// One entry point of a job. A program that has no `needs` to judge gets its reflection.
pub(super) fn reloaded(
    linked: &LinkedGroup,
    job: usize,
    entry: usize,
    needs: Option<ProgramNeeds>,
) -> Reloaded {
    let (module, translations) = (&linked.modules[job], linked.translations[job].all.iter());
    Reloaded {
        words: module.words.clone(),
        translations: translations.filter(|it| it.entry == entry).cloned().collect(),
        reflection: needs.is_none().then(|| module.reflection.for_entry_at(entry)),
        needs,
    }
}

fn vulkan_minor(target: Target) -> Option<u32> {
    match target {
        Target::Vulkan1_0 => Some(0),
        Target::Vulkan1_1 => Some(1),
        Target::Vulkan1_2 => Some(2),
        Target::Vulkan1_3 => Some(3),
        Target::Vulkan1_4 => Some(4),
        Target::OpenGl4_5 | Target::Wgpu => None,
    }
}

/// The program gives wgpu a value for each constant in the `old` words, and wgpu refuses one for none.
fn lost_overrides(built: &Reflection, old: &[u32], new: &[u32]) -> Vec<String> {
    let ids = |words| {
        let all = reflect::reflect(words).map_or(Vec::new(), |it| it.spec_constants);
        Vec::from_iter(all.iter().map(|it| it.id))
    };
    if built.spec_constants.is_empty() {
        return Vec::new();
    }
    let (old, new) = (ids(old), ids(new));
    let lost =
        built.spec_constants.iter().filter(|it| old.contains(&it.id) && !new.contains(&it.id));
    lost.map(|it| format!("the specialization constant {} is gone", it.name)).collect()
}

/// A new constant is no change: the Rust cannot be using it.
fn changed_constants(built: &[Constant], now: &[Constant]) -> Vec<String> {
    let describe = |constant: &Constant, with_type: bool| {
        let Constant { scalar, components, .. } = constant;
        let values = components.iter().map(|bits| codegen::scalar_value(*scalar, *bits));
        let values = values.collect::<Vec<_>>().join(", ");
        match with_type || components.len() > 1 {
            true => format!("{}({values})", scalar.describe(1, components.len() as u32)),
            false => values,
        }
    };
    let change = |old: &Constant| match now.iter().find(|new| new.name == old.name) {
        Some(new) if new == old => None,
        Some(new) => {
            let [from, to] = [old, new].map(|it| describe(it, old.scalar != new.scalar));
            Some(format!("the constant {} changed from {from} to {to}", old.name))
        }
        None => Some(format!("the constant {} is gone", old.name)),
    };
    built.iter().filter_map(change).collect()
}

/// A stage in one of the slot's pipelines that we do not serve, and that so stays as it was built.
fn unserved_stage<'a>(
    jobs: &'a [CompiledJob],
    served: &Served,
    slot: &ServedShader,
) -> Option<&'a str> {
    let pipelines = served.group.pipelines.iter().map(|pipeline| &pipeline.stages);
    let mut stages =
        pipelines.filter(|it| it.iter().any(|jobs| jobs.contains(&slot.shader.job))).flatten();
    let fixed =
        stages.find(|jobs| served.slots.iter().all(|slot| !jobs.contains(&slot.shader.job)))?;
    Some(&jobs[*fixed.first()?].unit.label)
}

/// The inputs and outputs that a stage which fitted `built` might not fit in `edited`.
fn changed_varyings<'a>(
    built: &'a Reflection,
    edited: &'a Reflection,
) -> impl Iterator<Item = String> {
    let is_alike = |a: &Variable, b: &Variable| {
        (a.scalar, a.patch, a.per_primitive) == (b.scalar, b.patch, b.per_primitive)
            && a.slots().eq(b.slots())
    };
    built.entry_points.iter().zip(&edited.entry_points).flat_map(move |(old, new)| {
        let was_read = move |it: &Variable| old.inputs.iter().any(|o| o.used && is_alike(o, it));
        let is_written = move |it: &Variable| new.outputs.iter().any(|new| is_alike(new, it));
        // Vertex inputs and fragment outputs meet the program, and are judged with its Rust.
        let inputs = new.inputs.iter().filter(|_| new.stage != crate::Stage::Vertex);
        let outputs = old.outputs.iter().filter(|_| old.stage != crate::Stage::Fragment);
        let inputs = inputs.filter(move |input| input.used && !was_read(input));
        let outputs = outputs.filter(move |output| !is_written(output));
        let inputs = inputs.map(|input| format!("the input {}", input.name));
        inputs.chain(outputs.map(|output| format!("the output {}", output.name)))
    })
}
