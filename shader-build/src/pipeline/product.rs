//! What one group adds to a build: its linked modules and its Rust.

use super::run::LinkedGroup;
use super::{Recipe, Run, entries};
use crate::cache::{Key, KeyBuilder};
use crate::codegen::{self, Form, Fragment};
use crate::{Diagnostic, constants};

/// Empty but for its diagnostics if the group failed.
#[derive(Default)]
pub(super) struct Product {
    pub fragment: Fragment,
    /// One for each job of the group.
    pub modules: Vec<Shipped>,
    /// They name sources by their names.
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) struct Shipped {
    /// From the hash of `bytes`.
    pub id: String,
    /// Little-endian.
    pub bytes: Vec<u8>,
}

pub(super) fn cached(run: &Run, group: usize, form: Form) -> Option<Product> {
    if !run.is_wanted(group) {
        return Some(Product::default());
    }
    entries::load(&run.session.cache, &key(run, group, form)?)
}

/// Links a group that has been compiled, and generates its Rust.
pub(super) fn make(run: &Run, group: usize, form: Form) -> Product {
    let (linked, mut diagnostics) = run.link(group);
    let Some(linked) = linked else { return Product { diagnostics, ..Product::default() } };
    let modules: Vec<_> = linked.members.iter().map(|member| Shipped::new(&member.words)).collect();
    match generate(run, group, &linked, &modules, form) {
        Ok(fragment) => {
            let product = Product { fragment, modules, diagnostics };
            if let Some(key) = key(run, group, form) {
                entries::store(&run.session.cache, &key, &product);
            }
            product
        }
        Err(errors) => {
            diagnostics.extend(errors.into_iter().map(|error| run.locate(group, error)));
            Product { diagnostics, ..Product::default() }
        }
    }
}

fn key(run: &Run, index: usize, form: Form) -> Option<Key> {
    let group = &run.plan.groups[index];
    let mut key = KeyBuilder::new("group");
    key.add(&(form as u8, group.has_manifest, &group.units, &group.pipelines));
    for task in run.tasks(index) {
        key.add(&task.key?);
    }
    for header in run.constants_of(index) {
        key.add(&(header.unit, header.key?));
    }
    Some(key.key())
}

fn generate(
    run: &Run,
    index: usize,
    linked: &LinkedGroup,
    modules: &[Shipped],
    form: Form,
) -> Result<Fragment, Vec<Diagnostic>> {
    let group = &run.plan.groups[index];
    if let ([unit], [member]) = (&group.units[..], &linked.members[..])
        && unit.is_constants
    {
        let reflected =
            run.tasks(index)[0].compiled().map_or(&member.words, |compiled| &compiled.reflected);
        return Ok(codegen::generate_constants(
            &unit.label,
            &unit.module,
            &constants::read(reflected)?,
            &unit.rust,
        ));
    }
    let mut jobs =
        linked.members.iter().zip(modules).enumerate().map(|(index, (member, module))| {
            codegen::Job {
                index,
                entry: member.entry.as_deref(),
                variant: &member.variant,
                reflection: &member.reflection,
                spirv: &module.id,
            }
        });
    let mut units = Vec::new();
    for unit in &group.units {
        let jobs = jobs.by_ref().take(unit.jobs.len()).collect();
        if unit.wanted {
            units.push(codegen::Unit {
                file: &unit.label,
                module: &unit.module,
                options: &unit.rust,
                jobs,
            });
        }
    }
    let is_whole = form == Form::File && units.len() == group.units.len();
    let pipelines = if is_whole { linked.pipelines.clone() } else { Vec::new() };
    codegen::generate(&codegen::Group {
        units,
        pipelines,
        recipe: &Recipe::text(run, index, linked),
        form,
    })
}

impl Shipped {
    fn new(words: &[u32]) -> Self {
        let bytes = crate::files::little_endian(words);
        Self { id: blake3::hash(&bytes).to_hex()[..16].to_owned(), bytes }
    }
}
