//! Decides whether a group that was compiled again may replace what the program has.

use std::sync::Arc;

use super::Problem;
use super::catalog::{Header, Served, Slot};
use crate::model::{Constant, Reflection, Variable};
use crate::pipeline::{Run, Task};
use crate::{Diagnostic, codegen, compat, constants};

/// A group that may be reloaded.
#[derive(Clone)]
pub(super) struct Accepted {
    /// One for each of its slots.
    pub modules: Vec<Arc<[u32]>>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) type Verdict = Result<Accepted, Problem>;

/// Judges the group `index` of `run`. Each of `headers` comes with the index of its own group there.
pub(super) fn judge(
    run: &Run,
    index: usize,
    served: &Served,
    headers: &[(usize, &Header)],
) -> Verdict {
    let with_paths = |group: usize, diagnostics: Vec<Diagnostic>| -> Vec<_> {
        diagnostics.into_iter().map(|diagnostic| run.with_paths(group, diagnostic)).collect()
    };
    let (linked, diagnostics) = run.link(index);
    let warnings = with_paths(index, diagnostics);
    let Some(linked) = linked else { return Err(Problem::Errors(warnings)) };

    let mut changes = Vec::new();
    for (group, header) in headers {
        let task = &run.tasks(*group)[0];
        if run.constants_of(index).any(|included| std::ptr::eq(included, task)) {
            let now = values(task).map_err(|errors| Problem::Errors(with_paths(*group, errors)))?;
            changes.extend(changed_constants(&header.constants, &now));
        }
    }
    for slot in &served.slots {
        let member = &linked.members[slot.job];
        // An optimised module may stay the same although its blocks were renamed or rearranged.
        let task = &run.tasks(index)[slot.job];
        if member.words != slot.words || task.compiled().is_some_and(|it| it.shipped.is_some()) {
            let built = slot.interface().map_err(|error| Problem::Errors(error.clone().into()))?;
            changes.extend(compat::changes(built, &member.reflection));
            if let Some(mate) = fixed_mate(run.tasks(index), served, slot) {
                changes.extend(changed_varyings(built, &member.reflection).map(|name| {
                    format!("{name} changed, but the reloader was not given `{mate}` to change too")
                }));
            }
        }
    }
    if !changes.is_empty() {
        let mut seen = std::collections::HashSet::new();
        changes.retain(|change| seen.insert(change.clone()));
        return Err(Problem::Changes(changes));
    }
    let modules = served.slots.iter().map(|slot| linked.members[slot.job].words.as_slice().into());
    Ok(Accepted { modules: modules.collect(), warnings })
}

fn values(header: &Task) -> Result<Vec<Constant>, Vec<Diagnostic>> {
    match &header.result {
        Some(Ok(compiled)) => Ok(constants::read(&compiled.reflected)?),
        Some(Err(errors)) => Err(errors.clone()),
        None => Ok(Vec::new()),
    }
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
fn fixed_mate<'a>(tasks: &'a [Task], served: &Served, slot: &Slot) -> Option<&'a str> {
    let pipelines = served.group.pipelines.iter().map(|pipeline| &pipeline.stages);
    let mut stages =
        pipelines.filter(|it| it.iter().any(|jobs| jobs.contains(&slot.job))).flatten();
    let fixed = stages.find(|jobs| served.slots.iter().all(|slot| !jobs.contains(&slot.job)))?;
    Some(&tasks[*fixed.first()?].unit.label)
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
