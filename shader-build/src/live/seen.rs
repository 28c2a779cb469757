//! What a compile found at each path that it looked at.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::driver::CompiledJob;
use crate::source::{Inputs, Loader};

/// The keys are strings because hashing a `Path` parses it, which is slow unoptimised.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Seen(HashMap<OsString, PathState>);

#[derive(Clone, Copy, PartialEq)]
enum PathState {
    Nothing,
    Text(blake3::Hash),
    Binary(blake3::Hash),
    /// A file that is no source, like a manifest, or that could not be read.
    Other,
}

impl Seen {
    pub fn by<'a>(jobs: impl Iterator<Item = &'a CompiledJob<'a>>) -> Self {
        let (mut inputs, mut sources) = (Inputs::default(), HashMap::new());
        for job in jobs {
            job.reads.add_inputs_to(&mut inputs);
            sources.extend(job.reads.sources().iter().map(|it| (it.path.as_os_str(), &it.content)));
        }
        let mut seen = Self::default();
        seen.add(&inputs);
        for (path, found) in seen.0.iter_mut().filter(|it| *it.1 == PathState::Other) {
            match sources.get(path.as_os_str()) {
                Some(content) if content.binary.is_empty() => {
                    *found = PathState::Text(content.hash)
                }
                Some(content) => *found = PathState::Binary(content.hash),
                None => {}
            }
        }
        seen
    }

    /// Adds paths of which any hint counts as a change, unless their content is known.
    pub fn add(&mut self, inputs: &Inputs) {
        let files = inputs.files.iter().map(|path| (path, PathState::Other));
        for (path, found) in files.chain(inputs.absent.iter().map(|it| (it, PathState::Nothing))) {
            self.0.entry(path.into()).or_insert(found);
        }
    }

    /// The same paths, with their contents forgotten.
    pub fn in_doubt(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), PathState::Other)).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &OsString> {
        self.0.keys()
    }

    pub fn add_to(&self, inputs: &mut Inputs) {
        for (path, found) in &self.0 {
            let paths =
                if *found == PathState::Nothing { &mut inputs.absent } else { &mut inputs.files };
            paths.insert(path.into());
        }
    }

    pub fn has_paths_of(&self, other: &Self) -> bool {
        let is_alike = |(path, found): (&OsString, &PathState)| {
            other
                .0
                .get(path)
                .is_some_and(|it| (*it == PathState::Nothing) == (*found == PathState::Nothing))
        };
        self.0.len() == other.0.len() && self.0.iter().all(is_alike)
    }

    /// Whether `path` is one of its own, and no longer as it was.
    pub fn has_changed_at(&self, path: &OsStr, loader: &Loader) -> bool {
        let (hash, loaded) = match self.0.get(path) {
            None => return false,
            Some(PathState::Nothing) => {
                return Path::new(path).exists() || !matches!(loader.text(path.as_ref()), Ok(None));
            }
            Some(PathState::Other) => return true,
            Some(PathState::Text(hash)) => (hash, loader.text(path.as_ref())),
            Some(PathState::Binary(hash)) => (hash, loader.binary(path.as_ref())),
        };
        !matches!(loaded, Ok(Some(content)) if content.hash == *hash)
    }
}
