//! What a module asks of a program, for engines that find that out at run time.

mod block;
mod value;

use shader_runtime::{DescriptorKind, Dimension, Scalar, Stage};

pub(crate) use block::Struct;
pub use block::{Array, Block, Member, MemberType, WriteError};
pub use value::Value;

/// The interface of one entry point.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Reflection {
    /// Its stage.
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub stage: Stage,
    /// Its name in the SPIR-V.
    pub entry_point: String,
    /// Each descriptor variable that it declares, by set and binding.
    pub resources: Vec<Resource>,
    /// Its push constants.
    pub push_constants: Option<PushConstants>,
    /// Its inputs, without built-ins.
    pub inputs: Vec<Variable>,
    /// Its outputs, without built-ins.
    pub outputs: Vec<Variable>,
    /// Its specialization constants, by id.
    pub spec_constants: Vec<SpecConstant>,
    /// For a stage with workgroups, their size without specialization.
    pub workgroup_size: Option<[u32; 3]>,
    pub(crate) structs: Vec<Struct>,
}

/// One descriptor variable.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Resource {
    /// The variable's name, or else its block's.
    pub name: String,
    /// The number of its set.
    pub set: u32,
    /// Its number in that set.
    pub binding: u32,
    /// What it holds.
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub kind: DescriptorKind,
    /// The number of its descriptors, or `None` if it is runtime-sized.
    pub count: Option<u32>,
    /// Whether the shader may write to it.
    pub is_writable: bool,
    /// Whether the code mentions it.
    pub is_used: bool,
    /// Whether it takes part in a depth comparison.
    pub is_comparison: bool,
    /// What it expects of an image.
    pub image: Option<Image>,
    pub(crate) block: Option<usize>,
}

/// What a shader expects of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Image {
    /// Its shape.
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples.
    pub multisampled: bool,
    /// The type of the components that the shader reads.
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub sample_type: Scalar,
    /// SPIR-V's `ImageFormat` number, which is 0 if the shader states none.
    pub format: u32,
}

/// A block of push constants.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable's name, or else its block's.
    pub name: String,
    /// Where its range starts. The offsets of its members count from 0 all the same.
    pub offset: u32,
    /// The length of its range.
    pub size: u32,
    pub(crate) block: usize,
}

/// An input or an output.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its first location.
    pub location: u32,
    /// The type of its components.
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub scalar: Scalar,
    /// The number of components in each vector.
    pub components: u32,
    /// The number of vectors, which is more than 1 for a matrix or an array.
    pub vectors: u32,
}

/// A specialization constant.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its name.
    pub name: String,
    /// Its `constant_id`.
    pub id: u32,
    /// Its type.
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub scalar: Scalar,
    /// The bits of its default.
    pub default_bits: u64,
}

impl Reflection {
    /// The buffer or the push constants whose variable, or else whose block, is called `name`.
    pub fn block(&self, name: &str) -> Option<Block<'_>> {
        let buffers = self.resources.iter().filter_map(|it| Some((&it.name, it.block?)));
        let all = buffers.chain(self.push_constants.iter().map(|it| (&it.name, it.block)));
        let all = all.filter_map(|(variable, at)| Some((variable, Block::at(&self.structs, at)?)));
        let by_variable = all.clone().find(|(variable, _)| *variable == name);
        by_variable.or_else(|| all.clone().find(|it| it.1.name() == name)).map(|it| it.1)
    }
}
