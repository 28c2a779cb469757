//! The push-constant ranges of a shader's or a pipeline's layout, and the structs that it takes.

use super::shared::{SharedPath, struct_id};
use super::slots::stage_mask;
use crate::model::{Diagnostic, SharedPushRange, Stage};

/// What one shader has to do with push constants.
#[derive(Clone)]
pub(super) struct ShaderPush {
    pub file: String,
    pub stage: Stage,
    /// Where its own start and end, and their name.
    pub own: Option<(u32, u32, String)>,
    /// Its struct, unless no types are generated.
    pub path: Option<SharedPath>,
    /// The `push-range` setting.
    pub shared: Option<SharedPushRange>,
}

/// An expression for the one range that `push-range` gives any of `shaders`.
pub(super) fn shared_range(shaders: &[&ShaderPush]) -> Result<Option<String>, Diagnostic> {
    let Some((first, range)) = shaders.iter().find_map(|it| Some((it, it.shared.as_ref()?))) else {
        return Ok(None);
    };
    for ShaderPush { file, stage, own, shared, .. } in shaders {
        let refuse =
            |message: String, help: &str| Diagnostic::error(message).with_help(help).in_file(file);
        if shared.as_ref().is_some_and(|it| it != range) {
            let message = format!(
                "`{}` and `{file}` are in one pipeline, but differ in `push-range`",
                first.file
            );
            return Err(refuse(message, "set it once, for the package"));
        }
        let Some((_, end, name)) = own else { continue };
        if *end > range.size {
            let message = format!(
                "the push constants `{name}` end at byte {end}, past the `push-range` of {}",
                range.size
            );
            return Err(refuse(
                message,
                "raise it: every device takes 128 bytes, and many take more",
            )
            .about(name));
        }
        if range.stages.as_ref().is_some_and(|stages| !stages.contains(stage)) {
            let message =
                format!("`push-range` does not give `{name}` to the {} stage", stage.name());
            return Err(refuse(message, "list it among that setting's `stages`").about(name));
        }
    }
    Ok(Some(format!("rt::push_range({}, 0, {})", stage_mask(range.stages.as_deref()), range.size)))
}

/// An expression for each range. Vulkan allows a stage in only one, so that of several shaders
/// covers them all.
pub(super) fn own_ranges(shaders: &[&ShaderPush]) -> Vec<String> {
    let mut ranges: Vec<((u32, u32), Stage)> = Vec::new();
    for (stage, &(start, end, _)) in
        shaders.iter().filter_map(|it| Some((it.stage, it.own.as_ref()?)))
    {
        match ranges.iter_mut().find(|(_, known)| *known == stage) {
            Some((range, _)) => *range = (range.0.min(start), range.1.max(end)),
            None => ranges.push(((start, end), stage)),
        }
    }
    ranges.sort();
    let expression = |sharers: &[((u32, u32), Stage)]| {
        let ((start, end), _) = sharers[0];
        let stages = stage_mask(Some(&Vec::from_iter(sharers.iter().map(|it| it.1))));
        format!("rt::push_range({stages}, {start}, {})", end - start)
    };
    ranges.chunk_by(|a, b| a.0 == b.0).map(expression).collect()
}

/// An expression for the ids of the only structs that the layout is to take, if it is limited to some.
///
/// Programs from before shared sets and ranges may use one shader's layout for another, and stay free to.
pub(super) fn only_structs(shaders: &[&ShaderPush], has_shared_set: bool) -> Option<String> {
    let is_limited = has_shared_set || shaders.iter().any(|it| it.shared.is_some());
    let paths = shaders.iter().filter(|it| it.own.is_some()).map(|it| it.path.as_deref());
    let mut ids: Vec<String> =
        paths.map(|path| Some(format!("0x{}", struct_id(path?)))).collect::<Option<_>>()?;
    ids.sort();
    ids.dedup();
    is_limited.then(|| format!("&[{}]", ids.join(", ")))
}
