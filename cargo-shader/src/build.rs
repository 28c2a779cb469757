//! `cargo shader build` and `cargo shader check`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use shader_build::Diagnostic;
use shader_build::internal::{Built, Form, Origin, Plan, Profile, Session, Shard, remove_file};

use crate::arguments::Shaders;
use crate::console::{Console, count};
use crate::work::Work;
use crate::{Failure, team, work};

pub const RUST_FILE: &str = "shaders.rs";

/// `shard` is its number, from 1, and how many there are.
pub fn run(
    shaders: &Shaders,
    out: Option<&Path>,
    shard: Option<(usize, usize)>,
    console: &Arc<Console>,
) -> Result<(), Failure> {
    let started = Instant::now();
    let works = work::find(shaders)?;
    let (session, team) = team::connect(work::session(shaders.flags.jobs, console), console);
    let profile = shaders.flags.profile();
    let (mut origins, mut effects) = (Vec::new(), Vec::new());
    let mut shown: HashSet<Diagnostic> = HashSet::new();
    let mut show = |mut built: Built| {
        built.jobs.iter().filter(|_| console.verbose).for_each(|job| console.status(job));
        origins.extend(built.jobs.iter().map(|job| job.origin));
        // A macro call may name a file that the build script compiles too.
        built.diagnostics.retain(|diagnostic| !shown.contains(diagnostic));
        console.report(&built.diagnostics);
        shown.extend(built.diagnostics);
        effects.push(built.effects);
    };
    let progress = |done, total, name: &str| console.progress(done, total, name);

    let is_shard = shard.is_some();
    let mut shard = shard.map(|(number, count)| Shard::new(number - 1, count, out.is_some()));
    let mut build = |plan: Plan, form| match &mut shard {
        Some(shard) => session.build_shard(plan, shard, &progress),
        None => session.build(&plan, form, &progress),
    };

    for work in &works {
        if let Some(plan) = work.plan(&session, profile) {
            let mut built = build(plan, Form::File);
            match out.map(|out| work.folder(out, &works)) {
                Some(folder) if is_shard => write_shard(&mut built, &folder),
                Some(folder) => write(&mut built, &folder),
                None => {}
            }
            show(built);
        }
        let calls = macro_plans(work, &session, profile, is_shard || team.is_some());
        if !is_shard {
            session.read_ahead(&calls);
        }
        calls.into_iter().for_each(|plan| show(build(plan, Form::Module)));
    }

    console.report(&work::idle_settings(&works, &effects));
    team.iter().for_each(|team| team.report(&session, console));
    if is_shard && out.is_none() && !session.team().is_some_and(|team| team.may_write()) {
        console.status("this shard's results stay on this machine: to share them, set SHADER_REMOTE_CACHE, and SHADER_REMOTE_CACHE_MODE=read-write");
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

/// A macro cannot see the profile, so it compiles both, and a cache that is filled for it needs both.
fn macro_plans(work: &Work, session: &Session, profile: Profile, fills_cache: bool) -> Vec<Plan> {
    let mut plans = Vec::new();
    for (package, selection) in &work.macro_calls {
        let needs_both = fills_cache && package.settings.depends_on_profile();
        let profiles =
            if needs_both { &[Profile::Debug, Profile::Release][..] } else { &[profile] };
        plans.extend(profiles.iter().map(|profile| session.plan(package, selection, *profile)));
    }
    plans
}

/// Writes a build, and adds to its errors what cannot be written.
pub fn write(built: &mut Built, out: &Path) {
    remove_failed(built, out);
    let rust = out.join(RUST_FILE);
    if !is_foreign(&rust) {
        built.write(out, RUST_FILE, &|module| module.file.clone());
        return built.write_translations(out);
    }
    let message = format!("`{}` was not generated, so it is left as it is", rust.display());
    let error = Diagnostic::error(message).with_help("move it, or choose another `--out` folder");
    if built.jobs.is_empty() {
        built.diagnostics.push(error);
    } else {
        built.fail_jobs(&|_| Some(error.clone()));
    }
}

fn write_shard(built: &mut Built, out: &Path) {
    remove_failed(built, out);
    built.write_spirv(out, &|module| module.file.clone());
    built.write_translations(out);
}

/// What an earlier run made of a shader that is now broken must not pass for its output.
fn remove_failed(built: &Built, out: &Path) {
    built.failed_files.iter().for_each(|file| _ = remove_file(&out.join(file)));
}

/// Whether there is Rust at `path` that someone else wrote.
pub fn is_foreign(path: &Path) -> bool {
    std::fs::read(path)
        .is_ok_and(|old| !old.is_empty() && !old.starts_with(b"// Generated by shader-build"))
}
