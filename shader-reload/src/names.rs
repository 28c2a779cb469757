//! The runtime's enums by the names of their variants, which their twins in `shader-build` share.

use std::fmt::Debug;

use shader_runtime::__private::{Emit, SlotKind};
use shader_runtime::{DescriptorKind, Dimension, Scalar, Stage, Stages};

pub(crate) trait Named: Debug + Sized {
    fn all() -> impl Iterator<Item = Self>;

    fn named(name: &str) -> Option<Self> {
        Self::all().find(|it| format!("{it:?}") == name)
    }
}

macro_rules! list {
    ($($name:ident: $($variant:ident)*;)*) => {
        $(impl Named for $name {
            fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }
        })*
    };
}

list! {
    DescriptorKind: UniformBuffer StorageBuffer Sampler CombinedImageSampler SampledImage
        StorageImage UniformTexelBuffer StorageTexelBuffer InputAttachment AccelerationStructure
        Tensor AtomicCounter SampleWeightImage BlockMatchImage Mutable;
    Dimension: D2 D1 D3 Cube Rect Buffer Subpass;
    Emit: Wgsl Msl Hlsl Glsl330 Glsl300Es;
    Scalar: F32 U32 I32 Bool I8 U8 I16 U16 I64 U64 F16 F64 BF16 F8E4M3 F8E5M2;
    SlotKind: Buffer Texture Sampler Writable;
}

impl Named for Stage {
    fn all() -> impl Iterator<Item = Self> {
        Stages::ALL.iter()
    }
}

#[cfg(feature = "wire")]
pub(crate) fn serialize<S: serde::Serializer>(
    value: &impl Named,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.serialize_str(&format!("{value:?}"))
}

#[cfg(feature = "wire")]
pub(crate) fn deserialize<'de, T: Named, D: serde::Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    T::named(serde::Deserialize::deserialize(input)?)
        .ok_or(serde::de::Error::custom("unknown name"))
}
