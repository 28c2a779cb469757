//! The struct of each descriptor set, and the constants of its bindings.

use super::names::{Case, Ident};
use super::scope::Scope;
use super::shared::{Shared, SharedPath};
use super::slots::Slot;
use super::writer::{Code, Writer, emit};
use crate::model::{DescriptorKind, Length};

/// A binding with its names in Rust.
struct Named<'a> {
    slot: &'a Slot,
    field: &'a Ident,
    constant: &'a Ident,
}

/// A shared set whose items are in the private module.
pub(super) struct WrittenSet {
    pub number: u32,
    pub slots: Vec<Slot>,
    /// Its structs, its `SetN` and its bindings.
    pub scope: Scope,
    /// The path of the constant of each of `slots`.
    pub constants: Vec<SharedPath>,
}

/// `slots`, with those of `sets` in the place of any under their numbers.
pub(super) fn with_shared(mut slots: Vec<Slot>, sets: &[&WrittenSet]) -> Vec<Slot> {
    slots.retain(|slot| sets.iter().all(|set| set.number != slot.resource.set));
    slots.extend(sets.iter().flat_map(|set| &set.slots).cloned());
    slots.sort_by_key(Slot::place);
    slots
}

/// Adds sets and bindings to `scope`. Returns the name of each binding in that scope's `bindings`.
///
/// `slots` has those of `sets`, whose types are used as they are.
pub(super) fn add(
    slots: &[Slot],
    sets: &[&WrittenSet],
    scope: &mut Scope,
    shared: &mut Shared,
) -> Vec<Ident> {
    // Each binding's own name comes first, then the names of its aliases.
    let own = slots.iter().enumerate().map(|(index, slot)| (index, &slot.resource.name));
    let others = slots.iter().enumerate().flat_map(|(index, slot)| {
        slot.names.iter().filter(|name| **name != slot.resource.name).map(move |name| (index, name))
    });
    let (owners, names): (Vec<usize>, Vec<&String>) = own.chain(others).unzip();
    let fields = Case::Snake.distinct(&names, |_| false);
    let constants = Ident::uppercased(&fields);
    let named: Vec<Named> = (slots.iter().zip(&fields).zip(&constants))
        .map(|((slot, field), constant)| Named { slot, field, constant })
        .collect();

    let mut paths = Vec::new();
    for set in slots.last().into_iter().flat_map(|last| 0..=last.resource.set) {
        let name = format!("Set{set}");
        if let Some(written) = sets.iter().find(|it| it.number == set) {
            scope.items.insert(name.clone(), written.scope.items[&name].clone());
            paths.extend(written.constants.iter().cloned());
            continue;
        }
        let members: Vec<&Named> = named.iter().filter(|it| it.slot.resource.set == set).collect();
        let mut out = Shared::body();
        write_set(&mut out, set, &members);
        let module = shared.add(&format!("set{set}"), out);
        scope.items.insert(name, format!("{module}::Set{set}"));
        paths.extend(members.iter().map(|it| format!("{module}::{}", it.constant)));
    }
    for (&owner, name) in owners.iter().zip(&constants) {
        scope.bindings.insert(name.to_string(), paths[owner].clone());
    }
    constants[..slots.len()].to_vec()
}

/// The paths of the bindings that [`add`] has named, from their scope's module.
pub(super) fn paths(names: &[Ident]) -> Vec<String> {
    names.iter().map(|name| format!("bindings::{name}")).collect()
}

fn write_set(out: &mut Writer, set: u32, members: &[&Named]) {
    for Named { slot, constant, .. } in members {
        emit!(out, "/// {}", describe(slot));
        out.chain(format_args!("pub const {constant}: rt::Binding ="), &slot.calls());
    }

    let is_written = |slot: &Slot| {
        !(slot.hint.immutable_sampler && slot.resource.kind == DescriptorKind::Sampler)
    };
    let fields: Vec<_> = members.iter().filter(|it| is_written(it.slot)).collect();
    let is_slice = |slot: &Slot| !matches!(slot.resource.count, Length::Fixed(_));
    let borrows = fields.iter().any(|it| is_slice(it.slot));
    out.gap();
    let arguments = if fields.is_empty() {
        emit!(out, "/// Set {set}, which takes no resources.");
        emit!(out, "pub struct Set{set};");
        ""
    } else {
        emit!(out, "/// The resources of set {set}, as the types of the graphics API `R`.");
        let lifetime = if borrows { "'a, " } else { "" };
        out.open(format_args!("pub struct Set{set}<{lifetime}R: rt::Resources> {{"));
        for Named { slot, field, .. } in &fields {
            let one = format!("R::{}{}", resource_type(slot), block_argument(slot));
            emit!(out, "/// {}", describe(slot));
            match slot.resource.count {
                Length::Fixed(_) if !slot.resource.is_array => emit!(out, "pub {field}: {one},"),
                Length::Fixed(count) => emit!(out, "pub {field}: [{one}; {count}],"),
                _ => emit!(out, "pub {field}: &'a [{one}],"),
            }
        }
        out.close("}");
        if borrows { "<'_, R>" } else { "<R>" }
    };

    out.gap();
    out.open(format_args!(
        "impl<R: rt::Resources> rt::DescriptorSet<R> for Set{set}{arguments} {{"
    ));
    let constants: Vec<String> = members.iter().map(|it| it.constant.to_string()).collect();
    out.list(
        &format!("const LAYOUT: rt::SetLayout<'static> = rt::set({set}, &["),
        &constants,
        "]);",
    );
    out.gap();
    out.open("fn visit<'s>(&'s self, visitor: &mut impl rt::Visitor<'s, R>) {");
    for Named { slot, field, constant } in fields {
        let (method, block) = (Case::Snake.ident(&resource_type(slot)), block_argument(slot));
        let turbofish = if block.is_empty() { "" } else { "::" };
        let items = match slot.resource.is_array {
            _ if is_slice(slot) => format!("self.{field}"),
            true => format!("&self.{field}"),
            false => format!("rt::one(&self.{field})"),
        };
        emit!(out, "visitor.{method}s{turbofish}{block}(&{constant}, {items});");
    }
    out.close("}");
    out.close("}");
}

/// The name of a binding's associated type in the runtime's `Resources`.
fn resource_type(slot: &Slot) -> String {
    match slot.resource.kind {
        DescriptorKind::CombinedImageSampler if slot.hint.immutable_sampler => {
            "SampledImage".into()
        }
        DescriptorKind::Tensor
        | DescriptorKind::AtomicCounter
        | DescriptorKind::SampleWeightImage
        | DescriptorKind::BlockMatchImage
        | DescriptorKind::Mutable => "Other".into(),
        kind => format!("{kind:?}"),
    }
}

fn block_argument(slot: &Slot) -> String {
    match (slot.resource.kind, &slot.block) {
        (DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer, block) => {
            block.as_ref().map_or("<rt::Untyped>".into(), |path| format!("<super::{path}>"))
        }
        _ => String::new(),
    }
}

fn describe(slot: &Slot) -> String {
    let names: Vec<String> = slot.names.iter().map(|name| Code(name).to_string()).collect();
    let resource = &slot.resource;
    let (names, kind) = (names.join(" and "), resource.kind);
    let array = if resource.is_array { " array" } else { "" };
    format!("The {kind}{array} {names}, at set {}, binding {}.", resource.set, resource.binding)
}
