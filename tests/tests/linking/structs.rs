//! The names of structs under their headers, and their pages in rustdoc.

use shader_tests::Project;

use crate::{generate, package};

const LIGHT: &str = "struct Light { vec3 colour; };";

fn user(header: &str) -> String {
    format!(
        "#include \"{header}\"\nlayout(binding = 0) buffer B {{ Light light; }};\nvoid main() {{}}"
    )
}

#[test]
fn a_name_with_two_meanings_or_two_homes_is_under_no_header() {
    let header = ("light.glsl", "struct Light { vec3 colour;\n#if FAR\nfloat range;\n#endif\n};");
    let with = |settings| generate(&package(settings, &[header, ("a.comp", &user("light.glsl"))]));
    assert!(
        with("").contains("pub mod light {")
            && !with("variants.FAR = [false, true]").contains("pub mod light {")
    );

    let header = ("light.glsl", "#if 0\nstruct Light { int other; };\n#endif");
    let rust =
        generate(&package("", &[header, ("a.comp", &format!("{LIGHT}\n{}", user("light.glsl")))]));
    assert!(!rust.contains("pub mod light {"));
}

#[test]
fn a_headers_module_gives_way_to_every_other_name_and_rustdoc_shows_the_fields() {
    let manifest = "[dependencies]\nshader-runtime = { path = '$ROOT/shader-runtime' }
        [package.metadata.shaders]\ninclude = ['vendor']\nconstants = ['limits.glsl']";
    let project = Project::package("header-structs", manifest);
    let headers = [
        "shaders/mine.glsl",
        "shaders/limits.glsl",
        "shaders/post.glsl",
        "shaders/a_comp.glsl",
        "vendor/far/away.glsl",
    ];
    for (index, header) in headers.iter().enumerate() {
        project.write(header, format!("#define LIMIT 3\n{LIGHT}"));
        let include = header.split_once('/').unwrap().1;
        project.write(
            format!("shaders/post/user{index}.comp"),
            format!("#version 460\n{}", user(include)),
        );
    }
    project.write("shaders/a.comp", "#version 460\nvoid main() {}").write(
        "src/main.rs",
        "#![deny(warnings)]
        mod shaders {
            include!(\"../out/shaders.rs\");
            pub mod mine { pub const OWN: u8 = 1; }
        }
        use shaders::*;
        fn main() {
            let light = post::user0_comp::Light::default();
            let _: (limits::Light, post::Light, a_comp::Light, far::away::Light) = (light, light, light, light);
            println!(\"{} {} {:?}\", mine::OWN, limits::LIMIT, a_comp::SHADER);
        }",
    );
    generate(&project);
    project.cargo(&["check"]).success();
    let page = |path: &str| {
        project.cargo(&["doc", "--no-deps"]).success();
        std::fs::read_to_string(Project::target_dir().join("doc/header_structs/shaders").join(path))
            .unwrap()
    };
    assert!(
        page("post/user0_comp/index.html")
            .contains("<code>Light</code>, 12 bytes: <code>colour: vec3</code> at 0")
    );

    project.write(
        "src/main.rs",
        project.read("src/main.rs").replacen("mod shaders", "pub mod shaders", 1),
    );
    for module in ["post/user0_comp", "far/away"] {
        let page = page(&format!("{module}/struct.Light.html"));
        assert!(
            ["structfield.colour", "at offset 0", "method.new"].iter().all(|it| page.contains(it)),
            "{module}"
        );
    }
}

#[test]
fn the_module_of_a_header_hides_no_crate() {
    let shader = "#include \"core/light.glsl\"\n#include \"value_noise.glsl\"
layout(binding = 0) uniform Scene { Light light; Octave octave; };\nvoid main() {}";
    let headers = [
        ("core/light.glsl", "struct Light { vec4 color; };"),
        ("value_noise.glsl", "struct Octave { vec4 scale; };"),
    ];
    let project =
        package("[dependencies]\nvalue-noise = '1'", &[headers[0], headers[1], ("a.comp", shader)]);
    project.shader(&["build", "shaders", "--out", "out"]).success();
    let rust = project.read("out/shaders.rs");
    for name in ["core", "value_noise"] {
        assert!(
            rust.contains(&format!("pub mod {name}_ {{"))
                && !rust.contains(&format!("pub mod {name} {{"))
        );
    }
}
