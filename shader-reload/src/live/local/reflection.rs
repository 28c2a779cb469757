//! Turns the compiler's model of one entry point into the public one.

use shader_build::internal::model::{self, Type};

use super::twin;
use crate::reflection::{
    Array, Image, Member, MemberType, PushConstants, Reflection, Resource, SpecConstant, Struct,
    Variable,
};

pub(super) fn convert(model: &model::Reflection) -> Reflection {
    let entry = &model.entry_points[0];
    let push = |it: &model::PushConstants| PushConstants {
        name: it.name.clone(),
        offset: it.offset,
        size: it.size,
        block: it.block.0,
    };
    let constant = |it: &model::SpecConstant| SpecConstant {
        name: it.name.clone(),
        id: it.id,
        scalar: twin(it.scalar),
        default_bits: it.default,
    };
    let layout = |it: &model::Struct| Struct {
        name: it.name.clone(),
        size: it.size,
        members: it.members.iter().map(|it| member(it, model.transposed)).collect(),
    };
    let sides = entry.workgroup_size.as_ref();
    Reflection {
        stage: twin(entry.stage),
        entry_point: entry.name.clone(),
        resources: model.resources.iter().map(resource).collect(),
        push_constants: model.push_constants.first().map(push),
        inputs: entry.inputs.iter().map(variable).collect(),
        outputs: entry.outputs.iter().map(variable).collect(),
        spec_constants: model.spec_constants.iter().map(constant).collect(),
        workgroup_size: sides.map(|sides| sides.each_ref().map(|side| side.value().unwrap_or(1))),
        structs: model.structs.iter().map(layout).collect(),
    }
}

fn resource(resource: &model::Resource) -> Resource {
    Resource {
        name: resource.name.clone(),
        set: resource.set,
        binding: resource.binding,
        kind: twin(resource.kind),
        count: resource.count.value(),
        is_writable: resource.access.write,
        is_used: !resource.used_by.is_empty(),
        is_comparison: resource.comparison || resource.image.is_some_and(|it| it.depth),
        image: resource.image.map(|it| Image {
            dimension: twin(it.dimension),
            arrayed: it.arrayed,
            multisampled: it.multisampled,
            sample_type: twin(it.sample_type),
            format: it.format,
        }),
        block: resource.block.map(|id| id.0),
    }
}

fn variable(variable: &model::Variable) -> Variable {
    Variable {
        name: variable.name.clone(),
        location: variable.location,
        scalar: twin(variable.scalar),
        components: variable.rows,
        vectors: variable.vectors(),
    }
}

/// In a `transposed` module, SPIR-V's columns are the source's rows.
fn member(member: &model::Member, transposed: bool) -> Member {
    let numbers = |scalar, (columns, column_stride), (rows, row_stride)| MemberType::Numbers {
        scalar: twin(scalar),
        columns,
        rows,
        column_stride,
        row_stride,
    };
    let (mut inner, mut arrays) = (&member.ty, Vec::new());
    let ty = loop {
        break match *inner {
            Type::Array { ref element, ref length, stride } => {
                arrays.push(Array { length: length.value(), stride });
                inner = element;
                continue;
            }
            Type::Scalar(scalar) => numbers(scalar, (1, 0), (1, scalar.size())),
            Type::Vector(scalar, rows) => numbers(scalar, (1, 0), (rows, scalar.size())),
            Type::Matrix(model::Matrix { scalar, columns, rows, stride, row_major }) => {
                let (columns, rows) = match row_major {
                    true => ((columns, scalar.size()), (rows, stride)),
                    false => ((columns, stride), (rows, scalar.size())),
                };
                if transposed {
                    numbers(scalar, rows, columns)
                } else {
                    numbers(scalar, columns, rows)
                }
            }
            Type::Struct(id) => MemberType::Struct { index: id.0 },
            Type::Pointer(_) => MemberType::Address,
        };
    };
    Member { name: member.name.clone(), offset: member.offset, arrays, ty }
}
