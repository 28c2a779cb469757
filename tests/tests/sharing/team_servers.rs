//! A team's store on real servers.

use shader_tests::{Project, files_below};

use crate::package::{JOBS, checkout};
use crate::servers::{Server, put};
use crate::team::{SECRET, Team, damage, is_mended};

/// The password has characters that an address must encode.
fn webdav(scheme: &str, port: u16) -> Team {
    Team::at(format!("{scheme}://me:{SECRET}%2F%23@127.0.0.1:{port}/cache"))
}

#[test]
#[ignore = "needs nginx and openssl"]
fn webdav_serves_a_matrix_and_is_mended() {
    let (server, tls_port) = Server::nginx();
    let team = webdav("http", server.port);
    team.serves_a_matrix("by-webdav");

    let secure = webdav("https", tls_port);
    secure.builds_rightly().says("certificate").says("0 read");
    let trusting = secure.with("SSL_CERT_FILE", server.folder.path("cert.pem").to_str().unwrap());
    trusting.builds_rightly().says(&format!("{JOBS} cached"));
    let stranger = Team::at(format!("http://me:hunter2-wrong@127.0.0.1:{}/cache", server.port));
    stranger.writing().builds_rightly().says("it answered 401");

    damage(&server.folder.path("cache"));
    is_mended(&team);
}

#[test]
#[ignore = "needs SeaweedFS"]
fn s3_serves_a_matrix_and_is_mended() {
    let (server, filer) = Server::seaweedfs();
    let team = Team::s3(server.port, "shaders");
    team.serves_a_matrix("by-s3");

    team.with("AWS_SECRET_ACCESS_KEY", "hunter2-wrong")
        .writing()
        .builds_rightly()
        .says("it answered 403");
    team.with("AWS_ACCESS_KEY_ID", "")
        .with("AWS_SECRET_ACCESS_KEY", "")
        .builds_rightly()
        .says("it answered 403");
    Team::s3(server.port, "missing").builds_rightly().says("no such bucket");

    // A folder gets the same names.
    let names = Project::empty();
    Team::at(format!("file://{}", names.root().display()))
        .writing()
        .build(&checkout("teamed"), &[]);
    for file in files_below(&names.root()) {
        let name = file.file_name().unwrap().display();
        assert!(put(filer, &format!("/buckets/shaders/some/prefix/{name}"), "not what was stored"));
    }
    is_mended(&team);
}

/// Kills one server while it is read, and another while it is written.
fn survives_a_death(start: fn() -> (Server, u16), team_at: fn(u16) -> Team) {
    let (server, _) = start();
    team_at(server.port).writing().build(&checkout("teamed"), &[]).never_says("warning");
    team_at(server.dying_at(20)).builds_rightly().says("was given up").never_says(" 0 read");

    // All that the build reads first is absent, and takes two requests for each job.
    let (server, _) = start();
    team_at(server.dying_at(2 * JOBS + 12))
        .writing()
        .builds_rightly()
        .says("warning: the team cache");
}

#[test]
#[ignore = "needs nginx and openssl"]
fn webdav_may_stop_midway() {
    survives_a_death(Server::nginx, |port| webdav("http", port));
}

#[test]
#[ignore = "needs SeaweedFS"]
fn s3_may_stop_midway() {
    survives_a_death(Server::seaweedfs, |port| Team::s3(port, "shaders"));
}
