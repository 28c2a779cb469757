//! What a program's device has turned on, by which hot reload judges an edit.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::requirements::{self, extensions::KHR_SHADER_TERMINATE_INVOCATION};
use crate::{Binding, Requirement, Shader, Stage};

/// What a device has turned on, for `shader_reload::Reloader::set_device`.
///
/// It converts from a reference to ash's `DeviceFeatures`, or to a device of wgpu or vulkano. With
/// any other API, collect it from the [`Requirement`]s that the device meets.
pub struct EnabledFeatures {
    lacking: Box<Lacking>,
    /// wgpu's, as the `backends` setting spells it.
    pub(crate) backend: Option<&'static str>,
}

type Lacking = dyn Fn(&Edit<'_>) -> Vec<String> + Send + Sync;

/// Other code for a shader.
#[doc(hidden)]
pub struct Edit<'a> {
    pub built: &'a Shader,
    pub words: &'a [u32],
    /// The bindings that it takes from other stages, and whether it may write to each.
    pub borrowed: &'a [(Binding, bool)],
    /// The minor version of its target, if that is Vulkan.
    pub vulkan: Option<u32>,
}

impl EnabledFeatures {
    pub(crate) fn new(lacking: impl Fn(&Edit<'_>) -> Vec<String> + Send + Sync + 'static) -> Self {
        Self { lacking: Box::new(lacking), backend: None }
    }

    /// `has` is not asked about choices and conditions.
    pub(crate) fn of_vulkan(has: impl Fn(Requirement) -> bool + Send + Sync + 'static) -> Self {
        Self::new(move |edit| edit.lacking(&has))
    }

    /// What `edit` needs beyond the shader that was built, and the device lacks.
    #[doc(hidden)]
    pub fn __lacking(&self, edit: &Edit<'_>) -> Vec<String> {
        (self.lacking)(edit)
    }

    #[doc(hidden)]
    pub fn __backend(&self) -> Option<&'static str> {
        self.backend
    }
}

impl FromIterator<Requirement> for EnabledFeatures {
    fn from_iter<I: IntoIterator<Item = Requirement>>(met: I) -> Self {
        let met = Vec::from_iter(met);
        Self::of_vulkan(move |need| follows_from(&met, need))
    }
}

impl fmt::Debug for EnabledFeatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EnabledFeatures").finish_non_exhaustive()
    }
}

impl Edit<'_> {
    fn lacking(&self, has: &dyn Fn(Requirement) -> bool) -> Vec<String> {
        // Vulkan's rules for code say nothing of other APIs, but a new capability is a risk anywhere.
        let needs = |words, borrowed| match self.vulkan {
            Some(_) => requirements::of_code(self.built, words, borrowed, unnamed),
            None => requirements::declared_by(self.built, words, unnamed),
        };
        let mut granted = Vec::from_iter(self.vulkan.map(|minor| Requirement::Version(1, minor)));
        let mut lacking = needs(self.words, self.borrowed);
        let mut drop_met = |granted: &[Requirement]| {
            lacking.retain(|need| !is_met(*need, &|need| follows_from(granted, need) || has(need)));
            lacking.is_empty()
        };
        // The built shader runs, so the device has what that needs.
        if !drop_met(&granted) {
            granted.extend(needs(self.built.spirv(), &[]));
            drop_met(&granted);
        }
        lacking.iter().map(ToString::to_string).collect()
    }
}

/// A requirement lives for ever, and an edit's words do not.
fn unnamed(_: &str) -> &'static str {
    "that this version does not know"
}

fn is_met(need: Requirement, has: &dyn Fn(Requirement) -> bool) -> bool {
    has(need)
        || match need {
            Requirement::AnyOf(choices) => choices.iter().any(|it| is_met(*it, has)),
            Requirement::Conditional { when, then } => !is_met(*when, has) || is_met(*then, has),
            // Some compilers write a plain `discard` so. Vulkan 1.3 has no rule that asks for the feature.
            Requirement::Feature(it)
                if it.extension() == Some(&KHR_SHADER_TERMINATE_INVOCATION) =>
            {
                has(Requirement::Version(1, 3))
            }
            _ => false,
        }
}

/// Whether a device that meets `met` is sure to meet `need`.
fn follows_from(met: &[Requirement], need: Requirement) -> bool {
    const BASIC_SUBGROUP_OPERATIONS: u32 = 1;
    let is_core = |since: (u32, u32)| {
        met.iter().any(|it| matches!(*it, Requirement::Version(a, b) if (a, b) >= since))
    };
    met.contains(&need)
        || match need {
            Requirement::Version(major, minor) => is_core((major, minor)),
            Requirement::Extension(extension) => extension.core_version().is_some_and(is_core),
            Requirement::SubgroupStage(Stage::Compute) => is_core((1, 1)),
            Requirement::SubgroupOperations(bits) => {
                let known = met.iter().filter_map(|it| match it {
                    Requirement::SubgroupOperations(bits) => Some(*bits),
                    _ => None,
                });
                let basic = is_core((1, 1)).then_some(BASIC_SUBGROUP_OPERATIONS);
                known.chain(basic).fold(bits, |left, known| left & !known) == 0
            }
            _ => false,
        }
}
