//! What shaders need of a Vulkan device, and that it is enough.

mod assembled;
mod compiled;
mod corpus;
mod device;
mod faults;
mod support;
mod vulkan_registry;
