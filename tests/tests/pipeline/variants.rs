//! How variants are compiled. Their Rust is tested with the other generated code.

use crate::{package, reflect, shader};

fn widths(settings: &str, lines: &str) -> Vec<u64> {
    let project = package(settings);
    project.write("shaders/a.comp", shader(lines, "W"));
    let modules = reflect(&project, &["shaders/a.comp"])["modules"].as_array().unwrap().clone();
    modules
        .iter()
        .map(|module| module["entry_points"][0]["workgroup_size"][0].as_u64().unwrap())
        .collect()
}

#[test]
fn every_combination_is_compiled_less_those_ruled_out() {
    let settings = "variants = { A = [false, true], B = [10, 20, 30] }\nexclude-variants = [{ A = true, B = 20 }]";
    assert_eq!(widths(settings, "#define W (A + B)"), [10, 20, 30, 11, 31]);
}

#[test]
fn the_usual_ways_of_testing_an_axis_all_tell_its_values_apart() {
    let choose = |test: &str| format!("{test}\n#define W 2\n#else\n#define W 1\n#endif");
    for test in [
        "#if A",
        "#ifdef A",
        "#if defined(A)",
        "#ifdef EDITOR\n#define A 1\n#endif\n#ifdef A",
        "#ifndef A\n#define A 1\n#endif\n#if A",
    ] {
        assert_eq!(widths("variants = { A = [false, true] }", &choose(test)), [1, 2], "{test}");
    }
    for test in [
        "#if Q == HIGH",
        "#if Q != LOW",
        "#if Q > LOW",
        "#if Q >= HIGH",
        "#define IS_HIGH (Q == HIGH)\n#if IS_HIGH",
        "#define R Q\n#if R == HIGH",
        "#define LOW 7\n#define HIGH 9\n#if Q == 9",
    ] {
        assert_eq!(widths("variants = { Q = ['LOW', 'HIGH'] }", &choose(test)), [1, 2], "{test}");
    }
}

#[test]
fn words_that_two_axes_share_rise_in_both() {
    let settings = "variants = { Q = ['LOW', 'MID', 'HIGH'], S = ['LOW', 'HIGH'] }";
    let lines = "#if Q > LOW && S > LOW\n#define W 2\n#else\n#define W 1\n#endif";
    assert_eq!(widths(settings, lines), [1, 1, 1, 2, 1, 2]);
}

#[test]
fn a_word_with_no_number_beside_one_with_its_own_is_refused() {
    let project = package("variants = { Q = ['NONE', 'PCF'] }");
    project.write("shaders/a.comp", shader("#define NONE 2\n#if Q == PCF\n#endif", "1"));
    project.shader(&["check"]).failure().says("`NONE` is a macro and `PCF` is not");
}

#[test]
fn errors_name_the_variant_and_a_common_one_comes_once() {
    let project = package("variants = { A = [false, true], B = [1, 2] }");
    project.write(
        "shaders/a.comp",
        shader(
            "int common_fault = everywhere;\n#if A && B == 2\nint rare = somewhere;\n#endif",
            "1",
        ),
    );
    let run = project
        .shader(&["check"])
        .failure()
        .says("in every variant")
        .says("in the variant A = true, B = 2");
    assert_eq!(run.stderr.matches("error: `everywhere`").count(), 1);
}

#[test]
fn too_many_combinations_are_refused_at_once() {
    let axes: Vec<_> = (0..70).map(|axis| format!("A{axis} = [false, true]")).collect();
    for (settings, said) in [
        (format!("variants = {{ {} }}", axes.join(", ")), "the limit is 1024"),
        (
            "max-variants = 3\nvariants = { A = [1, 2], B = [1, 2] }".into(),
            "4 combinations, and the limit is 3",
        ),
        ("variants = { A = [1] }\nexclude-variants = [{ A = 2 }]".into(), "not among the variants"),
    ] {
        package(&settings)
            .write("shaders/a.comp", shader("", "1"))
            .shader(&["check"])
            .failure()
            .says(said)
            .says("a.comp");
    }
}
