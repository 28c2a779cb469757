//! Names for Vulkan objects, which debuggers and the validation layers show.

use alloc::ffi::CString;
use alloc::format;

use ash::ext::debug_utils;
use ash::vk::{self, Handle};

use super::{AllocatedSet, Error, PipelineLayout, ShaderModules};
use crate::Pipeline;

/// Names objects through `VK_EXT_debug_utils`. A name ends at its first NUL.
///
/// # Errors
/// Every method can give [`Error::Vulkan`].
///
/// # Safety
/// For every method, the instance has that extension turned on, the device and the objects are
/// alive, the objects are that device's, and no other thread uses them during the call.
#[derive(Clone)]
pub struct DebugNames(debug_utils::Device);

impl DebugNames {
    /// Names the objects of the device that `functions` were loaded for.
    pub fn new(functions: debug_utils::Device) -> Self {
        Self(functions)
    }

    /// Names each module by its file, entry point and variant, like `lit.frag:main (SKINNED=true)`.
    ///
    /// # Safety
    /// See [the type](Self#safety).
    pub unsafe fn modules(&self, modules: &ShaderModules<'_>) -> Result<(), Error> {
        modules.handles().try_for_each(|(shader, handle)| {
            let (file, entry_point) = (shader.name(), shader.entry_point());
            let name = match shader.variant() {
                "" => format!("{file}:{entry_point}"),
                variant => format!("{file}:{entry_point} ({variant})"),
            };
            // SAFETY: the caller vouches for the modules.
            unsafe { self.name(handle, &name) }
        })
    }

    /// Names `layout`, and each set layout that it created like `name set 0`. Those that it was
    /// given keep their names.
    ///
    /// # Safety
    /// See [the type](Self#safety).
    pub unsafe fn layout(&self, layout: &PipelineLayout, name: &str) -> Result<(), Error> {
        let sets = layout.set_layouts().iter().enumerate();
        // SAFETY: the caller vouches for the layout, whose own set layouts live as long as it does.
        unsafe {
            for (number, &set) in sets.filter(|(_, set)| layout.owned.contains(set)) {
                self.name(set, &format!("{name} set {number}"))?;
            }
            self.name(layout.handle(), name)
        }
    }

    /// Names a descriptor set.
    ///
    /// # Safety
    /// See [the type](Self#safety).
    pub unsafe fn set(&self, set: AllocatedSet, name: &str) -> Result<(), Error> {
        // SAFETY: the caller vouches for the set.
        unsafe { self.name(set.handle, name) }
    }

    /// Gives `handle` the [label](Pipeline::label) of the pipeline that it was created from.
    ///
    /// # Safety
    /// See [the type](Self#safety).
    pub unsafe fn pipeline(&self, handle: vk::Pipeline, of: Pipeline) -> Result<(), Error> {
        // SAFETY: the caller vouches for the handle.
        unsafe { self.name(handle, of.label()) }
    }

    /// # Safety
    /// See [the type](Self#safety).
    unsafe fn name(&self, handle: impl Handle, name: &str) -> Result<(), Error> {
        let name = CString::new(name.split('\0').next().unwrap_or(name)).unwrap_or_default();
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle);
        // SAFETY: the name outlives the call, and the caller vouches for the rest.
        Ok(unsafe { self.0.set_debug_utils_object_name(&info.object_name(&name)) }?)
    }
}
