//! Bounds the time that one run waits for the team's store.

use std::time::{Duration, Instant};

/// A store that answers within this time never runs out, however large the build.
const EARNED_BY_AN_ANSWER: Duration = Duration::from_millis(200);

/// A clock that runs while any request is under way.
pub(super) struct Patience {
    allowed: Duration,
    waited: Duration,
    requests: u32,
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
        // Requests that run together share the clock, and so what they earn.
        self.allowed += EARNED_BY_AN_ANSWER * u32::from(was_answered) / self.requests;
        self.requests -= 1;
    }

    pub fn left(&mut self) -> Duration {
        let since = std::mem::replace(&mut self.last_change, Instant::now());
        if self.requests > 0 {
            self.waited += self.last_change - since;
        }
        self.allowed.saturating_sub(self.waited)
    }
}
