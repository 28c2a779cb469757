//! Reads and validates a module, as wgpu 31 does on a device with every feature.

use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::front::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{EntryPoint, Module};
use spirv::{BuiltIn, ExecutionMode, GlslStd450Op, Op, StorageClass};

use super::finding::{Checked, SIMPLIFY, source_name};
use super::walk;
use crate::findings::Finding;

const OTHER_TARGET: &str =
    "do without it, or keep this file from wgpu with `exclude` or a rule's `target`";

#[derive(Clone)]
pub struct ValidModule {
    pub module: Module,
    pub info: ModuleInfo,
}

pub fn spirv(bytes: &[u8]) -> Checked<ValidModule> {
    let options = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
    let shader =
        ValidModule::new(spv::Frontend::new(words, &options).parse().map_err(unreadable)?)?;
    shader.specialized(None)?;
    Ok(shader)
}

impl ValidModule {
    pub fn new(module: Module) -> Checked<Self> {
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        Ok(Self { info: info.map_err(|error| invalid(error.as_inner(), &module))?, module })
    }

    pub fn from_wgsl(text: &str) -> Checked<Self> {
        let module = naga::front::wgsl::parse_str(text);
        Self::new(module.map_err(|it| {
            Finding::new("cannot read this shader", SIMPLIFY).quoting(it.message())
        })?)
    }

    /// What wgpu hands to a writer: each override has its default, and what `entry` does not use is gone.
    pub fn specialized(&self, entry: Option<&EntryPoint>) -> Checked<Self> {
        self.with_defaults(entry).map_err(|error| {
            let fix = "give each a default with which the shader's arithmetic is defined";
            Finding::new("cannot apply this shader's specialization constants", fix)
                .caused_by(&error)
                .into()
        })
    }

    /// An override without a default gets 1, which can size and divide, or `false`.
    pub fn with_defaults(&self, entry: Option<&EntryPoint>) -> Result<Self, PipelineConstantError> {
        let open = self.module.overrides.iter().map(|it| it.1).filter(|it| it.init.is_none());
        let values = open.filter_map(|it| {
            let is_number = self.module.types[it.ty].inner.scalar() != Some(naga::Scalar::BOOL);
            Some((
                it.id.map(|id| id.to_string()).or(it.name.clone())?,
                f64::from(u8::from(is_number)),
            ))
        });
        let entry = entry.map(|it| (it.stage, it.name.as_str()));
        let (module, info) = process_overrides(&self.module, &self.info, entry, &values.collect())?;
        Ok(Self { module: module.into_owned(), info: info.into_owned() })
    }

    pub fn for_each_entry(&self, check: impl Fn(&Self, &EntryPoint) -> Checked) -> Checked {
        let mut entry_points = self.module.entry_points.iter();
        entry_points.try_for_each(|entry| check(&self.specialized(Some(entry))?, entry))
    }
}

fn unreadable(error: spv::Error) -> Finding {
    fn named(kind: &str, value: Option<impl std::fmt::Debug>, number: u32) -> Finding {
        let name = value.map_or(number.to_string(), |value| format!("{value:?}"));
        Finding::lack(format!("the {kind} {name}"), OTHER_TARGET)
            .spelled(&format!("gl_{name} {name}"))
    }
    let instruction = |op: Op| Finding { opcode: op as u32, ..Finding::default() };
    match error {
        spv::Error::UnsupportedInstruction(_, op) if op != Op::Nop => instruction(op),
        // The pointer type of an atomic's texel comes before the instruction that makes one.
        spv::Error::UnsupportedStorageClass(class) if class == StorageClass::Image as u32 => {
            instruction(Op::ImageTexelPointer)
        }
        spv::Error::UnsupportedBuiltIn(it) => named("built-in variable", BuiltIn::from_u32(it), it),
        spv::Error::UnsupportedExtInst(it) => {
            named("built-in function", GlslStd450Op::from_u32(it), it)
        }
        spv::Error::UnsupportedExecutionMode(it) => {
            named("execution mode", ExecutionMode::from_u32(it), it)
        }
        spv::Error::InconsistentComparisonSampling(_) => Finding::lack(
            "using one texture or sampler both with and without a depth comparison",
            "declare it twice, on two bindings",
        ),
        spv::Error::InvalidStorageImageWithoutFormat => {
            Finding::lack("storage images without a format", "state it, as in `layout(rgba8)`")
        }
        error => Finding::new("cannot read this shader", SIMPLIFY).caused_by(&error),
    }
}

pub fn invalid(error: &ValidationError, module: &Module) -> Finding {
    use naga::valid::GlobalVariableError::Alignment;
    let (kind, name) = match error {
        ValidationError::GlobalVariable { handle, name, .. } if name.is_empty() => {
            ("block", walk::name_of(module, &module.global_variables[*handle]))
        }
        ValidationError::GlobalVariable { name, .. } => ("variable", name.as_str()),
        ValidationError::Type { name, .. } => ("type", name.as_str()),
        ValidationError::Constant { name, .. } | ValidationError::Override { name, .. } => {
            ("constant", name.as_str())
        }
        ValidationError::Function { name, .. } | ValidationError::EntryPoint { name, .. } => {
            ("function", source_name(name))
        }
        _ => ("", ""),
    };
    let complaint = match name {
        "" => "refuses this shader".into(),
        _ => format!("refuses the {kind} `{name}`"),
    };
    let fix = match error {
        ValidationError::GlobalVariable { source: Alignment(..), .. } => {
            "lay out uniform blocks with std140 and others with std430; in HLSL, start each \
             vector at a multiple of its size, and of 16 bytes for three components"
        }
        ValidationError::Override { .. } => "make it a `bool`, `int`, `uint` or `float`",
        _ => SIMPLIFY,
    };
    Finding::new(complaint, fix).caused_by(error).about(name)
}
