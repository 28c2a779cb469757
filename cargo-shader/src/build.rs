//! `cargo shader build` and `cargo shader check`.

use std::path::Path;
use std::time::Instant;

use shader_build::Diagnostic;
use shader_build::internal::{Built, Form, Origin, Plan};

use crate::arguments::Shaders;
use crate::console::{Console, count};
use crate::{Failure, work};

pub fn run(shaders: &Shaders, out: Option<&Path>, console: &Console) -> Result<(), Failure> {
    let started = Instant::now();
    let works = work::find(shaders)?;
    let session = work::session(shaders.flags.jobs);
    let profile = shaders.flags.profile();
    let mut origins = Vec::new();
    let mut shown: Vec<Diagnostic> = Vec::new();
    let mut show = |mut built: Built| {
        built.jobs.iter().filter(|_| console.verbose).for_each(|job| console.status(job));
        origins.extend(built.jobs.iter().map(|job| job.origin));
        // A macro call may name a file that the build script compiles too.
        built.diagnostics.retain(|diagnostic| !shown.contains(diagnostic));
        console.report(&built.diagnostics);
        shown.extend(built.diagnostics);
    };
    let progress = |done, total, name: &str| console.progress(done, total, name);

    for work in &works {
        if !work.files.is_empty() {
            let mut plan = Plan::default();
            work.files
                .iter()
                .for_each(|(package, selection)| plan.add(package, selection, profile));
            let mut built = session.build(&plan, Form::File, &progress);
            let written = match out {
                Some(out) => {
                    write(&built, &if works.len() > 1 { out.join(&work.name) } else { out.into() })
                }
                // Clashes between modules show only when the Rust is put together.
                None => built.rust(&|_| String::new()).map(drop),
            };
            built.diagnostics.extend(written.err().into_iter().flatten());
            show(built);
        }
        for (package, selection) in &work.macro_calls {
            show(session.build(&Plan::new(package, selection, profile), Form::Module, &progress));
        }
    }

    let kinds = [
        (Origin::Compiled, "compiled"),
        (Origin::Cache, "cached"),
        (Origin::Vendored, "vendored"),
        (Origin::Failed, "failed"),
    ];
    let parts = kinds.iter().filter_map(|(kind, word)| {
        let number = origins.iter().filter(|origin| *origin == kind).count();
        (number > 0).then(|| format!(", {number} {word}"))
    });
    let seconds = started.elapsed().as_secs_f32();
    console.status(format!(
        "{} in {seconds:.2} s{}",
        count(origins.len(), "shader"),
        parts.collect::<String>()
    ));
    let failed =
        shown.iter().any(|diagnostic| diagnostic.severity() == shader_build::Severity::Error);
    if failed { Err(Failure::Errors(Vec::new())) } else { Ok(()) }
}

pub fn write(built: &Built, out: &Path) -> Result<(), Vec<Diagnostic>> {
    // What an earlier run made of a shader that is now broken must not pass for its output.
    for job in built.jobs.iter().filter(|job| job.origin == Origin::Failed) {
        _ = std::fs::remove_file(out.join(&job.file));
    }
    built.write(out, "shaders.rs", &|module| module.file.clone())
}
