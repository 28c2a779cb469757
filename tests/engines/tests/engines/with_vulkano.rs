//! Shared sets and partly filled arrays on vulkano.

use std::sync::Arc;

use headless::Result;
use shader_engine_tests::permutations::pipelines::tinted;
use shader_engine_tests::shared::sets::{bindless, frame};
use shader_engine_tests::shared::{by_constant_comp, by_variable_comp};
use shader_runtime::vulkano_035::{self, BufferOf, Vulkano};
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, PrimaryCommandBufferAbstract,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, Queue};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::{ComputePipeline, PipelineBindPoint, PipelineShaderStageCreateInfo};
use vulkano::sync::GpuFuture;

fn open(descriptor_binding_partially_bound: bool) -> Result<(Arc<Device>, Arc<Queue>)> {
    let instance = Instance::new(vulkano::VulkanLibrary::new()?, Default::default())?;
    let enabled_features = DeviceFeatures {
        descriptor_binding_partially_bound,
        runtime_descriptor_array: true,
        shader_storage_buffer_array_non_uniform_indexing: true,
        ..DeviceFeatures::empty()
    };
    let info = DeviceCreateInfo {
        queue_create_infos: vec![Default::default()],
        enabled_features,
        ..Default::default()
    };
    let (device, mut queues) =
        Device::new(instance.enumerate_physical_devices()?.next().unwrap(), info)?;
    Ok((device, queues.next().unwrap()))
}

fn buffer<T: BufferContents>(device: &Arc<Device>, data: T) -> Subbuffer<T> {
    let memory = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
    let usage = BufferUsage::UNIFORM_BUFFER | BufferUsage::STORAGE_BUFFER;
    let allocation = AllocationCreateInfo {
        memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS,
        ..Default::default()
    };
    Buffer::from_data(memory, BufferCreateInfo { usage, ..Default::default() }, allocation, data)
        .unwrap()
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays"]
fn a_partly_filled_shared_set_is_bound_once() -> Result {
    let (device, queue) = open(true)?;
    let sets = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
    let lists = Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));
    let (results, globals) = (
        buffer(&device, [0_u32; 2]),
        vulkano_035::pipeline_layout(&device, by_variable_comp::SHADER.layout())?,
    );
    let frame = frame::Set::<Vulkano> {
        frame_dyn: buffer(&device, frame::Frame::new(1000)).into(),
        results: BufferOf::from_any(results.clone()),
    };
    let terms = [1, 20, 300].map(|value| buffer(&device, bindless::Term::new(value)).into());
    let both = (
        vulkano_035::descriptor_set(sets.clone(), &globals, &frame)?.offsets([0]),
        vulkano_035::descriptor_set(sets, &globals, &bindless::Set::<Vulkano> { terms: &terms })?,
    );

    let mut commands =
        AutoCommandBufferBuilder::primary(lists, 0, CommandBufferUsage::OneTimeSubmit)?;
    commands.bind_descriptor_sets(PipelineBindPoint::Compute, globals.clone(), 0, both)?;
    // vulkano wants every byte of the range pushed before a dispatch.
    commands.push_constants(globals, 0, [0_u8; 64])?;
    for (shader, push) in
        [(by_variable_comp::SHADER, 1), (by_constant_comp::SHADER, 0.5_f32.to_bits())]
    {
        let layout = vulkano_035::pipeline_layout(&device, shader.layout())?;
        let stage =
            PipelineShaderStageCreateInfo::new(vulkano_035::entry_point(&device, &shader, &())?);
        let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
        commands
            .bind_pipeline_compute(ComputePipeline::new(device.clone(), None, info)?)?
            .push_constants(layout, 0, push)?;
        // SAFETY: the shader reads only the descriptors that were written.
        unsafe { commands.dispatch([1, 1, 1]) }?;
    }
    commands.build()?.execute(queue)?.then_signal_fence_and_flush()?.wait(None)?;
    assert_eq!(*results.read()?, [1020, 150]);
    Ok(())
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays"]
fn without_the_feature_a_partly_filled_array_is_refused_with_the_reason() -> Result {
    let (device, _) = open(false)?;
    let sets = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
    let layout = vulkano_035::pipeline_layout(&device, bindless::LAYOUT)?;
    let terms = vec![BufferOf::from(buffer(&device, bindless::Term::new(1))); 8];
    let create = |terms| {
        vulkano_035::descriptor_set(sets.clone(), &layout, &bindless::Set::<Vulkano> { terms })
    };
    create(&terms)?;
    let error = format!("{:?}", create(&terms[..3]).unwrap_err());
    assert!(
        error.contains("3 of its 8 descriptors") && error.contains("partially_bound"),
        "{error}"
    );
    Ok(())
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays"]
fn each_stage_takes_its_part_of_the_pipelines_specialization() -> Result {
    let (device, _) = open(false)?;
    let values = tinted::Specialization { red: 0.5, blue: 3, ..Default::default() };
    let first = |shader| -> Result<_> {
        Ok(vulkano_035::entry_point(&device, shader, &values)?.module().specialization_info()[&0])
    };
    assert_eq!(
        [first(&tinted::STAGES[0])?, first(&tinted::STAGES[1])?],
        [0.5_f32.into(), 3_i32.into()]
    );
    Ok(())
}
