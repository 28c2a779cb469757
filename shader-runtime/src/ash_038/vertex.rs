//! Vertex input state.

use alloc::vec::Vec;

use ash::vk;

use crate::VertexLayout;

/// A [`VertexLayout`] as Vulkan takes it.
#[derive(Clone, Debug, Default)]
pub struct VertexInput {
    bindings: Vec<vk::VertexInputBindingDescription>,
    attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    /// Describes `layout`. Its buffers take the bindings from 0 on.
    pub fn new(layout: VertexLayout<'_>) -> Self {
        let bindings = layout.buffers().iter().zip(0..).map(|(buffer, binding)| {
            let input_rate = vk::VertexInputRate::from_raw(buffer.rate as i32);
            vk::VertexInputBindingDescription { binding, stride: buffer.stride, input_rate }
        });
        let attributes = layout.attributes().iter().map(|it| vk::VertexInputAttributeDescription {
            location: it.location,
            binding: it.buffer,
            format: it.format.into(),
            offset: it.offset,
        });
        Self { bindings: bindings.collect(), attributes: attributes.collect() }
    }

    /// The description of each buffer.
    pub fn bindings(&self) -> &[vk::VertexInputBindingDescription] {
        &self.bindings
    }

    /// The description of each attribute.
    pub fn attributes(&self) -> &[vk::VertexInputAttributeDescription] {
        &self.attributes
    }

    /// The state for a graphics pipeline.
    pub fn info(&self) -> vk::PipelineVertexInputStateCreateInfo<'_> {
        vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&self.bindings)
            .vertex_attribute_descriptions(&self.attributes)
    }
}
