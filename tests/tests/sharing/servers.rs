//! Real S3 and WebDAV servers on loopback, each in a folder of its own.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{env, fs, io, thread};

use shader_tests::{Project, ReservedPort, Run, wait_until};

use crate::team::SECRET;

pub struct Server {
    pub port: u16,
    pub folder: Project,
    process: Arc<Mutex<Child>>,
    _reserved: Vec<ReservedPort>,
}

fn reserve_ports<const COUNT: usize>() -> (Vec<ReservedPort>, [u16; COUNT]) {
    let reserved = [(); COUNT].map(|()| ReservedPort::any());
    let numbers = reserved.each_ref().map(ReservedPort::number);
    (reserved.into(), numbers)
}

impl Server {
    /// Clients use the first of `ports`.
    fn start(folder: Project, ports: Vec<ReservedPort>, command: &mut Command) -> Self {
        let (port, log) = (ports[0].number(), fs::File::create(folder.path("log")).unwrap());
        let process = command.stdout(Stdio::null()).stderr(log).spawn().unwrap();
        let server =
            Self { port, folder, process: Arc::new(Mutex::new(process)), _reserved: ports };
        server.runs_until("the server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    }

    #[track_caller]
    fn runs_until(&self, what: &str, mut is_so: impl FnMut() -> bool) {
        wait_until(what, || {
            let status = self.process.lock().unwrap().try_wait().unwrap();
            assert_eq!(status, None, "the server ended before {what}");
            is_so()
        });
    }

    /// nginx with `/cache` for the user `me`, and the port on which it speaks TLS with `cert.pem`.
    pub fn nginx() -> (Self, u16) {
        let (folder, (reserved, [port, tls_port])) = (Project::empty(), reserve_ports());
        let request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=tests \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        Run::of(folder.command("openssl").args(request.split_whitespace())).success();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary.map(|kind| format!("{kind}_temp_path temporary;")).concat();
        let settings = format!(
            "daemon off; master_process off; pid pid; events {{}}
            http {{ access_log off; {temporary} server {{
                listen 127.0.0.1:{port}; listen 127.0.0.1:{tls_port} ssl;
                ssl_certificate cert.pem; ssl_certificate_key key.pem;
                location /cache/ {{
                    root .; dav_methods PUT; client_max_body_size 32m;
                    auth_basic shaders; auth_basic_user_file users;
                }}
            }} }}"
        );
        folder.write("nginx.conf", settings).write("users", format!("me:{{PLAIN}}{SECRET}/#\n"));
        fs::create_dir(folder.path("cache")).unwrap();
        let mut nginx = folder.command(env::var_os("SHADER_NGINX").unwrap_or("nginx".into()));
        nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.root());
        (Self::start(folder, reserved, &mut nginx), tls_port)
    }

    /// SeaweedFS with the bucket `shaders`, and the port of its filer, which serves that as files.
    pub fn seaweedfs() -> (Self, u16) {
        let (folder, (reserved, ports)) = (Project::empty(), reserve_ports::<8>());
        let identity = serde_json::json!({ "identities": [{
            "name": "tests", "actions": ["Read", "Write", "List"],
            "credentials": [{ "accessKey": "hunter2-id", "secretKey": SECRET }],
        }] });
        folder.write("s3.json", identity.to_string());
        let mut weed = folder.command(env::var_os("SHADER_WEED").unwrap_or("weed".into()));
        weed.args([
            "server",
            "-dir=.",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.electionTimeout=1s",
        ]);
        weed.args([
            "-s3",
            "-s3.config=s3.json",
            "-s3.port.iceberg=0",
            "-master.volumeSizeLimitMB=16",
        ]);
        weed.args(["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock", "-volume.max=32"]);
        for (service, ports) in ["s3", "filer", "master", "volume"].iter().zip(ports.chunks(2)) {
            weed.args([
                format!("-{service}.port={}", ports[0]),
                format!("-{service}.port.grpc={}", ports[1]),
            ]);
        }
        let server = Self::start(folder, reserved, &mut weed);
        // A small file would be taken before the server has a volume for any other.
        let large = "x".repeat(5 << 20);
        server.runs_until("it takes files", || put(ports[2], "/buckets/shaders/first", &large));
        (server, ports[2])
    }

    /// A port that leads to the server, which is killed when request number `fatal` arrives there.
    pub fn dying_at(&self, fatal: usize) -> u16 {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (own_port, port) = (listener.local_addr().unwrap().port(), self.port);
        let shared = Arc::new((AtomicUsize::new(0), Arc::clone(&self.process)));
        thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let Ok(mut server) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
                let shared = Arc::clone(&shared);
                thread::spawn(move || {
                    let mut buffer = [0; 1 << 16];
                    while let Ok(length @ 1..) = client.read(&mut buffer) {
                        let is_request = buffer.starts_with(b"GET ") || buffer.starts_with(b"PUT ");
                        if is_request && shared.0.fetch_add(1, Ordering::Relaxed) == fatal {
                            shared.1.lock().unwrap().kill().unwrap();
                        }
                        _ = server.write_all(&buffer[..length]);
                    }
                });
            }
        });
        own_port
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let mut process = self.process.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        _ = process.kill();
        _ = process.wait();
        if thread::panicking() {
            let log = fs::read(self.folder.path("log")).unwrap_or_default();
            eprintln!("The server's log:\n{}", String::from_utf8_lossy(&log));
        }
    }
}

/// Writes a file through SeaweedFS's filer, and says whether that worked.
pub fn put(port: u16, path: &str, text: &str) -> bool {
    let mut answer = String::new();
    let sent = TcpStream::connect(("127.0.0.1", port)).and_then(|mut filer| {
        write!(filer, "PUT {path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{text}", text.len())?;
        filer.read_to_string(&mut answer)
    });
    sent.is_ok() && answer.starts_with("HTTP/1.0 201")
}
