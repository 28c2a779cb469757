//! Turns on what shaders need of a device.

use alloc::vec;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;

use ash::vk::{self, TaggedStructure};

use super::Error;
use super::slots::{self, Slot};
use crate::requirements::extensions::EXT_SHADER_VIEWPORT_INDEX_LAYER;
use crate::requirements::{core_feature, unique};
use crate::{DeviceExtension, DeviceFeature, Requirement};

/// The features and extensions to create a device with.
///
/// ```no_run
/// # use {ash::vk, shader_runtime::{Shader, ash_038::{DeviceFeatures, Error}}};
/// # unsafe fn f(instance: &ash::Instance, gpu: vk::PhysicalDevice, shaders: &[Shader],
/// #     queues: &[vk::DeviceQueueCreateInfo]) -> Result<ash::Device, Error> { unsafe {
/// let needs = shaders.iter().flat_map(Shader::requirements);
/// let mut features = DeviceFeatures::new(instance, gpu, vk::API_VERSION_1_3, needs)?;
/// features.structure::<vk::PhysicalDeviceVulkan13Features>().dynamic_rendering = vk::TRUE;
/// features.add_extension(ash::khr::swapchain::NAME);
/// let device = instance.create_device(gpu, &features.info().queue_create_infos(queues), None)?;
/// # Ok(device) }}
/// ```
#[derive(Debug, Default)]
pub struct DeviceFeatures {
    structures: Vec<Structure>,
    extensions: Vec<&'static CStr>,
    /// Of `extensions`, as of the last [`Self::info`].
    pointers: Vec<*const c_char>,
}

impl DeviceFeatures {
    /// Turns on each of `requirements`, and nothing that they do not call for.
    ///
    /// `api_version` is the one that `instance` was created with. It and the device's must be at
    /// least 1.1.
    ///
    /// # Errors
    /// [`Error::Unsupported`] lists all that `device` lacks, and all unknown requirements. Filter
    /// out those that you turn on yourself.
    ///
    /// # Safety
    /// `device` is one of `instance`'s.
    pub unsafe fn new(
        instance: &ash::Instance,
        device: vk::PhysicalDevice,
        api_version: u32,
        requirements: impl IntoIterator<Item = Requirement>,
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the handles.
        let (properties, extensions) = unsafe {
            let properties = instance.get_physical_device_properties(device);
            (properties, instance.enumerate_device_extension_properties(device)?)
        };
        let version = api_version.min(properties.api_version);
        let version = (vk::api_version_major(version), vk::api_version_minor(version));
        if version < (1, 1) {
            return Err(Error::Unsupported(vec![Requirement::Version(1, 1)]));
        }
        let support = Support { instance, device, version, extensions };
        let mut features = Self::default();
        let mut lacking = unique(requirements);
        lacking.retain(|&requirement| !features.require(&support, requirement));
        if lacking.is_empty() { Ok(features) } else { Err(Error::Unsupported(lacking)) }
    }

    /// The chain's structure of type `T`, added if need be, to turn on features of your own.
    ///
    /// The features of Vulkan 1.0 are in [`vk::PhysicalDeviceFeatures2`]. For a promoted feature
    /// name its version's structure, like [`vk::PhysicalDeviceVulkan12Features`], as Vulkan does
    /// not allow the extension's beside it. Its `p_next` is overwritten.
    pub fn structure<T>(&mut self) -> &mut T
    where
        T: vk::ExtendsDeviceCreateInfo + TaggedStructure + Default + Copy + 'static,
    {
        const { assert!(align_of::<T>() <= 8 && size_of::<T>() >= size_of::<vk::BaseOutStructure>()) };
        let is_new = self.structures.iter().all(|known| known.s_type != T::STRUCTURE_TYPE);
        let pointer = self.find_or_add(T::STRUCTURE_TYPE, size_of::<T>()).start().cast::<T>();
        // SAFETY: the memory is large and aligned enough, and borrowed for as long as `self`.
        // `TaggedStructure` promises that what has this tag is a `T`.
        unsafe {
            if is_new {
                pointer.write(T::default());
            }
            &mut *pointer
        }
    }

    /// Turns on an extension of your own.
    pub fn add_extension(&mut self, name: &'static CStr) -> &mut Self {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
        self
    }

    /// The extensions that are turned on.
    pub fn extensions(&self) -> &[&'static CStr] {
        &self.extensions
    }

    /// The features and extensions, to which you add the queues.
    pub fn info(&mut self) -> vk::DeviceCreateInfo<'_> {
        let mut next = core::ptr::null_mut();
        for structure in &mut self.structures {
            let start = structure.start();
            // SAFETY: every structure begins with this header.
            unsafe { (*start).p_next = next };
            next = start;
        }
        self.pointers = self.extensions.iter().map(|name| name.as_ptr()).collect();
        vk::DeviceCreateInfo { p_next: next.cast(), ..Default::default() }
            .enabled_extension_names(&self.pointers)
    }

    /// Turns `requirement` on, if the device has it.
    fn require(&mut self, support: &Support<'_>, requirement: Requirement) -> bool {
        match requirement {
            Requirement::Version(major, minor) => support.version >= (major, minor),
            Requirement::Extension(extension) => {
                let is_there = support.has_extension(extension);
                if is_there {
                    self.turn_on(support, extension);
                }
                is_there
            }
            Requirement::Feature(feature) => {
                let Some(slot) = support.slot_of(feature) else { return false };
                *self.find_or_add(slot.s_type, slot.size).flag(slot) = vk::TRUE;
                if let Some(extension) = feature.extension() {
                    self.turn_on(support, extension);
                }
                true
            }
            Requirement::AnyOf(choices) => {
                // Not `any`, which would turn on only the first.
                choices.iter().filter(|&&choice| self.require(support, choice)).count() > 0
            }
            Requirement::SubgroupOperations(bits) => {
                let subgroups: vk::PhysicalDeviceSubgroupProperties = support.properties();
                subgroups.supported_operations.contains(vk::SubgroupFeatureFlags::from_raw(bits))
            }
            Requirement::SubgroupStage(stage) => {
                let subgroups: vk::PhysicalDeviceSubgroupProperties = support.properties();
                subgroups.supported_stages.contains(stage.into())
            }
            Requirement::Property(name) => slots::float_control(&support.properties(), name),
            Requirement::UnknownCapability(_) | Requirement::UnknownExtension(_) => false,
        }
    }

    /// Turns on `extension` and those that it builds on, which the device is known to have.
    fn turn_on(&mut self, support: &Support<'_>, extension: &'static DeviceExtension) {
        if support.is_core(extension.core_version()) {
            return;
        }
        self.add_extension(extension.name_c_str());
        // Beside Vulkan 1.2's structure, this extension is only allowed with these two features.
        if extension == &EXT_SHADER_VIEWPORT_INDEX_LAYER {
            self.require(support, core_feature("shaderOutputViewportIndex", 2));
            self.require(support, core_feature("shaderOutputLayer", 2));
        }
        for dependency in extension.dependencies() {
            self.turn_on(support, dependency);
        }
    }

    fn find_or_add(&mut self, s_type: vk::StructureType, size: usize) -> &mut Structure {
        let index = self.structures.iter().position(|known| known.s_type == s_type);
        let index = index.unwrap_or_else(|| {
            self.structures.push(Structure::zeroed(s_type, size));
            self.structures.len() - 1
        });
        let structure = &mut self.structures[index];
        assert_eq!(structure.memory.len(), size.div_ceil(8), "two structures share one tag");
        structure
    }
}

/// The memory of one structure in a `pNext` chain.
#[derive(Debug)]
struct Structure {
    s_type: vk::StructureType,
    memory: Vec<MaybeUninit<u64>>,
}

impl Structure {
    fn zeroed(s_type: vk::StructureType, size: usize) -> Self {
        let mut structure = Self { s_type, memory: vec![MaybeUninit::zeroed(); size.div_ceil(8)] };
        // SAFETY: every structure begins with this header.
        unsafe { (*structure.start()).s_type = s_type };
        structure
    }

    fn start(&mut self) -> *mut vk::BaseOutStructure<'static> {
        self.memory.as_mut_ptr().cast()
    }

    fn flag(&mut self, slot: Slot) -> &mut vk::Bool32 {
        assert!(slot.s_type == self.s_type);
        // SAFETY: the offset is that of a `Bool32` in a structure with this tag.
        unsafe { &mut *self.start().byte_add(slot.offset).cast() }
    }
}

/// What a physical device has. The handles are valid, and `version` is at least 1.1.
struct Support<'a> {
    instance: &'a ash::Instance,
    device: vk::PhysicalDevice,
    version: (u32, u32),
    extensions: Vec<vk::ExtensionProperties>,
}

impl Support<'_> {
    fn is_core(&self, since: Option<(u32, u32)>) -> bool {
        since.is_some_and(|since| self.version >= since)
    }

    fn has_extension(&self, extension: &DeviceExtension) -> bool {
        let name = Ok(extension.name_c_str());
        self.is_core(extension.core_version())
            || (self.extensions.iter().any(|it| it.extension_name_as_c_str() == name)
                && extension.dependencies().iter().all(|it| self.has_extension(it)))
    }

    /// Where to turn `feature` on, if the device has it.
    fn slot_of(&self, feature: DeviceFeature) -> Option<Slot> {
        let is_known = self.is_core(feature.core_version())
            || feature.extension().is_some_and(|extension| self.has_extension(extension));
        let slot = slots::feature(feature, self.version).filter(|_| is_known)?;
        let mut structure = Structure::zeroed(slot.s_type, slot.size);
        let mut head = vk::PhysicalDeviceFeatures2::default();
        // SAFETY: the device knows this structure, which is either the head or all of its chain.
        unsafe {
            let head = if slot.s_type == head.s_type {
                &mut *structure.start().cast()
            } else {
                head.p_next = structure.start().cast();
                &mut head
            };
            self.instance.get_physical_device_features2(self.device, head);
        }
        (*structure.flag(slot) != vk::FALSE).then_some(slot)
    }

    fn properties<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(&self) -> T {
        let mut properties = T::default();
        let mut head = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        // SAFETY: a driver skips a structure that it does not know.
        unsafe { self.instance.get_physical_device_properties2(self.device, &mut head) };
        properties
    }
}
