//! What a module that we compiled from WGSL says of its resources' declarations.
//!
//! naga wraps each buffer's type, splits some matrices and states no struct's size. So the worker adds
//! an array type named `@SET.BINDING` or `@push`, whose one element is the struct as it was declared.
//! A comparison sampler has such a type too.

use std::collections::BTreeMap;

use crate::spirv::{Decoration, Module, Op, Producer};

/// The element and the stride of each such array, by its name.
pub struct DeclaredTypes(BTreeMap<String, (u32, u32)>);

impl DeclaredTypes {
    pub fn of(module: &Module) -> Self {
        let may_be_ours = module.producer == Producer::Other;
        let arrays = module.declarations.iter().filter(|it| may_be_ours && it.op == Op::TypeArray);
        let declared = arrays.filter_map(|array| {
            let &[id, element, _] = array.operands else { return None };
            Some((module.name(id)?, (element, module.value(id, Decoration::ArrayStride)?)))
        });
        Self(declared.collect())
    }

    /// The struct and its size. `place` is a set and a binding, or `None` for the push constants.
    pub fn at(&self, place: Option<(u32, Option<u32>)>) -> Option<(u32, u32)> {
        let name = match place {
            _ if self.0.is_empty() => return None,
            Some((set, binding)) => format!("@{set}.{}", binding?),
            None => "@push".into(),
        };
        self.0.get(&name).copied()
    }
}
