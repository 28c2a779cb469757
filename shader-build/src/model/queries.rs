//! What follows from a whole reflection: its bindings, its order and the names of its types.

use super::{Binding, DescriptorKind, Length, Reflection, Resource, Type};

impl Reflection {
    /// The resources grouped by set and binding, in that order.
    ///
    /// Kinds that no one descriptor serves give several entries with the same numbers. That is
    /// an error in Vulkan, and usual in OpenGL, which counts each class of resource apart.
    pub fn bindings(&self) -> Vec<Binding> {
        let mut bindings: Vec<Binding> = Vec::new();
        for (index, resource) in self.resources.iter().enumerate() {
            let Resource { set, binding, kind, is_array, access, .. } = *resource;
            let shared = (bindings.iter_mut().rev())
                .take_while(|other| (other.set, other.binding) == (set, binding))
                .find_map(|other| {
                    let heap = resource.heap_shared_with(&self.resources[other.resources[0]]);
                    Some((other.kind.merged_with(kind).or(heap)?, other))
                });
            let Some((kind, shared)) = shared else {
                let (count, resources) = (resource.count.clone(), vec![index]);
                bindings.push(Binding { set, binding, kind, count, is_array, access, resources });
                continue;
            };
            shared.kind = kind;
            shared.is_array |= is_array;
            shared.access.read |= access.read;
            shared.access.write |= access.write;
            let rank = |count: &Length| {
                (count.value().unwrap_or(u32::MAX), !matches!(count, Length::Fixed(_)))
            };
            if rank(&resource.count) > rank(&shared.count) {
                shared.count = resource.count.clone();
            }
            shared.resources.push(index);
        }
        for binding in &mut bindings {
            let is_sampler = |&index: &usize| self.resources[index].kind == DescriptorKind::Sampler;
            binding.resources.sort_by_key(is_sampler);
        }
        bindings
    }

    /// Notes which arrays, by their set and binding, have no length in the source.
    pub(crate) fn mark_open_arrays(&mut self, places: &[(u32, u32)]) {
        for resource in &mut self.resources {
            if let Length::Fixed(length) = resource.count
                && resource.is_array
                && places.contains(&(resource.set, resource.binding))
            {
                resource.implied_length = Some(length);
            }
        }
    }

    /// Restores the order of the lists that are sorted by numbers, after some have changed.
    pub(crate) fn sort(&mut self) {
        self.resources
            .sort_by(|a, b| (a.set, a.binding, &a.name).cmp(&(b.set, b.binding, &b.name)));
        self.loose_uniforms.sort_by_key(|uniform| uniform.location);
        for entry in &mut self.entry_points {
            for variables in [&mut entry.inputs, &mut entry.outputs] {
                variables.sort_by_key(|item| (item.location, item.component, item.index));
            }
        }
    }

    /// A type as GLSL would spell it (`vec4[3]`, `Light[]`), with `*` after a pointer's target.
    pub fn describe(&self, mut ty: &Type) -> String {
        let mut lengths = String::new();
        loop {
            let base = match ty {
                Type::Array { element, length, .. } => {
                    lengths += &length.value().map_or("[]".into(), |length| format!("[{length}]"));
                    ty = element;
                    continue;
                }
                Type::Scalar(scalar) => scalar.describe(1, 1),
                Type::Vector(scalar, count) => scalar.describe(1, *count),
                Type::Matrix(matrix) => {
                    let order = if matrix.row_major { "row_major " } else { "" };
                    format!("{order}{}", matrix.scalar.describe(matrix.columns, matrix.rows))
                }
                Type::Struct(id) => self[*id].name.clone(),
                Type::Pointer(target) => self.describe(target) + "*",
            };
            return base + &lengths;
        }
    }
}
