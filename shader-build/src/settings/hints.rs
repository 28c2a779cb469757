//! Which entries of the `bindings` setting hold for a resource.

use glob::Pattern;

use super::RustOptions;
use super::readers::WILDCARDS;
use crate::model::{BindingHint, DescriptorKind, Length, Reflection, Resource};

impl RustOptions {
    /// The entry for the resource's name, or for its block's, or else what patterns say of it.
    pub(crate) fn hint_for(&self, reflection: &Reflection, resource: &Resource) -> BindingHint {
        let block = resource.block.map(|id| &reflection[id].name);
        if let Some(named) = self.bindings.get(&resource.name).or_else(|| self.bindings.get(block?))
        {
            return named.clone();
        }
        let mut matching = Vec::from_iter(self.patterns_for(reflection, resource));
        // A longer pattern is the more particular, and so wins.
        matching.sort_by_key(|(pattern, _)| pattern.len());
        matching.into_iter().fold(BindingHint::default(), |old, (_, new)| BindingHint {
            dynamic: old.dynamic || new.dynamic,
            capacity: new.capacity.or(old.capacity),
            immutable_sampler: old.immutable_sampler || new.immutable_sampler,
            filtering: new.filtering.or(old.filtering),
            comparison: old.comparison || new.comparison,
        })
    }

    /// Each pattern that matches `resource`, with those of its keys that can apply, if any can.
    pub(crate) fn patterns_for<'a>(
        &'a self,
        reflection: &'a Reflection,
        resource: &'a Resource,
    ) -> impl Iterator<Item = (&'a String, BindingHint)> {
        let names = [Some(&resource.name), resource.block.map(|id| &reflection[id].name)];
        let matches = move |pattern: Pattern| names.iter().flatten().any(|it| pattern.matches(it));
        let patterns = self.bindings.iter().filter(|(key, _)| key.contains(WILDCARDS));
        let matching = patterns.filter(move |(key, _)| Pattern::new(key).is_ok_and(matches));
        let applicable = matching.map(|(key, hint)| (key, hint.applicable_to(resource)));
        applicable.filter(|(_, hint)| *hint != BindingHint::default())
    }
}

impl BindingHint {
    /// The part of it that suits a resource of this kind.
    pub(crate) fn applicable_to(&self, resource: &Resource) -> Self {
        use DescriptorKind::*;
        let has_sampler = matches!(resource.kind, Sampler | CombinedImageSampler);
        let samples = has_sampler || resource.kind == SampledImage;
        let is_open =
            !matches!(resource.count, Length::Fixed(_)) || resource.implied_length.is_some();
        Self {
            dynamic: self.dynamic && matches!(resource.kind, UniformBuffer | StorageBuffer),
            capacity: self.capacity.filter(|_| is_open),
            immutable_sampler: self.immutable_sampler && has_sampler,
            filtering: self.filtering.filter(|_| samples),
            comparison: self.comparison && samples,
        }
    }
}
