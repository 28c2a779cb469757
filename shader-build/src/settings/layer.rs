//! The settings that can differ from one shader to the next.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::value::{Checked, Entry, Value};
use crate::options::{BindingHint, RegisterShifts, RustOptions, Variant, VariantValue};
use crate::source::scan;
use crate::{Compiler, Diagnostic, Language, Math, Optimize, Stage, Target, sorted};

/// Keys that fit any number of shaders.
pub(super) const SHARED_KEYS: &[&str] = &[
    "auto-bind",
    "bindings",
    "compiler",
    "compiler-args",
    "debug",
    "debug-info",
    "defines",
    "derives",
    "entry-points",
    "exclude-variants",
    "hlsl-16bit-types",
    "include",
    "language",
    "math",
    "max-variants",
    "optimize",
    "register-shifts",
    "relaxed",
    "release",
    "stage",
    "target",
    "time-limit",
    "types",
    "validate",
    "variants",
];
/// Anything else would give debug and release builds different modules and types.
const PROFILE_KEYS: &[&str] = &["compiler-args", "debug-info", "defines", "optimize", "validate"];

/// What a file is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Header,
    Shader(Stage),
}

/// What one table of settings says. `None` and empty mean that it says nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub include: Vec<String>,
    pub defines: BTreeMap<String, String>,
    pub target: Option<Target>,
    pub optimize: Option<Optimize>,
    pub debug_info: Option<bool>,
    pub validate: Option<bool>,
    pub auto_bind: Option<bool>,
    pub relaxed: Option<bool>,
    pub language: Option<Language>,
    pub compiler: Option<Compiler>,
    pub compiler_args: Option<Vec<String>>,
    pub hlsl_16bit_types: Option<bool>,
    pub register_shifts: Option<RegisterShifts>,
    pub time_limit: Option<u32>,
    pub role: Option<Role>,
    pub name: Option<String>,
    /// Without a stage where only the name was given.
    pub entry_points: Option<Vec<(String, Option<Stage>)>>,
    pub variants: Vec<(String, Vec<VariantValue>)>,
    /// Each rules out the combinations that have all of its values.
    pub exclude_variants: Vec<Variant>,
    pub max_variants: Option<u32>,
    pub math: Option<Math>,
    pub derives: Vec<String>,
    pub types: BTreeMap<String, String>,
    pub bindings: BTreeMap<String, BindingHint>,
    pub debug: Vec<Layer>,
    pub release: Vec<Layer>,
}

impl Layer {
    /// Applies one entry. `other_keys` are those that the caller would have taken.
    pub(super) fn set(&mut self, entry: &Entry, other_keys: &[&str]) -> Checked<()> {
        match entry.key.as_str() {
            "include" => self.include.extend(entry.list(Entry::path)?),
            "defines" => self.defines.extend(entry.named(define)?),
            "target" => self.target = Some(entry.choice()?),
            "optimize" => self.optimize = Some(entry.choice()?),
            "debug-info" => self.debug_info = Some(entry.flag()?),
            "validate" => self.validate = Some(entry.flag()?),
            "auto-bind" => self.auto_bind = Some(entry.flag()?),
            "relaxed" => self.relaxed = Some(entry.flag()?),
            "language" => self.language = Some(entry.choice()?),
            "compiler" => self.compiler = Some(entry.choice()?),
            "compiler-args" => self.compiler_args = Some(entry.list(Entry::text)?),
            "hlsl-16bit-types" => self.hlsl_16bit_types = Some(entry.flag()?),
            "register-shifts" => self.register_shifts = Some(register_shifts(entry)?),
            "time-limit" => self.time_limit = Some(entry.number(1)?),
            "stage" if entry.value == "header".into() => self.role = Some(Role::Header),
            "stage" => self.role = Some(Role::Shader(stage(entry)?)),
            "name" if other_keys.contains(&"name") => self.name = Some(entry.text()?),
            "entry-points" => self.entry_points = Some(entry_points(entry)?),
            "variants" => set_axes(&mut self.variants, &entry.named(axis)?),
            "exclude-variants" => {
                self.exclude_variants.extend(entry.list(|item| item.named(variant_value))?)
            }
            "max-variants" => self.max_variants = Some(entry.number(1)?),
            "math" => self.math = Some(entry.choice()?),
            "derives" => self.derives.extend(entry.list(rust_path)?),
            "types" => self.types.extend(entry.named(rust_path)?),
            "bindings" => self.bindings.extend(entry.named(binding_hint)?),
            "debug" => self.debug.push(profile(entry)?),
            "release" => self.release.push(profile(entry)?),
            _ => return Err(entry.unknown(&[SHARED_KEYS, other_keys].concat())),
        }
        Ok(())
    }

    /// Lays `later`, and then its table for the profile, over this.
    pub(crate) fn overlay(&mut self, later: &Self, release: bool) {
        macro_rules! replace {
            ($($field:ident)*) => { $(if later.$field.is_some() { self.$field.clone_from(&later.$field); })* };
        }
        replace!(target optimize debug_info validate auto_bind relaxed language compiler compiler_args);
        replace!(hlsl_16bit_types register_shifts time_limit role name entry_points max_variants math);
        // A later layer's folders are searched first, so that it wins here too.
        self.include.splice(..0, later.include.iter().cloned());
        self.defines.extend(later.defines.clone());
        set_axes(&mut self.variants, &later.variants);
        self.exclude_variants.extend_from_slice(&later.exclude_variants);
        self.derives.extend_from_slice(&later.derives);
        self.types.extend(later.types.clone());
        self.bindings.extend(later.bindings.clone());
        for profile in if release { &later.release } else { &later.debug } {
            self.overlay(profile, release);
        }
    }

    pub(crate) fn rust_options(&self) -> RustOptions {
        let mut derives = self.derives.clone();
        derives.sort_unstable();
        derives.dedup();
        let (types, bindings) = (self.types.clone(), self.bindings.clone());
        RustOptions { math: self.math.unwrap_or_default(), derives, types, bindings }
    }
}

fn set_axes(axes: &mut Vec<(String, Vec<VariantValue>)>, later: &[(String, Vec<VariantValue>)]) {
    for axis in later {
        match axes.iter_mut().find(|(name, _)| *name == axis.0) {
            Some(earlier) => earlier.clone_from(axis),
            None => axes.push(axis.clone()),
        }
    }
}

fn profile(entry: &Entry) -> Checked<Layer> {
    let mut layer = Layer::default();
    for setting in entry.table()? {
        if SHARED_KEYS.contains(&&*setting.key) && !PROFILE_KEYS.contains(&&*setting.key) {
            let error = Diagnostic::error(format!(
                "`{}` cannot be set for `{}` alone",
                setting.key, entry.key
            ));
            return Err(
                setting.invalid(error.with_help(format!("these can: {}", PROFILE_KEYS.join(", "))))
            );
        }
        layer.set(setting, &[])?;
    }
    Ok(layer)
}

fn define(entry: &Entry) -> Checked<String> {
    match &entry.value {
        Value::Bool(flag) => Ok(u8::from(*flag).to_string()),
        Value::Integer(number) => Ok(number.to_string()),
        // Any of these would reach into the next line of the preamble.
        Value::Text(text)
            if text.contains(['\n', '\r', '\0']) || text.ends_with('\\') || text.contains("/*") =>
        {
            Err(entry.must_be("one line without a comment or a final backslash"))
        }
        Value::Text(text) => Ok(text.clone()),
        Value::Float(number) if number.is_finite() => Ok(format!("{number:?}")),
        Value::Float(_) => {
            Err(entry.invalid(Diagnostic::error(format!("`{}` is not a finite number", entry.key))))
        }
        Value::List(_) | Value::Table(_) => Err(entry.must_be("a number, a boolean or a string")),
    }
}

fn stage(entry: &Entry) -> Checked<Stage> {
    let text = entry.text()?;
    Stage::from_name(&text)
        .ok_or_else(|| entry.not_one_of(&text, &Stage::all().map(Stage::name).collect::<Vec<_>>()))
}

fn entry_points(entry: &Entry) -> Checked<Vec<(String, Option<Stage>)>> {
    let name = |item: &Entry| {
        Some(item.text()?)
            .filter(|name| scan::is_identifier(name))
            .ok_or_else(|| item.must_be("names of functions"))
    };
    let entries = match entry.value {
        Value::Table(_) => entry.named(|item| stage(item).map(Some))?,
        _ => entry.list(|item| Ok((name(item)?, None)))?,
    };
    if entries.is_empty() {
        return Err(entry.invalid(Diagnostic::error("`entry-points` is empty")));
    }
    Ok(entries)
}

fn register_shifts(entry: &Entry) -> Checked<RegisterShifts> {
    let mut shifts = RegisterShifts::default();
    for class in entry.table()? {
        *match class.key.as_str() {
            "b" => &mut shifts.b,
            "t" => &mut shifts.t,
            "s" => &mut shifts.s,
            "u" => &mut shifts.u,
            _ => return Err(class.unknown(&["b", "t", "s", "u"])),
        } = class.number(0)?;
    }
    Ok(shifts)
}

fn variant_value(entry: &Entry) -> Checked<VariantValue> {
    match &entry.value {
        Value::Bool(flag) => Ok(VariantValue::Bool(*flag)),
        Value::Integer(number) => Ok(VariantValue::Integer(*number)),
        Value::Text(word) if scan::is_identifier(word) => Ok(VariantValue::Word(word.clone())),
        _ => Err(entry.must_be("booleans, whole numbers or identifiers")),
    }
}

fn axis(entry: &Entry) -> Checked<Vec<VariantValue>> {
    let values = entry.list(variant_value)?;
    let mut ordered: Vec<_> = values.iter().collect();
    sorted::sort_by(&mut ordered, Ord::cmp);
    let clashes = |[a, b]: &[&VariantValue; 2]| a == b || discriminant(*a) != discriminant(*b);
    if values.is_empty() || ordered.array_windows().any(clashes) {
        let message = format!(
            "the variants of `{}` must be one or more distinct values of one kind",
            entry.key
        );
        return Err(entry.invalid(Diagnostic::error(message)));
    }
    Ok(values)
}

/// It goes into generated code as it is, so it must be a path and nothing more.
fn rust_path(entry: &Entry) -> Checked<String> {
    let path = entry.text()?;
    let is_name = |name: &str| {
        let name = name.trim_start_matches("r#");
        name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
            && name.chars().all(unicode_ident::is_xid_continue)
    };
    if path.strip_prefix("::").unwrap_or(&path).split("::").all(is_name) {
        Ok(path)
    } else {
        Err(entry.must_be("a Rust path such as `crate::Light`"))
    }
}

fn binding_hint(entry: &Entry) -> Checked<BindingHint> {
    let mut hint = BindingHint::default();
    for setting in entry.table()? {
        match setting.key.replace('_', "-").as_str() {
            "dynamic" => hint.dynamic = setting.flag()?,
            "capacity" => hint.capacity = Some(setting.number(1)?),
            "immutable-sampler" => hint.immutable_sampler = setting.flag()?,
            "filtering" => hint.filtering = Some(setting.flag()?),
            _ => {
                return Err(setting.unknown(&[
                    "dynamic",
                    "capacity",
                    "immutable-sampler",
                    "filtering",
                ]));
            }
        }
    }
    Ok(hint)
}
