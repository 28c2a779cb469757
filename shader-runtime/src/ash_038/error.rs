//! Why a conversion or a call failed.

use alloc::vec::Vec;
use core::fmt;

use ash::vk;

use crate::{Requirement, Stage};

/// Why something cannot be made for Vulkan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A Vulkan call failed.
    Vulkan(vk::Result),
    /// The device lacks these.
    Unsupported(Vec<Requirement>),
    /// A runtime-sized array has no stated capacity.
    #[non_exhaustive]
    NoCapacity {
        /// The binding's name.
        binding: &'static str,
    },
    /// ash 0.38 has no descriptor type for a binding.
    #[non_exhaustive]
    UnsupportedBinding {
        /// The binding's name.
        binding: &'static str,
    },
    /// The layout has no binding with the numbers and kind of the one given.
    #[non_exhaustive]
    NotInLayout {
        /// The binding's name.
        binding: &'static str,
    },
    /// The layout has fewer sets.
    #[non_exhaustive]
    NoSuchSet {
        /// The number that was asked for.
        set: u32,
    },
    /// A set struct has no field for a binding of the layout.
    #[non_exhaustive]
    MissingField {
        /// The binding's name.
        binding: &'static str,
    },
    /// A binding was given too many or too few descriptors.
    #[non_exhaustive]
    Count {
        /// The binding's name.
        binding: &'static str,
        /// Its count in the layout.
        expected: u32,
        /// What it was given.
        found: usize,
    },
    /// A binding's immutable samplers were not given, or it has no sampler.
    #[non_exhaustive]
    ImmutableSampler {
        /// The binding's name.
        binding: &'static str,
    },
    /// A buffer range is smaller than its block.
    #[non_exhaustive]
    BufferTooSmall {
        /// The binding's name.
        binding: &'static str,
        /// The size of the block.
        needed: u64,
        /// The size of the range.
        found: u64,
    },
    /// A dynamic buffer ends with a runtime-sized array, so its range must be stated.
    #[non_exhaustive]
    NoRange {
        /// The binding's name.
        binding: &'static str,
    },
    /// A set was bound with the wrong number of dynamic offsets.
    #[non_exhaustive]
    DynamicOffsets {
        /// The number of its dynamic descriptors.
        expected: usize,
        /// The number of offsets.
        found: usize,
    },
    /// The layout's push-constant ranges do not hold all of a struct.
    #[non_exhaustive]
    PushConstants {
        /// The struct's name in Rust.
        type_name: &'static str,
    },
    /// No shader of a stage has the specialization constants given.
    #[non_exhaustive]
    Specialization {
        /// The stage.
        stage: Stage,
    },
    /// No shader has one of the specialization constants given.
    #[non_exhaustive]
    NoSuchConstant {
        /// The constant's name.
        constant: &'static str,
    },
    /// A set was allocated for a layout that differs from this one.
    #[non_exhaustive]
    OtherLayout {
        /// The number of the set.
        set: u32,
    },
    /// A struct is the push constants of shaders that the layout is not for.
    #[non_exhaustive]
    OtherPushConstants {
        /// The struct's name in Rust.
        type_name: &'static str,
    },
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
            Self::NoCapacity { binding } => write!(
                f,
                "`{binding}` is a runtime-sized array: state its capacity in the `bindings` \
                 setting or with `Binding::with_capacity`"
            ),
            Self::UnsupportedBinding { binding } => {
                write!(f, "ash 0.38 has no descriptor type for `{binding}`")
            }
            Self::NotInLayout { binding } => {
                write!(f, "the layout has no binding like `{binding}`")
            }
            Self::NoSuchSet { set } => write!(f, "the layout has no set {set}"),
            Self::MissingField { binding } => write!(
                f,
                "the set struct has no field for `{binding}`: use the pipeline's struct, or \
                 `allocate_set` and then `write_set` with each shader's"
            ),
            Self::Count { binding, expected, found } => {
                write!(f, "`{binding}` holds {expected} descriptors, but was given {found}")
            }
            Self::ImmutableSampler { binding } => write!(
                f,
                "`{binding}` must be given to `LayoutOptions::immutable_samplers` if its sampler \
                 is immutable, and may not be if it has none"
            ),
            Self::BufferTooSmall { binding, needed, found } => {
                write!(f, "`{binding}` takes {needed} bytes, but its range has only {found}")
            }
            Self::NoRange { binding } => write!(
                f,
                "`{binding}` is dynamic and ends with a runtime-sized array: state its size with \
                 `Buffer::range`"
            ),
            Self::DynamicOffsets { expected, found } => {
                let plural = if *expected == 1 { "" } else { "s" };
                write!(f, "the set takes {expected} dynamic offset{plural}, but was given {found}")
            }
            Self::PushConstants { type_name } => {
                write!(f, "the layout's push-constant ranges do not hold `{type_name}`")
            }
            Self::Specialization { stage } => {
                write!(f, "no {stage:?} shader here has these specialization constants")
            }
            Self::NoSuchConstant { constant } => {
                write!(f, "no shader here has the specialization constant `{constant}`")
            }
            Self::OtherLayout { set } => write!(
                f,
                "this set was allocated for another layout, whose set {set} differs in its \
                 bindings, stages or flags: to bind one set in several pipelines, list it under \
                 `sets` in the settings"
            ),
            Self::OtherPushConstants { type_name } => {
                write!(f, "`{type_name}` is the push constants of another pipeline's shaders")
            }
        }
    }
}

impl core::error::Error for Error {}
