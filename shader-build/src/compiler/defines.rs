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
    let mentions = |names: &[&str], word: &str| {
        directives.iter().any(|directive| {
            names.contains(&directive.name)
                && scan::find_word(directive.rest, word).next().is_some()
        })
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
        mentions(&["ifdef", "ifndef"], word)
            || directives.iter().any(|directive| follows_defined(directive.rest))
    };

    for (axis, value) in &job.variant {
        match value {
            VariantValue::Bool(false) if asks_if_defined(axis) && !is_defined(axis) => {
                defines.remove(axis)
            }
            VariantValue::Bool(flag) => defines.insert(axis.clone(), u8::from(*flag).to_string()),
            value => defines.insert(axis.clone(), value.to_string()),
        };
    }
    // From 1, so that a misspelt word, which counts as 0, equals none of them.
    for (number, (axis, word)) in (1..).zip(&job.variant_words) {
        if mentions(&["if", "elif"], axis) && !is_defined(word) {
            defines.entry(word.clone()).or_insert_with(|| number.to_string());
        }
    }
    Ok(defines)
}
