//! What the reloader takes from a program, and what it tells it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::{Diagnostic, Reflection, Translation};

/// Shaders of a program that have one recipe.
pub struct EmbeddedGroup {
    /// The folder of their package.
    pub root: Cow<'static, str>,
    /// It is empty if they were generated outside a package.
    pub recipe: Cow<'static, str>,
    /// There is at least one.
    pub shaders: Vec<Embedded>,
}

/// A shader as a program holds it.
pub struct Embedded {
    /// The number by which reports know it.
    pub index: usize,
    /// For messages.
    pub name: Cow<'static, str>,
    /// Its index among the group's jobs.
    pub job: usize,
    /// The name and stage of its entry point, since a `.spv` file may hold several.
    pub entry: (Cow<'static, str>, String),
    /// Its module.
    pub words: Cow<'static, [u32]>,
    /// The text of each of its translations, in the order of the build.
    pub translations: Vec<Cow<'static, str>>,
    /// Whether the program wants to hear of it even if its source gives just this code.
    pub wants_news: bool,
}

/// Shaders that a program asks for while it runs.
pub struct Request {
    /// They are linked as a pipeline, if there are several and each is one entry point.
    pub sources: Vec<RequestedSource>,
    /// They beat all others.
    pub defines: Vec<(String, String)>,
}

/// One shader of a request.
pub enum RequestedSource {
    /// One of the program's, with the settings of its build.
    Embedded(usize),
    /// A path below a shader folder, with the settings of the manifest.
    File(String),
}

/// What takes the place of a shader's code.
#[derive(Debug, PartialEq)]
pub struct Reloaded {
    /// Its module.
    pub words: Vec<u32>,
    /// Those of its own entry point.
    pub translations: Vec<Translation>,
    /// That of its own entry point, for a program that reflects at run time.
    pub reflection: Option<Reflection>,
    /// What only the program can judge. `None` if it takes any edit.
    pub needs: Option<ProgramNeeds>,
}

/// What an edit asks of the program's device and layouts.
#[derive(Debug, Default, PartialEq)]
pub struct ProgramNeeds {
    /// The minor version of the target, if that is Vulkan.
    pub vulkan: Option<u32>,
    /// The set and binding of each resource that it takes from another stage or a shared set,
    /// and whether it may write to that.
    pub borrowed: Vec<((u32, u32), bool)>,
    /// What it uses although the generated layouts hide that from its stage.
    pub hidden: Vec<HiddenUse>,
    /// Each of wgpu's back ends that could run the built shader and cannot run this, with the reason.
    pub refusals: Vec<(String, String)>,
}

/// A use that fits a layout in all but its stage flags.
#[derive(Debug, PartialEq)]
pub struct HiddenUse {
    /// Whether it is of push constants.
    pub is_push: bool,
    /// A set and a binding, or the offset and the size of a range.
    pub place: (u32, u32),
    /// What stands in the way.
    pub change: String,
    /// The declaration that would allow it.
    pub help: String,
}

/// Code that may be reloaded.
#[derive(Clone, PartialEq)]
pub struct Accepted {
    /// One for each shader.
    pub modules: Vec<Arc<Reloaded>>,
    /// What a build would warn of.
    pub warnings: Vec<Diagnostic>,
}

/// Why an edit is not reloaded.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// A build would fail with these.
    Errors(Vec<Diagnostic>),
    /// The running Rust does not fit it, in these ways, and these declarations would allow it.
    Changes(Vec<String>, Vec<String>),
}

pub(super) type Verdict = Result<Accepted, Problem>;

/// All that has happened since a program last asked.
#[derive(Default)]
pub struct Mail {
    /// By the indices of the group's shaders.
    pub groups: BTreeMap<Vec<usize>, GroupMail>,
    /// By the program's number for the request.
    pub requests: BTreeMap<u64, GroupMail>,
    /// The shader files that there are, if that has changed.
    pub files: Option<BTreeSet<String>>,
    /// About the watching itself.
    pub notices: Vec<String>,
}

/// What has become of shaders that reload together.
#[derive(Default)]
pub struct GroupMail {
    /// The latest edit that was accepted.
    pub last_good: Option<Accepted>,
    /// What has gone wrong since.
    pub problem: Option<Problem>,
}

/// Tells a program that there is something to take.
pub type Waker = Box<dyn Fn() + Send>;

impl Reloaded {
    /// Whether `shader` has this code already.
    pub(super) fn is_embedded(&self, shader: &Embedded) -> bool {
        let translations = self.translations.iter().map(|it| &*it.source);
        self.words == *shader.words && translations.eq(shader.translations.iter().map(|it| &**it))
    }
}

impl From<Verdict> for GroupMail {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Ok(accepted) => Self { last_good: Some(accepted), problem: None },
            Err(problem) => Self { last_good: None, problem: Some(problem) },
        }
    }
}

impl Mail {
    /// Whether there is nothing to tell.
    pub fn is_empty(&self) -> bool {
        let Self { groups, requests, files, notices } = self;
        groups.is_empty() && requests.is_empty() && files.is_none() && notices.is_empty()
    }

    pub(super) fn add(&mut self, later: Self) {
        fn add_to<K: Ord>(all: &mut BTreeMap<K, GroupMail>, later: BTreeMap<K, GroupMail>) {
            for (key, GroupMail { last_good, problem }) in later {
                let known = all.entry(key).or_default();
                *known = GroupMail { last_good: last_good.or(known.last_good.take()), problem };
            }
        }
        add_to(&mut self.groups, later.groups);
        add_to(&mut self.requests, later.requests);
        self.files = later.files.or(self.files.take());
        self.notices.extend(later.notices);
    }
}
