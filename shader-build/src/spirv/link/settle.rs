//! Changes a stage's bindings to suit the other stages of its pipelines, where Vulkan allows that.

use std::collections::{BTreeSet, HashMap};

use super::{LinkedPipeline, StageModule};
use crate::model::{DescriptorKind, Diagnostic, Length, Resource, Target};
use crate::spirv::bind::overlaps;
use crate::spirv::remove;

/// Each two members that meet in a pipeline, both ways round.
fn pairs(pipelines: &[LinkedPipeline]) -> BTreeSet<(usize, usize)> {
    let combinations = pipelines.iter().flat_map(|it| &it.combinations).map(|it| &it.members);
    let pairs = combinations.flat_map(|all| all.iter().flat_map(|a| all.iter().map(|b| (*a, *b))));
    pairs.filter(|(a, b)| a != b).collect()
}

/// Makes an array that the source leaves open runtime-sized if it is so in another stage.
pub fn spread_runtime_arrays(members: &mut [StageModule], pipelines: &[LinkedPipeline]) {
    let mut resources = members.iter().flat_map(|it| &it.reflection.resources);
    if resources.all(|it| it.implied_length.is_none()) {
        return;
    }
    // One sampler may serve a whole array of textures, so samplers count apart.
    let key = |it: &Resource| (it.set, it.binding, it.kind == DescriptorKind::Sampler);
    let runtime_sized = |member: &StageModule| -> BTreeSet<_> {
        member
            .reflection
            .resources
            .iter()
            .filter(|it| it.count == Length::Runtime)
            .map(key)
            .collect()
    };
    let (pairs, mut has_changed) = (pairs(pipelines), true);
    while std::mem::take(&mut has_changed) {
        for &(ours, theirs) in &pairs {
            let lacking = &runtime_sized(&members[theirs]) - &runtime_sized(&members[ours]);
            for resource in &mut members[ours].reflection.resources {
                if resource.implied_length.is_some() && lacking.contains(&key(resource)) {
                    resource.leave_open();
                    has_changed = true;
                }
            }
        }
    }
}

/// Removes the resources that a stage does not use and another has as a different kind. It gives a
/// warning for each.
pub fn remove_unused_overlaps(
    members: &mut [StageModule],
    pipelines: &[LinkedPipeline],
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (mut first_at, mut warnings) = (HashMap::new(), Vec::new());
    // OpenGL counts each class of resource apart.
    let with_sets = members.iter().filter(|it| it.target != Target::OpenGl4_5);
    let mut resources = with_sets.flat_map(|it| &it.reflection.resources);
    if pipelines.is_empty()
        || !resources
            .any(|it| overlaps::clash(first_at.entry((it.set, it.binding)).or_insert(it), it))
    {
        return Ok(warnings);
    }
    for (ours, theirs) in pairs(pipelines) {
        let (others, whose) =
            (members[theirs].reflection.resources.clone(), members[theirs].label());
        let StageModule { words, reflection, file, .. } = &mut members[ours];
        for other in &others {
            let clashing = || reflection.resources.iter().filter(|it| overlaps::clash(it, other));
            if clashing().next().is_none() || clashing().any(|it| !it.used_by.is_empty()) {
                continue;
            }
            if remove::descriptors(words, (other.set, other.binding), Some(other.kind))? {
                let warning =
                    |it| overlaps::warning(it, other, &format!(" of {whose}")).in_file(&*file);
                warnings.extend(clashing().map(warning));
                reflection.resources.retain(|it| !overlaps::clash(it, other));
                reflection.drop_unreached_structs();
            }
        }
    }
    Ok(warnings)
}
