//! Compiles GLSL and HLSL with the bundled glslang.

mod es300;
pub(crate) mod hlsl;
pub(crate) mod log;
mod pool;
pub(crate) mod start_errors;

pub(crate) use pool::Pool;

use hlsl::corrections::Corrections;
use shader_worker::{Header, Input, Reply, Request, Status};

use super::contract::{Backend, Invocation, RawModule, SymbolTable, no_entry_point};
use crate::compile::debug_source;
use crate::model::{Choice, DebugInfo, Diagnostic, Language, Stage};
use crate::plan::Job;
use crate::settings::CompileOptions;
use crate::source::lexer::{self, Directive};
use crate::source::{
    Content, Expansion, Includes, Inputs, Source, arb_include_extensions, line_name,
};
use crate::spirv;
use crate::support::text::shorten;

const INCLUDE_EXTENSION: &str = "#extension GL_GOOGLE_include_directive : enable\n";

pub(crate) struct Glslang {
    pub pool: Pool,
}

impl Backend for Glslang {
    fn missing_feature(&self, options: &CompileOptions) -> Option<(&'static str, &'static str)> {
        match options.language {
            Language::Glsl => {
                cfg!(not(any(feature = "glsl", feature = "hlsl"))).then_some(("GLSL", "glsl"))
            }
            Language::Hlsl => cfg!(not(feature = "hlsl")).then_some(("HLSL", "hlsl")),
            Language::Slang | Language::Spirv | Language::Wgsl => None,
        }
    }

    fn identity(&self, _: &CompileOptions, _: &mut Inputs) -> Result<String, Diagnostic> {
        Ok(shader_worker::IDENTITY.to_owned())
    }

    fn is_glslang(&self) -> bool {
        true
    }

    fn type_aliases(&self, options: &CompileOptions) -> &'static [(&'static str, &'static str)] {
        hlsl::type_aliases(options)
    }

    fn symbol_table(&self, job: &Job, shader: &Content) -> Option<SymbolTable> {
        symbol_table(job, shader)
    }

    fn preprocess(
        &self,
        invocation: &Invocation,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>> {
        Ok(prepare(&self.pool, invocation, includes)?.1.unwrap_or_default())
    }

    fn compile(
        &self,
        invocation: &Invocation,
        includes: &mut Includes,
    ) -> Result<RawModule, Vec<Diagnostic>> {
        let mut result = run(&self.pool, invocation, includes);
        if invocation.job.options.language != Language::Hlsl {
            return result;
        }
        if let Err(errors) = &mut result {
            hlsl::point_to_other_compilers(errors);
        }
        hlsl::review(result?)
    }

    #[cfg(feature = "watch")]
    fn shut_down(&self) {
        self.pool.shut_down();
    }
}

fn symbol_table(job: &Job, shader: &Content) -> Option<SymbolTable> {
    let version = match job.options.language {
        Language::Glsl => shader.version().unwrap_or_default(),
        Language::Hlsl => "hlsl".into(),
        Language::Slang | Language::Spirv | Language::Wgsl => return None,
    };
    let number = version.split(' ').next().unwrap_or_default();
    Some(format!(
        "{number} {} {:?} {}",
        version.contains("es"),
        job.options.target,
        job.options.relaxed
    ))
}

fn run(
    pool: &Pool,
    invocation: &Invocation,
    includes: &mut Includes,
) -> Result<RawModule, Vec<Diagnostic>> {
    let (input, preprocessed) = prepare(pool, invocation, includes)?;
    match preprocessed {
        Some(text) if input.hlsl => compile_corrected(pool, invocation.job, input, text, includes),
        _ => compile_input(pool, invocation.job, input, preprocessed, includes),
    }
}

/// Compiles HLSL as it was written if glslang gets all of it right, and else with corrections.
fn compile_corrected(
    pool: &Pool,
    job: &Job,
    input: Input,
    preprocessed: String,
    includes: &Includes,
) -> Result<RawModule, Vec<Diagnostic>> {
    let rename = |mut messages: Vec<Diagnostic>| {
        for message in &mut messages {
            let is_named = |source: &&Source| Some(line_name(source)) == message.0.file;
            message.0.file = includes.sources.iter().find(is_named).map(|it| it.name.clone());
        }
        messages
    };
    let (respelled, shader) =
        (hlsl::respell(preprocessed.clone()), line_name(&includes.sources[0]));
    let corrections = Corrections::new(&respelled, job.entry_name(), &shader).rename_files(rename);
    corrections.compile(|corrected| {
        let input = match corrected {
            // The macros have been expanded, and must not be again.
            Some(text) => Input { text: text.into(), preamble: String::new(), ..input.clone() },
            None => input.clone(),
        };
        compile_input(pool, job, input, Some(preprocessed.clone()), includes)
    })
}

fn compile_input(
    pool: &Pool,
    job: &Job,
    mut input: Input,
    preprocessed: Option<String>,
    includes: &Includes,
) -> Result<RawModule, Vec<Diagnostic>> {
    let shader = &includes.sources[0].content;
    if input.full_debug_info && !shader.includes().is_empty() {
        input.text = with_shader_named(&input, shader);
    }
    let table = symbol_table(job, shader);
    let reply =
        pool.call(&Request::Compile(input), table.as_ref(), job, &mut |_, _| Header::default())?;

    // glslang only warns of this, and writes a valid module that does nothing.
    if reply.log.contains("Entry point not found") || reply.log.contains("Missing entry point") {
        return Err(no_entry_point(job).into());
    }
    let warnings = messages(&reply, includes);
    if warnings.iter().any(Diagnostic::is_error) {
        return Err(warnings);
    }
    let mut words = spirv::words_from_bytes(&reply.output)?;
    if job.options.debug_info != DebugInfo::None {
        let sources =
            includes.sources.iter().map(|source| (line_name(source), &*source.content.text));
        debug_source::embed(&mut words, &sources.collect::<Vec<_>>(), &job.options)?;
    }
    Ok(RawModule { words, preprocessed, warnings })
}

/// The text, with the shader's name on all its own lines. glslang gives a line that has no name to
/// whichever file it was in last.
fn with_shader_named(input: &Input, shader: &Content) -> String {
    let name = format!("\"{}\"", input.debug_name);
    let lines = lexer::directives(&input.text).filter(|it| it.name == "line");
    let unnamed = lines.filter(|it| it.arguments.len() == 2 && it.argument(1) == "0");
    let edits = unnamed.map(|it| (it.arguments[1].span.clone(), name.clone()));
    let mut text = lexer::rewrite(&input.text, edits.collect());
    if input.hlsl {
        return format!("#line 1 {name}\n{text}");
    }
    // Nothing may come before `#version`. What is left of its line keeps that line's number.
    if let Some(end) = shader.directives_named("version").next().map(|it| it.span.end) {
        let line = text[..end].matches('\n').count() + usize::from(!line_numbers_itself(shader));
        text.insert_str(end, &format!("\n#line {line} {name}\n"));
    }
    text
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
    let table = symbol_table(job, &shader.content);
    if !hlsl && shader.content.version().is_none() {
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
        debug_name: match options.debug_info {
            DebugInfo::None => String::new(),
            DebugInfo::Lines | DebugInfo::Full => line_name(&shader),
        },
        full_debug_info: options.debug_info == DebugInfo::Full,
    };

    let is_es300 = !hlsl && es300::is_version_of(&shader.content);
    let raised = |text: String| if is_es300 { es300::raise(&text) } else { text };
    input.preamble = raised(input.preamble);
    let mut expansion = Expansion::new(includes);
    let has_includes = expansion.has_includes();
    let mut preprocessed = None;
    if invocation.wants_preprocessed
        || (has_includes && (hlsl || !expansion.follow_certain_includes(&input.preamble)))
    {
        expansion = Expansion::new(includes);
        let preamble = input.preamble.clone() + if hlsl { "" } else { INCLUDE_EXTENSION };
        let request = Request::Preprocess(Input {
            text: raised(expansion.root_text()),
            preamble,
            ..input.clone()
        });
        let reply = pool.call(&request, table.as_ref(), job, &mut |tag, depth| {
            let header = expansion.include(tag, depth);
            Header { text: raised(header.text), ..header }
        });
        if !expansion.errors.is_empty() {
            return Err(expansion.errors);
        }
        let reply = reply?;
        if reply.status != Status::Done {
            return Err(messages(&reply, includes));
        }
        expansion.read_line_numbers(
            preprocessed.insert(String::from_utf8_lossy(&reply.output).into_owned()),
        );
    }
    input.text =
        raised(expansion.spliced(has_includes && !hlsl && line_numbers_itself(&shader.content)));
    // The parser meets an `#include` only in a branch that it skips, but the module lists its extensions.
    let has_arb_extension =
        includes.sources.iter().any(|it| arb_include_extensions(&it.content).next().is_some());
    if has_includes && !hlsl && !has_arb_extension {
        input.preamble += INCLUDE_EXTENSION;
    }
    let names_a_file = |line: &Directive| line.arguments.iter().any(|it| it.text.starts_with('"'));
    if !hlsl && (has_includes || shader.content.directives_named("line").any(names_a_file)) {
        input.preamble += "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";
    }
    if hlsl {
        input.text = hlsl::respell(input.text);
    }
    Ok((input, preprocessed))
}

/// The reply's messages, among which is an error if it failed.
fn messages(reply: &Reply, includes: &Includes) -> Vec<Diagnostic> {
    let mut names: Vec<_> =
        includes.sources.iter().map(|source| (line_name(source), source.name.as_str())).collect();
    names.push(("0".into(), &includes.sources[0].name));
    let mut messages = log::parse(&reply.log, &names);
    if reply.status != Status::Done && !messages.iter().any(Diagnostic::is_error) {
        messages.push(
            Diagnostic::error("the compiler refused the file").with_note(shorten(reply.log.trim())),
        );
    }
    messages
}

fn line_numbers_itself(shader: &Content) -> bool {
    let version = shader.version().unwrap_or_default();
    let number = version.split_whitespace().next().and_then(|number| number.parse::<u32>().ok());
    !version.ends_with("es") && number.is_some_and(|number| number < 330)
}
