//! Builds a package with `cargo shader`, and reads its modules as a debugger does.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use shader_tests::{Project, Run};
use spirv::Op;

pub const FULL: &str = "debug-info = 'full'\nvalidate = true";
/// Part of the warning for a shader that gets only lines.
pub const FALLBACK: &str = "counts as `true` here";

/// A package with `settings` under `[package.metadata.shaders]`, and `files` in `shaders`.
pub fn project(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.write("src/lib.rs", "");
    configure(&project, settings);
    for (name, text) in files {
        project.write(format!("shaders/{name}"), text);
    }
    project
}

pub fn configure(project: &Project, settings: &str) {
    project.set_manifest("debugging", &format!("[package.metadata.shaders]\n{settings}"));
}

pub fn build(project: &Project) -> Run {
    project.shader(&["build", "--out", "gen"])
}

/// The module that the last build wrote for `name`.
pub fn module(project: &Project, name: &str) -> Vec<u32> {
    let bytes = std::fs::read(project.path(format!("gen/{name}.spv"))).unwrap();
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

/// The reflection of `name`, without the extensions that debug information adds.
pub fn interface(project: &Project, name: &str) -> Value {
    let run = project.shader(&["reflect", &format!("shaders/{name}"), "--json"]).success();
    let mut reflection: Value = serde_json::from_str(&run.stdout).unwrap();
    reflection["extensions"].as_array_mut().unwrap().retain(|it| {
        it != "SPV_KHR_non_semantic_info" && it != "SPV_KHR_relaxed_extended_instruction"
    });
    reflection
}

/// A file below `shaders`, and a line in it.
pub type Place = (String, u32);

/// What `NonSemantic.Shader.DebugInfo.100` says in one module.
#[derive(Debug, Default)]
pub struct Described {
    /// The text of each file.
    pub sources: BTreeMap<String, String>,
    pub lines: BTreeSet<Place>,
    pub functions: BTreeMap<String, Place>,
    pub locals: BTreeMap<String, Place>,
    pub blocks: usize,
}

impl Described {
    pub fn of(words: &[u32]) -> Self {
        let (mut found, mut set, mut last) = (Self::default(), None, String::new());
        // A source stands for its name.
        let (mut strings, mut numbers) = (BTreeMap::<u32, String>::new(), BTreeMap::new());
        let mut rest = &words[5..];
        while let Some(first) = rest.first() {
            let (instruction, after) = rest.split_at(*first as usize >> 16);
            rest = after;
            match (Op::from_u32(first & 0xFFFF), &instruction[1..]) {
                (Some(Op::String), [id, text @ ..]) => _ = strings.insert(*id, string(text)),
                (Some(Op::Constant), &[_, id, value]) => _ = numbers.insert(id, value),
                (Some(Op::ExtInstImport), [id, name @ ..])
                    if string(name) == "NonSemantic.Shader.DebugInfo.100" =>
                {
                    set = Some(id);
                }
                (Some(Op::ExtInst), [_, id, of, number, arguments @ ..]) if Some(of) == set => {
                    let text = |at: usize| strings[&arguments[at]].clone();
                    let place = |at: usize| (text(at), numbers[&arguments[at + 1]]);
                    match number {
                        20 => _ = found.functions.insert(text(0), place(2)),
                        21 => found.blocks += 1,
                        26 => _ = found.locals.insert(text(0), place(2)),
                        35 => {
                            last = text(0).replacen("shaders/", "", 1);
                            found
                                .sources
                                .extend((arguments.len() > 1).then(|| (last.clone(), text(1))));
                            strings.insert(*id, last.clone());
                        }
                        102 => *found.sources.get_mut(&last).unwrap() += &text(0),
                        103 => _ = found.lines.insert(place(0)),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// Whether code is on the line of `file` that has `text`.
    pub fn steps_on(&self, file: &str, text: &str) -> bool {
        self.lines.contains(&self.place_of(file, text))
    }

    pub fn place_of(&self, file: &str, text: &str) -> Place {
        let index = self.sources[file].lines().position(|line| line.contains(text));
        (file.into(), index.unwrap() as u32 + 1)
    }

    #[track_caller]
    pub fn assert_sources(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            // Loading ends the last line of a file.
            let text = format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
            assert!(
                self.sources.get(*name) == Some(&text),
                "{name} differs, among {:?}",
                self.sources.keys()
            );
        }
    }
}

fn string(operands: &[u32]) -> String {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0);
    String::from_utf8(bytes.collect()).unwrap()
}

/// Code before, between and after two headers. `sum` of 0, 1, 2 and 3 comes to 3 * 6 + 1.
pub const GLSL: [(&str, &str); 3] = [
    (
        "a.comp",
        "// Sums.\n#version 450 // after a comment\n\
         layout(binding = 0) buffer Out { uint result[]; };\n\
         uint early(uint x) {\n    return x + 1;\n}\n\
         #include \"lib/macros.glsl\"\n#include \"lib/scale.glsl\"\n\
         void main() {\n    uint sum = 0;\n    for (uint i = 0; i < 4; i++) {\n\
         uint term = scale(result[i]);\n        sum += term;\n    }\n    result[0] = early(sum);\n}\n",
    ),
    ("lib/macros.glsl", "#pragma once\n#define FACTOR 3\n"),
    ("lib/scale.glsl", SCALE),
];

/// The same in HLSL, where `fmod` has the text rewritten.
pub const HLSL: [(&str, &str); 3] = [
    (
        "a.comp.hlsl",
        "// Sums.\nRWStructuredBuffer<uint> result : register(u0);\n\
         uint early(uint x) {\n    return x + uint(fmod(float(x), 17.0));\n}\n\
         #include \"lib/macros.hlsli\"\n#include \"lib/scale.hlsli\"\n\
         [numthreads(1, 1, 1)] void main() {\n    uint sum = 0;\n    for (uint i = 0; i < 4; i++) {\n\
         uint term = scale(result[i]);\n        sum += term;\n    }\n    result[0] = early(sum);\n}\n",
    ),
    ("lib/macros.hlsli", "#pragma once\n#define FACTOR 3\n"),
    ("lib/scale.hlsli", SCALE),
];

const SCALE: &str = "// größer\n\nuint scale(uint value) {\n    uint scaled = value * FACTOR;\n    return scaled;\n}\n";
