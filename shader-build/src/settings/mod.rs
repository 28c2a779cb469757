//! `[package.metadata.shaders]`, the workspace's table below it, and what code and flags lay over it.

mod declare;
mod hints;
pub(crate) mod inherited;
mod layer;
mod layouts;
pub(crate) mod manifest;
mod pattern;
mod readers;
mod table;
mod value;
mod written;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::model::Diagnostic;
use manifest::{Manifest, PACKAGE};
use pattern::{Glob, GlobIndex};
use table::PackageKeys;
use value::{Checked, Invalid};
use written::TablePlace;

pub(crate) use layer::Layer;
pub(crate) use layouts::ListedPipeline;
pub(crate) use readers::Role;
pub(crate) use table::{CompileOptions, RustOptions};
pub use value::{Entry, Value};
pub use written::Reach;
pub(crate) use written::{TomlFile, WrittenTable};

/// All the settings of one package.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) package: PackageKeys,
    /// The workspace's table, the manifest's own, and then each one laid over it.
    pub(crate) defaults: Vec<Layer>,
    pub(crate) rules: Vec<Rule>,
    /// A macro's arguments or the command's flags, which beat the rules.
    pub(crate) overrides: Option<Layer>,
    /// All those tables again, as they were written.
    pub(crate) written: Vec<Arc<WrittenTable>>,
    /// Made when a file is first looked up, and dropped when settings are added.
    rule_index: OnceLock<GlobIndex>,
    exclude_index: OnceLock<GlobIndex>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub patterns: Vec<Glob>,
    pub layer: Layer,
}

impl Settings {
    /// Reads the package's own settings in a manifest's text.
    pub fn from_manifest(path: &Path, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let mut settings = Self::default();
        settings.add_manifest(&Manifest::parse(path, text.to_owned())?)?;
        Ok(settings)
    }

    pub(crate) fn add_manifest(&mut self, manifest: &Manifest) -> Result<(), Vec<Diagnostic>> {
        self.add_from_file(manifest.settings(PACKAGE), &manifest.file, Reach::Package)
    }

    /// Adds the settings of a workspace. Its mistakes are warnings, because the first release did not
    /// read that table, and so built whatever it held.
    pub(crate) fn inherit(
        &mut self,
        entries: &[Entry],
        workspace: &Manifest,
        reach: Reach,
    ) -> Vec<Diagnostic> {
        let (refused, entries): (Vec<_>, Vec<_>) =
            entries.iter().cloned().partition(|it| inherited::NOT_INHERITED.contains(&&*it.key));
        let refuse = |entry: &Entry| {
            let error = Diagnostic::error(format!("`{}` cannot be set for a workspace", entry.key));
            let help = "set it in each package that needs it";
            workspace.file.locate(entry.invalid(error.with_help(help)))
        };
        let mut errors =
            self.add_from_file(&entries, &workspace.file, reach).err().unwrap_or_default();
        errors.extend(refused.iter().map(refuse));
        errors.into_iter().map(|it| it.into_warning().with_note("the setting is ignored")).collect()
    }

    /// Adds a TOML text that is one table of settings.
    pub(crate) fn add_toml(&mut self, name: &str, text: &str) -> Result<(), Vec<Diagnostic>> {
        let file = Arc::new(TomlFile::new(name.to_owned(), text.to_owned()));
        self.add_from_file(&file.parse()?, &file, Reach::Build)
    }

    fn add_from_file(
        &mut self,
        entries: &[Entry],
        file: &Arc<TomlFile>,
        reach: Reach,
    ) -> Result<(), Vec<Diagnostic>> {
        self.add_entries(entries, TablePlace { reach, file: Some(Arc::clone(file)) })
            .map_err(|errors| errors.into_iter().map(|error| file.locate(error)).collect())
    }

    /// Adds a table of settings as the manifest would hold it.
    pub fn add(&mut self, entries: &[Entry]) -> Result<(), Vec<Diagnostic>> {
        self.add_entries(entries, TablePlace { reach: Reach::Build, file: None })
            .map_err(without_places)
    }

    /// Sets what beats every rule.
    pub fn override_with(
        &mut self,
        entries: &[Entry],
        reach: Reach,
    ) -> Result<(), Vec<Diagnostic>> {
        self.note_table(&TablePlace { reach, file: None }, None, entries.to_vec());
        for_each(entries, |entry| self.overrides.get_or_insert_default().set(entry, &[]))
            .map_err(without_places)
    }

    fn note_table(&mut self, place: &TablePlace, rule: Option<usize>, entries: Vec<Entry>) {
        self.written.push(Arc::new(WrittenTable { place: place.clone(), rule, entries }));
    }

    fn add_entries(&mut self, entries: &[Entry], place: TablePlace) -> Result<(), Vec<Invalid>> {
        (self.rule_index, self.exclude_index) = Default::default();
        let mut layer = Layer::default();
        let mut own_keys: Vec<_> =
            PackageKeys::KEYS.iter().map(|row| row.0).chain(["rules"]).collect();
        own_keys.sort();
        let mut accepted = Vec::new();
        let result = for_each(entries, |entry| {
            match entry.key.as_str() {
                "rules" => return self.add_rules(entry, &place),
                key if own_keys.contains(&key) => self.package.set(entry)?,
                _ => layer.set(entry, &own_keys)?,
            }
            accepted.push(entry.clone());
            Ok(())
        });
        self.defaults.push(layer);
        self.note_table(&place, None, accepted);
        result
    }

    fn add_rules(&mut self, entry: &Entry, place: &TablePlace) -> Checked<()> {
        for (rule, entries) in entry.list(|item| Ok((rule(item)?, item.table()?.to_vec())))? {
            self.note_table(place, Some(self.rules.len()), entries);
            self.rules.push(rule);
        }
        Ok(())
    }

    /// The vendor folder of a manifest, which is needed before its other settings are read.
    pub(crate) fn vendor_dir_of(manifest: &Manifest) -> String {
        let mut settings = Self::default();
        for entry in manifest.settings(PACKAGE).iter().filter(|it| it.key == "vendor-dir") {
            // Reading the whole table reports a mistake in it.
            _ = settings.package.set(entry);
        }
        settings.vendor_dir().to_owned()
    }

    /// The folder that is searched for shaders, relative to the package.
    pub fn dir(&self) -> &str {
        self.package.dir.as_deref().unwrap_or("shaders").trim_end_matches('/')
    }

    /// The folder of headers that the package offers to its dependents.
    pub fn export(&self) -> Option<&str> {
        self.package.export.as_deref()
    }

    /// The folder of vendored results, relative to the package.
    pub fn vendor_dir(&self) -> &str {
        self.package.vendor_dir.as_deref().unwrap_or("vendored-shaders").trim_end_matches('/')
    }

    /// Whether anything is set for one profile alone.
    pub fn depends_on_profile(&self) -> bool {
        let mut layers = self
            .defaults
            .iter()
            .chain(self.rules.iter().map(|rule| &rule.layer))
            .chain(&self.overrides);
        layers.any(|layer| !layer.debug.is_empty() || !layer.release.is_empty())
    }

    /// The indices of the rules that match the file that `label` names.
    pub(crate) fn rules_for(&self, label: &str) -> Vec<usize> {
        let numbered = (self.rules.iter().enumerate())
            .flat_map(|(index, rule)| rule.patterns.iter().map(move |pattern| (index, pattern)));
        self.rule_index.get_or_init(|| GlobIndex::new(numbered)).matching(label)
    }

    /// The patterns of `exclude` that match the file or folder that `label` names.
    pub(crate) fn excludes_for(&self, label: &str) -> Vec<&str> {
        let patterns = self.package.exclude.as_deref().unwrap_or_default();
        let index = self.exclude_index.get_or_init(|| GlobIndex::new(patterns.iter().enumerate()));
        index.matching(label).into_iter().map(|at| patterns[at].as_str()).collect()
    }

    /// What holds for a file that `rules` match.
    pub(crate) fn resolve(&self, rules: &[usize], release: bool) -> Layer {
        let mut resolved = Layer::default();
        let rules = rules.iter().map(|index| &self.rules[*index].layer);
        for layer in self.defaults.iter().chain(rules).chain(&self.overrides) {
            resolved.overlay(layer, release);
        }
        resolved
    }

    /// Whether `compiler = "shared"` holds wherever no rule or flag names another.
    pub(crate) fn shares_compilers(&self) -> bool {
        let last = self.defaults.iter().rev().find_map(|layer| layer.compile.compiler);
        last == Some(crate::model::Compiler::Shared)
    }
}

fn rule(entry: &Entry) -> Checked<Rule> {
    let mut rule = Rule { patterns: Vec::new(), layer: Layer::default() };
    for setting in entry.table()? {
        match setting.key.as_str() {
            "match" => rule.patterns.extend(setting.list(Glob::read)?),
            _ => rule.layer.set(setting, &Layer::rule_keys())?,
        }
    }
    if rule.patterns.is_empty() {
        let error = Diagnostic::error("a rule needs a `match`")
            .with_help("add `match = \"post/*.frag\"`, say");
        return Err(entry.table()?.first().unwrap_or(entry).invalid(error));
    }
    Ok(rule)
}

fn for_each(
    entries: &[Entry],
    apply: impl FnMut(&Entry) -> Checked<()>,
) -> Result<(), Vec<Invalid>> {
    let errors: Vec<_> = entries.iter().map(apply).filter_map(Result::err).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn without_places(errors: Vec<Invalid>) -> Vec<Diagnostic> {
    errors.into_iter().map(|invalid| invalid.error).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Optimize, Target};

    fn read(text: &str) -> Result<Settings, Vec<Diagnostic>> {
        Settings::from_manifest(
            "Cargo.toml".as_ref(),
            &format!("[package.metadata.shaders]\n{text}"),
        )
    }

    #[test]
    fn later_rules_win_and_profiles_apply() {
        let settings = read(
            "defines = { A = 1, B = 2.50 }\nrelease = { optimize = 'size' }\n\
             rules = [{ match = 'post', target = 'wgpu', defines = { A = true, C = 'x' } },\n\
             { match = ['*.frag'], target = 'vulkan1.0' }, { match = 'post/*.frag', relaxed = true }]",
        );
        let settings = settings.unwrap();
        let layer = settings.resolve(&settings.rules_for("post/deep/a.frag"), true);
        assert_eq!(
            (layer.compile.target, layer.compile.optimize, layer.compile.relaxed),
            (Some(Target::Vulkan1_0), Some(Optimize::Size), None)
        );
        assert_eq!(layer.compile.options().defines.values().collect::<Vec<_>>(), ["1", "2.5", "x"]);
        assert_eq!(settings.resolve(&[], false).compile.optimize, None);
    }

    #[test]
    fn every_mistake_is_reported_with_its_line_and_a_suggestion() {
        let errors = read("optimise = 'size'\ntarget = 'vulkan12'\nrelaxed = 'yes'").unwrap_err();
        let summary: Vec<_> = errors
            .iter()
            .map(|error| (error.line().unwrap(), error.message(), error.help()))
            .collect();
        assert_eq!(
            summary,
            [
                (2, "unknown setting `optimise`", Some("did you mean `optimize`?")),
                (3, "`target` cannot be \"vulkan12\"", Some("did you mean `vulkan1.2`?")),
                (4, "`relaxed` must be true or false, not \"yes\"", None),
            ]
        );
    }

    #[test]
    fn settings_cannot_smuggle_code() {
        for text in [
            "defines = { 'A B' = 1 }",
            "defines = { A = \"1\\n#error\" }",
            "derives = ['Debug)] fn f() {} #[derive(Clone']",
            "types = { A = 'u8; fn f() {}' }",
            "variants = { A = ['-o x'] }",
            "entry-points = { '-o' = 'vertex' }",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
