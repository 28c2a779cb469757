//! What is asked of naga, wgpu's translator, and what it answers. Both sides compile this file.

use crate::wire::{Reader, Writer};

/// Stands among the back ends of a task for WGSL itself, whose text is then wanted.
pub const WGSL: &str = "wgsl";
/// The bind group whose binding 0 holds the push constants in WGSL.
pub const PUSH_GROUP: u32 = 3;

/// One module for naga, which always reads and validates it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NagaTask {
    /// The module, in the host's byte order.
    pub spirv: Vec<u8>,
    /// WGSL to take in its place, unless this is empty.
    pub wgsl: String,
    /// The back ends to write it for, as settings spell them.
    pub backends: Vec<String>,
}

/// The output of a [`NagaTask`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NagaReport {
    /// Empty if all is well.
    pub findings: Vec<Finding>,
    /// The text, if [`WGSL`] was asked for and has no finding.
    pub wgsl: String,
    /// The name in that text of each entry point, in the module's order.
    pub entry_points: Vec<String>,
}

/// One reason why a module cannot run. What is not known is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// Empty if it holds for all.
    pub backend: String,
    /// A sentence without its subject, such as "does not support `double`".
    pub complaint: String,
    /// What to do about it.
    pub fix: String,
    /// naga's own words.
    pub note: String,
    /// The name of the declaration that is at fault.
    pub name: String,
    /// How sources spell the construct, with spaces between. A final `*` stands for any ending.
    pub spellings: String,
    /// The function that it is in.
    pub function: String,
    /// How many constructs of its kind come before it there.
    pub occurrence: u32,
    /// The SPIR-V instruction that naga has no handler for, or 0. It stands for all of the above.
    pub opcode: u32,
}

impl NagaTask {
    pub(crate) fn encode(&self, out: &mut Writer) {
        out.bytes(&self.spirv).bytes(&self.wgsl).list(&self.backends, |out, it| out.bytes(it));
    }

    pub(crate) fn decode(fields: &mut Reader) -> Option<Self> {
        Some(Self {
            spirv: fields.bytes()?.to_vec(),
            wgsl: fields.text()?,
            backends: fields.list(Reader::text)?,
        })
    }
}

impl NagaReport {
    #[allow(dead_code, reason = "only the worker's side uses it")]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.number(self.findings.len() as u32);
        for it in &self.findings {
            out.bytes(&it.backend).bytes(&it.complaint).bytes(&it.fix).bytes(&it.note);
            out.bytes(&it.name).bytes(&it.spellings).bytes(&it.function);
            out.number(it.occurrence).number(it.opcode);
        }
        out.bytes(&self.wgsl).list(&self.entry_points, |out, it| out.bytes(it));
        out.0
    }

    /// Reads the output of a reply.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let fields = &mut Reader(bytes);
        let findings = fields.list(|fields| {
            Some(Finding {
                backend: fields.text()?,
                complaint: fields.text()?,
                fix: fields.text()?,
                note: fields.text()?,
                name: fields.text()?,
                spellings: fields.text()?,
                function: fields.text()?,
                occurrence: fields.number()?,
                opcode: fields.number()?,
            })
        })?;
        Some(Self { findings, wgsl: fields.text()?, entry_points: fields.list(Reader::text)? })
    }
}
