//! Talks to `cargo shader lsp` as an editor does.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// Dropping it kills the server.
pub struct Editor {
    /// The server's process.
    pub child: Child,
    messages: Receiver<Message>,
    /// By URI, the latest parameters of `publishDiagnostics`.
    published: HashMap<String, Value>,
    /// It numbers requests and versions alike.
    count: i32,
}

/// The URI of a file.
pub fn uri(path: &Path) -> String {
    Url::from_file_path(path).unwrap().into()
}

impl Editor {
    /// Starts and initializes the server, with `command` for `cargo shader`.
    pub fn start(mut command: Command) -> Self {
        let mut child =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap())
                .try_for_each(|it| sender.send(it).ok())
        });
        let mut editor = Self { child, messages, published: HashMap::new(), count: 0 };
        editor.ask("initialize", json!({ "capabilities": {} })).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    /// Sends bytes as they are.
    pub fn write(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Sends a notification.
    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.child.stdin.as_mut().unwrap())
            .unwrap();
    }

    /// Sends a request, and gives its result or the code of its error.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.count += 1;
        let request = Message::from(Request::new(self.count.into(), method.into(), params));
        request.write(self.child.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Some(Message::Response(response)) = self.receive() {
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    /// Opens a file as it is on the disk, or else empty, and gives its diagnostics.
    pub fn open(&mut self, path: &Path) -> Vec<Value> {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        self.count += 1;
        let document =
            json!({ "uri": uri(path), "languageId": "glsl", "version": self.count, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.answer_to_last_edit(path)
    }

    /// Replaces the text of an open file, without saving it.
    pub fn set_text(&mut self, path: &Path, text: &str) {
        self.count += 1;
        let document = json!({ "uri": uri(path), "version": self.count });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// As [`Self::set_text`], and gives the diagnostics for that text.
    pub fn edit(&mut self, path: &Path, text: &str) -> Vec<Value> {
        self.set_text(path, text);
        self.answer_to_last_edit(path)
    }

    /// Waits until the diagnostics of a file hold `text`, or with an empty one until there are none.
    pub fn wait_for(&mut self, path: &Path, text: &str) -> Vec<Value> {
        self.wait_until(path, |params| match text {
            "" => params["diagnostics"] == json!([]),
            _ => params["diagnostics"].to_string().contains(text),
        })
    }

    fn answer_to_last_edit(&mut self, path: &Path) -> Vec<Value> {
        let version = self.count;
        self.wait_until(path, |params| params["version"] == version)
    }

    fn wait_until(&mut self, path: &Path, is_so: impl Fn(&Value) -> bool) -> Vec<Value> {
        loop {
            if let Some(params) = self.published.get(&uri(path)).filter(|it| is_so(it)) {
                return params["diagnostics"].as_array().unwrap().clone();
            }
            self.receive();
        }
    }

    /// `None` for diagnostics, which it keeps.
    fn receive(&mut self) -> Option<Message> {
        match self.messages.recv_timeout(PATIENCE) {
            Ok(Message::Notification(Notification { params, .. })) => {
                self.published.insert(params["uri"].as_str().unwrap().into(), params);
                None
            }
            Ok(message) => Some(message),
            Err(error) => panic!("{error}, after {:#?}", self.published),
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
