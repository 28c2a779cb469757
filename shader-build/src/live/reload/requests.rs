//! Compiles the variants that a program asks for while it runs.

use std::sync::Arc;

use super::catalog::Catalog;
use super::guard;
use super::judge::reloaded;
use super::listing::ShaderFiles;
use super::report::{Accepted, Problem, Request, RequestedSource, Verdict};
use crate::driver::{Session, SetHeaders, without_repeats};
use crate::live::seen::Seen;
use crate::model::{Diagnostic, VariantValue};
use crate::plan::{Group, Job, Plan, Profile, Selection, UnitKind};
use crate::source::Inputs;
use crate::spirv::link::Pipeline;
use crate::support::text::is_identifier;

/// What a request is compiled from.
pub(super) struct RequestCompiler<'a> {
    pub session: &'a Session,
    pub catalog: &'a Catalog,
    pub files: Option<&'a ShaderFiles>,
}

impl RequestCompiler<'_> {
    pub fn compile(&self, request: &Request) -> (Verdict, Seen) {
        let mut inputs = Inputs::default();
        let (verdict, mut seen) = match self.group(request, &mut inputs) {
            Ok(group) => self.compile_group(group),
            Err(errors) => (Err(Problem::Errors(errors)), Seen::default()),
        };
        seen.add(&inputs);
        (verdict, seen)
    }

    fn compile_group(&self, group: Group) -> (Verdict, Seen) {
        // What is vendored was compiled without these defines.
        let plan = Plan { groups: vec![group], ignores_vendored: true, ..Plan::default() };
        let group = &self.session.compile(&plan, &|_, _, _| {})[0];
        let linking = group.link_and_translate(self.session, &SetHeaders::default(), &|_| true);
        let warnings = without_repeats(group.with_paths(linking.diagnostics));
        let seen = Seen::by(group.jobs.iter());
        let Some(linked) = linking.linked else { return (Err(Problem::Errors(warnings)), seen) };
        let mut modules = Vec::new();
        for (job, module) in linked.modules.iter().enumerate() {
            let entries = 0..module.reflection.entry_points.len();
            modules.extend(entries.map(|entry| Arc::new(reloaded(&linked, job, entry, None))));
        }
        (Ok(Accepted { modules, warnings }), seen)
    }

    fn group(&self, request: &Request, inputs: &mut Inputs) -> Result<Group, Vec<Diagnostic>> {
        request.defines.iter().try_for_each(|(name, value)| self.check_define(name, value))?;
        let mut parts = request.sources.iter().map(|source| match source {
            RequestedSource::Embedded(index) => self.embedded(*index).map_err(Vec::from),
            RequestedSource::File(label) => self.file(label, inputs),
        });
        let mut group = parts.next().ok_or(Diagnostic::error("a variant needs a shader"))??;
        for part in parts {
            let part = part?;
            if part.root != group.root {
                let (first, other) = (&group.units[0].label, &part.units[0].label);
                let message = format!("`{first}` and `{other}` are in different packages");
                return Err(Diagnostic::error(message).into());
            }
            group.units.extend(part.units);
        }
        for unit in &mut group.units {
            unit.wanted = true;
            for job in &mut unit.jobs {
                request.defines.iter().try_for_each(|(name, value)| define(job, name, value))?;
            }
        }
        if group.units.len() > 1 && group.units.iter().all(|unit| unit.jobs.len() == 1) {
            let name = Vec::from_iter(group.units.iter().map(|unit| &*unit.label)).join(" + ");
            let stages = (0..group.units.len()).map(|job| vec![job]).collect();
            group.pipelines.push(Pipeline { name, stages });
        }
        Ok(group)
    }

    fn check_define(&self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let cause = if !is_identifier(name) {
            "that is no name for a macro"
        } else if value.contains(['\n', '\r']) {
            "its value has more than one line"
        } else if self.catalog.is_guarded && !guard::is_plain(name, value) {
            "a server takes no value that could name a file"
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("cannot define `{name}`: {cause}")))
    }

    /// A group with just the job of one of the program's shaders.
    fn embedded(&self, index: usize) -> Result<Group, Diagnostic> {
        let found = self.catalog.groups.iter().find_map(|served| {
            let job = served.slots.iter().find(|slot| slot.shader.index == index)?.shader.job;
            Some((&served.group, served.jobs().nth(job)?))
        });
        let (group, (unit, job)) = found.ok_or(Diagnostic::error(
            "one of its shaders is not watched, and a notice has said why",
        ))?;
        let mut unit = unit.clone();
        unit.jobs = vec![job.clone()];
        let (root, has_manifest) = (group.root.clone(), group.has_manifest);
        Ok(Group { root, selection: 0, has_manifest, units: vec![unit], pipelines: Vec::new() })
    }

    /// A group with each entry point of a file, in its first variant.
    fn file(&self, label: &str, inputs: &mut Inputs) -> Result<Group, Vec<Diagnostic>> {
        let missing = || {
            Diagnostic::error(format!("there is no shader file `{label}`"))
                .with_note("a path starts at the shader folder, and a header is no shader")
        };
        let Some((package, name)) = self.files.and_then(|files| files.get(label)) else {
            let causes = self.files.iter().flat_map(|files| files.errors.iter().cloned());
            return Err(causes.chain([missing()]).collect());
        };
        let selection = Selection::File { name: name.into(), linked: false };
        let plan = self.session.plan(package, &selection, Profile::Debug);
        inputs.extend(&plan.inputs);
        if plan.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(plan.diagnostics);
        }
        let found = plan.groups.into_iter().find_map(|mut group| {
            group.units.retain(|unit| unit.name == name && unit.kind == UnitKind::Shader);
            group.pipelines.clear();
            let jobs = &mut group.units.first_mut()?.jobs;
            let first = jobs.first()?.variant.clone();
            jobs.retain(|job| job.variant == first);
            Some(group)
        });
        Ok(found.ok_or_else(missing)?)
    }
}

/// An axis keeps the rules by which its words and its `false` become macros.
fn define(job: &mut Job, name: &str, value: &str) -> Result<(), Diagnostic> {
    let Some((_, old)) = job.variant.iter_mut().find(|(axis, _)| axis == name) else {
        job.options.defines.insert(name.into(), value.into());
        return Ok(());
    };
    let words = job.variant_words.iter().filter(|(axis, _)| axis == name);
    let words = Vec::from_iter(words.map(|(_, word)| &**word));
    let error =
        |cause| Diagnostic::error(format!("cannot define the axis `{name}` as {value}: {cause}"));
    *old = match (&*old, value) {
        (VariantValue::Preset(_), _) => return Err(error("ask for the shader of that preset")),
        (VariantValue::Bool(_), "1" | "true") => VariantValue::Bool(true),
        (VariantValue::Bool(_), "0" | "false") => VariantValue::Bool(false),
        _ if words.contains(&value) => VariantValue::Word(value.into()),
        // A word that nothing numbers would equal every other in an `#if`.
        _ if !words.is_empty() => {
            return Err(error("that is none of its words").suggest(value, &words));
        }
        _ => VariantValue::Integer(value.parse().map_err(|_| error("that is no integer"))?),
    };
    Ok(())
}
