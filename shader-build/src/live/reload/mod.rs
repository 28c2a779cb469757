//! The inside of `shader-reload`: a thread that compiles a program's shaders again when they change.

mod catalog;
mod judge;
mod mailbox;
mod remap;
mod report;
mod server;

pub use report::{Embedded, Problem, Reloaded, Report, Waker};

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use shader_worker::Event;

use super::watch::{Stopper, WatchScope, Watcher};
use crate::driver::{Parallelism, Session};
use crate::store::Cache;
use catalog::Catalog;
use mailbox::Mailbox;
use remap::Remap;
use server::Server;

/// The handle on the thread. Dropping it ends the thread and its workers.
pub struct Engine {
    mailbox: Arc<Mailbox>,
    reader: mailbox::Recipient,
    session: Arc<Session>,
    running: Option<(Stopper, JoinHandle<()>)>,
}

impl Engine {
    /// Starts to watch `shaders`. All that takes time happens on the thread.
    pub fn start(shaders: Vec<Embedded>, polling: Option<Duration>, waker: Option<Waker>) -> Self {
        let mailbox = Arc::new(Mailbox::new(waker));
        let post = Arc::clone(&mailbox);
        // A program that Cargo runs has no jobserver, whatever its environment says.
        let session = Session::new("shader-reload", Cache::from_env(), Parallelism::threads(None));
        let session = Arc::new(session.telling(move |event| {
            if let Event::Started(notice) | Event::Finished(notice) = event {
                post.deliver(Vec::new(), vec![notice]);
            }
        }));
        let reader = mailbox::Recipient::new(&shaders);
        let (remap, notice) = match Remap::from_env() {
            Ok(remap) => (remap, None),
            Err(notice) => (Remap::default(), Some(notice)),
        };
        let roots: BTreeSet<&str> = shaders.iter().map(|shader| shader.root).collect();
        let scope = WatchScope {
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
            watcher.run(&mut Server::new(catalog, &shared.0, &shared.1));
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
        if !mailbox::is_waking() {
            _ = thread.join();
        }
    }
}
