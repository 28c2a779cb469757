//! The ways in which tools change files.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use shader_reload::Reloader;
use shader_tests::{Project, embed};

use crate::program::{Program, alone, fragment, package};

/// The ways of saving.
pub const STYLES: usize = 7;

/// Saves in one of the `STYLES`, with a `pause` wherever the file is not as it should be.
pub fn save(style: usize, path: &Path, text: &[u8], pause: Duration) {
    let name = path.file_name().unwrap().to_str().unwrap();
    let beside = |name: String| path.with_file_name(name);
    match style {
        0 => fs::write(path, text).unwrap(),
        // Truncates, and writes in two parts.
        1 => {
            let mut file = File::create(path).unwrap();
            for part in [&text[..text.len() / 2], &text[text.len() / 2..]] {
                sleep(pause);
                file.write_all(part).unwrap();
            }
        }
        // Truncates and closes, and opens again.
        2 => {
            File::create(path).unwrap();
            sleep(pause);
            fs::write(path, text).unwrap();
        }
        // Renames a new file over the old.
        3 => {
            let draft = beside(format!("{name}.tmp"));
            fs::write(&draft, text).unwrap();
            fs::rename(draft, path).unwrap();
        }
        // As Vim does, with a swap file, a probe and a backup.
        4 => {
            let [swap, probe, backup] =
                [format!(".{name}.swp"), "4913".into(), format!("{name}~")].map(beside);
            fs::write(&swap, b"\0swap").unwrap();
            fs::write(&probe, "").and_then(|()| fs::remove_file(probe)).unwrap();
            fs::rename(path, &backup).unwrap();
            sleep(pause);
            fs::write(path, text).unwrap();
            fs::remove_file(backup).and_then(|()| fs::remove_file(swap)).unwrap();
        }
        // Deletes, and creates.
        5 => {
            fs::remove_file(path).unwrap();
            sleep(pause);
            fs::write(path, text).unwrap();
        }
        // Keeps the time of the last change.
        _ => {
            let time = path.metadata().unwrap().modified().unwrap();
            let mut file = File::create(path).unwrap();
            file.write_all(text).and_then(|()| file.set_modified(time)).unwrap();
        }
    }
}

/// Runs `test` with file events and with polling, on a package that `prepare` has filled.
fn both_ways(prepare: impl Fn(&Project), test: impl Fn(&mut Program)) {
    for builder in [Reloader::builder(), Reloader::builder().polling(Duration::from_millis(10))] {
        let project = package("");
        prepare(&project);
        let mut program = Program::with(&project, embed(&project.root(), None), builder);
        program.assert_quiet();
        test(&mut program);
        program.assert_quiet();
    }
}

#[test]
fn every_style_of_saving_gives_one_reload_and_no_error() {
    alone(|| {
        let prepare = |project: &Project| {
            // It compiles with an empty header too, but that must never be reloaded.
            let lines = "#include \"value.glsl\"\n#ifndef VALUE\n#define VALUE 0\n#endif";
            project.write("shaders/b.frag", fragment(lines, "VALUE"));
            project.write("shaders/value.glsl", "#define VALUE 1");
            project.write("shaders/a.frag", fragment("", 1));
        };
        both_ways(prepare, |program| {
            let [a, header] =
                ["a.frag", "value.glsl"].map(|it| program.project.path("shaders").join(it));
            for (style, value) in (0..STYLES).zip(2..) {
                let pause = Duration::from_millis(15);
                save(style, &a, fragment("", value).as_bytes(), pause);
                program.expect("reloaded a.frag");
                save(style, &header, format!("#define VALUE {value}").as_bytes(), pause);
                program.expect("reloaded b.frag");
                assert_eq!((program.value("a.frag"), program.value("b.frag")), (value, value));
                save(style, &a, fragment("", value).as_bytes(), pause);
            }
        });
    });
}

#[test]
fn folders_may_be_deleted_moved_and_made_again() {
    alone(|| {
        let name = "post/deep/a.frag";
        let prepare =
            |project: &Project| _ = project.write(format!("shaders/{name}"), fragment("", 1));
        both_ways(prepare, |program| {
            let project = program.project;
            let (reloaded, failed) = (format!("reloaded {name}"), format!("failed {name}"));
            fs::remove_dir_all(project.path("shaders/post")).unwrap();
            program.expect(&failed);
            program.save(name, fragment("", 2), &reloaded);
            program.save(name, fragment("", 3), &reloaded);

            // No event names the file, or even its own folder.
            project.write("other/deep/a.frag", fragment("", 4));
            fs::rename(project.path("shaders/post"), project.path("old")).unwrap();
            fs::rename(project.path("other"), project.path("shaders/post")).unwrap();
            program.expect(&reloaded);
            project.write("old/deep/a.frag", "#error no longer ours");
            program.save(name, fragment("", 5), &reloaded);

            fs::remove_dir_all(project.path("shaders/post")).unwrap();
            program.save(name, fragment("", 6), &reloaded);
            program.save(name, fragment("", 7), &reloaded);
            assert_eq!(program.value(name), 7);
        });
    });
}

#[test]
fn headers_outside_the_package_are_watched() {
    alone(|| {
        let prepare = |project: &Project| {
            project.write("../common/value.glsl", "#define VALUE 1");
            project
                .write("shaders/a.frag", fragment("#include \"../../common/value.glsl\"", "VALUE"));
        };
        both_ways(prepare, |program| {
            program.save("../../common/value.glsl", "#define VALUE 2", "reloaded a.frag");
        });
    });
}

#[cfg(unix)]
#[test]
fn symlinks_are_followed_and_may_be_pointed_elsewhere() {
    fn link(project: &Project, target: &str, name: &str) {
        std::os::unix::fs::symlink(target, project.path("new-link")).unwrap();
        fs::rename(project.path("new-link"), project.path(name)).unwrap();
    }
    alone(|| {
        let prepare = |project: &Project| {
            project.write("../real/a.frag", fragment("#include \"lib/value.glsl\"", "VALUE"));
            project
                .write("../one/value.glsl", "#define VALUE 1")
                .write("../two/value.glsl", "#define VALUE 2");
            link(project, "../real/a.frag", "middle");
            link(project, "../middle", "shaders/a.frag");
            link(project, "../../one", "shaders/lib");
        };
        both_ways(prepare, |program| {
            let (project, reloaded) = (program.project, "reloaded a.frag");
            program.save("../../one/value.glsl", "#define VALUE 3", reloaded);
            link(project, "../../two", "shaders/lib");
            program.expect(reloaded);
            program.save("../../two/value.glsl", "#define VALUE 4", reloaded);
            save(3, &project.path("../real/a.frag"), fragment("", 5).as_bytes(), Duration::ZERO);
            program.expect(reloaded);
            link(project, "middle", "middle");
            program.expect("failed a.frag");
            project.write("../real/b.frag", fragment("", 6));
            link(project, "../real/b.frag", "middle");
            program.expect(reloaded);
            assert_eq!(program.value("a.frag"), 6);
        });
    });
}

#[test]
fn a_checkout_of_hundreds_of_files_is_one_batch() {
    alone(|| {
        let project = package("");
        let names: Vec<_> = (0..200).map(|at| format!("{}/s{at:03}.frag", at / 50)).collect();
        project.git("", "init -q");
        for value in [2, 1] {
            names
                .iter()
                .for_each(|name| _ = project.write(format!("shaders/{name}"), fragment("", value)));
            project.git("", "add .");
            project.git("", "commit -qm shaders");
        }
        let mut program = Program::run(&project);
        project.git("", "checkout -q HEAD~");
        program.expect(&format!("reloaded {}", names.join(" ")));
        assert!(names.iter().all(|name| program.value(name) == 2));
        program.assert_quiet();
    });
}
