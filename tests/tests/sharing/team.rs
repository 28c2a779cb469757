//! A team's store in a folder, and servers that misbehave. `team_servers.rs` has the real ones.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use shader_tests::{Project, ReservedPort, Run, files_below};
use tiny_http::{Response, Server};

use crate::package::{JOBS, checkout, run_without_a_compiler};
use crate::{bare_command, contents};

pub const SECRET: &str = "hunter2-secret";

/// The variables that name a store.
#[derive(Clone)]
pub struct Team(pub Vec<(&'static str, String)>);

impl Team {
    pub fn at(address: impl Into<String>) -> Self {
        Self(vec![("SHADER_REMOTE_CACHE", address.into())])
    }

    /// An S3 bucket on loopback.
    pub fn s3(port: u16, bucket: &str) -> Self {
        Self::at(format!("s3://{bucket}/some/prefix"))
            .with("AWS_ENDPOINT_URL", &format!("http://127.0.0.1:{port}"))
            .with("AWS_ACCESS_KEY_ID", "hunter2-id")
            .with("AWS_SECRET_ACCESS_KEY", SECRET)
    }

    fn in_folder(folder: &Path) -> Self {
        Self::at(format!(
            "file:///{}",
            folder.to_str().unwrap().replace('\\', "/").trim_matches('/')
        ))
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        Self([&self.0[..], &[(name, value.into())]].concat())
    }

    pub fn writing(&self) -> Self {
        self.with("SHADER_REMOTE_CACHE_MODE", "read-write")
    }

    /// Runs `build`, which no store may fail and which never prints a secret.
    #[track_caller]
    pub fn run(&self, mut command: Command, arguments: &[&str]) -> Run {
        let is_foreign =
            |name: &str| name.starts_with("AWS_") || name.to_lowercase().ends_with("_proxy");
        env::vars().filter(|it| is_foreign(&it.0)).for_each(|it| _ = command.env_remove(it.0));
        // Only the test of slow stores is to depend on how busy this machine is.
        command.env("SHADER_REMOTE_CACHE_TIMEOUT", "100");
        command.arg("build").args(arguments).envs(self.0.clone());
        Run::of(&mut command).success().never_says("hunter2").never_says("panicked")
    }

    #[track_caller]
    pub fn build(&self, project: &Project, arguments: &[&str]) -> Run {
        self.run(project.shader_command(), arguments)
    }

    /// Four machines fill the store, and a fifth with no compiler builds the package from it.
    pub fn serves_a_matrix(&self, name: &str) {
        for shard in ["1/4", "2/4", "3/4", "4/4"] {
            self.writing().build(&checkout(name), &["--shard", shard]).never_says("warning");
        }
        let alone = checkout(name);
        alone.shader(&["build"]).success();
        let expected = run_without_a_compiler(&alone);
        assert_eq!(expected.lines().count(), JOBS - 1);

        let fresh = checkout(&format!("{name}-fresh"));
        let mut command = bare_command(&fresh);
        command.env("HOST_CXX", "false");
        self.run(command, &[])
            .says(&format!("{JOBS} cached"))
            .says(" 0 written")
            .never_says("warning");
        assert_eq!(run_without_a_compiler(&fresh), expected);
    }

    /// Whatever the store does, the output is that of a build without it.
    #[track_caller]
    pub fn builds_rightly(&self) -> Run {
        let modules = |project: &Project| {
            let mut files = contents(&project.path("out"));
            files.remove(Path::new("shaders.rs")).unwrap();
            files
        };
        let (project, alone) = (checkout("teamed"), checkout("teamed"));
        let run = self.build(&project, &["--out", "out"]);
        alone.shader(&["build", "--out", "out"]).success();
        assert_eq!(modules(&project), modules(&alone));
        run
    }
}

#[test]
fn a_folder_serves_a_matrix() {
    let share = Project::empty();
    Team::in_folder(&share.path("made on first use")).serves_a_matrix("by-folder");
}

#[test]
fn only_the_mode_read_write_writes_and_never_rust() {
    let (share, project) = (Project::empty(), checkout("teamed"));
    let team = Team::in_folder(&share.root());
    team.build(&project, &[]).says("0 read, 0 written");
    team.with("SHADER_REMOTE_CACHE_MODE", "write").build(&project, &[]).says("`read-write`");
    assert!(contents(&share.root()).is_empty());

    // From a cache that is warm already.
    team.writing().build(&project, &[]).says(&format!("{JOBS} cached"));
    let holds_rust = |folder: &Path| {
        contents(folder)
            .values()
            .any(|bytes| String::from_utf8_lossy(bytes).contains("pub const SHADER"))
    };
    assert!(holds_rust(&project.cache().join("entries")) && !holds_rust(&share.root()));
    team.writing().build(&project, &[]).says("0 read, 0 written");
    team.builds_rightly().says(&format!("{JOBS} cached"));
}

#[test]
fn two_versions_of_a_header_each_get_their_own_result() {
    let share = Project::empty();
    let team = Team::in_folder(&share.root()).writing();
    let with_header = |text: &str| {
        let project = checkout("teamed");
        project.write("shaders/sizes.glsl", text).write("shaders/more.glsl", "#define WIDTH 32");
        let run = team.build(&project, &["-v", "--out", "out"]);
        (
            run.compiled().contains(&"wide.comp"),
            fs::read(project.path("out/wide.comp.spv")).unwrap(),
        )
    };
    let headers = ["#define WIDTH 8", "#define WIDTH 16", "#include \"more.glsl\""];
    let first = headers.map(with_header);
    assert!(first.iter().all(|it| it.0) && first[0].1 != first[1].1 && first[1].1 != first[2].1);
    assert_eq!(headers.map(with_header), first.map(|(_, bytes)| (false, bytes)));
}

#[test]
#[cfg(unix)]
fn macro_calls_get_both_profiles() {
    let share = Project::empty();
    let team = Team::in_folder(&share.root());
    let checkout = || {
        let project = crate::projects::with_macro("teamed-macro");
        let manifest = project.read("Cargo.toml");
        project.write(
            "Cargo.toml",
            manifest.replace("'shared'", "'shared'\nrelease.optimize = 'size'"),
        );
        project
    };
    for shard in ["1/2", "2/2"] {
        team.writing().build(&checkout(), &["--shard", shard]).says("1 written");
    }
    let fresh = checkout();
    team.build(&fresh, &[]).says("2 read");
    Run::of(fresh.command(env!("CARGO")).arg("check").env("HOST_CXX", "false")).success();
}

/// Spoils every file below `folder`, in four ways.
pub fn damage(folder: &Path) {
    let files = files_below(folder);
    let whole: Vec<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
    for (index, file) in files.iter().enumerate() {
        let mut bytes = whole[index].clone();
        match index % 4 {
            0 => bytes.truncate(bytes.len() / 2),
            1 => bytes[0] ^= 1,
            2 => bytes = whole[index - 1].clone(),
            _ => bytes.clear(),
        }
        fs::write(file, bytes).unwrap();
    }
    fs::File::create(&files[0]).unwrap().set_len(40 << 20).unwrap();
}

/// A store whose entries are all damaged gives nothing, and is mended by a writer.
pub fn is_mended(team: &Team) {
    team.builds_rightly().says("damaged files").says("0 read, 0 written");
    team.writing().builds_rightly().says("damaged files").says("0 read");
    team.builds_rightly().says(&format!("{JOBS} cached")).never_says("warning");
}

#[test]
fn damaged_entries_are_not_used() {
    let share = Project::empty();
    let team = Team::in_folder(&share.root());
    team.writing().build(&checkout("teamed"), &[]);
    damage(&share.root());
    is_mended(&team);
}

/// A server on loopback that gives each request `status` after `pause`, and repeats its headers.
fn answering(status: u16, pause: Duration) -> u16 {
    let server = Server::http("127.0.0.1:0").unwrap();
    let port = server.server_addr().to_ip().unwrap().port();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let body = format!("{SECRET} {:?}", request.headers());
            thread::sleep(pause);
            _ = request.respond(Response::from_string(body).with_status_code(status));
        }
    });
    port
}

fn both_kinds(port: u16) -> [Team; 2] {
    let webdav = Team::at(format!("http://me:{SECRET}@127.0.0.1:{port}/cache"));
    [webdav, Team::s3(port, "bucket").with("AWS_SESSION_TOKEN", SECRET)].map(|team| team.writing())
}

#[test]
fn a_store_that_refuses_or_fails_costs_a_warning() {
    let answers = [
        (403, "refused to be read: it answered 403"),
        (401, "cannot be written"),
        (500, "it answered 500"),
        (200, "damaged"),
    ];
    for (status, said) in answers {
        for team in both_kinds(answering(status, Duration::ZERO)) {
            team.builds_rightly().says("warning: the team cache `").says(said);
        }
    }
    let closed = ReservedPort::any();
    both_kinds(closed.number())
        .iter()
        .for_each(|team| _ = team.builds_rightly().says("was given up"));
}

#[test]
fn a_slow_store_is_given_up() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    // No one answer of the second is late.
    for port in [silent.local_addr().unwrap().port(), answering(404, Duration::from_millis(300))] {
        for team in both_kinds(port) {
            team.with("SHADER_REMOTE_CACHE_TIMEOUT", "1").builds_rightly().says("too slow");
        }
    }
}

#[test]
fn an_address_that_cannot_be_used_costs_a_warning() {
    let (project, port) = (checkout("teamed"), answering(404, Duration::ZERO));
    let folder = Team::in_folder(&project.root());
    for (team, said) in [
        (Team::at(format!("me:{SECRET}@127.0.0.1")), "percent-encode"),
        (Team::at(format!("http://127.0.0.1:{port}/{SECRET}@127.0.0.1/")), "percent-encode"),
        (Team::at("ftp://127.0.0.1/cache"), "write it as"),
        (Team::at("/just/a/path"), "write it as"),
        (Team::in_folder(&project.path("not/mounted")).writing(), "cannot open"),
        (Team::s3(port, "bucket").with("AWS_SECRET_ACCESS_KEY", ""), "needs both"),
        (Team::s3(port, "bucket").with("AWS_SESSION_TOKEN", "hunter2\nmore"), "control character"),
        (Team::s3(port, "bucket").with("AWS_ENDPOINT_URL", "127.0.0.1:1"), "must start with"),
        (folder.with("SHADER_CACHE", "off"), "local cache"),
        (folder.with("SHADER_REMOTE_CACHE_TIMEOUT", "soon"), "whole number"),
    ] {
        team.build(&project, &[]).says("warning: the team cache that").says(said);
    }
}

#[test]
fn a_build_script_never_asks_the_store() {
    let (project, listener) = (checkout("never-asks"), TcpListener::bind("127.0.0.1:0").unwrap());
    project.shader(&["toolchain", "install"]).success();
    let team = Team::at(format!("http://{}/", listener.local_addr().unwrap())).writing();
    Run::of(project.command(env!("CARGO")).arg("check").envs(team.0)).success();
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}
