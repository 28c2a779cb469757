//! shader-macros.
