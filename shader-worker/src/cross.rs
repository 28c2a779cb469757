//! What SPIRV-Cross is asked, and what it answers. Both sides compile this file.

use crate::wire::{Reader, Writer};

/// One module for SPIRV-Cross. Its only entry point is `main`, and all its bindings are in set 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cross {
    /// The module, in the host's byte order.
    pub spirv: Vec<u8>,
    /// The language as settings spell it.
    pub language: String,
    /// MSL's version or HLSL's shader model, without the point.
    pub version: u32,
    /// The stage's usual file extension.
    pub stage: String,
    /// Whether HLSL needs true 16-bit types.
    pub has_16_bit_types: bool,
    /// For each binding, its slot as a buffer, a texture, a sampler and what HLSL may write.
    pub numbers: Vec<[u32; 4]>,
    /// HLSL's space for each of those four.
    pub spaces: [u32; 4],
    /// The index in `numbers` that stands for the push constants.
    pub push: Option<u32>,
    /// The Metal buffer that holds the sizes of the others, if the shader needs them.
    pub sizes_buffer: u32,
}

/// The output of a [`Cross`] request.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crossed {
    /// The translation.
    pub source: String,
    /// Whether MSL reads [`Cross::sizes_buffer`].
    pub reads_sizes: bool,
    /// For GLSL: a binding, which of the four kinds of slot it fills, and the name that OpenGL finds.
    pub names: Vec<(u32, u32, String)>,
    /// The extensions that GLSL requires.
    pub extensions: Vec<String>,
    /// The GLSL without those, for glslang to check.
    pub core_source: String,
}

impl Cross {
    pub(crate) fn encode(&self, out: &mut Writer) {
        out.bytes(&self.spirv).bytes(&self.language).number(self.version).bytes(&self.stage);
        out.flag(self.has_16_bit_types).number(self.numbers.len() as u32);
        self.numbers.iter().flatten().chain(&self.spaces).for_each(|it| _ = out.number(*it));
        out.number(self.push.unwrap_or(u32::MAX)).number(self.sizes_buffer);
    }

    pub(crate) fn decode(fields: &mut Reader) -> Option<Self> {
        let four = |it: &mut Reader| Some([it.number()?, it.number()?, it.number()?, it.number()?]);
        Some(Self {
            spirv: fields.bytes()?.to_vec(),
            language: fields.text()?,
            version: fields.number()?,
            stage: fields.text()?,
            has_16_bit_types: fields.flag()?,
            numbers: list(fields, four)?,
            spaces: four(fields)?,
            push: Some(fields.number()?).filter(|it| *it != u32::MAX),
            sizes_buffer: fields.number()?,
        })
    }
}

impl Crossed {
    #[allow(dead_code, reason = "only the worker's side uses it")]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bytes(&self.source).flag(self.reads_sizes).number(self.names.len() as u32);
        for (binding, kind, name) in &self.names {
            out.number(*binding).number(*kind).bytes(name);
        }
        out.number(self.extensions.len() as u32);
        self.extensions.iter().for_each(|name| _ = out.bytes(name));
        out.bytes(&self.core_source);
        out.0
    }

    /// Reads the output of a reply.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let fields = &mut Reader(bytes);
        Some(Self {
            source: fields.text()?,
            reads_sizes: fields.flag()?,
            names: list(fields, |it| Some((it.number()?, it.number()?, it.text()?)))?,
            extensions: list(fields, |it| it.text())?,
            core_source: fields.text()?,
        })
    }
}

fn list<T>(fields: &mut Reader, item: impl Fn(&mut Reader) -> Option<T>) -> Option<Vec<T>> {
    (0..fields.number()?).map(|_| item(fields)).collect()
}
