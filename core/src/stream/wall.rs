//! The passing of real time, behind a trait so that tests can supply their own.

use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

pub(super) trait Wall: Send + Sync {
    /// Monotonic, from when the stream opened.
    fn now(&self) -> Duration;

    /// Sleeps until `wake` has a message or the deadline has come. It may return sooner.
    fn sleep(&self, wake: &Receiver<()>, deadline: Option<Duration>);
}

pub(super) struct Monotonic(pub Instant);

impl Wall for Monotonic {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, wake: &Receiver<()>, deadline: Option<Duration>) {
        match deadline {
            Some(deadline) => _ = wake.recv_timeout(deadline.saturating_sub(self.now())),
            None => _ = wake.recv(),
        }
    }
}
