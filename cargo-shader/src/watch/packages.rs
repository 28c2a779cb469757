//! Keeps up with which packages there are, and which of them have shaders.

use std::path::PathBuf;

use shader_build::Diagnostic;
use shader_build::internal::watch::{Hints, member_inputs};
use shader_build::internal::{Inputs, Package};

use crate::Failure;
use crate::arguments::Shaders;
use crate::work::{self, MANIFEST, Searched, Work};

/// What there is to build.
pub struct WatchedPackages {
    /// As they were last found.
    pub works: Vec<Work>,
    /// Why they cannot be found now, as with a broken manifest.
    pub errors: Vec<Diagnostic>,
    /// A change to any of these may change the works.
    pub inputs: Inputs,
    searched: Searched,
}

impl WatchedPackages {
    pub fn find(shaders: &Shaders) -> Result<Self, Failure> {
        let mut searched = Searched::default();
        let works = work::search(shaders, &mut searched)?;
        let mut found = Self { works, errors: Vec::new(), inputs: Inputs::default(), searched };
        found.inputs = found.search_inputs();
        Ok(found)
    }

    /// Searches again if `hints` give cause, since that runs Cargo. Says whether it did.
    pub fn update(&mut self, shaders: &Shaders, hints: &Hints) -> bool {
        let Inputs { absent, shallow_folders, .. } = &self.inputs;
        let is_cause = |path: &PathBuf| {
            path.ends_with(MANIFEST) || absent.contains(path) || shallow_folders.contains(path)
        };
        if self.errors.is_empty() && !hints.iter().any(is_cause) {
            return false;
        }
        match work::search(shaders, &mut self.searched) {
            Ok(works) => (self.works, self.errors) = (works, Vec::new()),
            Err(Failure::Errors(errors) | Failure::WrongCall(errors)) => self.errors = errors,
        }
        self.inputs = self.search_inputs();
        true
    }

    pub fn all(&self) -> impl Iterator<Item = &Package> {
        let all = self.works.iter().flat_map(|work| work.files.iter().chain(&work.macro_calls));
        all.map(|(package, _)| package)
    }

    fn search_inputs(&self) -> Inputs {
        let mut inputs = self.searched.workspace.as_deref().map(member_inputs).unwrap_or_default();
        inputs.files.extend(self.searched.manifests.iter().cloned());
        inputs.absent.extend(self.searched.missing_folders.iter().cloned());
        // Cargo refuses a new member until it has some Rust.
        if !self.errors.is_empty() {
            inputs.folders.extend(inputs.files.iter().map(|path| path.with_file_name("src")));
        }
        for package in self.all() {
            // A workspace's manifest may hold settings for a package that is given by a path.
            let manifests = package.root.ancestors().map(|folder| folder.join(MANIFEST));
            inputs.files.extend(manifests.filter(|path| path.is_file()));
        }
        inputs
    }
}
