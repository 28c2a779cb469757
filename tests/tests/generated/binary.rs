//! SPIR-V that no compiler would write.

const STORAGE_BUFFER: u32 = 12;

/// A compute module in which the first entry point uses a buffer of two floats.
pub fn module(entries: &[&str], block: &str, variable: &str, members: [&str; 2]) -> Vec<u8> {
    let [void, function, float, structure, pointer, buffer, first_free] = [1, 2, 3, 4, 5, 6, 7];
    let entry_id = |index: usize| first_free + 3 * index as u32;
    let mut words = vec![0x0723_0203, 0x0001_0500, 0, entry_id(entries.len()), 0];
    let mut op = |opcode: u32, parts: &[&[u32]]| {
        let operands = parts.concat();
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    };
    op(17, &[&[1]]); // OpCapability Shader
    op(14, &[&[0, 1]]); // OpMemoryModel Logical GLSL450
    for (index, name) in entries.iter().enumerate() {
        let interface: &[u32] = if index == 0 { &[buffer] } else { &[] };
        op(15, &[&[5, entry_id(index)], &string(name), interface]); // OpEntryPoint GLCompute
    }
    for index in 0..entries.len() {
        op(16, &[&[entry_id(index), 17, 1, 1, 1]]); // OpExecutionMode LocalSize
    }
    op(5, &[&[structure], &string(block)]); // OpName
    op(5, &[&[buffer], &string(variable)]);
    op(6, &[&[structure, 0], &string(members[0])]); // OpMemberName
    op(6, &[&[structure, 1], &string(members[1])]);
    op(71, &[&[structure, 2]]); // OpDecorate Block
    op(71, &[&[buffer, 34, 0]]); // OpDecorate DescriptorSet
    op(71, &[&[buffer, 33, 0]]); // OpDecorate Binding
    op(72, &[&[structure, 0, 35, 0]]); // OpMemberDecorate Offset
    op(72, &[&[structure, 1, 35, 4]]);
    op(19, &[&[void]]); // OpTypeVoid
    op(33, &[&[function, void]]); // OpTypeFunction
    op(22, &[&[float, 32]]); // OpTypeFloat
    op(30, &[&[structure, float, float]]); // OpTypeStruct
    op(32, &[&[pointer, STORAGE_BUFFER, structure]]); // OpTypePointer
    op(59, &[&[pointer, buffer, STORAGE_BUFFER]]); // OpVariable
    for index in 0..entries.len() {
        op(54, &[&[void, entry_id(index), 0, function]]); // OpFunction
        op(248, &[&[entry_id(index) + 1]]); // OpLabel
        if index == 0 {
            op(61, &[&[structure, entry_id(index) + 2, buffer]]); // OpLoad
        }
        op(253, &[]); // OpReturn
        op(56, &[]); // OpFunctionEnd
    }
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}
