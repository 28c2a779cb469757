//! Where an `#include` is looked for, and how names map to paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Inputs, Libraries};
use crate::support::files;
use crate::support::text::is_identifier;

/// The places that the settings name.
///
/// Absolute paths are not serialised, so that no cache key holds one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchPath {
    /// Include folders as the settings spell them, and then the shader folder.
    #[serde(serialize_with = "without_absolute")]
    pub folders: Vec<String>,
    /// The header folders of dependencies that Cargo told us about, by crate name.
    #[serde(skip)]
    pub libraries: BTreeMap<String, String>,
    /// The folder of vendored results, if the package has one.
    pub vendored: Option<String>,
    /// `vendor` is making the copies of outside headers, so they must not stand in for the originals.
    #[serde(skip)]
    pub vendoring: bool,
}

fn without_absolute<S: serde::Serializer>(folders: &[String], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(
        folders.iter().map(|folder| if Path::new(folder).has_root() { "/" } else { folder }),
    )
}

impl SearchPath {
    /// Whether serialising it leaves something out that a search needs.
    pub fn has_absolute_paths(&self) -> bool {
        !self.libraries.is_empty() || self.folders.iter().any(|folder| Path::new(folder).has_root())
    }
}

/// A search path in one package on this machine.
#[derive(Clone)]
pub(crate) struct Search<'a> {
    root: &'a Path,
    spec: &'a SearchPath,
    /// `None` outside a package.
    libraries: Option<&'a Libraries>,
    packaged: OnceLock<bool>,
}

impl<'a> Search<'a> {
    pub fn new(root: &'a Path, spec: &'a SearchPath, libraries: Option<&'a Libraries>) -> Self {
        Self { root, spec, libraries, packaged: OnceLock::new() }
    }

    /// The names that `target` could mean, in the order in which they are tried.
    pub fn candidates(&self, includer: &str, target: &str, angled: bool) -> Vec<String> {
        let target = target.replace('\\', "/");
        if Path::new(&target).has_root() {
            return vec![target];
        }
        if let Some((package, path)) = target.split_once("::").filter(|it| is_identifier(it.0)) {
            return self.module_candidates(package, path);
        }
        let beside = self.join(includer.rsplit_once('/').map_or("", |(folder, _)| folder), &target);
        let mut names: Vec<_> = (!angled).then(|| beside.clone()).into_iter().collect();
        names.extend((0..self.spec.folders.len()).map(|index| self.in_folder(index, &target)));
        if let Some((library, rest)) = target.split_once('/')
            && is_identifier(&library.replace('-', "_"))
        {
            names.push(self.join(&format!("<{}>", library.replace('-', "_")), rest));
        }
        names.push(beside);
        let mut seen = std::collections::BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    fn in_folder(&self, index: usize, target: &str) -> String {
        match &self.spec.folders[index] {
            folder if Path::new(folder).has_root() => {
                self.join(&format!("<include {index}>"), target)
            }
            folder => self.join(folder, target),
        }
    }

    /// WESL's own package is the last folder. Any other is in an include folder, or is a library.
    fn module_candidates(&self, package: &str, path: &str) -> Vec<String> {
        let Some((own, others)) = self.spec.folders.split_last() else { return Vec::new() };
        if package == "package" {
            return vec![self.join(own, path)];
        }
        let included =
            (0..others.len()).map(|index| self.in_folder(index, &format!("{package}/{path}")));
        included.chain([self.join(&format!("<{package}>"), path)]).collect()
    }

    /// A shader's name below the folder of WESL's own package.
    pub fn in_package<'n>(&self, name: &'n str) -> &'n str {
        let below = |own: &String| name.strip_prefix(own.as_str())?.strip_prefix('/');
        self.spec.folders.last().and_then(below).unwrap_or(name)
    }

    /// Joins two names. `..` cancels a part unless that is a base or a symlink.
    pub fn join(&self, folder: &str, relative: &str) -> String {
        // Two slashes start a network path on Windows.
        let mut name = folder[..folder.len() - folder.trim_start_matches('/').len()].to_owned();
        for part in
            folder.split('/').chain(relative.split('/')).filter(|part| !matches!(*part, "" | "."))
        {
            let last = name.rfind('/').map_or(0, |slash| slash + 1);
            let cancels = part == ".."
                && !matches!(&name[last..], "" | "..")
                && split_base(&name[last..]).is_none()
                && !self
                    .live_path(&name, &mut Inputs::default())
                    .is_some_and(|path| path.is_symlink());
            if cancels {
                name.truncate(last.saturating_sub(1));
            } else {
                if !name.is_empty() && !name.ends_with('/') {
                    name.push('/');
                }
                name.push_str(part);
            }
        }
        name
    }

    /// The file that `name` stands for, or `None` if it is in a library that we do not have.
    pub fn path(&self, name: &str, inputs: &mut Inputs) -> Option<PathBuf> {
        let Some(vendored) = self.spec.vendored.as_ref().filter(|_| is_outside(name)) else {
            return self.live_path(name, inputs);
        };
        let copy = self.root.join(vendored).join(header_copy(name));
        // A published crate must not change with whatever lies around it or was resolved for it.
        if *self.packaged.get_or_init(|| is_packaged(self.root)) && copy.is_file() {
            return Some(copy);
        }
        let live = self.live_path(name, inputs);
        // A copy stands in for a folder that is not there, never for a header that was moved or deleted.
        let folder = self.live_path(outermost_folder(name), inputs);
        if self.spec.vendoring || folder.is_some_and(|folder| folder.is_dir()) || !copy.is_file() {
            return live;
        }
        inputs.absent.extend(live);
        Some(copy)
    }

    fn live_path(&self, name: &str, inputs: &mut Inputs) -> Option<PathBuf> {
        let path = match split_base(name) {
            None => self.root.join(name),
            Some((base, rest)) => match base.strip_prefix("include ") {
                Some(index) => {
                    Path::new(self.spec.folders.get(index.parse::<usize>().ok()?)?).join(rest)
                }
                None => self.library(base, inputs)?.join(rest),
            },
        };
        Some(if name.contains("..") || cfg!(windows) { files::tidy(&path) } else { path })
    }

    fn library(&self, name: &str, inputs: &mut Inputs) -> Option<PathBuf> {
        // Manifests come first: Cargo keeps `links` metadata when a workspace is copied or moved.
        let local = self.libraries.and_then(|libraries| libraries.find(self.root, name, inputs));
        local.or_else(|| self.spec.libraries.get(name).map(PathBuf::from))
    }
}

/// Splits `<base>/rest`.
fn split_base(name: &str) -> Option<(&str, &str)> {
    let (base, rest) = name.strip_prefix('<')?.split_once('>')?;
    let is_base = is_identifier(base) || base.starts_with("include ");
    is_base.then_some((base, if rest.is_empty() { rest } else { rest.strip_prefix('/')? }))
}

/// Whether `cargo package` would leave the file out for where it lies.
pub(crate) fn is_outside(name: &str) -> bool {
    name.starts_with("../") || split_base(name).is_some() || Path::new(name).has_root()
}

/// Cargo writes this at the top of each manifest that it packages.
pub(super) fn is_packaged(root: &Path) -> bool {
    let manifest = std::fs::read(root.join("Cargo.toml")).unwrap_or_default();
    manifest.starts_with(b"# THIS FILE IS AUTOMATICALLY GENERATED BY CARGO")
}

/// The base of an outside name, or its first folder: `<noise>`, `../../common`.
fn outermost_folder(name: &str) -> &str {
    let folder = name.rsplit_once('/').map_or(name, |(folder, _)| folder);
    let below = folder.trim_start_matches("../");
    &folder[..folder.len() - below.len() + below.find('/').unwrap_or(below.len())]
}

/// Where the copy of a header from outside the package is kept, below the vendor folder.
pub(crate) fn header_copy(name: &str) -> String {
    format!("_headers/{}", portable_name(name))
}

/// A source's name as a relative path that every system and `cargo package` accept.
pub(crate) fn portable_name(name: &str) -> String {
    let part = |part: &str| match part {
        "" => "_root".to_owned(),
        ".." => "_up".to_owned(),
        // `cargo package` leaves out hidden files.
        _ => part.replace(['<', '>', ':'], "_").replacen(
            '.',
            if part.starts_with('.') { "_." } else { "." },
            1,
        ),
    };
    name.split('/').map(part).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_look_beside_the_file_first_and_angle_brackets_last() {
        let spec = SearchPath {
            folders: vec!["../common".into(), "/far".into()],
            ..SearchPath::default()
        };
        let search = Search::new(Path::new("/package"), &spec, None);
        let others = ["../common/my-lib/b.h", "<include 1>/my-lib/b.h", "<my_lib>/b.h"];
        let quoted = search.candidates("shaders/a.frag", "my-lib\\b.h", false);
        assert_eq!(
            (&*quoted[0], &quoted[1..]),
            ("shaders/my-lib/b.h", &others.map(String::from)[..])
        );
        assert_eq!(
            search.candidates("shaders/a.frag", "my-lib/b.h", true)[3],
            "shaders/my-lib/b.h"
        );
        assert_eq!(search.candidates("<lib>/a/b.h", "../../c.h", false)[0], "<lib>/../c.h");
        assert_eq!(search.candidates("a/b.frag", "./../../c.h", false)[0], "../c.h");
    }
}
