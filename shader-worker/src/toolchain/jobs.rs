//! How many processors the build of a compiler may take.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether any thread of this process has lent its token. They all have one jobserver.
static WAS_LENT: AtomicBool = AtomicBool::new(false);

/// The limit on a build.
#[derive(Clone, Debug)]
pub struct Jobs {
    /// The jobserver of the Cargo that runs us. Each thread that asks for a compiler holds a token.
    pub jobserver: Option<&'static jobserver::Client>,
    /// The limit where there is no jobserver.
    pub count: usize,
}

impl Jobs {
    pub(super) fn limit(&self, cargo: &mut Command) {
        match self.jobserver {
            Some(jobserver) => jobserver.configure(cargo),
            None => _ = cargo.arg(format!("--jobs={}", self.count)),
        }
    }

    /// Gives this thread's token to whoever builds what it waits for, until the result is dropped.
    pub(super) fn lend_token(&self) -> LentToken {
        WAS_LENT.store(true, Ordering::Relaxed);
        LentToken(self.jobserver.filter(|jobserver| jobserver.release_raw().is_ok()))
    }

    /// For a thread that is about to wait for others, which may be waiting to get a token back.
    /// It does not lend always, since taking a token back can mean waiting for another crate's job.
    pub fn lend_token_if_any_was_lent(&self) -> Option<LentToken> {
        WAS_LENT.load(Ordering::Relaxed).then(|| self.lend_token())
    }
}

/// Takes a token back when it is dropped.
pub struct LentToken(Option<&'static jobserver::Client>);

impl Drop for LentToken {
    fn drop(&mut self) {
        self.0.iter().for_each(|jobserver| _ = jobserver.acquire_raw());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_lent_and_taken_back() {
        let jobserver = &*Box::leak(Box::new(jobserver::Client::new(0).unwrap()));
        let lent = Jobs { jobserver: Some(jobserver), count: 1 }.lend_token();
        assert_eq!(jobserver.available().unwrap(), 1);
        drop(lent);
        assert_eq!(jobserver.available().unwrap(), 0);
    }
}
