//! The inside of `cargo shader lsp`: keeps the diagnostics of some packages up with unsaved text.

mod buffers;
mod imports;
mod queries;

pub use buffers::Buffers;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::seen::Seen;
use super::watch::Warmer;
use crate::driver::{CompiledGroup, Session, SetHeaders, without_repeats};
use crate::model::{Diagnostic, Reflection};
use crate::plan::{Group, Package, Plan, Profile, Selection, UnitKind, no_stage};
use crate::source::Inputs;
use crate::store::{Key, KeyBuilder};
use crate::support::files;

/// All the shaders that an editor has touched on. It works in steps, so that a keystroke can come first.
pub struct Analysis {
    session: Session,
    /// The editor's text, which stands in for the files.
    pub buffers: Buffers,
    groups: Vec<Analysed>,
    /// Any later selection is one loose file.
    package_selections: usize,
    /// Those of the settings, and of files that could not be planned.
    planning: Vec<Diagnostic>,
    planning_inputs: Inputs,
    /// Indices into `groups`.
    due: BTreeSet<usize>,
    warmer: Warmer,
}

/// One group, as it was last compiled.
struct Analysed {
    group: Group,
    key: Key,
    /// Those of its units.
    paths: Vec<PathBuf>,
    seen: Seen,
    diagnostics: Vec<Diagnostic>,
    /// By its path, the name of each source, and the unit that reads it.
    sources: HashMap<PathBuf, (String, usize)>,
    /// The last good interface of each job, with its unit.
    interfaces: Vec<(usize, Reflection)>,
}

impl Analysis {
    /// It has no shaders yet.
    pub fn new(session: Session) -> Self {
        let (buffers, groups, planning, planning_inputs, due, warmer) = Default::default();
        Self {
            session,
            buffers,
            groups,
            package_selections: 0,
            planning,
            planning_inputs,
            due,
            warmer,
        }
    }

    /// Finds the shaders of `selections` afresh. Those that are planned as before keep their results.
    pub fn plan(&mut self, selections: &[(Package, Selection)]) {
        let mut plan = self.empty_plan();
        for (package, selection) in selections {
            self.session.add_to_plan(&mut plan, package, selection, Profile::Debug);
        }
        self.add_loose_files(&mut plan);
        self.package_selections = selections.len();
        let earlier = std::mem::take(&mut self.groups).into_iter().enumerate();
        let mut earlier: HashMap<_, _> =
            earlier.map(|(at, it)| (it.key, (self.due.contains(&at), it))).collect();
        self.due.clear();
        // A change to the shared sets concerns shaders whose own settings are as they were.
        let sets = Vec::from_iter(plan.groups.iter().filter(|it| declares_sets(it)));
        let sets = KeyBuilder::new("sets").add(&sets).key();
        for group in plan.groups {
            let folders = Vec::from_iter(group.units.iter().map(|unit| &unit.search.folders));
            let mut key = KeyBuilder::new("analysed");
            let key =
                key.add(&(group.root.to_string_lossy(), &group, folders)).add_hash(&sets).key();
            let (is_due, analysed) = match earlier.remove(&key) {
                Some((is_due, known)) => (is_due, Analysed { group, ..known }),
                None => {
                    let (seen, diagnostics, sources, interfaces) = Default::default();
                    let paths = group
                        .units
                        .iter()
                        .map(|it| files::tidy(&group.root.join(&it.name)))
                        .collect();
                    (true, Analysed { group, key, paths, seen, diagnostics, sources, interfaces })
                }
            };
            self.due.extend(is_due.then_some(self.groups.len()));
            self.groups.push(analysed);
        }
        (self.planning, self.planning_inputs) = (without_repeats(plan.diagnostics), plan.inputs);
    }

    /// Notes that the text at `path` may have changed, in its buffer or on the disk.
    pub fn touch(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) {
        let loader = self.buffers.loader();
        for path in paths {
            let has_changed = |it: &(usize, &Analysed)| {
                it.1.seen.has_changed_at(path.as_ref().as_os_str(), &loader)
            };
            self.due.extend(self.groups.iter().enumerate().filter(has_changed).map(|it| it.0));
        }
    }

    /// Compiles one group that is due, and first those of the file `edited`. Says whether there was one.
    pub fn step(&mut self, edited: &Path) -> bool {
        let is_its_own = |at: &&usize| self.groups[**at].paths.iter().any(|path| path == edited);
        let reads_it = |at: &&usize| self.groups[**at].sources.contains_key(edited);
        let due = || self.due.iter();
        let Some(&at) = due().find(is_its_own).or_else(|| due().find(reads_it)).or(due().next())
        else {
            return false;
        };
        self.due.remove(&at);
        let own = &self.groups[at].group;
        let is_its_header =
            |it: &&Group| it.selection == own.selection && declares_sets(it) && !declares_sets(own);
        let headers = self.groups.iter().map(|it| &it.group).filter(is_its_header);
        let plan = Plan {
            groups: [own].into_iter().chain(headers).cloned().collect(),
            ..self.empty_plan()
        };
        self.groups[at].take_in(&self.session, &self.session.compile(&plan, &|_, _, _| {}));
        self.warmer.note(&self.session, &plan);
        true
    }

    /// Does a short piece of work that makes later steps quick, and says whether there was any.
    pub fn warm_up(&mut self) -> bool {
        self.warmer.step(&self.session)
    }

    /// Those of planning and of every group. A fault in a header comes once for each group that has it.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.groups.iter().flat_map(|it| &it.diagnostics).chain(&self.planning)
    }

    /// Whether the shader at `path`, or one that has diagnostics in it, is yet to be compiled.
    pub fn is_behind_on(&self, path: &Path) -> bool {
        self.due.iter().map(|at| &self.groups[*at]).any(|it| {
            it.paths.iter().any(|own| own == path)
                || it.diagnostics.iter().any(|it| it.file() == Some(path))
        })
    }

    /// The errors in other files of the shaders that include `header`.
    pub fn errors_of_includers(&self, header: &Path) -> impl Iterator<Item = &Diagnostic> {
        let failing = self.groups.iter().filter(|it| !it.diagnostics.is_empty());
        let includers = failing.filter(move |it| {
            it.sources.contains_key(header) && it.paths.iter().all(|own| own != header)
        });
        let all = includers.flat_map(|it| &it.diagnostics);
        all.filter(move |it| it.is_error() && it.file() != Some(header))
    }

    /// Plans each open file that has no part in the packages of `plan`, such as one that is not saved yet.
    fn add_loose_files(&self, plan: &mut Plan) {
        let units =
            plan.groups.iter().flat_map(|it| it.units.iter().map(|unit| it.root.join(&unit.name)));
        let refused =
            plan.diagnostics.iter().flat_map(Diagnostic::failed_shaders).map(PathBuf::from);
        let planned = HashSet::<_>::from_iter(units.chain(refused).map(|it| files::tidy(&it)));
        let in_packages =
            || self.groups.iter().filter(|it| it.group.selection < self.package_selections);
        let is_header = |path: &PathBuf| {
            in_packages().any(|it| it.sources.contains_key(path) && !it.paths.contains(path))
        };
        let first = plan.diagnostics.len();
        for path in BTreeSet::from_iter(
            self.buffers.0.keys().filter(|it| !planned.contains(*it) && !is_header(it)),
        ) {
            let (Some(Ok((package, folder))), Some(file)) =
                (path.parent().map(Package::around), path.file_name())
            else {
                continue;
            };
            let name = Path::new(&folder).join(file).to_string_lossy().replace('\\', "/");
            self.session.add_to_plan(plan, &package, &Selection::Path(name), Profile::Debug);
        }
        // A file without a stage is a header.
        let own = plan.diagnostics.split_off(first).into_iter();
        plan.diagnostics.extend(own.filter(|it| it.message() != no_stage().message()));
    }

    /// All that the results depend on.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = self.planning_inputs.clone();
        self.groups.iter().for_each(|it| it.seen.add_to(&mut inputs));
        inputs
    }

    /// Vendored results are stale after the first keystroke, and that is no news while one types.
    fn empty_plan(&self) -> Plan {
        Plan { loader: self.buffers.loader(), ignores_vendored: true, ..Plan::default() }
    }
}

impl Analysed {
    /// `compiled` is its own group, and then the headers of shared sets.
    fn take_in(&mut self, session: &Session, compiled: &[CompiledGroup]) {
        let own = &compiled[0];
        let linking = own.link_and_translate(session, &SetHeaders::among(compiled), &|_| true);
        self.diagnostics = without_repeats(own.with_paths(linking.diagnostics));
        self.seen = Seen::by(compiled.iter().flat_map(|group| &group.jobs));
        let units = self.group.units.iter().enumerate();
        let units = Vec::from_iter(units.flat_map(|(at, unit)| unit.jobs.iter().map(move |_| at)));
        let sources = own.jobs.iter().zip(&units).flat_map(|(job, unit)| {
            job.reads.sources().iter().map(|it| (it.path.clone(), (it.name.clone(), *unit)))
        });
        self.sources = sources.collect();
        if let Some(linked) = linking.linked {
            self.interfaces =
                units.into_iter().zip(linked.modules.into_iter().map(|it| it.reflection)).collect();
        }
    }
}

fn declares_sets(group: &Group) -> bool {
    group.units.iter().any(|unit| unit.kind == UnitKind::Sets)
}
