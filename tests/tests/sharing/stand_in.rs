//! Stands in for the Cargo that builds a shared compiler, so that a test decides when that ends.
//!
//! What it "builds" is a real worker: the one that the tests' command carries.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;
use shader_tests::{Project, wait_until};

pub struct StandIn(Project);

impl StandIn {
    /// Each build waits until [`Self::finish`] has been called.
    pub fn new() -> Self {
        let project = Project::empty();
        let listed =
            project.shader(&["toolchain", "install", "glslang", "--json"]).success().stdout;
        let listed: Value = serde_json::from_str(&listed).unwrap();
        let script = format!(
            r#"#!/bin/sh
            cd '{}'
            echo "$$ $*" >> calls
            until [ -e finish ]; do sleep 0.02; done
            mkdir -p "$CARGO_TARGET_DIR/host/worker"
            cp {} "$CARGO_TARGET_DIR/host/worker/worker""#,
            project.root().display(),
            listed["parts"][0]["path"]
        );
        project.write("cargo", script).write("calls", "");
        fs::set_permissions(project.path("cargo"), fs::Permissions::from_mode(0o755)).unwrap();
        Self(project)
    }

    pub fn program(&self) -> PathBuf {
        self.0.path("cargo")
    }

    pub fn finish(&self) -> &Self {
        self.0.write("finish", "");
        self
    }

    /// The part that each build so far was for.
    pub fn parts(&self) -> Vec<String> {
        let part = |call: &str| {
            call.split(' ').skip_while(|it| *it != "--features").nth(1).map(String::from)
        };
        self.0.read("calls").lines().filter_map(part).collect()
    }

    /// Waits for build number `index`, and gives its process.
    pub fn await_build(&self, index: usize) -> u32 {
        wait_until("a build starts", || self.parts().len() > index);
        self.0.read("calls").lines().nth(index).unwrap().split(' ').next().unwrap().parse().unwrap()
    }
}
