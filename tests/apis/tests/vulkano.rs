//! The `vulkano-035` feature.

use std::sync::Arc;

use shader_api_tests::debug::vulkan::sums_comp::{
    Push, Results, Rows, SHADER, Set0, Set2, Specialization, Step,
};
use shader_api_tests::{debug, optimized};
use shader_runtime::vulkano_035::{self, BufferOf, Unsized, Vulkano};
use shader_runtime::{PushConstants, RuntimeArray};
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, PrimaryCommandBufferAbstract,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::layout::DescriptorType;
use vulkano::device::{Device, DeviceCreateInfo};
use vulkano::format::Format;
use vulkano::image::sampler::Sampler;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::{ComputePipeline, PipelineBindPoint, PipelineShaderStageCreateInfo};
use vulkano::sync::GpuFuture;

fn buffer<T: BufferContents + ?Sized>(
    memory: &Arc<StandardMemoryAllocator>,
    len: u64,
) -> Subbuffer<T> {
    let usage = BufferUsage::UNIFORM_BUFFER | BufferUsage::STORAGE_BUFFER;
    let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
    let allocation = AllocationCreateInfo { memory_type_filter, ..Default::default() };
    let info = BufferCreateInfo { usage, ..Default::default() };
    Buffer::new_unsized(memory.clone(), info, allocation, len).unwrap()
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn every_kind_of_value_arrives() -> Result<(), Box<dyn std::error::Error>> {
    let instance = Instance::new(vulkano::VulkanLibrary::new()?, Default::default())?;
    let physical = instance.enumerate_physical_devices()?.next().unwrap();
    let info =
        DeviceCreateInfo { queue_create_infos: vec![Default::default()], ..Default::default() };
    let (device, mut queues) = Device::new(physical, info)?;
    let queue = queues.next().unwrap();
    let memory = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
    let sets = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
    let lists = Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));

    let error = vulkano_035::pipeline_layout(&device, SHADER.layout()).unwrap_err();
    assert!(format!("{error:?}").contains("ramp: has an immutable sampler"), "{error:?}");
    let sampler = Sampler::new(device.clone(), Default::default())?;
    let layout = vulkano_035::pipeline_layout_with_samplers(&device, SHADER.layout(), |_| {
        Some(sampler.clone())
    })?;

    let steps = buffer::<[Step]>(&memory, 2);
    steps.write()?[1].step_size = 6.0;
    let rows = buffer::<Unsized<Rows>>(&memory, 3);
    rows.write()?.header.row = 2;
    rows.write()?.elements[2] = [1.0, 2.0, 3.0].into();
    let (format, usage) = (Format::R8_UNORM, ImageUsage::SAMPLED);
    let info = ImageCreateInfo { format, usage, extent: [5, 1, 1], ..Default::default() };
    let set = Set0::<Vulkano> {
        step: steps.into(),
        ramp: ImageView::new_default(Image::new(memory.clone(), info, Default::default())?)?,
        parts: [rows.into(), buffer::<Unsized<Rows>>(&memory, 7).into()],
    };
    let first = vulkano_035::descriptor_set(sets.clone(), &layout, &set)?;

    for shader in [SHADER, optimized::vulkan::sums_comp::SHADER] {
        let results = buffer::<[f32]>(&memory, 5);
        let set = Set2::<Vulkano> { results: BufferOf::from_elements(results.clone()) };
        let last = vulkano_035::descriptor_set(sets.clone(), &layout, &set)?;
        let entry = vulkano_035::entry_point(&device, &shader, &Specialization { gain: 4.0 })?;
        let stage = PipelineShaderStageCreateInfo::new(entry);
        let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
        let usage = CommandBufferUsage::OneTimeSubmit;
        let mut commands = AutoCommandBufferBuilder::primary(lists.clone(), 0, usage)?;
        let first = first.clone().offsets([size_of::<Step>() as u32]);
        commands
            .bind_pipeline_compute(ComputePipeline::new(device.clone(), None, info)?)?
            .bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, first)?
            .bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 2, last)?
            .push_constants(layout.clone(), Push::OFFSET, Push { bias: 0.5 })?;
        // SAFETY: the shader stays within its buffers.
        unsafe { commands.dispatch([1, 1, 1]) }?;
        commands.build()?.execute(queue.clone())?.then_signal_fence_and_flush()?.wait(None)?;
        assert_eq!(*results.read()?, [2.0, 6.0, 5.0, 3.0, 7.0]);
    }
    Ok(())
}

#[test]
fn unsized_blocks_have_the_shaders_layout() {
    let size =
        |layout: vulkano::buffer::BufferContentsLayout| layout.layout_for_len(3).unwrap().size();
    assert_eq!((size(Unsized::<Rows>::LAYOUT), Rows::size_for(3)), (64, 64));
    assert_eq!((size(Unsized::<Results>::LAYOUT), Results::size_for(3)), (12, 12));
}

#[test]
fn set_layouts_carry_hints_and_need_capacities() {
    let info = vulkano_035::set_layout_info(SHADER.layout().set(0)).unwrap();
    let found: Vec<_> =
        info.bindings.values().map(|it| (it.descriptor_type, it.descriptor_count)).collect();
    let expected = [
        (DescriptorType::UniformBufferDynamic, 1),
        (DescriptorType::CombinedImageSampler, 1),
        (DescriptorType::StorageBuffer, 2),
    ];
    assert_eq!(found, expected);
    let error = vulkano_035::set_layout_info(debug::wgpu::kinds_frag::SHADER.layout().set(1));
    assert!(error.unwrap_err().to_string().contains("skies: is an array without a length"));
}
