//! shader-worker.
