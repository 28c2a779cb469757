//! Works out what a package's vendor folder should hold.

mod results;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::Session;
use super::link::Linking;
use super::messages::without_repeats;
use super::session::Progress;
use super::shared_sets::SetHeaders;
use super::state::CompiledGroup;
use crate::model::Diagnostic;
use crate::plan::{Package, Plan, Profile, Selection};
use crate::source::{INHERITED_COPY, decode, header_copy, is_outside};
use crate::store::vendored::results_file;
use crate::support::files;
use results::{FileState, WantedResults};

/// Marks the folder as ours, and keeps it in git and in the package when it holds nothing else.
const README: (&str, &str) = (
    "README.md",
    "Compiled shaders, so that this crate builds without a shader compiler.\n\
     Do not edit them or resolve a conflict here by hand: run `cargo shader vendor`.\n",
);

/// The difference between a vendor folder and what it should hold.
pub struct Vendoring {
    /// The vendor folder.
    pub folder: PathBuf,
    /// Empty if all is up to date.
    pub changes: Vec<Change>,
    /// Warnings from compiling.
    pub warnings: Vec<Diagnostic>,
}

/// One file to write or remove.
pub struct Change {
    /// Its path.
    pub path: PathBuf,
    /// What it should hold, or `None` if it should go.
    pub content: Option<String>,
    /// Why its result is stale.
    pub cause: Option<String>,
    /// A sentence for each stored result that builds use, but that its sources no longer give.
    pub corrected: Vec<String>,
    /// Its results are right as they are, and writing it only seals them for this release.
    pub is_optional: bool,
}

impl Change {
    fn new(path: PathBuf, content: Option<String>) -> Self {
        Self { path, content, cause: None, corrected: Vec::new(), is_optional: false }
    }
}

impl Vendoring {
    /// Compiles each of `wanted`: a package, perhaps with a macro's arguments, and its shaders.
    ///
    /// Sealed results of this revision that still match are kept, so that another compiler version
    /// changes no file, unless `afresh` is set.
    pub fn prepare(
        session: &Session,
        wanted: &[(Package, Selection)],
        afresh: bool,
        progress: Progress,
    ) -> Result<Self, Vec<Diagnostic>> {
        let Some((package, _)) = wanted.first() else {
            return Err(Diagnostic::error("the package has no shaders").into());
        };
        let folder = package.root.join(package.settings.vendor_dir());
        let existing = existing_files(&folder, package)?;
        let mut results: BTreeMap<String, WantedResults> = BTreeMap::new();
        let mut contents = BTreeMap::from([(README.0.to_owned(), README.1.to_owned())]);
        let inherited = package.manifests.inherited_copy.clone();
        contents.extend(inherited.map(|text| (INHERITED_COPY.to_owned(), text)));
        let mut warnings = Vec::new();
        for (package, selection) in wanted {
            let debug = package.settings.depends_on_profile().then_some(Profile::VendoredDebug);
            for profile in [Profile::Release].into_iter().chain(debug) {
                let mut plan =
                    Plan { vendoring: true, ignores_vendored: afresh, ..Plan::default() };
                session.add_to_plan(&mut plan, package, selection, profile);
                let groups = session.compile(&plan, progress);
                let headers = SetHeaders::among(&groups);
                let linkings = Vec::from_iter(groups.iter().map(|group| {
                    group.link_and_translate(session, &headers, &|job| group.jobs[job].unit.wanted)
                }));
                warnings.extend(check(session, &plan, &groups, &linkings)?);
                let jobs = groups.iter().zip(&linkings).flat_map(|(group, linking)| {
                    let translations = |at| linking.linked.as_ref()?.translations.get(at);
                    group.jobs.iter().zip((0..).map(translations))
                });
                for (job, translations) in jobs {
                    results.entry(results_file(&job.unit.name)).or_default().add(job, translations);
                    let headers = job.reads.sources().iter().skip(1);
                    for source in headers.filter(|source| is_outside(&source.name)) {
                        contents
                            .entry(header_copy(&source.name))
                            .or_insert_with(|| source.content.text.clone());
                    }
                }
            }
        }

        let is_wanted = |name: &String| contents.contains_key(name) || results.contains_key(name);
        let obsolete = existing.iter().filter(|name| !is_wanted(name));
        let mut changes = Vec::from_iter(obsolete.map(|name| Change::new(folder.join(name), None)));
        // Where case does not count, a renamed file is read under its old name, which is to go.
        let stored = |name: &str| {
            (existing.contains(name) || name == README.0).then(|| read_text(&folder.join(name)))?
        };
        for (name, content) in contents {
            if stored(&name).as_ref() != Some(&content) {
                changes.push(Change::new(folder.join(name), Some(content)));
            }
        }
        for (name, wanted) in results {
            let state = stored(&name).map_or(FileState::OutOfDate, |text| wanted.compare(&text));
            if state != FileState::Current {
                let change = Change::new(folder.join(name), Some(wanted.text()));
                changes.push(Change {
                    cause: wanted.stale,
                    corrected: wanted.corrected.into_iter().collect(),
                    is_optional: state == FileState::Verified,
                    ..change
                });
            }
        }
        Ok(Self { folder, changes, warnings: without_repeats(warnings) })
    }

    /// Makes the changes.
    pub fn apply(&self) -> Result<(), Diagnostic> {
        for Change { path, content, .. } in &self.changes {
            match content {
                Some(content) => files::write_if_changed(path, content.as_bytes())
                    .map_err(|error| Diagnostic::io("write", path, &error))?,
                None => {
                    files::remove_file(path)
                        .map_err(|error| Diagnostic::io("remove", path, &error))?;
                    let emptied =
                        path.ancestors().skip(1).take_while(|folder| *folder != self.folder);
                    emptied.for_each(|folder| _ = fs::remove_dir(folder));
                }
            }
        }
        Ok(())
    }
}

/// The warnings of a plan, or its errors if any shader or pipeline is broken.
fn check(
    session: &Session,
    plan: &Plan,
    groups: &[CompiledGroup],
    linkings: &[Linking],
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let mut diagnostics = [plan.diagnostics.clone(), session.library_failures(plan)].concat();
    for (group, linking) in groups.iter().zip(linkings) {
        let failed = group.jobs.iter().filter(|job| job.state.is_err());
        let doubt = failed.filter_map(|job| job.reads.record.as_ref()?.doubt()).next();
        let explain = |found: Diagnostic| match doubt.filter(|_| found.is_error()) {
            Some(doubt) => found.with_note(format!("a stored result is compiled again: {doubt}")),
            None => found,
        };
        diagnostics.extend(group.with_paths(linking.diagnostics.clone()).into_iter().map(explain));
        for unit in group.group.units.iter().filter(|unit| is_outside(&unit.name)) {
            let error = Diagnostic::error(format!(
                "`{}` is outside the package, which would be published without it",
                unit.name
            ));
            diagnostics.push(
                error.with_help("move it into the package, or include it from a shader there"),
            );
        }
    }
    if diagnostics.iter().any(Diagnostic::is_error) {
        Err(without_repeats(diagnostics))
    } else {
        Ok(diagnostics)
    }
}

/// The text as a build reads it, whatever encoding and line ends a checkout or an editor gave it.
fn read_text(path: &Path) -> Option<String> {
    decode(files::read(path).ok()?).ok()
}

/// The files in the vendor folder that we could have written. Any other folder is refused.
fn existing_files(folder: &Path, package: &Package) -> Result<BTreeSet<String>, Diagnostic> {
    let entries =
        walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.path().is_file());
    let mut names: BTreeSet<String> = entries
        .filter_map(|entry| files::with_slashes(entry.path().strip_prefix(folder).ok()?))
        .collect();
    names.retain(|name| !name.starts_with('.'));
    let is_marked =
        read_text(&folder.join(README.0)).is_some_and(|text| text.contains("cargo shader vendor"));
    if !(names.is_empty() || is_marked) || package.root.starts_with(files::tidy(folder)) {
        let error = Diagnostic::error(format!(
            "`{}` holds files that `cargo shader vendor` did not write",
            folder.display()
        ));
        return Err(error.with_help("empty it, or name another folder with `vendor-dir`"));
    }
    names.retain(|name| {
        name.ends_with(".json") || name.starts_with("_headers/") || name == INHERITED_COPY
    });
    Ok(names)
}
