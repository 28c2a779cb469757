//! How the model is stored in a recipe.

use super::*;
use crate::stored::{stored_enums, stored_structs};

stored_structs! {
    StructId { 0 }
    Reflection {
        version, transposed, entry_points, resources, push_constants, shader_records,
        heap_variables, loose_uniforms, spec_constants, capabilities, extensions, structs, pointees
    }
    SpecConstant { name, id, scalar, default }
    Capability { number, name }
    Constant { name, scalar, components }
    EntryPoint { name, stage, workgroup_size, inputs, outputs }
    Variable {
        name, block, location, component, index, scalar, rows, columns, lengths, arrayed, patch,
        per_primitive, used
    }
    Access { read, write }
    Image { dimension, arrayed, depth, multisampled, sample_type, format, input_attachment_index }
    Resource {
        name, set, binding, kind, count, is_array, access, block, image, comparison, sampled,
        used_by
    }
    PushConstants { name, block, offset, size, used_by }
    ShaderRecord { name, block, used_by }
    HeapVariable { name, block }
    LooseUniform { name, location, locations, description }
    Matrix { scalar, columns, rows, stride, row_major }
    Struct { name, members, size, extent, pointer_stride }
    Member { name, offset, ty, size, extent }
    Expression { steps }
}

stored_enums! {
    DescriptorKind {
        Sampler, CombinedImageSampler, SampledImage, StorageImage, UniformTexelBuffer,
        StorageTexelBuffer, UniformBuffer, StorageBuffer, InputAttachment, AccelerationStructure,
        Tensor, AtomicCounter, SampleWeightImage, BlockMatchImage
    }
    Dimension { D1, D2, D3, Cube, Rect, Buffer, Subpass }
    Scalar { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, BF16, F8E4M3, F8E5M2 }
    Type {
        Scalar(a), Vector(a, b), Matrix(a), Array { element, length, stride }, Struct(a), Pointer(a)
    }
    Length { Fixed(a), Runtime, Specialized { default, expression } }
    Step { Literal(a), Constant { id, default }, Binary(a, b, c), Select(a, b, c) }
    Operator {
        Add, Subtract, Multiply, Divide, SignedDivide, Remainder, SignedRemainder, SignedModulo,
        ShiftLeft, ShiftRight, SignedShiftRight, And, Or, Xor, Equal, Less, SignedLess
    }
}
