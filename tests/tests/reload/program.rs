//! A program that reloads the shaders of a throw-away package.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, thread};

use shader_reload::{Batch, Builder, Event, Reloader};
use shader_runtime::Shader;
use shader_tests::{Project, Run, embed};

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(90);
const IS_ALONE: &str = "SHADER_TEST_IS_ALONE";
/// Puts the numbers that tests look for above all others in a module.
const MARK: u32 = 1_000_000_000;

/// Runs the calling test in a process of its own, and so with its own cache, threads and workers.
pub fn alone<F: FnOnce()>(test: F) {
    if env::var_os(IS_ALONE).is_some() {
        return test();
    }
    let project = Project::empty();
    Run::of(&mut again::<F>(&project))
        .success()
        .says("1 passed")
        .stderr
        .lines()
        .for_each(|line| eprintln!("{line}"));
}

/// The command that runs the test in which the closure `F` is written.
pub fn again<F>(project: &Project) -> Command {
    let (_, path) = std::any::type_name::<F>().split_once("::").unwrap();
    let mut command = project.command(env::current_exe().unwrap());
    command.args([
        path.trim_end_matches("::{{closure}}"),
        "--exact",
        "--include-ignored",
        "--nocapture",
    ]);
    command.env(IS_ALONE, "1").env_remove("SHADER_WATCH_POLL_MS");
    command
}

/// A fragment shader that starts with `lines`, and whose module holds the number `value`.
pub fn fragment(lines: &str, value: impl std::fmt::Display) -> String {
    let main = format!("void main() {{ color = {MARK} + {value}; }}");
    format!("#version 450\n{lines}\nlayout(location = 0) out int color;\n{main}\n")
}

/// As [`fragment`], in HLSL.
pub fn hlsl_fragment(value: u32) -> String {
    format!("int main(float2 uv : TEXCOORD0) : SV_Target {{\n    return {};\n}}\n", MARK + value)
}

/// The number that [`fragment`] put into a module.
pub fn value_in(words: &[u32]) -> u32 {
    const OP_CONSTANT: u32 = 4 << 16 | 43;
    let constants = words.windows(4).filter(|words| words[0] == OP_CONSTANT).map(|words| words[3]);
    constants.filter_map(|value| value.checked_sub(MARK)).min().expect("the module has a number")
}

/// A package with these settings.
pub fn package(settings: &str) -> Project {
    let project = Project::package("reloaded", &format!("[package.metadata.shaders]\n{settings}"));
    project.write("shaders/sentinel.frag", fragment("", 0)).write("src/lib.rs", "");
    project
}

pub struct Program<'a> {
    pub project: &'a Project,
    pub shaders: Vec<Shader>,
    pub reloader: Reloader,
    /// Whether what it expects leaves out notices, such as those of a connection.
    pub ignores_notices: bool,
    woken: Receiver<()>,
}

impl<'a> Program<'a> {
    /// Builds the package, and returns when all of it is being watched.
    pub fn run(project: &'a Project) -> Self {
        let mut program = Self::with(project, embed(&project.root(), None), Reloader::builder());
        program.assert_quiet();
        program
    }

    pub fn with(project: &'a Project, shaders: Vec<Shader>, builder: Builder) -> Self {
        let (wake, woken) = mpsc::channel();
        let reloader = builder.waker(move || _ = wake.send(())).start(&shaders);
        Self { project, shaders, reloader, ignores_notices: false, woken }
    }

    #[track_caller]
    pub fn next(&mut self) -> Batch {
        loop {
            self.woken.recv_timeout(PATIENCE).expect("the reloader has something to say");
            if let Some(batch) = self.reloader.poll() {
                return batch;
            }
        }
    }

    /// Saves an HLSL shader that never finishes compiling, and kills workers until one dies of it.
    #[cfg(target_os = "linux")]
    pub fn crash_compiler_on(&mut self, name: &str) -> Batch {
        let endless = shader_tests::bomb("").replace("#version 450", "");
        self.project.write(format!("shaders/{name}"), endless);
        let started = Instant::now();
        loop {
            for worker in shader_tests::process::children_of(std::process::id()) {
                Run::of(Command::new("sh").args(["-c", &format!("kill -KILL {worker}")]));
            }
            thread::sleep(Duration::from_millis(300));
            let is_about_it = |batch: &Batch| {
                batch.to_string().contains("crashed") && summary(batch).contains(name)
            };
            if let Some(batch) = self.reloader.poll().filter(is_about_it) {
                return batch;
            }
            assert!(started.elapsed() < PATIENCE, "no crash was reported");
        }
    }

    /// Asserts what the next batch holds, like `reloaded a.frag b.frag, failed c.frag`.
    #[track_caller]
    pub fn expect(&mut self, expected: &str) -> Batch {
        loop {
            let batch = self.next();
            let found = summary(&batch);
            let is_kept = |event: &&str| !(self.ignores_notices && *event == "notice");
            let found = Vec::from_iter(found.split(", ").filter(is_kept)).join(", ");
            if !found.is_empty() {
                assert_eq!(found, expected, "{batch}");
                return batch;
            }
        }
    }

    /// Saves a file below `shaders/`, and asserts what comes of it.
    #[track_caller]
    pub fn save(&mut self, name: &str, text: impl AsRef<[u8]>, expected: &str) -> Batch {
        self.project.write(format!("shaders/{name}"), text);
        self.expect(expected)
    }

    /// Asserts that what was done so far has no news: they would come no later than a later save's.
    #[track_caller]
    pub fn assert_quiet(&mut self) {
        let value = self.value("sentinel.frag") + 1;
        self.save("sentinel.frag", fragment("", value), "reloaded sentinel.frag");
    }

    pub fn shader(&self, name: &str) -> Shader {
        *self.shaders.iter().find(|shader| shader.name() == name).unwrap()
    }

    /// The number in the module that is served for `name`.
    pub fn value(&self, name: &str) -> u32 {
        value_in(self.reloader.spirv(self.shader(name)))
    }
}

pub fn summary(batch: &Batch) -> String {
    let describe = |event: &Event| {
        let (word, shaders) = match event {
            Event::Reloaded { shaders, .. } => ("reloaded", shaders),
            Event::Failed { shaders, .. } => ("failed", shaders),
            Event::NeedsRebuild { shaders, .. } => ("rebuild", shaders),
            Event::Recovered { shaders, .. } => ("recovered", shaders),
            Event::Reflected { shaders, .. } => ("reflected", shaders),
            Event::FilesAdded { files, .. } => return format!("added {}", files.join(" ")),
            Event::FilesRemoved { files, .. } => return format!("removed {}", files.join(" ")),
            Event::VariantCompiled { .. } => return "variant".to_owned(),
            Event::VariantFailed { .. } => return "no variant".to_owned(),
            _ => return "notice".to_owned(),
        };
        let mut names: Vec<_> = shaders.iter().map(Shader::name).collect();
        names.sort_unstable();
        format!("{word} {}", names.join(" "))
    };
    batch.events().iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[track_caller]
pub fn assert_says(batch: &Batch, text: &str) {
    assert!(batch.to_string().contains(text), "no {text:?} in:\n{batch}");
}

#[track_caller]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "it never came about that {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// A process whose lines are read as they come. Dropping it kills it.
pub struct Running {
    pub child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|it| sender.send(it.ok()?).ok())
        });
        Self { child, lines }
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the process prints a line")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
