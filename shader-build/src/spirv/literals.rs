//! Which operands of a function's instructions are literals, and so no ids whatever their value.
//!
//! rspirv's grammar says the same, but takes longer to compile than any other dependency. A test
//! compares the two.

use std::ops::Range;

use super::Op;

/// The positions of the literals of `op`. Those of a mask include the operands that follow it.
#[rustfmt::skip]
pub fn literals(op: Op) -> Range<usize> {
    use Op::*;
    let from = |first| first..usize::MAX;
    match op {
        Line | SelectionMerge | LifetimeStart | LifetimeStop => from(1),
        Store | CopyMemory | LoopMerge | Switch => from(2),
        Function | Variable | UntypedVariableKHR => 2..3,
        Load | CopyMemorySized | ArrayLength | CompositeExtract | ImageWrite | BranchConditional
        | GenericCastToPtrExplicit | TensorWriteARM | CooperativeVectorStoreNV
        | CooperativeMatrixStoreTensorNV => from(3),
        ExtInst | ExtInstWithForwardRefsKHR | CooperativeMatrixReduceNV
        | GroupIAdd | GroupFAdd | GroupFMin | GroupUMin | GroupSMin | GroupFMax | GroupUMax
        | GroupSMax | GroupIMulKHR | GroupFMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR
        | GroupBitwiseXorKHR | GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR
        | GroupNonUniformBallotBitCount | GroupNonUniformIAdd | GroupNonUniformFAdd
        | GroupNonUniformIMul | GroupNonUniformFMul | GroupNonUniformSMin | GroupNonUniformUMin
        | GroupNonUniformFMin | GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax
        | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor
        | GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor
        | GroupIAddNonUniformAMD | GroupFAddNonUniformAMD | GroupFMinNonUniformAMD
        | GroupUMinNonUniformAMD | GroupSMinNonUniformAMD | GroupFMaxNonUniformAMD
        | GroupUMaxNonUniformAMD | GroupSMaxNonUniformAMD => 3..4,
        VectorShuffle | CompositeInsert | UntypedArrayLengthKHR | SDot | UDot | SUDot
        | ImageSampleImplicitLod | ImageSampleExplicitLod | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod | ImageFetch | ImageRead | ImageSparseSampleImplicitLod
        | ImageSparseSampleExplicitLod | ImageSparseSampleProjImplicitLod
        | ImageSparseSampleProjExplicitLod | ImageSparseFetch | ImageSparseRead | TensorReadARM
        | CooperativeMatrixStoreKHR | CooperativeMatrixStoreNV | CooperativeVectorLoadNV => from(4),
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod | ImageGather | ImageDrefGather
        | ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod
        | ImageSparseSampleProjDrefImplicitLod | ImageSparseSampleProjDrefExplicitLod
        | ImageSparseGather | ImageSparseDrefGather | SDotAccSat | UDotAccSat | SUDotAccSat
        | CooperativeMatrixLoadKHR | CooperativeMatrixMulAddKHR | CooperativeMatrixLoadNV
        | CooperativeMatrixLoadTensorNV => from(5),
        ImageSampleFootprintNV | RawAccessChainNV => from(6),
        UntypedGroupAsyncCopyKHR => from(9),
        CooperativeVectorMatrixMulNV => from(12),
        CooperativeVectorMatrixMulAddNV => from(15),
        // That goes for unknown instructions too: to take a literal for a use does the less harm.
        _ => 0..0,
    }
}

#[cfg(test)]
mod tests {
    use rspirv::grammar::INSTRUCTION_TABLE;

    use super::*;

    /// Parts of the names of instructions that stand outside functions, or only in OpenCL kernels.
    const ELSEWHERE: &str = "Type Constant Decorat Source Name String Extension Import Model \
        EntryPoint Mode Capability ModuleProcessed INTEL ALTERA";

    #[test]
    fn the_table_agrees_with_the_grammar() {
        let mut compared = 0;
        for entry in INSTRUCTION_TABLE.iter() {
            let name = format!("{:?}", entry.opcode);
            let is_elsewhere = ELSEWHERE.split_whitespace().any(|part| name.contains(part));
            for (position, operand) in entry.operands.iter().enumerate() {
                let kind = format!("{:?}", operand.kind);
                let is_literal = !kind.starts_with("Id") && kind != "PairIdRefIdRef";
                let listed = literals(entry.opcode).contains(&position);
                assert_eq!(listed, is_literal && !is_elsewhere, "operand {position} of {name}");
                compared += usize::from(listed);
            }
        }
        assert!(compared > 100);
    }
}
