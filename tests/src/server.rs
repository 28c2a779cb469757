//! Runs `cargo shader watch --serve`.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::Value;

use crate::Project;

/// Dropping it kills the server.
pub struct Server {
    /// Its process.
    pub child: Child,
    /// Where it listens, like `ws://127.0.0.1:8741`.
    pub url: String,
}

impl Server {
    /// Returns once it serves. `arguments` follow `--serve`, and so begin with the address.
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        Self::start_with(project.shader_command(), arguments)
    }

    /// The same, with `command` for `cargo shader`.
    pub fn start_with(mut command: Command, arguments: &[&str]) -> Self {
        command
            .args(["watch", "--json", "--serve"])
            .args(arguments)
            .env_remove("SHADER_RELOAD_TOKEN");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let url = (&mut output).lines().find_map(|line| {
            let line: Value = serde_json::from_str(&line.unwrap()).unwrap();
            line["address"].as_str().map(String::from)
        });
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Self { child, url: url.expect("the server starts") }
    }

    /// Its host and port.
    pub fn address(&self) -> &str {
        self.url.trim_start_matches("ws://")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
