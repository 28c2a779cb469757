//! Which edits fit a program's layouts and device, and what a refusal advises.

use shader_runtime::{EnabledFeatures, Requirement, Stage};

use crate::program::{Program, alone, assert_says, fragment, package};

const PIPELINE: &str = "pipelines = { a = ['a.vert', 'a.frag'] }";
const FRAME: &str = "layout(binding = 0) uniform Frame { int first; int second; } frame;";
const PUSH: &str = "layout(push_constant) uniform Push { int low; int high; } push;";

fn vertex(lines: &str, value: &str) -> String {
    format!("#version 450\n{lines}\nvoid main() {{ gl_Position = vec4({value}); }}")
}

#[test]
fn a_member_may_be_renamed_only_where_it_stays_as_it_is() {
    alone(|| {
        let block =
            |members| fragment(&format!("layout(binding = 0) uniform Frame {{ {members} }};"), 0);
        let project = package("");
        project.write("shaders/a.frag", block("int first; int second;"));
        let mut program = Program::run(&project);
        program.save("a.frag", block("int one; int two;"), "reloaded a.frag");
        for (members, change) in [
            ("int second; int first;", "Frame.first moved from offset 0 to 4"),
            ("int first; float gain;", "Frame.second changed from int to float"),
            ("int one; int first;", "Frame.first moved from offset 0 to 4"),
            ("int one; int two; int three;", "Frame.three was added at offset 8"),
        ] {
            assert_says(&program.save("a.frag", block(members), "rebuild a.frag"), change);
        }
    });
}

#[test]
fn another_stage_may_read_a_shared_set_where_that_shows_it() {
    alone(|| {
        for (stages, outcome) in
            [("", "reloaded a.vert"), (", stages = ['fragment']", "rebuild a.frag a.vert")]
        {
            // Whether or not the stage declared it at the build.
            for declared in ["", FRAME] {
                let project = package(&format!(
                    "{PIPELINE}\nsets.frame = {{ header = 'frame.glsl', set = 0{stages} }}"
                ));
                project
                    .write("shaders/frame.glsl", FRAME)
                    .write("shaders/a.vert", vertex(declared, "1"));
                project.write("shaders/a.frag", fragment("#include \"frame.glsl\"", "frame.first"));
                let mut program = Program::run(&project);
                let batch = program.save("a.vert", vertex(FRAME, "frame.second"), outcome);
                if !stages.is_empty() {
                    assert_says(
                        &batch,
                        "help: list `vertex` among the `stages` of the set `frame`",
                    );
                }
                let other =
                    vertex(&FRAME.replace("Frame { int first; ", "Other { "), "frame.second");
                let batch = program.save("a.vert", other, "rebuild a.frag a.vert");
                assert_says(&batch, "Frame.second moved from offset 4 to 0");
            }
        }
    });
}

#[test]
fn what_a_layout_hides_from_a_stage_is_refused_with_the_declaration_that_shows_it() {
    alone(|| {
        for (setting, pushing) in [
            ("", "rebuild a.frag a.vert"),
            ("push-range = 128", "reloaded a.vert, recovered a.frag"),
        ] {
            let project = package(&format!("{PIPELINE}\n{setting}"));
            project.write("shaders/a.vert", vertex("", "1"));
            project.write(
                "shaders/a.frag",
                fragment(&[FRAME, PUSH].concat(), "frame.first + push.low"),
            );
            let mut program = Program::run(&project);
            program.save("a.vert", vertex(&[FRAME, PUSH].concat(), "2"), "reloaded a.vert");
            let batch =
                program.save("a.vert", vertex(FRAME, "frame.first"), "rebuild a.frag a.vert");
            assert_says(&batch, "the vertex stage now uses frame, which its layout hides from it");
            assert_says(&batch, "all stages see a set in `sets`");
            let batch = program.save("a.vert", vertex(PUSH, "push.high"), pushing);
            assert_eq!(batch.to_string().contains("help: set `push-range`"), setting.is_empty());
        }
    });
}

#[test]
fn push_constants_are_shown_by_wgpu_and_by_the_range_of_any_stage() {
    alone(|| {
        for setting in ["target = 'wgpu'", "rules = [{ match = 'a.frag', push-range = 128 }]"] {
            let project = package(&format!("{PIPELINE}\n{setting}"));
            project
                .write("shaders/a.vert", vertex("", "1"))
                .write("shaders/a.frag", fragment(PUSH, "push.low"));
            Program::run(&project).save("a.vert", vertex(PUSH, "push.high"), "reloaded a.vert");
        }
    });
}

#[test]
fn a_stage_of_two_pipelines_must_fit_both() {
    alone(|| {
        let set = "sets.frame = { header = 'frame.glsl', set = 0 }";
        let project = package(&format!(
            "{set}\npipelines = {{ a = ['a.vert', 'a.frag'], b = ['a.vert', 'b.frag'] }}"
        ));
        project.write("shaders/frame.glsl", FRAME).write("shaders/a.vert", vertex("", "1"));
        project.write("shaders/a.frag", fragment("#include \"frame.glsl\"", 0));
        project.write("shaders/b.frag", fragment("", 0));
        let mut program = Program::run(&project);
        let batch =
            program.save("a.vert", vertex(FRAME, "frame.first"), "rebuild a.frag a.vert b.frag");
        assert_says(&batch, "frame was added at set 0, binding 0");
    });
}

#[test]
fn an_open_array_may_be_indexed_up_to_its_capacity() {
    alone(|| {
        let indexing = |index| {
            let lines = "#extension GL_EXT_nonuniform_qualifier : require
                layout(binding = 0) uniform isampler2D maps[];";
            fragment(lines, format!("texelFetch(maps[{index}], ivec2(0), 0).x"))
        };
        let project = package("rules = [{ match = 'a.frag', bindings.maps.capacity = 8 }]");
        project
            .write("shaders/a.frag", indexing("int(gl_FragCoord.x)"))
            .write("shaders/b.frag", indexing("1"));
        let mut program = Program::run(&project);
        program.save("a.frag", indexing("7"), "reloaded a.frag");
        let batch = program.save("a.frag", indexing("8"), "rebuild a.frag");
        assert_says(&batch, "maps now needs 9 descriptors, and its capacity is 8");
        let batch = program.save("b.frag", indexing("2"), "rebuild b.frag");
        assert_says(&batch, "set `bindings.maps.capacity`");

        let set = "sets.all = { header = 'all.glsl', set = 0, match = 'a.frag' }";
        let project = package(&format!(
            "{set}\nrules = [{{ match = 'all.glsl', bindings.maps.capacity = 8 }}]"
        ));
        project.write("shaders/all.glsl", "layout(binding = 0) uniform isampler2D maps[];");
        project.write("shaders/a.frag", indexing("int(gl_FragCoord.x)"));
        let mut program = Program::run(&project);
        program.save("a.frag", indexing("7"), "reloaded a.frag");
        assert_says(&program.save("a.frag", indexing("8"), "rebuild a.frag"), "its capacity is 8");
    });
}

#[test]
fn an_edit_may_need_what_the_target_or_the_device_has() {
    alone(|| {
        let printing = fragment("#extension GL_EXT_debug_printf : require", 1)
            .replace("; }", "; debugPrintfEXT(\"%d\", color); }");
        let voting = "#extension GL_KHR_shader_subgroup_vote : require";
        let project = package("rules = [{ match = 'new.frag', target = 'vulkan1.3' }]");
        project
            .write("shaders/new.frag", fragment("", 0))
            .write("shaders/old.frag", fragment("", 0));
        let mut program = Program::run(&project);
        program.save("new.frag", &printing, "reloaded new.frag");
        let batch = program.save("old.frag", &printing, "rebuild old.frag");
        assert_says(&batch, "old.frag now needs VK_KHR_shader_non_semantic_info or Vulkan 1.3");
        assert_says(&batch, "`Reloader::set_device`");

        let mut met = vec![Requirement::Version(1, 2), Requirement::SubgroupStage(Stage::Fragment)];
        program.reloader.set_device(EnabledFeatures::from_iter(met.clone()));
        assert!(program.reloader.poll().is_none(), "nothing has changed for the edit");
        met.push(Requirement::Version(1, 3));
        program.reloader.set_device(EnabledFeatures::from_iter(met));
        assert!(program.reloader.poll().unwrap().reloaded([program.shader("old.frag")]));

        let batch = program.save(
            "new.frag",
            fragment(voting, "int(subgroupAll(true))"),
            "rebuild new.frag",
        );
        assert_says(&batch, "now needs subgroupSupportedOperations 0x2");
        assert_says(&batch, "the device was created without that");
        assert_eq!(program.value("new.frag"), 1);
    });
}

#[test]
fn what_wgpu_would_refuse_is_refused() {
    alone(|| {
        let shader = |access: &str, texel: &str| {
            let lines = format!(
                "layout(binding = 0) {access} buffer Data {{ int value; }};
                layout(binding = 1) uniform texture2D map; layout(binding = 2) uniform sampler point;"
            );
            fragment(&lines, format!("value + int({texel}.x)"))
        };
        let fetch = "texelFetch(sampler2D(map, point), ivec2(0), 0)";
        let project = package("target = 'wgpu'");
        project.write("shaders/a.frag", shader("", fetch));
        let mut program = Program::run(&project);
        let batch = program.save("a.frag", shader("readonly", fetch), "rebuild a.frag");
        assert_says(&batch, "changed its access, which wgpu wants as in the layout");
        let sampling = shader("", "texture(sampler2D(map, point), vec2(0))");
        assert_says(
            &program.save("a.frag", sampling, "rebuild a.frag"),
            "`bindings.map.filtering = true`",
        );
    });
}
