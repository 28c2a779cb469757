//! Whether one setting had an effect in one build, and the warning if it had none.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::Diagnostic;
use crate::settings::{Reach, WrittenTable};

pub(super) struct SettingVerdict {
    pub table: Arc<WrittenTable>,
    pub key: String,
    /// One name of a table such as `defines`, or one path of a list such as `include`.
    pub item: Option<String>,
    /// Where it is in the table's file.
    pub offset: Option<usize>,
    pub idle: Option<Idle>,
}

/// Why a setting had no effect.
#[derive(Clone)]
pub(super) enum Idle {
    NoShader,
    Overridden,
    Because(&'static str),
    /// It names no resource or struct. These are the names that there are.
    NotAmong(&'static str, BTreeSet<String>),
}

/// The same in every build: the file, the rule if there is no file, and the offset of the first key.
type TableId<'a> = (Option<&'a str>, Option<usize>, Option<usize>);

impl Idle {
    /// Takes in what another build found.
    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::NotAmong(_, names), Self::NotAmong(_, more)) => {
                names.extend(more.iter().cloned())
            }
            (Self::NoShader, _) => *self = other.clone(),
            _ => {}
        }
    }
}

impl SettingVerdict {
    pub fn reach(&self) -> Reach {
        self.table.place.reach
    }

    pub fn table_id(&self) -> TableId<'_> {
        let WrittenTable { place, rule, entries } = &*self.table;
        let file = place.file.as_ref().map(|file| file.name.as_str());
        (file, rule.filter(|_| file.is_none()), entries.first().and_then(|entry| entry.offset))
    }

    pub fn id(&self) -> (TableId<'_>, Option<usize>, &str, Option<&str>) {
        (self.table_id(), self.offset, &self.key, self.item.as_deref())
    }

    pub fn warning(&self, why: &Idle) -> Diagnostic {
        let (key, item) = (self.key.as_str(), self.item.as_deref().unwrap_or_default());
        let is_name =
            matches!(key, "bindings" | "types" | "defines" | "variants" | "presets" | "pipelines");
        let setting = match &self.item {
            None => format!("`{key}`"),
            Some(_) if is_name => format!("`{key}.{item}`"),
            Some(_) => format!("`{key} = {item:?}`"),
        };
        let warn = |cause: &str| Diagnostic::warning(format!("{setting} has no effect: {cause}"));
        let warning = match why {
            Idle::NoShader if key == "match" => {
                Diagnostic::warning(format!("the rule for `{item}` matches no shader"))
            }
            Idle::NoShader => warn("it covers no shader"),
            Idle::Overridden if key == "name" => warn("a later rule renames the module").with_help(
                "a file gives one module: to compile it in several ways, give it `variants`",
            ),
            Idle::Overridden => {
                warn("a later rule overrides it for every shader that could use it")
            }
            Idle::Because(cause) => warn(cause),
            Idle::NotAmong(kind, _) if item.contains(['*', '?']) => {
                warn(&format!("it matches no {kind} that its keys can apply to"))
            }
            Idle::NotAmong(kind, names) => warn(&format!("`{item}` names no {kind}"))
                .suggest(item, &Vec::from_iter(names.iter().map(String::as_str))),
        };
        self.table.place.locate(warning.about(if is_name { item } else { key }), self.offset)
    }
}
