//! A real program, built by Cargo with `watch`, with `remote`, and with neither.

use std::{env, fs};

use shader_tests::{Project, Run, Server};

use crate::program::{Running, fragment};

const MANIFEST: &str = "
[workspace]
[features]
hot-reload = ['shader-reload/watch']
remote = ['shader-reload/remote']
[dependencies]
lighting = { path = 'lighting' }
shader-macros = { path = '$ROOT/shader-macros' }
shader-reload = { path = '$ROOT/shader-reload' }
shader-runtime = { path = '$ROOT/shader-runtime' }
[build-dependencies]
shader-build = { path = '$ROOT/shader-build' }
";

/// Prints the number in each of its shaders, at the start and after each batch.
const MAIN: &str = r#"
mod shaders { shader_runtime::include_generated!(); }
static BY_MACRO: shader_runtime::Shader = shader_macros::include_shader!("shaders/a.frag", defines = { MORE = 20 });

fn main() {
    let all = [shaders::a_frag::SHADER, BY_MACRO];
    let mut reloader = shader_reload::Reloader::new(shaders::ALL.iter().chain([&BY_MACRO]));
    loop {
        let value = |words: &[u32]| words.iter().find(|it| *it / 1000 == 1_000_000).unwrap() % 1000;
        println!("{:?}", reloader.code(all).map(|(_, words)| value(words)).collect::<Vec<_>>());
        while !reloader.poll().inspect(|batch| eprintln!("{batch}")).is_some_and(|batch| batch.reloaded(all)) {
            if !shader_reload::WATCHING {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }
}"#;

#[test]
fn a_program_reloads_a_header_of_another_crate_and_ships_without_the_machinery() {
    let project = Project::package("reloading-program", MANIFEST);
    let library =
        "[package]\nname = 'lighting'\nedition = '2024'\nmetadata.shaders.export = 'glsl'";
    project.write("lighting/Cargo.toml", library).write("lighting/src/lib.rs", "");
    project.write("lighting/glsl/lux.glsl", "#define LUX 1");
    project.write("shaders/a.frag", fragment("#include <lighting/lux.glsl>", "LUX + MORE"));
    let script = r#"fn main() { shader_build::Builder::new().define("MORE", 10).build(); }"#;
    project.write("build.rs", script).write("src/main.rs", MAIN);

    let program =
        Project::target_dir().join(format!("debug/reloading-program{}", env::consts::EXE_SUFFIX));
    let build = |features: &str| {
        // Debug information names the package's folder, and a release build has none.
        let args = ["rustc", "--bins", "--features", features, "--", "-Cstrip=debuginfo"];
        Run::of(project.command(env!("CARGO")).args(args).env("SHADER_VERBOSE", "1")).success()
    };
    let root = project.root();
    let folder = root.parent().unwrap().file_name().unwrap().to_str().unwrap();
    // The start of the recipe, which names the file and is the same without the script's define.
    project.shader(&["build", "-DMORE", "--out", "out"]).success();
    let generated = project.read("out/shaders.rs");
    let recipe = generated.split_once("recipe!(RECIPE_").unwrap().1.split_once('"').unwrap().1;
    let machinery = [
        folder,
        &recipe[..32],
        "SHADER_WATCH_POLL_MS",
        "SHADER_CACHE_DIR",
        "glslang",
        "Sec-WebSocket",
    ];
    let found = || {
        let bytes = fs::read(&program).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        machinery.into_iter().filter(|part| text.contains(part)).collect::<Vec<_>>()
    };

    assert_eq!(build("hot-reload").compiled(), ["a.frag"]);
    assert_eq!(found(), machinery[..5]);
    let running = Running::start(&mut project.command(&program));
    assert_eq!(running.line(), "[11, 21]");
    project.write("lighting/glsl/lux.glsl", "#define LUX 2");
    assert_eq!(running.line(), "[12, 22]");
    drop(running);

    assert_eq!(build("remote").says("cached a.frag").compiled(), [""; 0]);
    assert_eq!(found(), [machinery[0], machinery[1], machinery[5]]);
    let server = Server::start(&project, &["0"]);
    let running =
        Running::start(project.command(&program).env("SHADER_RELOAD_SERVER", &server.url));
    assert_eq!(running.line(), "[12, 22]");
    // The server knows nothing of the build script's define.
    project.write("lighting/glsl/lux.glsl", "#define LUX 3");
    assert_eq!(running.line(), "[13, 23]");
    drop((running, server));

    assert_eq!(build("").says("cached a.frag").compiled(), [""; 0]);
    assert_eq!(found(), [""; 0]);
    assert_eq!(Run::of(&mut project.command(&program)).success().stdout.trim(), "[13, 23]");
}
