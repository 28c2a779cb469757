//! Google's `glslc`, which is glslang behind a command line.

use super::glslang;
use super::installed::messages::{Heading, place};
use super::installed::program::{
    ArgumentChange, DEPENDENCIES, Fallback, OUTPUT, Phase, Program, when,
};
use crate::model::{Choice, Compiler, DebugInfo, Diagnostic, Language, Severity, Stage};
use crate::plan::Job;
use crate::settings::CompileOptions;

/// Keeps the unused resources that glslc drops when it legalises HLSL. Up to 2023.2 it lacks this.
const PRESERVE_BINDINGS: &str = "-fpreserve-bindings";

pub(crate) const GLSLC: Program = Program {
    compiler: Compiler::Glslc,
    languages: &[Language::Glsl, Language::Hlsl],
    has_opengl: true,
    is_glslang: true,
    has_imports: false,
    lists_inputs: true,
    preprocessed_file: None,
    source_comes_first: false,
    version_flag: "--version",
    where_to_get: "or on Debian and Ubuntu `apt install glslc`, on Fedora `dnf install glslc`, on Arch `pacman -S shaderc`, on macOS `brew install shaderc`",
    option_marks: &['-'],
    reading_options: &["flimit-file*"],
    writing_options: &["E", "S", "o*", "M*", "mfmt*"],
    type_aliases: glslang::hlsl::type_aliases,
    arguments,
    fallbacks: &[Fallback {
        applies: |exited| {
            exited.stderr.contains(&format!("unknown argument: '{PRESERVE_BINDINGS}'"))
        },
        change: ArgumentChange::Without(&[PRESERVE_BINDINGS]),
    }],
    folding_arguments: &[],
    has_untyped_literals: false,
    built_in_headers: &[],
    review: |_, _| Ok(()),
    messages,
};

fn arguments(job: &Job, stage: Stage, phase: Phase) -> String {
    let options = &job.options;
    let hlsl = options.language == Language::Hlsl;
    [
        &format!("-x {} -fshader-stage={}", options.language.word(), stage.extension()),
        &format!("--target-env={} -O0", options.target.for_compiler().word()),
        when(hlsl, &format!("-fentry-point={} {PRESERVE_BINDINGS}", job.entry_name())),
        when(hlsl && options.hlsl_16bit_types, "-fhlsl-16bit-types"),
        // These silence the errors. The numbers are chosen afterwards, as for every compiler.
        when(!hlsl && options.auto_bind, "-fauto-bind-uniforms -fauto-map-locations"),
        when(options.debug_info != DebugInfo::None, "-g"),
        when(phase == Phase::Preprocess, "-E"),
        when(phase == Phase::Compile, &format!("-o {OUTPUT} -MD -MF {DEPENDENCIES}")),
    ]
    .join(" ")
}

/// glslc rewords glslang's log, so this puts it back into glslang's form.
fn messages(log: &str, _: &CompileOptions) -> Vec<Diagnostic> {
    let (mut reworded, mut files) = (String::new(), Vec::<(String, &str)>::new());
    for line in log.lines() {
        let Some(Heading { place: at, severity: Some(severity), text, .. }) = Heading::parse(line)
        else {
            reworded += &format!("{line}\n");
            continue;
        };
        reworded += if severity == Severity::Error { "ERROR: " } else { "WARNING: " };
        if let Some((file, line, _)) = place(at) {
            if files.iter().all(|(_, known)| *known != file) {
                files.push((file.into(), file));
            }
            reworded += &format!("{file}:{line}: ");
        }
        reworded += &format!("{text}\n");
    }
    glslang::log::parse(&reworded, &files)
}
