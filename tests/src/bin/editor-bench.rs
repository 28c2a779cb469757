//! Times a keystroke until its diagnostics are there, beside one run of `glslc` on the same file.
//!
//! `editor-bench CARGO_SHADER FOLDER FILE`: the installed command, a folder of shaders, and the path of
//! one in it.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use shader_tests::editor::Editor;
use shader_tests::{Project, Run};

const KEYSTROKES: usize = 200;

fn main() {
    let arguments = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let [program, folder, file] = &arguments[..] else {
        return eprintln!("usage: editor-bench CARGO_SHADER FOLDER FILE");
    };
    let project = Project::package("editor-bench", "");
    project.copy(folder, "shaders").write("src/lib.rs", "");
    let command = || {
        let mut command = project.command(program);
        command.env_remove("SHADER_TOOLCHAIN_DIR");
        command
    };
    println!("{}", Run::of(command().arg("check")).stderr.lines().last().unwrap_or_default());
    let path = project.path("shaders").join(file);
    let (mut editor, text) = (Editor::start(command()), project.read(&path));
    editor.open(&path);
    thread::sleep(Duration::from_secs(5));

    let (mut good, mut bad, mut glslc) = (Vec::new(), Vec::new(), Vec::new());
    for key in 0..KEYSTROKES {
        // Each text is new, so the cache never answers.
        let (ending, times) = if key % 2 == 0 { (";", &mut good) } else { ("", &mut bad) };
        let started = Instant::now();
        let found = editor.edit(&path, &format!("{text}\nconst int typed = {key}{ending}\n"));
        times.push(started.elapsed());
        assert_eq!(found.iter().any(|it| it["severity"] == 1), ending.is_empty(), "{found:?}");
        if key % 10 == 0 {
            let started = Instant::now();
            Run::of(
                Command::new("glslc")
                    .arg("--target-env=vulkan1.2")
                    .arg(&path)
                    .arg("-o")
                    .arg(project.path("out.spv")),
            )
            .success();
            glslc.push(started.elapsed());
        }
        thread::sleep(Duration::from_millis(30));
    }
    let [good, bad, glslc] = [good, bad, glslc].map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2]
    });
    println!("one glslc run on its {} lines, median: {glslc:.1?}", text.lines().count());
    for (name, time) in [("that compiles", good), ("with an error", bad)] {
        println!(
            "a keystroke {name}, median: {time:.1?}, 1/{:.1} of glslc",
            glslc.div_duration_f64(time)
        );
    }
}
