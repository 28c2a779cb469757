//! Takes out of a module what a translation has no use for.

use std::collections::{HashMap, HashSet};

use crate::spirv::editor::{Editor, OwnedInstruction};
use crate::spirv::{self, Decoration, Op};

/// Leaves the entry point at `position` as the only one, and names it `main`.
pub fn keep_entry_point(module: &mut Editor, position: usize) {
    let entries = module.preamble.iter().filter(|it| it.op == Op::EntryPoint);
    let Some(kept) = entries.clone().nth(position).cloned() else { return };
    let (function, interface) = (kept.operands[1], spirv::string(&kept.operands[2..]).1);
    module.preamble.retain_mut(|it| match it.op {
        Op::EntryPoint if *it == kept => {
            it.operands = [&kept.operands[..2], &spirv::string_words("main"), interface].concat();
            true
        }
        Op::EntryPoint => false,
        Op::ExecutionMode | Op::ExecutionModeId => it.operands[0] == function,
        _ => true,
    });
    module.set_name(function, "main");
}

/// Removes debug instructions, and the leave to lower precision: Vulkan's drivers on a desktop ignore
/// that, and the values are to be theirs.
pub fn strip_hints(module: &mut Editor) {
    let mut sets = Vec::new();
    module.preamble.retain(|it| {
        let name = || spirv::string(&it.operands[1..]).0;
        let is_debug = it.op == Op::ExtInstImport
            && (name().starts_with("NonSemantic.") || name().contains("DebugInfo"));
        sets.extend(is_debug.then(|| it.operands[0]));
        !is_debug
    });
    let is_debug = |it: &OwnedInstruction| {
        matches!(it.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && sets.contains(&it.operands[2])
    };
    let ids = Vec::from_iter(module.globals().filter(|it| is_debug(it)).map(|it| it.operands[1]));
    ids.into_iter().for_each(|id| module.remove(id));
    module.functions.iter_mut().for_each(|function| function.retain(|it| !is_debug(it)));
    module.decorations.retain(|it| {
        let at = if it.op == Op::MemberDecorate { 2 } else { 1 };
        it.operands.get(at) != Some(&(Decoration::RelaxedPrecision as u32))
    });
}

/// SPIRV-Cross takes like structs of one name for one type, though their arrays differ in MSL.
pub fn name_structs_apart(module: &mut Editor) {
    let structs = module.globals().filter(|it| it.op == Op::TypeStruct).map(|it| it.operands[0]);
    let named = Vec::from_iter(structs.filter_map(|id| Some((id, module.name(id)?))));
    let mut taken = HashSet::new();
    for (id, name) in named {
        let numbered = (1..).map(|number| format!("{name}_{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone()));
        free.inspect(|free| module.set_name(id, free));
    }
}

/// Leaves one variable of the textures, or samplers, that have one binding and one type. glslang
/// declares an HLSL texture twice if it is read with and without a comparison.
pub fn merge_twins(module: &mut Editor) {
    let (mut firsts, mut renamed) = (HashMap::new(), HashMap::new());
    for variable in module.variables() {
        let ty = match module.get(variable.ty) {
            (Op::TypeImage, [_, texel, shape, _depth, rest @ ..]) => {
                [&[*texel, *shape], rest].concat()
            }
            (Op::TypeSampler, _) => Vec::new(),
            _ => continue,
        };
        let place = [Decoration::DescriptorSet, Decoration::Binding]
            .map(|it| module.value(variable.id, None, it));
        let first = *firsts.entry((place, ty)).or_insert(variable.id);
        if first != variable.id {
            renamed.insert(variable.id, first);
            module.replace_in_interfaces(variable.id, &[first]);
            module.remove(variable.id);
        }
    }
    module.functions.iter_mut().flatten().for_each(|it| it.rename(&renamed));
}

/// Ends the name of each function and variable in `_`, as no function of HLSL or MSL does.
/// SPIRV-Cross would let a shader's own `lerp` or `rsqrt` hide the one that its translation calls.
pub fn name_apart_from_built_ins(module: &mut Editor) {
    let all = module.globals().chain(module.functions.iter().flatten());
    let named =
        all.filter(|it| matches!(it.op, Op::Function | Op::FunctionParameter | Op::Variable));
    let ids: HashSet<u32> = named.filter_map(OwnedInstruction::result).collect();
    for note in
        module.names.iter_mut().filter(|it| it.op == Op::Name && ids.contains(&it.operands[0]))
    {
        let text = spirv::string(&note.operands[1..]).0;
        // glslang adds a function's parameters to its name.
        let name = text.split('(').next().unwrap_or_default();
        if !matches!(name, "" | "main") && !name.starts_with("gl_") && !name.ends_with('_') {
            note.operands.splice(1.., spirv::string_words(&format!("{name}_")));
        }
    }
}

/// naga gives every vertex shader a point size of 1, as Vulkan wants for points. Direct3D has no other.
pub fn drop_point_size(module: &mut Editor) {
    let built_in = Some(spirv_enums::BuiltIn::PointSize as u32);
    let mut variables = module.variables().into_iter().map(|it| it.id);
    let Some(size) = variables.find(|id| module.value(*id, None, Decoration::BuiltIn) == built_in)
    else {
        return;
    };
    for function in &mut module.functions {
        function.retain(|it| it.op != Op::Store || it.operands[0] != size);
    }
    module.replace_in_interfaces(size, &[]);
    module.remove(size);
}
