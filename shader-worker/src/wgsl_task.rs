//! What is asked of the compiler of WGSL, and what it answers. Both sides compile this file.

use crate::wire::{Reader, Writer};

/// What to make of a source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WgslGoal {
    /// Plain WGSL, with its imports and without its conditions.
    #[default]
    Text,
    /// The SPIR-V of one entry point.
    Module,
    /// The SPIR-V of an empty shader that declares every resource.
    Resources,
    /// The values of its `const` declarations.
    Constants,
}

/// One source. The worker asks for each module that it imports as for an include, by a name such as
/// `package::post/blur`. A header with no name says that there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WgslTask {
    /// What to make of it.
    pub goal: WgslGoal,
    /// Its name in messages.
    pub name: String,
    /// The source.
    pub text: String,
    /// Its path in its package, with `/` and without an extension.
    pub module: String,
    /// The entry point's name.
    pub entry: String,
    /// Each define with its value.
    pub defines: Vec<(String, String)>,
    /// The newest minor version of SPIR-V 1 that the target reads.
    pub minor_version: u32,
    /// Put the text and its lines in the module.
    pub debug_info: bool,
}

/// The output of a [`WgslTask`]. With an error, it has nothing else.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WgslReport {
    /// Errors and warnings.
    pub remarks: Vec<Remark>,
    /// Text, or SPIR-V in the host's byte order.
    pub output: Vec<u8>,
    /// For [`WgslGoal::Constants`].
    pub constants: Vec<WgslConstant>,
}

/// An error or a warning. What is not known is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remark {
    /// Whether the build goes on.
    pub is_warning: bool,
    /// What is wrong.
    pub message: String,
    /// The name of the source.
    pub file: String,
    /// The byte in it.
    pub offset: Option<u32>,
    /// More about it.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: String,
}

/// A scalar or vector constant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WgslConstant {
    /// Its name in the source.
    pub name: String,
    /// The type of its components, as WGSL spells it.
    pub scalar: String,
    /// The bits of each.
    pub components: Vec<u64>,
}

impl WgslTask {
    pub(crate) fn encode(&self, out: &mut Writer) {
        out.number(self.goal as u32).bytes(&self.name).bytes(&self.text).bytes(&self.module);
        out.bytes(&self.entry).list(&self.defines, |out, it| out.bytes(&it.0).bytes(&it.1));
        out.number(self.minor_version).flag(self.debug_info);
    }

    pub(crate) fn decode(fields: &mut Reader) -> Option<Self> {
        use WgslGoal::{Constants, Module, Resources, Text};
        Some(Self {
            goal: *[Text, Module, Resources, Constants].get(fields.number()? as usize)?,
            name: fields.text()?,
            text: fields.text()?,
            module: fields.text()?,
            entry: fields.text()?,
            defines: fields.list(|fields| fields.text().zip(fields.text()))?,
            minor_version: fields.number()?,
            debug_info: fields.flag()?,
        })
    }
}

impl WgslReport {
    #[allow(dead_code, reason = "only the worker's side uses it")]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.list(&self.remarks, |out, it| {
            out.flag(it.is_warning).bytes(&it.message).bytes(&it.file).bytes(&it.help);
            out.list(it.offset.as_slice(), |out, offset| out.number(*offset));
            out.list(&it.notes, |out, note| out.bytes(note))
        });
        out.bytes(&self.output).list(&self.constants, |out, it| {
            out.bytes(&it.name).bytes(&it.scalar);
            out.list(&it.components, |out, bits| out.bytes(bits.to_le_bytes()))
        });
        out.0
    }

    /// Reads the output of a reply.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let fields = &mut Reader(bytes);
        let remarks = fields.list(|fields| {
            Some(Remark {
                is_warning: fields.flag()?,
                message: fields.text()?,
                file: fields.text()?,
                help: fields.text()?,
                offset: fields.list(Reader::number)?.pop(),
                notes: fields.list(Reader::text)?,
            })
        })?;
        let output = fields.bytes()?.to_vec();
        let constants = fields.list(|fields| {
            Some(WgslConstant {
                name: fields.text()?,
                scalar: fields.text()?,
                components: fields
                    .list(|it| it.bytes()?.try_into().ok().map(u64::from_le_bytes))?,
            })
        })?;
        Some(Self { remarks, output, constants })
    }
}
