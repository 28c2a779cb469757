//! Mends the debug information that SPIRV-Tools' optimiser leaves and its validator refuses.

use std::collections::HashSet;

const HEADER_WORDS: usize = 5;
const EXT_INST_IMPORT: u32 = 11;
const EXT_INST: u32 = 12;
const FUNCTION: u32 = 54;
const FUNCTION_PARAMETER: u32 = 55;
const VARIABLE: u32 = 59;
const LABEL: u32 = 248;
/// Instructions of `NonSemantic.Shader.DebugInfo.100`.
const DEBUG_DECLARE: u32 = 28;
const DEBUG_FUNCTION_DEFINITION: u32 = 101;

/// A module that has none comes back as it is.
pub fn mend(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(words.len().min(HEADER_WORDS));
    let (mut out, mut variables, mut debug_set) = (header.to_vec(), HashSet::new(), None);
    // The function's blocks so far, and where the code of its first one starts.
    let (mut blocks, mut start) = (0, 0);
    while let Some(first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((*first as usize >> 16).clamp(1, rest.len()));
        let op = first & 0xffff;
        match (op, &instruction[1..]) {
            (EXT_INST_IMPORT, [id, name @ ..]) => {
                let name = Vec::from_iter(name.iter().flat_map(|word| word.to_le_bytes()));
                if name.starts_with(b"NonSemantic.Shader.DebugInfo.") {
                    debug_set = Some(id);
                }
            }
            (FUNCTION, _) => blocks = 0,
            (LABEL, _) => blocks += 1,
            (FUNCTION_PARAMETER | VARIABLE, [_, id, ..]) => _ = variables.insert(id),
            (EXT_INST, [_, _, set, debug @ ..]) if Some(set) == debug_set => match debug {
                // A copy of an array was replaced with a pointer into the original.
                [DEBUG_DECLARE, _, variable, ..] if !variables.contains(variable) => continue,
                // Merging a function's returns put a new block first.
                [DEBUG_FUNCTION_DEFINITION, ..] if blocks > 1 => {
                    out.splice(start..start, instruction.iter().copied());
                    continue;
                }
                _ => {}
            },
            _ => {}
        }
        out.extend(instruction);
        if blocks == 1 && matches!(op, LABEL | VARIABLE) {
            start = out.len();
        }
    }
    out
}
