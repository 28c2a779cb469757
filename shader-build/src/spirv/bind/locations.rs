//! Gives a location to each GLSL input, output and loose uniform that has none.

use super::numbers::{NumberRun, Taken};
use super::rules::Patch;
use crate::model::{AutomaticNumbers, Declarations, Diagnostic, Storage, Target};
use crate::spirv::reflect::Reader;
use crate::spirv::{Decoration, Op, StorageClass};

/// The variables that compete for one range of locations.
#[derive(Default)]
struct Side {
    taken: Taken,
    /// The rank in the source, the id and the number of locations.
    open: Vec<(usize, u32, u32)>,
}

impl Side {
    fn assign(mut self, patch: &mut Patch) -> Vec<NumberRun> {
        self.open.sort();
        let place = |&(_, id, count): &(usize, u32, u32)| {
            let location = self.taken.take_lowest(count);
            patch.push((id, Decoration::Location, location));
            (location, count)
        };
        self.open.iter().map(place).collect()
    }
}

/// Notes the locations that it chose in `automatic`.
pub fn assign(
    reader: &Reader,
    source: &Declarations,
    target: Target,
    patch: &mut Patch,
    automatic: &mut AutomaticNumbers,
) -> Result<(), Diagnostic> {
    let module = &reader.module;
    // A GLSL module has exactly one.
    let Some(entry) = reader.entries()?.pop() else { return Ok(()) };
    let (mut inputs, mut outputs) = (Side::default(), Side::default());
    for &global in &entry.interface {
        let (side, storage) = match global.class {
            StorageClass::Input => (&mut inputs, Storage::In),
            _ => (&mut outputs, Storage::Out),
        };
        let flattened = reader.flatten(global, entry.stage)?;
        let Some(first) = flattened.variables.first() else { continue };
        let name = module.name(global.id).or_else(|| first.block.clone());
        let declaration = name.and_then(|name| source.find(storage, &name));
        let runs = flattened.variables.iter().map(|item| (item.location, item.locations()));
        // An installed compiler may have chosen a location itself.
        if flattened.located && declaration.is_none_or(|declaration| declaration.location) {
            runs.for_each(|run| side.taken.insert(run));
        } else {
            let order = declaration.map_or(usize::MAX, |declaration| declaration.order);
            side.open.push((order, global.id, runs.map(|(_, count)| count).sum()));
        }
    }
    // What has no known declaration goes by its id, and glslang's debug information changes ids.
    let is_by_id = |side: &Side| side.open.iter().filter(|it| it.0 == usize::MAX).count() > 1;
    if module.debug_set.is_imported() && (is_by_id(&inputs) || is_by_id(&outputs)) {
        return Err(Diagnostic::error("`auto-bind` would choose other locations"));
    }
    automatic.inputs = inputs.assign(patch);
    automatic.outputs = outputs.assign(patch);
    if target == Target::OpenGl4_5 {
        automatic.uniforms = loose_uniforms(reader, source)?.assign(patch);
    }
    Ok(())
}

/// glslang makes a variable of each element of an array in an HLSL struct, and gives every one
/// the `[[vk::location]]` of the whole.
pub fn spread_elements(
    reader: &Reader,
    class: StorageClass,
    patch: &mut Patch,
) -> Result<(), Diagnostic> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct Element {
        /// The array's name and location.
        array: (String, u32),
        indices: Vec<u32>,
        id: u32,
        locations: u32,
    }
    let mut elements = Vec::new();
    for entry in reader.entries()? {
        for &global in entry.interface.iter().filter(|global| global.class == class) {
            let name = reader.module.name(global.id).unwrap_or_default();
            let Some((array, indices)) = name.split_once('[') else { continue };
            let indices = indices.split(['[', ']']).filter(|index| !index.is_empty());
            let Ok(indices) = indices.map(str::parse).collect() else { continue };
            if let [element] = &reader.flatten(global, entry.stage)?.variables[..] {
                let array = (array.to_owned(), element.location);
                elements.push(Element {
                    array,
                    indices,
                    id: global.id,
                    locations: element.locations(),
                });
            }
        }
    }
    elements.sort();
    for array in elements.chunk_by(|a, b| a.array == b.array).filter(|array| array.len() > 1) {
        let (.., mut location) = array[0].array;
        for element in array {
            patch.push((element.id, Decoration::Location, location));
            location += element.locations;
        }
    }
    Ok(())
}

fn loose_uniforms(reader: &Reader, source: &Declarations) -> Result<Side, Diagnostic> {
    let module = &reader.module;
    let mut side = Side::default();
    for global in module.globals.iter().filter(|it| it.class == StorageClass::UniformConstant) {
        let count = reader.uniform_locations(global.ty, 0)?;
        let declaration =
            module.name(global.id).and_then(|name| source.find(Storage::Other, &name));
        let is_opaque =
            matches!(reader.peel(global.ty)?.0.op, Op::TypeImage | Op::TypeSampledImage);
        match module.value(global.id, Decoration::Location) {
            Some(location) if is_opaque || declaration.is_none_or(|it| it.location) => {
                side.taken.insert((location, count));
            }
            // Its binding is enough.
            _ if is_opaque => {}
            _ => side.open.push((declaration.map_or(usize::MAX, |it| it.order), global.id, count)),
        }
    }
    Ok(side)
}
