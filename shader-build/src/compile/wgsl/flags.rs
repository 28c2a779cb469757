//! Defines and variants as WESL's flags.

use shader_worker::wgsl_text::tokens;

use crate::model::{Diagnostic, VariantValue};
use crate::plan::Job;
use crate::source::{Includes, Mention};

/// Those of the settings, and one for each axis. A bool is 1 or 0, as in the settings.
pub(super) fn defines(job: &Job) -> Vec<(String, String)> {
    let mut defines = job.options.defines.clone();
    defines.extend(job.variant.iter().filter_map(|(axis, value)| match value {
        VariantValue::Preset(_) => None,
        other => Some((axis.clone(), other.to_string())),
    }));
    let as_number =
        |value: String| value.parse::<bool>().map_or(value, |it| u8::from(it).to_string());
    defines.into_iter().map(|(name, value)| (name, as_number(value))).collect()
}

/// A warning for each flag that looks like a value of an axis and is none, so that it is always off.
pub(super) fn misspelt(job: &Job, includes: &Includes) -> Vec<Diagnostic> {
    let flags =
        Vec::from_iter(job.variant_words.iter().map(|(axis, word)| format!("{axis}_{word}")));
    let flags = Vec::from_iter(flags.iter().map(String::as_str));
    let is_misspelt = |flag: &str| {
        let is_of = |axis: &str| flag.strip_prefix(axis).is_some_and(|rest| rest.starts_with('_'));
        let is_value = job.variant_words.iter().any(|(axis, word)| is_of(axis) || flag == word);
        let is_set =
            job.options.defines.contains_key(flag) || job.variant.iter().any(|it| it.0 == flag);
        is_value && !is_set && !flags.contains(&flag)
    };
    let mut warnings = Vec::new();
    for (source, file) in includes.sources.iter().enumerate().filter(|_| !flags.is_empty()) {
        // How many brackets of a condition are open.
        let mut depth = 0;
        for [at, attribute, token] in tokens(&file.content.text).array_windows() {
            if depth > 0 || (at.text == "@" && matches!(attribute.text, "if" | "elif")) {
                depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            }
            if depth > 0 && is_misspelt(token.text) {
                let warning =
                    Diagnostic::warning(format!("no variant turns on the flag `{}`", token.text));
                let mention = Mention { source, offset: token.start };
                warnings.push(includes.place_at(warning.suggest(token.text, &flags), mention));
            }
        }
    }
    warnings
}
