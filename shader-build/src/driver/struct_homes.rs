//! Finds the header that declares each of a shader's structs, under whose module it is then named too.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::state::CompiledJob;
use crate::codegen::{self, HeaderModules};
use crate::plan::{Unit, UnitKind};
use crate::source::{Content, Source, declared_structs};
use crate::support::lock;
use crate::support::text::find_word;

/// The structs of each header that a build has met, since many shaders share one.
#[derive(Default)]
pub(super) struct StructHomes(Mutex<HashMap<blake3::Hash, Arc<HashSet<String>>>>);

impl StructHomes {
    /// A struct that several of the job's sources declare, as under an `#if`, has no home.
    pub fn of(&self, job: &CompiledJob) -> HeaderModules {
        let own = usize::from(job.unit.kind == UnitKind::Shader);
        let (shader, headers) = job.reads.sources().split_at_checked(own).unwrap_or_default();
        let structs = job.module().map_or(&[][..], |it| &it.reflection.structs);
        let mut seen = HashSet::new();
        let headers = headers.iter().filter(|it| !structs.is_empty() && seen.insert(&it.path));
        let headers = Vec::from_iter(headers.map(|it| (it, self.declared_in(&it.content))));
        let home = |name: &String| {
            let mut declaring = headers.iter().filter(|(_, declared)| declared.contains(name));
            let (header, _) = declaring.next().filter(|_| declaring.next().is_none())?;
            let path = codegen::module_path(label(job.unit, header), None);
            (!shader.iter().any(|it| may_declare(&it.content.text, name)))
                .then(|| (name.clone(), path))
        };
        structs.iter().filter_map(|item| home(&item.name)).collect()
    }

    fn declared_in(&self, content: &Content) -> Arc<HashSet<String>> {
        let known = lock(&self.0).get(&content.hash).cloned();
        known.unwrap_or_else(|| {
            let found = Arc::new(HashSet::from_iter(declared_structs(&content.text)));
            lock(&self.0).insert(content.hash, Arc::clone(&found));
            found
        })
    }
}

/// Spares most shaders the lexer.
fn may_declare(text: &str, name: &str) -> bool {
    find_word(text, name).any(|at| text[at + name.len()..].trim_start().starts_with(['{', ':']))
}

/// A header's path below the shader folder, or else below the `include` folder that has it.
fn label<'s>(unit: &Unit, header: &'s Source) -> &'s str {
    let name = header.name.as_str();
    // The shader folder is searched last.
    let mut folders = unit.search.folders.iter().rev();
    let below = folders.find_map(|folder| name.strip_prefix(folder.as_str())?.strip_prefix('/'));
    let file = name.rsplit('/').next().filter(|_| Path::new(name).has_root());
    below.or(file).unwrap_or(name)
}
