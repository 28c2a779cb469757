//! Turns on what shaders need of a device.

use alloc::vec;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char};

use ash::vk::{self, TaggedStructure};

use super::Error;
use super::slots::{self, Slot};
use super::support::{Structure, Support};
use crate::requirements::extensions::{EXT_SHADER_VIEWPORT_INDEX_LAYER, KHR_PORTABILITY_SUBSET};
use crate::requirements::{core_feature, unique};
use crate::{DeviceExtension, Requirement};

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
    pub(super) structures: Vec<Structure>,
    /// Of Vulkan, as the instance and the device both have it.
    pub(super) version: (u32, u32),
    /// The device's, which only hot reload needs.
    pub(super) properties: Vec<Structure>,
    extensions: Vec<&'static CStr>,
    /// Where the program may yet turn on a feature, and the one that shaders then need beside it.
    followers: Vec<(Slot, Slot)>,
    /// Of `extensions`, as of the last [`Self::info`].
    pointers: Vec<*const c_char>,
}

impl DeviceFeatures {
    /// Turns on each of `requirements`, and nothing that they do not call for.
    ///
    /// `api_version` is the one that `instance` was created with. It and the device's must be at
    /// least 1.1.
    ///
    /// A [`Requirement::Conditional`] counts if any of `requirements` meets its condition. If you
    /// meet it later through [`Self::structure`], [`Self::info`] turns on the feature that follows,
    /// provided that the device has it.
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
        let properties = if cfg!(feature = "recipe") { support.properties() } else { Vec::new() };
        let mut features = Self { version, properties, ..Self::default() };
        let mut lacking = unique(requirements);
        // Conditions are judged once all else is turned on.
        lacking.sort_by_key(|requirement| matches!(requirement, Requirement::Conditional { .. }));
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
        for (leader, follower) in self.followers.clone() {
            if self.is_set(leader) {
                self.set(follower);
            }
        }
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
                self.set(slot);
                if let Some(extension) = feature.extension() {
                    self.turn_on(support, extension);
                }
                true
            }
            Requirement::AnyOf(choices) => {
                // Not `any`, which would turn on only the first.
                choices.iter().filter(|&&choice| self.require(support, choice)).count() > 0
            }
            Requirement::Conditional { when, then } if self.is_on(support, *when) => {
                self.require(support, *then)
            }
            Requirement::Conditional { when, then } => {
                self.follow(support, *when, *then);
                true
            }
            Requirement::SubgroupOperations(bits) => support.has_bits("supportedOperations", bits),
            Requirement::SubgroupStage(stage) => {
                support.has_bits("supportedStages", vk::ShaderStageFlags::from(stage).as_raw())
            }
            Requirement::ExtensionStage(extension, stage) => support.has_stage(extension, stage),
            Requirement::Property(text) => support.holds(text),
            Requirement::UnknownCapability(_) | Requirement::UnknownExtension(_) => false,
        }
    }

    /// Whether the device will be created with the feature or extension `condition`.
    fn is_on(&mut self, support: &Support<'_>, condition: Requirement) -> bool {
        match condition {
            Requirement::Feature(feature) => {
                slots::feature(feature, support.version).is_some_and(|slot| self.is_set(slot))
            }
            // Vulkan makes a program turn this one on wherever it exists.
            Requirement::Extension(extension) if extension == &KHR_PORTABILITY_SUBSET => {
                support.has_extension(extension)
            }
            Requirement::Extension(extension) => {
                support.is_core(extension.core_version())
                    || self.extensions.contains(&extension.name_c_str())
            }
            // The rest are not turned on: they hold or they do not.
            _ => Self::default().require(support, condition),
        }
    }

    /// Has [`Self::info`] turn on `then` if the program has turned on `when`.
    fn follow(&mut self, support: &Support<'_>, when: Requirement, then: Requirement) {
        if let (Requirement::Feature(when), Requirement::Feature(then)) = (when, then)
            && support.slot_of(then).is_some()
        {
            // The program may name the extension's structure or the version's.
            let in_version =
                |version| slots::feature(when, version).zip(slots::feature(then, version));
            self.followers.extend([(1, 1), support.version].into_iter().filter_map(in_version));
        }
    }

    fn is_set(&mut self, slot: Slot) -> bool {
        let structure = self.structures.iter_mut().find(|known| known.s_type == slot.s_type);
        structure.is_some_and(|structure| *structure.member(slot) != vk::FALSE)
    }

    fn set(&mut self, slot: Slot) {
        *self.find_or_add(slot.s_type, slot.size).member(slot) = vk::TRUE;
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
        assert!(structure.has_size(size), "two structures share one tag");
        structure
    }
}
