//! Warns of an axis of variants that a shader names, and whose values all give the same code.

use std::collections::HashMap;

use super::state::{CompiledGroup, CompiledJob};
use crate::model::{Diagnostic, PRESET_AXIS, VariantValue};
use crate::source::{Includes, Mention, lexer};

/// The warnings of a group whose jobs have all compiled.
pub(super) fn warnings(group: &CompiledGroup) -> Vec<Diagnostic> {
    let units: Vec<_> = group.jobs.chunk_by(|a, b| std::ptr::eq(a.unit, b.unit)).collect();
    let mut warnings = Vec::new();
    for jobs in &units {
        for (axis, value) in &jobs[0].job.variant {
            if let VariantValue::Preset(_) = value {
                warnings.extend(equal_presets(jobs, &units));
                continue;
            }
            if changes_code(jobs, axis) != Some(false) {
                continue;
            }
            let Some((includes, mention)) = first_mention(jobs, axis) else { continue };
            // A header that the stages of a pipeline share may name it for another stage's sake.
            if mention.source > 0
                && units.iter().any(|other| changes_code(other, axis) == Some(true))
            {
                continue;
            }
            let warning = Diagnostic::warning(format!("every value of `{axis}` gives the same SPIR-V"))
                .about(axis)
                .with_help("check how it is tested and whether the source redefines it, or take it out of `variants` for this file");
            warnings.push(includes.locate(includes.place_at(warning, mention)));
        }
    }
    warnings
}

/// One stage of a pipeline may well be the same in all presets, if another is not.
fn equal_presets(jobs: &[CompiledJob], units: &[&[CompiledJob]]) -> Option<Diagnostic> {
    let is_idle = changes_code(jobs, PRESET_AXIS) == Some(false)
        && units.iter().all(|other| changes_code(other, PRESET_AXIS) != Some(true));
    let help = "a preset's `false` is the macro 0, so test it with `#if` and not `#ifdef`";
    let warning = Diagnostic::warning("every preset gives the same SPIR-V").with_help(help);
    is_idle.then(|| warning.in_file(&jobs[0].unit.name))
}

/// Whether any two of a unit's jobs that differ only in `axis` differ in their code. `None` if no two do.
fn changes_code(jobs: &[CompiledJob], axis: &str) -> Option<bool> {
    let (mut first, mut has_pair) = (HashMap::new(), false);
    for at in jobs {
        let others: Vec<_> = at.job.variant.iter().filter(|(name, _)| name != axis).collect();
        let words = &at.module()?.reflected;
        match first.insert((&at.job.entry, others), words) {
            Some(earlier) if earlier != words => return Some(true),
            Some(_) => has_pair = true,
            None => {}
        }
    }
    // An axis also counts if it decides which entry points there are.
    let mut values: HashMap<_, Vec<_>> = HashMap::new();
    for at in jobs {
        values.entry(&at.job.variant).or_default().push(&at.job.entry);
    }
    let one = values.values().next()?;
    has_pair.then(|| values.values().any(|entries| entries != one))
}

fn first_mention<'a>(jobs: &'a [CompiledJob], axis: &str) -> Option<(&'a Includes<'a>, Mention)> {
    let includes = jobs[0].reads.includes.as_ref()?;
    let mention = includes.sources.iter().enumerate().find_map(|(source, file)| {
        let text = Some(&file.content.text).filter(|text| text.contains(axis))?;
        Some(Mention { source, offset: lexer::tokens(text).find(|it| it.text == axis)?.span.start })
    });
    Some((includes, mention?))
}
