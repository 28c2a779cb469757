//! Resolves resources of different kinds on one binding, where Vulkan counts only those that are used.

use crate::model::{DescriptorKind, Diagnostic, Reflection, Resource};
use crate::spirv::remove;

/// Removes from `words` the unused resources that share a binding with another kind, and gives a
/// warning for each. `reflection` is that of `words`, before or after they are prepared for a target.
pub fn remove_unused(
    words: &mut Vec<u32>,
    reflection: &Reflection,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut warnings = Vec::new();
    for sharers in reflection.resources.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding)) {
        let used = sharers.iter().find(|it| !it.used_by.is_empty());
        let kept: Option<DescriptorKind> = used.map(|it| it.kind);
        let first = used.unwrap_or(&sharers[0]);
        if sharers.iter().any(|it| clash(first, it))
            && remove::descriptors(words, (first.set, first.binding), kept)?
        {
            for removed in sharers.iter().filter(|it| used.is_none_or(|used| clash(used, it))) {
                let others = sharers.iter().find(|it| clash(removed, it));
                warnings.push(warning(removed, used.or(others).unwrap_or(first), ""));
            }
        }
    }
    Ok(warnings)
}

/// Whether they have one binding, and no one descriptor serves both.
pub fn clash(a: &Resource, b: &Resource) -> bool {
    (a.set, a.binding) == (b.set, b.binding)
        && a.kind.merged_with(b.kind).or(a.heap_shared_with(b)).is_none()
}

/// `whose` says where `other` is, if not in the same shader.
pub fn warning(removed: &Resource, other: &Resource, whose: &str) -> Diagnostic {
    Diagnostic::warning(format!(
        "`{}` ({}) shares {} with `{}` ({}){whose}",
        removed.name,
        removed.kind,
        removed.describe_place(),
        other.name,
        other.kind
    ))
    .about(&removed.name)
    .with_note("it is not used, so it is left out of the module and the layout")
    .with_help("give it a binding of its own, or remove it")
}
