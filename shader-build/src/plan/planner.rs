//! Finds the files that a selection stands for.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::{
    Coverage, Inspector, Package, Plan, PlannedSet, Profile, Selection, Unit, discover, pipelines,
};
use crate::model::Diagnostic;
use crate::settings::Reach;
use crate::source::{Content, Inputs, Search, SearchPath, decode};
use crate::support::files;

impl Plan {
    /// Adds the selected shaders of a package. Errors are kept for the build to report.
    pub(crate) fn add(
        &mut self,
        package: &Package,
        selection: &Selection,
        profile: Profile,
        inspector: &dyn Inspector,
    ) {
        self.inputs.files.extend(package.manifests.files.iter().map(|(path, _)| path.clone()));
        self.diagnostics.extend_from_slice(package.warnings());
        let vendor_dir = package.settings.vendor_dir();
        let is_vendored = package.has_manifest && package.root.join(vendor_dir).is_dir();
        if is_vendored && !self.vendoring {
            self.diagnostics.extend(package.manifests.check_copy(&package.root.join(vendor_dir)));
        }
        let first_group = self.groups.len();
        let mut planner = Planner {
            dir: String::new(),
            vendored: (is_vendored || self.vendoring).then(|| vendor_dir.to_owned()),
            plan: self,
            package,
            profile,
            inspector,
            units: Vec::new(),
            refused: BTreeSet::new(),
            optional: BTreeSet::new(),
            selected: BTreeSet::new(),
            used_rules: vec![false; package.settings.rules.len()],
            used_excludes: RefCell::default(),
        };
        planner.dir = planner.tidy(package.settings.dir());
        planner.select(selection);

        let Planner { used_rules, used_excludes, .. } = planner;
        let units = self.groups[first_group..].iter().flat_map(|group| &group.units);
        let units = units.filter(|_| !used_rules.is_empty());
        let rules_of = units.map(|it| (it.label.clone(), package.settings.rules_for(&it.label)));
        self.crates.extend_from_slice(&package.manifests.crates);
        self.coverage.push(Coverage {
            root: package.root.clone(),
            tables: package.settings.written.clone(),
            groups: first_group..self.groups.len(),
            rules_of: rules_of.collect(),
            used_rules,
            has_reported_rules: matches!(selection, Selection::All),
            used_excludes: used_excludes.into_inner(),
        });
    }
}

pub(super) struct Planner<'a> {
    pub plan: &'a mut Plan,
    pub package: &'a Package,
    pub profile: Profile,
    pub inspector: &'a dyn Inspector,
    /// The shader folder's name.
    pub dir: String,
    pub vendored: Option<String>,
    pub units: Vec<Unit>,
    /// Labels of files that have had an error.
    pub refused: BTreeSet<String>,
    /// Labels of files that only pipelines with defines of their own list, and that may need those.
    pub optional: BTreeSet<&'a str>,
    /// Those of `optional` that the selection names, with or without a unit.
    pub selected: BTreeSet<String>,
    /// For each rule, whether it has matched a file.
    pub used_rules: Vec<bool>,
    used_excludes: RefCell<BTreeSet<String>>,
}

/// A file that may be a shader.
pub(super) struct Candidate {
    pub name: String,
    pub label: String,
    pub output: String,
    pub inline: Option<Arc<Content>>,
    /// It was asked for by name, so it is an error if it is no shader.
    pub explicit: bool,
    pub wanted: bool,
    pub purpose: Purpose,
}

/// What a file is compiled for.
pub(super) enum Purpose {
    /// A module of its own: a shader's, or one of constants.
    Itself,
    /// The constants that it declares.
    Constants,
    /// The pipeline of this name, with these defines.
    Pipeline(String, BTreeMap<String, String>),
    /// The shared sets that it declares.
    Sets(Vec<PlannedSet>),
}

impl Planner<'_> {
    fn select(&mut self, selection: &Selection) {
        let package = self.package;
        if matches!(selection, Selection::All | Selection::Path(_)) {
            self.optional = pipelines::optional_files(package);
        }
        match selection {
            Selection::All => self.add_folder(&self.dir.clone()),
            Selection::Path(name) if package.root.join(name).is_dir() => self.add_folder(name),
            Selection::Path(name) | Selection::File { name, .. } => {
                let mut file = self.candidate(self.tidy(name));
                if matches!(selection, Selection::Path(_)) {
                    file.output = file_name(&file.name).to_owned();
                }
                self.add_file(file);
            }
            Selection::Inline(text) => match decode(text.clone().into_bytes()) {
                Ok(text) => {
                    let content = Content::from_text(text);
                    let name = format!("inline-{}", &content.hash.to_hex()[..12]);
                    self.add_file(Candidate {
                        inline: Some(Arc::new(content)),
                        ..self.candidate(name)
                    });
                }
                Err(error) => self.plan.diagnostics.push(error),
            },
        }

        let (mut listed, mut with_defines): (Vec<_>, Vec<_>) =
            (package.settings.package.pipelines.iter().flatten())
                .partition(|(_, it)| it.defines.is_empty());
        match selection {
            Selection::All => {}
            Selection::File { linked: false, .. } | Selection::Inline(_) => listed.clear(),
            Selection::File { .. } | Selection::Path(_) => {
                let labels: Vec<&str> = self.units.iter().map(|unit| unit.label.as_str()).collect();
                for label in pipelines::mates(package, &labels) {
                    self.add_file(Candidate {
                        wanted: false,
                        ..self.candidate(self.below_dir(label))
                    });
                }
                let planned: BTreeSet<&str> = self.units.iter().map(|it| &*it.label).collect();
                let is_planned =
                    |stage: &String| stage.split(':').next().is_some_and(|it| planned.contains(it));
                listed.retain(|(_, pipeline)| pipeline.stages.iter().any(is_planned));
            }
        }
        self.add_copies(&mut with_defines, selection);
        listed.extend(with_defines);
        self.add_headers(matches!(selection, Selection::All));
        if matches!(selection, Selection::All) {
            self.warn_of_unused_rules();
        }
        // The order decides automatic bindings, so it must not depend on which file was asked for.
        self.units.sort_by(|a, b| a.label.cmp(&b.label));
        let units = std::mem::take(&mut self.units);
        self.plan.groups.extend(pipelines::group(
            package,
            units,
            &listed,
            self.plan.coverage.len(),
            &self.refused,
            &mut self.plan.diagnostics,
        ));
    }

    fn add_folder(&mut self, folder: &str) {
        let path = self.package.root.join(folder);
        if !path.is_dir() {
            if self.package.settings.export().is_none()
                || self.package.settings.package.dir.is_some()
            {
                let error =
                    Diagnostic::error(format!("there is no shader folder `{}`", path.display()));
                self.plan.diagnostics.push(error.with_help(
                    "create it, or name another with `dir` under [package.metadata.shaders]",
                ));
            }
            // Windows cannot watch for it without rerunning every build, and a library needs none.
            if cfg!(unix) || self.package.settings.export().is_none() {
                self.plan.inputs.absent.insert(path);
            }
            return;
        }
        let name_of = |below: &str| {
            if folder.is_empty() { below.to_owned() } else { format!("{folder}/{below}") }
        };
        let vendor_dir = self.package.settings.vendor_dir();
        let (mut inputs, mut diagnostics) = (Inputs::default(), Vec::new());
        let enter = |below: &str| {
            name_of(below) != vendor_dir && !self.is_excluded(&self.label_of(&name_of(below)))
        };
        for below in discover::files_below(&path, &enter, &mut inputs, &mut diagnostics) {
            let file = self.candidate(name_of(&below));
            if !self.is_excluded(&file.label) {
                self.add_file(Candidate { output: below, explicit: false, ..file });
            }
        }
        self.plan.diagnostics.extend(diagnostics);
        self.plan.inputs.extend(&inputs);
    }

    pub(super) fn add_file(&mut self, file: Candidate) {
        let (label, name, output) = (file.label.clone(), file.name.clone(), file.output.clone());
        let is_optional =
            matches!(file.purpose, Purpose::Itself) && self.optional.contains(&*label);
        let unit = self.unit(file);
        if is_optional {
            self.selected.insert(label);
            let unit = unit.ok().flatten().filter(|unit| self.compiles(unit));
            return self.units.extend(unit);
        }
        match unit {
            Ok(unit) => self.units.extend(unit),
            Err(mut error) => {
                let path = self.package.root.join(name).to_string_lossy().into_owned();
                error.0.file.get_or_insert_with(|| path.clone());
                error.0.failed_shaders.push(path);
                self.plan.diagnostics.push(error);
                self.plan.refused_outputs.push(output);
                self.refused.insert(label);
            }
        }
    }

    fn warn_of_unused_rules(&mut self) {
        // A workspace's rule may be meant for another member.
        let own =
            self.package.settings.written.iter().filter(|it| it.place.reach != Reach::Workspace);
        for index in own.filter_map(|table| table.rule).filter(|index| !self.used_rules[*index]) {
            let rule = &self.package.settings.rules[index];
            let patterns: Vec<_> = rule.patterns.iter().map(|pattern| pattern.as_str()).collect();
            let warning = Diagnostic::warning(format!(
                "the rule for `{}` matches no file",
                patterns.join("`, `")
            ));
            self.plan.diagnostics.push(
                warning.with_note(format!(
                    "a rule's paths start at the shader folder, `{}`",
                    self.dir
                )),
            );
        }
    }

    pub(super) fn candidate(&self, name: String) -> Candidate {
        let (label, purpose) = (self.label_of(&name), Purpose::Itself);
        Candidate {
            name,
            output: label.clone(),
            label,
            inline: None,
            explicit: true,
            wanted: true,
            purpose,
        }
    }

    /// A label ends up in the program, so it never holds a folder of this machine.
    fn label_of(&self, name: &str) -> String {
        let below_dir = name
            .strip_prefix(&self.dir)
            .and_then(|rest| rest.strip_prefix('/'))
            .filter(|_| !self.dir.is_empty());
        below_dir
            .unwrap_or_else(|| if Path::new(name).has_root() { file_name(name) } else { name })
            .to_owned()
    }

    pub(super) fn below_dir(&self, label: &str) -> String {
        self.tidy(&if self.dir.is_empty() {
            label.to_owned()
        } else {
            format!("{}/{label}", self.dir)
        })
    }

    fn is_excluded(&self, label: &str) -> bool {
        let matching = self.package.settings.excludes_for(label);
        self.used_excludes.borrow_mut().extend(matching.iter().map(|it| (*it).to_owned()));
        !matching.is_empty()
    }

    /// One spelling for a path: relative if it is in the package, and without `.` or needless `..`.
    pub(super) fn tidy(&self, path: &str) -> String {
        let inside =
            Path::new(path).strip_prefix(&self.package.root).ok().and_then(files::with_slashes);
        match inside {
            None if Path::new(path).has_root() => path.to_owned(),
            _ => Search::new(&self.package.root, &SearchPath::default(), None)
                .join("", inside.as_deref().unwrap_or(path)),
        }
    }
}

pub(super) fn file_name(name: &str) -> &str {
    name.rfind('/').map_or(name, |slash| &name[slash + 1..])
}
