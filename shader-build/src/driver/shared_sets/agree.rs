//! Checks that a shader declares the resources of its shared sets as their headers do.

use std::sync::Arc;

use crate::codegen::SharedSet;
use crate::driver::state::{CompiledGroup, CompiledJob};
use crate::model::{
    Binding, BindingHint, Choice, Comparison, Diagnostic, Length, Reflection, Resource, Stage,
    Target, Tolerance,
};
use crate::spirv::link::StageModule;
use crate::support::text::shorten;

/// The errors are about a name in the shader, and have the header's declaration in a note.
pub(super) fn check(
    job: &CompiledJob,
    module: &StageModule,
    sets: &[(&Arc<SharedSet>, &CompiledGroup)],
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (index, (set, header)) in sets.iter().enumerate() {
        if let Some((other, _)) = sets[..index].iter().find(|it| it.0.number == set.number) {
            let (first, second) = (&other.name, &set.name);
            let message = format!(
                "the shared sets `{first}` and `{second}` are both set {} here",
                set.number
            );
            let error = Diagnostic::error(message)
                .with_help("a shader or pipeline can have only one of them");
            return vec![error.in_file(&module.file)];
        }
        let api = |target| (target == Target::Wgpu, target == Target::OpenGl4_5);
        if api(module.target) != api(set.target) {
            let (name, ours, theirs) = (&set.name, module.target.word(), set.target.word());
            let message =
                format!("the shared set `{name}` is for `{theirs}`, and this shader for `{ours}`");
            let help = "give the shader a header of its own, or the header this `target` in a rule";
            return vec![Diagnostic::error(message).with_help(help).in_file(&module.file)];
        }
        let shader = SetUser {
            job,
            reflection: &module.reflection,
            set,
            bindings: set.reflection.bindings(),
        };
        for own in &module.reflection.resources {
            let Some((error, theirs)) = shader.disagreement(own) else { continue };
            let error = error.about(&own.name).in_file(&module.file);
            errors.push(error.with_note(declaration(set, header, theirs)));
        }
    }
    errors
}

/// Where the header declares `resource`, with that line.
fn declaration(set: &SharedSet, header: &CompiledGroup, resource: Option<&Resource>) -> String {
    let Some(resource) = resource else {
        let all = set
            .reflection
            .resources
            .iter()
            .map(|it| format!("`{}` at binding {}", it.name, it.binding));
        return format!(
            "`{}` declares {}",
            header.jobs[0].unit.label,
            shorten(&Vec::from_iter(all).join(", "))
        );
    };
    let place = header.locate(Diagnostic::error("").about(&resource.name)).0;
    let file = place.file.unwrap_or_default();
    match place.line.zip(place.excerpt) {
        Some((line, text)) => {
            format!("the set has it from {file}:{line}: {}", shorten(text.trim()))
        }
        None => format!("the set has it from {file}"),
    }
}

struct SetUser<'m, 'a> {
    job: &'m CompiledJob<'a>,
    reflection: &'m Reflection,
    set: &'m SharedSet,
    bindings: Vec<Binding>,
}

impl<'m> SetUser<'m, '_> {
    /// The error for one of the shader's resources, and the set's resource that it is about.
    fn disagreement(&self, own: &Resource) -> Option<(Diagnostic, Option<&'m Resource>)> {
        let (declared, number) = (&self.set.reflection, self.set.number);
        let block_name = |of: &'m Reflection, it: &Resource| it.block.map(|id| &of[id].name);
        let own_block = block_name(self.reflection, own);
        let is_here = |it: &&Resource| (it.set, it.binding) == (own.set, own.binding);
        let here = || declared.resources.iter().filter(is_here);
        let namesake = here().find(|it| it.name == own.name).or_else(|| {
            here().find(|it| own_block.is_some() && block_name(declared, it) == own_block)
        });
        let error = |what: String| {
            Diagnostic::error(format!(
                "`{}` disagrees with the shared set `{}`: {what}",
                own.name, self.set.name
            ))
        };
        // Another set may have a resource of the same name.
        if own.set != number {
            return None;
        }
        if let (None, Some(moved)) =
            (namesake, declared.resources.iter().find(|it| it.name == own.name))
        {
            return Some((
                error(here_and_there(
                    format!("at binding {}", own.binding),
                    format!("at binding {}", moved.binding),
                )),
                Some(moved),
            ));
        }
        let Some(binding) = self.bindings.iter().find(|it| it.binding == own.binding) else {
            let error = error(format!("that has no binding {}", own.binding));
            let owner = own.name.strip_suffix("_count");
            let help = match declared.resources.iter().any(|it| Some(&*it.name) == owner) {
                true => {
                    "a shared set has no hidden counters: count in a `RWStructuredBuffer<uint>` of its own"
                }
                false => "declare it in the set's header, or move it to another set",
            };
            return Some((error.with_help(help), None));
        };
        let theirs = namesake.unwrap_or(&declared.resources[binding.resources[0]]);
        if let Some(what) = self.in_declaration(own, theirs, binding, namesake.is_some()) {
            let help = "the header is compiled on its own, with the `defines` and `target` that the settings give it";
            let is_included = self.job.unit.sets.iter().all(|it| it.name != self.set.name);
            let help = if is_included { help } else { "declare it as the header does" };
            return Some((error(what).with_help(help), Some(theirs)));
        }
        let (what, help) = self.in_use(own, theirs, binding)?;
        Some((error(what).with_help(help), Some(theirs)))
    }

    fn in_declaration(
        &self,
        own: &Resource,
        theirs: &Resource,
        binding: &Binding,
        is_namesake: bool,
    ) -> Option<String> {
        if own.kind.merged_with(binding.kind).or(own.heap_shared_with(theirs)) != Some(binding.kind)
        {
            return Some(here_and_there(format!("a {}", own.kind), format!("a {}", binding.kind)));
        }
        let capacity = self.set.options.hint_for(&self.set.reflection, theirs).capacity;
        let count = capacity.map_or(binding.count.clone(), Length::Fixed);
        let needed = own.implied_length.or(own.count.value());
        if needed.zip(count.value()).is_some_and(|(needed, count)| needed > count) {
            let needed = needed.map_or(Length::Runtime, Length::Fixed);
            return Some(here_and_there(needed.describe_count(), count.describe_count()));
        }
        if own.access.write && !binding.access.write {
            return Some(here_and_there("writable".into(), "`readonly`".into()));
        }
        // The elements of a bindless array may each hold something else, which aliases then read.
        let is_alias = !is_namesake && binding.is_array && self.set.target != Target::Wgpu;
        let images = own.image.zip(theirs.image).map(|(a, b)| (a.describe(), b.describe()));
        if let Some((ours, theirs)) = images.filter(|(a, b)| a != b && !is_alias) {
            return Some(here_and_there(ours, theirs));
        }
        let (ours, theirs) = own.block.zip(theirs.block).filter(|_| !is_alias)?;
        let changes = Comparison::of_blocks(
            &self.set.reflection,
            theirs,
            self.reflection,
            ours,
            Tolerance::Removal,
        );
        (!changes.is_empty()).then(|| format!("here {}", changes.join(", and ")))
    }

    /// What is wrong with how the shader uses a resource, or with its hints, and the help for it.
    fn in_use(
        &self,
        own: &Resource,
        theirs: &Resource,
        binding: &Binding,
    ) -> Option<(String, String)> {
        let hint = self.job.unit.rust.hint_for(self.reflection, own);
        if hint != BindingHint::default()
            && own.name == theirs.name
            && hint != self.set.options.hint_for(&self.set.reflection, theirs)
        {
            let help = "put them in the package's table, or in a rule that matches the header";
            return Some(("`bindings` gives it other hints here".into(), help.into()));
        }
        if own.used_by.is_empty() {
            return None;
        }
        let stage: Stage = self.reflection.entry_points[*own.used_by.first()?].stage;
        if self.set.stages_for(binding).is_some_and(|stages| !stages.contains(&stage)) {
            let what = format!("the {} stage reads it, but does not see it", stage.name());
            return Some((what, format!("list `{}` among the set's `stages`", stage.name())));
        }
        if self.set.target != Target::Wgpu {
            return None;
        }
        if binding.access != own.access {
            let help = "wgpu wants the same access in the shader as in the layout";
            return Some(("`readonly` or `writeonly` differs".into(), help.into()));
        }
        let compares = own.comparison || own.image.is_some_and(|image| image.depth);
        (compares != theirs.comparison && (compares || own.sampled || own.image.is_none())).then(
            || {
                let help = match compares {
                    true => format!(
                        "wgpu's layout must say so: set `bindings.{}.comparison = true`",
                        theirs.name
                    ),
                    false => "wgpu's layout is for one or the other: bind it twice".into(),
                };
                (
                    format!(
                        "it is {}used for depth comparison here",
                        if compares { "" } else { "not " }
                    ),
                    help,
                )
            },
        )
    }
}

fn here_and_there(here: String, there: String) -> String {
    format!("it is {here} here, and {there} there")
}
