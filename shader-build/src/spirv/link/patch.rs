//! Writes new numbers into a module and its reflection.
//!
//! The module may be stripped of names and of unused variables, so it is patched by number.

use super::StageModule;
use crate::model::{DescriptorKind, Diagnostic, Resource, Target};
use crate::spirv::bind::numbers::{self, NumberRun, SPLIT_SAMPLER_OFFSET};
use crate::spirv::reflect::Reader;
use crate::spirv::{self, Decoration, StorageClass};

/// One range of numbers in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    /// The bindings of one [`numbers::space`].
    Bindings(u32),
    Inputs,
    Outputs,
    Uniforms,
}

/// Runs of numbers, each with its new first number.
pub type Moves = Vec<(Space, NumberRun, u32)>;

/// The binding of the texture that `resource` is the split-off sampler of, for wgpu.
pub fn split_from(member: &StageModule, resource: &Resource) -> Option<u32> {
    if member.target != Target::Wgpu || resource.kind != DescriptorKind::Sampler {
        return None;
    }
    let binding = resource.binding.checked_sub(SPLIT_SAMPLER_OFFSET)?;
    let is_texture = |other: &Resource| {
        (other.set, other.binding) == (resource.set, binding)
            && resource.name.starts_with(&other.name)
    };
    member.reflection.resources.iter().any(is_texture).then_some(binding)
}

fn moved(moves: &Moves, space: Space, number: u32) -> Option<u32> {
    let (_, run, first) =
        moves.iter().find(|it| it.0 == space && numbers::overlap(it.1, (number, 1)))?;
    Some(first.saturating_add(number - run.0))
}

pub fn apply(member: &mut StageModule, moves: &Moves) -> Result<(), Diagnostic> {
    let mut moves = moves.clone();
    for resource in &member.reflection.resources {
        let space = Space::Bindings(resource.set);
        if let Some(to) =
            split_from(member, resource).and_then(|texture| moved(&moves, space, texture))
        {
            moves.push((space, (resource.binding, 1), to.saturating_add(SPLIT_SAMPLER_OFFSET)));
        }
    }
    let target = member.target;
    let bindings = |set, kind| Space::Bindings(numbers::space(target, set, kind));

    let (reader, mut patch) = (Reader::new(&member.words)?, Vec::new());
    for descriptor in reader.descriptors()? {
        let space = bindings(descriptor.set, descriptor.kind);
        let to = descriptor.binding.and_then(|binding| moved(&moves, space, binding));
        patch.extend(to.map(|to| (descriptor.id, Decoration::Binding, to)));
    }
    for global in &reader.module.globals {
        let space = match global.class {
            StorageClass::Input => Space::Inputs,
            StorageClass::Output => Space::Outputs,
            StorageClass::UniformConstant => Space::Uniforms,
            _ => continue,
        };
        let location = reader.module.value(global.id, Decoration::Location);
        let to = location.and_then(|location| moved(&moves, space, location));
        patch.extend(to.map(|to| (global.id, Decoration::Location, to)));
    }
    spirv::decorate(&mut member.words, &patch)?;

    let update =
        |space, number: &mut u32| *number = moved(&moves, space, *number).unwrap_or(*number);
    let StageModule { reflection, automatic, .. } = member;
    for resource in &mut reflection.resources {
        update(bindings(resource.set, resource.kind), &mut resource.binding);
    }
    for uniform in &mut reflection.loose_uniforms {
        update(Space::Uniforms, &mut uniform.location);
    }
    for entry in &mut reflection.entry_points {
        entry.inputs.iter_mut().for_each(|input| update(Space::Inputs, &mut input.location));
        entry.outputs.iter_mut().for_each(|output| update(Space::Outputs, &mut output.location));
    }
    reflection.sort();
    automatic.bindings.iter_mut().for_each(|(set, binding)| update(Space::Bindings(*set), binding));
    automatic
        .open_arrays
        .iter_mut()
        .for_each(|(set, binding)| update(Space::Bindings(*set), binding));
    automatic.inputs.iter_mut().for_each(|run| update(Space::Inputs, &mut run.0));
    automatic.outputs.iter_mut().for_each(|run| update(Space::Outputs, &mut run.0));
    automatic.uniforms.iter_mut().for_each(|run| update(Space::Uniforms, &mut run.0));
    Ok(())
}
