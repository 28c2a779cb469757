//! Chooses the resources of a module, and records what naga's SPIR-V would not say about them.

use std::collections::HashSet;
use std::num::NonZeroU32;

use naga::compact::{KeepUnused, compact};
use naga::proc::Layouter;
use naga::{
    AddressSpace, ArraySize, EntryPoint, Expression, Function, GlobalVariable, ImageClass, Module,
    Range, ShaderStage, Span, Statement, StorageAccess, StructMember, Type, TypeInner,
};

use super::fault::Fault;

/// The member that holds a buffer's value where that is no struct.
pub const DATA: &str = "data";

/// The type of a variable, or of each element of its binding array.
pub fn element<'m>(module: &'m Module, variable: &GlobalVariable) -> &'m TypeInner {
    match &module.types[variable.ty].inner {
        TypeInner::BindingArray { base, .. } => &module.types[*base].inner,
        other => other,
    }
}

pub fn access(module: &Module, variable: &GlobalVariable) -> Option<StorageAccess> {
    match (variable.space, element(module, variable)) {
        (AddressSpace::Storage { access }, _)
        | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => Some(access),
        _ => None,
    }
}

/// Keeps the resources that no entry point uses, so that a layout outlasts a line that is commented out.
/// It leaves out those that share their binding, and what would cost a vertex shader a feature.
pub fn keeper_of_unused(module: &Module, stage: ShaderStage) -> EntryPoint {
    let mut compacted = module.clone();
    compact(&mut compacted, KeepUnused::No);
    let used = HashSet::<_>::from_iter(compacted.global_variables.iter().map(|it| &it.1.name));
    let is_supplied =
        |it: &GlobalVariable| it.binding.is_some() || it.space == AddressSpace::Immediate;
    keeper(module, &|own| {
        let all = module.global_variables.iter().map(|it| it.1);
        let sharers = all.filter(|it| is_supplied(it) && it.binding == own.binding).count();
        let is_writable = access(module, own).is_some_and(|it| it.contains(StorageAccess::STORE));
        is_supplied(own)
            && !used.contains(&own.name)
            && sharers == 1
            && !(is_writable && stage == ShaderStage::Vertex)
    })
}

/// An empty entry point that mentions some variables, so that compacting keeps them.
pub fn keeper(module: &Module, is_kept: &dyn Fn(&GlobalVariable) -> bool) -> EntryPoint {
    let mut function = Function::default();
    for (handle, variable) in module.global_variables.iter().filter(|it| is_kept(it.1)) {
        let mut mention =
            function.expressions.append(Expression::GlobalVariable(handle), Span::UNDEFINED);
        // naga lets immediates be read, and not merely mentioned.
        if variable.space == AddressSpace::Immediate {
            mention =
                function.expressions.append(Expression::Load { pointer: mention }, Span::UNDEFINED);
            function
                .body
                .push(Statement::Emit(Range::new_from_bounds(mention, mention)), Span::UNDEFINED);
        }
        function.named_expressions.insert(mention, "kept".into());
    }
    EntryPoint {
        name: "keep__resources".into(),
        stage: ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size: [1; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    }
}

/// naga's writer would panic on it.
pub fn refuse_external_textures(module: &Module) -> Result<(), Fault> {
    let is_external =
        |it: &Type| matches!(it.inner, TypeInner::Image { class: ImageClass::External, .. });
    match module.types.iter().any(|it| is_external(it.1)) {
        true => Err(Fault::new("`texture_external` is not supported: it has no form in SPIR-V")
            .helping("bind the planes as `texture_2d<f32>`")),
        false => Ok(()),
    }
}

/// Adds a type for each resource that reflection needs told about, named `@SET.BINDING` or `@push`.
///
/// naga wraps a buffer's type in another struct, splits some matrices, and drops a struct's size. So a
/// buffer gets an array of one struct as it was declared. A comparison sampler gets an array of one `u32`.
pub fn add_declared_types(module: &mut Module) -> Result<(), Fault> {
    let mut sizes = Layouter::default();
    sizes.update(module.to_ctx()).map_err(|error| Fault::of(&error))?;
    for variable in Vec::from_iter(module.global_variables.iter().map(|it| it.1.clone())) {
        let name = match (variable.binding, variable.space) {
            (Some(place), _) => format!("@{}.{}", place.group, place.binding),
            (None, AddressSpace::Immediate) => "@push".into(),
            _ => continue,
        };
        let (ty, size) = (variable.ty, sizes[variable.ty].size);
        let (stand_in, stride) = match &module.types[ty].inner {
            _ if *element(module, &variable) == (TypeInner::Sampler { comparison: true }) => {
                (Some(TypeInner::Scalar(naga::Scalar::U32)), 4)
            }
            _ if variable.space == AddressSpace::Handle => continue,
            TypeInner::BindingArray { .. } => continue,
            inner if inner.is_dynamically_sized(&module.types) => continue,
            TypeInner::Struct { .. } => (None, size),
            _ => {
                let member = StructMember { name: Some(DATA.into()), ty, binding: None, offset: 0 };
                let span = sizes[ty].to_stride();
                (Some(TypeInner::Struct { members: vec![member], span }), span)
            }
        };
        let mut add = |name, inner| module.types.insert(Type { name, inner }, Span::UNDEFINED);
        let base = stand_in.map_or(ty, |inner| add(None, inner));
        add(
            Some(name),
            TypeInner::Array { base, size: ArraySize::Constant(NonZeroU32::MIN), stride },
        );
    }
    Ok(())
}
