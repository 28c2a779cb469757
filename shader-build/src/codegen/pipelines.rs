//! The module of one pipeline: its stages, and their merged sets, ranges and constants.

use super::fragment::{MAX_SIZE, Piece, PieceKind, too_large};
use super::names::{OWN_STAGES, PIPELINES, pipeline_path};
use super::scope::{Scope, write_preamble};
use super::shared::Shared;
use super::units::{WrittenShader, WrittenShaders};
use super::variants::{self, Lookup, Variants};
use super::writer::{Code, Literal, Writer, emit};
use super::{push, sets, slots, specialization};
use crate::model::{Diagnostic, Variant};
use crate::spirv::link::{Combination, LinkedPipeline};

/// Its module, and its lines of `pipelines::ALL`.
pub(super) fn write(
    pipeline: &LinkedPipeline,
    members: &WrittenShaders,
    shared: &mut Shared,
) -> Result<[Piece; 2], Diagnostic> {
    let (name, path) = (&pipeline.name, pipeline_path(&pipeline.name));
    let about = format!("The pipeline {}", Code(name));
    let (mut out, mut listing) = (Writer::new(path.len()), Writer::new(2));
    let stages = |combination: &Combination| -> Vec<&WrittenShader> {
        combination.members.iter().filter_map(|index| members.get(index)).flatten().collect()
    };
    match &pipeline.combinations[..] {
        [only] if only.variant.is_empty() => {
            write_preamble(&mut out, format_args!("{about}."), true);
            write_one(&mut out, (name, &only.variant), &stages(only), path.len(), shared)?;
            emit!(listing, "{}::PIPELINE,", path[1]);
        }
        combinations => {
            write_preamble(&mut out, format_args!("{about}, in each of its variants."), false);
            let variants = Variants::new(combinations.iter().map(|it| &it.variant));
            let mut all_stages = combinations.iter().flat_map(stages);
            if variants.modules.iter().any(|it| it.to_string() == OWN_STAGES)
                && let Some(own) =
                    all_stages.find(|it| it.path.starts_with(&format!("{PIPELINES}::")))
            {
                let message = format!(
                    "the pipeline `{name}` has defines, so no variant of it can be called `{OWN_STAGES}`"
                );
                return Err(Diagnostic::error(message).in_file(&own.push.file));
            }
            let mut scopes = Vec::new();
            for (combination, child) in combinations.iter().zip(&variants.modules) {
                let (stages, variant) = (stages(combination), &combination.variant);
                if out.len() + shared.size() > MAX_SIZE {
                    return Err(too_large().in_file(stages.first().map_or("", |it| &it.push.file)));
                }
                out.gap();
                out.open(format_args!("pub mod {child} {{"));
                let described = variants::describe(variant);
                write_preamble(&mut out, format_args!("{about}, with {}.", Code(&described)), true);
                scopes.push(write_one(&mut out, (name, variant), &stages, path.len() + 1, shared)?);
                out.close("}");
                emit!(listing, "{}::{child}::PIPELINE,", path[1]);
            }
            variants.write(&mut out, &scopes, Lookup::Pipeline, shared);
        }
    }
    let piece = |kind, text: Writer| Piece::of_module(kind, &path, name, text.finish());
    Ok([piece(PieceKind::Module, out), piece(PieceKind::PipelineListing, listing)])
}

/// Writes the items of one combination, into a module that is `depth` below the root.
fn write_one(
    out: &mut Writer,
    (name, variant): (&str, &Variant),
    stages: &[&WrittenShader],
    depth: usize,
    shared: &mut Shared,
) -> Result<Scope, Diagnostic> {
    let mut scope = Scope::shared_structs(stages.iter().map(|stage| &stage.scope));
    let mut shared_sets =
        Vec::from_iter(stages.iter().flat_map(|stage| stage.sets.iter().copied()));
    shared_sets.sort_by_key(|set| set.number);
    shared_sets.dedup_by_key(|set| set.number);
    let slots = slots::merged(stages.iter().map(|stage| &stage.slots[..]));
    let slots = sets::with_shared(slots, &shared_sets);
    let bindings = sets::paths(&sets::add(&slots, &shared_sets, &mut scope, shared));
    let vertex = stages.iter().find_map(|stage| stage.scope.items.get_key_value("Vertex"));
    scope.items.extend(vertex.map(|(name, path)| (name.clone(), path.clone())));
    let constants = Vec::from_iter(stages.iter().map(|it| (it.push.stage, &it.constants[..])));
    if let Some(module) = specialization::add_merged(&constants, shared) {
        scope.items.insert("Specialization".into(), format!("{module}::Specialization"));
    }
    scope.write(out, shared);

    let root = "super::".repeat(depth);
    let shaders: Vec<String> =
        stages.iter().map(|it| format!("{root}{}::SHADER", it.path)).collect();
    out.gap();
    emit!(out, "/// The shaders, in the order of the settings.");
    out.list("pub const STAGES: &[rt::Shader] = &[", &shaders, "];");
    write_layout(out, stages, &bindings, !shared_sets.is_empty())?;
    emit!(out, "/// The shaders with their layout.");
    let mut calls = vec![format!("rt::pipeline({}, STAGES, LAYOUT)", Literal(name))];
    if !variant.is_empty() {
        let variant = variants::describe(variant);
        calls.push(format!(
            "__in_variant({}, {})",
            Literal(&variant),
            Literal(&format!("{name} ({variant})"))
        ));
    }
    emit!(out, "pub const PIPELINE: rt::Pipeline = {};", calls.join("."));
    Ok(scope)
}

fn write_layout(
    out: &mut Writer,
    stages: &[&WrittenShader],
    bindings: &[String],
    has_shared_set: bool,
) -> Result<(), Diagnostic> {
    let pushes = Vec::from_iter(stages.iter().map(|stage| &stage.push));
    let ranges =
        push::shared_range(&pushes)?.map_or_else(|| push::own_ranges(&pushes), |it| vec![it]);
    let pushes_to_wgsl = stages.iter().any(|it| it.push.own.is_some() && it.has_wgsl);
    let function = if pushes_to_wgsl { "wgsl_layout" } else { "layout" };
    emit!(out, "/// The sets and push-constant ranges that serve all of them.");
    out.open(format_args!("pub const LAYOUT: rt::Layout<'static> = rt::{function}("));
    out.list("&[", bindings, "],");
    out.list("&[", &ranges, "],");
    match push::only_structs(&pushes, has_shared_set) {
        Some(ids) => out.close(format_args!(").__only_pushing({ids});")),
        None => out.close(");"),
    }
    Ok(())
}
