//! The inside of `shader-reload`: a thread that compiles a program's shaders again when they change.

mod catalog;
mod judge;
mod mailbox;
mod remap;
mod server;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use catalog::Catalog;
use mailbox::Mailbox;
use remap::Remap;
use server::Server;

use crate::Diagnostic;
use crate::cache::Cache;
use crate::pipeline::{Parallelism, Session};
use crate::watch::{Scope, Stopper, Watcher};

/// A shader as a program holds it. Reports know it by its index among those given.
#[derive(Clone, Copy)]
pub struct Embedded {
    /// For messages.
    pub name: &'static str,
    /// The folder of its package.
    pub root: &'static str,
    /// The recipe of its group, which is empty if it was generated outside a package.
    pub recipe: &'static str,
    /// Its index among the group's jobs.
    pub job: usize,
    /// Its module.
    pub words: &'static [u32],
}

/// Something that has happened since a program last asked.
#[derive(Debug)]
pub enum Report {
    /// New modules, and the warnings that came with them.
    Reloaded(Vec<(usize, Arc<[u32]>)>, Vec<Diagnostic>),
    /// These shaders stay as they are, because of this.
    Withheld(Vec<usize>, Problem),
    /// These were withheld, and their sources now give the modules that they have.
    Recovered(Vec<usize>),
    /// Something about the watching itself.
    Notice(String),
}

/// Why an edit is not reloaded.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// A build would fail with these.
    Errors(Vec<Diagnostic>),
    /// The running Rust does not fit it, in these ways.
    Changes(Vec<String>),
}

/// Tells a program that there is something to take.
pub type Waker = Box<dyn Fn() + Send>;

/// The handle on the thread. Dropping it ends the thread and its workers.
pub struct Engine {
    mailbox: Arc<Mailbox>,
    reader: mailbox::Reader,
    session: Arc<Session>,
    running: Option<(Stopper, JoinHandle<()>)>,
}

impl Engine {
    /// Starts to watch `shaders`. All that takes time happens on the thread.
    pub fn start(shaders: Vec<Embedded>, polling: Option<Duration>, waker: Option<Waker>) -> Self {
        // A program that Cargo runs has no jobserver, whatever its environment says.
        let session = Session::new("shader-reload", Cache::from_env(), Parallelism::threads(None));
        let (session, mailbox) = (Arc::new(session), Arc::new(Mailbox::default()));
        let reader = mailbox::Reader::new(&shaders);
        let (remap, notice) = match Remap::from_env() {
            Ok(remap) => (remap, None),
            Err(notice) => (Remap::default(), Some(notice)),
        };
        let roots: BTreeSet<&str> = shaders.iter().map(|shader| shader.root).collect();
        let scope = Scope {
            roots: roots.iter().filter(|it| !it.is_empty()).map(|it| remap.apply(it)).collect(),
            cache: session.cache.folder().map(PathBuf::from),
        };
        let watcher = Watcher::new(scope, polling);
        let stopper = watcher.stopper();
        let shared = (Arc::clone(&session), Arc::clone(&mailbox));
        // As much stack as the main thread of a build has, for deeply nested types.
        let thread = thread::Builder::new().name("shader reload".into()).stack_size(8 << 20);
        let thread = thread.spawn(move || {
            let mut catalog = Catalog::new(&shaders, &remap);
            catalog.notices.extend(notice);
            watcher.run(&mut Server::new(catalog, &shared.0, &shared.1, waker));
        });
        if let Err(error) = &thread {
            mailbox.post(Vec::new(), vec![format!("cannot start a thread to watch on: {error}")]);
        }
        Self { mailbox, reader, session, running: thread.ok().map(|thread| (stopper, thread)) }
    }

    /// All that has happened since the last call. It never waits.
    pub fn take(&mut self) -> Vec<Report> {
        self.reader.take(&self.mailbox)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let Some((stopper, thread)) = self.running.take() else { return };
        stopper.stop();
        self.session.compilers.shut_down();
        // A waker may drop the last handle on the program's state, and so on us.
        if thread.thread().id() != thread::current().id() {
            _ = thread.join();
        }
    }
}
