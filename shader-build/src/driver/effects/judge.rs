//! Decides, for each setting as it was written, whether any shader of a build made use of it.

use std::collections::HashMap;
use std::sync::Arc;

use super::verdict::{Idle, SettingVerdict};
use crate::driver::generate::FinishedGroup;
use crate::driver::names::UnitNames;
use crate::model::{Compiler, Language, PRESET_AXIS, Target};
use crate::plan::{Coverage, Unit, UnitKind};
use crate::settings::{Entry, Reach, Value, WrittenTable};
use crate::support::files;

/// Tables whose names are merged one by one.
const BY_NAME: [&str; 4] = ["defines", "variants", "bindings", "types"];
/// Lists that a later table adds to.
const ADDED_TO: [&str; 4] = ["include", "derives", "exclude-variants", "presets"];

struct JudgedUnit<'a> {
    unit: &'a Unit,
    names: &'a UnitNames,
    rules: &'a [usize],
}

struct Judge<'a> {
    coverage: &'a Coverage,
    rules: HashMap<usize, &'a WrittenTable>,
    /// The other profile may see other text, and need a name that this one does not.
    has_profile_defines: bool,
}

/// One thing that a table sets.
struct Setting<'a> {
    entry: &'a Entry,
    item: Option<String>,
    offset: Option<usize>,
    is_for_one_profile: bool,
}

pub(super) fn verdicts(
    coverage: &Coverage,
    groups: &[FinishedGroup],
    failed: bool,
) -> Vec<SettingVerdict> {
    let mut units = Vec::new();
    for (group, generated) in groups {
        for (unit, names) in group.group.units.iter().zip(&generated.names) {
            let rules = coverage.rules_of.get(&unit.label).map_or(&[][..], Vec::as_slice);
            units.extend(unit.wanted.then_some(JudgedUnit { unit, names, rules }));
        }
    }
    let all = Vec::from_iter(&units);
    let mut of_rule = vec![Vec::new(); coverage.used_rules.len()];
    units.iter().for_each(|unit| unit.rules.iter().for_each(|rule| of_rule[*rule].push(unit)));

    let tables =
        Vec::from_iter(coverage.tables.iter().map(|it| (it, settings(&it.entries, false))));
    let mut every_setting = tables.iter().flat_map(|(_, settings)| settings);
    let judge = Judge {
        coverage,
        rules: coverage.tables.iter().filter_map(|it| Some((it.rule?, &**it))).collect(),
        has_profile_defines: every_setting
            .any(|it| it.is_for_one_profile && it.entry.key == "defines"),
    };
    let whole_path = |path: &str| files::tidy(&coverage.root.join(path)).display().to_string();
    let mut verdicts = Vec::new();
    for (table, settings) in tables {
        let covered = table.rule.map_or(&all, |rule| &of_rule[rule]);
        let is_reported = coverage.has_reported_rules
            && table.place.reach != Reach::Workspace
            && table.rule.is_some_and(|rule| !coverage.used_rules[rule]);
        for setting in settings {
            let idle =
                if failed || is_reported { None } else { judge.why_idle(table, &setting, covered) };
            let Setting { entry, item, offset, .. } = setting;
            let key = entry.key.clone();
            // Each member spells an inherited folder in its own way.
            let is_shared_folder = key == "include" && table.place.reach == Reach::Workspace;
            let item = item.map(|it| if is_shared_folder { whole_path(&it) } else { it });
            verdicts.push(SettingVerdict { table: Arc::clone(table), key, item, offset, idle });
        }
    }
    verdicts
}

fn settings(entries: &[Entry], is_for_one_profile: bool) -> Vec<Setting<'_>> {
    let mut all = Vec::new();
    for entry in entries {
        let setting = |item, offset| Setting { entry, item, offset, is_for_one_profile };
        let paths = || entry.list(Entry::path).unwrap_or_default();
        match (entry.key.as_str(), &entry.value) {
            ("debug" | "release", Value::Table(inner)) => all.extend(settings(inner, true)),
            (key, Value::Table(names)) if BY_NAME.contains(&key) => {
                all.extend(names.iter().map(|name| setting(Some(name.key.clone()), name.offset)));
            }
            ("include" | "exclude" | "export", _) => {
                all.extend(paths().into_iter().map(|path| setting(Some(path), entry.offset)));
            }
            ("match", _) => all.push(setting(Some(paths().join("`, `")), entry.offset)),
            ("name", Value::Text(name)) => all.push(setting(Some(name.clone()), entry.offset)),
            ("presets" | "pipelines", Value::Table(tables)) => {
                let defines = tables.iter().flat_map(|table| defines_in(&entry.key, table));
                all.extend(defines.map(|name| setting(Some(name.key.clone()), name.offset)));
            }
            ("dir" | "vendor-dir" | "constants" | "pipelines" | "sets", _)
            | ("push-range", Value::Integer(0)) => {}
            // To switch something off is harmless where it was never on.
            (_, Value::Bool(false)) => {}
            (_, Value::List(items)) if items.is_empty() => {}
            (_, Value::Table(items)) if items.is_empty() => {}
            _ => all.push(setting(None, entry.offset)),
        }
    }
    all
}

/// The defines of one entry of `presets` or of `pipelines`.
fn defines_in<'e>(key: &str, table: &'e Entry) -> &'e [Entry] {
    let entries = table.table().unwrap_or_default();
    let inner = || entries.iter().find(|it| it.key == "defines")?.table().ok();
    if key == "presets" { entries } else { inner().unwrap_or_default() }
}

impl Judge<'_> {
    fn why_idle(
        &self,
        table: &WrittenTable,
        setting: &Setting,
        covered: &[&JudgedUnit],
    ) -> Option<Idle> {
        let (key, item) = (setting.entry.key.as_str(), setting.item.as_deref().unwrap_or_default());
        let is_folder = || self.coverage.root.join(item).is_dir();
        let unless = |holds: bool, cause| (!holds).then_some(Idle::Because(cause));
        let makes_headers = || {
            let is_header = |it: &Entry| it.key == "stage" && it.value == "header".into();
            table.entries.iter().any(is_header)
                && table.rule.is_none_or(|rule| self.coverage.used_rules[rule])
        };
        match key {
            "exclude" => {
                let is_used = self.coverage.used_excludes.contains(item.trim_end_matches('/'));
                return unless(is_used, "it matches no file");
            }
            "export" => return unless(is_folder(), "there is no such folder"),
            "match" | "stage" if makes_headers() => return None,
            _ if covered.is_empty() => return Some(Idle::NoShader),
            // Vendored copies stand in for a folder that is gone.
            "include" if covered[0].unit.search.vendored.is_none() && !is_folder() => {
                return Some(Idle::Because("there is no such folder"));
            }
            _ => {}
        }
        let mut why = Idle::NoShader;
        for unit in covered {
            if self.is_overridden(table, setting, unit) {
                why.add(&Idle::Overridden);
            } else {
                why.add(&self.why_idle_in(setting, unit)?);
            }
        }
        Some(why)
    }

    /// Whether a later rule of the same author gives `unit` another value.
    fn is_overridden(&self, table: &WrittenTable, setting: &Setting, unit: &JudgedUnit) -> bool {
        let key = setting.entry.key.as_str();
        let value_in = |entries: &'_ [Entry]| -> Option<Value> {
            let entry = entries.iter().rfind(|entry| entry.key == key)?;
            if !BY_NAME.contains(&key) {
                return Some(entry.value.clone());
            }
            let is_named = |name: &&Entry| Some(&name.key) == setting.item.as_ref();
            let tables = entries.iter().filter(|it| it.key == key).filter_map(|it| it.table().ok());
            Some(tables.flatten().rfind(is_named)?.value.clone())
        };
        if key == "match" || ADDED_TO.contains(&key) {
            return false;
        }
        let later = unit.rules.iter().rev().take_while(|rule| Some(**rule) > table.rule);
        let later = later.filter_map(|rule| self.rules.get(rule));
        let mut later = later.filter(|it| it.place.is_same(&table.place));
        let last = later.find_map(|rule| value_in(&rule.entries));
        last.is_some() && last != value_in(std::slice::from_ref(setting.entry))
    }

    fn why_idle_in(
        &self,
        setting: &Setting,
        &JudgedUnit { unit, names, .. }: &JudgedUnit,
    ) -> Option<Idle> {
        let (entry, item) = (setting.entry, setting.item.as_deref().unwrap_or_default());
        let job = unit.jobs.first()?;
        let (language, is_shader) = (job.options.language, unit.kind == UnitKind::Shader);
        let is_text = language != Language::Spirv;
        let is_unspelt = names.unspelt.iter().any(|name| name == item);
        let may_be_hidden = self.has_profile_defines && names.has_unread_includes;
        let among = |kind, known: &[String]| {
            let may_be_declared = may_be_hidden || (self.has_profile_defines && !is_unspelt);
            (!may_be_declared && known.iter().all(|name| name != item))
                .then(|| Idle::NotAmong(kind, known.iter().cloned().collect()))
        };
        let (applies, cause) = match entry.key.as_str() {
            "bindings" => return among("resource", &names.resources),
            "types" => return among("struct", &names.structs),
            "defines" | "variants" => (
                is_text && (is_shader || entry.key == "defines") && (may_be_hidden || !is_unspelt),
                "no shader that it covers names that macro",
            ),
            "presets" => (
                is_text && is_shader && (may_be_hidden || !is_unspelt),
                "no shader that it covers names that macro",
            ),
            "pipelines" => (
                unit.pipeline.is_some() && (may_be_hidden || !is_unspelt || item == PRESET_AXIS),
                "no stage of the pipeline names that macro",
            ),
            "push-range" => (
                is_shader && !matches!(job.options.target, Target::Wgpu | Target::OpenGl4_5),
                "it covers no shader for Vulkan, and nothing else needs it",
            ),
            "compiler-args" => (
                job.options.compiler != Compiler::Bundled,
                "the bundled compiler takes no arguments",
            ),
            "compiler" => (
                is_text
                    && (language != Language::Wgsl
                        || entry.choice().ok() == Some(Compiler::Shared))
                    && (language != Language::Slang
                        || entry.choice().ok() == Some(Compiler::Slangc)),
                "Slang always goes to `slangc`, WGSL to naga, and SPIR-V to no compiler",
            ),
            "language" => (
                entry.choice().ok() == Some(language),
                "the extension of each shader that it covers names another",
            ),
            "backends" => (
                is_shader && job.options.target == Target::Wgpu,
                "it covers no shader with `target = \"wgpu\"`",
            ),
            "relaxed" => (language == Language::Glsl, "it covers no GLSL"),
            "hlsl-16bit-types" => (language == Language::Hlsl, "it covers no HLSL"),
            "register-shifts" => (
                is_shader && matches!(language, Language::Hlsl | Language::Slang),
                "it covers no HLSL shader",
            ),
            "exclude-variants" | "max-variants" => {
                (!job.variant.is_empty(), "it covers no shader with `variants`")
            }
            "include" => (is_text, "it covers only SPIR-V files"),
            "auto-bind" if language == Language::Wgsl => {
                (false, "WGSL states every binding and location")
            }
            "optimize" | "validate" | "debug-info"
                if (language, job.options.target) == (Language::Wgsl, Target::Wgpu) =>
            {
                (false, "wgpu gets WGSL as text")
            }
            "auto-bind" | "entry-points" | "stage" => {
                (is_text && is_shader, "it covers no shader that is compiled from source")
            }
            "optimize" | "validate" | "derives" | "emit" => (is_shader, "it covers only headers"),
            _ => return None,
        };
        (!applies).then_some(Idle::Because(cause))
    }
}
