//! Makes the jobs of a shader: one for each entry point of each variant.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::planner::Planner;
use super::{
    EntryMarks, EntrySettings, InspectedFile, Job, Plan, Unit, identify, pipelines, variants,
};
use crate::model::{Diagnostic, Language, Stage, Variant, VariantValue};
use crate::settings::Layer;
use crate::source::{Content, Source};
use crate::support::files;

const STAGE_HELP: &str = "name the file like `a.frag`, add `#pragma shader_stage(fragment)`, or set `stage` or `entry-points` for it";

const WGSL_STAGE_HELP: &str = "mark each entry point with `@vertex`, `@fragment` or `@compute`";

/// A function's name and its stage.
type PlannedEntry = (String, Stage);

impl Planner<'_> {
    /// None for a header. `template` has the stage that the file's name or the settings give.
    pub(super) fn jobs(
        &mut self,
        unit: &mut Unit,
        inline: Option<Arc<Content>>,
        is_explicit: bool,
        layer: &Layer,
        template: Job,
    ) -> Result<Vec<Job>, Diagnostic> {
        let listed = layer.plan.entry_points.as_deref();
        let of_variant = |variant: &Variant| in_variant(layer, &template, variant);
        // Each variant with its marks, or one with no variant for them all.
        let mut found = vec![(None, EntryMarks::default())];
        let (path, mut text) = (files::tidy(&self.package.root.join(&unit.name)), None);
        if template.options.language != Language::Glsl
            || template.stage.is_none()
            || listed.is_some()
        {
            let has_all_stages = listed.is_some_and(|all| all.iter().all(|it| it.1.is_some()));
            unit.marked = (!has_all_stages).then(|| EntrySettings {
                stage: template.stage,
                listed: listed.map(<[_]>::to_vec),
            });
            let (Plan { loader, inputs, .. }, inspector) = (&mut *self.plan, self.inspector);
            inputs.files.extend(inline.is_none().then(|| path.clone()));
            let content = inline.map_or_else(|| loader.text(&path), |content| Ok(Some(content)))?;
            let content = content.ok_or_else(|| Diagnostic::error("there is no such file"))?;
            text = Some(Arc::clone(&content));
            let source = Source { name: unit.name.clone(), path: path.clone(), content };
            let varying = variants::macros(layer).collect();
            let (root, has_manifest) = (&self.package.root, self.package.has_manifest);
            let file = InspectedFile { root, has_manifest, loader, unit, source, varying };
            found = match (!has_all_stages)
                .then(|| inspector.certain_marks(&file, &template, inputs))
            {
                None => found,
                Some(Some(marks)) => vec![(None, marks)],
                Some(None) => {
                    let inspect = |variant| {
                        Ok((inspector.marks(&file, &of_variant(&variant), inputs)?, variant))
                    };
                    let all: Result<Vec<_>, Diagnostic> =
                        variants::expand(layer)?.into_iter().map(inspect).collect();
                    all?.into_iter().map(|(marks, variant)| (Some(variant), marks)).collect()
                }
            };
        }

        // The first release took such files for headers, so a package that holds one must ask for it.
        let mut unasked = None;
        let is_unmarked =
            |it: &(_, EntryMarks)| it.1.stage.is_none() && it.1.entry_points.is_empty();
        if template.stage.is_none() && listed.is_none() && found.iter().all(is_unmarked) {
            let text = text.filter(|_| template.options.language == Language::Glsl);
            // No header can have a `#version`.
            let is_whole = is_explicit || text.as_ref().is_some_and(|it| it.version().is_some());
            let sections = text.filter(|_| is_whole).map_or(Ok(Vec::new()), |it| it.sections());
            let has_sections = !sections.as_ref().is_ok_and(Vec::is_empty);
            let usual = identify::usual_stage(&unit.name).filter(|_| is_whole);
            let is_shader = has_sections || usual.is_some();
            if is_shader && !is_explicit && !self.is_asked_for(&unit.label) {
                unasked = Some(unasked_warning(&unit.label, has_sections));
            } else if is_shader && has_sections {
                unit.marked = None;
                return section_jobs(sections?.into_iter().map(|it| it.stage), layer, &template);
            } else if is_shader {
                unit.marked.iter_mut().for_each(|it| it.stage = usual);
                found.iter_mut().for_each(|(_, marks)| marks.stage = usual.map(Ok));
            }
        }

        let in_its_language = |it: Diagnostic| match template.options.language {
            Language::Wgsl => it.with_help(WGSL_STAGE_HELP),
            _ => it,
        };
        let entries: Vec<_> = found
            .iter()
            .map(|(_, marks)| entry_points(marks, listed, template.stage))
            .collect::<Result<_, _>>()
            .map_err(in_its_language)?;
        if let Some(empty) = entries.iter().position(Vec::is_empty) {
            let (variant, marks) = found.swap_remove(empty);
            if entries.iter().all(Vec::is_empty) && !is_explicit {
                let warning = unasked.or_else(|| stageless_warning(marks).map(in_its_language));
                self.plan.stageless.extend(warning.map(|warning| (path, warning)));
                return Ok(Vec::new());
            }
            let variant = variant
                .filter(|it| !it.is_empty())
                .map(|it| format!("in the variant {}", variants::describe(&it)));
            let notes = variant.into_iter().chain(marks.doubt.map(|doubt| doubt.message().into()));
            return Err(notes.fold(in_its_language(no_stage()), Diagnostic::with_note));
        }

        let mut names: Vec<&str> = Vec::new();
        for (name, _) in entries.iter().flatten() {
            names.extend((!names.contains(&&**name)).then_some(&**name));
        }
        let (variants, mut jobs) = (variants::expand(layer)?, Vec::new());
        for &name in &names {
            for (variant, entries) in variants.iter().zip(entries.iter().cycle()) {
                jobs.extend(entries.iter().filter(|it| it.0 == name).map(|&(_, stage)| Job {
                    entry: (names != ["main"]).then(|| name.to_owned()),
                    stage: Some(stage),
                    ..of_variant(variant)
                }));
            }
        }
        Ok(jobs)
    }

    /// Whether a pipeline, or a rule with its extension, names the file. Outside a package all is asked for.
    pub(super) fn is_asked_for(&self, label: &str) -> bool {
        let settings = &self.package.settings;
        let extension = label.rfind('.').map_or(label, |dot| &label[dot..]);
        let mut patterns =
            settings.rules_for(label).into_iter().flat_map(|it| &settings.rules[it].patterns);
        let mut stages = settings.package.pipelines.iter().flatten().flat_map(|(_, it)| &it.stages);
        !self.package.has_manifest
            || patterns.any(|it| it.as_str().ends_with(extension) && it.matches(label))
            || stages.any(|stage| pipelines::split(stage).0 == label)
    }
}

/// One job for each variant of each stage that `#pragma stage` names.
fn section_jobs(
    stages: impl Iterator<Item = Stage>,
    layer: &Layer,
    template: &Job,
) -> Result<Vec<Job>, Diagnostic> {
    let (variants, mut jobs) = (variants::expand(layer)?, Vec::new());
    for stage in BTreeSet::from_iter(stages) {
        jobs.extend(variants.iter().map(|variant| Job {
            entry: Some(stage.name().into()),
            stage: Some(stage),
            is_section: true,
            ..in_variant(layer, template, variant)
        }));
    }
    Ok(jobs)
}

pub(super) fn unasked_warning(label: &str, has_sections: bool) -> Diagnostic {
    let pattern = match label.rsplit_once('.') {
        Some((_, extension)) if !has_sections => format!("**/*.{extension}"),
        _ => label.into(),
    };
    Diagnostic::warning(
        "this file looks like a shader, but no setting names it, and so it is not compiled",
    )
    .with_note("if it is a header, give it `stage = \"header\"` in a rule")
    .with_help(format!(
        "add `{{ match = {pattern:?} }}` to `rules` under [package.metadata.shaders]"
    ))
}

/// `template` in one variant, with the defines of its preset.
fn in_variant(layer: &Layer, template: &Job, variant: &Variant) -> Job {
    let mut job = Job { variant: variant.clone(), ..template.clone() };
    let Some((_, VariantValue::Preset(preset))) = variant.first() else { return job };
    let defines =
        variants::presets(layer).iter().filter(|(name, _)| name == preset).flat_map(|it| &it.1);
    for (name, value) in defines {
        job.options.defines.insert(name.clone(), value.clone());
        job.explicit.insert(format!("defines.{name}"), value.clone());
    }
    job
}

/// The entry points that `marks` and the settings give, or none for a header.
pub(super) fn entry_points(
    marks: &EntryMarks,
    listed: Option<&[(String, Option<Stage>)]>,
    stage: Option<Stage>,
) -> Result<Vec<PlannedEntry>, Diagnostic> {
    let stage = if stage.is_some() { stage } else { marks.stage.clone().transpose()? };
    let stage_of = |name: &str| match marks.entry_points.iter().find(|it| it.0 == name) {
        Some((_, marked)) => marked.or(stage).or(Some(Stage::Compute)),
        None => stage,
    };
    let with_stage = |(name, given): &(String, Option<Stage>)| {
        let unknown = || no_stage().with_note(format!("`entry-points` lists `{name}`"));
        Ok((name.clone(), given.or_else(|| stage_of(name)).ok_or_else(unknown)?))
    };
    let mut entries = listed
        .unwrap_or(&marks.entry_points)
        .iter()
        .map(with_stage)
        .collect::<Result<Vec<_>, Diagnostic>>()?;
    if let (Some(stage), None) = (stage, listed) {
        entries.retain(|entry| entry.1 == stage);
        // A stray `[numthreads]` on a helper does not make `a.comp` a file of several shaders.
        if entries.is_empty() || entries.iter().any(|(name, _)| name == "main") {
            entries = vec![("main".into(), stage)];
        }
    }
    Ok(entries)
}

pub(crate) fn no_stage() -> Diagnostic {
    Diagnostic::error("cannot tell the shader's stage").with_help(STAGE_HELP)
}

/// The warning for a file without entry points that looks as if it were meant to have some.
fn stageless_warning(marks: EntryMarks) -> Option<Diagnostic> {
    let warning = match marks.doubt {
        Some(doubt) => {
            Diagnostic::warning("cannot tell whether this file is a shader, so it is not compiled")
                .with_note(doubt.message())
        }
        None if marks.defines_main => Diagnostic::warning(
            "this file defines `main`, but it has no stage and so is not compiled",
        ),
        None => return None,
    };
    Some(
        warning
            .with_note("if it is a header, give it `stage = \"header\"` in a rule")
            .with_help(STAGE_HELP),
    )
}
