//! All that the command prints. A closed pipe is no error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use shader_build::Diagnostic;
use shader_build::internal::ToolchainEvent;

use crate::arguments::{Arguments, Command, MessageFormat};

pub struct Console {
    pub verbose: bool,
    quiet: bool,
    /// Diagnostics go to standard output, as JSON.
    json: bool,
    /// An editor reads standard output, and is told there of a wait.
    has_json_notices: bool,
    is_short: bool,
    is_terminal: bool,
    colour: bool,
    folder: PathBuf,
    progress: Mutex<Progress>,
}

struct Progress {
    /// When the next line may be shown.
    due: Instant,
    /// Whether a line is on the terminal, and must be erased before anything else is printed.
    is_shown: bool,
}

impl Console {
    pub fn new(arguments: &Arguments) -> Self {
        let is_terminal = io::stderr().is_terminal();
        Self {
            verbose: arguments.verbose,
            quiet: arguments.quiet,
            json: matches!(arguments.command, Command::Check { json: true, .. }),
            has_json_notices: matches!(arguments.command, Command::Watch { json: true, .. }),
            is_short: arguments.message_format == MessageFormat::Short,
            is_terminal,
            colour: is_terminal
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            folder: std::env::current_dir().unwrap_or_default(),
            progress: Mutex::new(Progress {
                due: Instant::now() + Duration::from_millis(500),
                is_shown: false,
            }),
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// A line about how the work goes.
    pub fn status(&self, line: impl Display) {
        if !self.quiet {
            self.error_line(line);
        }
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            if self.json {
                let mut object = diagnostic.to_json();
                object["event"] = "diagnostic".into();
                object["failed_shaders"] = diagnostic.failed_shaders().into();
                print(object);
            } else if self.is_short {
                self.error_line(diagnostic.clone().relative_to(&self.folder).render_short());
            } else {
                self.error_line(
                    diagnostic.clone().relative_to(&self.folder).render(self.colour) + "\n",
                );
            }
        }
    }

    pub fn finish(&self, success: bool) {
        if self.json {
            print(serde_json::json!({ "event": "finished", "success": success }));
        }
    }

    /// Shows how far a long build is.
    pub fn progress(&self, done: usize, total: usize, name: &str) {
        if done < total {
            let name: String = name.escape_debug().take(50).collect();
            self.passing_line(format_args!("compiling {done}/{total}: {name}"), 2000);
        }
    }

    /// Shows a wait for a shared compiler.
    pub fn toolchain_event(&self, event: ToolchainEvent) {
        match event {
            ToolchainEvent::Progress(line) => self.passing_line(line, 20_000),
            ToolchainEvent::Started(line) | ToolchainEvent::Finished(line) => {
                if self.has_json_notices {
                    print(serde_json::json!({ "event": "notice", "message": line }));
                } else {
                    self.status(line);
                }
            }
        }
    }

    /// Shows a line in place on a terminal, and in a log only every `log_pause_ms`.
    fn passing_line(&self, line: impl Display, log_pause_ms: u64) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if self.quiet || Instant::now() < progress.due {
            return;
        }
        let (pause, start, end) =
            if self.is_terminal { (100, "\r\x1b[K", "") } else { (log_pause_ms, "", "\n") };
        progress.due = Instant::now() + Duration::from_millis(pause);
        progress.is_shown = self.is_terminal;
        _ = write!(terminal(), "{start}{line}{end}");
    }

    fn error_line(&self, line: impl Display) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let erase = if std::mem::take(&mut progress.is_shown) { "\r\x1b[K" } else { "" };
        _ = writeln!(terminal(), "{erase}{line}");
    }
}

/// A line of the command's result.
pub fn print(line: impl Display) {
    _ = writeln!(io::stdout(), "{line}");
}

/// `1 shader`, `2 shaders`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A size, such as `1.5 MiB`.
pub fn mib(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

/// Standard error, with escape codes made to work on Windows.
fn terminal() -> impl Write {
    anstream::AutoStream::always(io::stderr().lock())
}
