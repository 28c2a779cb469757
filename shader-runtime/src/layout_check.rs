//! Checks a layout that a program has put together against the shaders that are to use it.

use alloc::boxed::Box;
use core::borrow::Borrow;

use crate::{Binding, Layout, LayoutError, PushConstantRange, Shader, Stage};

impl Layout<'_> {
    /// Checks that a pipeline of `shaders` can be created with this layout.
    ///
    /// As in Vulkan, a binding counts only if a shader's code uses it. Members of blocks are not
    /// compared, and an array that is sized by a specialization constant counts by its default.
    ///
    /// # Errors
    /// The first [`LayoutError::Unserved`] or [`LayoutError::PushRange`].
    pub fn check(
        &self,
        shaders: impl IntoIterator<Item: Borrow<Shader>>,
    ) -> Result<(), LayoutError> {
        shaders.into_iter().try_for_each(|shader| self.check_one(shader.borrow()))
    }

    fn check_one(&self, shader: &Shader) -> Result<(), LayoutError> {
        let stage = shader.stage();
        for needed in shader.used_bindings() {
            let found = self.set(needed.set()).binding(needed.binding());
            if !found.is_some_and(|found| serves(found, needed, stage)) {
                let found = found.copied().map(Box::new);
                return Err(LayoutError::Unserved { shader: shader.name(), stage, needed, found });
            }
        }
        let Some(needed) = shader.push_constant_range() else { return Ok(()) };
        let holds = |range: &PushConstantRange| {
            range.stages.contains(needed.stages)
                && range.offset <= needed.offset
                && range.end() >= needed.end()
        };
        match self.push_constant_ranges().iter().any(holds) {
            true => Ok(()),
            false => Err(LayoutError::PushRange { shader: shader.name(), needed }),
        }
    }
}

fn serves(found: &Binding, needed: &Binding, stage: Stage) -> bool {
    let has_kind = found.kind() == crate::DescriptorKind::Mutable
        || found.merged_with(*needed).is_some_and(|both| both.kind() == found.kind());
    has_kind
        && found.stages().contains(stage.mask())
        && found.count().is_none_or(|count| count >= needed.least_count())
}
