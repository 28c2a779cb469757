//! Times a save until the program has the new SPIR-V, beside one run of `glslc` on the same file.
//!
//! `cargo run -p shader-tests --bin reload-bench [SAVES]`, with `glslc` on the `PATH`. It is meant
//! for the dev profile, which is where programs reload.

use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use shader_reload::Reloader;
use shader_tests::{Project, Run, checkout, embed};

const SAVES_PER_GLSLC_RUN: u32 = 10;
const IDLE: Duration = Duration::from_secs(5);

fn main() {
    let saves: u32 = env::args().nth(1).map_or(500, |saves| saves.parse().expect("a number"));
    let pipeline = "[package.metadata.shaders.pipelines]\nscene = ['screen.vert', 'scene.frag']";
    let project = Project::package("reload-bench", pipeline);
    // SAFETY: there is no other thread yet.
    unsafe { env::set_var("SHADER_CACHE_DIR", project.cache()) };
    project.copy(&checkout().join("templates/ash/shaders"), "shaders");
    let (path, original) = (project.path("shaders/scene.frag"), project.read("shaders/scene.frag"));
    let shaders = embed(&project.root(), None);
    let shader = shaders.iter().find(|shader| shader.name() == "scene.frag").unwrap();

    let (wake, woken) = mpsc::channel();
    let mut reloader = Reloader::builder().waker(move || _ = wake.send(())).start(&shaders);
    // A person is no quicker to make a first edit. That edit is timed like any other.
    thread::sleep(Duration::from_secs(3));
    let (mut reloads, mut glslc) = (Vec::new(), Vec::new());
    for save in 1..=saves {
        // Each text is new, so the cache never answers.
        let shore = -0.35 - save as f32 * 1e-5;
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

    let (first, glslc) = (reloads[0], percentile(&mut glslc, 50));
    println!("scene.frag, {} lines and a header, {saves} saves", original.lines().count());
    println!("one glslc run, median: {glslc:.1?}");
    let [median, slow] = [50, 99].map(|percent| percentile(&mut reloads, percent));
    for (name, time) in [("first save", first), ("median", median), ("99th percentile", slow)] {
        println!("{name}: {time:.1?}, 1/{:.1} of glslc", glslc.div_duration_f64(time));
    }
    report_idle();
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
