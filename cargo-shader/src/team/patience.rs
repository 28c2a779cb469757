//! Bounds the time that one run waits for the team's store.

use std::time::{Duration, Instant};

/// Each answer earns this much more, so that a large build on a good store does not run out.
const EARNED_BY_AN_ANSWER: Duration = Duration::from_millis(20);

/// A clock that runs while any request is under way.
pub(super) struct Patience {
    allowed: Duration,
    waited: Duration,
    requests: usize,
    last_change: Instant,
}

impl Patience {
    pub fn new(allowed: Duration) -> Self {
        Self { allowed, waited: Duration::ZERO, requests: 0, last_change: Instant::now() }
    }

    pub fn begin_request(&mut self) {
        self.left();
        self.requests += 1;
    }

    pub fn end_request(&mut self, was_answered: bool) {
        self.left();
        self.requests -= 1;
        self.allowed += EARNED_BY_AN_ANSWER * u32::from(was_answered);
    }

    pub fn left(&mut self) -> Duration {
        let since = std::mem::replace(&mut self.last_change, Instant::now());
        if self.requests > 0 {
            self.waited += self.last_change - since;
        }
        self.allowed.saturating_sub(self.waited)
    }
}
