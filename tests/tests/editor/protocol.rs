//! Malformed messages, floods, crashes, and the end.

use lsp_server::ErrorCode;
use serde_json::{Value, json};
use shader_tests::editor::{Editor, uri};

use crate::{VERTEX, package};

#[test]
fn it_outlasts_malformed_messages_and_ends_when_told() {
    let project = package();
    let (mut editor, path) =
        (Editor::start(project.shader_command()), project.path("my shaders/a.vert"));
    editor.open(&path);
    for body in [&b"{"[..], b"[]", b"\xff\xfe", b"{\"id\": {}}"] {
        editor
            .write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }
    editor.tell(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": uri(&path) }, "contentChanges": 3 }),
    );
    editor.tell(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": "untitled:1", "text": "" } }),
    );
    assert_eq!(editor.ask("textDocument/rename", json!({})), Err(ErrorCode::MethodNotFound as i32));
    assert_eq!(editor.ask("textDocument/hover", json!([])), Err(ErrorCode::InvalidParams as i32));
    let far = json!({ "textDocument": { "uri": uri(&path) }, "position": { "line": 99, "character": u32::MAX } });
    assert_eq!(editor.ask("textDocument/completion", far), Ok(Value::Null));
    assert_eq!(editor.edit(&path, "#version 450\n#error still here").len(), 1);

    assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
    editor.tell("exit", Value::Null);
    assert!(editor.child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn it_outlasts_a_crash_and_drops_the_keystrokes_that_came_meanwhile() {
    use shader_tests::process::{children_of, processor_time};

    let project = package();
    let (mut editor, path) =
        (Editor::start(project.shader_command()), project.path("my shaders/a.vert"));
    editor.open(&path);
    let server = editor.child.id();
    let used = || children_of(server).into_iter().map(processor_time).sum::<u64>();
    let before = used();
    editor.set_text(&path, &shader_tests::bomb(""));
    shader_tests::wait_until("a compiler is caught in it", || used() > before + 1_000_000_000);
    // Each of these would hold it up for as long.
    (0..20).for_each(|at| editor.set_text(&path, &shader_tests::bomb(&" ".repeat(at + 1))));
    editor.set_text(&path, &VERTEX.replace("SCALE", "nothing"));
    for worker in children_of(server) {
        shader_tests::Run::of(
            std::process::Command::new("sh").args(["-c", &format!("kill -KILL {worker}")]),
        );
    }
    editor.wait_for(&path, "`nothing`: undeclared identifier");
}
