//! shader-reload.
