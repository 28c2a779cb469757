//! Full debug information, names for Vulkan objects, and printf.

mod corpus;
mod driver;
mod edits;
mod names;
mod printf;
mod settings;
mod stepping;
mod support;
