//! Programs that reflect at run time, and variants that they ask for.

use std::fs;

use shader_reload::{Builder, Reloader, Variant};
use shader_runtime::{DescriptorKind, Stage};
use shader_tests::{Project, Server, embed};

use crate::program::{Program, alone, assert_says, fragment, package, summary, value_in};

/// Runs `test` with a compiler of its own, and then with a server's.
fn both_ways(make: fn() -> Project, options: fn(Builder) -> Builder, test: fn(&mut Program)) {
    for is_remote in [false, true] {
        let project = make();
        let (shaders, mut builder) = (embed(&project.root(), None), options(Reloader::builder()));
        let server = is_remote.then(|| Server::start(&project, &["0"]));
        if let Some(server) = &server {
            builder = builder.connect(&server.url);
        }
        let mut program = Program::with(&project, shaders, builder);
        program.ignores_notices = is_remote;
        test(&mut program);
    }
}

#[test]
fn any_edit_comes_with_its_reflection_and_files_are_told_of() {
    alone(|| {
        let make = || {
            let project = package("");
            project.write("shaders/a.frag", fragment("", 1));
            project
        };
        both_ways(make, Builder::reflecting, |program| {
            program.expect("reflected a.frag sentinel.frag");
            let shader = program.shader("a.frag");
            assert!(program.reloader.reflection(shader).unwrap().resources.is_empty());

            let block =
                "layout(set = 1, binding = 2) uniform Material { vec3 tint; int gloss; } material;";
            program.save(
                "a.frag",
                fragment(block, "material.gloss"),
                "reloaded a.frag, reflected a.frag",
            );
            let reflection = program.reloader.reflection(shader).unwrap();
            let [resource] = &reflection.resources[..] else { panic!("{reflection:?}") };
            assert_eq!(
                (resource.set, resource.binding, resource.kind),
                (1, 2, DescriptorKind::UniformBuffer)
            );
            assert_eq!(reflection.block("Material").unwrap().members()[1].offset, 12);
            program.save("a.frag", fragment("", "?"), "failed a.frag");

            program.save("new/b.frag", fragment("", 2), "added new/b.frag");
            let variant = program.reloader.compile(Variant::default().file("new/b.frag"));
            program.expect("variant");
            assert_eq!(value_in(program.reloader.modules(variant).unwrap()[0].spirv()), 2);
            // Only its text makes this one a shader.
            program.project.write("shaders/c.glsl", "");
            program.save("c.glsl", fragment("#pragma shader_stage(fragment)", 3), "added c.glsl");
            fs::remove_dir_all(program.project.path("shaders/new")).unwrap();
            program.expect("removed new/b.frag, no variant");
        });
    });
}

#[test]
fn a_variant_has_its_defines_over_those_of_the_build_and_follows_edits() {
    alone(|| {
        let make = || {
            let project = package(
                "defines = { BASE = 100, MORE = 0 }\nrules = [{ match = 'a.frag', variants.LEVEL = [1] }]",
            );
            project.write("shaders/a.frag", fragment("", "BASE + LEVEL + MORE"));
            project
        };
        both_ways(
            make,
            |builder| builder,
            |program| {
                let shader = program.shader("a.frag");
                let variant = program
                    .reloader
                    .compile(Variant::of([shader]).define("MORE", 20).define("LEVEL", 3));
                assert!(program.reloader.modules(variant).is_none());
                let value = |program: &Program| {
                    value_in(program.reloader.modules(variant).unwrap()[0].spirv())
                };
                program.expect("variant");
                assert_eq!((value(program), program.value("a.frag")), (123, 101));
                assert_eq!(
                    program.reloader.modules(variant).unwrap()[0].reflection().stage,
                    Stage::Fragment
                );

                program.save(
                    "a.frag",
                    fragment("", "BASE + LEVEL * MORE"),
                    "reloaded a.frag, variant",
                );
                assert_eq!((value(program), program.value("a.frag")), (160, 100));
                program.save(
                    "a.frag",
                    fragment("#if MORE\n#error more\n#endif", 99),
                    "reloaded a.frag, no variant",
                );
                assert_eq!(value(program), 160);
                program.reloader.forget(variant);
                program.save("a.frag", fragment("", 7), "reloaded a.frag");
                assert!(program.reloader.modules(variant).is_none());

                for (wanted, cause) in [
                    (Variant::of([shader]).define("A B", 1), "no name for a macro"),
                    (Variant::of([shader]).define("A", "1\n#error"), "more than one line"),
                    (Variant::default().file("../Cargo.toml"), "there is no shader file"),
                    (Variant::default(), "a variant needs a shader"),
                    (Variant::of([shader, shader]), "are both fragment shaders"),
                ] {
                    let variant = program.reloader.compile(wanted);
                    assert_says(&program.expect("no variant"), cause);
                    program.reloader.forget(variant);
                }
            },
        );
    });
}

#[test]
fn a_variant_of_a_vendored_shader_is_compiled_and_cached() {
    alone(|| {
        let project = package("");
        project.write("shaders/a.frag", fragment("#ifndef MORE\n#define MORE 1\n#endif", "MORE"));
        project.shader(&["vendor"]).success();
        let mut program = Program::run(&project);
        let variant =
            program.reloader.compile(Variant::of([program.shader("a.frag")]).define("MORE", 2));
        assert_eq!(summary(&program.next()), "variant");
        assert_eq!(value_in(program.reloader.modules(variant).unwrap()[0].spirv()), 2);

        let mut command = project.shader_command();
        command.env("SHADER_CACHE_DIR", std::env::var_os("SHADER_CACHE_DIR").unwrap());
        fs::remove_dir_all(project.path("vendored-shaders")).unwrap();
        let check = shader_tests::Run::of(command.args([
            "check",
            "--verbose",
            "-DMORE=2",
            "shaders/a.frag",
        ]));
        check.success().says("cached a.frag");
    });
}

#[test]
fn members_are_written_by_name_with_their_types_checked() {
    alone(|| {
        let project = package("");
        let block = "struct Light { vec3 color; bool is_on; };
            layout(binding = 0) buffer Scene { float gain; Light lights[2]; mat2x3 tall; layout(row_major) mat2x3 rows; int rest[]; };";
        project.write("shaders/a.frag", fragment(block, 0));
        let hlsl = "cbuffer Scene { float2x3 wide; row_major float2x3 rows; };
            float4 main() : SV_Target { return wide[0][0] + rows[0][0]; }";
        project.write("shaders/b.frag.hlsl", hlsl);
        let shaders = embed(&project.root(), None);
        let mut program = Program::with(&project, shaders, Reloader::builder().reflecting());
        program.next();
        let block = |name| {
            program.reloader.reflection(program.shader(name)).unwrap().block("Scene").unwrap()
        };
        let written = |bytes: &[u8]| {
            let numbers = bytes.as_chunks().0.iter().map(|it| f32::from_ne_bytes(*it));
            Vec::from_iter(
                numbers.enumerate().filter(|it| it.1 >= 1.0).map(|(at, it)| (at * 4, it as u32)),
            )
        };

        let (scene, mut bytes) = (block("a.frag"), [0; 112]);
        let tall = [[1.0_f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
        scene.write(&mut bytes, "lights[1].color", [7.0_f32, 8.0, 9.0]).unwrap();
        scene.write(&mut bytes, "tall", tall).unwrap();
        scene.write(&mut bytes, "rows", tall).unwrap();
        scene.write(&mut bytes, "lights[0].is_on", true).unwrap();
        scene.write(&mut bytes, "rest[1]", 5).unwrap();
        let expected = [
            &[(32, 7), (36, 8), (40, 9)][..],
            &[(48, 1), (52, 2), (56, 3), (64, 4), (68, 5), (72, 6)],
            &[(80, 1), (84, 4), (88, 2), (92, 5), (96, 3), (100, 6)],
        ];
        assert_eq!(written(&bytes), expected.concat());
        assert_eq!(
            (&bytes[28..32], &bytes[108..]),
            (&1_u32.to_ne_bytes()[..], &5_i32.to_ne_bytes()[..])
        );

        let before = bytes;
        for (path, cause) in [
            ("gain", "it takes `f32`, and was given `i32`"),
            ("tall", "it takes `[[f32; 3]; 2]`"),
            ("gian", "Scene has no member `gian`, only gain, lights"),
            ("lights[2].color", "`lights` has a length of 2"),
            ("lights.color", "write `lights[index]`"),
            ("lights[0]", "it is a struct"),
            ("lights[-1]", "no number"),
            ("gain.x", "is no struct"),
            ("rest[2]", "it ends at byte 116, and was given 112 bytes"),
            ("rest[4294967295]", "and was given 112 bytes"),
        ] {
            let error = scene.write(&mut bytes, path, 1).unwrap_err().to_string();
            assert!(error.contains(cause) && error.contains(path), "{error}");
        }
        assert_eq!(bytes, before);

        // HLSL's `float2x3` has two rows.
        let (scene, mut bytes) = (block("b.frag.hlsl"), [0; 80]);
        for name in ["wide", "rows"] {
            scene.write(&mut bytes, name, [[1.0_f32, 2.0], [3.0, 4.0], [5.0, 6.0]]).unwrap();
        }
        let by_columns = [(0, 1), (4, 2), (16, 3), (20, 4), (32, 5), (36, 6)];
        let by_rows = [(48, 1), (52, 3), (56, 5), (64, 2), (68, 4), (72, 6)];
        assert_eq!(written(&bytes), [by_columns, by_rows].concat());
    });
}

#[test]
fn a_define_that_names_an_axis_keeps_its_rules() {
    alone(|| {
        let project = package(
            "rules = [{ match = 'a.frag', variants = { Q = ['LOW', 'HIGH'], FOG = [true] } }]",
        );
        let lines = "#if Q == LOW\n#define A 10\n#elif Q == HIGH\n#define A 20\n#endif
            #ifdef FOG\n#define B 1\n#else\n#define B 2\n#endif";
        project.write("shaders/a.frag", fragment(lines, "A + B"));
        let mut program = Program::run(&project);
        let of_shader = Variant::of([program.shader("a.frag")]);
        for (quality, fog, expected) in
            [("HIGH", "0", 22), ("LOW", "false", 12), ("HIGH", "true", 21)]
        {
            let variant =
                program.reloader.compile(of_shader.clone().define("Q", quality).define("FOG", fog));
            program.expect("variant");
            assert_eq!(value_in(program.reloader.modules(variant).unwrap()[0].spirv()), expected);
        }
        program.reloader.compile(of_shader.define("Q", "ULTRA"));
        assert_says(&program.expect("no variant"), "that is none of its words");
    });
}
