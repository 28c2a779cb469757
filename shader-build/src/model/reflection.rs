//! What a SPIR-V module asks of the program that uses it, as plain data.
//!
//! The model is made from SPIR-V alone and knows no compiler, graphics API or Rust syntax. Whoever
//! reads one that `reflect` made may rely on this:
//!
//! - Every index is in range, and every size fits in an `i32`.
//! - Names are the shader's own, without a compiler's decoration, and never empty. They may hold
//!   any character and need not be unique.
//! - [`Reflection::structs`] has only structs with a memory layout. A struct comes after those
//!   that it holds by value; only pointers lead forwards or in circles.
//! - No two members overlap in their [`Member::extent`].
//! - Types nest only so deep that recursion is safe, but they form a graph: a walk that does not
//!   remember the structs that it has seen can take exponential time.

use serde::Serialize;

use super::{
    EntryPoint, HeapVariable, LooseUniform, Payload, PushConstants, Resource, ShaderRecord,
    SpecConstant, Struct, StructId,
};

/// The interface of one module.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Reflection {
    /// The SPIR-V version, major and minor.
    pub version: (u8, u8),
    /// Whether the source is HLSL or Slang, whose compilers write its rows as a matrix's columns.
    pub transposed: bool,
    /// In the module's order. Never empty.
    pub entry_points: Vec<EntryPoint>,
    /// Every declared descriptor variable, used or not, sorted by set, binding and name.
    pub resources: Vec<Resource>,
    /// At most one for each entry point.
    pub push_constants: Vec<PushConstants>,
    /// The buffers that a ray-tracing shader reads from its binding table.
    pub shader_records: Vec<ShaderRecord>,
    /// What task, mesh and ray-tracing stages hand each other.
    pub payloads: Vec<Payload>,
    /// What is reached through a descriptor heap, and so has no binding.
    pub heap_variables: Vec<HeapVariable>,
    /// OpenGL's uniforms outside any block, sorted by location.
    pub loose_uniforms: Vec<LooseUniform>,
    /// Sorted by id, each id once.
    pub spec_constants: Vec<SpecConstant>,
    /// Sorted by number, each once.
    pub capabilities: Vec<Capability>,
    /// SPIR-V extensions, sorted, each once.
    pub extensions: Vec<String>,
    /// What a [`StructId`] indexes.
    pub structs: Vec<Struct>,
    /// The structs that device addresses lead to, those reached only by a cast included.
    pub pointees: Vec<StructId>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Capability {
    /// Its number in the specification.
    pub number: u32,
    /// Its name there, unless it is newer than we are.
    pub name: Option<String>,
}

impl std::fmt::Display for Capability {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.name {
            Some(name) => name.fmt(f),
            None => self.number.fmt(f),
        }
    }
}

impl Reflection {
    /// The view of the entry point `name`, without what only other entry points use.
    pub fn for_entry(&self, name: &str) -> Self {
        match self.entry_points.iter().position(|entry| entry.name == name) {
            Some(index) => self.for_entry_at(index),
            None => self.clone(),
        }
    }

    /// As [`Self::for_entry`], by position: entry points of different stages may share a name.
    pub fn for_entry_at(&self, index: usize) -> Self {
        let mut view = self.clone();
        if self.entry_points.len() == 1 {
            return view;
        }
        view.entry_points = vec![self.entry_points[index].clone()];
        let keep = |used_by: &mut Vec<usize>| {
            let unused = used_by.is_empty();
            *used_by = if used_by.contains(&index) { vec![0] } else { Vec::new() };
            unused || !used_by.is_empty()
        };
        view.resources.retain_mut(|resource| keep(&mut resource.used_by));
        view.push_constants.retain_mut(|push| keep(&mut push.used_by));
        view.shader_records.retain_mut(|record| keep(&mut record.used_by));
        view.payloads.retain_mut(|payload| keep(&mut payload.used_by));
        view.push_constants.sort_by_key(|push| push.used_by.is_empty());
        view.push_constants.truncate(1);
        view.drop_unreached_structs();
        view
    }

    /// Removes the structs that no variable or address leads to.
    pub fn drop_unreached_structs(&mut self) {
        let mut pending: Vec<StructId> = self.roots().map(|id| *id).collect();
        let mut reached = vec![false; self.structs.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reached[id.0], true) {
                pending.extend(self[id].members.iter().filter_map(|member| member.ty.leads_to()));
            }
        }
        let mut kept = 0;
        let mut renumbered = Vec::with_capacity(reached.len());
        for &reached in &reached {
            renumbered.push(StructId(kept));
            kept += usize::from(reached);
        }
        let mut reached = reached.into_iter();
        self.structs.retain(|_| reached.next() == Some(true));
        self.roots().for_each(|id| *id = renumbered[id.0]);
        let members = self.structs.iter_mut().flat_map(|item| &mut item.members);
        members.filter_map(|member| member.ty.leads_to_mut()).for_each(|id| *id = renumbered[id.0]);
    }

    /// Every mention of a struct from outside [`Self::structs`].
    pub(crate) fn roots(&mut self) -> impl Iterator<Item = &mut StructId> {
        (self.resources.iter_mut().filter_map(|resource| resource.block.as_mut()))
            .chain(self.push_constants.iter_mut().map(|push| &mut push.block))
            .chain(self.shader_records.iter_mut().map(|record| &mut record.block))
            .chain(self.heap_variables.iter_mut().filter_map(|variable| variable.block.as_mut()))
            .chain(&mut self.pointees)
    }
}

impl std::ops::Index<StructId> for Reflection {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0]
    }
}
