//! Why a layout cannot be made or used.

use alloc::boxed::Box;
use core::fmt;

use crate::{Binding, DescriptorKind, PushConstantRange, Stage};

/// Why a layout cannot be merged or changed, or does not serve a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayoutError {
    /// Two shaders put on one binding what no one descriptor can hold.
    #[non_exhaustive]
    Conflict {
        /// The number of the set.
        set: u32,
        /// The number of the binding.
        binding: u32,
        /// The names of the shaders.
        shaders: [&'static str; 2],
        /// What each of them has there.
        kinds: [DescriptorKind; 2],
    },
    /// The layout has no binding with the numbers and kind of the one given.
    #[non_exhaustive]
    NotInLayout {
        /// The binding's name.
        binding: &'static str,
    },
    /// The specialization constants give a binding no usable count.
    #[non_exhaustive]
    Count {
        /// The binding's name.
        binding: &'static str,
    },
    /// The layout has a binding with the numbers of the one to add.
    #[non_exhaustive]
    Taken {
        /// The name of the one to add.
        binding: &'static str,
        /// The name of the one that is there.
        by: &'static str,
    },
    /// A shader uses a binding that the layout lacks, or has in another form.
    #[non_exhaustive]
    Unserved {
        /// The shader's name.
        shader: &'static str,
        /// The shader's stage.
        stage: Stage,
        /// The binding as the shader has it.
        needed: &'static Binding,
        /// What the layout has under its numbers.
        found: Option<Box<Binding>>,
    },
    /// No push-constant range gives a shader all of its bytes.
    #[non_exhaustive]
    PushRange {
        /// The shader's name.
        shader: &'static str,
        /// The shader's own range.
        needed: PushConstantRange,
    },
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict { set, binding, shaders, kinds } => write!(
                f,
                "set {set}, binding {binding} is {:?} in {} but {:?} in {}",
                kinds[0], shaders[0], kinds[1], shaders[1]
            ),
            Self::NotInLayout { binding } => {
                write!(f, "the layout has no binding like `{binding}`")
            }
            Self::Count { binding } => {
                write!(f, "these specialization constants give `{binding}` no usable count")
            }
            Self::Taken { binding, by } => {
                write!(f, "`{binding}` cannot be added: `{by}` has its set and number")
            }
            Self::Unserved { shader, stage, needed, found } => {
                let (name, set, number) = (needed.name(), needed.set(), needed.binding());
                let (count, kind) = (needed.least_count(), needed.kind());
                write!(f, "{shader} needs `{name}` at set {set}, binding {number}: ")?;
                write!(f, "{count} {kind:?} for the {stage:?} stage. The layout has ")?;
                let Some(found) = found else { return f.write_str("nothing there") };
                found.count().map_or(Ok(()), |count| write!(f, "{count} "))?;
                write!(f, "{:?} for {:?}", found.kind(), found.stages())
            }
            Self::PushRange { shader, needed } => write!(
                f,
                "{shader} reads bytes {} to {} of the push constants, which no range gives {:?}",
                needed.offset,
                needed.end(),
                needed.stages
            ),
        }
    }
}

impl core::error::Error for LayoutError {}
