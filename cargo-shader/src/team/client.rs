//! Sends the requests of a build to the team's store, and gives up on one that is slow or broken.

use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use object_store::ObjectStoreExt;
use object_store::path::Path;
use shader_build::Diagnostic;
use shader_build::internal::{LARGEST_TEAM_ENTRY, Remote};
use tokio::runtime::{Builder, Runtime};

use super::fault::Fault;
use super::patience::Patience;
use super::{Connection, address, variable};
use crate::console::count;

const TIMEOUT: &str = "SHADER_REMOTE_CACHE_TIMEOUT";
const DEFAULT_TIMEOUT_SECONDS: u32 = 10;

pub(super) struct Client {
    /// The address, as messages show it.
    shown: String,
    store: address::Store,
    may_write: bool,
    requests: Requests,
    faults: Mutex<Faults>,
}

/// Runs requests for many threads, within one limit of time.
struct Requests {
    /// `None` only while it is dropped.
    runtime: Option<Runtime>,
    patience: Mutex<Patience>,
}

/// The first cause of each kind of trouble.
#[derive(Default)]
struct Faults {
    /// After this, nothing is sent.
    broken: Option<String>,
    /// S3 refuses to read a missing entry to those who may not list, so reading goes on.
    refused_read: Option<String>,
    /// After this, nothing is written.
    failed_write: Option<String>,
    damaged: BTreeSet<String>,
}

impl Client {
    pub fn open(address: &str, may_write: bool) -> Result<Self, String> {
        let seconds = variable(TIMEOUT).map_or(Ok(DEFAULT_TIMEOUT_SECONDS), |it| it.parse());
        let seconds =
            seconds.map_err(|_| format!("{TIMEOUT} must be a whole number of seconds"))?;
        let runtime = Builder::new_current_thread().enable_all().build();
        let requests = Requests {
            runtime: Some(runtime.map_err(|error| error.to_string())?),
            patience: Mutex::new(Patience::new(Duration::from_secs(seconds.into()))),
        };
        let url = address::parse(address)?;
        let shown = address::without_secrets(&url);
        // A share whose server is gone blocks whoever touches it.
        let open =
            async { tokio::task::spawn_blocking(move || address::open(&url, may_write)).await };
        let store =
            requests.run(open).ok_or_else(too_slow)?.map_err(|_| "it cannot be opened")??;
        Ok(Self { shown, store, may_write, requests, faults: Mutex::default() })
    }

    /// `None` if the store has been given up, now or earlier.
    fn send<T>(
        &self,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> Option<Result<T, Fault>> {
        if lock(&self.faults).broken.is_some() {
            return None;
        }
        let answer = self.requests.run(request);
        if answer.is_none() {
            lock(&self.faults).broken.get_or_insert_with(too_slow);
        }
        Some(answer?.map_err(Fault::from))
    }
}

impl Remote for Client {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        let read = async {
            let entry = self.store.get(&Path::from(name)).await?;
            // With no bytes, it fails its check like any other damaged entry.
            if entry.meta.size > LARGEST_TEAM_ENTRY {
                return Ok(Vec::new());
            }
            Ok(entry.bytes().await?.into())
        };
        match self.send(read)? {
            Ok(entry) => return Some(entry),
            Err(Fault::Absent) => {}
            Err(Fault::Refused(cause)) => _ = lock(&self.faults).refused_read.get_or_insert(cause),
            Err(Fault::Broken(cause)) => _ = lock(&self.faults).broken.get_or_insert(cause),
        }
        None
    }

    fn put(&self, name: &str, entry: Vec<u8>) -> bool {
        if lock(&self.faults).failed_write.is_some() {
            return false;
        }
        let cause = match self.send(self.store.put(&Path::from(name), entry.into())) {
            Some(Err(Fault::Refused(cause) | Fault::Broken(cause))) => cause,
            Some(Err(Fault::Absent)) => "there is no such folder or bucket".into(),
            answer => return answer.is_some(),
        };
        lock(&self.faults).failed_write.get_or_insert(cause);
        false
    }

    fn may_write(&self) -> bool {
        self.may_write
    }

    fn note_damage(&self, name: &str) {
        lock(&self.faults).damaged.insert(name.into());
    }
}

impl Connection for Client {
    fn warnings(&self) -> Vec<Diagnostic> {
        let Faults { broken, refused_read, failed_write, damaged } = &*lock(&self.faults);
        let warn =
            |what: String| Diagnostic::warning(format!("the team cache `{}` {what}", self.shown));
        let mut warnings = Vec::new();
        warnings
            .extend(broken.iter().map(|cause| warn(format!("was given up for this run: {cause}"))));
        warnings.extend(refused_read.iter().map(|cause| {
            warn(format!("refused to be read: {cause}"))
                .with_help("check the credentials; S3 also needs `s3:ListBucket`, to say that an entry is missing")
        }));
        warnings
            .extend(failed_write.iter().map(|cause| warn(format!("cannot be written: {cause}"))));
        warnings.extend(damaged.first().map(|name| {
            let warning =
                warn(format!("has {}, such as `{name}`", count(damaged.len(), "damaged file")));
            warning.with_help(
                "none of them was used, and a run in the mode `read-write` replaces them",
            )
        }));
        warnings
    }
}

impl Requests {
    /// `None` if the time runs out first.
    fn run<T>(&self, request: impl Future<Output = T>) -> Option<T> {
        let runtime = self.runtime.as_ref()?;
        let left = || Some(lock(&self.patience).left()).filter(|left| !left.is_zero());
        lock(&self.patience).begin_request();
        let answer = runtime.block_on(async {
            let mut request = pin!(request);
            // The answers to other requests may have earned more time meanwhile.
            loop {
                if let Ok(answer) = tokio::time::timeout(left()?, &mut request).await {
                    return Some(answer);
                }
            }
        });
        lock(&self.patience).end_request(answer.is_some());
        answer
    }
}

impl Drop for Requests {
    /// A thread that is stuck on a share must not keep the command from ending.
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

fn too_slow() -> String {
    format!("it is too slow, and {TIMEOUT} would give it more seconds")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
