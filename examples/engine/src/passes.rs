//! The pipelines of the three passes, with their layouts.

use std::sync::Arc;

use ash::vk;
use headless::{Gpu, Result};
use shader_reload::{Reloadable, Reloader};
use shader_runtime::ash_038::{LayoutOptions, PipelineLayout, ShaderModules, VertexInput};
use shader_runtime::{Pipeline, VertexLayout, vertex_layout};

use crate::scene::Corner;
use crate::shaders::box_vert;
use crate::shaders::pipelines::{cull, lit, shadow};

/// It does not compile if an input of the shader is left out, or cannot read its field.
const INPUT: VertexLayout = vertex_layout!(box_vert::SHADER, Vertex(Corner) { position, normal });

pub struct Pass {
    pub pipeline: Reloadable<vk::Pipeline, Gpu>,
    pub layout: Arc<PipelineLayout>,
}

impl Pass {
    /// `create` makes the pipeline, now and after each edit of one of its stages.
    ///
    /// # Safety
    /// `layout` is `gpu`'s and serves `of`, whose requirements `gpu` meets.
    unsafe fn new(
        gpu: &Gpu,
        reloader: &Reloader,
        (of, layout): (Pipeline, PipelineLayout),
        create: fn(&Gpu, ShaderModules, &PipelineLayout) -> Result<vk::Pipeline>,
    ) -> Result<Self> {
        let layout = Arc::new(layout);
        let own_layout = Arc::clone(&layout);
        // SAFETY: the caller vouches for the device, and the reloader serves only code that fits it.
        let pipeline = Reloadable::new(reloader, of.stages(), gpu, move |gpu, reloader| unsafe {
            let modules = ShaderModules::with_code(&gpu.device, reloader.code(of.stages()))?;
            let pipeline = create(gpu, modules, &own_layout)?;
            // Captures and validation messages show these.
            if let Some(names) = gpu.debug_names() {
                names.pipeline(pipeline, of)?;
                names.layout(&own_layout, of.label())?;
            }
            Result::Ok(pipeline)
        })?;
        Ok(Self { pipeline, layout })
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
    pub unsafe fn new(gpu: &Gpu, reloader: &Reloader) -> Result<Self> {
        let device = &gpu.device;
        // SAFETY: each layout is that of the modules that it goes with, and the caller vouches for `gpu`.
        unsafe {
            let own = (lit::PIPELINE, PipelineLayout::new(device, lit::LAYOUT)?);
            let lit = Pass::new(gpu, reloader, own, |gpu, modules, layout| {
                let modules = modules.specialize_all(&lit::Specialization { exposure: 1.1 })?;
                gpu.graphics_pipeline(&modules, layout, &VertexInput::new(INPUT))
            })?;

            // The other passes have the same sets, so they can take these set layouts as they are.
            let with_layout = |of: Pipeline| {
                let (sets, options) = (lit.layout.set_layouts(), LayoutOptions::new());
                PipelineLayout::with_set_layouts(device, of.layout(), sets, &options)
                    .map(|it| (of, it))
            };
            let shadow = Pass::new(
                gpu,
                reloader,
                with_layout(shadow::PIPELINE)?,
                |gpu, modules, layout| {
                    gpu.depth_pipeline(&modules, layout, &VertexInput::new(INPUT))
                },
            )?;
            let cull = cull::Variant::ALL.iter().map(|view| {
                Pass::new(gpu, reloader, with_layout(view.pipeline())?, |gpu, modules, layout| {
                    gpu.compute_pipeline(&modules, layout)
                })
            });
            Ok(Self { cull: cull.collect::<Result<_>>()?, shadow, lit })
        }
    }

    /// Makes the pipelines again whose stages were reloaded.
    ///
    /// # Safety
    /// The device is idle.
    pub unsafe fn update(&mut self, gpu: &Gpu, reloader: &Reloader) {
        for pass in self.cull.iter_mut().chain([&mut self.shadow, &mut self.lit]) {
            match pass.pipeline.update(reloader, gpu) {
                // SAFETY: nothing uses it any more.
                Ok(Some(old)) => unsafe { gpu.destroy_pipeline(old) },
                Ok(None) => {}
                Err(error) => eprintln!("the driver refused the new pipeline: {error}"),
            }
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
