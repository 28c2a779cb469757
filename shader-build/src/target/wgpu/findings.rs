//! Words what back ends cannot run: once for each cause, with all the back ends that share it.

use shader_worker::{Finding, WGSL};

use super::refusals;
use crate::model::{Choice, Clue, Diagnostic, Language, Target, WgpuBackend};
use crate::plan::Job;

const NATIVE: [WgpuBackend; 3] = [WgpuBackend::Vulkan, WgpuBackend::Metal, WgpuBackend::Dx12];

/// Findings speak GLSL. These are their words for an author of WGSL.
const IN_WGSL: &[(&str, &str)] = &[
    ("`readonly`", "`read`"),
    ("`writeonly`", "`write`"),
    ("`double`", "`f64`"),
    ("`float`", "`f32`"),
    ("`shared`", "`workgroup`"),
    ("`noperspective`", "`@interpolate(linear)`"),
    ("`sampler2DArray`", "`texture_2d_array`"),
    ("`texelFetch`", "`textureLoad`"),
    ("`gl_WorkGroupID`", "`workgroup_id`"),
    ("`gl_ClipDistance`", "`clip_distances`"),
    ("`gl_PrimitiveID`", "`primitive_index`"),
    ("`gl_ViewIndex`", "`view_index`"),
    ("`gl_BaryCoordEXT`", "`barycentric`"),
    ("`gl_Position.w`", "its position's `w`"),
    ("`gl_FragCoord.w`", "its position's `w`"),
    ("push constants", "immediates"),
    ("a part of SPIR-V", "a part of WGSL there"),
];

/// The back ends that a job is checked for, as settings spell them. Other targets have none.
pub fn checked_backends(job: &Job) -> Vec<&'static str> {
    let checked = match &job.options.backends[..] {
        [] if job.options.target == Target::Wgpu => &NATIVE[..],
        listed => listed,
    };
    checked.iter().map(|backend| backend.word()).collect()
}

/// That those of `backends` which are `affected` lack something. `name` is the declaration at fault.
pub fn lacks(
    backends: &[&str],
    affected: &[&str],
    (construct, name): (&str, &str),
    fix: &str,
) -> Vec<Finding> {
    let finding = |backend: &&str| Finding {
        backend: (*backend).into(),
        complaint: format!("does not support {construct}"),
        fix: fix.into(),
        name: name.into(),
        ..Finding::default()
    };
    backends.iter().filter(|it| affected.contains(it)).map(finding).collect()
}

/// Errors if the job lists its back ends, and else warnings.
pub fn diagnostics(findings: &[Finding], job: &Job) -> Vec<Diagnostic> {
    let errors = errors(findings, job).into_iter();
    if !job.options.backends.is_empty() {
        return errors.collect();
    }
    let note = "with a list in `backends`, only those are checked, and this is an error";
    errors.map(|error| error.into_warning().with_note(note)).collect()
}

pub fn errors(findings: &[Finding], job: &Job) -> Vec<Diagnostic> {
    let mut causes: Vec<(Finding, Vec<&str>)> = Vec::new();
    for finding in findings {
        let cause = Finding { backend: String::new(), ..finding.clone() };
        match causes.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, backends)) if backends.contains(&&*finding.backend) => {}
            Some((_, backends)) => backends.push(&finding.backend),
            None => causes.push((cause, vec![&finding.backend])),
        }
    }
    causes.into_iter().map(|(cause, backends)| error(cause, &backends, job)).collect()
}

fn error(finding: Finding, backends: &[&str], job: &Job) -> Diagnostic {
    if finding.opcode != 0 {
        return refusals::of_instruction(finding.opcode);
    }
    let quoted = |backend: &&str| format!("`{backend}`");
    let start = WgpuBackend::MESSAGE_START;
    let who = match backends {
        [] | [""] => "wgpu".into(),
        [WGSL] => "WGSL".into(),
        [only] => format!("{start} `{only}`"),
        [others @ .., last] => {
            format!("{start} {} and `{last}`", Vec::from_iter(others.iter().map(quoted)).join(", "))
        }
    };
    let Finding { complaint, fix, note, name, spellings, function, occurrence, .. } = finding;
    let words = IN_WGSL.iter().filter(|_| job.options.language == Language::Wgsl);
    let [complaint, fix] = [complaint, fix]
        .map(|text| words.clone().fold(text, |text, (glsl, wgsl)| text.replace(glsl, wgsl)));
    let mut error = Diagnostic::error(format!("{who} {complaint}")).with_help(fix);
    error.0.notes.extend((!note.is_empty()).then_some(note));
    error.0.subject = (!name.is_empty()).then_some(name);
    let function = if function.is_empty() { job.entry_name().into() } else { function };
    error.0.clue = Some(Clue { spellings, function, occurrence });
    error
}
