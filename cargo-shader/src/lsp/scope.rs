//! Which packages and loose files the server works on: those of the files that have been opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shader_build::Diagnostic;
use shader_build::internal::editor::Analysis;
use shader_build::internal::watch::Hints;
use shader_build::internal::{Package, Selection};

use crate::Failure;
use crate::arguments::Packages;
use crate::work::{self, MANIFEST, Work};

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
        if let Some(manifest) = manifest.filter(|it| !self.works.contains_key(it)) {
            self.find(manifest);
        }
    }

    /// Reads the settings again if a manifest is among `hints`. That runs Cargo.
    pub fn refresh(&mut self, hints: &Hints) {
        if hints.iter().any(|path| path.ends_with(MANIFEST)) {
            Vec::from_iter(self.manifests()).into_iter().for_each(|manifest| self.find(manifest));
        }
    }

    pub fn manifests(&self) -> impl Iterator<Item = PathBuf> {
        self.works.keys().cloned()
    }

    /// The packages, and each open file that has no part in them.
    pub fn selections(&self, analysis: &Analysis) -> Vec<(Package, Selection)> {
        // A workspace's manifest finds its members too.
        let works = self.works.values().flatten();
        let works =
            BTreeMap::from_iter(works.filter_map(|it| {
                Some((&it.files.iter().chain(&it.macro_calls).next()?.0.root, it))
            }));
        let mut all = Vec::from_iter(
            works.values().flat_map(|it| it.files.iter().chain(&it.macro_calls)).cloned(),
        );
        let is_loose = |path: &&PathBuf| {
            works.keys().all(|root| !path.starts_with(root))
                && !self
                    .errors
                    .keys()
                    .any(|it| it.parent().is_some_and(|root| path.starts_with(root)))
                && !analysis.is_read_by_a_package(path)
        };
        let mut loose = Vec::from_iter(analysis.buffers.0.keys().filter(is_loose));
        loose.sort();
        let loose = loose.into_iter().filter_map(|path| Package::around(path).ok());
        all.extend(loose.map(|(package, name)| (package, Selection::Path(name))));
        all
    }

    fn find(&mut self, manifest: PathBuf) {
        let wanted = Packages {
            package: Vec::new(),
            workspace: false,
            manifest_path: Some(manifest.clone()),
        };
        self.errors.remove(&manifest);
        let works = self.works.entry(manifest.clone()).or_default();
        match work::in_packages(&wanted, None) {
            Ok(found) => *works = found,
            // It may only be that the package has no shaders, and then its files are loose ones.
            Err(Failure::WrongCall(_))
                if let Some(Ok(_)) = manifest.parent().map(Package::open) =>
            {
                works.clear()
            }
            Err(Failure::Errors(errors) | Failure::WrongCall(errors)) => {
                _ = self.errors.insert(manifest, errors)
            }
        }
    }
}
