//! WGSL, which naga writes in the worker unless the source is WGSL. Sets and bindings keep their numbers.

use shader_worker::PUSH_GROUP;

use super::discards;
use super::entry::LinkedEntry;
use crate::compile::backend::glslang::Pool;
use crate::model::{
    DescriptorKind, Diagnostic, Emit, FilledSlot, Language, SlotKind, Stage, Supplied, Translation,
};
use crate::plan::Job;
use crate::spirv::bind::numbers::SPLIT_SAMPLER_OFFSET;
use crate::spirv::editor::Editor;
use crate::target::wgpu;

#[cfg_attr(not(feature = "wgsl"), expect(unused_variables))]
pub(super) fn translate(
    pool: &Pool,
    job: &Job,
    entry: &LinkedEntry,
    reflected: &[u32],
) -> Result<Translation, Vec<Diagnostic>> {
    let stage = entry.entry_point().stage;
    if !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        let error = Diagnostic::error("WGSL has only vertex, fragment and compute shaders");
        return Err(error.with_help("give this file a rule whose `emit` leaves WGSL out").into());
    }
    let (source, names) = match job.options.language {
        #[cfg(feature = "wgsl")]
        Language::Wgsl => wgpu::for_browsers(
            &crate::target::from_wgsl::text_in(reflected)?,
            &entry.reflection,
            pool,
            job,
        )?,
        #[cfg(not(feature = "wgsl"))]
        Language::Wgsl => {
            return Err(
                Diagnostic::error("emitting WGSL from WGSL needs the `wgsl` feature").into()
            );
        }
        _ => from_spirv(pool, job, entry)?,
    };
    let entry_point = names.into_iter().nth(entry.position);
    let entry_point =
        entry_point.ok_or_else(|| Diagnostic::error("naga has lost an entry point"))?;

    let (reflection, mut slots) = (&entry.reflection, Vec::new());
    for binding in reflection.bindings() {
        let slot =
            |kind, number| FilledSlot::numbered(Supplied::of(&binding), kind, binding.set, number);
        let kind = match binding.kind {
            DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => SlotKind::Buffer,
            DescriptorKind::Sampler => SlotKind::Sampler,
            _ => SlotKind::Texture,
        };
        slots.push(slot(kind, binding.binding));
        // A multisampled texture cannot be sampled, and so gets no sampler.
        let image = reflection.resources[binding.resources[0]].image;
        if binding.kind == DescriptorKind::CombinedImageSampler
            && image.is_some_and(|it| !it.multisampled)
        {
            slots.push(slot(SlotKind::Sampler, binding.binding + SPLIT_SAMPLER_OFFSET));
        }
    }
    let push = FilledSlot::numbered(Supplied::Push, SlotKind::Buffer, PUSH_GROUP, 0);
    slots.extend(reflection.push_constants.first().map(|_| push));
    Ok(Translation { entry: entry.position, language: Emit::Wgsl, entry_point, slots, source })
}

fn from_spirv(
    pool: &Pool,
    job: &Job,
    entry: &LinkedEntry,
) -> Result<(String, Vec<String>), Vec<Diagnostic>> {
    let mut module = entry.module.clone();
    // One that cannot be edited is left for wgpu's checks, which say why.
    if let Ok(mut editor) = Editor::parse(&module.words, crate::spirv::malformed) {
        discards::lower(&mut editor);
        module.words = editor.into_words()?;
    }
    wgpu::wgsl(pool, job, &module)
}
