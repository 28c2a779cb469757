//! Makes the stages of each pipeline agree, and checks that they do.

mod agree;
mod patch;
mod payloads;
mod pipeline;
mod renumber;
mod settle;
mod varyings;

pub use pipeline::{Combination, LinkedPipeline, Pipeline, StageModule};

use std::collections::BTreeSet;

use crate::model::{Diagnostic, Stage, Target, Variant};

/// The most combinations of variants in one pipeline.
const MAX_COMBINATIONS: usize = 4096;

/// A target's own check of the values that one stage passes to the next.
pub type VaryingsCheck = fn(&StageModule, &StageModule) -> Vec<Diagnostic>;

/// Renumbers what is automatic so that names match across stages, and checks each pipeline.
/// The pipelines come with any warnings.
pub fn link(
    members: &mut [StageModule],
    pipelines: &[Pipeline],
    check_for_target: VaryingsCheck,
) -> Result<(Vec<LinkedPipeline>, Vec<Diagnostic>), Vec<Diagnostic>> {
    let (mut linked, mut errors) = (Vec::new(), Vec::new());
    for pipeline in pipelines {
        match check_stages(members, pipeline).and_then(|()| combine(members, pipeline)) {
            Ok(combinations) => {
                linked.push(LinkedPipeline { name: pipeline.name.clone(), combinations })
            }
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    renumber::renumber(members, pipelines)?;
    let mut found = settle::remove_unused_overlaps(members, &linked)?;
    settle::spread_runtime_arrays(members, &linked);
    found.extend(linked.iter().flat_map(|it| disagreements(members, it, check_for_target)));
    if found.iter().any(Diagnostic::is_error) { Err(found) } else { Ok((linked, found)) }
}

/// Refuses stages that no one pipeline can have.
fn check_stages(members: &[StageModule], pipeline: &Pipeline) -> Result<(), Diagnostic> {
    let name = &pipeline.name;
    let firsts = pipeline.stages.iter().filter_map(|variants| variants.first());
    let stages: Vec<&StageModule> = firsts.map(|&index| &members[index]).collect();
    if stages.is_empty() {
        return Err(Diagnostic::error(format!("the pipeline `{name}` lists no shader")));
    }
    for variants in &pipeline.stages {
        let mut stages = variants.iter().map(|&index| &members[index]);
        if let Some(other) = stages.find(|it| it.stage() != members[variants[0]].stage()) {
            let message = format!(
                "in the pipeline `{name}`, the variants of {} are of different stages",
                other.label()
            );
            return Err(Diagnostic::error(message).in_file(&other.file));
        }
    }
    // Stages mix if their families do: the fragment stage ends either kind of graphics pipeline.
    let family = |stage| match stage {
        Stage::Task | Stage::Mesh => 0b0001,
        Stage::Fragment => 0b0011,
        Stage::Compute => 0b0100,
        stage if stage.is_ray_tracing() => 0b1000,
        _ => 0b0010,
    };
    for (index, second) in stages.iter().enumerate() {
        for first in &stages[..index] {
            let (a, b) = (first.stage(), second.stage());
            let why = if a == b && !a.is_ray_tracing() {
                format!("are both {} shaders", a.name())
            } else if family(a) & family(b) == 0 {
                format!("are a {} and a {} shader, which do not mix", a.name(), b.name())
            } else if (first.target == Target::OpenGl4_5) != (second.target == Target::OpenGl4_5) {
                "are built for different APIs".into()
            } else {
                continue;
            };
            let (first, label) = (first.label(), second.label());
            let message = format!("in the pipeline `{name}`, {first} and {label} {why}");
            return Err(Diagnostic::error(message).in_file(&second.file));
        }
    }
    Ok(())
}

fn combine(members: &[StageModule], pipeline: &Pipeline) -> Result<Vec<Combination>, Diagnostic> {
    let name = &pipeline.name;
    let mut combinations = vec![Combination { variant: Vec::new(), members: Vec::new() }];
    for variants in &pipeline.stages {
        let Some(member) = variants.first().map(|&index| &members[index]) else { continue };
        let mut longer = Vec::new();
        for combination in &combinations {
            longer.extend(variants.iter().filter_map(|&index| {
                let variant = unite(&combination.variant, &members[index].variant)?;
                Some(Combination {
                    variant,
                    members: [&combination.members[..], &[index]].concat(),
                })
            }));
            if longer.len() > MAX_COMBINATIONS {
                let message = format!(
                    "the pipeline `{name}` is past the limit of {MAX_COMBINATIONS} combinations of variants"
                );
                return Err(Diagnostic::error(message).in_file(&member.file));
            }
        }
        if longer.is_empty() {
            let earlier = combinations[0].members.iter().map(|&index| members[index].label());
            return Err(Diagnostic::error(format!(
                "in the pipeline `{name}`, no variant of {} goes with one of {}",
                member.label(),
                earlier.collect::<Vec<_>>().join(" and ")
            ))
            .in_file(&member.file)
            .with_note("axes of the same name must have the same value in every stage"));
        }
        combinations = longer;
    }
    Ok(combinations)
}

/// The axes of both variants, unless they differ in one.
fn unite(a: &Variant, b: &Variant) -> Option<Variant> {
    let mut united = a.clone();
    for (axis, value) in b {
        match a.iter().find(|(other, _)| other == axis) {
            Some((_, other)) if other != value => return None,
            Some(_) => {}
            None => united.push((axis.clone(), value.clone())),
        }
    }
    Some(united)
}

/// Checks each pair of modules that meet in `pipeline`, once.
fn disagreements(
    members: &[StageModule],
    pipeline: &LinkedPipeline,
    check_for_target: VaryingsCheck,
) -> Vec<Diagnostic> {
    let mut checked = BTreeSet::new();
    // Each error, the first variant that has it, and whether others do.
    let mut found: Vec<(Diagnostic, Variant, bool)> = Vec::new();
    let mut add = |error: Diagnostic, variant: &Variant| match found
        .iter_mut()
        .find(|(other, ..)| *other == error)
    {
        Some((_, first, repeated)) => *repeated |= first != variant,
        None => found.push((error, variant.clone(), false)),
    };
    for combination in &pipeline.combinations {
        let stages = Vec::from_iter(combination.members.iter().map(|&index| &members[index]));
        payloads::check(&stages).into_iter().for_each(|it| add(it, &combination.variant));
        let mut ordered = combination.members.clone();
        ordered.sort_by_key(|&index| members[index].stage());
        for (position, &second) in ordered.iter().enumerate() {
            for (earlier, &first) in ordered[..position].iter().enumerate() {
                if !checked.insert((first, second)) {
                    continue;
                }
                let (first, second) = (&members[first], &members[second]);
                let mut errors = agree::check(first, second);
                if earlier + 1 == position {
                    errors.extend(varyings::check(first, second));
                    if errors.is_empty() {
                        errors = check_for_target(first, second);
                    }
                    if errors.is_empty() {
                        errors = varyings::unmatched(first, second);
                    }
                }
                let variant = unite(&first.variant, &second.variant).unwrap_or_default();
                errors.into_iter().for_each(|error| add(second.blame(error), &variant));
            }
        }
    }
    let explain = |(error, variant, repeated): (Diagnostic, Variant, bool)| {
        let axes: Vec<String> =
            variant.iter().map(|(axis, value)| format!("{axis}={value}")).collect();
        let variant = match (axes.is_empty(), repeated) {
            (true, _) => String::new(),
            (false, false) => format!(", with {}", axes.join(", ")),
            (false, true) => format!(", with {} and in other variants", axes.join(", ")),
        };
        error.with_note(format!("in the pipeline `{}`{variant}", pipeline.name))
    };
    found.into_iter().map(explain).collect()
}
