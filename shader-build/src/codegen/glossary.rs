//! Says of each block, member and resource where it lies, and what the generated Rust calls it.

use super::blocks::{self, Blocks};
use super::input::HeaderModules;
use super::names::Case;
use super::shared::Shared;
use super::types::{LINK, StructNode};
use super::{sets, struct_names};
use crate::model::Reflection;
use crate::settings::RustOptions;

/// One name of a shader.
pub(crate) struct Term {
    pub name: String,
    /// For a member, the name of its struct.
    pub owner: Option<String>,
    /// In Markdown.
    pub text: String,
}

/// Empty if the shader has no Rust.
pub(crate) fn glossary(reflection: &Reflection, options: &RustOptions) -> Vec<Term> {
    let mut shared = Shared::default();
    let Ok(Blocks { types, mut scope, slots, push }) =
        blocks::add(reflection, options, &HeaderModules::new(), &mut shared)
    else {
        return Vec::new();
    };
    let paths = struct_names::share(&types, &mut shared);
    let public = struct_names::public_names(&types, &paths, push.as_ref());
    let rust_name = |node: usize| {
        public.iter().find(|it| *it.1 == paths[node]).map_or("Push".into(), |it| it.0.to_string())
    };
    let unlinked = |text: &str| {
        let parts = text.split(LINK).enumerate().map(|(at, part)| match part.parse() {
            Ok(node) if at % 2 == 1 => rust_name(node),
            _ => part
                .replace("rt::Vec", "arrays::Vec")
                .replace("rt::Mat", "arrays::Mat")
                .replace("rt::", ""),
        });
        String::from_iter(parts)
    };
    let mut terms = Vec::new();
    for (index, node) in types.nodes.iter().enumerate() {
        let (item, rust) = (&reflection[node.id], rust_name(index));
        let used: u32 = item.members.iter().map(|member| member.extent).sum();
        let (name, size) = (&item.name, node.span.size);
        let mut text = format!(
            "`{name}`: {size} bytes, with {} of padding between and after its members",
            size.saturating_sub(used)
        );
        let holder = reflection.resources.iter().find(|it| it.block == Some(node.id));
        let place = holder.map(|it| format!(", in {}", it.describe_place())).unwrap_or_default();
        text += &format!("{place}\n\nRust: `{rust}`");
        let pushed =
            reflection.push_constants.iter().find(|it| it.block == node.id && it.name != *name);
        terms.extend(pushed.map(|it| Term {
            name: it.name.clone(),
            owner: None,
            text: text.clone(),
        }));
        terms.push(Term { name: name.clone(), owner: None, text });
        for (at, field, ty) in &node.rust_fields {
            let member = &item.members[*at];
            let rust = match field {
                Some(field) => format!("`{rust}::{field}: {}`", unlinked(ty)),
                None => format!("`<{rust} as RuntimeArray>::Element = {}`", unlinked(ty)),
            };
            let (declared, offset) = (types.describe(&member.ty), member.offset);
            let size = match field {
                Some(_) => format!(
                    "size {}, then {} of padding",
                    member.extent,
                    padding_after(reflection, node, *at)
                ),
                None => "runtime-sized".into(),
            };
            let text = format!(
                "`{declared} {name}.{}`: offset {offset}, {size}{place}\n\nRust: {rust}",
                member.name
            );
            terms.push(Term { name: member.name.clone(), owner: Some(name.clone()), text });
        }
    }
    let constants = sets::add(&slots, &[], &mut scope, &mut shared);
    for resource in &reflection.resources {
        let Some(at) = slots.iter().position(|it| it.place() == (resource.set, resource.binding))
        else {
            continue;
        };
        let (name, count) = (&resource.name, resource.count.describe_count());
        let mut text =
            format!("`{name}`: {}, {}, {count}", resource.kind, resource.describe_place());
        let (set, field) = (resource.set, Case::Snake.ident(&slots[at].resource.name));
        text += &format!("\n\nRust: `Set{set}::{field}`, `bindings::{}`", constants[at]);
        let block = types.nodes.iter().position(|node| Some(node.id) == resource.block);
        text.extend(block.map(|node| {
            format!(", a buffer of `{}` ({} bytes)", rust_name(node), types.nodes[node].span.size)
        }));
        terms.push(Term { name: name.clone(), owner: None, text });
    }
    terms
}

fn padding_after(reflection: &Reflection, node: &StructNode, index: usize) -> u32 {
    let members = &reflection[node.id].members;
    let end = members[index].offset + members[index].extent;
    let later = members.iter().map(|it| it.offset).filter(|offset| *offset >= end);
    later.min().unwrap_or(node.span.start + node.span.size).saturating_sub(end)
}
