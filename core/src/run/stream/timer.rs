//! The passing of real time and the scoring thread's sleep, behind a trait so that tests can supply their own.

use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use web_time::Instant;

pub(super) trait Timer: Send + Sync {
    /// Monotonic, from when the stream opened.
    fn now(&self) -> Duration;

    /// Sleeps until [woken](Self::wake) or until the deadline. It may return sooner.
    fn sleep(&self, deadline: Option<Duration>);

    /// Ends the sleep that is under way, or else the next. It never waits.
    fn wake(&self);
}

pub(super) struct Monotonic {
    opened: Instant,
    wake: Sender<()>,
    woken: Receiver<()>,
}

impl Monotonic {
    pub fn start() -> Self {
        let (wake, woken) = crossbeam_channel::bounded(1);
        Self { opened: Instant::now(), wake, woken }
    }
}

impl Timer for Monotonic {
    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn sleep(&self, deadline: Option<Duration>) {
        match deadline {
            Some(deadline) => _ = self.woken.recv_timeout(deadline.saturating_sub(self.now())),
            None => _ = self.woken.recv(),
        }
    }

    /// A message already waiting does as well.
    fn wake(&self) {
        _ = self.wake.try_send(());
    }
}
