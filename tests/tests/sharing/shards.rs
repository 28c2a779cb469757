//! `--shard`.

use std::collections::BTreeMap;

use shader_tests::Project;

use crate::contents;
use crate::package::{JOBS, checkout};

/// The jobs that one shard says it has dealt with.
fn jobs_of(project: &Project, shard: &str) -> Vec<String> {
    let run = project
        .shader(&["build", "-v", "--shard", shard])
        .success()
        .never_says("warning")
        .says("stay on this machine");
    let job = |line: &str| {
        let rest = line.strip_prefix("compiled ").or(line.strip_prefix("cached "))?;
        Some(rest.split(": ").next()?.to_owned())
    };
    run.stderr.lines().filter_map(job).collect()
}

#[test]
fn each_job_goes_to_one_shard_whatever_a_machine_has_cached() {
    let (cold, warm) = (checkout("sharded"), checkout("sharded"));
    let mut all = jobs_of(&warm, "1/1");
    all.sort();
    assert_eq!(all.len(), JOBS);
    for count in [4, 7] {
        let on = |project| {
            Vec::from_iter((1..=count).map(|it| jobs_of(project, &format!("{it}/{count}"))))
        };
        let shards = on(&cold);
        assert_eq!(shards, on(&warm));
        assert!(shards.iter().all(|jobs| jobs.len().abs_diff(JOBS / count) <= 1), "{shards:#?}");
        let mut dealt = shards.concat();
        dealt.sort();
        assert_eq!(dealt, all);
    }
    assert_eq!(jobs_of(&cold, "100/100"), [""; 0]);
}

#[test]
fn the_shards_together_write_the_modules_of_a_whole_build() {
    let project = checkout("sharded");
    // With no translations, only the binding numbers keep the two stages together.
    for manifest in
        [project.read("Cargo.toml"), project.read("Cargo.toml").replace("'msl', 'glsl330'", "")]
    {
        project.write("Cargo.toml", manifest).shader(&["build", "--out", "whole"]).success();
        let mut whole = contents(&project.path("whole"));
        whole.remove(std::path::Path::new("shaders.rs")).unwrap();
        let mut parts = BTreeMap::new();
        for shard in ["1/3", "2/3", "3/3"] {
            project.shader(&["build", "--shard", shard, "--out", "part"]).success();
            parts.extend(contents(&project.path("part")));
            std::fs::remove_dir_all(project.path("part")).unwrap();
        }
        assert_eq!(parts, whole);
    }
}

#[test]
fn a_broken_shader_fails_its_own_shard() {
    let project = checkout("sharded");
    project.write("shaders/plain3.comp", "#version 450\nvoid main() { typo; }");
    let failures = ["1/3", "2/3", "3/3"].map(|shard| project.shader(&["build", "--shard", shard]));
    let mut failures: Vec<_> = failures.into_iter().filter(|run| run.status != Some(0)).collect();
    assert_eq!(failures.len(), 1);
    failures.remove(0).failure().says("plain3.comp:2");
}

#[test]
fn a_shard_that_cannot_be_is_a_wrong_call() {
    let project = checkout("sharded");
    for shard in ["0/4", "5/4", "1/0", "2", "a/b", "1/2/3", "1/99999999999"] {
        assert_eq!(project.shader(&["build", "--shard", shard]).says("like `2/8`").status, Some(2));
    }
}
