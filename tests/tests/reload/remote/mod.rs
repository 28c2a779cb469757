//! Reloads from `cargo shader watch --serve`.

mod admission;
mod messages;
#[cfg(target_os = "linux")]
mod soak;

use shader_reload::{Reloader, Variant};
use shader_tests::{Project, ReservedPort, Server, embed};

use crate::program::{Program, alone, assert_says, fragment, package, value_in};

/// A package with the shader `a.frag`.
fn served_package(settings: &str) -> Project {
    let project = package(settings);
    project.write("shaders/a.frag", fragment("", 1));
    project
}

fn connect<'a>(project: &'a Project, address: &str) -> Program<'a> {
    Program::with(project, embed(&project.root(), None), Reloader::builder().connect(address))
}

/// Returns once it is connected, and the server watches.
fn connected<'a>(project: &'a Project, address: &str) -> Program<'a> {
    let mut program = connect(project, address);
    assert_says(&program.next(), "connected to ws://127.0.0.1:");
    program.assert_quiet();
    program
}

#[test]
fn a_program_gets_the_events_and_translations_of_a_local_reloader() {
    alone(|| {
        let project = served_package("emit = ['wgsl', 'msl']");
        let with_block = |members, value| {
            fragment(&format!("layout(binding = 3) uniform Frame {{ {members} }};"), value)
        };
        project.write("shaders/a.frag", with_block("int level;", "level"));
        let server = Server::start(&project, &["0"]);
        let mut local = Program::with(&project, embed(&project.root(), None), Reloader::builder());
        let mut remote = connected(&project, &server.url);
        local.expect("reloaded sentinel.frag");
        for (text, outcome) in [
            (with_block("int level;", "level * 2"), "reloaded a.frag"),
            (with_block("int level;", "levl"), "failed a.frag"),
            (with_block("int other, level;", "level"), "rebuild a.frag"),
            (with_block("int level;", "level * 2"), "recovered a.frag"),
        ] {
            let batch = remote.save("a.frag", text, outcome);
            assert_eq!(batch.to_string(), local.expect(outcome).to_string());
            let [ours, theirs] = [&local, &remote].map(|program| {
                let (reloader, shader) = (&program.reloader, program.shader("a.frag"));
                (
                    reloader.spirv(shader),
                    reloader.wgsl(shader).unwrap().source(),
                    format!("{:?}", reloader.msl(shader)),
                )
            });
            assert!(ours == theirs && ours.1.contains("* 2i"), "{theirs:?}");
        }
    });
}

#[test]
fn either_side_can_start_first_or_start_again() {
    alone(|| {
        let project = served_package("");
        let port = ReservedPort::any();
        let address = format!("127.0.0.1:{}", port.number());
        let mut program = connect(&project, &address);
        let variant = program.reloader.compile(Variant::of([program.shader("a.frag")]));
        assert_says(&program.expect("notice"), "waiting for `cargo shader watch --serve`");
        program.ignores_notices = true;
        // The last is the text of the build, of which a new server would have nothing to say.
        for value in [2, 3, 1] {
            project.write("shaders/a.frag", fragment("", value));
            let server = Server::start(&project, &[&address]);
            while program.value("a.frag") != value
                || program
                    .reloader
                    .modules(variant)
                    .is_none_or(|it| value_in(it[0].spirv()) != value)
            {
                program.next();
            }
            drop(server);
        }
        let server = Server::start(&project, &[&address]);
        drop(connected(&project, &server.url));
        connected(&project, &server.url).save("a.frag", fragment("", 4), "reloaded a.frag");
    });
}

#[test]
fn only_the_servers_own_shaders_are_served() {
    alone(|| {
        let project = served_package("");
        project.write("notes.txt", "private words");
        let server = Server::start(&project, &["0"]);
        for (name, settings, file, cause) in [
            ("other", "", "a.frag", "the server has no such package"),
            ("reloaded", "", "b.frag", "the server's package has no such shader"),
            ("reloaded", "debug-info = true", "a.frag", "built with `debug-info`"),
            ("reloaded", "include = ['.']", "a.frag", "other include folders"),
            ("reloaded", "defines = { FILE = '\"../notes.txt\"' }", "a.frag", "could name a file"),
        ] {
            let other = Project::package(name, &format!("[package.metadata.shaders]\n{settings}"));
            other.write(format!("shaders/{file}"), fragment("", 5));
            let mut program = connect(&other, &server.url);
            while !program.next().to_string().contains(cause) {}
            assert_eq!(program.value(file), 5);
        }
        let mut program = connected(&project, &server.url);
        program
            .reloader
            .compile(Variant::of([program.shader("a.frag")]).define("FILE", "<../notes.txt>"));
        assert_says(
            &program.expect("no variant"),
            "a server takes no value that could name a file",
        );
    });
}

#[test]
fn a_shader_that_was_broken_when_the_program_connected_is_served_once_it_is_mended() {
    alone(|| {
        let staged =
            |stage: &str, value| fragment(&format!("#pragma shader_stage({stage})"), value);
        let project = served_package("");
        let shaders = embed(&project.write("shaders/b.glsl", staged("fragment", 1)).root(), None);
        project.write("shaders/b.glsl", staged("fragmen", 1));
        let server = Server::start(&project, &["0"]);
        let mut program =
            Program::with(&project, shaders, Reloader::builder().connect(&server.url));
        while !program.next().to_string().contains("cannot tell its stage yet") {}
        program.ignores_notices = true;
        program.save("b.glsl", staged("fragment", 2), "reloaded b.glsl");
    });
}

#[test]
fn a_shader_is_served_once_the_settings_are_those_of_its_build_again() {
    alone(|| {
        let project = served_package("");
        let (shaders, manifest) = (embed(&project.root(), None), project.read("Cargo.toml"));
        project.set_manifest("reloaded", "[package.metadata.shaders]\ninclude = ['src']");
        let server = Server::start(&project, &["0"]);
        let mut program =
            Program::with(&project, shaders, Reloader::builder().connect(&server.url));
        while !program.next().to_string().contains("other include folders") {}
        program.ignores_notices = true;
        project.write("Cargo.toml", manifest);
        program.save("a.frag", fragment("", 2), "reloaded a.frag");
    });
}
