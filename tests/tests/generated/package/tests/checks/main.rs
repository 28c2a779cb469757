//! What the generated code holds, seen from a crate that uses it.

/// Asserts the size of a struct, and the offsets of its fields.
macro_rules! layout {
    ($type:ty, $size:expr $(, $field:ident: $offset:expr)*) => {
        assert_eq!(size_of::<$type>(), $size, "size of {}", stringify!($type));
        $(assert_eq!(std::mem::offset_of!($type, $field), $offset, "{}", stringify!($field));)*
    };
}

mod api;
mod blocks;
mod hlsl;
mod math;
mod names;
mod pipelines;
mod sets;
mod settings;
mod specialization;
mod variants;
mod vertices;

fn same<A: 'static, B: 'static>() -> bool {
    std::any::TypeId::of::<A>() == std::any::TypeId::of::<B>()
}

fn floats<T: shader_runtime::bytemuck::Pod>(value: &T) -> Vec<f32> {
    shader_runtime::bytemuck::pod_collect_to_vec(std::slice::from_ref(value))
}
