//! Compiles GLSL and HLSL with the bundled glslang.

use shader_worker::{Header, Input, Reply, Request, Status};

use super::expand::{Expansion, line_name};
use super::pool::Pool;
use super::{Compilers, Invocation, Raw, debug_source, glslang_hlsl, glslang_log, no_entry_point};
use crate::options::Choice;
use crate::plan::Job;
use crate::source::{Includes, scan};
use crate::{Compiler, Diagnostic, Language, Stage, spirv};

pub(super) const OTHER_COMPILERS: &str = "the bundled compiler knows only part of HLSL: set `compiler = \"dxc\"` or `compiler = \"slangc\"` for this file";

/// Signs of HLSL that glslang cannot read, as opposed to a typo.
const NEWER_HLSL: &[&str] = &[
    "RayQuery",
    "RaytracingAccelerationStructure",
    "RayDesc",
    "template",
    "ResourceDescriptorHeap",
    "SamplerDescriptorHeap",
    "NonUniformResourceIndex",
    "SV_Barycentrics",
    "SV_ShadingRate",
    "SV_ViewID",
    "RawBufferLoad",
    "BufferPointer",
    "SpirvType",
    "ext_instruction",
    "CheckAccessFullyMapped",
    "enum",
    "operator",
    "int64_t",
    "uint64_t",
    "GetAttributeAtVertex",
    "select",
];

pub(super) fn compile(
    pool: &Pool,
    invocation: &Invocation,
    includes: &mut Includes,
) -> Result<Raw, Vec<Diagnostic>> {
    let job = invocation.job;
    let hlsl = job.options.language == Language::Hlsl;
    run(pool, invocation, includes).map_err(|mut errors| {
        let stage_is_newer = job.stage.is_some_and(|stage| {
            stage.is_ray_tracing() || matches!(stage, Stage::Task | Stage::Mesh)
        });
        let uses = |word: &&str| {
            includes
                .sources
                .iter()
                .any(|source| scan::find_word(source.content.code(), word).next().is_some())
        };
        if let Some(error) = errors.iter_mut().find(|error| error.is_error())
            && hlsl
            && (stage_is_newer
                || error.message().contains("no matching overloaded function")
                || NEWER_HLSL.iter().any(uses))
        {
            error.0.help.get_or_insert(OTHER_COMPILERS.into());
        }
        errors
    })
}

/// What is wrong with a module of glslang's HLSL may well be glslang's doing.
pub(super) fn with_doubt(error: Diagnostic, job: &Job) -> Diagnostic {
    let is_suspect =
        (job.options.language, job.options.compiler) == (Language::Hlsl, Compiler::Bundled);
    if is_suspect { error.with_note(OTHER_COMPILERS) } else { error }
}

pub(super) fn preprocess(
    pool: &Pool,
    invocation: &Invocation,
    includes: &mut Includes,
) -> Result<String, Vec<Diagnostic>> {
    Ok(prepare(pool, invocation, includes)?.1.unwrap_or_default())
}

fn run(
    pool: &Pool,
    invocation: &Invocation,
    includes: &mut Includes,
) -> Result<Raw, Vec<Diagnostic>> {
    let job = invocation.job;
    let (input, preprocessed) = prepare(pool, invocation, includes)?;
    let table = Compilers::symbol_table(job, &includes.sources[0].content.text);
    let reply =
        pool.call(&Request::Compile(input), table.as_ref(), job.time_limit(), &mut |_, _| {
            Header::default()
        })?;

    // glslang only warns of this, and writes a valid module that does nothing.
    if reply.log.contains("Entry point not found") || reply.log.contains("Missing entry point") {
        return Err(no_entry_point(job).into());
    }
    let warnings = messages(&reply, includes);
    if warnings.iter().any(Diagnostic::is_error) {
        return Err(warnings);
    }
    let mut words = spirv::words_from_bytes(&reply.output)?;
    if job.options.debug_info {
        let sources =
            includes.sources.iter().map(|source| (line_name(source), &*source.content.text));
        debug_source::embed(&mut words, &sources.collect::<Vec<_>>())?;
    }
    Ok(Raw { words, preprocessed, warnings })
}

/// What the parser is to be given, and the preprocessor's text if that had to run.
fn prepare(
    pool: &Pool,
    invocation: &Invocation,
    includes: &mut Includes,
) -> Result<(Input, Option<String>), Vec<Diagnostic>> {
    let (job, options) = (invocation.job, &invocation.job.options);
    let hlsl = options.language == Language::Hlsl;
    let shader = includes.sources[0].clone();
    let table = Compilers::symbol_table(job, &shader.content.text);
    if !hlsl && !shader.content.text.contains("version") {
        return Err(Diagnostic::error("the shader has no `#version` line")
            .with_help("start it with `#version 450`")
            .into());
    }
    let mut input = Input {
        hlsl,
        stage: job.stage.unwrap_or(Stage::Compute).extension().into(),
        target: options.target.for_compiler().word().into(),
        entry: job.entry_name().into(),
        preamble: invocation
            .defines
            .iter()
            .map(|(name, value)| format!("#define {name} {value}\n"))
            .collect(),
        text: String::new(),
        allow_unbound: hlsl || options.auto_bind,
        relaxed: options.relaxed,
        hlsl_16bit_types: options.hlsl_16bit_types,
        debug_name: if options.debug_info { line_name(&shader) } else { String::new() },
    };

    let mut expansion = Expansion::new(includes);
    let has_includes = expansion.has_includes();
    if has_includes && !hlsl && !shader.content.text.contains("GL_ARB_shading_language_include") {
        input.preamble += "#extension GL_GOOGLE_include_directive : enable\n";
    }
    let mut preprocessed = None;
    if invocation.wants_preprocessed
        || (has_includes && (hlsl || !expansion.foresee(&input.preamble)))
    {
        expansion = Expansion::new(includes);
        let request = Request::Preprocess(Input { text: expansion.root_text(), ..input.clone() });
        let reply = pool.call(&request, table.as_ref(), job.time_limit(), &mut |tag, depth| {
            expansion.include(tag, depth)
        });
        if !expansion.errors.is_empty() {
            return Err(expansion.errors);
        }
        let reply = reply?;
        if reply.status != Status::Done {
            return Err(messages(&reply, includes));
        }
        preprocessed = Some(String::from_utf8_lossy(&reply.output).into_owned());
    }
    input.text =
        expansion.spliced(has_includes && !hlsl && line_numbers_itself(shader.content.code()));
    if has_includes && !hlsl {
        input.preamble += "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";
    }
    if hlsl {
        input.text = glslang_hlsl::respell(input.text);
    }
    Ok((input, preprocessed))
}

/// The reply's messages, among which is an error if it failed.
fn messages(reply: &Reply, includes: &Includes) -> Vec<Diagnostic> {
    let mut names: Vec<_> =
        includes.sources.iter().map(|source| (line_name(source), source.name.as_str())).collect();
    names.push(("0".into(), &includes.sources[0].name));
    let mut messages = glslang_log::parse(&reply.log, &names);
    if reply.status != Status::Done && !messages.iter().any(Diagnostic::is_error) {
        messages.push(
            Diagnostic::error("the compiler refused the file")
                .with_note(glslang_log::shorten(reply.log.trim())),
        );
    }
    messages
}

fn line_numbers_itself(code: &str) -> bool {
    let version = scan::version(code).unwrap_or_default();
    let number = version.split_whitespace().next().and_then(|number| number.parse::<u32>().ok());
    !version.ends_with("es") && number.is_some_and(|number| number < 330)
}
