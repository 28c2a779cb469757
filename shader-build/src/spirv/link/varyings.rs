//! Checks the inputs of one stage against the outputs of the stage before it.

use std::collections::BTreeMap;

use super::StageModule;
use crate::model::{Diagnostic, Target, Variable};
use crate::spirv::reflect::reflect;

/// An error for each input that `consumer` reads and `producer` does not supply.
pub fn check(producer: &StageModule, consumer: &StageModule) -> Vec<Diagnostic> {
    let outputs = &producer.entry_point().outputs;
    let mut written = BTreeMap::new();
    for output in outputs {
        written.extend(output.slots().map(|slot| ((slot, output.index, output.patch), output)));
    }
    let (from, to) = (producer.label(), consumer.label());
    let mut errors = Vec::new();
    for input in consumer.entry_point().inputs.iter().filter(|input| input.used) {
        let supplier = |slot| {
            let with = |patch| written.get(&(slot, input.index, patch)).copied();
            with(input.patch).or(with(!input.patch))
        };
        let Some(slot) =
            input.slots().find(|&slot| supplier(slot).is_none_or(|it| !fits(it, input)))
        else {
            continue;
        };
        let read = format!("{to} reads {} at location {}", describe(input), slot.0);
        // For a vector that is too short, what is at its start explains more than the gap.
        let error = match supplier(slot).or_else(|| supplier((slot.0, input.component))) {
            Some(output) => {
                Diagnostic::error(format!("{read}, where {from} writes {}", describe(output)))
            }
            None => Diagnostic::error(format!("{read}, which {from} does not write")),
        };
        let namesake =
            outputs.iter().find(|it| it.name == input.name && it.location != input.location);
        errors.push(
            match namesake {
                Some(output) => error.with_note(format!(
                    "its output `{}` is at location {}",
                    output.name, output.location
                )),
                None => error,
            }
            .about(&input.name),
        );
    }
    errors
}

/// A warning for each input that has no output by Vulkan's rules, although drivers tend to take it:
/// one that is never read, or that is put together otherwise.
pub fn unmatched(producer: &StageModule, consumer: &StageModule) -> Vec<Diagnostic> {
    let outputs = &producer.entry_point().outputs;
    let mut inputs = Vec::from_iter(&consumer.entry_point().inputs);
    inputs.retain(|input| !outputs.iter().any(|output| matches(output, input)));
    if inputs.is_empty() || matches!(consumer.target, Target::Wgpu | Target::OpenGl4_5) {
        return Vec::new();
    }
    // Optimising or legalising may have taken out an input that is never read.
    if let Ok(shipped) = reflect(&consumer.words) {
        let kept = || shipped.entry_points.iter().flat_map(|entry| &entry.inputs);
        inputs.retain(|input| {
            kept().any(|it| (it.location, it.component) == (input.location, input.component))
        });
    }
    let (from, to) = (producer.label(), consumer.label());
    let warning = |input: &Variable| {
        let start = (input.location, input.component);
        let found = outputs.iter().find(|output| output.slots().any(|slot| slot == start));
        let declared = format!("{to} declares {} at location {}", describe(input), input.location);
        let warning = Diagnostic::warning(match found {
            Some(output) => format!("{declared}, where {from} writes {}", describe(output)),
            None => format!("{declared}, which {from} does not write"),
        });
        let help = if input.used {
            "declare it alike in both"
        } else {
            "remove it, or declare it alike in both"
        };
        (warning.about(&input.name).with_help(help)).with_note(
            "Vulkan wants an output of the same type for every input, even one that is never read",
        )
    };
    inputs.into_iter().map(warning).collect()
}

/// Vulkan's interface match. `maintenance4` allows the wider output, unless it is in an array or matrix.
fn matches(output: &Variable, input: &Variable) -> bool {
    let shape = |it: &Variable| (it.location, it.columns, it.lengths.clone());
    let is_wide_enough =
        output.rows == input.rows || (output.rows > input.rows && input.vectors() == 1);
    fits(output, input) && shape(output) == shape(input) && is_wide_enough
}

/// Whether `output` may supply a component of `input`. It may be the wider vector.
fn fits(output: &Variable, input: &Variable) -> bool {
    let traits = |it: &Variable| (it.scalar, it.component, it.patch, it.per_primitive);
    traits(output) == traits(input)
}

fn describe(variable: &Variable) -> String {
    let rate = match (variable.patch, variable.per_primitive) {
        (true, _) => "patch ",
        (_, true) => "perprimitive ",
        _ => "",
    };
    let component = match variable.component {
        0 => String::new(),
        component => format!(" from component {component}"),
    };
    format!("`{rate}{} {}`{component}", variable.describe(), variable.name)
}
