//! Checks WGSL that wgpu gets as its author wrote it.

use shader_worker::WGSL;

use super::{findings, refusals, resources, tidy, validate};
use crate::compile::backend::glslang::Pool;
use crate::model::{CompiledModule, DescriptorKind, Diagnostic, Reflection, Resource};
use crate::plan::Job;
use crate::spirv::editor::Editor;
use crate::spirv::{self, Op};

const OWN_LAYOUT: &str = "create this pipeline's layout yourself";

/// What the job's back ends lack for `text`, which is that of `module`.
pub fn check_text(
    text: &str,
    module: &CompiledModule,
    pool: &Pool,
    job: &Job,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let mut backends = findings::checked_backends(job);
    let mut found = resources::check(&module.reflection, &backends);
    backends.retain(|backend| found.iter().all(|finding| finding.backend != *backend));
    found.extend(validate::text_with_naga(pool, job, text, &backends)?.findings);
    let mut found = findings::diagnostics(&found, job);
    found.extend(module.reflection.resources.iter().filter_map(without_layout));
    if spirv::instructions(&module.reflected)?.any(|it| it.op == Op::ImageTexelPointer) {
        let warning =
            Diagnostic::warning("`Layouts` cannot be made for an `atomic` storage texture");
        found.push(warning.about("atomic").with_help(OWN_LAYOUT));
    }
    if found.iter().any(Diagnostic::is_error) { Err(found) } else { Ok(found) }
}

/// A warning for what wgpu runs, and the runtime's `Layouts` cannot describe.
fn without_layout(resource: &Resource) -> Option<Diagnostic> {
    let what = match resource.kind {
        DescriptorKind::AccelerationStructure => "an acceleration structure",
        DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer if resource.is_array => {
            "an array of buffers"
        }
        DescriptorKind::StorageImage if resource.image?.format == 0 => {
            "a `bgra8unorm` storage texture"
        }
        _ => return None,
    };
    let message = format!("`Layouts` cannot be made for `{}`, which is {what}", resource.name);
    Some(Diagnostic::warning(message).about(&resource.name).with_help(OWN_LAYOUT))
}

/// The module with the mark for which the runtime looks.
pub fn marked(words: &[u32]) -> Result<Vec<u32>, Diagnostic> {
    let mut module = Editor::parse(words, refusals::of_opcode)?;
    tidy::mark(&mut module);
    module.into_words()
}

/// `text` as a browser needs it, and the name of its entry point.
pub fn for_browsers(
    text: &str,
    reflection: &Reflection,
    pool: &Pool,
    job: &Job,
) -> Result<(String, Vec<String>), Vec<Diagnostic>> {
    let mut found = resources::check(reflection, &[WGSL]);
    let report = validate::text_with_naga(pool, job, text, &[WGSL])?;
    found.extend(found.is_empty().then_some(report.findings).into_iter().flatten());
    if found.is_empty() {
        Ok((report.wgsl, report.entry_points))
    } else {
        Err(findings::errors(&found, job))
    }
}
