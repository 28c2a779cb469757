//! The inputs and outputs of a stage.

use crate::{Format, Scalar};

/// An input or output that has a location. A block gives one for each member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    name: &'static str,
    location: u32,
    scalar: Scalar,
    components: u32,
    vectors: u32,
    first_component: u32,
    blend_index: u32,
}

#[doc(hidden)]
pub const fn variable(
    name: &'static str,
    location: u32,
    scalar: Scalar,
    components: u32,
) -> Variable {
    Variable { name, location, scalar, components, vectors: 1, first_component: 0, blend_index: 0 }
}

/// A variable that is more, or less, than the whole of one location.
#[doc(hidden)]
pub const fn variable_part(
    variable: Variable,
    vectors: u32,
    first_component: u32,
    blend_index: u32,
) -> Variable {
    Variable { vectors, first_component, blend_index, ..variable }
}

impl Variable {
    /// Its name in the shader.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its first location.
    pub const fn location(&self) -> u32 {
        self.location
    }

    /// The type of each component.
    pub const fn scalar(&self) -> Scalar {
        self.scalar
    }

    /// The components in each of its vectors, one to four.
    pub const fn components(&self) -> u32 {
        self.components
    }

    /// The number of its vectors: more than one in a matrix or an array.
    pub const fn vectors(&self) -> u32 {
        self.vectors
    }

    /// Its `layout(component = ..)`, in 32-bit steps.
    pub const fn first_component(&self) -> u32 {
        self.first_component
    }

    /// Its `layout(index = ..)`: 1 for the second source of a blend.
    pub const fn blend_index(&self) -> u32 {
        self.blend_index
    }

    /// The format that holds one of its vectors unchanged.
    pub const fn format(&self) -> Format {
        Format::of(self.scalar, self.components)
    }

    /// The location of one of its vectors. Three or four 64-bit components take two.
    pub(crate) const fn location_of(&self, vector: u32) -> u32 {
        self.location + vector * (self.components * self.scalar.size()).div_ceil(16)
    }

    /// How many components of an attribute come before its own.
    pub(crate) const fn skipped(&self) -> u32 {
        self.first_component / self.scalar.size().div_ceil(4)
    }
}
