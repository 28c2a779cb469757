//! Times a save until the program has the new SPIR-V, beside one run of `glslc` on the same file.
//!
//! `cargo run -p shader-tests --bin reload-bench [SAVES]`, with `glslc` on the `PATH` and `shader-cli`
//! built beside it. It is meant for the dev profile, which is where programs reload.

use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use shader_reload::{Builder, Reloader};
use shader_tests::{Project, Run, Server, checkout, embed};

const SAVES_PER_GLSLC_RUN: u32 = 10;
const IDLE: Duration = Duration::from_secs(5);

/// The times of one row.
struct Times {
    reloads: Vec<Duration>,
    glslc: Vec<Duration>,
    /// It is kept to see what it costs while nothing changes.
    _reloader: Reloader,
}

fn main() {
    let saves: u32 = env::args().nth(1).map_or(500, |saves| saves.parse().expect("a number"));
    let cache = Project::empty();
    // SAFETY: there is no other thread yet.
    unsafe { env::set_var("SHADER_CACHE_DIR", cache.cache()) };
    println!("| Row, of {saves} saves | First save | Median | 99th percentile | glslc | Ratio |");
    println!("| --- | --- | --- | --- | --- | --- |");

    let project = package(0);
    let command = project.command(env::current_exe().unwrap().with_file_name("shader-cli"));
    let server = Server::start_with(command, &["0"]);
    print_row(
        "Over loopback",
        &mut measure(&project, Reloader::builder().connect(&server.url), saves, 1),
    );
    drop(server);
    for (row, others) in [(2, 298), (3, 2998)] {
        let name = format!("Among {} shaders", others + 2);
        print_row(&name, &mut measure(&package(others), Reloader::builder(), saves, row));
    }
    let project = package(0);
    let mut times = measure(&project, Reloader::builder(), saves, 4);
    print_row("Local", &mut times);
    report_idle();
}

/// The ash template's shaders, and `others` more that include its header.
fn package(others: u32) -> Project {
    let pipeline = "[package.metadata.shaders.pipelines]\nscene = ['screen.vert', 'scene.frag']";
    let project = Project::package("reload-bench", pipeline);
    project.copy(&checkout().join("templates/ash/shaders"), "shaders").write("src/lib.rs", "");
    for at in 0..others {
        let main = format!("layout(location = 0) out int color;\nvoid main() {{ color = {at}; }}");
        let text = format!("#version 450\n#include \"noise.glsl\"\n{main}");
        project.write(format!("shaders/part{}/other{at}.frag", at / 50), text);
    }
    project
}

fn measure(project: &Project, builder: Builder, saves: u32, row: u32) -> Times {
    let (path, original) = (project.path("shaders/scene.frag"), project.read("shaders/scene.frag"));
    let shaders = embed(&project.root(), None);
    let shader = shaders.iter().find(|shader| shader.name() == "scene.frag").unwrap();

    let (wake, woken) = mpsc::channel();
    let mut reloader = builder.waker(move || _ = wake.send(())).start(&shaders);
    // A person is no quicker to make a first edit. That edit is timed like any other.
    thread::sleep(Duration::from_secs(3) + Duration::from_millis(3) * shaders.len() as u32);
    let (mut reloads, mut glslc) = (Vec::new(), Vec::new());
    for save in 1..=saves {
        // Each text is new, so the cache never answers.
        let shore = -0.35 - (row * saves + save) as f32 * 1e-5;
        let text = original.replace("SHORE = -0.35", &format!("SHORE = {shore}"));
        let started = Instant::now();
        fs::write(&path, text).unwrap();
        while !reloader.spirv(shader).contains(&shore.to_bits()) {
            woken.recv_timeout(Duration::from_secs(30)).expect("the save is reloaded");
            reloader.poll();
        }
        reloads.push(started.elapsed());

        if save % SAVES_PER_GLSLC_RUN == 1 {
            let mut command = Command::new("glslc");
            command.arg("--target-env=vulkan1.2").arg(&path).arg("-o").arg(project.path("out.spv"));
            let started = Instant::now();
            Run::of(&mut command).success();
            glslc.push(started.elapsed());
        }
        thread::sleep(Duration::from_millis(20));
    }
    Times { reloads, glslc, _reloader: reloader }
}

fn print_row(name: &str, times: &mut Times) {
    let (first, glslc) = (times.reloads[0], percentile(&mut times.glslc, 50));
    let [median, slow] = [50, 99].map(|percent| percentile(&mut times.reloads, percent));
    let ratio = glslc.div_duration_f64(median);
    println!("| {name} | {first:.1?} | {median:.1?} | {slow:.1?} | {glslc:.1?} | 1/{ratio:.1} |");
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort_unstable();
    times[(times.len() * percent).div_ceil(100) - 1]
}

#[cfg(target_os = "linux")]
fn report_idle() {
    use shader_tests::process::{children_of, processor_time};
    let ids = [vec![std::process::id()], children_of(std::process::id())].concat();
    let total = || ids.iter().map(|id| processor_time(*id)).sum::<u64>();
    thread::sleep(Duration::from_secs(1));
    let before = total();
    thread::sleep(IDLE);
    let used = Duration::from_nanos(total() - before);
    println!("processor time of the program and its workers in {IDLE:?} of idling: {used:.1?}");
}

#[cfg(not(target_os = "linux"))]
fn report_idle() {
    println!("{IDLE:?} of idling are measured only on Linux");
}
