//! Runs a script in headless Chromium, on a page that is served from loopback.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tiny_http::{Header, Response, Server};

/// Only a hung browser takes this long.
const PATIENCE: Duration = Duration::from_secs(1200);

const FLAGS: &[&str] = &[
    "--headless",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    // WebGPU and WebGL2 with no GPU.
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-unsafe-swiftshader",
    "--use-angle=swiftshader",
    "--disable-gpu-watchdog",
    // Without these, WebGPU cannot draw into a canvas.
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
];

const PAGE: &str = r#"<!doctype html><meta charset="utf-8"><body><script type="module">
const log = [];
const finish = (it) => fetch("/result", { method: "POST", body: JSON.stringify({ ...it, log }) });
console.warn = console.error = (...parts) => log.push(parts.join(" "));
addEventListener("error", (event) => finish({ error: event.message }));
addEventListener("unhandledrejection", (event) => finish({ error: String(event.reason) }));
import("/script.js").then((script) => script.default()).then(
    (value) => finish({ value }),
    (error) => finish({ error: `${error}\n${error?.stack}` }),
);
</script>"#;

/// Gives what `script`, the body of an async function, returns. It can fetch the files in `folder`.
///
/// # Panics
/// If the script throws, with what it wrote to the console.
pub fn run(folder: &Path, script: &str) -> Value {
    run_with(folder, script, |_| {})
}

/// As [`run`]. When the script fetches `/signal/TEXT`, `on_signal` is called with that text.
pub fn run_with(folder: &Path, script: &str, mut on_signal: impl FnMut(&str)) -> Value {
    let server = Server::http("127.0.0.1:0").unwrap();
    let profile = tempfile::tempdir().unwrap();
    let mut browser = Browser::open(&format!("http://{}/", server.server_addr()), profile.path());
    let start = Instant::now();
    loop {
        let Some(mut request) = server.recv_timeout(Duration::from_secs(1)).unwrap() else {
            let is_waiting = browser.0.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE;
            let log = || fs::read_to_string(profile.path().join("log")).unwrap_or_default();
            assert!(is_waiting, "Chromium gave no result:\n{}", log());
            continue;
        };
        let path = request.url().trim_start_matches('/').to_owned();
        let content = match path.as_str() {
            "" => Ok(PAGE.into()),
            "script.js" => Ok(format!("export default async function () {{\n{script}\n}}").into()),
            "result" => {
                let mut result: Value = serde_json::from_reader(request.as_reader()).unwrap();
                assert!(result["error"].is_null(), "{:#}\n{:#}", result["error"], result["log"]);
                return result["value"].take();
            }
            path if let Some(text) = path.strip_prefix("signal/") => {
                on_signal(text);
                Ok(Vec::new())
            }
            path => fs::read(folder.join(path)),
        };
        let response = match content {
            Ok(bytes) => Response::from_data(bytes).with_header(content_type(&path)),
            Err(error) => Response::from_string(error.to_string()).with_status_code(404),
        };
        // The browser may have lost interest, as it does in an icon.
        request.respond(response).ok();
    }
}

fn content_type(path: &str) -> Header {
    let kind = match path.rsplit('.').next() {
        Some("" | "html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", kind).unwrap()
}

struct Browser(Child);

impl Browser {
    fn open(url: &str, profile: &Path) -> Self {
        let mut command = Command::new("chromium");
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.metadata().unwrap()) == 0 {
            // Chromium has no sandbox for root, and will not start with one.
            command.arg("--no-sandbox");
        }
        command.arg(url).stdout(Stdio::null()).stderr(File::create(profile.join("log")).unwrap());
        Self(command.spawn().expect("`chromium` is on the PATH"))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
