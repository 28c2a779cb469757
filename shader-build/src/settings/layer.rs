//! One table of the settings that can differ from one shader to the next.

use super::declare::{Recorded, Tables};
use super::table::{CompileKeys, PackageKeys, PlanKeys, RustKeys};
use super::value::Checked;
use super::{CompileOptions, Entry, RustOptions};
use crate::model::{Diagnostic, Emit, Target, WgpuBackend};
use crate::spirv::bind::BindRules;

/// What one table says, or what several come to when they are laid over each other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub compile: CompileKeys,
    pub rust: RustKeys,
    pub plan: PlanKeys,
    pub debug: Vec<Layer>,
    pub release: Vec<Layer>,
}

/// The keys that `tables` may hold, sorted.
fn keys_for(tables: &[Tables]) -> Vec<&'static str> {
    let profiles = &[("debug", Tables::NotProfiles), ("release", Tables::NotProfiles)];
    let rows = [CompileKeys::KEYS, RustKeys::KEYS, PlanKeys::KEYS, profiles].concat();
    let mut keys: Vec<_> =
        rows.iter().filter(|row| tables.contains(&row.1)).map(|row| row.0).collect();
    keys.sort();
    keys
}

/// Whether a package's table may hold `key`.
pub(super) fn is_key(key: &str) -> bool {
    key == "rules"
        || PackageKeys::KEYS.iter().any(|row| row.0 == key)
        || keys_for(&[Tables::All, Tables::NotProfiles]).contains(&key)
}

impl Layer {
    /// Applies one entry. `other_keys` are those that the caller's kind of table has besides.
    pub(super) fn set(&mut self, entry: &Entry, other_keys: &[&str]) -> Checked<()> {
        let known = [&keys_for(&[Tables::All, Tables::NotProfiles]), other_keys].concat();
        match entry.key.as_str() {
            key if !known.contains(&key) => return Err(entry.unknown(&known)),
            "debug" => self.debug.push(profile(entry)?),
            "release" => self.release.push(profile(entry)?),
            _ => {}
        }
        self.compile.set(entry).and(self.rust.set(entry)).and(self.plan.set(entry))
    }

    /// The keys that only a rule may hold.
    pub(super) fn rule_keys() -> Vec<&'static str> {
        [vec!["match"], keys_for(&[Tables::Rules])].concat()
    }

    /// Lays `later`, and then its table for the profile, over this.
    pub(crate) fn overlay(&mut self, later: &Self, release: bool) {
        self.compile.overlay(&later.compile);
        self.rust.overlay(&later.rust);
        self.plan.overlay(&later.plan);
        for profile in if release { &later.release } else { &later.debug } {
            self.overlay(profile, release);
        }
    }

    /// The settings that the user wrote and that a vendored result must match.
    pub(crate) fn recorded(&self) -> Recorded {
        let mut recorded = Recorded::new();
        self.compile.record(&mut recorded);
        self.rust.record(&mut recorded);
        recorded
    }

    /// The languages to translate into, each once and in a fixed order.
    pub(crate) fn emitted(&self) -> Vec<Emit> {
        let listed = self.plan.emit.as_deref().unwrap_or_default();
        // In a browser the runtime hands wgpu the WGSL.
        let is_web = |it: &WgpuBackend| matches!(it, WgpuBackend::WebGpu | WgpuBackend::WebGl2);
        let needs_wgsl = self.compile.target == Some(Target::Wgpu)
            && self.compile.backends.iter().flatten().any(is_web);
        Emit::all().filter(|it| listed.contains(it) || (*it == Emit::Wgsl && needs_wgsl)).collect()
    }

    pub(crate) fn rust_options(&self) -> RustOptions {
        let mut options = self.rust.options();
        options.derives.sort();
        options.derives.dedup();
        // Only Vulkan unbinds sets when the range changes.
        let has_ranges = !matches!(self.compile.target, Some(Target::Wgpu | Target::OpenGl4_5));
        options.push_range.take_if(|_| !has_ranges);
        options
    }
}

impl CompileOptions {
    pub(crate) fn bind_rules(&self) -> BindRules {
        let Self { language, compiler, target, auto_bind, register_shifts, .. } = *self;
        let keeps_formats = self
            .compiler_args
            .iter()
            .any(|it| it.contains("image-format") && it.contains("unknown"));
        BindRules { language, compiler, target, auto_bind, register_shifts, keeps_formats }
    }
}

fn profile(entry: &Entry) -> Checked<Layer> {
    let mut layer = Layer::default();
    for setting in entry.table()? {
        if keys_for(&[Tables::NotProfiles]).contains(&&*setting.key) {
            let message = format!("`{}` cannot be set for `{}` alone", setting.key, entry.key);
            let help = format!("these can: {}", keys_for(&[Tables::All]).join(", "));
            return Err(setting.invalid(Diagnostic::error(message).with_help(help)));
        }
        layer.set(setting, &[])?;
    }
    Ok(layer)
}
