//! `slangc`, for Slang and HLSL.

use super::installed::messages::Heading;
use super::installed::program::{
    ArgumentChange, DEPENDENCIES, Fallback, OUTPUT, Phase, Program, when,
};
use crate::model::{Compiler, DebugInfo, Diagnostic, Language, Severity, Stage};
use crate::plan::Job;
use crate::settings::CompileOptions;

/// Keeps unused resources in slangc, which fails with it on pointers in push constants and on
/// byte buffers that are unused or in an array.
const PRESERVE_PARAMS: &str = "-preserve-params";
/// How the codes of slangc's internal errors start.
const SLANG_INTERNAL_ERROR: &str = "9999";

/// slangc's warning about a `register` without a `vk::binding`. It takes the number as it is.
const SLANG_REGISTER: &str = "39029";
/// Its warning about a `register` on a type that Direct3D lacks.
const SLANG_VULKAN_REGISTER: &str = "39013";
/// Its warning about resources on one binding. Those of HLSL have yet to be shifted.
const SLANG_OVERLAP: &str = "39001";
/// Its warning about capabilities that the profile does not list.
const SLANG_PROFILE: &str = "41012";
/// Loose globals are ordinary HLSL, and we place counters ourselves.
const SLANG_HLSL_NOISE: &[&str] = &["implicitly a global shader parameter", "vk_counter_binding"];

pub(crate) const SLANGC: Program = Program {
    compiler: Compiler::Slangc,
    languages: &[Language::Hlsl, Language::Slang],
    has_opengl: false,
    is_glslang: false,
    has_imports: true,
    lists_inputs: true,
    preprocessed_file: None,
    source_comes_first: true,
    version_flag: "-v",
    where_to_get: "or for all three, https://github.com/shader-slang/slang/releases",
    option_marks: &['-'],
    reading_options: &["r", "spirv-core-grammar", "load-*"],
    writing_options: &["o", "E", "target", "depfile"],
    // To slangc these types are never 32 bits wide.
    type_aliases: |options| {
        let wide = &[
            ("half", "float"),
            ("min16float", "float"),
            ("min16int", "int"),
            ("min16uint", "uint"),
        ];
        if options.hlsl_16bit_types { &[] } else { wide }
    },
    arguments,
    fallbacks: &[
        Fallback {
            applies: |exited| {
                exited.stderr.contains("already has a body")
                    || exited.stderr.contains("redefinition")
            },
            change: ArgumentChange::WithoutAliases,
        },
        Fallback {
            applies: |exited| exited.is_fault() || exited.stderr.contains(SLANG_INTERNAL_ERROR),
            change: ArgumentChange::Without(&[PRESERVE_PARAMS]),
        },
    ],
    folding_arguments: &[],
    has_untyped_literals: false,
    built_in_headers: &[],
    review: |_, _| Ok(()),
    messages,
};

fn arguments(job: &Job, stage: Stage, phase: Phase) -> String {
    let options = &job.options;
    let hlsl = options.language == Language::Hlsl;
    let stage = match stage {
        Stage::TessellationControl => "hull".into(),
        Stage::TessellationEvaluation => "domain".into(),
        Stage::Task => "amplification".into(),
        _ => stage.name().replace('_', ""),
    };
    let (major, minor) = options.target.spirv_version();
    [
        &format!(
            "-target spirv -profile spirv_{major}_{minor} -entry {} -stage {stage}",
            job.entry_name()
        ),
        PRESERVE_PARAMS,
        "-O0 -fvk-use-entrypoint-name -matrix-layout-column-major",
        // Left alone, slangc packs a cbuffer as std140.
        when(hlsl, "-fvk-use-dx-layout"),
        // It passes over DXC's name for this attribute, and would make a uniform buffer.
        when(hlsl, "-Dshader_record_ext=shader_record"),
        when(options.debug_info == DebugInfo::Lines, "-g1"),
        when(options.debug_info == DebugInfo::Full, "-g2"),
        when(phase == Phase::Preprocess, "-E"),
        when(phase == Phase::Compile, &format!("-o {OUTPUT} -depfile {DEPENDENCIES}")),
    ]
    .join(" ")
}

/// Older versions print `file(line): error 1: text`. Newer ones print as rustc does, with the place
/// on the next line and the fuller text beside the carets.
fn messages(log: &str, options: &CompileOptions) -> Vec<Diagnostic> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut has_label = false;
    for line in log.lines() {
        let gutter = line
            .split_once('|')
            .filter(|(number, _)| number.trim().bytes().all(|byte| byte.is_ascii_digit()));
        if let (Some((number, marks)), Some(last)) = (gutter, headings.last_mut()) {
            let label = marks
                .trim_start()
                .strip_prefix('^')
                .map_or("", |rest| rest.trim_start_matches('^').trim());
            if number.trim().is_empty() && !label.is_empty() && !has_label {
                (last.text, has_label) = (label.trim_end_matches('.'), true);
            }
        } else if let (Some(at), Some(last)) =
            (line.trim_start().strip_prefix("--> "), headings.last_mut())
        {
            last.place = if last.place.is_empty() { at.trim() } else { last.place };
        } else if let Some(heading) = Heading::parse(line) {
            headings.push(heading);
            has_label = false;
        }
    }
    let hlsl = options.language == Language::Hlsl;
    let ignores_shifts = !hlsl && options.register_shifts != Default::default();
    let (mut messages, mut is_noise) = (Vec::new(), false);
    for heading in headings {
        if ignores_shifts && matches!(heading.code, SLANG_REGISTER | SLANG_VULKAN_REGISTER) {
            messages.push(heading.locate(unshifted_register()));
            is_noise = true;
            continue;
        }
        if let Some(severity) = heading.severity {
            let is_listed = match heading.code {
                SLANG_REGISTER | SLANG_PROFILE => true,
                SLANG_OVERLAP => hlsl,
                _ => hlsl && SLANG_HLSL_NOISE.iter().any(|text| heading.text.contains(text)),
            };
            is_noise = severity == Severity::Warning && is_listed;
        }
        if !is_noise {
            heading.add_to(&mut messages);
        }
    }
    messages
}

/// slangc numbers a Slang file's resources around its registers, so they cannot move afterwards.
fn unshifted_register() -> Diagnostic {
    Diagnostic::error("`register-shifts` does not apply to the registers of a Slang file")
        .with_help(
            "add `[[vk::binding(N)]]`, or set `register-shifts = {}` in a rule for this file",
        )
}
