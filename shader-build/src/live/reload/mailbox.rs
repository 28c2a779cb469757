//! Hands results from the thread to the program, and requests the other way.
//!
//! It holds the latest state of each group and not a queue, so a program that is paused or does not
//! poll costs no memory, and later sees no module that is already out of date.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, TryLockError};

use super::report::{Mail, Request, Waker};
use crate::support::lock;

pub(super) struct Mailbox {
    mail: Mutex<Mail>,
    /// `None` for one that the program no longer wants.
    pub requests: Mutex<BTreeMap<u64, Option<Request>>>,
    waker: Mutex<Option<Waker>>,
}

thread_local! {
    static IS_WAKING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is one of ours, and inside the program's waker.
pub(super) fn is_waking() -> bool {
    IS_WAKING.get()
}

impl Mailbox {
    pub fn new(waker: Option<Waker>) -> Self {
        Self { mail: Mutex::default(), requests: Mutex::default(), waker: Mutex::new(waker) }
    }

    /// Posts, and wakes the program.
    pub fn deliver(&self, mail: Mail) {
        self.post(mail);
        IS_WAKING.set(true);
        lock(&self.waker).iter().for_each(|wake| wake());
        IS_WAKING.set(false);
    }

    pub fn post(&self, mail: Mail) {
        lock(&self.mail).add(mail);
    }

    pub fn take(&self) -> Mail {
        match self.mail.try_lock() {
            Ok(mut mail) => mem::take(&mut *mail),
            Err(TryLockError::Poisoned(mail)) => mem::take(&mut *mail.into_inner()),
            // The waker is called when the thread lets go.
            Err(TryLockError::WouldBlock) => Mail::default(),
        }
    }
}
