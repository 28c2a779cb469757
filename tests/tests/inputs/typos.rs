//! The commonest slips, in the short format.

use serde_json::Value;
use shader_tests::Project;

use crate::snippet;

fn first_error(project: &Project, file: &str) -> String {
    let run = project.shader(&["check", file, "--message-format", "short"]).failure();
    run.stderr.lines().find(|line| line.contains(": error: ")).unwrap().into()
}

#[test]
fn the_fault_is_named_where_it_is() {
    let project = Project::fault("inputs/typos");
    assert_eq!(
        first_error(&project, "semi.frag"),
        "semi.frag:4:17: error: a `;` seems to be missing after `0.0`"
    );
    assert_eq!(
        first_error(&project, "name.frag"),
        "name.frag:3:24: error: there is no function `smoothstp`; did you mean `smoothstep`?"
    );

    project.write(
        "light.glsl",
        "float brightness;\nfloat shade(vec3 normal,\n  float level) { return level; }",
    );
    for (code, said) in [
        (
            "struct A { int a; }\nvoid main() {}",
            "a.frag:3:19: error: a `;` seems to be missing after `}`",
        ),
        (
            "void main() { float a = 1.0 }",
            "a.frag:3:27: error: a `;` seems to be missing after `1.0`",
        ),
        (
            "void main() { /* é */ float a = 1.0 // no\n\n  a += 1.0; }",
            "a.frag:3:35: error: a `;` seems to be missing",
        ),
        ("void main() { float a = 1.0 brightness; }", "syntax error"),
        ("void main() { brigthness = 1.0; }", "undeclared identifier; did you mean `brightness`?"),
        ("void main() { brightness = gl_Fragcoord.x; }", "did you mean `gl_FragCoord`?"),
        (
            "void main() { shdae(vec3(0), 1.0); }",
            "there is no function `shdae`; did you mean `shade`?",
        ),
        (
            "void main() { shade(1.0); }",
            "no form of `shade` takes these arguments; there is `float shade(vec3 normal, float level)`",
        ),
        ("void main() { gl_FragColor = vec4(1); }", "declare an output instead"),
        ("void main() { mix(vec2(0), vec3(0), 0.5); }", "no form of `mix` takes these arguments"),
        ("void main() { subgroupAdd(); }", "found no function `subgroupAdd` for this call"),
    ] {
        project.write("a.frag", format!("#version 450\n#include \"light.glsl\"\n{code}"));
        let error = first_error(&project, "a.frag");
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn the_manuals_problem_matcher_reads_the_short_format() {
    let task: Value = serde_json::from_str(&snippet("editors.md", "json", 0)).unwrap();
    let pattern = task["tasks"][0]["problemMatcher"]["pattern"]["regexp"].as_str().unwrap();
    let line = first_error(&Project::fault("inputs/typos"), "semi.frag");
    let (_, parts) = regex_lite::Regex::new(pattern).unwrap().captures(&line).unwrap().extract();
    assert_eq!(parts, ["semi.frag", "4", "17", "error", "a `;` seems to be missing after `0.0`"]);
}
