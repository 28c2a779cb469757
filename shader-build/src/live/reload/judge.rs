//! Decides whether a group that was compiled again may replace what the program has.

use std::sync::Arc;

use super::catalog::{ConstantsHeader, Served, ServedShader};
use super::{Problem, Reloaded};
use crate::codegen;
use crate::driver::{CompiledGroup, CompiledJob, Session, SetHeaders};
use crate::live::compat;
use crate::model::{Constant, Diagnostic, Reflection, Variable};
use crate::source::Loader;

/// A group that may be reloaded.
#[derive(Clone)]
pub(super) struct Accepted {
    /// One for each of its slots.
    pub modules: Vec<Arc<Reloaded>>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) type Verdict = Result<Accepted, Problem>;

/// Each of `headers`, which the group includes, comes with its own group, as it compiles now.
pub(super) fn judge(
    session: &Session,
    loader: &Loader,
    group: &CompiledGroup,
    served: &Served,
    headers: &[(&CompiledGroup, &ConstantsHeader)],
) -> Verdict {
    let is_served = |job| served.slots.iter().any(|slot| slot.job == job);
    // An edit that keeps to what the shader was built with keeps to its shared sets too.
    let linking = group.link_and_translate(session, &SetHeaders::default(), &is_served);
    let warnings = group.with_paths(linking.diagnostics);
    let Some(linked) = linking.linked else { return Err(Problem::Errors(warnings)) };

    let mut changes = served.group.lost_entry_points(loader, session);
    for (now, header) in headers {
        if let Err(errors) = &now.jobs[0].state {
            return Err(Problem::Errors(now.with_paths(errors.clone())));
        }
        changes.extend(changed_constants(
            &header.constants,
            now.jobs[0].constants().unwrap_or_default(),
        ));
    }
    for slot in &served.slots {
        let member = &linked.modules[slot.job];
        // An optimised module may stay the same although its blocks were renamed or rearranged.
        if member.words != slot.words
            || group.jobs[slot.job].module().is_some_and(|it| it.shipped.is_some())
        {
            let built = slot.interface().map_err(|error| Problem::Errors(error.clone().into()))?;
            changes.extend(compat::changes(built, &member.reflection));
            if let Some(stage) = unserved_stage(&group.jobs, served, slot) {
                changes.extend(changed_varyings(built, &member.reflection).map(|name| {
                    format!(
                        "{name} changed, but the reloader was not given `{stage}` to change too"
                    )
                }));
            }
        }
    }
    if !changes.is_empty() {
        let mut seen = std::collections::HashSet::new();
        changes.retain(|change| seen.insert(change.clone()));
        return Err(Problem::Changes(changes));
    }
    let modules = served.slots.iter().map(|slot| {
        let module = &linked.modules[slot.job];
        let mut translations = linked.translations[slot.job].all.clone();
        if let all @ [_, _, ..] = &module.reflection.entry_points[..] {
            let (name, stage) = &slot.entry;
            translations.retain(|it| {
                all[it.entry].name == *name && format!("{:?}", all[it.entry].stage) == *stage
            });
        }
        Arc::new(Reloaded { words: module.words.clone(), translations })
    });
    Ok(Accepted { modules: modules.collect(), warnings })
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
        pipelines.filter(|it| it.iter().any(|jobs| jobs.contains(&slot.job))).flatten();
    let fixed = stages.find(|jobs| served.slots.iter().all(|slot| !jobs.contains(&slot.job)))?;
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
