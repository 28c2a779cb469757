//! Asks a physical device what it has.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use ash::vk;

use super::slots::{self, Slot};
use crate::{DeviceExtension, DeviceFeature, Stage};

/// The memory of one structure in a `pNext` chain.
#[derive(Clone, Debug)]
pub(super) struct Structure {
    pub s_type: vk::StructureType,
    memory: Vec<MaybeUninit<u64>>,
}

impl Structure {
    /// `size` includes the header.
    pub fn zeroed(s_type: vk::StructureType, size: usize) -> Self {
        let mut structure = Self { s_type, memory: vec![MaybeUninit::zeroed(); size.div_ceil(8)] };
        // SAFETY: every structure begins with this header.
        unsafe { (*structure.start()).s_type = s_type };
        structure
    }

    pub fn has_size(&self, size: usize) -> bool {
        self.memory.len() == size.div_ceil(8)
    }

    pub fn start(&mut self) -> *mut vk::BaseOutStructure<'static> {
        self.memory.as_mut_ptr().cast()
    }

    pub fn member(&mut self, slot: Slot) -> &mut u32 {
        assert!(slot.s_type == self.s_type && self.has_size(slot.size));
        // SAFETY: the offset is that of a 32-bit member in a structure with this tag and size.
        unsafe { &mut *self.start().byte_add(slot.offset).cast() }
    }
}

/// What a physical device has. The handles are valid, and `version` is at least 1.1.
pub(super) struct Support<'a> {
    pub instance: &'a ash::Instance,
    pub device: vk::PhysicalDevice,
    pub version: (u32, u32),
    pub extensions: Vec<vk::ExtensionProperties>,
}

impl Support<'_> {
    pub fn is_core(&self, since: Option<(u32, u32)>) -> bool {
        since.is_some_and(|since| self.version >= since)
    }

    pub fn has_extension(&self, extension: &DeviceExtension) -> bool {
        let name = Ok(extension.name_c_str());
        self.is_core(extension.core_version())
            || (self.extensions.iter().any(|it| it.extension_name_as_c_str() == name)
                && extension.dependencies().iter().all(|it| self.has_extension(it)))
    }

    /// Where to turn `feature` on, if the device has it.
    pub fn slot_of(&self, feature: DeviceFeature) -> Option<Slot> {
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
        (*structure.member(slot) != vk::FALSE).then_some(slot)
    }

    pub fn holds(&self, text: &str) -> bool {
        holds(text, |name| self.property(name))
    }

    /// Each structure of properties that the device has and that a requirement can ask about.
    pub fn properties(&self) -> Vec<Structure> {
        let known = slots::property_structures()
            .filter(|(_, extension)| extension.is_none_or(|it| self.has_extension(it)));
        known.map(|(slot, _)| self.structure_of(slot)).collect()
    }

    /// Whether the property `name` has all of `bits`.
    pub fn has_bits(&self, name: &str, bits: u32) -> bool {
        self.property(name).is_some_and(|value| value & bits == bits)
    }

    pub fn has_stage(&self, extension: &DeviceExtension, stage: Stage) -> bool {
        let slot = slots::supported_stages(extension).filter(|_| self.has_extension(extension));
        slot.is_some_and(|slot| {
            vk::ShaderStageFlags::from_raw(self.read(slot)).contains(stage.into())
        })
    }

    fn property(&self, name: &str) -> Option<u32> {
        let (slot, extension) = slots::property(name)?;
        extension.is_none_or(|extension| self.has_extension(extension)).then(|| self.read(slot))
    }

    /// A property in a structure that the device knows.
    fn read(&self, slot: Slot) -> u32 {
        *self.structure_of(slot).member(slot)
    }

    fn structure_of(&self, slot: Slot) -> Structure {
        let mut structure = Structure::zeroed(slot.s_type, slot.size);
        let mut head = vk::PhysicalDeviceProperties2 {
            p_next: structure.start().cast(),
            ..Default::default()
        };
        // SAFETY: the chain is one structure, with the size that goes with its tag.
        unsafe { self.instance.get_physical_device_properties2(self.device, &mut head) };
        structure
    }
}

/// The value in `slot`, if its structure is among `structures`.
pub(super) fn member_of(structures: &[Structure], slot: Slot) -> Option<u32> {
    let structure = structures.iter().find(|it| it.s_type == slot.s_type)?;
    Some(*structure.clone().member(slot))
}

/// Whether the text of a [`Requirement::Property`](crate::Requirement::Property) holds.
pub(super) fn holds(text: &str, property: impl Fn(&str) -> Option<u32>) -> bool {
    use vk::ShaderFloatControlsIndependence as Independence;
    let (name, expected) = match text.split_once(" == ") {
        None => (text, vk::TRUE),
        Some((name, "ALL")) => (name, Independence::ALL.as_raw() as u32),
        Some((name, "32_BIT_ONLY")) => (name, Independence::TYPE_32_ONLY.as_raw() as u32),
        Some(_) => return false,
    };
    property(name) == Some(expected)
}
