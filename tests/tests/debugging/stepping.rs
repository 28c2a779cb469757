//! What a debugger finds in a module.

use crate::support::*;

fn described(settings: &str, files: &[(&str, &str)]) -> Described {
    let project = project(&format!("{FULL}\n{settings}"), files);
    build(&project).success().never_says("warning");
    let found = Described::of(&module(&project, files[0].0));
    found.assert_sources(files);
    found
}

fn assert_steps(settings: &str, files: &[(&str, &str); 3]) -> Described {
    let (found, shader, header) = (described(settings, files), files[0].0, files[2].0);
    for (file, text) in [(shader, "return x +"), (header, "* FACTOR"), (shader, "sum += term")] {
        assert!(found.steps_on(file, text), "{text}: {:?}", found.lines);
    }
    assert_eq!(found.functions["early"], found.place_of(shader, "uint early"));
    assert_eq!(found.functions["scale"], found.place_of(header, "uint scale("));
    assert_eq!(found.locals["term"], found.place_of(shader, "uint term"));
    assert_eq!(found.locals["scaled"], found.place_of(header, "uint scaled"));
    found
}

#[test]
fn each_file_has_its_text_its_lines_and_its_variables() {
    for files in [&GLSL, &HLSL] {
        for settings in ["target = 'vulkan1.0'", "target = 'vulkan1.3'\nauto-bind = true"] {
            assert!(assert_steps(settings, files).blocks > 0);
        }
    }
}

#[test]
fn old_glsl_and_es_number_their_lines_alike() {
    for version in ["150", "310 es"] {
        let shader = format!(
            "#version {version}\nfloat early() {{\n    return 2.0;\n}}\n#include \"late.glsl\"\n\
             void main() {{\n    gl_Position = vec4(early() + late());\n}}\n"
        );
        let found =
            described("", &[("a.vert", &shader), ("late.glsl", "float late() { return 1.0; }")]);
        assert_eq!(found.functions["early"], ("a.vert".into(), 2));
        assert!(found.steps_on("a.vert", "return 2.0") && found.steps_on("a.vert", "gl_Position"));
    }
}

#[test]
#[ignore = "needs slangc"]
fn slangc_describes_the_same() {
    assert_steps("compiler = 'slangc'", &HLSL);
}

#[test]
fn optimising_keeps_sources_and_lines() {
    for files in [&GLSL, &HLSL] {
        for level in ["size", "performance"] {
            let found = described(&format!("optimize = '{level}'"), files);
            assert!(found.steps_on(files[2].0, "* FACTOR"), "{:?}", found.lines);
            assert!(found.locals.contains_key("sum"));
        }
    }
}

#[test]
fn a_text_that_no_instruction_can_hold_is_continued() {
    let comments = "// ünïcödé, so that a cut can fall inside a character\n".repeat(11_000);
    for [(shader, code), macros, (header, scale)] in [GLSL, HLSL] {
        let (code, scale) = (code.to_owned() + &comments, comments.clone() + scale);
        let files = [(shader, &*code), macros, (header, &scale)];
        assert_steps("", &files);
        described("optimize = 'performance'", &files);
    }
}

#[test]
fn a_line_that_its_file_lacks_is_in_no_file() {
    let shader = "#version 450\nlayout(binding = 0) buffer B { uint o; };\n#line 1000\nvoid main() { o = 1; }\n";
    let found = described("", &[("a.comp", shader)]);
    assert!(found.lines.contains(&("<no source>".into(), 1000)), "{:?}", found.lines);
    assert!(found.lines.iter().all(|(file, line)| file != "a.comp" || *line <= 4));
}
