//! The pipelines of the three passes, with their layouts.

use ash::vk;
use headless::{Gpu, Result};
use shader_runtime::ash_038::{LayoutOptions, PipelineLayout, ShaderModules, VertexInput};
use shader_runtime::{Pipeline, VertexLayout, vertex_layout};

use crate::scene::Corner;
use crate::shaders::box_vert;
use crate::shaders::pipelines::{cull, lit, shadow};

/// It does not compile if an input of the shader is left out, or cannot read its field.
const INPUT: VertexLayout = vertex_layout!(box_vert::SHADER, Vertex(Corner) { position, normal });

pub struct Pass {
    pub pipeline: vk::Pipeline,
    pub layout: PipelineLayout,
}

impl Pass {
    /// Gives it the label of `of` in captures and validation messages.
    ///
    /// # Safety
    /// It is `gpu`'s.
    unsafe fn named(self, gpu: &Gpu, of: Pipeline) -> Result<Self> {
        if let Some(names) = gpu.debug_names() {
            // SAFETY: the caller vouches for the handles.
            unsafe {
                names.pipeline(self.pipeline, of)?;
                names.layout(&self.layout, of.label())?;
            }
        }
        Ok(self)
    }
}

pub struct Passes {
    /// One for each view.
    pub cull: Vec<Pass>,
    pub shadow: Pass,
    pub lit: Pass,
}

impl Passes {
    /// # Safety
    /// `gpu` meets the requirements of the pipelines.
    pub unsafe fn new(gpu: &Gpu) -> Result<Self> {
        let (device, input) = (&gpu.device, VertexInput::new(INPUT));
        // SAFETY: each layout is that of the modules that it goes with, and the caller vouches for `gpu`.
        unsafe {
            let layout = PipelineLayout::new(device, lit::LAYOUT)?;
            let values = lit::Specialization { exposure: 1.1 };
            let modules = ShaderModules::new(device, lit::STAGES)?.specialize_all(&values)?;
            let pipeline = gpu.graphics_pipeline(&modules, &layout, &input)?;
            let lit = Pass { pipeline, layout }.named(gpu, lit::PIPELINE)?;

            // The other passes have the same sets, so they can take these set layouts as they are.
            let prepare = |of: Pipeline| -> Result<_> {
                let (sets, options) = (lit.layout.set_layouts(), LayoutOptions::new());
                let layout = PipelineLayout::with_set_layouts(device, of.layout(), sets, &options)?;
                Ok((ShaderModules::new(device, of.stages())?, layout))
            };
            let (modules, layout) = prepare(shadow::PIPELINE)?;
            let pipeline = gpu.depth_pipeline(&modules, &layout, &input)?;
            let shadow = Pass { pipeline, layout }.named(gpu, shadow::PIPELINE)?;
            let cull = cull::Variant::ALL.iter().map(|view| {
                let (modules, layout) = prepare(view.pipeline())?;
                let pipeline = gpu.compute_pipeline(&modules, &layout)?;
                Pass { pipeline, layout }.named(gpu, view.pipeline())
            });
            Ok(Self { cull: cull.collect::<Result<_>>()?, shadow, lit })
        }
    }

    /// # Safety
    /// The device is idle.
    pub unsafe fn destroy(self, device: &ash::Device) {
        for pass in self.cull.iter().chain([&self.shadow, &self.lit]) {
            // SAFETY: nothing uses it any more.
            unsafe { pass.layout.destroy(device) };
        }
    }
}
