//! Writes the WGSL that browsers get, and reads it back to see that it says the same.

use naga::back::wgsl::{WriterFlags, write_string};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Handle, Module, SampleLevel, Type, TypeInner};

use super::finding::{Checked, SIMPLIFY, all_clear};
use super::read::ValidModule;
use super::{mend, walk};
use crate::findings::Finding;

pub struct Translation {
    pub text: String,
    /// What the text was written from. It has the source's names.
    pub source: ValidModule,
    /// What wgpu reads from the text.
    pub shader: ValidModule,
}

pub fn translate(shader: &ValidModule) -> Checked<Translation> {
    let mut module = shader.module.clone();
    mend::for_wgsl(&mut module);
    let source = ValidModule::new(module)?;
    let body = write_string(&source.module, &source.info, WriterFlags::empty())
        .map_err(|error| Finding::untranslatable(&error))?;

    let refusal = || Finding::new("refuses naga's WGSL for this shader", SIMPLIFY);
    let reread =
        naga::front::wgsl::parse_str(&body).map_err(|it| refusal().quoting(it.message()))?;
    let shader = ValidModule::new(reread)
        .map_err(|found| Finding { note: found[0].note.clone(), ..refusal() })?;
    all_clear(moved_members(&source.module, &shader.module))?;
    Ok(Translation { text: directives(&source.module) + &body, source, shader })
}

/// What browsers need and naga does not write. Like Vulkan, they then allow these in a branch.
pub fn directives(module: &Module) -> String {
    let mut expressions = walk::functions(module).flat_map(|it| it.expressions.iter());
    let has_derivatives = expressions.any(|(_, expression)| {
        matches!(
            expression,
            Expression::Derivative { .. }
                | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
        )
    });
    let others = Capabilities::all() - Capabilities::SUBGROUP;
    let has_subgroups = Validator::new(ValidationFlags::all(), others).validate(module).is_err();
    let directives = [
        (has_derivatives, "diagnostic(off, derivative_uniformity);\n"),
        (has_subgroups, "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n"),
    ];
    directives.into_iter().filter_map(|(is_needed, text)| is_needed.then_some(text)).collect()
}

/// naga's WGSL states no offsets and strides, so the types alone must lead to the declared ones.
fn moved_members(source: &Module, reread: &Module) -> Vec<Finding> {
    let mut findings = Vec::new();
    let pairs = source.global_variables.iter().zip(reread.global_variables.iter());
    for ((_, declared), (_, found)) in pairs.filter(|((_, it), _)| it.binding.is_some()) {
        if !has_same_layout((source, declared.ty), (reread, found.ty)) {
            let name = walk::name_of(source, declared);
            let fix = "make its members `vec4`s, `mat4`s and arrays of them, with no gaps";
            findings.push(Finding::lack(format!("the layout of `{name}`"), fix).about(name));
        }
    }
    findings
}

fn has_same_layout(ours: (&Module, Handle<Type>), theirs: (&Module, Handle<Type>)) -> bool {
    let are_same = |a, b| has_same_layout((ours.0, a), (theirs.0, b));
    match (&ours.0.types[ours.1].inner, &theirs.0.types[theirs.1].inner) {
        (TypeInner::Struct { members: a, .. }, TypeInner::Struct { members: b, .. }) => {
            a.iter().zip(b).all(|(a, b)| a.offset == b.offset && are_same(a.ty, b.ty))
        }
        (
            TypeInner::Array { base: a, stride: declared, .. },
            TypeInner::Array { base: b, stride: found, .. },
        ) => declared == found && are_same(*a, *b),
        _ => true,
    }
}
