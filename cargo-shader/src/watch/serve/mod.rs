//! `--serve`: listens for programs, and gives each a reloader of its own.

mod admission;

use std::io::{self, Write};
use std::net::{IpAddr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use admission::Admission;
use serde_json::{Value, json};
use shader_build::Diagnostic;
use shader_build::internal::reload::{Host, UnknownFiles};
use shader_build::internal::{Built, Profile};
use shader_reload::__serve::{self, DEFAULT_ADDRESS, Handshake, StatusCode};

use crate::arguments::{Serving, Shaders};
use crate::console::Console;
use crate::work::{self, Work};
use crate::{Failure, wrong_call};

/// Each has threads, compilers and a watcher.
const MOST_PROGRAMS: usize = 32;
const AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

pub struct Server {
    address: SocketAddr,
    admission: Admission,
    works: Mutex<Vec<Work>>,
    profile: Profile,
    jobs: Option<NonZero<usize>>,
    polling: Option<Duration>,
    json: bool,
    console: Arc<Console>,
    /// The connection of each program, with its files that are not served.
    guests: Mutex<Vec<(TcpStream, UnknownFiles)>>,
    /// A program that is refused tries again and again.
    last_refusal: Mutex<String>,
}

impl Server {
    /// `None` if `serving` asks for no server.
    pub fn start(
        serving: &Serving,
        works: &[Work],
        (shaders, polling): (&Shaders, Option<Duration>),
        json: bool,
        console: &Arc<Console>,
    ) -> Result<Option<Arc<Self>>, Failure> {
        let Some(written) = &serving.serve else { return Ok(None) };
        let address = resolve(written.as_deref().unwrap_or(DEFAULT_ADDRESS))?;
        let admission = Admission::new(serving, address)?;
        let cannot_listen =
            |error| Diagnostic::error(format!("cannot listen on {address}: {error}"));
        let listener = TcpListener::bind(address).map_err(cannot_listen)?;
        let server = Arc::new(Self {
            address: listener.local_addr().map_err(cannot_listen)?,
            admission,
            works: Mutex::new(works.to_vec()),
            profile: shaders.flags.profile(),
            jobs: shaders.flags.jobs,
            polling,
            json,
            console: Arc::clone(console),
            guests: Mutex::default(),
            last_refusal: Mutex::default(),
        });
        let shared = Arc::clone(&server);
        thread::Builder::new().spawn(move || shared.listen(&listener)).map_err(cannot_listen)?;
        Ok(Some(server))
    }

    /// Has each program connect again, since other settings may serve other shaders.
    pub fn set_works(&self, works: &[Work]) {
        *lock(&self.works) = works.to_vec();
        lock(&self.guests).iter().for_each(|(tcp, _)| _ = tcp.shutdown(Shutdown::Both));
    }

    /// Has each program connect again that has a file which was not served, and is now among `builds`.
    pub fn readmit<'a>(&self, builds: impl Iterator<Item = &'a Built> + Clone) {
        for (tcp, unknown) in lock(&self.guests).iter() {
            let is_built = |path: &PathBuf| {
                builds.clone().flat_map(|it| &it.jobs).any(|job| job.path == *path)
            };
            if lock(unknown).iter().any(is_built) {
                _ = tcp.shutdown(Shutdown::Both);
            }
        }
    }

    pub fn announce(&self) {
        let address = format!("ws://{}", self.address);
        self.say(
            format!("serving on {address}"),
            json!({ "event": "serving", "address": address }),
        );
    }

    fn listen(&self, listener: &TcpListener) {
        thread::scope(|scope| {
            let mut guests = Vec::<thread::ScopedJoinHandle<()>>::new();
            for tcp in listener.incoming() {
                guests.retain(|guest| !guest.is_finished());
                match tcp {
                    Ok(_) if guests.len() >= MOST_PROGRAMS => {
                        self.tell_of_refusal(format!("{MOST_PROGRAMS} programs are connected"));
                    }
                    Ok(tcp) => guests
                        .extend(thread::Builder::new().spawn_scoped(scope, || self.attend(tcp))),
                    Err(_) => thread::sleep(AFTER_FAILED_ACCEPT),
                }
            }
        });
    }

    fn attend(&self, tcp: TcpStream) {
        let guest = Guest { server: self, unknown_files: UnknownFiles::default() };
        lock(&self.guests)
            .extend(tcp.try_clone().map(|tcp| (tcp, Arc::clone(&guest.unknown_files))));
        if let Err(cause) = __serve::attend(tcp, &guest) {
            self.tell_of_refusal(cause.to_string());
        }
        lock(&self.guests).retain(|(_, files)| !Arc::ptr_eq(files, &guest.unknown_files));
    }

    fn tell_of_refusal(&self, cause: String) {
        let message = format!("refused a connection: {cause}");
        if std::mem::replace(&mut *lock(&self.last_refusal), message.clone()) != message {
            self.say(message.clone(), json!({ "event": "notice", "message": message }));
        }
    }

    fn say(&self, text: String, line: Value) {
        if self.json {
            // The watcher ends when it finds that nobody reads.
            _ = writeln!(io::stdout(), "{line}");
        } else {
            self.console.status(text);
        }
    }
}

/// The server as one program sees it.
struct Guest<'a> {
    server: &'a Server,
    unknown_files: UnknownFiles,
}

impl __serve::Server for Guest<'_> {
    fn refusal(&self, handshake: &Handshake) -> Option<(StatusCode, String)> {
        self.server.admission.refusal(handshake)
    }

    fn root_of(&self, name: &str) -> Option<String> {
        let works = lock(&self.server.works);
        let work = works.iter().find(|work| work.name == name)?;
        let (package, _) = work.files.iter().chain(&work.macro_calls).next()?;
        package.root.to_str().map(String::from)
    }

    fn host(&self) -> (Host, Option<Duration>) {
        let works = lock(&self.server.works);
        let all = works.iter().flat_map(|work| work.files.iter().chain(&work.macro_calls));
        let Server { jobs, console, profile, polling, .. } = self.server;
        let (session, selections) = (work::session(*jobs, console), all.cloned().collect());
        let unknown_files = Arc::clone(&self.unknown_files);
        (Host { session, selections, profile: *profile, unknown_files }, *polling)
    }
}

/// A port alone is on loopback, and an IP address alone has the default port.
fn resolve(written: &str) -> Result<SocketAddr, Failure> {
    let default: SocketAddr = DEFAULT_ADDRESS.parse().expect("it is an address");
    let on_loopback = written.parse().map(|port| SocketAddr::new(default.ip(), port)).ok();
    let on_default_port =
        written.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, default.port())).ok();
    on_loopback.or(on_default_port).or_else(|| written.to_socket_addrs().ok()?.next()).ok_or_else(
        || {
            wrong_call(format!(
                "`{written}` is no address to listen on, which is like {DEFAULT_ADDRESS}"
            ))
        },
    )
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
