//! Runs a shader on Vulkan through the generated set. The test copies it into the package.

use headless::{Gpu, Result, ash::vk};
use shader_runtime::ash_038::{Ash, Buffer, PipelineLayout, ShaderModules};
use shader_runtime::{DescriptorSet, PushConstants, Shader, bytemuck};

use crate::fill::Expected;

pub struct Run {
    name: &'static str,
    shader: Shader,
    gpu: Gpu,
}

impl Run {
    pub fn new(name: &'static str, shader: Shader) -> Self {
        Self { name, shader, gpu: Gpu::with_validation(&[shader]).unwrap() }
    }

    pub fn upload<T>(&self, bytes: &[u8]) -> Buffer<T> {
        Buffer::new(self.gpu.buffer(bytes).unwrap().handle)
    }

    /// Runs the shader with the set that `set` makes from the buffer for the results.
    pub fn check<T, S: DescriptorSet<Ash>>(
        &self,
        expected: &Expected,
        push: &impl PushConstants,
        set: impl FnOnce(Buffer<T>) -> S,
    ) {
        let results = self.gpu.buffer(&vec![0_u32; expected.words.len()]).unwrap();
        self.dispatch(&set(Buffer::new(results.handle)), push).unwrap();
        for ((member, expected), found) in expected.words.iter().zip(results.read::<u32>()) {
            if found != *expected {
                println!("wrong {}.{member}", self.name);
                eprintln!("{}.{member}: wrote {expected:#x}, read {found:#x}", self.name);
            }
        }
    }

    pub fn finish(self) {
        println!("checked {}", self.name);
        self.gpu.finish().unwrap();
    }

    fn dispatch(&self, set: &impl DescriptorSet<Ash>, push: &impl PushConstants) -> Result {
        let folder = std::env::args().nth(1).unwrap();
        let code = std::fs::read(format!("{folder}/{}.spv", self.shader.name()))?;
        let code: Vec<u32> = bytemuck::pod_collect_to_vec(&code);
        let (device, compute) = (&self.gpu.device, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the device was made for this shader, and is idle when anything is destroyed.
        unsafe {
            let layout = PipelineLayout::new(device, self.shader.layout())?;
            let modules = ShaderModules::with_code(device, [(self.shader, code)])?;
            let pipeline = self.gpu.compute_pipeline(&modules, &layout)?;
            let pool = layout.create_pool(device, 1)?;
            let set = layout.create_set(device, pool, set)?;
            self.gpu.run(|commands| {
                device.cmd_bind_pipeline(commands, compute, pipeline);
                layout.bind(device, commands, compute, set, &[])?;
                layout.push(device, commands, push)?;
                device.cmd_dispatch(commands, 1, 1, 1);
                Ok(())
            })?;
            device.destroy_descriptor_pool(pool, None);
            layout.destroy(device);
        }
        Ok(())
    }
}
