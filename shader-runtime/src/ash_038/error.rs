//! Why a conversion or a call failed.

use alloc::vec::Vec;
use core::fmt;

use ash::vk;

use crate::{Requirement, Stage};

/// Why something cannot be made for Vulkan. A name in it is a binding's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A Vulkan call failed.
    Vulkan(vk::Result),
    /// The device lacks these.
    Unsupported(Vec<Requirement>),
    /// This runtime-sized array has no stated capacity.
    NoCapacity(&'static str),
    /// ash 0.38 has no descriptor type for this binding.
    UnknownKind(&'static str),
    /// The layout has no binding with the numbers and kind of this one.
    NotInLayout(&'static str),
    /// The layout has no set with this number.
    NoSuchSet(u32),
    /// This binding of the layout has no field in the set struct.
    Unwritten(&'static str),
    /// A binding was given too many or too few descriptors.
    Count {
        /// The binding.
        binding: &'static str,
        /// Its count in the layout.
        expected: u32,
        /// What it was given.
        found: usize,
    },
    /// This binding's immutable samplers were not given, or it has no sampler.
    ImmutableSampler(&'static str),
    /// A buffer range is smaller than its block.
    BufferTooSmall {
        /// The binding.
        binding: &'static str,
        /// The size of the block.
        needed: u64,
        /// The size of the range.
        found: u64,
    },
    /// This dynamic buffer ends with a runtime-sized array, so its range must be stated.
    NoRange(&'static str),
    /// A set was bound with the wrong number of dynamic offsets.
    DynamicOffsets {
        /// The number of its dynamic descriptors.
        expected: usize,
        /// The number of offsets.
        found: usize,
    },
    /// The layout's push-constant ranges do not hold all of this type.
    PushConstants(&'static str),
    /// No shader of this stage has these specialization constants.
    Specialization(Stage),
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        Self::Vulkan(result)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vulkan(result) => write!(f, "a Vulkan call failed: {result}"),
            Self::Unsupported(all) => all.iter().enumerate().try_for_each(|(index, lack)| {
                write!(f, "{}{lack}", if index == 0 { "the device lacks: " } else { "; " })
            }),
            Self::NoCapacity(name) => write!(
                f,
                "`{name}` is a runtime-sized array: state its capacity in the `bindings` setting \
                 or with `Binding::with_capacity`"
            ),
            Self::UnknownKind(name) => write!(f, "ash 0.38 has no descriptor type for `{name}`"),
            Self::NotInLayout(name) => write!(f, "the layout has no binding like `{name}`"),
            Self::NoSuchSet(number) => write!(f, "the layout has no set {number}"),
            Self::Unwritten(name) => write!(
                f,
                "the set struct has no field for `{name}`: use the pipeline's struct, or \
                 `allocate_set` and then `write_set` with each shader's"
            ),
            Self::Count { binding, expected, found } => {
                write!(f, "`{binding}` holds {expected} descriptors, but was given {found}")
            }
            Self::ImmutableSampler(name) => write!(
                f,
                "`{name}` must be given to `LayoutOptions::immutable_samplers` if its sampler is \
                 immutable, and may not be if it has none"
            ),
            Self::BufferTooSmall { binding, needed, found } => {
                write!(f, "`{binding}` takes {needed} bytes, but its range has only {found}")
            }
            Self::NoRange(name) => write!(
                f,
                "`{name}` is dynamic and ends with a runtime-sized array: state its size with \
                 `Buffer::range`"
            ),
            Self::DynamicOffsets { expected, found } => {
                write!(f, "the set takes {expected} dynamic offsets, but was given {found}")
            }
            Self::PushConstants(name) => {
                write!(f, "the layout's push-constant ranges do not hold `{name}`")
            }
            Self::Specialization(stage) => {
                write!(f, "no {stage:?} shader here has these specialization constants")
            }
        }
    }
}

impl core::error::Error for Error {}
