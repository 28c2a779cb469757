//! The macros that a job is compiled with.

use std::collections::BTreeMap;

use crate::Diagnostic;
use crate::options::VariantValue;
use crate::plan::Job;
use crate::source::{Includes, scan};

/// The defines of the settings and of the variant.
///
/// Two habits would silently give every variant the same code, so the sources are consulted:
/// `#ifdef SKINNED` holds when `SKINNED` is 0, and `#if QUALITY == HIGH` always holds when nothing
/// defines the words.
pub(super) fn of(
    job: &Job,
    includes: &mut Includes,
) -> Result<BTreeMap<String, String>, Diagnostic> {
    let mut defines: BTreeMap<_, _> =
        super::hlsl_types::aliases(&job.options).chain(job.options.defines.clone()).collect();
    if job.variant.is_empty() {
        return Ok(defines);
    }
    includes.resolve_all()?;
    let directives: Vec<_> = includes
        .sources
        .iter()
        .flat_map(|source| scan::directives(source.content.code()))
        .collect();
    let names = |directive: &scan::Directive, word: &str| {
        scan::find_word(directive.rest, word).next().is_some()
    };
    let is_defined = |word: &str| {
        let defines_it = |rest: &str| scan::find_word(rest.trim_start(), word).next() == Some(0);
        directives.iter().any(|directive| directive.name == "define" && defines_it(directive.rest))
    };
    let asks_if_defined = |word: &str| {
        let follows_defined = |rest: &str| {
            scan::find_word(rest, word).any(|offset| {
                rest[..offset].trim_end_matches([' ', '\t', '(']).ends_with("defined")
            })
        };
        directives.iter().any(|directive| match directive.name {
            "ifdef" | "ifndef" => names(directive, word),
            _ => follows_defined(directive.rest),
        })
    };

    // `#ifndef SKINNED` and then `#define SKINNED 1` would turn an undefined `false` into `true`.
    let has_default = |axis: &str| {
        directives.windows(2).any(|pair| {
            let is_test = matches!(pair[0].name, "ifndef" | "if") && names(&pair[0], axis);
            is_test
                && pair[1].name == "define"
                && scan::find_word(pair[1].rest.trim_start(), axis).next() == Some(0)
        })
    };

    for (axis, value) in &job.variant {
        match value {
            VariantValue::Bool(false) if asks_if_defined(axis) && !has_default(axis) => {
                defines.remove(axis)
            }
            VariantValue::Bool(flag) => defines.insert(axis.clone(), u8::from(*flag).to_string()),
            value => defines.insert(axis.clone(), value.to_string()),
        };
    }

    // From 1, so that a misspelt word, which counts as 0, equals none of them.
    let mut numbers = 1_u32..;
    for values in job.variant_words.chunk_by(|a, b| a.0 == b.0) {
        let (axis, words) = (&values[0].0, values.iter().map(|(_, word)| word));
        let is_compared = directives.iter().any(|directive| {
            let names_a_word = || words.clone().any(|word| names(directive, word));
            match directive.name {
                "if" | "elif" => names(directive, axis) || names_a_word(),
                "define" => {
                    names(directive, axis)
                        && names_a_word()
                        && directive.rest.contains(['=', '<', '>'])
                }
                _ => false,
            }
        });
        let (own, open): (Vec<_>, Vec<_>) =
            words.partition(|word| is_defined(word) || job.options.defines.contains_key(*word));
        match (own.first(), open.first()) {
            _ if !is_compared => {}
            // Our numbers could equal theirs.
            (Some(own), Some(open)) => {
                let message =
                    format!("of the values of `{axis}`, `{own}` is a macro and `{open}` is not");
                return Err(Diagnostic::error(message)
                    .about(*own)
                    .with_help("define all of them, or none"));
            }
            _ => defines.extend(
                open.into_iter().cloned().zip(numbers.by_ref().map(|number| number.to_string())),
            ),
        }
    }
    Ok(defines)
}
