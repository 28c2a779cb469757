//! Shader modules, stages and their specialization.

use alloc::vec::Vec;
use core::borrow::Borrow;

use ash::vk;

use super::Error;
use crate::{Shader, SpecConstant, Specialize, Stage};

/// Describes the module of `shader`.
pub fn module_info(shader: &Shader) -> vk::ShaderModuleCreateInfo<'static> {
    vk::ShaderModuleCreateInfo::default().code(shader.spirv())
}

/// Describes the stage and entry point of `shader`, whose code is in `module`.
pub fn stage_info(
    shader: &Shader,
    module: vk::ShaderModule,
) -> vk::PipelineShaderStageCreateInfo<'static> {
    vk::PipelineShaderStageCreateInfo::default()
        .stage(shader.stage().into())
        .module(module)
        .name(shader.entry_point_c_str())
}

/// Values of specialization constants as Vulkan takes them.
#[derive(Debug)]
pub struct SpecializationInfo {
    /// Points into the heap memory of the other two, which never changes.
    info: vk::SpecializationInfo<'static>,
    _entries: Vec<vk::SpecializationMapEntry>,
    _data: Vec<u8>,
}

impl SpecializationInfo {
    /// Describes `values`, which are those of one shader.
    pub fn new<S: Specialize>(values: &S) -> Self {
        Self::of(values, S::CONSTANTS.iter())
    }

    /// Describes the part of a pipeline's `values` that `shader` has.
    pub fn for_shader<S: Specialize>(shader: &Shader, values: &S) -> Self {
        Self::of(values, S::CONSTANTS.iter().filter(|it| it.is_declared_by(shader)))
    }

    fn of<'c>(values: &impl Specialize, constants: impl Iterator<Item = &'c SpecConstant>) -> Self {
        let entry = |constant: &SpecConstant| vk::SpecializationMapEntry {
            constant_id: constant.id(),
            offset: constant.offset(),
            size: constant.size(),
        };
        let entries: Vec<_> = constants.map(entry).collect();
        let data = values.data().as_ref().to_vec();
        let info = vk::SpecializationInfo {
            map_entry_count: entries.len() as u32,
            p_map_entries: entries.as_ptr(),
            data_size: data.len(),
            p_data: data.as_ptr().cast(),
            ..Default::default()
        };
        Self { info, _entries: entries, _data: data }
    }

    /// The map entries and the data, for [`vk::PipelineShaderStageCreateInfo`].
    pub fn info(&self) -> &vk::SpecializationInfo<'_> {
        &self.info
    }
}

/// The modules of a pipeline's stages. Drop it once the pipeline is created, which destroys them.
pub struct ShaderModules<'d> {
    device: &'d ash::Device,
    modules: Vec<Module>,
}

struct Module {
    shader: Shader,
    handle: vk::ShaderModule,
    specialization: Option<SpecializationInfo>,
}

impl<'d> ShaderModules<'d> {
    /// Creates a module for each of `shaders`.
    ///
    /// # Errors
    /// [`Error::Vulkan`].
    ///
    /// # Safety
    /// `device` meets the shaders' [requirements](Shader::requirements), and is not destroyed
    /// before the result is dropped.
    pub unsafe fn new(
        device: &'d ash::Device,
        shaders: impl IntoIterator<Item: Borrow<Shader>>,
    ) -> Result<Self, Error> {
        let shaders = shaders.into_iter().map(|shader| (*shader.borrow(), shader.borrow().spirv()));
        // SAFETY: the code is each shader's own.
        unsafe { Self::with_code(device, shaders) }
    }

    /// As [`Self::new`], but each shader comes with the SPIR-V to use, as after a hot reload.
    ///
    /// # Errors
    /// [`Error::Vulkan`].
    ///
    /// # Safety
    /// As for [`Self::new`]. The code is valid, and has its shader's entry point.
    pub unsafe fn with_code(
        device: &'d ash::Device,
        shaders: impl IntoIterator<Item = (Shader, impl AsRef<[u32]>)>,
    ) -> Result<Self, Error> {
        let mut created = Self { device, modules: Vec::new() };
        for (shader, code) in shaders {
            let info = vk::ShaderModuleCreateInfo::default().code(code.as_ref());
            // SAFETY: the caller vouches for the device and the code.
            let handle = unsafe { device.create_shader_module(&info, None) }?;
            created.modules.push(Module { shader, handle, specialization: None });
        }
        Ok(created)
    }

    /// Gives `values` to each shader of `stage` that has all those constants.
    ///
    /// # Errors
    /// [`Error::Specialization`] if there is none.
    pub fn specialize<S: Specialize>(mut self, stage: Stage, values: &S) -> Result<Self, Error> {
        let key = |constant: &SpecConstant| (constant.id(), constant.name(), constant.size());
        let mut taken = false;
        for module in self.modules.iter_mut().filter(|module| module.shader.stage() == stage) {
            let own = module.shader.spec_constants();
            if S::CONSTANTS.iter().all(|given| own.iter().any(|own| key(own) == key(given))) {
                module.specialization = Some(SpecializationInfo::new(values));
                taken = true;
            }
        }
        if taken { Ok(self) } else { Err(Error::Specialization { stage }) }
    }

    /// Gives each shader its part of a pipeline's `Specialization`.
    ///
    /// # Errors
    /// [`Error::NoSuchConstant`].
    pub fn specialize_all<S: Specialize>(mut self, values: &S) -> Result<Self, Error> {
        let is_stray =
            |it: &&SpecConstant| !self.modules.iter().any(|own| it.is_declared_by(&own.shader));
        if let Some(stray) = S::CONSTANTS.iter().find(is_stray) {
            return Err(Error::NoSuchConstant { constant: stray.name() });
        }
        for module in &mut self.modules {
            module.specialization = Some(SpecializationInfo::for_shader(&module.shader, values));
        }
        Ok(self)
    }

    /// The stages for a pipeline, in the order of the shaders.
    pub fn infos(&self) -> Vec<vk::PipelineShaderStageCreateInfo<'_>> {
        let infos = self.modules.iter().map(|module| {
            let info = stage_info(&module.shader, module.handle);
            match &module.specialization {
                Some(specialization) => info.specialization_info(specialization.info()),
                None => info,
            }
        });
        infos.collect()
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = (Shader, vk::ShaderModule)> {
        self.modules.iter().map(|module| (module.shader, module.handle))
    }
}

impl Drop for ShaderModules<'_> {
    fn drop(&mut self) {
        for module in &self.modules {
            // SAFETY: the module is ours, and the constructor's caller keeps the device alive.
            unsafe { self.device.destroy_shader_module(module.handle, None) };
        }
    }
}
