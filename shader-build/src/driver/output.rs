//! The last step of a build: joins its Rust, and writes that and its modules.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::messages::without_repeats;
use super::{Built, Origin, OutputModule, OutputTranslation, schedule};
use crate::codegen::{self, Lookalikes};
use crate::model::{Diagnostic, TRANSLATION_MARK};
use crate::support::files;

impl Built {
    /// The Rust for all that was built. `embed` gives an expression for a module's bytes.
    pub fn rust(&self, embed: &dyn Fn(&OutputModule) -> String) -> Result<String, Vec<Diagnostic>> {
        let modules: HashMap<&str, &OutputModule> =
            self.modules.iter().rev().map(|module| (module.id.as_str(), module)).collect();
        let distinct: Vec<_> = modules.iter().map(|(id, module)| (*id, &*module.bytes)).collect();
        let fragments: Vec<_> = self.fragments.iter().collect();
        let spirv = |id: &str| modules.get(id).map(|module| embed(module)).unwrap_or_default();
        codegen::assemble(
            &fragments,
            self.form,
            &self.crates,
            &spirv,
            &Lookalikes::among(&distinct),
        )
    }

    /// Writes each module to `folder`, under the name that `file_of` gives it, and then the Rust.
    ///
    /// What cannot be written is an error of this build, and its old file is removed.
    pub fn write(
        &mut self,
        folder: &Path,
        rust_file: &str,
        file_of: &dyn Fn(&OutputModule) -> String,
    ) {
        // Rust resolves the path from the file that holds the call, so the folder can be moved.
        let rust = self.rust(&|module| format!("::core::include_bytes!({:?})", file_of(module)));
        self.write_spirv(folder, file_of);
        let written = rust.and_then(|rust| Ok(replace(&folder.join(rust_file), rust.as_bytes())?));
        self.diagnostics.extend(written.err().unwrap_or_default());
    }

    /// Writes only the modules.
    pub fn write_spirv(&mut self, folder: &Path, file_of: &dyn Fn(&OutputModule) -> String) {
        let unwritten = self.write_modules(folder, file_of);
        if !unwritten.is_empty() {
            let errors = self.modules.iter().filter_map(|module| {
                Some((module.file.clone(), unwritten.get(&file_of(module))?.clone()))
            });
            let errors: HashMap<String, Diagnostic> = errors.collect();
            self.fail_jobs(&|file| errors.get(file).cloned());
        }
    }

    /// Writes the translations of each module to `folder`, and removes its older ones. It
    /// leaves alone any file that is no translation: a source may have such a name.
    pub fn write_translations(&mut self, folder: &Path) {
        let is_marked =
            |old: Vec<u8>| String::from_utf8_lossy(&old).trim_end().ends_with(TRANSLATION_MARK);
        let is_foreign = |path: &Path| files::read(path).is_ok_and(|old| !is_marked(old));
        for path in self.older_translations(folder) {
            if files::read(&path).is_ok_and(is_marked) {
                _ = files::remove_file(&path);
            }
        }
        let write = |OutputTranslation { file, source }: &OutputTranslation| {
            let path = folder.join(file);
            if is_foreign(&path) {
                let message =
                    format!("`{}` was not generated, so it is left as it is", path.display());
                return Err(Diagnostic::error(message)
                    .with_help("move it, or choose another `--out` folder"));
            }
            replace(&path, source.as_bytes())
        };
        let errors = self.modules.iter().filter_map(|module| {
            Some((module.file.clone(), module.translations.iter().try_for_each(write).err()?))
        });
        let errors: HashMap<String, Diagnostic> = errors.collect();
        if !errors.is_empty() {
            self.fail_jobs(&|file| errors.get(file).cloned());
        }
    }

    /// What is in `folder` under the name of a translation that this build does not write.
    fn older_translations(&self, folder: &Path) -> Vec<PathBuf> {
        // Listing each folder costs far less than trying five names for each shader.
        let mut listings: HashMap<String, HashSet<OsString>> = HashMap::new();
        let is_present = |file: &String| {
            let (parent, name) = file.rsplit_once('/').unwrap_or(("", file));
            let names = listings.entry(parent.into()).or_insert_with(|| {
                let entries = fs::read_dir(folder.join(parent)).into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name()).collect()
            });
            names.contains(OsStr::new(name))
        };
        self.unwritten_translations().filter(is_present).map(|file| folder.join(file)).collect()
    }

    /// Makes failures of the jobs for whose file `error_of` has an error.
    pub fn fail_jobs(&mut self, error_of: &dyn Fn(&str) -> Option<Diagnostic>) {
        let mut errors = Vec::new();
        for job in &mut self.jobs {
            let Some(mut error) = error_of(&job.file) else { continue };
            job.origin = Origin::Failed;
            #[cfg(feature = "watch")]
            job.state.add_error(error.clone());
            error.0.failed_shaders.push(job.path.to_string_lossy().into());
            errors.push(error);
        }
        self.modules.retain(|module| error_of(&module.file).is_none());
        self.diagnostics.extend(without_repeats(errors));
    }

    /// Gives the error of each file that was not written.
    fn write_modules(
        &self,
        folder: &Path,
        file_of: &dyn Fn(&OutputModule) -> String,
    ) -> HashMap<String, Diagnostic> {
        let mut modules: Vec<_> = self.modules.iter().map(|it| (file_of(it), it)).collect();
        modules.sort_by(|a, b| a.0.cmp(&b.0));
        let by_file: Vec<_> = modules.chunk_by(|a, b| a.0 == b.0).collect();
        let write = |index: usize| {
            let (file, module) = &by_file[index][0];
            let path = folder.join(file);
            let written = if by_file[index].iter().all(|(_, other)| other.id == module.id) {
                replace(&path, &module.bytes)
            } else {
                _ = files::remove_file(&path);
                Err(Diagnostic::io("write", &path, &"several shaders have that output")
                    .with_help("rename one of them, or build them into different folders"))
            };
            written.err().map(|error| (file.clone(), error))
        };
        schedule::map(by_file.len(), &self.parallelism, &write).into_iter().flatten().collect()
    }
}

/// If it fails, it leaves no old file to pass for the new one.
fn replace(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    files::write_if_changed(path, bytes).map_err(|error| {
        _ = files::remove_file(path);
        Diagnostic::io("write", path, &error)
    })
}
