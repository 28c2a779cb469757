//! Nothing outlives a reloader or its program.

use shader_tests::Project;
use shader_tests::process::{Usage, children_of, is_running, processor_time};

use crate::program::{Program, Running, again, alone, eventually, fragment, package};

/// A shader that keeps the compiler busy for longer than any test waits.
fn endless() -> String {
    let doubling = (1..60).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1));
    fragment(&format!("#define M0\n{}", doubling.collect::<String>()), "M59 1")
}

/// Starts a compile that does not end, and gives the workers.
fn occupy(program: &Program) -> Vec<u32> {
    let workers = children_of(std::process::id());
    let used = || workers.iter().map(|worker| processor_time(*worker)).sum::<u64>();
    let before = used();
    program.project.write("shaders/sentinel.frag", endless());
    eventually("a worker is busy", || used() > before + 50_000_000);
    workers
}

#[test]
fn a_worker_is_warmed_before_any_save_and_dropping_ends_everything() {
    alone(|| {
        let project = package("time-limit = 1000");
        let held = || Usage { memory_kib: 0, ..Usage::now() };
        let shaders = shader_tests::embed(&project.root(), None);
        let before = held();
        let mut program = Program::with(&project, shaders, shader_reload::Reloader::builder());
        // The cache has the one shader, so nothing else would start a worker.
        eventually("a worker starts", || held().children == 1);
        program.assert_quiet();
        occupy(&program);
        drop(program);
        assert_eq!(held().children, 0);
        eventually("all threads and handles are gone", || held() == before);
    });
}

#[test]
fn a_killed_program_leaves_no_worker() {
    let program = || {
        let project = package("time-limit = 1000");
        let program = Program::run(&project);
        occupy(&program);
        println!("\nbusy");
        loop {
            std::thread::park();
        }
    };
    fn start<F: FnOnce()>(program: F, project: &Project) -> Running {
        if std::env::var_os("SHADER_TEST_IS_KILLED").is_some() {
            program();
        }
        // Its package goes where ours does, since it will not live to remove it.
        Running::start(
            again::<F>(project).env("SHADER_TEST_IS_KILLED", "1").env("TMPDIR", project.root()),
        )
    }
    let project = Project::empty();
    let running = start(program, &project);
    while running.line() != "busy" {}
    let workers = children_of(running.child.id());
    assert!(!workers.is_empty());
    drop(running);
    eventually("the workers end", || !workers.iter().any(|worker| is_running(*worker)));
}
