//! The names in a unit that its settings can refer to. They are cached with its Rust, so that a warm
//! build finds the same idle settings as a cold one without parsing anything.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::state::{CompiledGroup, CompiledJob};
use crate::model::Language;
use crate::source::{Content, Includes};
use crate::support::lock;
use crate::support::text::is_word_character;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UnitNames {
    /// Its resources, their blocks and the patterns that apply to them, if it has `bindings`.
    pub resources: Vec<String>,
    /// Its structs, if it has `types`.
    pub structs: Vec<String>,
    /// The names in its `defines`, `variants`, `bindings` and `types` that no source can spell.
    pub unspelt: Vec<String>,
    /// Whether an `#if` hid an include, in which other defines might find more names.
    pub has_unread_includes: bool,
}

/// The words of each text that a build has met, since many shaders share a header.
#[derive(Default)]
pub(super) struct Spellings(Mutex<HashMap<blake3::Hash, Arc<Words>>>);

/// `None` for a text that pastes tokens, and so can spell anything.
type Words = Option<HashSet<String>>;

impl Spellings {
    /// One for each unit of the group.
    pub fn names_in(&self, group: &CompiledGroup) -> Vec<UnitNames> {
        let units = group.jobs.chunk_by(|a, b| std::ptr::eq(a.unit, b.unit));
        units.map(|jobs| self.of_unit(jobs)).collect()
    }

    fn of_unit(&self, jobs: &[CompiledJob]) -> UnitNames {
        let (job, rust) = (jobs[0].job, &jobs[0].unit.rust);
        let axes = job.variant.iter().map(|(axis, _)| axis);
        // Presets give the jobs of one file different defines.
        let defines = BTreeSet::from_iter(jobs.iter().flat_map(|it| &it.job.options.defines));
        let named = defines.iter().map(|it| it.0).chain(axes);
        let named = named.chain(rust.bindings.keys()).chain(rust.types.keys());
        let mut unspelt = Vec::from_iter(named.cloned());
        if unspelt.is_empty() {
            return UnitNames::default();
        }

        let variant_words = job.variant_words.iter().map(|(_, word)| word);
        let settings = defines.iter().map(|it| it.1).chain(&job.options.compiler_args);
        let settings = Vec::from_iter(settings.chain(variant_words).map(String::as_str)).join(" ");
        let sources = jobs.iter().flat_map(|job| job.reads.sources());
        let mut seen = HashSet::new();
        let sources = sources.filter(|source| seen.insert(source.content.hash));
        for words in sources.map(|it| self.words(&it.content)).chain([Arc::new(words(&settings))]) {
            // WESL tests a value with the flag `NAME_VALUE`.
            let is_flag = |name: &str, word: &String| {
                word.strip_prefix(name).is_some_and(|rest| rest.starts_with('_'))
            };
            let is_wgsl = job.options.language == Language::Wgsl;
            let spells = |words: &HashSet<String>, name: &String| {
                words.contains(name) || (is_wgsl && words.iter().any(|word| is_flag(name, word)))
            };
            unspelt.retain(|name| words.as_ref().as_ref().is_some_and(|it| !spells(it, name)));
        }

        let (mut resources, mut structs) = (BTreeSet::new(), BTreeSet::new());
        for reflection in jobs.iter().filter_map(|job| Some(&job.module()?.reflection)) {
            for resource in reflection.resources.iter().filter(|_| !rust.bindings.is_empty()) {
                resources.insert(&resource.name);
                resources.extend(rust.patterns_for(reflection, resource).map(|it| it.0));
                resources.extend(resource.block.map(|id| &reflection[id].name));
            }
            let declared = reflection.structs.iter().filter(|_| !rust.types.is_empty());
            structs.extend(declared.map(|item| &item.name));
        }
        let mut includes = jobs.iter().filter_map(|job| job.reads.includes.as_ref());
        UnitNames {
            resources: resources.into_iter().cloned().collect(),
            structs: structs.into_iter().cloned().collect(),
            has_unread_includes: !unspelt.is_empty() && includes.any(has_unread_includes),
            unspelt,
        }
    }

    fn words(&self, content: &Content) -> Arc<Words> {
        let known = lock(&self.0).get(&content.hash).cloned();
        known.unwrap_or_else(|| {
            let found = Arc::new(words(&content.text));
            lock(&self.0).insert(content.hash, Arc::clone(&found));
            found
        })
    }
}

/// Comments and skipped branches count: a name that is in none of these is certainly not used.
fn words(text: &str) -> Words {
    let text = text.replace("\\\n", "");
    let words = text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty());
    (!text.contains("##")).then(|| words.map(str::to_owned).collect())
}

fn has_unread_includes(includes: &Includes) -> bool {
    let read: HashSet<_> = includes.trace.iter().map(|(it, _)| (it.includer, &it.target)).collect();
    includes.sources.iter().enumerate().any(|(index, source)| {
        source.content.includes().iter().any(|it| !read.contains(&(index, &it.target)))
    })
}
