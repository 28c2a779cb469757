//! Finds the header folders that other crates export.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use super::Inputs;
use crate::settings::Settings;
use crate::{files, lock};

/// The `links` metadata key under which a build script tells its dependents of its libraries.
const LINKS_KEY: &str = "shader_libraries";

/// The libraries among each package's workspace and path dependencies, found on first use.
#[derive(Default)]
pub(crate) struct Libraries {
    packages: Mutex<HashMap<PathBuf, Found>>,
    /// Whether Cargo may be asked for registry and git dependencies too. It may then download and
    /// write the lock file, which only the command can allow.
    pub resolves: bool,
}

#[derive(Default)]
struct Found {
    folders: BTreeMap<String, PathBuf>,
    /// What was read, since an editor keeps one macro process alive across edits.
    manifests: BTreeMap<PathBuf, Option<String>>,
    resolved: Option<BTreeMap<String, PathBuf>>,
}

impl Libraries {
    /// The header folder of the crate `name`, as the package at `root` sees it.
    pub fn find(&self, root: &Path, name: &str, inputs: &mut Inputs) -> Option<PathBuf> {
        self.all(root, inputs).remove(name).or_else(|| {
            let mut packages = lock(&self.packages);
            let found = packages.get_mut(root).filter(|_| self.resolves)?;
            found
                .resolved
                .get_or_insert_with(|| resolved_libraries(root).unwrap_or_default())
                .get(name)
                .cloned()
        })
    }

    pub fn all(&self, root: &Path, inputs: &mut Inputs) -> BTreeMap<String, PathBuf> {
        let mut packages = lock(&self.packages);
        let found = packages.entry(root.to_owned()).or_default();
        let changed =
            |(path, text): (&PathBuf, &Option<String>)| fs::read_to_string(path).ok() != *text;
        if found.manifests.is_empty() || found.manifests.iter().any(changed) {
            *found = Found::discover(root);
        }
        inputs.files.extend(
            found.manifests.iter().filter(|(_, text)| text.is_some()).map(|(path, _)| path.clone()),
        );
        found.folders.clone()
    }

    /// What the build scripts of direct dependencies announced, their own dependencies included.
    pub fn from_links() -> BTreeMap<String, String> {
        let suffix = format!("_{}", LINKS_KEY.to_uppercase());
        let announced: BTreeMap<String, String> = (env::vars_os())
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .filter(|(name, _)| name.starts_with("DEP_") && name.ends_with(&suffix))
            .collect();
        announced
            .values()
            .filter_map(|value| serde_json::from_str::<BTreeMap<_, _>>(value).ok())
            .flatten()
            .collect()
    }

    /// The counterpart of `from_links`: what follows `cargo::metadata=`.
    pub fn to_links(libraries: &BTreeMap<String, String>) -> String {
        format!("{LINKS_KEY}={}", serde_json::json!(libraries))
    }
}

impl Found {
    fn discover(root: &Path) -> Self {
        let mut found = Self::default();
        let mut packages: HashMap<PathBuf, cargo_metadata::Package> = HashMap::new();
        // Breadth first, so that a direct dependency wins a name.
        let mut queue = std::collections::VecDeque::from([(root.to_owned(), None::<String>)]);
        let mut visited = BTreeSet::new();
        while let Some((folder, name)) = queue.pop_front() {
            let manifest = folder.join("Cargo.toml");
            let settings = Settings::from_manifest(&manifest, &found.read(&manifest)).ok();
            let real = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            if !packages.contains_key(&real)
                && let Some(metadata) = workspace_of(&manifest)
            {
                found.read(&metadata.workspace_root.as_std_path().join("Cargo.toml"));
                packages.extend(metadata.packages.into_iter().filter_map(|package| {
                    Some((package.manifest_path.parent()?.canonicalize().ok()?, package))
                }));
            }
            let package = packages.get(&real);
            if let Some(export) = settings.and_then(|settings| settings.export) {
                for name in name
                    .iter()
                    .map(String::as_str)
                    .chain(package.map(|package| package.name.as_str()))
                {
                    found
                        .folders
                        .entry(name.replace('-', "_"))
                        .or_insert_with(|| files::tidy(&folder.join(&export)));
                }
            }
            if visited.insert(real) {
                queue.extend(package.iter().flat_map(|package| &package.dependencies).filter_map(
                    |dependency| {
                        let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
                        Some((dependency.path.clone()?.into(), Some(name.clone())))
                    },
                ));
            }
        }
        found
    }

    fn read(&mut self, manifest: &Path) -> String {
        let text = self
            .manifests
            .entry(manifest.to_owned())
            .or_insert_with(|| fs::read_to_string(manifest).ok());
        text.clone().unwrap_or_default()
    }
}

/// With `--no-deps` Cargo takes no lock, resolves nothing and writes nothing.
fn workspace_of(manifest: &Path) -> Option<cargo_metadata::Metadata> {
    let mut request = cargo_metadata::MetadataCommand::new();
    let mut command: Command = request
        .manifest_path(manifest)
        .no_deps()
        .other_options(["--offline".into()])
        .cargo_command();
    let output = shader_worker::hide_console(&mut command).output().ok()?;
    cargo_metadata::MetadataCommand::parse(str::from_utf8(&output.stdout).ok()?).ok()
}

/// The libraries among all the dependencies of a package, the nearest winning a name.
fn resolved_libraries(root: &Path) -> Option<BTreeMap<String, PathBuf>> {
    let metadata = cargo_metadata::MetadataCommand::new()
        .manifest_path(root.join("Cargo.toml"))
        .exec()
        .ok()?;
    let graph = metadata.resolve.as_ref()?;
    let mut reached = vec![graph.root.as_ref()?];
    let mut libraries = BTreeMap::new();
    let mut next = 0;
    while let Some(id) = reached.get(next).copied() {
        let package = &metadata[id];
        if let Some(export) = package.metadata["shaders"]["export"].as_str() {
            let folder = package.manifest_path.parent()?.as_std_path().join(export);
            libraries.entry(package.name.replace('-', "_")).or_insert(folder);
        }
        for dependency in &graph[id].dependencies {
            if !reached.contains(&dependency) {
                reached.push(dependency);
            }
        }
        next += 1;
    }
    Some(libraries)
}
