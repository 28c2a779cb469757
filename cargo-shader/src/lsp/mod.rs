//! `cargo shader lsp`: a language server that knows a package's includes, defines and target.

mod disk;
mod positions;
mod publish;
mod requests;
mod scope;

use std::io::{self, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use disk::Disk;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use publish::Publisher;
use scope::Scope;
use serde_json::{Value, json};
use shader_build::Diagnostic;
use shader_build::internal::editor::Analysis;
use shader_build::internal::watch::Hints;

use crate::console::Console;
use crate::{Failure, work};

/// The pause in typing after which a file's stages and entry points are looked for again.
const BEFORE_PLANNING: Duration = Duration::from_millis(200);

enum Input {
    Message(Message),
    /// Files that may have changed on the disk.
    Hints(Hints),
    End,
}

#[derive(PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    phase: Phase,
    analysis: Analysis,
    scope: Scope,
    disk: Disk,
    publisher: Publisher,
    /// The file that was last opened or typed in.
    edited: PathBuf,
    must_plan: bool,
    /// Whether the editor and the watcher may be behind the analysis.
    must_publish: bool,
    must_watch: bool,
}

pub fn run(console: &Arc<Console>) -> Result<(), Failure> {
    let (sender, inputs) = mpsc::channel();
    let mut server = Server {
        phase: Phase::Starting,
        analysis: Analysis::new(work::session(None, console)),
        scope: Scope::default(),
        disk: Disk::watch(sender.clone()),
        publisher: Publisher::default(),
        edited: PathBuf::new(),
        must_plan: false,
        must_publish: false,
        must_watch: false,
    };
    thread::spawn(move || read_messages(&sender));
    loop {
        // A bug of ours that some half-typed shader reaches must not end the server.
        if let Ok(false) = panic::catch_unwind(AssertUnwindSafe(|| server.turn(&inputs))) {
            break;
        }
    }
    match server.phase {
        Phase::ShutDown => Ok(()),
        _ => Err(Diagnostic::error("the editor left without a `shutdown`").into()),
    }
}

/// `lsp-server`'s own reader ends at the first malformed message.
fn read_messages(sender: &Sender<Input>) {
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Ok(Some(message)) => _ = sender.send(Input::Message(message)),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                eprintln!("passed over a malformed message")
            }
            Ok(None) | Err(_) => break,
        }
    }
    _ = sender.send(Input::End);
}

/// A closed pipe is noticed by the reader.
fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

impl Server {
    /// Takes in one input, or else does one piece of work. So of many keystrokes only the last is compiled.
    /// Says whether to go on.
    fn turn(&mut self, inputs: &Receiver<Input>) -> bool {
        if let Ok(input) = inputs.try_recv() {
            return self.take_in(input);
        }
        if std::mem::take(&mut self.must_publish) {
            self.publisher.publish(&self.analysis, &self.scope.errors);
        }
        if self.analysis.step(&self.edited) {
            (self.must_publish, self.must_watch) = (true, true);
            return true;
        }
        if self.analysis.warm_up() {
            return true;
        }
        let input = match self.must_plan || self.must_watch {
            true => inputs.recv_timeout(BEFORE_PLANNING),
            false => inputs.recv().map_err(RecvTimeoutError::from),
        };
        match input {
            Ok(input) => return self.take_in(input),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) if self.must_plan => self.plan(),
            Err(RecvTimeoutError::Timeout) => {
                self.must_watch = false;
                let mut inputs = self.analysis.inputs();
                inputs.files.extend(self.scope.manifests());
                self.disk.set_inputs(inputs);
            }
        }
        true
    }

    fn plan(&mut self) {
        (self.must_plan, self.must_publish, self.must_watch) = (false, true, true);
        self.analysis.plan(&self.scope.selections());
    }

    fn take_in(&mut self, input: Input) -> bool {
        match input {
            Input::End => return false,
            Input::Message(Message::Notification(it)) if it.method == "exit" => return false,
            Input::Message(Message::Notification(it)) if self.phase == Phase::Running => {
                _ = self.note(it)
            }
            Input::Message(Message::Request(request)) => {
                let id = request.id.clone();
                let failure = |_| {
                    Response::new_err(
                        id,
                        ErrorCode::InternalError as i32,
                        "shader-build panicked".into(),
                    )
                };
                send(
                    panic::catch_unwind(AssertUnwindSafe(|| self.answer(request)))
                        .unwrap_or_else(failure),
                );
            }
            Input::Message(_) => {}
            Input::Hints(hints) => {
                self.scope.refresh(&hints);
                self.analysis.touch(&hints);
                self.must_plan = true;
            }
        }
        true
    }

    /// `None` for one that is malformed or of no concern, which the protocol lets pass.
    fn note(&mut self, Notification { method, params }: Notification) -> Option<()> {
        let document = &params["textDocument"];
        let path = positions::path_of(&document["uri"])?;
        let buffers = &mut self.analysis.buffers.0;
        match &*method {
            "textDocument/didOpen" => {
                _ = buffers.insert(path.clone(), document["text"].as_str()?.into())
            }
            "textDocument/didChange" => {
                let change = params["contentChanges"]
                    .as_array()?
                    .last()
                    .filter(|it| it["range"].is_null())?;
                *buffers.get_mut(&path)? = change["text"].as_str()?.into();
            }
            "textDocument/didClose" => _ = buffers.remove(&path),
            _ => return None,
        }
        self.publisher.note(&path, (method != "textDocument/didClose").then_some(document));
        self.analysis.touch([&path]);
        (self.must_plan, self.must_publish) =
            (true, self.must_publish || method != "textDocument/didChange");
        if method == "textDocument/didOpen" {
            self.scope.add_package_of(&path);
            self.plan();
        }
        self.edited = path;
        Some(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let result = match (&self.phase, &*method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                Ok(capabilities())
            }
            (Phase::Starting, _) => Err(ErrorCode::ServerNotInitialized),
            (Phase::ShutDown, _) | (_, "initialize") => Err(ErrorCode::InvalidRequest),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => {
                // The file that it asks about comes first.
                if let Some(path) = positions::path_of(&params["textDocument"]["uri"]) {
                    self.must_publish |= self.analysis.step(&path);
                    self.must_watch |= self.must_publish;
                }
                requests::answer(&self.analysis, &method, &params)
            }
        };
        match result {
            Ok(value) => Response::new_ok(id, value),
            Err(code) => {
                Response::new_err(id, code as i32, format!("cannot answer `{method}`: {code:?}"))
            }
        }
    }
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u32 = 1;
    json!({
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT },
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": { "triggerCharacters": ["\"", "<", "/"] },
        },
        "serverInfo": { "name": "cargo-shader", "version": env!("CARGO_PKG_VERSION") },
    })
}
