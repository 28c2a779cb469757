//! The inside of `shader-reload`: a thread that compiles a program's shaders again when they change.

mod catalog;
mod fit;
mod guard;
mod judge;
mod listing;
mod mailbox;
mod remap;
mod report;
mod requests;
mod server;

pub use guard::UnknownFiles;
pub use report::{
    Accepted, Embedded, EmbeddedGroup, GroupMail, HiddenUse, Mail, Problem, ProgramNeeds, Reloaded,
    Request, RequestedSource, Waker,
};

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use shader_worker::Event;

use super::watch::{Stopper, WatchScope, Watcher};
use crate::driver::{Parallelism, Session};
use crate::plan::{Package, Profile, Selection};
use crate::store::Cache;
use crate::support::lock;
use catalog::Catalog;
use guard::Guard;
use mailbox::Mailbox;
use remap::Remap;
use server::Server;

/// The handle on the thread. Dropping it ends the thread and its workers.
pub struct Engine {
    mailbox: Arc<Mailbox>,
    session: Arc<Session>,
    running: Option<(Stopper, JoinHandle<()>)>,
}

/// How an engine works.
#[derive(Default)]
pub struct EngineOptions {
    /// How often to read the files, in place of waiting for events.
    pub polling: Option<Duration>,
    /// It is called on the engine's thread.
    pub waker: Option<Waker>,
    /// Whether the program reflects at run time, and so takes any edit that compiles.
    pub reflects: bool,
    /// For a program that is not this process.
    pub host: Option<Host>,
}

/// What a server is willing to compile for programs that connect to it.
pub struct Host {
    /// The engine ends its compilers.
    pub session: Session,
    /// All the shaders that it serves.
    pub selections: Vec<(Package, Selection)>,
    /// The one that they are planned for.
    pub profile: Profile,
    /// The engine adds to these.
    pub unknown_files: UnknownFiles,
}

impl Engine {
    /// Starts to watch `groups`. All that takes time happens on the thread.
    pub fn start(mut groups: Vec<EmbeddedGroup>, options: EngineOptions) -> Self {
        let EngineOptions { polling, waker, reflects, host } = options;
        let mailbox = Arc::new(Mailbox::new(waker));
        let (mut notices, mut served) = (Vec::new(), None);
        let session = Arc::new(match host {
            Some(Host { session, selections, profile, unknown_files }) => {
                served = Some((selections, profile, unknown_files));
                session
            }
            None => {
                match Remap::from_env() {
                    Ok(remap) => groups.iter_mut().for_each(|it| remap.apply(&mut it.root)),
                    Err(notice) => notices.push(notice),
                }
                own_session(Arc::clone(&mailbox))
            }
        });
        let roots: BTreeSet<&str> = groups.iter().map(|group| &*group.root).collect();
        let scope = WatchScope {
            roots: roots.iter().filter(|it| !it.is_empty()).map(PathBuf::from).collect(),
            cache: session.cache.folder().map(PathBuf::from),
        };
        let watcher = Watcher::new(scope, polling);
        let stopper = watcher.stopper();
        let shared = (Arc::clone(&session), Arc::clone(&mailbox));
        // As much stack as the main thread of a build has, for deeply nested types.
        let thread = thread::Builder::new().name("shader reload".into()).stack_size(8 << 20);
        let thread = thread.spawn(move || {
            let (session, mailbox) = shared;
            let guard =
                served.map(|(all, profile, unknown)| Guard::new(&session, &all, profile, unknown));
            let mut catalog = Catalog::new(groups, guard);
            catalog.notices.extend(notices);
            watcher.run(&mut Server::new(catalog, &session, &mailbox, reflects));
        });
        if let Err(error) = &thread {
            let notices = vec![format!("cannot start a thread to watch on: {error}")];
            mailbox.post(Mail { notices, ..Mail::default() });
        }
        Self { mailbox, session, running: thread.ok().map(|thread| (stopper, thread)) }
    }

    /// All that has happened since the last call. It never waits.
    pub fn take(&self) -> Mail {
        self.mailbox.take()
    }

    /// Has `request` compiled and then watched, or with `None` forgotten. It never waits.
    pub fn set_request(&self, number: u64, request: Option<Request>) {
        lock(&self.mailbox.requests).insert(number, request);
        self.running.iter().for_each(|(stopper, _)| stopper.ask_for_update());
    }
}

fn own_session(mailbox: Arc<Mailbox>) -> Session {
    // A program that Cargo runs has no jobserver, whatever its environment says.
    let session = Session::new("shader-reload", Cache::from_env(), Parallelism::threads(None));
    session.telling(move |event| {
        if let Event::Started(notice) | Event::Finished(notice) = event {
            mailbox.deliver(Mail { notices: vec![notice], ..Mail::default() });
        }
    })
}

impl Drop for Engine {
    fn drop(&mut self) {
        let Some((stopper, thread)) = self.running.take() else { return };
        stopper.stop();
        self.session.compilers.shut_down();
        // A waker may drop the last handle on the program's state, and so on us.
        if !mailbox::is_waking() {
            _ = thread.join();
        }
    }
}
