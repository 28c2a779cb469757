//! The command line of each compiler.
//!
//! Files go by names that we made, and a define is joined to its `-D`, so no text of the user's but
//! `compiler-args` can become an option.

use std::path::Path;

use super::staging::Staged;
use crate::compiler::Invocation;
use crate::options::{Choice, CompileOptions};
use crate::plan::Job;
use crate::source::scan;
use crate::{Compiler, Diagnostic, Language, Stage, Target};

pub(super) const OUTPUT: &str = "output.spv";
pub(super) const DEPENDENCIES: &str = "output.d";
/// Only DXC preprocesses to a file.
pub(super) const PREPROCESSED: &str = "output.i";

/// Keeps the unused resources that glslc drops when it legalises HLSL. Up to 2023.2 it lacks this.
pub(super) const PRESERVE_BINDINGS: &str = "-fpreserve-bindings";

/// Keeps unused resources in slangc, which crashes with it on pointers in push constants.
pub(super) const PRESERVE_PARAMS: &str = "-preserve-params";

/// The oldest that has every stage, 16-bit types, ray queries and descriptor heaps.
const SHADER_MODEL: &str = "6_6";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Preprocess,
    Compile,
}

/// Refuses settings that the compiler cannot serve, or that would have it read untracked files.
pub(super) fn check(options: &CompileOptions) -> Result<(), Diagnostic> {
    let (compiler, name) = (options.compiler, options.compiler.word());
    let reads_language = match options.language {
        Language::Glsl => compiler == Compiler::Glslc,
        Language::Slang => compiler == Compiler::Slangc,
        Language::Hlsl | Language::Spirv => true,
    };
    if !reads_language {
        let error = Diagnostic::error(format!(
            "`{name}` does not compile {}",
            options.language.word().to_uppercase()
        ));
        return Err(error.with_help(
            "set `compiler` in a rule that matches only its files, or set `language` for this one",
        ));
    }
    if options.target == Target::OpenGl4_5 && compiler != Compiler::Glslc {
        return Err(Diagnostic::error(format!("`{name}` makes no SPIR-V for OpenGL"))
            .with_help("use the bundled compiler or `glslc`"));
    }
    if options.relaxed && options.language == Language::Glsl {
        return Err(Diagnostic::error("`glslc` has no relaxed Vulkan rules")
            .with_help("use the bundled compiler for this file"));
    }
    if let Some((name, _)) =
        options.defines.iter().find(|(_, value)| value.contains("__has_include"))
    {
        return Err(Diagnostic::error(format!(
            "the define `{name}` uses `__has_include`, which is tracked only in sources"
        )));
    }
    for argument in &options.compiler_args {
        if let Some((why, help)) = objection(compiler, argument) {
            return Err(
                Diagnostic::error(format!("`{argument}` in `compiler-args` {why}")).with_help(help)
            );
        }
    }
    Ok(())
}

fn objection(compiler: Compiler, argument: &str) -> Option<(&'static str, &'static str)> {
    // DXC takes `/I` for `-I` on every system.
    let option = argument
        .strip_prefix('-')
        .or(argument.strip_prefix('/').filter(|_| compiler == Compiler::Dxc));
    let is_one_of = |names: &[&str]| option.is_some_and(|option| names.contains(&option));
    let starts_with = |prefixes: &[&str]| {
        option.is_some_and(|option| prefixes.iter().any(|prefix| option.starts_with(prefix)))
    };
    let (reads, writes) = match compiler {
        Compiler::Glslc => (
            starts_with(&["flimit-file"]),
            is_one_of(&["E", "S"]) || starts_with(&["o", "M", "mfmt"]),
        ),
        Compiler::Dxc => (
            starts_with(&["import-binding-table"]),
            is_one_of(&["P", "Po", "M", "MD"]) || starts_with(&["Fo", "Fe", "Fi", "MF"]),
        ),
        _ => (
            is_one_of(&["r", "spirv-core-grammar"]) || starts_with(&["load-"]),
            is_one_of(&["o", "E", "target", "depfile"]),
        ),
    };
    // A relative path finds nothing in the private folder, unless it climbs out.
    let value = argument.rsplit('=').next().filter(|_| !starts_with(&["D"])).map(Path::new);
    let names_file =
        value.is_some_and(|path| path.starts_with("..") || (path.is_absolute() && path.is_file()));
    if starts_with(&["I"]) {
        Some((
            "names a folder whose headers would not be tracked",
            "list the folder in the `include` setting",
        ))
    } else if reads || names_file || argument.starts_with('@') {
        Some((
            "has the compiler read a file that would not be tracked",
            "write what the file holds in the settings, or include it from the shader",
        ))
    } else {
        writes.then_some((
            "changes what the compiler writes",
            "remove it: `cargo shader build --out` writes SPIR-V files",
        ))
    }
}

pub(super) fn of(
    invocation: &Invocation,
    staged: &Staged,
    step: Step,
) -> Result<Vec<String>, Diagnostic> {
    let job = invocation.job;
    if !scan::is_identifier(job.entry_name()) {
        return Err(Diagnostic::error(format!(
            "the entry point `{}` is not a function's name",
            job.entry_name()
        )));
    }
    let stage = job.stage.unwrap_or(Stage::Compute);
    // Everything in it is ours or an identifier, so it can be split at its spaces.
    let ours = match job.options.compiler {
        Compiler::Glslc => glslc(job, stage, step),
        Compiler::Dxc => dxc(job, stage, step),
        _ => slangc(job, stage, step),
    };
    let mut arguments: Vec<_> = ours.split_whitespace().map(str::to_owned).collect();
    arguments.extend(invocation.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
    arguments.extend(job.options.compiler_args.iter().cloned());
    let root = staged.root_file.clone();
    // glslc applies options to the files after them, and slangc to the file before them.
    let at = if job.options.compiler == Compiler::Slangc { 0 } else { arguments.len() };
    arguments.insert(at, root);
    Ok(arguments)
}

fn when(condition: bool, arguments: &str) -> &str {
    if condition { arguments } else { "" }
}

fn glslc(job: &Job, stage: Stage, step: Step) -> String {
    let options = &job.options;
    let hlsl = options.language == Language::Hlsl;
    [
        &format!("-x {} -fshader-stage={}", options.language.word(), stage.extension()),
        &format!("--target-env={} -O0", options.target.for_compiler().word()),
        when(hlsl, &format!("-fentry-point={} {PRESERVE_BINDINGS}", job.entry_name())),
        when(hlsl && options.hlsl_16bit_types, "-fhlsl-16bit-types"),
        // These silence the errors. The numbers are chosen afterwards, as for every compiler.
        when(!hlsl && options.auto_bind, "-fauto-bind-uniforms -fauto-map-locations"),
        when(options.debug_info, "-g"),
        when(step == Step::Preprocess, "-E"),
        when(step == Step::Compile, &format!("-o {OUTPUT} -MD -MF {DEPENDENCIES}")),
    ]
    .join(" ")
}

fn dxc(job: &Job, stage: Stage, step: Step) -> String {
    let options = &job.options;
    let kind = match stage {
        Stage::Vertex => "vs",
        Stage::TessellationControl => "hs",
        Stage::TessellationEvaluation => "ds",
        Stage::Geometry => "gs",
        Stage::Task => "as",
        Stage::Mesh => "ms",
        Stage::Fragment => "ps",
        Stage::Compute => "cs",
        _ => "lib",
    };
    // DXC knows no 1.4, whose SPIR-V is that of 1.3.
    let target = if options.target == Target::Vulkan1_4 {
        Target::Vulkan1_3
    } else {
        options.target.for_compiler()
    };
    [
        &format!(
            "-spirv -T {kind}_{SHADER_MODEL} -fspv-target-env={} -encoding utf8",
            target.word()
        ),
        "-O0 -fspv-preserve-bindings -fspv-preserve-interface",
        // A library holds every function that has a `[shader]` attribute.
        when(!stage.is_ray_tracing(), &format!("-E {}", job.entry_name())),
        when(options.hlsl_16bit_types, "-enable-16bit-types"),
        when(options.debug_info, "-fspv-debug=line"),
        when(step == Step::Preprocess, &format!("-P -Fi {PREPROCESSED}")),
        when(step == Step::Compile, &format!("-Fo {OUTPUT}")),
    ]
    .join(" ")
}

fn slangc(job: &Job, stage: Stage, step: Step) -> String {
    let options = &job.options;
    let hlsl = options.language == Language::Hlsl;
    let stage = match stage {
        Stage::TessellationControl => "hull".into(),
        Stage::TessellationEvaluation => "domain".into(),
        Stage::Task => "amplification".into(),
        _ => stage.name().replace('_', ""),
    };
    let (major, minor) = spirv_version(options.target);
    [
        &format!(
            "-target spirv -profile spirv_{major}_{minor} -entry {} -stage {stage}",
            job.entry_name()
        ),
        PRESERVE_PARAMS,
        "-O0 -fvk-use-entrypoint-name -matrix-layout-column-major",
        // Left alone, slangc packs a cbuffer as std140.
        when(hlsl, "-fvk-use-dx-layout"),
        when(options.debug_info, "-g1"),
        when(step == Step::Preprocess, "-E"),
        when(step == Step::Compile, &format!("-o {OUTPUT} -depfile {DEPENDENCIES}")),
    ]
    .join(" ")
}

/// The newest version of SPIR-V that a target reads.
pub(super) fn spirv_version(target: Target) -> (u32, u32) {
    match target {
        Target::Vulkan1_0 | Target::OpenGl4_5 => (1, 0),
        Target::Vulkan1_1 | Target::Wgpu => (1, 3),
        Target::Vulkan1_2 => (1, 5),
        Target::Vulkan1_3 | Target::Vulkan1_4 => (1, 6),
    }
}
