//! Which packages the server works on: those of the files that have been opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shader_build::Diagnostic;
use shader_build::internal::watch::Hints;
use shader_build::internal::{Package, Selection};

use crate::Failure;
use crate::arguments::Packages;
use crate::work::{self, MANIFEST, Searched, Work};

#[derive(Default)]
pub struct Scope {
    /// By the manifest that they were found from, as they were last found.
    works: BTreeMap<PathBuf, Vec<Work>>,
    /// By that manifest too, why its packages cannot be read now.
    pub errors: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

impl Scope {
    pub fn add_package_of(&mut self, file: &Path) {
        let manifest = file.ancestors().skip(1).map(|it| it.join(MANIFEST)).find(|it| it.is_file());
        if let Some(manifest) = manifest.filter(|it| self.works.get(it).is_none_or(Vec::is_empty)) {
            self.find(manifest);
        }
    }

    /// Reads the settings again if a manifest is among `hints`. That runs Cargo.
    pub fn refresh(&mut self, hints: &Hints) {
        if hints.iter().any(|path| path.ends_with(MANIFEST)) {
            Vec::from_iter(self.works.keys().cloned())
                .into_iter()
                .for_each(|manifest| self.find(manifest));
        }
    }

    /// Its own, and those that may be their workspaces'.
    pub fn manifests(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.works.keys().flat_map(|manifest| manifest.ancestors().skip(1));
        folders.map(|folder| folder.join(MANIFEST)).filter(|path| path.is_file())
    }

    pub fn selections(&self) -> Vec<(Package, Selection)> {
        // A workspace's manifest finds its members too.
        let works = BTreeMap::from_iter(self.works.values().flatten().filter_map(|work| {
            Some((&work.files.iter().chain(&work.macro_calls).next()?.0.root, work))
        }));
        works.values().flat_map(|it| it.files.iter().chain(&it.macro_calls)).cloned().collect()
    }

    fn find(&mut self, manifest: PathBuf) {
        let manifest_path = Some(manifest.clone());
        let wanted = Packages { package: Vec::new(), workspace: false, manifest_path };
        self.errors.remove(&manifest);
        let (works, mut searched) =
            (self.works.entry(manifest.clone()).or_default(), Searched::default());
        match work::search_packages(&wanted, None, &mut searched) {
            Ok(found) => *works = found,
            // Cargo has read it, and it has no shaders.
            Err(Failure::WrongCall(_)) if searched.workspace.is_some() => works.clear(),
            Err(Failure::WrongCall(of_cargo)) => {
                let own = manifest.parent().and_then(|root| Package::open(root).err());
                let of_cargo = of_cargo.iter().map(|it| Diagnostic::error(it.message())).collect();
                self.errors.insert(manifest, own.unwrap_or(of_cargo));
            }
            Err(Failure::Errors(errors)) => _ = self.errors.insert(manifest, errors),
        }
    }
}
