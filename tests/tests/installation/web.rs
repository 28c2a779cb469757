//! The wgpu template and the checks of `tests/web`, built for wasm32 and run in Chromium.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::{Value, json};
use shader_tests::{Project, Run, Server, browser, checkout};

use crate::templates::generate;

/// The template's page in `template`, and the checks in `checks`.
static SITE: LazyLock<PathBuf> = LazyLock::new(|| {
    let project = template();
    build(&project, &["--bins", "--examples"]);

    let built = Project::target_dir().join("wasm32-unknown-unknown/debug");
    let site = Path::new(env!("CARGO_TARGET_TMPDIR")).join("site");
    let bindgen = bindgen(&project);
    for (module, folder) in [("in-a-browser", "template/app"), ("examples/checks", "checks")] {
        let mut command = project.command(&bindgen);
        Run::of(command.arg(built.join(format!("{module}.wasm"))).arg(site.join(folder))).success();
    }
    fs::copy(project.path("web/index.html"), site.join("template/index.html")).unwrap();
    site
});

/// The checks are an example of the template's package, so that the two share one wgpu.
fn template() -> Project {
    let project = generate("wgpu", "in-a-browser");
    let checks = json!(checkout().join("tests/web"));
    // The checks turn the `glsl` feature on, beside which the setting would get a warning.
    let manifest = project.read("Cargo.toml").replace("compiler = \"shared\"", "");
    project
        .write(
            "Cargo.toml",
            format!("{manifest}\n[dev-dependencies]\nshader-web-tests.path = {checks}"),
        )
        .write("examples/checks.rs", "fn main() { shader_web_tests::browser::show_panics() }");
    project
}

fn build(project: &Project, arguments: &[&str]) {
    let mut cargo = project.command(env!("CARGO"));
    cargo.args(["build", "--target", "wasm32-unknown-unknown"]).args(arguments);
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo.envs(env::var_os("SHADER_WASM_RUSTC").map(|rustc| ("RUSTC", rustc)));
    Run::of(&mut cargo).success().never_says("warning");
}

/// Builds as much of `wasm-bindgen` as the template's README uses, in the version that it needs.
fn bindgen(user: &Project) -> PathBuf {
    const MAIN: &str = r#"fn main() {
        let paths: Vec<_> = std::env::args_os().collect();
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen.input_path(&paths[1]).out_name("app").web(true).unwrap();
        bindgen.omit_default_module_path(false).generate(&paths[2]).unwrap();
    }"#;
    let id = user.cargo(&["pkgid", "wasm-bindgen"]).success().stdout;
    let version = id.trim().rsplit('@').next().unwrap();
    let manifest = format!("[dependencies]\nwasm-bindgen-cli-support = '={version}'");
    Project::package("bindgen", &manifest).write("src/main.rs", MAIN).cargo(&["build"]).success();
    Project::target_dir().join("debug/bindgen")
}

#[test]
#[ignore = "needs Chromium, and Rust for wasm32"]
fn the_runtime_works_on_webgpu_and_webgl2() {
    const SCRIPT: &str = r#"
        globalThis.pause = () => new Promise((resume) => setTimeout(resume, 1));
        const canvas = () => document.createElement("canvas");
        const checks = await import("/checks/app.js");
        await checks.default();
        return {
            pushed: [
                await checks.push_on("webgpu", canvas()),
                await checks.push_on("gl", canvas()),
            ],
            refusals: await checks.refusals(canvas()),
            reload: checks.reload(),
        };"#;
    let result = browser::run(&SITE, SCRIPT);
    assert_eq!(result["pushed"], json!(["webgpu", "gl"]));
    let says = |said: &Value, parts: &[&str]| {
        let said = said.as_array().unwrap();
        let fits = |(line, part): (&Value, &&str)| line.as_str().unwrap().contains(part);
        assert!(said.len() == parts.len() && said.iter().zip(parts).all(fits), "{said:#?}");
    };
    says(&result["refusals"], &["`backends`", "other SPIR-V", "move `late`"]);
    says(&result["reload"], &["cannot watch files"]);
}

#[test]
#[ignore = "needs Chromium, and Rust for wasm32"]
fn the_template_draws_on_webgpu_and_webgl2() {
    const SCRIPT: &str = r#"
        if (KIND != "webgpu") delete Navigator.prototype.gpu;
        const page = await (await fetch("/template/index.html")).text();
        const small = "<style>canvas { width: 640px; height: 360px; }</style>";
        const parts = `<base href="/template/">${page}</body>${small}`;
        document.body.append(document.createRange().createContextualFragment(parts));

        const copy = new OffscreenCanvas(640, 360).getContext("2d");
        // A canvas can be read only straight after the program has drawn it.
        const request = requestAnimationFrame;
        return new Promise((finish) => {
            globalThis.requestAnimationFrame = (draw) => request((time) => {
                draw(time);
                const canvas = document.querySelector("canvas");
                copy.drawImage(canvas, 0, 0);
                const blues = copy.getImageData(0, 0, 640, 360).data.filter((_, at) => at % 4 == 2);
                if (canvas.width != 640 || blues[0] == 0) return;
                const is_of_its_kind = canvas.getContext(KIND) != null;
                finish({ is_of_its_kind, blues: [blues.sort()[0], blues.at(-1)] });
            });
            setTimeout(() => finish("nothing was drawn"), 120000);
        });"#;
    for kind in ["webgpu", "webgl2"] {
        let picture = browser::run(&SITE, &format!("const KIND = '{kind}';{SCRIPT}"));
        // `DEEP` and `CREST` of scene.frag, in sRGB.
        assert_eq!(picture, json!({ "is_of_its_kind": true, "blues": [80, 231] }), "{kind}");
    }
}

#[test]
#[ignore = "needs Chromium, and Rust for wasm32"]
fn a_save_changes_the_pixels_of_the_template() {
    const SCRIPT: &str = r#"
        if (KIND != "webgpu") delete Navigator.prototype.gpu;
        // The program has the default address, and the test's server a free port.
        globalThis.WebSocket = class extends WebSocket { constructor() { super(SERVER); } };
        const page = await (await fetch("/remote/index.html")).text();
        const small = "<style>canvas { width: 64px; height: 64px; }</style>";
        const parts = `<base href="/remote/">${page}</body>${small}`;
        document.body.append(document.createRange().createContextualFragment(parts));

        const copy = new OffscreenCanvas(64, 64).getContext("2d");
        const [request, seen] = [requestAnimationFrame, []];
        const name = ([red, green, blue]) => blue > 0 ? "ripples" : `${red} ${green}`;
        return new Promise((finish) => {
            globalThis.requestAnimationFrame = (draw) => request((time) => {
                draw(time);
                const canvas = document.querySelector("canvas");
                copy.clearRect(0, 0, 64, 64);
                copy.drawImage(canvas, 0, 0);
                const pixel = name(copy.getImageData(32, 32, 1, 1).data);
                if (pixel == "0 0" || pixel == seen.at(-1) || canvas.getContext(KIND) == null) return;
                seen.push(pixel);
                seen.length == 3 ? finish(seen) : fetch(`/signal/${seen.length}`);
            });
            setTimeout(() => finish(seen), 120000);
        });"#;
    LazyLock::force(&SITE);
    let project = template();
    // With the example, so that the features are those of what is built already.
    build(&project, &["--bins", "--examples", "--features", "remote-reload"]);
    let site = Path::new(env!("CARGO_TARGET_TMPDIR")).join("site");
    let mut command = project.command(Project::target_dir().join("debug/bindgen"));
    let module = Project::target_dir().join("wasm32-unknown-unknown/debug/in-a-browser.wasm");
    Run::of(command.arg(module).arg(site.join("remote/app"))).success();
    fs::copy(project.path("web/index.html"), site.join("remote/index.html")).unwrap();

    let (server, original) = (Server::start(&project, &["0"]), project.read("shaders/scene.frag"));
    for kind in ["webgpu", "webgl2"] {
        project.write("shaders/scene.frag", &original);
        let script = format!("const [KIND, SERVER] = {};{SCRIPT}", json!([kind, server.url]));
        let seen = browser::run_with(&site, &script, |pictures_seen| {
            let color = if pictures_seen == "1" { "1, 0, 0" } else { "0, 1, 0" };
            let edited =
                original.replace("mix(DEEP, CREST,", &format!("mix(vec3({color}), vec3({color}),"));
            project.write("shaders/scene.frag", edited);
        });
        assert_eq!(seen, json!(["ripples", "255 0", "0 255"]), "{kind}");
    }
}
