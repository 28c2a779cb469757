//! Keeps a server to the shaders of its own packages, whatever a connected program sends.
//!
//! A recipe is taken for its defines and options, so that the result is what the program's build would
//! make. All that names a file or a program must be as the server's own settings have it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::driver::Session;
use crate::model::DebugInfo;
use crate::plan::{Job, Package, Profile, Selection, Unit};
use crate::support::lock;
use crate::support::text::is_identifier;

/// The server's own units, by their package's folder and their name.
pub(super) struct Guard(HashMap<(PathBuf, String), Vec<Unit>>, UnknownFiles);

/// The files that a program has and the server could not plan, as while one is half typed.
pub type UnknownFiles = Arc<Mutex<Vec<PathBuf>>>;

impl Guard {
    pub fn new(
        session: &Session,
        selections: &[(Package, Selection)],
        profile: Profile,
        unknown: UnknownFiles,
    ) -> Self {
        let mut units = HashMap::<_, Vec<_>>::new();
        for (package, selection) in selections {
            for group in session.plan(package, selection, profile).groups {
                for unit in group.units {
                    units.entry((group.root.clone(), unit.name.clone())).or_default().push(unit);
                }
            }
        }
        Self(units, unknown)
    }

    /// Gives `unit` the server's folders and limits, or says why it is not served.
    pub fn admit(&self, root: &Path, unit: &mut Unit) -> Result<(), String> {
        let namesakes = self.0.get(&(root.to_owned(), unit.name.clone()));
        lock(&self.1).extend(namesakes.is_none().then(|| root.join(&unit.name)));
        let mut cause = "the server's package has no such shader, or cannot tell its stage yet";
        for own in namesakes
            .into_iter()
            .flatten()
            .filter(|own| own.inline == unit.inline && own.kind == unit.kind)
        {
            if let Some(found) = difference(own, unit) {
                cause = found;
                continue;
            }
            unit.search = own.search.clone();
            for job in &mut unit.jobs {
                job.time_limit_seconds = own.jobs[0].time_limit_seconds;
            }
            return Ok(());
        }
        Err(format!(
            "`{}` and the other stages of its pipelines will not reload: {cause}",
            unit.label
        ))
    }
}

fn difference(own: &Unit, unit: &Unit) -> Option<&'static str> {
    let (ours, theirs) = (&own.search.folders, &unit.search.folders);
    let is_same =
        |(a, b): (&String, &String)| a == b || (Path::new(a).has_root() && Path::new(b).has_root());
    if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(is_same) {
        return Some(
            "it was built with other include folders: rebuild, or give the server the same with `-I`",
        );
    }
    let has_its_compiler = |job: &Job| {
        let (ours, theirs) = (&own.jobs[0].options, &job.options);
        (ours.compiler, ours.language, &ours.compiler_args)
            == (theirs.compiler, theirs.language, &theirs.compiler_args)
    };
    if unit.jobs.is_empty() || !unit.jobs.iter().all(has_its_compiler) {
        return Some("it was built with another compiler or other arguments than the server has");
    }
    // Debug information holds the sources.
    let has_sources =
        |it: &Unit| it.jobs.iter().any(|job| job.options.debug_info != DebugInfo::None);
    if has_sources(unit) && !has_sources(own) {
        return Some("it was built with `debug-info`, which the server does not have");
    }
    let is_harmless = |job: &Job| {
        let is_own =
            |name, value| own.jobs.iter().any(|it| it.options.defines.get(name) == Some(value));
        let is_own_variant = own.jobs.iter().any(|it| it.variant == job.variant);
        job.options.defines.iter().all(|(name, value)| is_own(name, value) || is_plain(name, value))
            && (is_own_variant
                || job.variant.iter().all(|(axis, it)| is_plain(axis, &it.to_string())))
            && job.variant_words.iter().all(|(axis, word)| is_plain(axis, word))
            && (is_identifier(job.entry_name()) || own.jobs.iter().any(|it| it.entry == job.entry))
    };
    (!unit.jobs.iter().all(is_harmless))
        .then_some("it was built with a define that could name a file, and the server lacks that")
}

/// Whether a define can neither hold a directive nor be the path of an `#include`.
pub(super) fn is_plain(name: &str, value: &str) -> bool {
    let has_brackets = value.split_once('<').is_some_and(|(_, rest)| rest.contains('>'));
    is_identifier(name)
        && !has_brackets
        && !value.contains(|it: char| it.is_control() || "\"#\\".contains(it))
}
