//! MSL, HLSL and GLSL, which SPIRV-Cross writes in the worker.

mod refusals;
mod remainders;
mod sample_mask;
mod signatures;
mod slots;
mod tidy;
mod widen;

use shader_worker::{Cross, Crossed, Header, Input, Request, Status};

use super::discards;
use super::entry::LinkedEntry;
use crate::compile::backend::glslang::Pool;
use crate::model::{Choice, Diagnostic, Emit, Language, Translation};
use crate::plan::Job;
use crate::spirv::Op;
use crate::spirv::copies;
use crate::spirv::editor::Editor;
use crate::target::layouts::{self, Packing};
use crate::target::varyings;
use slots::SlotTable;

pub(super) fn translate(
    pool: &Pool,
    job: &Job,
    entry: &LinkedEntry,
    language: Emit,
) -> Result<Translation, Vec<Diagnostic>> {
    refusals::of_interface(&entry.reflection, language)?;
    let table = SlotTable::new(&entry.reflection, language)?;
    let module = rewrite(entry, &table, language, job.options.language)?;
    let versions = versions(&module, entry, language);
    let mut request = Cross {
        spirv: bytemuck::cast_slice(&module.into_words()?).to_vec(),
        language: language.word().into(),
        stage: entry.entry_point().stage.extension().into(),
        has_16_bit_types: has_16_bit_types(entry),
        ..table.request()
    };
    let mut cause = String::new();
    for &version in versions {
        request.version = version;
        let request = Request::Cross(request.clone());
        let reply = pool.call(&request, None, job, &mut |_, _| Header::default());
        let reply =
            reply.map_err(|it| it.with_note(format!("it was writing {}", language.name())))?;
        let Some(crossed) = Crossed::decode(&reply.output).filter(|_| reply.status == Status::Done)
        else {
            cause = reply.log;
            continue;
        };
        if matches!(language, Emit::Glsl330 | Emit::Glsl300Es) {
            refusals::of_glsl(&crossed, &objections(pool, job, entry, &crossed)?, language)?;
        }
        let slots = table.filled(&crossed)?;
        let (entry_point, source) = match language {
            Emit::Msl => ("main0", crossed.source),
            Emit::Hlsl => ("main", signatures::align(&crossed.source, entry.entry_point())),
            _ => ("main", crossed.source),
        };
        let entry_point = entry_point.to_owned();
        return Ok(Translation { entry: entry.position, language, entry_point, slots, source });
    }
    Err(refusals::of_translator(&cause, language).into())
}

/// glslang's errors for translated GLSL, read without its extensions. Empty if it has none.
fn objections(
    pool: &Pool,
    job: &Job,
    entry: &LinkedEntry,
    crossed: &Crossed,
) -> Result<String, Diagnostic> {
    let (stage, text) = (entry.entry_point().stage.extension().into(), crossed.core_source.clone());
    let request = Request::CheckForOpenGl(Input { stage, text, ..Input::default() });
    Ok(pool.call(&request, None, job, &mut |_, _| Header::default())?.log)
}

/// The module as SPIRV-Cross is to see it.
fn rewrite(
    entry: &LinkedEntry,
    table: &SlotTable,
    language: Emit,
    source: Language,
) -> Result<Editor, Diagnostic> {
    let mut module =
        Editor::parse(&copies::spell_out_all(&entry.module.words)?, refusals::of_opcode)?;
    tidy::keep_entry_point(&mut module, entry.position);
    tidy::strip_hints(&mut module);
    if (source, language) == (Language::Wgsl, Emit::Hlsl) {
        tidy::drop_point_size(&mut module);
    }
    refusals::of_built_ins(&module, language)?;
    if !language.is_glsl() {
        tidy::merge_twins(&mut module);
    }
    table.renumber(&mut module);
    sample_mask::make_array(&mut module);
    varyings::flatten(&mut module)?;
    widen::varyings(&mut module, entry.entry_point().stage, &entry.varyings(language));
    if language != Emit::Msl {
        remainders::lower(&mut module);
    }
    if language.is_glsl() {
        discards::lower(&mut module);
    }
    let packing = match language {
        Emit::Msl => Packing::Metal,
        Emit::Hlsl => Packing::Cbuffer,
        _ => Packing::WholeRegisters,
    };
    layouts::rewrite(&mut module, packing)?;
    if language == Emit::Msl {
        tidy::name_structs_apart(&mut module);
    }
    table.restore_names(&mut module);
    if !language.is_glsl() {
        tidy::name_apart_from_built_ins(&mut module);
    }
    Ok(module)
}

/// The versions of the language to try, the one that most devices have first.
fn versions(module: &Editor, entry: &LinkedEntry, language: Emit) -> &'static [u32] {
    let has = |op| module.functions.iter().flatten().any(|it| it.op == op);
    match language {
        // Before 3.1, an atomic on an image needs a buffer that shares the image's memory.
        Emit::Msl if has(Op::ImageTexelPointer) => &[31],
        Emit::Msl => &[21, 23, 31],
        // Before 6.2, a 16-bit type takes 32 bits in memory.
        Emit::Hlsl if has_16_bit_types(entry) => &[66],
        Emit::Hlsl => &[51, 66],
        Emit::Glsl330 => &[330],
        _ => &[300],
    }
}

fn has_16_bit_types(entry: &LinkedEntry) -> bool {
    entry.reflection.capabilities.iter().flat_map(|it| &it.name).any(|name| name.contains("16"))
}
