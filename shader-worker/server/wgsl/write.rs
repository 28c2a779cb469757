//! Makes the SPIR-V of one entry point, with the WGSL for wgpu inside it.

use naga::back::spv::{self, WriterFlags};
use naga::compact::{KeepUnused, compact};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::{ArraySize, Module, StorageAccess, TypeInner};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use spirv::{Decoration, Op, SourceLanguage};

use super::fault::{self, Fault, parse, read, validated};
use super::mangling::unmangled;
use super::{mend, overrides, resources, shipped, specialize, workgroup_types};
use crate::naga::ValidModule;
use crate::wgsl_task::{WgslGoal, WgslTask};
use crate::wgsl_text::{PIECE_MARK, WgslItem};

/// Later versions forbid the offsets that naga gives the types of local variables.
const NEWEST_MINOR_VERSION: u32 = 4;

/// Well within the limit of one instruction.
const PIECE_BYTES: usize = 1 << 16;

pub fn module(
    task: &WgslTask,
    text: &str,
    items: &[WgslItem],
    warnings: &mut Vec<Fault>,
) -> Result<Vec<u32>, Fault> {
    let mut module = read(text)?.module;
    if task.goal == WgslGoal::Resources {
        module.entry_points = vec![resources::keeper(&module, &|it| it.binding.is_some())];
        return Ok(spirv(task, text, module, &[])?.module().assemble());
    }
    let Some(stage) =
        module.entry_points.iter().find(|it| it.name == task.entry).map(|it| it.stage)
    else {
        return Err(Fault::new(format!("there is no entry point `{}`", task.entry))
            .helping("mark the function with `@vertex`, `@fragment` or `@compute`"));
    };
    let settable = overrides::settable(&module, items, warnings);
    let rewritten = (!module.overrides.is_empty())
        .then(|| overrides::as_variables(text, items, &module, &task.entry));
    if let Some(text) = &rewritten {
        let note = "that was with its overrides as specialization constants";
        module = parse(text).map_err(|fault| fault.unplaced().noting(note))?;
    }
    let keeper = resources::keeper_of_unused(&module, stage);
    module.entry_points.retain(|it| it.name == task.entry);
    module.entry_points.push(keeper);
    let compiled = rewritten.as_deref().unwrap_or(text);
    let mut out = spirv(task, compiled, module, &settable).map_err(Fault::unplaced)?;
    let shipped = shipped::text(text, items, &task.entry, &settable);
    let mut rest = shipped.as_str();
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        out.source_extension(format!("{PIECE_MARK}{piece}"));
    }
    Ok(out.module().assemble())
}

/// Writes the first entry point of `module`, and the variables that any of them mentions.
fn spirv(
    task: &WgslTask,
    text: &str,
    mut module: Module,
    settable: &[overrides::Settable],
) -> Result<Builder, Fault> {
    compact(&mut module, KeepUnused::No);
    resources::refuse_external_textures(&module)?;
    specialize::name_open_arrays(&mut module);
    let open = validated(module)?;
    let mut module = open.with_defaults(None).map_err(|error| Fault::of(&error))?.module;
    module.entry_points.truncate(1);
    resources::add_declared_types(&mut module)?;
    let info = fault::validator().validate_resolved_overrides(&module);
    let fixed = ValidModule { info: info.map_err(|it| fault::invalid(&it))?, module };
    let words =
        spv::write_vec(&fixed.module, &fixed.info, &options(task, text, &fixed.module), None);
    let words =
        words.map_err(|error| Fault::of(&error).noting("naga cannot write SPIR-V for it"))?;
    let mut out = Builder::new_from_module(dr::load_words(words).map_err(|it| Fault::of(&it))?);
    mend::apply(&mut out, task.minor_version)?;
    workgroup_types::drop_layouts(&mut out);
    describe_resources(&mut out, &fixed.module);
    specialize::apply(&mut out, &open, settable)?;
    for operand in out.module_mut().debug_names.iter_mut().flat_map(|it| &mut it.operands) {
        if let Operand::LiteralString(name) = operand {
            *name = unmangled(name);
        }
    }
    Ok(out)
}

fn options<'a>(task: &'a WgslTask, text: &'a str, module: &Module) -> spv::Options<'a> {
    let is_open =
        |it: &TypeInner| matches!(it, TypeInner::Array { size: ArraySize::Pending(_), .. });
    let has_open_arrays = module.types.iter().any(|it| is_open(&it.1.inner));
    let is_list =
        |it: &TypeInner| matches!(it, TypeInner::BindingArray { size: ArraySize::Dynamic, .. });
    let mut buffers =
        module.global_variables.iter().filter(|it| it.1.space != naga::AddressSpace::Handle);
    let has_open_list = buffers.any(|(_, it)| is_list(&module.types[it.ty].inner));
    let restricted_unless =
        |is_open| if is_open { BoundsCheckPolicy::Unchecked } else { BoundsCheckPolicy::Restrict };
    // Validation layers that are a few years old refuse WGSL as the language of a source.
    let debug_info = spv::DebugInfo {
        source_code: text,
        file_name: &task.name,
        language: SourceLanguage::Unknown,
    };
    spv::Options {
        lang_version: (1, task.minor_version.min(NEWEST_MINOR_VERSION) as u8),
        // Y is not flipped, as in every other language.
        flags: WriterFlags::DEBUG
            | WriterFlags::LABEL_VARYINGS
            | WriterFlags::CLAMP_FRAG_DEPTH
            | WriterFlags::FORCE_POINT_SIZE,
        bounds_check_policies: BoundsCheckPolicies {
            // naga would hold an index to the default length of an array that an override sizes.
            index: restricted_unless(has_open_arrays),
            // It cannot ask for the length of a binding array.
            buffer: restricted_unless(has_open_list),
            // naga's code to restrict unsigned coordinates is invalid.
            image_load: BoundsCheckPolicy::ReadZeroSkipWrite,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        force_loop_bounding: false,
        // naga would ask for it of every shader with an `f16`, and many devices lack it.
        use_storage_input_output_16: false,
        debug_info: task.debug_info.then_some(debug_info),
        ..Default::default()
    }
}

/// naga gives no name to the member that wraps a buffer's type, and no access to an array of images.
fn describe_resources(out: &mut Builder, module: &Module) {
    let written = out.module_ref();
    let targets = |all: &[dr::Instruction], is_wanted: &dyn Fn(&dr::Instruction) -> bool| {
        Vec::from_iter(
            all.iter().filter(|it| is_wanted(it)).map(|it| it.operands[0].unwrap_id_ref()),
        )
    };
    let named = targets(&written.debug_names, &|it| it.class.opcode == Op::MemberName);
    let mut wrappers =
        targets(&written.annotations, &|it| it.operands[1] == Decoration::Block.into());
    wrappers.retain(|id| !named.contains(id));
    wrappers.into_iter().for_each(|id| out.member_name(id, 0, resources::DATA));
    for (_, variable) in module.global_variables.iter() {
        let is_array = matches!(module.types[variable.ty].inner, TypeInner::BindingArray { .. });
        let access = resources::access(module, variable).filter(|_| is_array);
        let id = variable.name.as_deref().and_then(|name| specialize::variable_named(out, name));
        let (Some(access), Some(id), naga::AddressSpace::Handle) = (access, id, variable.space)
        else {
            continue;
        };
        for (right, lack) in [
            (StorageAccess::LOAD, Decoration::NonReadable),
            (StorageAccess::STORE, Decoration::NonWritable),
        ] {
            if !access.contains(right) {
                out.decorate(id, lack, []);
            }
        }
    }
}
