//! Names the valid HLSL that a compiler lacks, so that nobody looks for a syntax error in it.

use crate::model::{Choice, Compiler, Diagnostic, Language, Stage};
use crate::plan::Job;
use crate::source::Includes;
use crate::source::lexer::{self, group, is_name};

/// Where to get the compilers that know more, on the system that this runs on.
pub(crate) const WHERE_TO_GET: &str = if cfg!(windows) {
    "`winget install KhronosGroup.VulkanSDK` installs dxc and slangc; the Windows SDK's dxc cannot write SPIR-V"
} else if cfg!(target_os = "macos") {
    "the Vulkan SDK for macOS has dxc and slangc: https://vulkan.lunarg.com/sdk/home#mac"
} else {
    "the Vulkan SDK for Linux has dxc and slangc (https://vulkan.lunarg.com/sdk/home#linux); or unpack a Linux archive from https://github.com/microsoft/DirectXShaderCompiler/releases, and set SHADER_DXC to its `bin/dxc`"
};

/// Part of HLSL that glslang lacks and DXC has.
struct Gap {
    name: &'static str,
    in_slangc: bool,
    sign: Sign,
}

/// What shows a gap in a source.
enum Sign {
    /// Any of these words, parted by spaces.
    Words(&'static str),
    /// A call of any of these, unless the source defines it.
    Calls(&'static str),
    /// This gives the words that stand on the lines where the gap is declared or used.
    Found(for<'s> fn(&[&'s str]) -> Vec<&'s str>),
}

const fn gap(name: &'static str, in_slangc: bool, sign: Sign) -> Gap {
    Gap { name, in_slangc, sign }
}

const RAY_TRACING: Gap = gap(
    "ray tracing",
    true,
    Sign::Words("RayQuery RaytracingAccelerationStructure RayDesc TraceRay DispatchRaysIndex"),
);
const MESH_SHADERS: Gap =
    gap("mesh and amplification shaders", true, Sign::Calls("SetMeshOutputCounts DispatchMesh"));

const GAPS: &[Gap] = &[
    gap("templates", false, Sign::Words("template")),
    gap("operator overloading", false, Sign::Found(overloaded_operators)),
    gap("`select`", true, Sign::Calls("select")),
    gap("`and` and `or`", true, Sign::Calls("and or")),
    gap("static methods", true, Sign::Found(static_methods)),
    gap("methods that are defined outside their struct", false, Sign::Found(outside_methods)),
    gap("arrays of buffers", true, Sign::Found(buffer_arrays)),
    gap("a `register` with only a space", false, Sign::Found(bare_spaces)),
    gap("enums", true, Sign::Words("enum")),
    gap("`using`", false, Sign::Words("using")),
    gap("`sizeof`", true, Sign::Calls("sizeof")),
    gap("64-bit integers", true, Sign::Words("int64_t uint64_t")),
    gap("`NonUniformResourceIndex`", true, Sign::Calls("NonUniformResourceIndex")),
    gap("descriptor heaps", false, Sign::Words("ResourceDescriptorHeap SamplerDescriptorHeap")),
    gap("buffer addresses", true, Sign::Words("RawBufferLoad RawBufferStore BufferPointer")),
    gap("inline SPIR-V", false, Sign::Words("SpirvType SpirvOpaqueType ext_instruction")),
    gap("sparse textures", true, Sign::Calls("CheckAccessFullyMapped")),
    gap("barycentrics", true, Sign::Words("SV_Barycentrics GetAttributeAtVertex")),
    gap("shading rates", true, Sign::Words("SV_ShadingRate")),
    gap(
        "the intrinsics of Shader Model 6.4 and later",
        true,
        Sign::Calls(
            "dot2add dot4add_i8packed dot4add_u8packed WaveMatch WaveMultiPrefixSum \
             WaveMultiPrefixProduct WaveMultiPrefixCountBits IsHelperLane QuadAny QuadAll \
             SampleCmpLevel pack_u8 pack_s8 pack_clamp_u8 pack_clamp_s8 unpack_u8u32 unpack_s8s32",
        ),
    ),
    RAY_TRACING,
    MESH_SHADERS,
];

impl Gap {
    fn is_in(&self, compiler: Compiler) -> bool {
        match compiler {
            Compiler::Bundled | Compiler::Shared | Compiler::Glslc => false,
            Compiler::Slangc => self.in_slangc,
            Compiler::Dxc => true,
        }
    }

    fn words_in<'s>(&self, tokens: &[&'s str]) -> Vec<&'s str> {
        let has = |before: fn(&str) -> bool, name: &str| {
            tokens.array_windows().any(|&[a, b, c]| b == name && c == "(" && before(a))
        };
        let is_type = |word: &str| is_name(word) && !matches!(word, "return" | "else");
        match self.sign {
            Sign::Words(words) => words.split(' ').filter(|word| tokens.contains(word)).collect(),
            Sign::Calls(names) => {
                names.split(' ').filter(|name| has(|_| true, name) && !has(is_type, name)).collect()
            }
            Sign::Found(find) => find(tokens),
        }
    }

    fn help(&self) -> String {
        let others = if self.in_slangc { " or `compiler = \"slangc\"`" } else { "" };
        format!("set `compiler = \"dxc\"`{others} for this file")
    }

    fn refusal(&self, compiler: Compiler) -> String {
        format!("{} does not have {}", title(compiler), self.name)
    }
}

fn title(compiler: Compiler) -> &'static str {
    if compiler == Compiler::Bundled { "the bundled compiler" } else { compiler.word() }
}

/// The error for a stage that the job's compiler does not have, if it is one.
pub(crate) fn of_stage(job: &Job) -> Option<Diagnostic> {
    let gap = match job.stage.filter(|_| job.options.language == Language::Hlsl)? {
        Stage::Task | Stage::Mesh => MESH_SHADERS,
        stage => stage.is_ray_tracing().then_some(RAY_TRACING)?,
    };
    let error = Diagnostic::error(gap.refusal(job.options.compiler));
    (!gap.is_in(job.options.compiler)).then(|| error.with_note(WHERE_TO_GET).with_help(gap.help()))
}

/// Warns of a test for the macro that only DXC defines, since the module may lack what it guards.
pub(crate) fn of_spirv_macro(job: &Job, includes: &Includes) -> Option<Diagnostic> {
    const MACRO: &str = "__spirv__";
    if job.options.compiler == Compiler::Dxc || job.options.defines.contains_key(MACRO) {
        return None;
    }
    let (source, line) = includes.sources.iter().find_map(|source| {
        let text = Some(&source.content.text).filter(|text| text.contains(MACRO))?;
        Some((source, lexer::directives(text).find(|it| it.mentions(MACRO))?.line))
    })?;
    let message = format!("{} does not define `{MACRO}`, as DXC does", title(job.options.compiler));
    let warning = Diagnostic::warning(message).in_file(&source.name).at(line, None).about(MACRO);
    Some(warning.with_help(format!("set `defines = {{ {MACRO} = 1 }}` to take the same branch")))
}

/// Rewords the first error if a gap is its cause, and else adds that the file has one.
pub(crate) fn explain(
    errors: &mut Vec<Diagnostic>,
    job: &Job,
    tokens: &[&str],
    includes: &Includes,
) {
    let Some(first) = errors.iter().position(Diagnostic::is_error) else { return };
    let (compiler, error) = (job.options.compiler, errors[first].clone());
    let found =
        GAPS.iter().filter(|gap| !gap.is_in(compiler)).map(|gap| (gap, gap.words_in(tokens)));
    let found: Vec<_> = found.filter(|(_, words)| !words.is_empty()).collect();
    let line = line_of(&error, includes);
    let on_line = |word: &&str| {
        error.0.subject.as_deref() == Some(word)
            || lexer::tokens(line).any(|token| token.text == *word)
    };
    // A crash has no line, so any gap may be its cause.
    let cause = found.iter().find_map(|(gap, words)| {
        Some((gap, words.iter().copied().find(|word| error.line().is_none() || on_line(word))?))
    });
    let of_gap = |(gap, word): (&&Gap, &str)| {
        let named = Diagnostic::error(gap.refusal(compiler)).about(word);
        named.with_note(WHERE_TO_GET).with_help(gap.help())
    };
    if let Some(mut named) = of_stage(job).or(cause.map(of_gap)) {
        (named.0.file, named.0.line) = (error.0.file.clone(), error.line());
        named.0.notes.insert(0, format!("its own message is: {}", error.message()));
        // What follows comes of the same cause.
        *errors = vec![named];
    } else if let Some((gap, _)) = found.first() {
        let details = &mut *errors[first].0;
        details.notes.push(format!("{}, which this shader uses", gap.refusal(compiler)));
        details.notes.push(WHERE_TO_GET.into());
        details.help.get_or_insert(gap.help());
    }
}

/// The text of the line that a message is about, or nothing.
fn line_of<'a>(message: &Diagnostic, includes: &'a Includes) -> &'a str {
    let source = includes.sources.iter().find(|it| Some(&it.name) == message.0.file.as_ref());
    let line = source
        .zip(message.line())
        .and_then(|(source, line)| source.content.text.lines().nth(line.checked_sub(1)? as usize));
    line.unwrap_or_default()
}

/// The body of each struct and class.
fn struct_bodies<'t, 's>(mut tokens: &'t [&'s str]) -> Vec<&'t [&'s str]> {
    let mut bodies = Vec::new();
    while let Some(start) = tokens.iter().position(|it| matches!(*it, "struct" | "class")) {
        let head = tokens[start..].iter().take_while(|it| !matches!(**it, "{" | ";" | "("));
        let (body, rest) = group(&tokens[start + head.count()..]);
        bodies.push(body);
        tokens = rest;
    }
    bodies
}

fn static_methods<'s>(tokens: &[&'s str]) -> Vec<&'s str> {
    let name = |rest: &[&'s str]| {
        let end = rest.iter().position(|it| matches!(*it, "(" | ";" | "=" | "["))?;
        rest[..end].last().copied().filter(|_| rest[end] == "(")
    };
    let bodies = struct_bodies(tokens).into_iter();
    bodies.flat_map(|body| body.split(|it| *it == "static").skip(1).filter_map(name)).collect()
}

fn overloaded_operators<'s>(tokens: &[&'s str]) -> Vec<&'s str> {
    let overloads = tokens.array_windows().filter(|[word, _]| *word == "operator");
    overloads.flatten().copied().filter(|word| *word != "(").collect()
}

fn bare_spaces<'s>(tokens: &[&'s str]) -> Vec<&'s str> {
    let is_bare =
        |&&[word, _, first]: &&[&str; 3]| word == "register" && first.starts_with("space");
    tokens.array_windows().filter(is_bare).map(|window| window[2]).collect()
}

fn outside_methods<'s>(tokens: &[&'s str]) -> Vec<&'s str> {
    let is_definition = |&&[result, _, colons, _, open]: &&[&str; 5]| {
        is_name(result) && !matches!(result, "return" | "else") && (colons, open) == ("::", "(")
    };
    tokens.array_windows().filter(is_definition).map(|window| window[3]).collect()
}

fn buffer_arrays<'s>(tokens: &[&'s str]) -> Vec<&'s str> {
    let is_buffer =
        |word: &str| word.ends_with("StructuredBuffer") || word.ends_with("ByteAddressBuffer");
    let name = |at: usize| match tokens[at + 1..] {
        ref rest @ ["<", ..] => group(rest).1.first_chunk().copied(),
        ref rest => rest.first_chunk().copied(),
    };
    let declared = (0..tokens.len()).filter(|&at| is_buffer(tokens[at])).filter_map(name);
    declared.filter(|[_, next]| *next == "[").map(|[name, _]| name).collect()
}
