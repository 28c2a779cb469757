//! shader-runtime.
