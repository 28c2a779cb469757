//! Who may connect.

use shader_tests::Server;
use tungstenite::ClientRequestBuilder;

use super::{connect, connected, served_package};
use crate::program::{alone, assert_says};

/// The status with which the server answers a page from `origin`.
fn status(url: &str, origin: &str) -> u16 {
    let request = ClientRequestBuilder::new(url.parse().unwrap()).with_header("Origin", origin);
    match tungstenite::connect(request) {
        Ok((_, response)) => response.status().as_u16(),
        Err(tungstenite::Error::Http(response)) => response.status().as_u16(),
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn pages_of_other_origins_are_refused() {
    let project = served_package("");
    let server = Server::start(&project, &["0", "--allow-origin", "https://Game.example:8443/"]);
    assert!(server.url.starts_with("ws://127.0.0.1:"));
    for origin in
        ["http://127.0.0.1:8000", "http://localhost", "http://[::1]:3", "https://game.example:8443"]
    {
        assert_eq!(status(&server.url, origin), 101, "{origin}");
    }
    for origin in [
        "https://game.example",
        "http://localhost.example",
        "http://127.0.0.1.example",
        "null",
        "file://",
    ] {
        assert_eq!(status(&server.url, origin), 403, "{origin}");
    }
}

#[test]
fn a_token_is_checked_and_never_shown() {
    alone(|| {
        let project = served_package("");
        let server = Server::start(&project, &["0", "--token", "open-sesame"]);
        for query in ["", "/?token=", "/?token=open-sesam", "/?token=open-sesame2"] {
            assert_eq!(status(&format!("{}{query}", server.url), "http://localhost"), 401);
        }
        let batch = connect(&project, &format!("{}/?token=sesame", server.url)).expect("notice");
        assert_says(&batch, "401");
        assert!(!batch.to_string().contains("sesame"));
        connected(&project, &format!("{}?token=open-sesame", server.address()));
    });
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let project = served_package("");
    let server = Server::start(&project, &["0"]);
    for (arguments, cause) in [
        (&["0.0.0.0:0"][..], "so it needs a token"),
        (&["0", "--token", "a&b"], "a token may hold only"),
        (&["0", "--allow-origin", "game.example"], "is no origin"),
        (&["127.0.0.1:port"], "is no address"),
        (&[server.address()], "cannot listen on"),
    ] {
        let mut command = project.shader_command();
        command.args(["watch", "--serve"]).args(arguments).env_remove("SHADER_RELOAD_TOKEN");
        shader_tests::Run::of(&mut command).failure().says(cause);
    }
}
