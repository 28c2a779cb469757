//! States the alignments that naga would miss, so that it lays out structs as WGSL and browsers do.
//!
//! An `@align` on a member raises the alignment of its whole struct. naga forgets that once the struct
//! is a member of another.

use std::collections::HashMap;

use naga::proc::Layouter;
use naga::{Span, TypeInner};

use super::constants::components;
use super::fault::{Fault, parse};
use super::spliced::Spliced;
use crate::wgsl_text::{WgslItem, items, tokens};

/// A member as it is written.
struct WrittenMember<'t> {
    /// The offset of its name.
    start: usize,
    /// The expression in its `@align`.
    align: Option<&'t str>,
}

/// `text` with an `@align` on each member that needs one.
pub fn stated(text: &str) -> Result<Spliced, Fault> {
    let tokens = tokens(text);
    let structs = items(&tokens).into_iter().filter(|it| it.keyword == "struct");
    let written = HashMap::<_, _>::from_iter(structs.map(|it| (it.name(), members(text, &it))));
    let probe_name = |member: &WrittenMember| format!("align__{}", member.start);
    let probe =
        |it: &WrittenMember| Some(format!("\nvar<private> {} = {};", probe_name(it), it.align?));
    let probes = String::from_iter(written.values().flatten().filter_map(probe));
    if probes.is_empty() {
        return Ok(Spliced::new(text, []));
    }
    // The text's own errors come first, since a probe would repeat them at another place.
    let module = parse(&format!("{text}{probes}"))
        .map_err(|fault| parse(text).err().unwrap_or_else(|| fault.unplaced()))?;
    let value_of = |member: &WrittenMember| {
        let (name, mut all) = (Some(probe_name(member)), module.global_variables.iter());
        components(&module, all.find(|it| it.1.name == name)?.1.init?)?.pop()
    };
    let mut by_naga = Layouter::default();
    by_naga.update(module.to_ctx()).map_err(|error| Fault::of(&error))?;

    // A type comes after those that it holds.
    let (mut by_wgsl, mut edits) = (Vec::<u64>::new(), Vec::new());
    for (handle, ty) in module.types.iter() {
        let mut alignment = u64::from(by_naga[handle].alignment * 1);
        match (&ty.inner, ty.name.as_deref().and_then(|name| written.get(name))) {
            (TypeInner::Array { base, .. }, _) => alignment = by_wgsl[base.index()],
            (TypeInner::Struct { members, .. }, Some(written)) => {
                for (member, written) in members.iter().zip(written) {
                    let (own, start) = (value_of(written), written.start);
                    let least = by_wgsl[member.ty.index()];
                    if let Some(own) = own.filter(|own| *own < least) {
                        let message = format!("`@align({own})` is less than its type's {least}");
                        return Err(Fault::new(message).at(Span::from(start..start + 1)));
                    }
                    if own.is_none() && least > u64::from(by_naga[member.ty].alignment * 1) {
                        edits.push((start..start, format!("@align({least}) ")));
                    }
                    alignment = alignment.max(own.unwrap_or(least));
                }
            }
            _ => {}
        }
        by_wgsl.push(alignment);
    }
    edits.sort_by_key(|it| it.0.start);
    Ok(Spliced::new(text, edits))
}

/// In a struct, only a member's name has a colon after it.
fn members<'t>(text: &'t str, item: &WgslItem) -> Vec<WrittenMember<'t>> {
    let (mut all, mut align) = (Vec::new(), None);
    for (at, [first, second]) in item.tokens.array_windows().enumerate() {
        match (first.text, second.text) {
            ("@", "align") => align = item.argument(at + 2).map(|range| &text[range]),
            (_, ":") => all.push(WrittenMember { start: first.start, align: align.take() }),
            _ => {}
        }
    }
    all
}
