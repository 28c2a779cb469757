//! Microsoft's `dxc`.

use super::installed::messages::Heading;
use super::installed::process::Exited;
use super::installed::program::{ArgumentChange, Fallback, OUTPUT, Phase, Program, when};
use crate::model::{Choice, Compiler, DebugInfo, Diagnostic, Language, Stage, Target};
use crate::plan::Job;
use crate::settings::CompileOptions;
use crate::spirv::{self, Op};
use crate::support::text::shorten;

const PREPROCESSED: &str = "output.i";
/// The oldest shader model that has every stage, 16-bit types, ray queries and descriptor heaps.
const SHADER_MODEL: &str = "6_6";

pub(crate) const DXC: Program = Program {
    compiler: Compiler::Dxc,
    languages: &[Language::Hlsl],
    has_opengl: false,
    is_glslang: false,
    has_imports: false,
    // It lists its inputs only instead of compiling.
    lists_inputs: false,
    preprocessed_file: Some(PREPROCESSED),
    source_comes_first: false,
    version_flag: "--version",
    where_to_get: "or for Windows and Linux, https://github.com/microsoft/DirectXShaderCompiler/releases (the Windows SDK's dxc cannot write SPIR-V)",
    option_marks: &['-', '/'],
    reading_options: &["import-binding-table*"],
    writing_options: &["P", "Po", "M", "MD", "Fo*", "Fe*", "Fi*", "MF*"],
    type_aliases: |_| &[],
    arguments,
    fallbacks: &[
        Fallback { applies: needs_newer_model, change: ArgumentChange::Ending("_6_6", "_6_8") },
        Fallback { applies: needs_newer_model, change: ArgumentChange::Ending("_6_8", "_6_9") },
        Fallback { applies: failed_after_parsing, change: ArgumentChange::Without(&["-O0"]) },
        Fallback {
            applies: failed_after_parsing,
            change: ArgumentChange::Without(&["-fspv-preserve-interface"]),
        },
        Fallback {
            applies: failed_after_parsing,
            change: ArgumentChange::Without(&["-fspv-preserve-bindings"]),
        },
    ],
    folding_arguments: &["-O3"],
    has_untyped_literals: true,
    built_in_headers: &["vk/", "dx/", "enable_if", "type_traits", "vector_utils"],
    review: refuse_unasked_mesh_extension,
    messages,
};

fn arguments(job: &Job, stage: Stage, phase: Phase) -> String {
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
        when(options.debug_info == DebugInfo::Lines, "-fspv-debug=line"),
        when(options.debug_info == DebugInfo::Full, "-fspv-debug=vulkan-with-source"),
        when(phase == Phase::Preprocess, &format!("-P -Fi {PREPROCESSED}")),
        when(phase == Phase::Compile, &format!("-Fo {OUTPUT}")),
    ]
    .join(" ")
}

fn needs_newer_model(exited: &Exited) -> bool {
    let log = exited.stderr.to_lowercase();
    log.contains("shader model") || log.contains("in shader profile")
}

/// Whether the fault is in its own SPIR-V, which its optimiser often mends.
fn failed_after_parsing(exited: &Exited) -> bool {
    let stages = [
        "generated SPIR-V is invalid",
        "failed to legalize",
        "failed to optimize",
        "failed to trim",
    ];
    exited.is_fault() || stages.iter().any(|stage| exited.stderr.contains(stage))
}

/// Few devices have that extension, and it draws with other commands than the standard one.
fn refuse_unasked_mesh_extension(
    words: &[u32],
    options: &CompileOptions,
) -> Result<(), Diagnostic> {
    const EXTENSION: &str = "SPV_NV_mesh_shader";
    let is_declared = spirv::instructions(words)?
        .any(|it| it.op == Op::Extension && spirv::string(it.operands).0 == EXTENSION);
    if !is_declared || options.compiler_args.iter().any(|argument| argument.ends_with(EXTENSION)) {
        return Ok(());
    }
    let cause = match options.target.spirv_version() < (1, 4) {
        true => "set `target = \"vulkan1.2\"` or newer",
        false => "use DXC 1.8.2405 or newer",
    };
    Err(Diagnostic::error(format!(
        "dxc made this shader for NVIDIA's `{EXTENSION}`, and not for `SPV_EXT_mesh_shader`"
    ))
    .with_help(format!(
        "{cause}, or ask for it with `compiler-args = [\"-fspv-extension={EXTENSION}\"]`"
    )))
}

/// Clang's format. The line after a message quotes the source, and the next marks a column in it.
fn messages(log: &str, _: &CompileOptions) -> Vec<Diagnostic> {
    let mut messages = Vec::new();
    let mut lines = log.lines().peekable();
    while let Some(line) = lines.next() {
        let is_quoted = lines.peek().is_some_and(|next| {
            next.contains('^') && next.trim_matches([' ', '~', '^', '\r']).is_empty()
        });
        if let Some(failure) = line.strip_prefix("dxc failed : ") {
            messages.push(Diagnostic::error(shorten(&format!("dxc failed: {}", failure.trim()))));
        } else if let Some(heading) = Heading::parse(line).filter(|_| !is_quoted) {
            heading.add_to(&mut messages);
        }
    }
    messages
}
