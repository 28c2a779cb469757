//! Shader modules and their overrides.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Error, spirv_source, web, wgpu};
use crate::spirv::instructions;
use crate::{Shader, SpecValue, Specialize, Translation};

const OP_SOURCE_EXTENSION: u32 = 4;
const OP_FUNCTION: u32 = 54;
const OP_DECORATE: u32 = 71;
const SPEC_ID: u32 = 1;

/// The source extension that `shader-build` adds to a module once naga has accepted it.
const MARK: &str = "shader-build: wgpu";

/// How each source extension begins that holds a piece of a source in WGSL.
const WGSL_MARK: &[u8] = b"shader-build: wgsl\n";

/// What `Device::create_shader_module` takes, labelled with the shader's name.
///
/// A source in WGSL is given as its text, and any other as SPIR-V. On the web it is the shader's
/// emitted WGSL. Without any, wgpu translates the SPIR-V there, unless only a `-wgsl` feature is on.
///
/// # Errors
/// [`Error::NotBuiltForWgpu`], and on the web [`Error::NoWgsl`].
pub fn module_descriptor(shader: &Shader) -> Result<wgpu::ShaderModuleDescriptor<'static>, Error> {
    module_descriptor_from(shader, shader.spirv())
}

/// As [`module_descriptor`], with other code for the same interface, such as hot reload gives.
///
/// # Errors
/// As [`module_descriptor`], and on the web [`Error::NoWgslForOtherCode`].
pub fn module_descriptor_from<'a>(
    shader: &Shader,
    words: &'a [u32],
) -> Result<wgpu::ShaderModuleDescriptor<'a>, Error> {
    module_descriptor_with(shader, words, shader.wgsl().filter(|_| words == shader.spirv()))
}

/// As [`module_descriptor_from`], with the WGSL of that code too, which the web takes in its place.
///
/// # Errors
/// As [`module_descriptor_from`].
pub fn module_descriptor_with<'a>(
    shader: &Shader,
    words: &'a [u32],
    wgsl: Option<Translation<'a>>,
) -> Result<wgpu::ShaderModuleDescriptor<'a>, Error> {
    if !declarations(words).any(|(op, text)| op == OP_SOURCE_EXTENSION && spells(text, MARK)) {
        return Err(Error::NotBuiltForWgpu { shader: shader.name() });
    }
    let label = Some(shader.name());
    #[cfg(not(target_family = "wasm"))]
    let _ = wgsl;
    #[cfg(target_family = "wasm")]
    if let Some(wgsl) = wgsl {
        let text = web::entry_point::restore(wgsl.source(), shader.entry_point());
        return Ok(wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(text) });
    }
    // Only the WGSL reads push constants from the buffer that the layout has for them.
    let own_text = source_text(words).map(|text| wgpu::ShaderSource::Wgsl(text.into()));
    match own_text
        .or_else(|| spirv_source(words))
        .filter(|_| !web::has_push_buffer(shader.layout()))
    {
        Some(source) => Ok(wgpu::ShaderModuleDescriptor { label, source }),
        None if shader.wgsl().is_some() => Err(Error::NoWgslForOtherCode { shader: shader.name() }),
        None => Err(Error::NoWgsl { shader: shader.name() }),
    }
}

/// The WGSL in a module that was compiled from that language.
fn source_text(words: &[u32]) -> Option<String> {
    let mut text = Vec::new();
    for (_, operands) in declarations(words).filter(|&(op, _)| op == OP_SOURCE_EXTENSION) {
        let bytes =
            operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
        text.extend(Vec::from_iter(bytes).strip_prefix(WGSL_MARK).unwrap_or_default());
    }
    String::from_utf8(text).ok().filter(|text| !text.is_empty())
}

/// The opcode and operands of each instruction before the first function.
pub(super) fn declarations(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    instructions(words).take_while(|&(op, _)| op != OP_FUNCTION)
}

/// Whether the literal string in `words` is `text`.
pub(super) fn spells(words: &[u32], text: &str) -> bool {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).eq(text.bytes())
}

/// Each decoration of an id, followed by its operands.
pub(super) fn decorations(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    declarations(words).filter(|&(op, _)| op == OP_DECORATE).filter_map(|(_, rest)| rest.get(1..))
}

/// The values of specialization constants, as wgpu's pipeline-overridable constants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(Vec<(String, f64)>);

impl Overrides {
    /// The values for one stage. wgpu refuses a constant that a module lacks, so those are left out.
    pub fn new(shader: &Shader, specialization: &impl Specialize) -> Self {
        let declares = |id| decorations(shader.spirv()).any(|found| found == [SPEC_ID, id]);
        let values = specialization
            .values()
            .filter(|(it, _)| declares(it.id()) && it.is_for(shader, specialization));
        Self(values.map(|(constant, value)| (constant.id().to_string(), number(value))).collect())
    }

    /// What `PipelineCompilationOptions::constants` refers to.
    pub fn constants(&self) -> Vec<(&str, f64)> {
        self.0.iter().map(|(id, value)| (id.as_str(), *value)).collect()
    }
}

fn number(value: SpecValue) -> f64 {
    match value {
        SpecValue::Bool(value) => u8::from(value).into(),
        SpecValue::I8(value) => value.into(),
        SpecValue::U8(value) => value.into(),
        SpecValue::I16(value) => value.into(),
        SpecValue::U16(value) => value.into(),
        SpecValue::I32(value) => value.into(),
        SpecValue::U32(value) => value.into(),
        // Nothing is rounded: naga refuses a shader with a 64-bit integer constant.
        SpecValue::I64(value) => value as f64,
        SpecValue::U64(value) => value as f64,
        SpecValue::F16(value) => value.to_f32().into(),
        SpecValue::F32(value) => value.into(),
        SpecValue::F64(value) => value,
    }
}
