//! Finds what a command is to work on: the paths that it was given, or packages.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cargo_metadata::{DependencyKind, MetadataCommand};
use shader_build::Diagnostic;
use shader_build::internal::{
    Cache, Effects, Package, Parallelism, Plan, Profile, Reach, Selection, Session,
};

use crate::arguments::{Flags, Packages, Shaders};
use crate::console::Console;
use crate::{Failure, macro_calls, wrong_call};

pub const MANIFEST: &str = "Cargo.toml";

/// The shaders of one package, or of all the paths.
#[derive(Clone)]
pub struct Work {
    /// The package's name, or empty for paths.
    pub name: String,
    /// What goes into one generated file.
    pub files: Vec<(Package, Selection)>,
    /// The package's calls of `include_shader!`.
    pub macro_calls: Vec<(Package, Selection)>,
    /// The widest table of settings whose every shader is in this work or those found with it.
    reach: Reach,
}

impl Work {
    /// The plan of its generated file, if it has one.
    pub fn plan(&self, session: &Session, profile: Profile) -> Option<Plan> {
        let mut plan = Plan::default();
        self.files.iter().for_each(|(package, selection)| {
            session.add_to_plan(&mut plan, package, selection, profile)
        });
        (!self.files.is_empty()).then_some(plan)
    }

    /// Where its files go: each of several works has a folder of its own below `out`.
    pub fn folder(&self, out: &Path, all: &[Self]) -> PathBuf {
        if all.len() > 1 { out.join(&self.name) } else { out.into() }
    }
}

/// A warning for each setting that had no effect in any of the `builds` of `works`.
pub fn idle_settings<'a>(
    works: &[Work],
    builds: impl IntoIterator<Item = &'a Effects>,
) -> Vec<Diagnostic> {
    Effects::warnings(builds, works.iter().map(|work| work.reach).min().unwrap_or(Reach::Command))
}

pub fn session(jobs: Option<NonZero<usize>>, console: &Arc<Console>) -> Session {
    let console = Arc::clone(console);
    Session::new("cargo-shader", Cache::from_env(), Parallelism::threads(jobs))
        .telling(move |event| console.toolchain_event(event))
        .sharing_compilers()
        .resolving_dependencies()
}

/// Where a search for packages has looked, as far as it got.
#[derive(Default)]
pub struct Searched {
    pub workspace: Option<PathBuf>,
    /// The manifest of every member, since any of them may bring in another.
    pub manifests: Vec<PathBuf>,
    /// The shader folders that would give a member work, if they existed.
    pub missing_folders: Vec<PathBuf>,
}

pub fn find(shaders: &Shaders) -> Result<Vec<Work>, Failure> {
    search(shaders, &mut Searched::default())
}

/// Like [`find`]. If Cargo fails, `searched` stays as it was.
pub fn search(shaders: &Shaders, searched: &mut Searched) -> Result<Vec<Work>, Failure> {
    if shaders.paths.is_empty() {
        return search_packages(&shaders.packages, Some(&shaders.flags), searched);
    }
    let files =
        shaders.paths.iter().map(|path| at_path(path, &shaders.flags)).collect::<Result<_, _>>()?;
    Ok(vec![Work { name: String::new(), files, macro_calls: Vec::new(), reach: Reach::Command }])
}

pub fn at_path(path: &Path, flags: &Flags) -> Result<(Package, Selection), Failure> {
    if !path.exists() {
        return Err(wrong_call(format!("there is no file or folder `{}`", path.display())));
    }
    let (mut package, name) = Package::around(path)?;
    flags.apply_to(&mut package)?;
    Ok((package, Selection::Path(name)))
}

pub fn in_packages(wanted: &Packages, flags: Option<&Flags>) -> Result<Vec<Work>, Failure> {
    search_packages(wanted, flags, &mut Searched::default())
}

pub fn search_packages(
    wanted: &Packages,
    flags: Option<&Flags>,
    searched: &mut Searched,
) -> Result<Vec<Work>, Failure> {
    let mut command = MetadataCommand::new();
    wanted.manifest_path.iter().for_each(|manifest| _ = command.manifest_path(manifest));
    let metadata = command.no_deps().exec().map_err(|error| {
        let cause = match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                stderr.trim().trim_start_matches("error: ").to_owned()
            }
            other => other.to_string(),
        };
        Failure::WrongCall(
            Diagnostic::error(cause)
                .with_help("run this in a Cargo package, or give it paths of shaders")
                .into(),
        )
    })?;
    let members = metadata.workspace_packages();
    *searched = Searched {
        workspace: Some(metadata.workspace_root.clone().into()),
        manifests: members.iter().map(|member| member.manifest_path.clone().into()).collect(),
        missing_folders: Vec::new(),
    };
    if let Some(unknown) =
        wanted.package.iter().find(|name| members.iter().all(|member| member.name != **name))
    {
        return Err(wrong_call(format!("the workspace has no package `{unknown}`")));
    }
    // Cargo's default is the package that we are in. At the root we want all, whatever the
    // workspace names as its `default-members`.
    let is_whole = wanted.workspace || starts_at(wanted, metadata.workspace_root.as_std_path());
    let defaults = metadata.workspace_default_packages();
    let is_wanted = |member: &&cargo_metadata::Package| match &wanted.package[..] {
        [] => is_whole || defaults.iter().any(|default| default.id == member.id),
        names => names.iter().any(|name| member.name == *name),
    };

    let reach = if members.iter().all(is_wanted) { Reach::Workspace } else { Reach::Package };

    let (mut all, mut warnings) = (Vec::new(), Vec::new());
    for member in members.iter().copied().filter(is_wanted) {
        let root = member.manifest_path.parent().unwrap_or(&member.manifest_path).as_std_path();
        let mut package = Package::open(root)?;
        let new = package.warnings().iter().filter(|warning| !warnings.contains(*warning));
        warnings.extend(new.cloned().collect::<Vec<_>>());
        if let Some(flags) = flags {
            flags.apply_to(&mut package)?;
        }
        let depends_on = |name: &str, is_for_script: bool| {
            member.dependencies.iter().any(|dependency| {
                dependency.name == name
                    && (dependency.kind == DependencyKind::Build) == is_for_script
            })
        };
        let uses_macro = depends_on("shader-macros", false);
        // The files of a package that only uses the macro may need the arguments of their calls.
        let folder = root.join(package.settings.dir());
        let uses_folder = depends_on("shader-build", true) || (!uses_macro && folder.is_dir());
        searched.missing_folders.extend((!uses_folder && !folder.is_dir()).then_some(folder));
        let calls = if uses_macro { macro_calls::in_package(root) } else { Vec::new() };
        let macro_calls = calls
            .iter()
            .map(|call| call.apply_to(package.clone()))
            .collect::<Result<Vec<_>, _>>()?;
        if uses_folder || !macro_calls.is_empty() {
            let files = uses_folder.then_some((package, Selection::All)).into_iter().collect();
            all.push(Work { name: member.name.to_string(), files, macro_calls, reach });
        }
    }
    if all.is_empty() {
        let error = Diagnostic::error("found no package with shaders")
            .with_help("put them in `shaders/`, or give their paths");
        // A misspelt table may be why no shaders were found.
        warnings.push(error);
        return Err(Failure::WrongCall(warnings));
    }
    Ok(all)
}

/// Whether the manifest that Cargo starts from is the one in `folder`.
fn starts_at(wanted: &Packages, folder: &Path) -> bool {
    let nearest = || {
        let here = std::env::current_dir().ok()?;
        here.ancestors().map(|folder| folder.join(MANIFEST)).find(|path| path.is_file())
    };
    let start = wanted.manifest_path.clone().or_else(nearest);
    start.and_then(|start| start.canonicalize().ok()) == folder.join(MANIFEST).canonicalize().ok()
}
