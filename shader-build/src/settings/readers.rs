//! Reads and checks the value of each setting that is more than a flag, a number or a word.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::value::Checked;
use super::{Entry, Value};
use crate::model::{
    BindingHint, Choice, DebugInfo, Diagnostic, PRESET_AXIS, RegisterShifts, Stage, Variant,
    VariantValue,
};
use crate::support::text::is_identifier;

/// What a file is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Header,
    Shader(Stage),
}

pub fn role(entry: &Entry) -> Checked<Role> {
    if entry.value == "header".into() { Ok(Role::Header) } else { stage(entry).map(Role::Shader) }
}

/// Each once, and in the order of the enum, so that equal sets are equal lists.
pub fn choices<T: Choice>(entry: &Entry) -> Checked<Vec<T>> {
    let listed: Vec<T> = entry.list(Entry::choice)?;
    Ok(T::WORDS.iter().map(|(choice, _)| *choice).filter(|it| listed.contains(it)).collect())
}

pub fn debug_info(entry: &Entry) -> Checked<DebugInfo> {
    match &entry.value {
        Value::Bool(false) => Ok(DebugInfo::None),
        Value::Bool(true) => Ok(DebugInfo::Lines),
        Value::Text(word) if word.eq_ignore_ascii_case("full") => Ok(DebugInfo::Full),
        _ => Err(entry.must_be("true, false or \"full\"")),
    }
}

pub fn define(entry: &Entry) -> Checked<String> {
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

pub fn stage(entry: &Entry) -> Checked<Stage> {
    let text = entry.text()?;
    Stage::from_name(&text)
        .ok_or_else(|| entry.not_one_of(&text, &Stage::all().map(Stage::name).collect::<Vec<_>>()))
}

pub fn entry_points(entry: &Entry) -> Checked<Vec<(String, Option<Stage>)>> {
    let name = |item: &Entry| {
        Some(item.text()?)
            .filter(|name| is_identifier(name))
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

pub fn register_shifts(entry: &Entry) -> Checked<RegisterShifts> {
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

pub fn variant_value(entry: &Entry) -> Checked<VariantValue> {
    match &entry.value {
        Value::Bool(flag) => Ok(VariantValue::Bool(*flag)),
        Value::Integer(number) => Ok(VariantValue::Integer(*number)),
        Value::Text(word) if is_identifier(word) => Ok(VariantValue::Word(word.clone())),
        _ => Err(entry.must_be("booleans, whole numbers or identifiers")),
    }
}

/// One entry of `exclude-variants`, in which `preset` may have any preset's name.
pub fn exclusion(entry: &Entry) -> Checked<Variant> {
    entry.named(|axis| match &axis.value {
        Value::Text(name) if axis.key == PRESET_AXIS => Ok(VariantValue::Word(name.clone())),
        _ => variant_value(axis),
    })
}

pub fn axis(entry: &Entry) -> Checked<Vec<VariantValue>> {
    let values = entry.list(variant_value)?;
    let mut ordered: Vec<_> = values.iter().collect();
    ordered.sort();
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

/// The path goes into generated code as it is, so it must hold nothing else.
pub fn rust_path(entry: &Entry) -> Checked<String> {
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

pub fn presets(entry: &Entry) -> Checked<Vec<(String, BTreeMap<String, String>)>> {
    let preset = |preset: &Entry| {
        // The name goes into the names of files.
        if !is_identifier(&format!("_{}", preset.key.replace('-', "_"))) || preset.key.is_empty() {
            let message = format!("{:?} cannot be the name of a preset", preset.key);
            return Err(preset.invalid(
                Diagnostic::error(message).with_help("use letters, digits, `_` and `-`"),
            ));
        }
        Ok((preset.key.clone(), preset.named(define)?))
    };
    entry.table()?.iter().map(preset).collect()
}

/// What makes a name in `bindings` a pattern.
pub const WILDCARDS: [char; 2] = ['*', '?'];

pub fn binding_hints(entry: &Entry) -> Checked<BTreeMap<String, BindingHint>> {
    let named = |item: &Entry| {
        if !is_identifier(&item.key.replace(WILDCARDS, "_"))
            || glob::Pattern::new(&item.key).is_err()
        {
            let name = item.key.escape_debug();
            let error = Diagnostic::error(format!("`{name}` in `bindings` is not an identifier"));
            return Err(item
                .invalid(error.with_note("a pattern may have a single `*` or `?` for any part")));
        }
        Ok((item.key.clone(), binding_hint(item)?))
    };
    entry.table()?.iter().map(named).collect()
}

fn binding_hint(entry: &Entry) -> Checked<BindingHint> {
    const KEYS: [&str; 5] = ["dynamic", "capacity", "immutable-sampler", "filtering", "comparison"];
    let mut hint = BindingHint::default();
    for setting in entry.table()? {
        match setting.key.replace('_', "-").as_str() {
            "dynamic" => hint.dynamic = setting.flag()?,
            "capacity" => hint.capacity = Some(setting.number(1)?),
            "immutable-sampler" => hint.immutable_sampler = setting.flag()?,
            "filtering" => hint.filtering = Some(setting.flag()?),
            "comparison" => hint.comparison = setting.flag()?,
            _ => return Err(setting.unknown(&KEYS)),
        }
    }
    Ok(hint)
}
