//! Finds the overrides that a program can set, and keeps naga from folding them into the code.
//!
//! naga's writer of SPIR-V takes no overrides. So functions read a private variable in place of each,
//! and `specialize` then has that variable start as a specialization constant.

use std::collections::{BTreeSet, HashSet};

use naga::{Expression, Handle, Literal, Module, Scalar, ScalarKind};

use super::constants::{bits, components, spelling};
use super::fault::Fault;
use super::spliced::Spliced;
use crate::naga::operands;
use crate::wgsl_text::WgslItem;

/// Ends the name that an override has once a variable has taken its own.
pub const RENAMED: &str = "__override";
const INITIALIZER: &str = "initialize__overrides";

/// An override whose default depends on no other.
pub struct Settable {
    pub name: String,
    pub id: u16,
    /// Whether the source gives that id.
    pub has_own_id: bool,
    pub scalar: Scalar,
    pub default: u64,
}

/// Those without an id get the lowest free ones, in the order of `items`.
pub fn settable(module: &Module, items: &[WgslItem], warnings: &mut Vec<Fault>) -> Vec<Settable> {
    let taken = BTreeSet::from_iter(module.overrides.iter().filter_map(|it| it.1.id));
    let mut free = (0..=u16::MAX).filter(|id| !taken.contains(id));
    let describe = |name: &str| {
        let (handle, own) =
            module.overrides.iter().find(|it| it.1.name.as_deref() == Some(name))?;
        let (span, scalar) =
            (module.overrides.get_span(handle), module.types[own.ty].inner.scalar()?);
        let default = match own.init {
            // `Specialization` always gives every value, which would cut this one off from the others.
            Some(default) if follows_override(module, default) => {
                let message = format!(
                    "`{name}` is not in `Specialization`: its value follows from other overrides"
                );
                let help = "remove its `@id`, or give it a default that depends on no override";
                warnings.extend(own.id.map(|_| Fault::new(message).at(span).helping(help)));
                return None;
            }
            Some(default) => *components(module, default)?.first()?,
            None => {
                let is_bool = scalar.kind == ScalarKind::Bool;
                let shown = if is_bool { "false" } else { "1" };
                let message =
                    format!("`{name}` has no default, so `Specialization` starts it as {shown}");
                warnings.push(Fault::new(message).at(span).helping("give it one, after a `=`"));
                if is_bool { 0 } else { bits(Literal::one(scalar)?) }
            }
        };
        let id = own.id.or_else(|| free.next())?;
        Some(Settable { name: name.into(), id, has_own_id: own.id.is_some(), scalar, default })
    };
    items
        .iter()
        .filter(|it| it.keyword == "override")
        .map(WgslItem::name)
        .filter_map(describe)
        .collect()
}

pub fn follows_override(module: &Module, expression: Handle<Expression>) -> bool {
    match &module.global_expressions[expression] {
        Expression::Override(_) => true,
        other => operands(other).into_iter().flatten().any(|it| follows_override(module, it)),
    }
}

/// `text` with a variable for each override, and with `entry` first computing all that follows from them.
pub fn as_variables(text: &str, items: &[WgslItem], module: &Module, entry: &str) -> String {
    // naga lists each override after those that it depends on.
    let overrides =
        || module.overrides.iter().filter_map(|(_, it)| Some((it.name.as_deref()?, it)));
    let names = HashSet::<&str>::from_iter(overrides().map(|it| it.0));
    let mut edits = Vec::new();
    for item in items {
        let word = |at: usize| item.tokens.get(at).map_or("", |it| it.text);
        for (at, token) in item.tokens.iter().enumerate() {
            let is_body = item.keyword == "fn" && token.text == "{";
            let is_other_name = word(at + 1) == ":"
                || matches!(word(at.wrapping_sub(1)), "." | "@")
                || matches!(word(at.wrapping_sub(2)), "builtin" | "interpolate");
            if is_body && item.name() == entry {
                edits.push((token.end()..token.end(), format!(" {INITIALIZER}();")));
            } else if names.contains(token.text) && (item.name_at == Some(at) || !is_other_name) {
                edits.push((token.end()..token.end(), RENAMED.into()));
            }
            if is_body {
                break;
            }
        }
    }
    let mut out = Spliced::new(text, edits).text;
    for (name, own) in overrides() {
        let ty = module.types[own.ty].inner.scalar().map(spelling).unwrap_or_default();
        out += &format!("\nvar<private> {name}: {ty} = {name}{RENAMED};");
    }
    let variables = module.global_variables.iter().map(|(_, it)| (it.name.as_deref(), it.init));
    let assignment = |(name, value): (Option<&str>, Option<Handle<Expression>>)| {
        value.filter(|it| follows_override(module, *it))?;
        let item = items.iter().find(|it| Some(it.name()) == name)?;
        let equals = item.tokens[item.name_at?..].iter().find(|it| it.text == "=")?;
        Some(format!("    {} {}\n", name?, &text[equals.start..item.span().end]))
    };
    let all = overrides().map(|(name, it)| (Some(name), it.init)).chain(variables);
    format!("{out}\nfn {INITIALIZER}() {{\n{}}}\n", String::from_iter(all.filter_map(assignment)))
}
