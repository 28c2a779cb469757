//! The module of one file: one shader, or a module for each entry point and each variant.

use std::borrow::Cow;
use std::collections::HashMap;

use super::fragment::{MAX_SIZE, Piece, PieceKind, too_large};
use super::names::Case;
use super::push::ShaderPush;
use super::scope::{Scope, write_preamble};
use super::sets::WrittenSet;
use super::shader::{Items, Shader};
use super::shared::Shared;
use super::shared_sets::WrittenSets;
use super::slots::Slot;
use super::variants::{self, Lookup, Variants};
use super::writer::{Code, Writer};
use super::{GroupView, UnitView};
use crate::model::{Diagnostic, Emit, SpecConstant};

/// The shaders of one entry point: one for each variant.
struct EntryShaders<'a> {
    /// Only if it gets a module of its own.
    name: Option<String>,
    shaders: Vec<Shader<'a>>,
}

fn entries<'a>(unit: &'a UnitView) -> Vec<EntryShaders<'a>> {
    let mut entries: Vec<EntryShaders> = Vec::new();
    for job in &unit.jobs {
        let all = &job.reflection.entry_points;
        let mut add = |name: Option<String>, position, reflection| {
            let shader = Shader { unit, job, position, reflection };
            match entries.iter_mut().find(|entry| entry.name == name) {
                Some(entry) => entry.shaders.push(shader),
                None => entries.push(EntryShaders { name, shaders: vec![shader] }),
            }
        };
        if all.len() == 1 {
            add(job.entry.map(Into::into), 0, Cow::Borrowed(job.reflection));
            continue;
        }
        for (index, entry) in all.iter().enumerate() {
            let name = match all.iter().filter(|other| other.name == entry.name).count() {
                1 => entry.name.clone(),
                _ => format!("{}_{}", entry.name, entry.stage.extension()),
            };
            if job.entry.is_none_or(|wanted| wanted == entry.name) {
                add(Some(name), index, Cow::Owned(job.reflection.for_entry_at(index)));
            }
        }
    }
    entries
}

/// The piece for the macro's first form.
pub(super) fn expression(group: &GroupView) -> Result<Piece, Diagnostic> {
    let Some(unit) = group.units.first() else { return Err(Diagnostic::error("no shader")) };
    let entries = entries(unit);
    let shaders: Vec<&Shader> = entries.iter().flat_map(|entry| &entry.shaders).collect();
    let [shader] = shaders[..] else {
        let message = "the file has several entry points or variants, so it is not one `Shader`";
        return Err(Diagnostic::error(message).in_file(unit.file).with_help(format!(
            "make a module of it: `include_shader!(pub mod name = {:?})`",
            unit.file
        )));
    };
    let sets = WrittenSets::new(shader.job.sets.iter(), &mut Shared::default());
    let text = sets.and_then(|sets| shader.inline_info(&sets.get(shader.job.sets), group.recipe));
    let text = text.map_err(|error| error.in_file(unit.file))?;
    Ok(Piece { kind: PieceKind::Expression, key: shader.job.spirv.into(), text })
}

/// A shader that has been written.
pub(super) struct WrittenShader<'s> {
    /// Of its module, from the root.
    pub path: String,
    pub slots: Vec<Slot>,
    pub sets: Vec<&'s WrittenSet>,
    pub push: ShaderPush,
    pub constants: Vec<SpecConstant>,
    pub has_wgsl: bool,
    pub scope: Scope,
}

/// The shaders of each job, by its index. A module with several entry points has several.
pub(super) type WrittenShaders<'s> = HashMap<usize, Vec<WrittenShader<'s>>>;

/// The module of `unit` and its lines of `ALL`. Adds its shaders to `members`.
pub(super) fn write<'s>(
    unit: &UnitView,
    recipe: &str,
    sets: &'s WrittenSets,
    shared: &mut Shared,
    members: &mut WrittenShaders<'s>,
) -> Result<[Piece; 2], Diagnostic> {
    let out = Writer::new(unit.module.len());
    let mut module = UnitWriter { out, listing: String::new(), recipe, sets, shared, members };
    let (entries, file, path) = (entries(unit), Code(unit.file), unit.module.join("::"));
    if let [entry @ EntryShaders { name: None, .. }] = &entries[..] {
        module.entry(entry, &format!("{file}"), &path)?;
    } else {
        write_preamble(&mut module.out, format_args!("The entry points of {file}."), false);
        let names: Vec<&str> =
            entries.iter().map(|it| it.name.as_deref().unwrap_or("main")).collect();
        let modules = Case::Snake.distinct(&names, |_| false);
        let mut scopes = Vec::new();
        for ((entry, name), child) in entries.iter().zip(names).zip(&modules) {
            module.out.gap();
            module.out.open(format_args!("pub mod {child} {{"));
            let about = format!("{} in {file}", Code(name));
            scopes.extend(module.entry(entry, &about, &format!("{path}::{child}"))?);
            module.out.close("}");
        }
        let mut scope = Scope::shared_structs(&scopes);
        scope.structs.retain(|name, _| modules.iter().all(|child| child.plain() != name));
        scope.write(&mut module.out, module.shared);
    }
    let piece = |kind, text| Piece::of_module(kind, unit.module, unit.file, text);
    Ok([piece(PieceKind::Module, module.out.finish()), piece(PieceKind::Listing, module.listing)])
}

struct UnitWriter<'a, 's> {
    out: Writer,
    listing: String,
    recipe: &'a str,
    sets: &'s WrittenSets,
    shared: &'a mut Shared,
    members: &'a mut WrittenShaders<'s>,
}

impl UnitWriter<'_, '_> {
    /// Writes the body of the module `path`, and returns the scope of each of its shaders.
    fn entry(
        &mut self,
        entry: &EntryShaders,
        name: &str,
        path: &str,
    ) -> Result<Vec<Scope>, Diagnostic> {
        let stage = entry.shaders[0].entry().stage.name().replace('_', " ");
        let about = format!("The {stage} shader {name}");
        if let [shader] = &entry.shaders[..]
            && shader.job.variant.is_empty()
        {
            return Ok(vec![self.shader(shader, &about, path)?]);
        }
        write_preamble(&mut self.out, format_args!("{about}, in each of its variants."), false);
        let variants = Variants::new(entry.shaders.iter().map(|shader| shader.job.variant));
        let mut scopes = Vec::new();
        for (shader, child) in entry.shaders.iter().zip(&variants.modules) {
            let variant = variants::describe(shader.job.variant);
            self.out.gap();
            self.out.open(format_args!("pub mod {child} {{"));
            let about = format!("{about}, with {}", Code(&variant));
            let scope = self.shader(shader, &about, &format!("{path}::{child}"));
            scopes
                .push(scope.map_err(|error| error.with_note(format!("in the variant {variant}")))?);
            self.out.close("}");
        }
        variants.write(&mut self.out, &scopes, Lookup::Shader, self.shared);
        Ok(scopes)
    }

    fn shader(&mut self, shader: &Shader, about: &str, path: &str) -> Result<Scope, Diagnostic> {
        if self.out.len() + self.shared.size() > MAX_SIZE {
            return Err(too_large());
        }
        let sets = self.sets.get(shader.job.sets);
        let items = shader.items(&sets, self.shared)?;
        write_preamble(&mut self.out, format_args!("{about}."), true);
        items.scope.write(&mut self.out, self.shared);
        shader.write(&mut self.out, &items, self.recipe);
        self.listing += &format!("    {path}::SHADER,\n");

        let Items { scope, slots, push, .. } = items;
        self.members.entry(shader.job.index).or_default().push(WrittenShader {
            path: path.into(),
            slots,
            sets,
            push,
            constants: shader.reflection.spec_constants.clone(),
            has_wgsl: shader.job.translations.iter().any(|it| it.language == Emit::Wgsl),
            scope: scope.clone(),
        });
        Ok(scope)
    }
}
