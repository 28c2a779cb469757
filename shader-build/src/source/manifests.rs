//! Reads a package's settings from its manifest and from its workspace's.
//!
//! The workspace is found by Cargo's rules and not by asking Cargo, which would take longer than a
//! whole warm build.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decode;
use super::search::is_packaged;
use crate::model::Diagnostic;
use crate::settings::manifest::{Manifest, PACKAGE, WORKSPACE};
use crate::settings::{Entry, Reach, Settings, TomlFile, inherited};
use crate::support::files;

const MANIFEST: &str = "Cargo.toml";
/// The copy of a package's inherited settings, in its vendor folder.
pub(crate) const INHERITED_COPY: &str = "_workspace.toml";

/// What reading the settings of a package gave besides them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manifests {
    /// Each file that was read, the package's own manifest first.
    pub files: Vec<(PathBuf, Arc<TomlFile>)>,
    pub warnings: Vec<Diagnostic>,
    /// The crates that the package's Rust can name.
    pub crates: Vec<String>,
    /// What [`INHERITED_COPY`] should hold, if the package inherits anything.
    pub inherited_copy: Option<String>,
}

impl Manifests {
    /// Reads the package in `root`, which is absolute.
    pub fn read(root: &Path) -> Result<(Settings, Self), Vec<Diagnostic>> {
        let (mut settings, mut read) = (Settings::default(), Self::default());
        let own = read.open(&root.join(MANIFEST))?;
        read.warnings = own.misplaced_settings(PACKAGE);
        read.crates = own.crate_names();
        if is_packaged(root) {
            read.inherit_from_copy(&mut settings, root, &own)?;
        } else if own.is_workspace() {
            let reach = if own.lists_members() { Reach::Workspace } else { Reach::Package };
            read.inherit(&mut settings, &own, root, root, reach);
        } else if let Some((folder, workspace)) = read.find_workspace(root, &own) {
            read.inherit(&mut settings, &workspace, &folder, root, Reach::Workspace);
        }
        settings.add_manifest(&own)?;
        Ok((settings, read))
    }

    /// Whether each file still holds what it did.
    pub fn are_current(&self) -> bool {
        self.files.iter().all(|(path, file)| read_text(path).is_ok_and(|text| text == file.text))
    }

    /// A warning if the vendor folder would give a published crate other settings than these.
    pub fn check_copy(&self, vendor_folder: &Path) -> Option<Diagnostic> {
        let path = vendor_folder.join(INHERITED_COPY);
        (read_text(&path).ok() != self.inherited_copy).then(|| {
            Diagnostic::warning("the vendored copy of the workspace's settings is out of date")
                .in_file(path.to_string_lossy())
                .with_help("run `cargo shader vendor` in the package")
        })
    }

    fn open(&mut self, path: &Path) -> Result<Manifest, Diagnostic> {
        let text = read_text(path)?;
        let parsed = Manifest::parse(path, text.clone());
        // One that does not parse is an input too, so that mending it is seen.
        let file = TomlFile::new(path.to_string_lossy().into(), text);
        self.files.push((path.to_owned(), Arc::new(file)));
        parsed
    }

    fn find_workspace(&mut self, root: &Path, own: &Manifest) -> Option<(PathBuf, Manifest)> {
        if let Some(named) = own.named_workspace() {
            let folder = files::tidy(&root.join(named));
            return self.open_possible_workspace(&folder).map(|manifest| (folder, manifest));
        }
        let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let root = files::tidy(root);
        let above = root.ancestors().skip(1).take_while(|it| Some(*it) != cargo_home.as_deref());
        above.filter(|folder| folder.join(MANIFEST).is_file()).find_map(|folder| {
            let manifest = self.open_possible_workspace(folder)?;
            if manifest.is_workspace() {
                return (!manifest.excludes(folder, &root)).then(|| (folder.to_owned(), manifest));
            }
            let named = files::tidy(&folder.join(manifest.named_workspace()?));
            let manifest = self.open_possible_workspace(&named)?;
            Some((named, manifest))
        })
    }

    fn open_possible_workspace(&mut self, folder: &Path) -> Option<Manifest> {
        let warn = |error: Diagnostic| {
            let note = "if it is this package's workspace, its settings are ignored";
            error.into_warning().with_note(note)
        };
        self.open(&folder.join(MANIFEST)).map_err(|error| self.warnings.push(warn(error))).ok()
    }

    fn inherit(
        &mut self,
        settings: &mut Settings,
        workspace: &Manifest,
        folder: &Path,
        root: &Path,
        reach: Reach,
    ) {
        let entries = inherited::rebased(workspace.settings(WORKSPACE), folder, &files::tidy(root));
        self.warnings.extend(workspace.misplaced_settings(WORKSPACE));
        self.warnings.extend(settings.inherit(&entries, workspace, reach));
        self.inherited_copy = (!entries.is_empty()).then(|| inherited::as_manifest(&entries));
    }

    /// A published crate has no workspace, and must not take to one that it is unpacked in.
    fn inherit_from_copy(
        &mut self,
        settings: &mut Settings,
        root: &Path,
        own: &Manifest,
    ) -> Result<(), Diagnostic> {
        let path = root.join(Settings::vendor_dir_of(own)).join(INHERITED_COPY);
        if path.is_file() {
            let copy = self.open(&path)?;
            self.inherit(settings, &copy, root, root, Reach::Workspace);
        } else if root.parent().is_some_and(|parent| parent.ends_with("package")) {
            self.warnings.extend(warn_of_lost_settings(root, own));
        }
        Ok(())
    }
}

/// `cargo package` tries its archive in `target/package`, which is the last chance to say so.
fn warn_of_lost_settings(root: &Path, own: &Manifest) -> Option<Diagnostic> {
    let open = |folder: &Path| Manifests::default().open(&folder.join(MANIFEST)).ok();
    let workspace = root.ancestors().skip(1).filter_map(open).find(Manifest::is_workspace)?;
    let lost = workspace.settings(WORKSPACE).iter().filter(|it| !is_set(it, own.settings(PACKAGE)));
    let keys = Vec::from_iter(lost.map(|entry| format!("`{}`", entry.key)));
    (!keys.is_empty()).then(|| {
        let message =
            format!("the packaged crate is built without its workspace's {}", keys.join(" and "));
        Diagnostic::warning(message).in_file(&workspace.file.name).with_help(
            "run `cargo shader vendor`, which stores them in the package, or repeat them under \
             [package.metadata.shaders]",
        )
    })
}

/// Whether `own` sets all that `inherited` does. Tables are merged by key, and lists may add up.
fn is_set(inherited: &Entry, own: &[Entry]) -> bool {
    let length = |entry: &Entry| entry.list(|_| Ok(())).map_or(0, |items| items.len());
    own.iter().filter(|it| it.key == inherited.key).any(|own| {
        match (inherited.table(), own.table()) {
            (Ok(inherited), Ok(own)) => inherited.iter().all(|entry| is_set(entry, own)),
            _ => length(own) >= length(inherited),
        }
    })
}

fn read_text(path: &Path) -> Result<String, Diagnostic> {
    let bytes = files::read(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    decode(bytes).map_err(|error| error.in_file(path.to_string_lossy()))
}
