//! Decides whether an edited shader can run under the Rust and the layouts of the built one.
//!
//! Asking for less is fine. Values that pass between stages are not judged here: both sides may
//! change together, and linking checks that they still agree. Nor is what the device must have,
//! which only the program knows.

use crate::model::{
    Comparison, EntryPoint, Length, PushConstants, Reflection, Resource, Stage, StructId,
    Tolerance, Variable,
};

/// What stands in the way of a reload, one sentence each.
pub fn changes(built: &Reflection, edited: &Reflection) -> Vec<String> {
    let mut edit = Edit { built, edited, changes: Vec::new() };
    edited.entry_points.iter().for_each(|entry| edit.entry_point(entry));
    edited.resources.iter().for_each(|resource| edit.resource(resource));
    edited.push_constants.iter().for_each(|push| edit.push_constants(push));
    edit.unbound_blocks();
    edit.constants();
    // Several blocks may hold the struct that changed.
    let mut seen = std::collections::BTreeSet::new();
    edit.changes.retain(|change| seen.insert(change.clone()));
    edit.changes
}

/// What keeps one resource of `edited` from a layout that was made of `built`.
#[cfg(feature = "watch")]
pub fn of_resource(built: &Reflection, edited: &Reflection, new: &Resource) -> Vec<String> {
    let mut edit = Edit { built, edited, changes: Vec::new() };
    edit.resource(new);
    edit.changes
}

/// Likewise for its push constants.
#[cfg(feature = "watch")]
pub fn of_push_constants(
    built: &Reflection,
    edited: &Reflection,
    new: &PushConstants,
) -> Vec<String> {
    let mut edit = Edit { built, edited, changes: Vec::new() };
    edit.push_constants(new);
    edit.changes
}

struct Edit<'r> {
    built: &'r Reflection,
    edited: &'r Reflection,
    changes: Vec<String>,
}

impl Edit<'_> {
    fn note(&mut self, change: String) {
        self.changes.push(change);
    }

    fn differs(&mut self, what: &str, from: impl ToString, to: impl ToString) {
        let (from, to) = (from.to_string(), to.to_string());
        if from != to {
            self.note(format!("{what} changed from {from} to {to}"));
        }
    }

    fn block(&mut self, old: StructId, new: StructId) {
        let changes = Comparison::of_blocks(self.built, old, self.edited, new, Tolerance::Renaming);
        self.changes.extend(changes);
    }

    fn entry_point(&mut self, new: &EntryPoint) {
        let same = |old: &&EntryPoint| old.name == new.name && old.stage == new.stage;
        let Some(old) = self.built.entry_points.iter().find(same) else {
            return self.note(format!("the {} entry point {} is new", new.stage.name(), new.name));
        };
        if old.workgroup_size != new.workgroup_size {
            let size = |entry: &EntryPoint| {
                entry.workgroup_size.iter().flatten().map(length).collect::<Vec<_>>().join(" x ")
            };
            self.note(format!("the workgroup size changed from {} to {}", size(old), size(new)));
        }
        match new.stage {
            Stage::Vertex => self.variables("vertex input", &old.inputs, &new.inputs),
            Stage::Fragment => self.variables("fragment output", &old.outputs, &new.outputs),
            _ => {}
        }
    }

    fn variables(&mut self, what: &str, old: &[Variable], new: &[Variable]) {
        let place = |variable: &Variable| match (variable.component, variable.index) {
            (0, 0) => variable.location.to_string(),
            (component, 0) => format!("{} (component {component})", variable.location),
            (component, index) => {
                format!("{} (component {component}, index {index})", variable.location)
            }
        };
        for new in new {
            let (what, to) = (format!("the {what} {}", new.name), place(new));
            let namesake = old.iter().find(|old| old.name == new.name);
            match namesake.or_else(|| old.iter().find(|old| place(old) == to)) {
                None => self.note(format!("{what} was added at location {to}")),
                Some(old) if place(old) != to => {
                    self.note(format!("{what} moved from location {} to {to}", place(old)));
                }
                Some(old) => self.differs(&what, old.describe(), new.describe()),
            }
        }
    }

    fn resource(&mut self, new: &Resource) {
        let (name, built) = (&new.name, &self.built.resources);
        let place =
            |resource: &Resource| format!("set {}, binding {}", resource.set, resource.binding);
        let here = |old: &&Resource| (old.set, old.binding) == (new.set, new.binding);
        let namesakes = || built.iter().filter(|old| old.name == *name);
        let same_kind = || built.iter().filter(here).find(|old| old.kind == new.kind);
        // Resources that share a name and a binding are told apart by all else.
        let same = namesakes().find(|old| *old == new);
        let namesake = same.or_else(|| namesakes().find(here)).or_else(|| namesakes().next());
        let Some(old) = namesake.or_else(same_kind).or_else(|| built.iter().find(here)) else {
            return self.note(format!("{name} was added at {}", place(new)));
        };
        if !here(&old) {
            return self.note(format!("{name} moved from {} to {}", place(old), place(new)));
        }
        if old.kind != new.kind {
            return self.differs(name, old.kind, new.kind);
        }
        let shrank =
            matches!((&old.count, &new.count), (Length::Fixed(a), Length::Fixed(b)) if b < a);
        let fits = old.count == Length::Runtime && new.implied_length.is_some();
        if old.count != new.count && !shrank && !fits {
            let (from, to) = (length(&old.count), length(&new.count));
            self.note(format!("the count of {name} changed from {from} to {to}"));
        }
        if new.access.write && !old.access.write {
            self.note(format!("{name} is no longer read-only"));
        }
        if new.access.read && !old.access.read {
            self.note(format!("{name} is no longer write-only"));
        }
        if let (Some(old), Some(new)) = (old.image, new.image) {
            self.differs(name, old.describe(), new.describe());
        }
        let compares = |it: &Resource| it.comparison || it.image.is_some_and(|image| image.depth);
        if compares(old) != compares(new) && !new.used_by.is_empty() {
            let now = if compares(new) { "now" } else { "no longer" };
            self.note(format!("{name} is {now} used for depth comparison"));
        }
        if let (Some(old), Some(new)) = (old.block, new.block) {
            self.block(old, new);
        }
    }

    fn push_constants(&mut self, new: &PushConstants) {
        let built = &self.built.push_constants;
        match built.iter().find(|old| old.name == new.name).or(built.first()) {
            // A range that grew has a member that moved, grew or is new.
            Some(old) => self.block(old.block, new.block),
            None => self.note(format!("the push constants {} were added", new.name)),
        }
    }

    /// Shader records, blocks in heaps, and what addresses lead to.
    fn unbound_blocks(&mut self) {
        let blocks = |reflection: &Reflection| -> Vec<StructId> {
            (reflection.shader_records.iter().map(|record| record.block))
                .chain(reflection.heap_variables.iter().filter_map(|variable| variable.block))
                .chain(reflection.pointees.iter().copied())
                .collect()
        };
        let (built, edited) = (self.built, self.edited);
        let old_blocks = blocks(built);
        let (old_prints, new_prints) = match old_blocks[..] {
            [] => Default::default(),
            _ => (built.fingerprints(), edited.fingerprints()),
        };
        for new in blocks(edited) {
            if old_blocks.iter().any(|old| old_prints[old.0] == new_prints[new.0]) {
                continue;
            }
            match old_blocks.iter().find(|&&old| built[old].name == edited[new].name) {
                Some(&old) => self.block(old, new),
                None => self.note(format!("the block {} was added", edited[new].name)),
            }
            // Each comparison may walk every struct, and one reason is enough.
            if !self.changes.is_empty() {
                break;
            }
        }
    }

    fn constants(&mut self) {
        for new in &self.edited.spec_constants {
            let (name, built) = (&new.name, &self.built.spec_constants);
            let same_id = built.iter().find(|old| old.id == new.id);
            let namesake = || built.iter().find(|old| old.name == *name);
            // The program does not set a new constant, which so keeps its default.
            let Some(old) = same_id.filter(|old| old.name == *name).or_else(namesake).or(same_id)
            else {
                continue;
            };
            self.differs(&format!("the id of {name}"), old.id, new.id);
            self.differs(name, old.scalar.describe(1, 1), new.scalar.describe(1, 1));
            self.differs(
                &format!("the default of {name}"),
                old.default_value(),
                new.default_value(),
            );
        }
        for new in &self.edited.loose_uniforms {
            match self.built.loose_uniforms.iter().find(|old| old.name == new.name) {
                Some(old) => {
                    self.differs(
                        &format!("the location of {}", new.name),
                        old.location,
                        new.location,
                    );
                    self.differs(&new.name, &old.description, &new.description);
                }
                None => self.note(format!("{} was added at location {}", new.name, new.location)),
            }
        }
    }
}

fn length(length: &Length) -> String {
    match (length, length.spec_id()) {
        (Length::Fixed(value), _) => value.to_string(),
        (Length::Runtime, _) => "runtime-sized".into(),
        (Length::Specialized { default, .. }, Some(id)) => format!("{default} (constant {id})"),
        (Length::Specialized { default, .. }, None) => format!("{default} (specialized)"),
    }
}
