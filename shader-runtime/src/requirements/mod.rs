//! What a shader needs of a Vulkan device.

mod atomics;
mod code;
mod cooperative;
pub(crate) mod declarations;
pub(crate) mod extensions;
mod floats;
mod interface;
mod module;
mod op;
mod subgroups;
pub(crate) mod table;
mod variables;

use alloc::vec::Vec;
use core::ffi::CStr;
use core::fmt;

use crate::{Binding, Shader, Stage};
use module::Module;

/// One thing that a Vulkan device must have, or have turned on, to run a shader.
///
/// Names are those of the Vulkan specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Requirement {
    /// At least this major and minor version of Vulkan.
    Version(u32, u32),
    /// An extension, or the version that made it core.
    Extension(&'static DeviceExtension),
    /// A feature.
    Feature(DeviceFeature),
    /// At least one of these, where SPIR-V does not say which. Turn on all that the device has.
    AnyOf(&'static [Requirement]),
    /// These `VkSubgroupFeatureFlags` in `subgroupSupportedOperations`.
    SubgroupOperations(u32),
    /// This stage in `subgroupSupportedStages`.
    SubgroupStage(Stage),
    /// A property that must be true, like `shaderDenormPreserveFloat32`, or have a value, like
    /// `roundingModeIndependence == ALL`.
    Property(&'static str),
    /// Whatever goes with this SPIR-V capability, which is too new for this crate or not Vulkan's.
    UnknownCapability(u32),
    /// Whatever goes with this SPIR-V extension, likewise.
    UnknownExtension(&'static str),
    /// A need that arises only from what else the device is created with.
    Conditional {
        /// The feature or extension that, if it is turned on, brings the need.
        when: &'static Requirement,
        /// What is needed then.
        then: &'static Requirement,
    },
    /// This stage among those that an extension supports, like `cooperativeMatrixSupportedStages`.
    ExtensionStage(&'static DeviceExtension, Stage),
}

/// An extension of a Vulkan device.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct DeviceExtension {
    name: &'static CStr,
    /// The minor version.
    core: Option<u32>,
    dependencies: &'static [&'static DeviceExtension],
}

impl DeviceExtension {
    /// Its name, like `VK_KHR_ray_query`.
    pub const fn name(&self) -> &'static str {
        match self.name.to_str() {
            Ok(name) => name,
            Err(_) => panic!("extension names are ASCII"),
        }
    }

    /// Its name, as Vulkan takes it.
    pub const fn name_c_str(&self) -> &'static CStr {
        self.name
    }

    /// The major and minor version of Vulkan from which it need not be turned on.
    pub fn core_version(&self) -> Option<(u32, u32)> {
        self.core.map(|minor| (1, minor))
    }

    /// The device extensions that it builds on, apart from those that Vulkan 1.1 made core.
    pub const fn dependencies(&self) -> &'static [&'static DeviceExtension] {
        self.dependencies
    }
}

/// A feature of a Vulkan device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeviceFeature {
    name: &'static str,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Origin {
    Core { minor: u32 },
    Extension(&'static DeviceExtension),
}

impl DeviceFeature {
    /// Its name, like `shaderInt8`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The extension that brings it to versions before [`Self::core_version`].
    pub const fn extension(&self) -> Option<&'static DeviceExtension> {
        match self.origin {
            Origin::Core { .. } => None,
            Origin::Extension(extension) => Some(extension),
        }
    }

    /// The major and minor version of Vulkan from which it takes no extension.
    pub fn core_version(&self) -> Option<(u32, u32)> {
        match self.origin {
            Origin::Core { minor } => Some((1, minor)),
            Origin::Extension(extension) => extension.core_version(),
        }
    }
}

const fn feature(name: &'static str, extension: &'static DeviceExtension) -> Requirement {
    Requirement::Feature(DeviceFeature { name, origin: Origin::Extension(extension) })
}

pub(crate) const fn core_feature(name: &'static str, minor: u32) -> Requirement {
    Requirement::Feature(DeviceFeature { name, origin: Origin::Core { minor } })
}

impl Shader {
    /// What it needs of a Vulkan device, each thing once. Limits and formats are not covered.
    ///
    /// A runtime-sized array of descriptors is taken to be partially bound.
    pub fn requirements(&self) -> Vec<Requirement> {
        of_code(self, self.spirv(), &[], |name| name)
    }
}

/// What `words` need in place of the shader's code, with the bindings `borrowed` beside its own.
/// Each of those comes with whether the code may write to it.
pub(crate) fn of_code<'a>(
    shader: &Shader,
    words: &'a [u32],
    borrowed: &[(Binding, bool)],
    name_unknown: fn(&'a str) -> &'static str,
) -> Vec<Requirement> {
    let mut all = Vec::new();
    all.extend(match shader.spirv_version() {
        (1, 0) => None,
        (1, 1..=3) => Some(Requirement::Version(1, 1)),
        (1, 4) => Some(table::SPIRV_1_4),
        (1, 5) => Some(Requirement::Version(1, 2)),
        _ => Some(Requirement::Version(1, 3)),
    });
    let module = Module::new(shader, words);
    add_declared(&module, name_unknown, &mut all);
    interface::scan(shader, borrowed, &module, &mut all);
    for scan in [
        atomics::scan,
        code::scan,
        cooperative::scan,
        floats::scan,
        subgroups::scan,
        variables::scan,
    ] {
        scan(&module, &mut all);
    }
    let all = unique(all);
    // A capability's choice is settled once the code shows which of them it uses.
    let is_settled = |need: &Requirement| match need {
        Requirement::AnyOf(choices) => choices.iter().any(|choice| all.contains(choice)),
        _ => false,
    };
    all.iter().copied().filter(|need| !is_settled(need)).collect()
}

/// What the capabilities and extensions of `words` alone need.
pub(crate) fn declared_by<'a>(
    shader: &Shader,
    words: &'a [u32],
    name_unknown: fn(&'a str) -> &'static str,
) -> Vec<Requirement> {
    let mut all = Vec::new();
    add_declared(&Module::new(shader, words), name_unknown, &mut all);
    unique(all)
}

fn add_declared<'a>(
    module: &Module<'a>,
    name_unknown: fn(&'a str) -> &'static str,
    all: &mut Vec<Requirement>,
) {
    for capability in module.capabilities() {
        match of_capability(capability, module) {
            Some(needs) => all.extend(needs),
            None => all.push(Requirement::UnknownCapability(capability)),
        }
    }
    for &name in &module.extensions {
        match declarations::SPIRV_EXTENSIONS.iter().find(|row| row.0 == name) {
            Some(row) => all.extend(row.1),
            None => all.push(Requirement::UnknownExtension(name_unknown(name))),
        }
    }
}

pub(crate) fn unique(all: impl IntoIterator<Item = Requirement>) -> Vec<Requirement> {
    let mut unique = Vec::new();
    for requirement in all {
        if !unique.contains(&requirement) {
            unique.push(requirement);
        }
    }
    unique
}

fn of_capability(capability: u32, module: &Module) -> Option<&'static [Requirement]> {
    let mut vendors = declarations::VENDOR_CAPABILITIES.iter();
    match vendors.find(|row| row.0 == capability && module.extensions.contains(&row.1)) {
        Some(row) => Some(row.2),
        None => declarations::CAPABILITIES.iter().find(|row| row.0 == capability).map(|row| row.1),
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(major, minor) => write!(f, "Vulkan {major}.{minor}"),
            Self::Extension(extension) => extension.fmt(f),
            Self::Feature(DeviceFeature { name, origin }) => match origin {
                Origin::Core { minor: 0 } => f.write_str(name),
                Origin::Core { minor } => write!(f, "{name} (Vulkan 1.{minor})"),
                Origin::Extension(extension) => write!(f, "{name} ({extension})"),
            },
            Self::AnyOf(choices) => choices.iter().enumerate().try_for_each(|(index, choice)| {
                write!(f, "{}{choice}", if index == 0 { "" } else { " or " })
            }),
            Self::SubgroupOperations(bits) => write!(f, "subgroupSupportedOperations {bits:#x}"),
            Self::SubgroupStage(stage) => write!(f, "subgroup operations in the {stage:?} stage"),
            Self::Property(name) => f.write_str(name),
            Self::UnknownCapability(number) => write!(f, "unknown SPIR-V capability {number}"),
            Self::UnknownExtension(name) => write!(f, "unknown SPIR-V extension {name}"),
            Self::Conditional { when, then } => write!(f, "{then} if {when} is turned on"),
            Self::ExtensionStage(extension, stage) => {
                write!(f, "{extension} in the {stage:?} stage")
            }
        }
    }
}

impl fmt::Display for DeviceExtension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.core.map_or(Ok(()), |minor| write!(f, " or Vulkan 1.{minor}"))
    }
}
