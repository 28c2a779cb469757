//! The opcodes that the rules look for. `GROUP` stands for `GroupNonUniform`.

pub const EXTENSION: u32 = 10;
pub const ENTRY_POINT: u32 = 15;
pub const EXECUTION_MODE: u32 = 16;
pub const CAPABILITY: u32 = 17;
pub const TYPE_BOOL: u32 = 20;
pub const TYPE_INT: u32 = 21;
pub const TYPE_FLOAT: u32 = 22;
pub const TYPE_VECTOR: u32 = 23;
pub const TYPE_MATRIX: u32 = 24;
pub const TYPE_IMAGE: u32 = 25;
pub const TYPE_ARRAY: u32 = 28;
pub const TYPE_RUNTIME_ARRAY: u32 = 29;
pub const TYPE_STRUCT: u32 = 30;
pub const TYPE_POINTER: u32 = 32;
pub const CONSTANT_TRUE: u32 = 41;
pub const CONSTANT: u32 = 43;
pub const CONSTANT_NULL: u32 = 46;
pub const SPEC_CONSTANT: u32 = 50;
pub const SPEC_CONSTANT_OP: u32 = 52;
pub const FUNCTION: u32 = 54;
pub const FUNCTION_CALL: u32 = 57;
pub const VARIABLE: u32 = 59;
pub const IMAGE_TEXEL_POINTER: u32 = 60;
pub const LOAD: u32 = 61;
pub const STORE: u32 = 62;
pub const COPY_MEMORY: u32 = 63;
pub const ACCESS_CHAIN: u32 = 65;
pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
pub const DECORATE: u32 = 71;
pub const MEMBER_DECORATE: u32 = 72;
pub const BIT_FIELD_INSERT: u32 = 201;
pub const BIT_COUNT: u32 = 205;
pub const EMIT_VERTEX: u32 = 218;
pub const EMIT_STREAM_VERTEX: u32 = 220;
pub const CONTROL_BARRIER: u32 = 224;
pub const MEMORY_BARRIER: u32 = 225;
pub const ATOMIC_LOAD: u32 = 227;
pub const ATOMIC_STORE: u32 = 228;
pub const ATOMIC_XOR: u32 = 242;
pub const EXECUTION_MODE_ID: u32 = 331;
pub const GROUP_ELECT: u32 = 333;
pub const GROUP_ALL_EQUAL: u32 = 336;
pub const GROUP_BROADCAST: u32 = 337;
pub const GROUP_QUAD_BROADCAST: u32 = 365;
pub const GROUP_QUAD_SWAP: u32 = 366;
pub const TYPE_UNTYPED_POINTER: u32 = 4417;
pub const FMA: u32 = 4427;
pub const GROUP_ROTATE: u32 = 4431;
pub const TYPE_COOPERATIVE_MATRIX: u32 = 4456;
pub const READ_CLOCK: u32 = 5056;
pub const GROUP_QUAD_ALL: u32 = 5110;
pub const GROUP_QUAD_ANY: u32 = 5111;
pub const TYPE_VECTOR_ID: u32 = 5288;
pub const OUTER_PRODUCT_ACCUMULATE: u32 = 5290;
pub const REDUCE_SUM_ACCUMULATE: u32 = 5291;
pub const GROUP_PARTITION: u32 = 5296;
pub const TYPE_ACCELERATION_STRUCTURE: u32 = 5341;
pub const TYPE_COOPERATIVE_MATRIX_NV: u32 = 5358;
pub const ATOMIC_F_MIN: u32 = 5614;
pub const ATOMIC_F_MAX: u32 = 5615;
pub const ATOMIC_F_ADD: u32 = 6035;
pub const CONTROL_BARRIER_ARRIVE: u32 = 6142;
pub const CONTROL_BARRIER_WAIT: u32 = 6143;

/// Whether it declares a type that a rule can ask about.
pub fn is_type(opcode: u32) -> bool {
    matches!(
        opcode,
        TYPE_BOOL..=TYPE_POINTER | TYPE_UNTYPED_POINTER | TYPE_COOPERATIVE_MATRIX | TYPE_VECTOR_ID
    )
}

/// Where the mask of image operands is, for each image instruction that does not gather.
pub fn image_operands(opcode: u32) -> Option<usize> {
    match opcode {
        // Write.
        99 => Some(3),
        // Sample, SampleProj, Fetch and Read, and their sparse forms.
        87 | 88 | 91 | 92 | 95 | 98 | 305 | 306 | 309 | 310 | 313 | 320 => Some(4),
        // Those with a depth to compare.
        89 | 90 | 93 | 94 | 307 | 308 | 311 | 312 => Some(5),
        _ => None,
    }
}

/// Whether it is one of Qualcomm's weighted samples, box filters and block matches.
pub fn is_image_processing(opcode: u32) -> bool {
    matches!(opcode, 4480..=4483 | 4500..=4503)
}

/// Storage classes.
pub mod class {
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const WORKGROUP: u32 = 4;
    pub const PRIVATE: u32 = 6;
    pub const FUNCTION: u32 = 7;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const IMAGE: u32 = 11;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const TILE_ATTACHMENT: u32 = 4491;
    pub const SHADER_RECORD_BUFFER: u32 = 5343;
    pub const PHYSICAL_STORAGE_BUFFER: u32 = 5349;
    pub const TASK_PAYLOAD_WORKGROUP: u32 = 5402;
}

/// Scopes.
pub mod scope {
    pub const DEVICE: u32 = 1;
    pub const WORKGROUP: u32 = 2;
    pub const SUBGROUP: u32 = 3;
    pub const QUEUE_FAMILY: u32 = 5;
}

/// Whether it is a name, a line, a load, a composite, arithmetic, a comparison or a branch.
pub fn is_ordinary(opcode: u32) -> bool {
    matches!(opcode, 5..=8 | 12 | LOAD | 77..=84 | 109..=191 | 245..=251 | 253..=255)
}
