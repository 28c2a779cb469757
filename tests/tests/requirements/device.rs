//! Makes devices from requirements alone. The corpus's program has a copy of this file.

use headless::Gpu;
use headless::ash::vk;
use shader_runtime::ash_038::{DeviceFeatures, Error, ShaderModules};
use shader_runtime::{Requirement, Shader};

pub fn features(gpu: &Gpu, needs: &[Requirement]) -> Result<DeviceFeatures, Error> {
    // SAFETY: the handles are the helper's own, and its instance is for Vulkan 1.3.
    unsafe {
        DeviceFeatures::new(gpu.instance(), gpu.physical, vk::API_VERSION_1_3, needs.to_vec())
    }
}

/// Creates each shader's module on a new device that has nothing but `features`. What the
/// validation layer says of that comes out of [`Gpu::finish`].
pub fn create_modules(gpu: &Gpu, mut features: DeviceFeatures, shaders: &[Shader]) {
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    // SAFETY: the modules are never used, and go before their device.
    unsafe {
        let info = features.info().queue_create_infos(&queues);
        let device = gpu.instance().create_device(gpu.physical, &info, None).unwrap();
        for &shader in shaders {
            drop(ShaderModules::new(&device, [shader]).unwrap());
        }
        device.destroy_device(None);
    }
}
