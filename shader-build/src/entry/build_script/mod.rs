//! The front end for `build.rs`.

mod builder;
mod directives;
mod error;
mod terminal;
mod tracking;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::codegen::Form;
use crate::driver::{Built, Effects, Parallelism, Session};
use crate::model::Diagnostic;
use crate::plan::{Package, Plan, Profile, Selection};
use crate::settings::{Reach, inherited};
use crate::source::Libraries;
use crate::store::Cache;
use crate::support::files;

pub use builder::{Builder, Overrides, SettingValue};
pub use error::Error;

const VERBOSE: &str = "SHADER_VERBOSE";

impl Builder {
    /// Builds the shaders. If any is broken, prints all errors and ends the build script.
    pub fn build(&self) {
        if let Err(error) = self.try_build() {
            eprintln!("{error}");
            // A panic would bury the errors under a backtrace.
            std::process::exit(1);
        }
    }

    /// Builds the shaders.
    ///
    /// # Errors
    /// The errors of every broken shader and setting. No generated file is left behind.
    pub fn try_build(&self) -> Result<(), Error> {
        run(self).map_err(|diagnostics| Error { diagnostics })
    }
}

fn run(builder: &Builder) -> Result<(), Vec<Diagnostic>> {
    let out_dir = cargo_folder("OUT_DIR")?;
    if builder.file_name().is_empty() || builder.file_name().contains(['/', '\\']) {
        return Err(Diagnostic::error(format!(
            "the output {:?} is not a plain file name",
            builder.file_name()
        ))
        .into());
    }
    // A script that handles the error and goes on must not be left with the last build's shaders.
    build_into(builder, &out_dir)
        .inspect_err(|_| _ = files::remove_file(&out_dir.join(builder.file_name())))
}

fn build_into(builder: &Builder, out_dir: &Path) -> Result<(), Vec<Diagnostic>> {
    // The jobserver's descriptors are best claimed before any file is opened.
    let session = Session::new("shader-build", Cache::from_env(), Parallelism::under_cargo())
        .telling(terminal::show);
    let mut package = Package::open(&cargo_folder("CARGO_MANIFEST_DIR")?)?;
    let manifest_dir = package.settings.dir().to_owned();
    builder.apply_to(&mut package.settings)?;
    package.libraries = Libraries::from_links();

    let is_debug = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    let plan = session.plan(
        &package,
        &Selection::All,
        if is_debug { Profile::Debug } else { Profile::Release },
    );
    let mut built = session.build(&plan, Form::File, &|_, _, _| {});
    if !built.failed() {
        write(&mut built, out_dir, builder.file_name());
    }

    // Macro calls and other builders may use what this build has no use for.
    let has_macros =
        package.manifests.files.first().is_some_and(|(_, it)| it.text.contains("shader-macros"));
    if !has_macros && package.settings.dir() == manifest_dir && !builder.has_own_output() {
        built.diagnostics.extend(Effects::warnings([&built.effects], Reach::Package));
    }
    built.diagnostics.extend(needless_feature(&plan));
    // Cargo would go on watching the old manifest after a workspace is copied with its target folder.
    let by_way_of_root = |path| package.root.join(inherited::relative(path, &package.root));
    built.inputs.files.extend(package.manifests.files.iter().map(|(path, _)| by_way_of_root(path)));

    if env::var_os("CARGO_MANIFEST_LINKS").is_some() {
        announce_libraries(&session, &package, &mut built);
    }
    built.inputs.variables.insert(VERBOSE.into());
    if env::var_os(VERBOSE).is_some_and(|value| !value.is_empty() && value != "0") {
        built.jobs.iter().for_each(|job| directives::warn(&job.to_string()));
    }
    let (root, cache) = (&package.root, session.cache.folder());
    let tracker = tracking::Tracker { root, out_dir, rust_file: builder.file_name(), cache };
    directives::rerun_if_changed(root, &tracker.watched(&built.inputs), &built.inputs.variables);
    if built.failed() {
        return Err(built.diagnostics);
    }
    built
        .diagnostics
        .iter()
        .for_each(|warning| directives::warn(warning.to_string().trim_start_matches("warning: ")));
    Ok(())
}

/// Warns if the settings ask for the shared glslang, and the project has built its own all the same.
fn needless_feature(plan: &Plan) -> Option<Diagnostic> {
    let mut jobs =
        plan.groups.iter().flat_map(|it| &it.units).flat_map(|unit| &unit.jobs).peekable();
    let all_share = jobs.peek().is_some() && jobs.all(|job| job.is_shared);
    (cfg!(any(feature = "glsl", feature = "hlsl", feature = "spirv-cross")) && all_share).then(|| {
        Diagnostic::warning("`compiler = \"shared\"` saves nothing, since a feature builds glslang in this project")
            .with_note("`cargo tree -e features -i glslang-sys` shows which")
            .with_help("write `default-features = false`, and leave out `glsl`, `hlsl`, `optimize` and `spirv-cross`")
    })
}

/// Modules are named by their content, so that equal ones are written once.
fn write(built: &mut Built, out_dir: &Path, rust_file: &str) {
    let folder = format!("{rust_file}.spirv");
    built.write(out_dir, rust_file, &|module| format!("{folder}/{}.spv", module.id));
    let current: HashSet<&str> = built.modules.iter().map(|module| module.id.as_str()).collect();
    for entry in fs::read_dir(out_dir.join(folder)).into_iter().flatten().flatten() {
        if !entry
            .file_name()
            .to_str()
            .and_then(|name| name.strip_suffix(".spv"))
            .is_some_and(|id| current.contains(id))
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Tells dependents of our headers, and of the libraries that those may include in turn.
fn announce_libraries(session: &Session, package: &Package, built: &mut Built) {
    let mut libraries = package.libraries.clone();
    let local = session.libraries.all(&package.root, &mut built.inputs).into_iter();
    let own = env::var("CARGO_PKG_NAME").ok().zip(package.settings.export());
    let own = own.map(|(name, folder)| (name.replace('-', "_"), package.root.join(folder)));
    libraries.extend(
        local.chain(own).filter_map(|(name, folder)| Some((name, files::with_slashes(&folder)?))),
    );
    let mut failures = session.libraries.failures(&package.root);
    failures.retain(|failure| !built.diagnostics.contains(failure));
    built.diagnostics.extend(failures);
    directives::metadata(&Libraries::to_links(&libraries));
}

fn cargo_folder(variable: &str) -> Result<PathBuf, Diagnostic> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| {
        Diagnostic::error(format!("{variable} is not set"))
            .with_help("call this from a build script, or use `cargo shader build`")
    })
}
