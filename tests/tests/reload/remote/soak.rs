//! Thousands of saves over a connection, beside a program that has stopped reading.

use std::io::Read;
use std::time::Duration;

use shader_tests::Server;
use shader_tests::process::Usage;

use super::messages::{Relay, greet};
use super::{connected, served_package};
use crate::program::{alone, fragment};

const SAVES: u32 = 2000;

/// Its module has 20 KiB, so that the saves are far more than a socket holds.
fn large(value: u32) -> String {
    let names = (0..20).map(|at| format!("int {}{at};\n", "x".repeat(1000)));
    fragment(&String::from_iter(names), value)
}

#[test]
#[ignore = "takes about a minute"]
fn two_thousand_saves_and_a_program_that_does_not_read_leave_memory_flat() {
    alone(|| {
        let project = served_package("");
        let server = Server::start(&project, &["0"]);
        let mut stalled = greet(&server, Relay::new(&project).greeting);
        let mut program = connected(&project, &server.url);
        let mut usages = Vec::new();
        for save in 1..=SAVES {
            program.save("a.frag", large(save + 1), "reloaded a.frag");
            if save % 25 == 0 {
                usages.push([Usage::now(), Usage::of(server.child.id())]);
            }
        }
        for (side, name) in ["program", "server"].into_iter().enumerate() {
            let least = |quarter: &[[Usage; 2]]| {
                quarter.iter().map(|it| it[side].memory_kib).min().unwrap()
            };
            let levels = Vec::from_iter(usages.chunks(usages.len() / 4).map(least));
            eprintln!("KiB of the {name} in each quarter: {levels:?}");
            assert!(levels[3] <= levels[1] + 1024, "the {name} grew: {levels:?}");
        }

        // It was owed 40 MiB, and only the sockets held any of that.
        let mut held = Vec::new();
        stalled.get_ref().set_read_timeout(Some(Duration::from_secs(2))).unwrap();
        _ = stalled.get_mut().read_to_end(&mut held);
        assert!((1 << 16..20 << 20).contains(&held.len()), "{}", held.len());

        let address = server.address().to_owned();
        drop(server);
        project.write("shaders/a.frag", large(0));
        let _server = Server::start(&project, &[&address]);
        program.ignores_notices = true;
        program.expect("reloaded a.frag");
        assert_eq!(program.value("a.frag"), 0);
    });
}
