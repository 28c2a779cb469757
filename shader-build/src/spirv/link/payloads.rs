//! Checks that the stages of a pipeline mean the same by the payloads that they hand each other.

use super::StageModule;
use crate::model::{Diagnostic, Payload, PayloadKind, Stage};

/// The findings for one variant of each stage, each in the file of the stage that reads.
pub fn check(stages: &[&StageModule]) -> Vec<Diagnostic> {
    let all =
        || stages.iter().flat_map(|&it| it.reflection.payloads.iter().map(move |own| (it, own)));
    let mut found = Vec::new();
    for (reader, read) in all().filter(|(stage, payload)| is_read(stage, payload)) {
        let written = all().filter(|(stage, it)| it.kind == read.kind && !is_read(stage, it));
        let written = Vec::from_iter(written);
        if written.iter().any(|(_, it)| it.members == read.members) {
            continue;
        }
        let finding = match read.kind {
            PayloadKind::Task => {
                of_mesh_shader(stages, reader, read, written.first().map(|it| it.1))
            }
            _ => of_ray_shader(reader, read, &written),
        };
        found.extend(finding.map(|it| it.about(&read.name).in_file(&reader.file)));
    }
    found
}

fn is_read(stage: &StageModule, payload: &Payload) -> bool {
    match payload.kind {
        PayloadKind::Task => stage.stage() == Stage::Mesh,
        PayloadKind::HitAttribute => stage.stage() != Stage::Intersection,
        PayloadKind::Ray | PayloadKind::Callable => payload.is_incoming,
    }
}

/// It is an error only where the mesh shader is sure to read something else than was written.
fn of_mesh_shader(
    stages: &[&StageModule],
    mesh: &StageModule,
    read: &Payload,
    written: Option<&Payload>,
) -> Option<Diagnostic> {
    let reads = format!("{} has the payload {}", mesh.label(), read.describe());
    let is_used = !read.used_by.is_empty();
    let Some(task) = stages.iter().find(|it| it.stage() == Stage::Task) else {
        let warning = Diagnostic::warning(format!("{reads}, but the pipeline has no task shader"));
        return Some(
            warning.with_help("list the task shader that writes it, or remove the payload"),
        );
    };
    let writes = written.map_or("none".into(), Payload::describe);
    let error = Diagnostic::error(format!("{reads}, but {} has {writes}", task.label()))
        .with_help("declare its type once, in a header that both include");
    let is_wrong = is_used && !written.is_some_and(|written| is_start_of(read, written));
    Some(if is_wrong { error } else { error.into_warning() })
}

/// Whether `part` is `whole` without some members at its end, or with a shorter last array.
fn is_start_of(part: &Payload, whole: &Payload) -> bool {
    let element = |ty: &String| ty.rsplit_once('[').map_or(ty.clone(), |it| it.0.to_owned());
    let Some((last, before)) = part.members.split_last() else { return true };
    part.size <= whole.size
        && whole.members.starts_with(before)
        && whole.members.get(before.len()).is_some_and(|it| element(it) == element(last))
}

/// Only the program's binding table says which shaders meet, so this can be no more than a warning.
fn of_ray_shader(
    reader: &StageModule,
    read: &Payload,
    written: &[(&StageModule, &Payload)],
) -> Option<Diagnostic> {
    let what = match read.kind {
        // A triangle's hit gives its barycentrics, with no intersection shader.
        PayloadKind::HitAttribute
            if matches!(&*read.members.join(" "), "vec2" | "vec3" | "float float") =>
        {
            return None;
        }
        PayloadKind::HitAttribute => "hit attribute",
        PayloadKind::Callable => "callable data",
        _ => "ray payload",
    };
    let message =
        format!("{} takes the {what} {}, which no stage passes", reader.label(), read.describe());
    let notes =
        written.iter().map(|(stage, it)| format!("{} passes {}", stage.label(), it.describe()));
    let warning = notes.fold(Diagnostic::warning(message), Diagnostic::with_note);
    (!written.is_empty())
        .then(|| warning.with_help("declare its type once, in a header that all include"))
}
