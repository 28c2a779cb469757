//! A shader with the bytes of its blocks and the words that it should write, for any judge to run.

use std::collections::{BTreeMap, BTreeSet};

use shader_runtime::bytemuck::pod_collect_to_vec;
use shader_tests::Project;

use crate::blocks::{COPY, Program, RESULTS, Reach, Storage};

/// Block `N` is named `BN` and `bN`, and is at binding `N`. Block 0 is the push constants.
pub struct Trial {
    /// The shader's file name.
    pub file: String,
    pub blocks: BTreeMap<usize, (Storage, Vec<u8>)>,
    /// What [`Self::outputs`] should hold afterwards, or in a fragment shader the pixels.
    pub expected: Vec<(String, u32)>,
}

impl Trial {
    /// `blocks` are the inputs, and `expected` what the shader should `put`.
    pub fn new(
        file: String,
        blocks: impl IntoIterator<Item = (usize, (Storage, Vec<u8>))>,
        expected: Vec<(String, u32)>,
    ) -> Self {
        let mut blocks: BTreeMap<_, _> = blocks.into_iter().collect();
        if file.contains(".comp") {
            blocks.insert(RESULTS, (Storage::Buffer, vec![0; 4 * expected.len()]));
        }
        for (_, (_, bytes)) in blocks.range_mut(..RESULTS) {
            bytes.resize(bytes.len().next_multiple_of(16), 0);
        }
        Self { file, blocks, expected }
    }

    /// Runs the package, which prints what the generated structs hold.
    pub fn record(project: &Project, programs: &[Program]) -> Vec<Self> {
        let printed = project.cargo(&["run", "--quiet"]).success().stdout;
        assert_eq!(printed.lines().count(), programs.len());
        programs.iter().zip(printed.lines()).map(|(it, line)| Self::of_line(it, line)).collect()
    }

    fn of_line(program: &Program, line: &str) -> Self {
        let (bytes, members, words): (Vec<Vec<u8>>, Vec<String>, Vec<u32>) =
            serde_json::from_str(line).unwrap();
        let blocks = program.blocks.iter().map(|block| block.storage).zip(bytes).enumerate();
        let mut trial = Self::new(program.file(), blocks, members.into_iter().zip(words).collect());
        if program.reach == Reach::Compute {
            let original = trial.blocks[&(COPY - 1)].1.clone();
            trial.blocks.insert(COPY, (Storage::Buffer, vec![0; original.len()]));
            let words: Vec<u32> = pod_collect_to_vec(&original);
            trial.expected.splice(..0, words.into_iter().map(|word| (format!("b{COPY}"), word)));
        }
        trial
    }

    /// The blocks that a compute shader writes.
    pub fn outputs(&self) -> impl Iterator<Item = usize> {
        self.blocks.range(COPY..).map(|(index, _)| *index)
    }

    /// The members for which a judge `found` other words.
    pub fn mismatches(&self, found: &[u32]) -> BTreeSet<&str> {
        assert_eq!(found.len(), self.expected.len(), "{}", self.file);
        let pairs = self.expected.iter().zip(found);
        pairs.filter(|((_, word), found)| word != *found).map(|((it, _), _)| &it[..]).collect()
    }
}

/// The number in the first name such as `B3`, `b3_` or `B3_block_0` in translated text.
pub fn block_named_in(text: &str) -> Option<usize> {
    let mut words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.find_map(|word| word.strip_prefix(['b', 'B'])?.parse().ok())
}
