//! Tells the user why a build script takes minutes. Cargo shows nothing of one until it has ended.

use std::fs::File;
use std::io::{self, Write};

use shader_worker::Event;

pub(super) fn show(event: Event) {
    let (Event::Started(line) | Event::Finished(line)) = event else { return };
    // For `cargo -vv`.
    _ = writeln!(io::stderr(), "shader-build: {line}");
    let path = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
    if let Ok(mut terminal) = File::options().write(true).open(path) {
        // It erases Cargo's progress bar, which Cargo draws again.
        let erase = if cfg!(windows) { "\r" } else { "\r\x1b[K" };
        _ = writeln!(terminal, "{erase}shader-build: {line}");
    }
}
