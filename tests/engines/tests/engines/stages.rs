//! Mesh shaders, ray queries and varyings, on a device that has only what they require.

use ash::{ext, khr, vk};
use headless::{Gpu, Picture, Result, Target};
use shader_engine_tests::stages::pipelines::meshlets;
use shader_engine_tests::stages::{rays_comp, sets::scene};
use shader_engine_tests::{permutations, varyings};
use shader_runtime::ash_038::{CombinedImageSampler, ShaderModules, VertexInput};
use shader_runtime::{Pipeline, Requirement};

use crate::{GRAPHICS, dispatch, layout_and_pool};

fn is_maintenance4(need: &Requirement) -> bool {
    matches!(need, Requirement::Feature(it) if it.name() == "maintenance4")
}

#[test]
fn only_a_wider_output_requires_maintenance4() {
    let requires = |pipeline: Pipeline| pipeline.requirements().iter().any(is_maintenance4);
    assert!(requires(varyings::pipelines::p::PIPELINE));
    assert!(!requires(permutations::pipelines::tinted::PIPELINE));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_layer_agrees_about_the_wider_output() -> Result {
    let pipeline = varyings::pipelines::p::PIPELINE;
    let create = |needs: Vec<Requirement>| {
        let gpu = Gpu::with_requirements(needs, true)?;
        let (layout, _) = layout_and_pool(&gpu, pipeline.layout())?;
        // SAFETY: the pipeline is never used, and the layer only reports it.
        _ = unsafe {
            gpu.graphics_pipeline(
                &ShaderModules::new(&gpu.device, pipeline.stages())?,
                layout,
                &VertexInput::default(),
            )
        };
        gpu.finish()
    };
    create(pipeline.requirements())?;
    let without = pipeline.requirements().into_iter().filter(|it| !is_maintenance4(it));
    assert!(create(without.collect()).unwrap_err().to_string().contains("maintenance4"));
    Ok(())
}

#[test]
#[ignore = "needs a Vulkan driver with mesh shaders, and the validation layers"]
fn a_task_payload_picks_a_bindless_texture() -> Result {
    let gpu = Gpu::with_requirements(meshlets::PIPELINE.requirements(), true)?;
    let (device, sampler) = (&gpu.device, gpu.sampler(vk::Filter::NEAREST)?);
    let textures = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]].map(|colour| {
        CombinedImageSampler::new(
            gpu.texture(&Picture::from_fn([1, 1], |_, _| colour)).unwrap().view,
            sampler,
        )
    });
    let set = scene::Set {
        scene: gpu.buffer(&[scene::Scene::new(0.0, 2)])?.handle.into(),
        textures: &textures,
    };
    let (layout, pool) = layout_and_pool(&gpu, meshlets::LAYOUT)?;
    // SAFETY: the device was made for these shaders, and the layout is their own.
    let picture = Target::new(&gpu, [8, 8])?.draw([1.0; 4], |commands| unsafe {
        let modules = ShaderModules::new(device, meshlets::STAGES)?;
        device.cmd_bind_pipeline(
            commands,
            GRAPHICS,
            gpu.graphics_pipeline(&modules, layout, &VertexInput::default())?,
        );
        layout.bind(device, commands, GRAPHICS, layout.create_set(device, pool, &set)?, &[])?;
        ext::mesh_shader::Device::new(gpu.instance(), device)
            .cmd_draw_mesh_tasks(commands, 1, 1, 1);
        Ok(())
    })?;
    picture.assert_pixel(1, 4, [0, 0, 255]);
    picture.assert_pixel(6, 4, [255; 3]);
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver with ray queries, and the validation layers"]
fn a_ray_query_finds_a_triangle() -> Result {
    use vk::{AccelerationStructureGeometryDataKHR as Data, AccelerationStructureTypeKHR as Level};
    let gpu = Gpu::with_validation(&[rays_comp::SHADER])?;
    let input = |bytes: &[u8]| -> Result<_> {
        let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        Ok(vk::DeviceOrHostAddressConstKHR {
            device_address: gpu.buffer_for(bytes, usage)?.address::<u8>().get(),
        })
    };
    let corners = [[-1.0_f32, -1.0, 3.0], [1.0, -1.0, 3.0], [0.0, 1.0, 3.0]];
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(input(bytemuck::bytes_of(&corners))?)
        .vertex_stride(12)
        .max_vertex(2)
        .index_type(vk::IndexType::NONE_KHR);
    let (_, address) =
        build(&gpu, Level::BOTTOM_LEVEL, vk::GeometryTypeKHR::TRIANGLES, Data { triangles })?;
    // `VkAccelerationStructureInstanceKHR`: a step of 1 along z, the mask 255, and the address.
    let transform = [[1.0_f32, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0]];
    let instance =
        [bytemuck::bytes_of(&transform), bytemuck::bytes_of(&[255_u64 << 24, address])].concat();
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(input(&instance)?);
    let (world, _) =
        build(&gpu, Level::TOP_LEVEL, vk::GeometryTypeKHR::INSTANCES, Data { instances })?;

    let distances = gpu.buffer(&[0.0_f32; 2])?;
    dispatch(
        &gpu,
        rays_comp::SHADER,
        &rays_comp::Set0 { world, distances: distances.handle.into() },
    )?;
    assert_eq!(distances.read::<f32>(), [4.0, -1.0]);
    gpu.finish()
}

/// An acceleration structure of one primitive, and its address.
fn build(
    gpu: &Gpu,
    level: vk::AccelerationStructureTypeKHR,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR<'_>,
) -> Result<(vk::AccelerationStructureKHR, u64)> {
    let functions = khr::acceleration_structure::Device::new(gpu.instance(), &gpu.device);
    let geometry =
        [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
    let info =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometry);
    let buffer = |size| {
        gpu.buffer_for(
            &vec![0_u8; size as usize],
            vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR,
        )
    };
    // SAFETY: the buffers have the sizes that the driver asks for, and live as long as the device.
    unsafe {
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        functions.get_acceleration_structure_build_sizes(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &info,
            &[1],
            &mut sizes,
        );
        let (size, storage) =
            (sizes.acceleration_structure_size, buffer(sizes.acceleration_structure_size)?.handle);
        let created =
            vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(storage).size(size);
        let structure = functions.create_acceleration_structure(&created, None)?;
        let scratch =
            buffer(sizes.build_scratch_size + 256)?.address::<u8>().get().next_multiple_of(256);
        let info = info
            .dst_acceleration_structure(structure)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
        let range = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(1)];
        gpu.run(|commands| {
            functions.cmd_build_acceleration_structures(commands, &[info], &[&range]);
            Ok(())
        })?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default()
            .acceleration_structure(structure);
        let address = functions.get_acceleration_structure_device_address(&info);
        gpu.defer(move |_| functions.destroy_acceleration_structure(structure, None));
        Ok((structure, address))
    }
}
