//! Keeps glslang, bundled or in `glslc`, from misreading HLSL that was written for DXC.
//!
//! It passes over what it does not know, and the module is then valid but wrong. What it can do
//! under another spelling is respelled, and the rest is refused.

use std::ops::Range;

use super::bundled::OTHER_COMPILERS;
use super::{Raw, hlsl_offsets};
use crate::source::scan;
use crate::{Diagnostic, bind};

/// The system values that it knows, without `SV_`. It takes any other for a user's variable.
const SYSTEM_VALUES: &str = "CLIPDISTANCE COVERAGE CULLDISTANCE DEPTH DEPTHGREATEREQUAL \
    DEPTHLESSEQUAL DISPATCHTHREADID DOMAINLOCATION GROUPID GROUPINDEX GROUPTHREADID GSINSTANCEID \
    INSIDETESSFACTOR INSTANCEID ISFRONTFACE OUTPUTCONTROLPOINTID POSITION PRIMITIVEID \
    RENDERTARGETARRAYINDEX SAMPLEINDEX STENCILREF TARGET TESSFACTOR VERTEXID VIEWID VIEWPORTARRAYINDEX";

/// The starts of the names of attributes that change a module's interface or its meaning.
const ESSENTIAL_ATTRIBUTES: &[&str] = &[
    "index",
    "image_format",
    "format_",
    "ext_",
    "shader_record_",
    "post_depth_coverage",
    "early_and_late_tests",
    "spvexecutionmode",
];
/// Attributes that we act on ourselves.
const OUR_ATTRIBUTES: &[&str] = &["shader", "offset", "counter_binding", "combinedImageSampler"];

/// `text` as glslang needs it. Every line keeps its number.
pub(super) fn respell(text: String) -> String {
    let mut text = bind::spell_push_constants_for_glslang(text);
    if !text.contains("image_format") {
        return text;
    }
    let code = scan::blank_comments(&text);
    let formats = attributes(&code)
        .filter(|(_, name, format)| *name == "image_format" && scan::is_identifier(format));
    for (span, _, format) in formats.collect::<Vec<_>>().into_iter().rev() {
        text.replace_range(
            span,
            &format!("[[spv::format_{}]]", format.replace("r11g11b10f", "r11fg11fb10f")),
        );
    }
    text
}

/// Each `[[vk::name(argument)]]` that is on one line, with the argument out of its quotes.
fn attributes(code: &str) -> impl Iterator<Item = (Range<usize>, &str, &str)> {
    code.match_indices("[[").filter_map(|(start, _)| {
        let rest = &code[start + 2..];
        let inner =
            &rest[..rest.find(['[', ']', '\n']).filter(|end| rest[*end..].starts_with("]]"))?];
        let call = inner.trim().strip_prefix("vk")?.trim_start().strip_prefix("::")?;
        let (name, argument) = call.strip_suffix(')')?.split_once('(')?;
        Some((start..start + inner.len() + 4, name.trim(), argument.trim_matches([' ', '\t', '"'])))
    })
}

/// Refuses a module for which glslang ignored something that matters.
pub(super) fn review(mut raw: Raw) -> Result<Raw, Vec<Diagnostic>> {
    let unknown = |what: String| {
        Diagnostic::error(format!("glslang would ignore {what}")).with_help(OTHER_COMPILERS)
    };
    let mut errors = Vec::new();
    raw.warnings.retain(|warning| {
        let attribute = warning
            .0
            .subject
            .as_deref()
            .filter(|_| warning.message().ends_with("unrecognized attribute"));
        let Some(name) = attribute else { return true };
        if ESSENTIAL_ATTRIBUTES.iter().any(|start| name.starts_with(start)) {
            let mut error = unknown(format!("this `{name}` attribute")).about(name);
            (error.0.file, error.0.line) = (warning.0.file.clone(), warning.line());
            errors.push(error);
        }
        !OUR_ATTRIBUTES.contains(&name)
    });

    let text = raw.preprocessed.as_deref().unwrap_or_default();
    let builtins =
        attributes(text).filter(|(_, name, builtin)| *name == "builtin" && *builtin != "PointSize");
    errors.extend(
        builtins.map(|(_, _, builtin)| unknown(format!("the built-in `{builtin}`")).about(builtin)),
    );
    for after_colon in text.split(':').skip(1).map(str::trim_start) {
        let semantic =
            after_colon.split(|c| !scan::is_word_character(c)).next().unwrap_or_default();
        let upper = semantic.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_uppercase();
        if upper
            .strip_prefix("SV_")
            .is_some_and(|name| SYSTEM_VALUES.split(' ').all(|known| known != name))
        {
            errors.push(unknown(format!("the system value `{semantic}`")).about(semantic));
        }
    }
    errors.extend(hlsl_offsets::apply(&mut raw.words, text).err());
    errors.dedup();
    if errors.is_empty() { Ok(raw) } else { Err(errors) }
}
