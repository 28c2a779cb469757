//! The values of `const` declarations.

use naga::{Expression, Handle, Literal, Module, Scalar, ScalarKind, Type, TypeInner};

use super::fault::parse;
use super::mangling::unmangled;
use crate::wgsl_task::WgslConstant;
use crate::wgsl_text::WgslItem;

/// The scalars and vectors among the constants of `module`, whose offset in `text` is `is_own`.
pub fn all(
    text: &str,
    items: &[WgslItem],
    module: &Module,
    is_own: &dyn Fn(usize) -> bool,
) -> Vec<WgslConstant> {
    let own = items.iter().filter(|it| it.keyword == "const" && is_own(it.span().start));
    let names = Vec::from_iter(own.map(WgslItem::name));
    // naga keeps no constant whose type is abstract, so a variable gives each its usual type.
    let with_probes = |names: &[&str], conversion: &str| {
        let probe = |name| format!("\nvar<private> {name}__probe = {conversion}({name});");
        parse(&(text.to_owned() + &String::from_iter(names.iter().map(probe)))).ok()
    };
    let all_at_once = with_probes(&names, "");
    let constant = |name: &&str| {
        let mut typed = module.constants.iter().map(|it| it.1);
        let probed = |module: &Module| {
            let mut variables = module.global_variables.iter().map(|it| it.1);
            let probe = variables.find(|it| it.name == Some(format!("{name}__probe")))?;
            value(name, module, probe.ty, probe.init?)
        };
        match (typed.find(|it| it.name.as_deref() == Some(name)), &all_at_once) {
            (Some(typed), _) => value(name, module, typed.ty, typed.init),
            (None, Some(module)) => probed(module),
            // One is too large for an `i32`.
            (None, None) => {
                let conversions = ["", "u32", "vec2u", "vec3u", "vec4u", "i64"];
                probed(&conversions.into_iter().find_map(|it| with_probes(&[name], it))?)
            }
        }
    };
    names.iter().filter_map(constant).collect()
}

fn value(
    name: &str,
    module: &Module,
    ty: Handle<Type>,
    expression: Handle<Expression>,
) -> Option<WgslConstant> {
    let (TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. }) = module.types[ty].inner
    else {
        return None;
    };
    let components = components(module, expression)?;
    Some(WgslConstant { name: unmangled(name), scalar: spelling(scalar), components })
}

pub fn spelling(scalar: Scalar) -> String {
    match scalar.kind {
        ScalarKind::Bool => "bool".into(),
        ScalarKind::Sint | ScalarKind::AbstractInt => format!("i{}", scalar.width * 8),
        ScalarKind::Uint => format!("u{}", scalar.width * 8),
        ScalarKind::Float | ScalarKind::AbstractFloat => format!("f{}", scalar.width * 8),
    }
}

/// The bits of each component of a scalar or vector that naga has evaluated.
pub fn components(module: &Module, expression: Handle<Expression>) -> Option<Vec<u64>> {
    Some(match &module.global_expressions[expression] {
        Expression::Literal(literal) => vec![bits(*literal)],
        Expression::Constant(constant) => components(module, module.constants[*constant].init)?,
        Expression::ZeroValue(ty) => match module.types[*ty].inner {
            TypeInner::Vector { size, .. } => vec![0; size as usize],
            _ => vec![0],
        },
        Expression::Splat { size, value } => components(module, *value)?.repeat(*size as usize),
        Expression::Compose { components: parts, .. } => {
            parts.iter().map(|it| components(module, *it)).collect::<Option<Vec<_>>>()?.concat()
        }
        _ => return None,
    })
}

/// Extended with zeros.
pub fn bits(literal: Literal) -> u64 {
    match literal {
        Literal::Bool(it) => it.into(),
        Literal::F16(it) => it.to_bits().into(),
        Literal::F32(it) => it.to_bits().into(),
        Literal::F64(it) | Literal::AbstractFloat(it) => it.to_bits(),
        Literal::I16(it) => it.cast_unsigned().into(),
        Literal::I32(it) => it.cast_unsigned().into(),
        Literal::I64(it) | Literal::AbstractInt(it) => it.cast_unsigned(),
        Literal::U16(it) => it.into(),
        Literal::U32(it) => it.into(),
        Literal::U64(it) => it,
    }
}
