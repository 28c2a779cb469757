//! Checks that two stages mean the same by the bindings and push constants that they share.

use super::StageModule;
use crate::model::{
    Binding, Comparison, DescriptorKind, Diagnostic, Resource, StructId, Tolerance,
};
use crate::spirv::bind::numbers;

/// The disagreements between two stages of a pipeline.
pub fn check(first: &StageModule, second: &StageModule) -> Vec<Diagnostic> {
    let pair = Pair { first, second };
    let place = |member: &StageModule, binding: &Binding| {
        (numbers::space(member.target, binding.set, binding.kind), binding.binding)
    };
    let theirs = second.reflection.bindings();
    let mut errors = Vec::new();
    for a in first.reflection.bindings() {
        for b in theirs.iter().filter(|b| place(first, &a) == place(second, b)) {
            errors.extend(pair.binding(&a, b));
        }
    }
    for a in &first.reflection.push_constants {
        for b in &second.reflection.push_constants {
            errors.extend(pair.blocks(a.block, b.block, Tolerance::Disjoint));
        }
    }
    for a in &first.reflection.loose_uniforms {
        for b in &second.reflection.loose_uniforms {
            let same = (a.location, &a.description) == (b.location, &b.description);
            if !same && numbers::overlap((a.location, a.locations), (b.location, b.locations)) {
                let (ours, theirs) =
                    [a, b].map(|it| format!("`{} {}`", it.description, it.name)).into();
                let what = format!("uniform location {}", a.location.max(b.location));
                errors.push(pair.differs(&what, &ours, &theirs).about(&b.name));
            }
        }
    }
    errors
}

struct Pair<'m> {
    first: &'m StageModule,
    second: &'m StageModule,
}

impl Pair<'_> {
    fn differs(&self, what: &str, a: &str, b: &str) -> Diagnostic {
        let (first, second) = (self.first.label(), self.second.label());
        Diagnostic::error(format!("{what} is {a} in {first}, but {b} in {second}"))
    }

    fn binding(&self, a: &Binding, b: &Binding) -> Option<Diagnostic> {
        let ours = |index: &usize| &self.first.reflection.resources[*index];
        let theirs = |index: &usize| &self.second.reflection.resources[*index];
        let (a_name, b_name) = (&ours(&a.resources[0]).name, &theirs(&b.resources[0]).name);
        let differs = |x: &dyn std::fmt::Display, y: &dyn std::fmt::Display| {
            let place = format!("set {}, binding {}", a.set, a.binding);
            self.differs(&place, &format!("`{a_name}` ({x})"), &format!("`{b_name}` ({y})"))
                .about(b_name)
        };
        if ours(&a.resources[0]).heap_shared_with(theirs(&b.resources[0])).is_some() {
            return None;
        }
        if a.kind.merged_with(b.kind).is_none() {
            return Some(differs(&a.kind, &b.kind).with_help(
                "the stages share one layout: give each a binding of its own, \
                 or in HLSL set `register-shifts`",
            ));
        }
        // One sampler may serve a whole array of textures.
        let lone_sampler =
            (a.kind == DescriptorKind::Sampler) != (b.kind == DescriptorKind::Sampler);
        let gives_way =
            |it: &Resource, count| it.implied_length.is_some() && it.accepts_count(count);
        let fits = a.count.value() == b.count.value()
            || a.resources.iter().all(|index| gives_way(ours(index), &b.count))
            || b.resources.iter().all(|index| gives_way(theirs(index), &a.count));
        if !fits && !lone_sampler {
            return Some(differs(&a.count.describe_count(), &b.count.describe_count()));
        }
        let mut pairs = (a.resources.iter().map(ours))
            .flat_map(|a| b.resources.iter().map(theirs).map(move |b| (a, b)));
        pairs.find_map(|(a, b)| self.resources(a, b))
    }

    /// Variables on one binding are aliases, unless they have the same name.
    fn resources(&self, a: &Resource, b: &Resource) -> Option<Diagnostic> {
        if let (Some(a), Some(b)) = (a.block, b.block) {
            return self.blocks(a, b, Tolerance::None);
        }
        let (x, y) = (a.image?.describe(), b.image?.describe());
        (a.name == b.name && x != y)
            .then(|| self.differs(&format!("`{}`", a.name), &x, &y).about(&b.name))
    }

    fn blocks(&self, a: StructId, b: StructId, tolerance: Tolerance) -> Option<Diagnostic> {
        let (ours, theirs) = (&self.first.reflection, &self.second.reflection);
        let name = &ours[a].name;
        if *name != theirs[b].name {
            return None;
        }
        let changes = Comparison::of_blocks(ours, a, theirs, b, tolerance);
        let (first, second) = (self.first.label(), self.second.label());
        let error = Diagnostic::error(format!(
            "the block `{name}` differs between {first} and {second}: {}",
            changes.first()?
        ));
        Some(changes.into_iter().skip(1).fold(error, Diagnostic::with_note).about(name).with_help(
            "declare it once, in a header, or give the blocks different names if they are meant to differ",
        ))
    }
}
