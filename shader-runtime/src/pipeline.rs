//! The stages of a pipeline that the settings list.

use crate::{Layout, Shader, Stage};

/// Shaders that were checked against each other at build time, and their merged layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pipeline {
    name: &'static str,
    variant: &'static str,
    label: &'static str,
    stages: &'static [Shader],
    layout: Layout<'static>,
}

#[doc(hidden)]
pub const fn pipeline(
    name: &'static str,
    stages: &'static [Shader],
    layout: Layout<'static>,
) -> Pipeline {
    Pipeline { name, variant: "", label: name, stages, layout }
}

impl Pipeline {
    #[doc(hidden)]
    #[must_use]
    pub const fn __in_variant(self, variant: &'static str, label: &'static str) -> Self {
        Self { variant, label, ..self }
    }

    /// Its name in the settings, which all its variants have.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its variant, like `SKINNED=true preset=horizontal`. Empty if there are no variants.
    pub const fn variant(&self) -> &'static str {
        self.variant
    }

    /// Its name with its variant, like `lit (SKINNED=true)`, which no other pipeline has.
    pub const fn label(&self) -> &'static str {
        self.label
    }

    /// Its shaders, in the order of the settings.
    pub const fn stages(&self) -> &'static [Shader] {
        self.stages
    }

    /// Its first shader of the stage `stage`.
    pub fn stage(&self, stage: Stage) -> Option<Shader> {
        self.stages.iter().copied().find(|shader| shader.stage() == stage)
    }

    /// The layout that serves all its shaders.
    pub const fn layout(&self) -> Layout<'static> {
        self.layout
    }
}

#[cfg(feature = "alloc")]
impl Pipeline {
    /// What its shaders need of a Vulkan device, each alone and to pass values to the next.
    pub fn requirements(&self) -> alloc::vec::Vec<crate::Requirement> {
        use crate::requirements::{table, unique};
        let own = self.stages.iter().flat_map(Shader::requirements);
        unique(own.chain(self.has_wider_output().then_some(table::MAINTENANCE_4)))
    }

    /// Whether a stage writes a vector of which the next declares only the start.
    fn has_wider_output(&self) -> bool {
        use Stage::*;
        let order = [Vertex, TessellationControl, TessellationEvaluation, Geometry, Mesh, Fragment];
        let stages = || order.into_iter().filter_map(|stage| self.stage(stage));
        stages().zip(stages().skip(1)).any(|(producer, consumer)| {
            producer.outputs().iter().any(|output| {
                consumer.inputs().iter().any(|input| {
                    let last = output.location_of(output.vectors() - 1);
                    (output.location()..=last).contains(&input.location())
                        && output.first_component() == input.first_component()
                        && output.components() > input.components()
                })
            })
        })
    }
}
