//! Shader modules, their constants and their vertex input.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;

use vulkano::device::Device;
use vulkano::half::f16;
use vulkano::pipeline::graphics::vertex_input::{
    VertexInputAttributeDescription, VertexInputBindingDescription, VertexInputRate,
    VertexInputState,
};
use vulkano::shader::{EntryPoint, ShaderModule, ShaderModuleCreateInfo, SpecializationConstant};
use vulkano::{Validated, ValidationError, VulkanError};

use super::invalid;
use crate::{InputRate, Shader, SpecValue, Specialize, VertexAttribute, VertexLayout};

/// Creates the module of `shader`.
///
/// As with vulkano's own macro, the compiler is trusted to have written valid SPIR-V.
///
/// # Errors
/// vulkano's, for instance if the device lacks a feature that the shader needs.
pub fn shader_module(
    device: &Arc<Device>,
    shader: &Shader,
) -> Result<Arc<ShaderModule>, Validated<VulkanError>> {
    // SAFETY: a `Shader` holds only code that came through `shader-build`, never arbitrary words.
    unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(shader.spirv())) }
}

/// Creates the module of `shader` and specializes its entry point. `&()` keeps the defaults.
///
/// # Errors
/// As [`shader_module`], and if a constant has another type in the shader.
pub fn entry_point(
    device: &Arc<Device>,
    shader: &Shader,
    values: &impl Specialize,
) -> Result<EntryPoint, Validated<VulkanError>> {
    // SAFETY: as in `shader_module`.
    unsafe { entry_point_from(device, shader, shader.spirv(), values) }
}

/// As [`entry_point`], with other code for the same interface, such as hot reload gives.
///
/// # Errors
/// As [`entry_point`].
///
/// # Safety
/// `words` must be valid SPIR-V.
pub unsafe fn entry_point_from(
    device: &Arc<Device>,
    shader: &Shader,
    words: &[u32],
    values: &impl Specialize,
) -> Result<EntryPoint, Validated<VulkanError>> {
    // SAFETY: the caller's promise.
    let module = unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(words)) }?;
    let all = values.values().zip(specialization(values));
    let own = all.filter(|((constant, _), _)| constant.is_for(shader, values));
    let module = module.specialize(own.map(|(_, entry)| entry).collect())?;
    let name = shader.entry_point();
    let missing = || invalid(shader.name(), format!("has not exactly one entry point `{name}`"));
    Ok(module.entry_point(name).ok_or_else(missing)?)
}

/// Each constant's id and value, to collect into what `ShaderModule::specialize` takes.
pub fn specialization(
    values: &impl Specialize,
) -> impl Iterator<Item = (u32, SpecializationConstant)> {
    let convert = |value| match value {
        SpecValue::Bool(value) => SpecializationConstant::Bool(value),
        SpecValue::I8(value) => SpecializationConstant::I8(value),
        SpecValue::U8(value) => SpecializationConstant::U8(value),
        SpecValue::I16(value) => SpecializationConstant::I16(value),
        SpecValue::U16(value) => SpecializationConstant::U16(value),
        SpecValue::I32(value) => SpecializationConstant::I32(value),
        SpecValue::U32(value) => SpecializationConstant::U32(value),
        SpecValue::I64(value) => SpecializationConstant::I64(value),
        SpecValue::U64(value) => SpecializationConstant::U64(value),
        SpecValue::F16(value) => SpecializationConstant::F16(f16::from_bits(value.to_bits())),
        SpecValue::F32(value) => SpecializationConstant::F32(value),
        SpecValue::F64(value) => SpecializationConstant::F64(value),
    };
    values.values().map(move |(constant, value)| (constant.id(), convert(value)))
}

/// Converts a generated `Vertex::LAYOUT`, or one from [`vertex_layout!`](crate::vertex_layout).
///
/// It goes by location, and so also serves an optimised module, which has no names.
///
/// # Errors
/// For a format that vulkano does not know.
pub fn vertex_input_state(
    layout: VertexLayout<'_>,
) -> Result<VertexInputState, Box<ValidationError>> {
    let mut state = VertexInputState::new();
    for (binding, buffer) in (0..).zip(layout.buffers()) {
        let input_rate = match buffer.rate {
            InputRate::Vertex => VertexInputRate::Vertex,
            InputRate::Instance => VertexInputRate::Instance { divisor: 1 },
        };
        let stride = buffer.stride;
        let description =
            VertexInputBindingDescription { stride, input_rate, ..Default::default() };
        state = state.binding(binding, description);
    }
    for &VertexAttribute { location, buffer: binding, format, offset } in layout.attributes() {
        let unknown = |()| invalid("layout", format!("has {format:?} at location {location}"));
        let format = ash::vk::Format::from_raw(format.as_raw()).try_into().map_err(unknown)?;
        let description =
            VertexInputAttributeDescription { binding, format, offset, ..Default::default() };
        state = state.attribute(location, description);
    }
    Ok(state)
}
