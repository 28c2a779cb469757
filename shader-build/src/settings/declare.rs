//! The macros behind the table of settings, and the words that its columns hold.

use std::collections::BTreeMap;
use std::fmt;

use crate::model::{Choice, Compiler, RegisterShifts};

/// Which tables may hold a key.
#[derive(Clone, Copy, PartialEq)]
pub enum Tables {
    /// All, `debug` and `release` too. Such a key must not change modules' names or types.
    All,
    /// All but `debug` and `release`.
    NotProfiles,
    /// Rules alone.
    Rules,
    /// The package's own table alone.
    Package,
}

/// Declares a struct with an `Option` for each row, in which `None` means "not set".
macro_rules! keys {
    ($name:ident {
        $($(#[$doc:meta])* $field:ident: $ty:ty = ($key:literal, $tables:ident, $read:expr, $merge:expr);)*
    }) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $name { $($(#[$doc])* pub $field: Option<$ty>,)* }

        impl $name {
            pub(super) const KEYS: &[(&str, Tables)] = &[$(($key, Tables::$tables),)*];

            /// Takes the entry if its key is one of these.
            pub(super) fn set(&mut self, entry: &Entry) -> Checked<()> {
                $(if entry.key == $key {
                    let read: fn(&Entry) -> Checked<$ty> = $read;
                    merge(&mut self.$field, read(entry)?, |old, new| $merge(old, new, false));
                })*
                Ok(())
            }

            #[allow(dead_code, reason = "a package's own keys are in one table only")]
            pub(super) fn overlay(&mut self, later: &Self) {
                $(if let Some(value) = &later.$field {
                    merge(&mut self.$field, value.clone(), |old, new| $merge(old, new, true));
                })*
            }
        }
    };
}

/// As `keys!`, with a second struct in which what is not set has its default. Cache keys and recipes
/// serialise that struct whole. Each row ends with how a vendored result records the setting.
macro_rules! options {
    ($(#[$about:meta])* $options:ident from $keys:ident {
        $($(#[$doc:meta])* $field:ident: $ty:ty = ($key:literal, $tables:ident, $read:expr, $merge:expr, $record:expr);)*
    }) => {
        keys! { $keys { $($(#[$doc])* $field: $ty = ($key, $tables, $read, $merge);)* } }

        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "watch", derive(serde::Deserialize))]
        pub(crate) struct $options { $($(#[$doc])* pub $field: $ty,)* }

        impl $keys {
            pub fn options(&self) -> $options {
                $options { $($field: self.$field.clone().unwrap_or_default(),)* }
            }

            /// Defaults are left out, so that a release that adds a setting still matches.
            pub(super) fn record(&self, recorded: &mut Recorded) {
                $(self.$field.iter().for_each(|value| $record($key, value, recorded));)*
            }
        }
    };
}
pub(super) use {keys, options};

pub fn merge<T>(slot: &mut Option<T>, value: T, combine: fn(&mut T, T)) {
    match slot {
        Some(old) => combine(old, value),
        None => *slot = Some(value),
    }
}

// How a second value combines with the first. The flag says that it comes from a later table.

pub fn replace<T>(old: &mut T, new: T, _: bool) {
    *old = new;
}

pub fn add<T: IntoIterator + Extend<T::Item>>(old: &mut T, new: T, _: bool) {
    old.extend(new);
}

/// A later table's folders are searched first, so that it wins here too.
pub fn search_first(old: &mut Vec<String>, new: Vec<String>, is_later_table: bool) {
    let at = if is_later_table { 0 } else { old.len() };
    old.splice(at..at, new);
}

/// An axis or a preset that is named again keeps its place.
pub fn by_axis<T>(axes: &mut Vec<(String, T)>, new: Vec<(String, T)>, _: bool) {
    for axis in new {
        match axes.iter_mut().find(|(name, _)| *name == axis.0) {
            Some(earlier) => *earlier = axis,
            None => axes.push(axis),
        }
    }
}

/// The settings of a vendored result. Users commit these, so no spelling below may change.
pub type Recorded = BTreeMap<String, String>;

pub fn word(key: &str, value: &impl Choice, recorded: &mut Recorded) {
    shown(key, &value.word(), recorded);
}

/// The shared compilers give the bytes of the default, so a result of either serves both.
pub fn compiler(key: &str, value: &Compiler, recorded: &mut Recorded) {
    if *value != Compiler::Shared {
        word(key, value, recorded);
    }
}

pub fn words(key: &str, values: &[impl Choice], recorded: &mut Recorded) {
    if !values.is_empty() {
        shown(key, &Vec::from_iter(values.iter().map(|it| it.word())).join(" "), recorded);
    }
}

pub fn shown(key: &str, value: &dyn fmt::Display, recorded: &mut Recorded) {
    recorded.insert(key.to_owned(), value.to_string());
}

pub fn json(key: &str, values: &[String], recorded: &mut Recorded) {
    shown(key, &serde_json::json!(values), recorded);
}

pub fn each(key: &str, values: &BTreeMap<String, String>, recorded: &mut Recorded) {
    values.iter().for_each(|(name, value)| shown(&format!("{key}.{name}"), value, recorded));
}

pub fn shifts(key: &str, RegisterShifts { b, t, s, u }: &RegisterShifts, recorded: &mut Recorded) {
    shown(key, &format!("b{b} t{t} s{s} u{u}"), recorded);
}

/// For a setting that leaves the SPIR-V as it is.
pub fn unrecorded<T>(_: &str, _: &T, _: &mut Recorded) {}
