//! A stream without a thread, for a browser. Its workers share no memory, and the one that takes frames must not be
//! held up by the model, or it would miss frames and take that for a freeze. So the caller does the scoring thread's
//! rounds, and carries each slot's bytes to a [`Network`](crate::internal::Network) in another worker.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Stream;
use super::shared::Waiting;
use super::timer::Monotonic;
use super::worker::Worker;
use crate::model::{Mailbox, Running};
use crate::run::parts::Parts;
use crate::sample::QualitySampling;
use crate::system::memory::Ledger;
use crate::{Accelerator, Dropped, Options, Provider, Result};

/// Stands in for the scoring thread. It keeps no rate cap, so submit frames when [`Stream::demand`] asks for them.
pub struct Driver {
    worker: Worker,
    mailbox: Mailbox,
    asked: Option<Waiting>,
}

impl Driver {
    /// `version` is the network's.
    pub fn open(options: &Options, version: Option<String>) -> Result<(Stream, Self)> {
        options.validate()?;
        let (mut ledger, mailbox) = (Ledger::default(), Mailbox::default());
        let sampling = QualitySampling::new(options.model.display, &options.timeline.ignored, &mut ledger)?;
        let running =
            Running { provider: Arc::new(Mutex::new(Provider::new(Accelerator::Cpu))), backend: None };
        let parts = Parts::around(mailbox.ready(sampling, version), running, options, ledger)?;
        let (stream, worker) = Stream::assemble(parts, options, Arc::new(Monotonic::start()))?;
        Ok((stream, Self { worker, mailbox, asked: None }))
    }

    /// Takes the waiting frame, and returns what the network is to run on, unless its score is known already. The
    /// [`answer`](Self::answer) must come before the next question.
    pub fn question(&mut self) -> Option<&[u8]> {
        let waiting = self.worker.shared.ready.take()?;
        if self.worker.inference.knows(&waiting.slot.pixels) {
            self.worker.score(waiting);
            return None;
        }
        Some(self.asked.insert(waiting).slot.pixels.bytes())
    }

    /// Scores the frame that was asked about. Without `levels` it counts as failed.
    pub fn answer(&mut self, levels: &[f32], took: Duration) {
        self.mailbox.put(levels, took);
        self.asked.take().into_iter().for_each(|waiting| self.worker.score(waiting));
    }

    /// Counts the frame that was asked about as dropped, for a stream that is closing.
    pub fn abandon(&mut self) {
        self.asked.take().inspect(|_| self.worker.shared.counters.dropped(Dropped::Closed));
    }

    /// Like [`Stream::pause`], from a moment `ago`, for a caller that learns late that it could not see its source.
    pub fn pause(&self, ago: Duration) {
        self.worker.shared.pace.pause(self.worker.shared.timer.now().saturating_sub(ago));
    }

    /// Raises the events that are due, and says how soon to call this again if nothing else happens.
    pub fn advance(&self) -> Option<Duration> {
        let now = self.worker.shared.timer.now();
        Some(self.worker.advance(now, self.asked.is_none())?.saturating_sub(now))
    }
}
