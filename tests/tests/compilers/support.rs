//! Builds a package with `cargo shader`, and looks into what comes out.

use std::collections::BTreeMap;

use serde_json::Value;
use shader_tests::{Project, Run};

pub const OP_SOURCE_CONTINUED: u32 = 2;
pub const OP_SOURCE: u32 = 3;
pub const OP_NAME: u32 = 5;
pub const OP_STRING: u32 = 7;
pub const OP_LINE: u32 = 8;

pub const BUILD: &[&str] = &["build", "shaders", "--out", "gen"];

/// A package with `settings` under `[package.metadata.shaders]`, and `files` in `shaders`.
pub fn project(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    configure(&project, settings);
    for (name, text) in files {
        project.write(format!("shaders/{name}"), text);
    }
    project
}

pub fn configure(project: &Project, settings: &str) {
    project.set_manifest("compilers", &format!("[package.metadata.shaders]\n{settings}"));
}

/// The setting that picks `compiler` for HLSL. An old glslc fails on its buffers from Vulkan 1.2 on.
pub fn for_hlsl(compiler: &str) -> String {
    let target = if compiler == "glslc" { "vulkan1.1" } else { "vulkan1.2" };
    format!("compiler = '{compiler}'\ntarget = '{target}'")
}

pub fn build(project: &Project) -> Run {
    project.shader(BUILD)
}

/// The module that the last build wrote for `name`.
pub fn spirv(project: &Project, name: &str) -> Vec<u8> {
    std::fs::read(project.path(format!("gen/{name}.spv"))).unwrap()
}

/// The reflection of `file`, a path below the package.
pub fn reflect(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.shader(&["reflect", file, "--json"]).success().stdout).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// Each binding as `name set.binding kind`.
pub fn bindings(reflection: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        format!("{} {}.{} {}", it["name"], it["set"], it["binding"], it["kind"]).replace('"', "")
    };
    list(&reflection["bindings"]).iter().map(describe).collect()
}

/// Each member of a block as `name@offset`.
pub fn offsets(block: &Value) -> String {
    let members =
        list(&block["members"]).iter().map(|it| format!("{}@{}", it["name"], it["offset"]));
    members.collect::<Vec<_>>().join(" ").replace('"', "")
}

/// Each instruction's opcode and operands.
pub fn instructions(spirv: &[u8]) -> Vec<(u32, Vec<u32>)> {
    let words: Vec<u32> =
        spirv.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let (mut rest, mut found) = (&words[5..], Vec::new());
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at(*first as usize >> 16);
        found.push((first & 0xFFFF, instruction[1..].to_vec()));
        rest = after;
    }
    found
}

fn string(operands: &[u32]) -> String {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0);
    String::from_utf8(bytes.collect()).unwrap()
}

pub fn has_op(spirv: &[u8], op: u32) -> bool {
    instructions(spirv).iter().any(|(found, _)| *found == op)
}

pub fn holds(spirv: &[u8], bytes: impl AsRef<[u8]>) -> bool {
    spirv.windows(bytes.as_ref().len()).any(|window| window == bytes.as_ref())
}

/// Asserts that a debugger finds each file's text, and code on each of the given lines of it.
#[track_caller]
pub fn assert_debug_info(spirv: &[u8], files: &[(&str, &str, Option<u32>)]) {
    let (mut names, mut texts, mut lines) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (op, operands) in instructions(spirv) {
        match (op, &operands[..]) {
            (OP_STRING, [id, name @ ..]) => _ = names.insert(*id, string(name)),
            (OP_SOURCE, [_, _, file, text @ ..]) => texts.push((*file, string(text))),
            (OP_SOURCE_CONTINUED, text) => texts.last_mut().unwrap().1 += &string(text),
            (OP_LINE, [file, line, _]) => lines.push((*file, *line)),
            _ => {}
        }
    }
    assert_eq!(texts.len(), files.len(), "{names:?}");
    for &(name, text, line) in files {
        let found = texts.iter().find(|(file, _)| names[file] == format!("shaders/{name}"));
        let (file, embedded) = found.unwrap_or_else(|| panic!("no {name} in {names:?}"));
        assert_eq!(embedded, text);
        assert!(
            line.is_none_or(|line| lines.contains(&(*file, line))),
            "{name}: {lines:?} {names:?}"
        );
    }
}

/// The errors of `cargo shader check` as `file:line message`, with `file` below `shaders`.
pub fn errors(project: &Project) -> Vec<String> {
    errors_of(&project.shader(&["check", "shaders", "--json"]))
}

pub fn errors_of(run: &Run) -> Vec<String> {
    let events = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let describe = |error: Value| {
        let file = error["file"].as_str().unwrap_or_default().replace('\\', "/");
        let file = file.rsplit("shaders/").next().unwrap();
        format!(
            "{file}:{} {}",
            error["line"].as_u64().unwrap_or(0),
            error["message"].as_str().unwrap()
        )
    };
    let mut errors: Vec<_> =
        events.filter(|event| event["severity"] == "error").map(describe).collect();
    errors.sort();
    errors
}

/// Asserts that each error starts as expected, and that there are no others.
#[track_caller]
pub fn assert_errors(errors: &[String], expected: &[&str]) {
    let all_match = errors.iter().zip(expected).all(|(error, start)| error.starts_with(start));
    assert!(all_match && errors.len() == expected.len(), "{errors:#?}\nexpected {expected:#?}");
}

/// A GLSL compute shader that stores `VALUE`, which `head` must define.
pub fn glsl_storing(head: &str) -> String {
    format!(
        "#version 450\n{head}\nlayout(binding = 0) buffer Out {{ uint value; }};\nvoid main() {{ value = VALUE; }}\n"
    )
}

/// Likewise in HLSL, which is also Slang.
pub fn hlsl_storing(head: &str) -> String {
    format!(
        "{head}\nRWStructuredBuffer<uint> result;\n[numthreads(1, 1, 1)] void main() {{ result[0] = VALUE; }}\n"
    )
}

/// Whether the module of `name` holds the number.
pub fn stores(project: &Project, name: &str, value: u32) -> bool {
    holds(&spirv(project, name), value.to_le_bytes())
}
