//! The scoring thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::shared::{Phase, Shared, Waiting};
use crate::run::inference::Inference;
use crate::system::priority::become_scoring_thread;
use crate::system::trace::traced;
use crate::time::Turns;
use crate::{Dropped, Error, Event, Failure};

pub(super) struct Worker {
    pub shared: Arc<Shared>,
    pub inference: Inference,
}

impl Worker {
    /// Returns itself, so that the model is freed by the thread that closes the stream.
    pub fn run(mut self) -> Self {
        become_scoring_thread();
        let mut turns = Turns::default();
        loop {
            let (phase, now) = (self.shared.phase(), self.shared.timer.now());
            if phase == Phase::Closed {
                return self;
            }
            let waiting = self.shared.ready.len() > 0;
            let capped = phase != Phase::Draining && !self.shared.ready_is_due.load(SeqCst);
            let due = turns.due(now, self.shared.pace.interval()).filter(|_| capped);
            let deadline = if !waiting {
                if phase == Phase::Draining {
                    return self;
                }
                self.advance(now, true)
            } else if due.is_some() {
                self.advance(now, false).into_iter().chain(due).min()
            } else {
                if let Some(waiting) = self.shared.ready.take() {
                    turns.take_now(now);
                    traced(c"framescore: score", || self.score(waiting));
                }
                continue;
            };
            self.shared.timer.sleep(deadline);
        }
    }

    pub fn score(&mut self, waiting: Waiting) {
        self.publish(&waiting);
        self.shared.give_back(waiting.slot);
    }

    fn publish(&mut self, Waiting { slot, frame, sampling, submitted }: &Waiting) {
        let (shared, made) = (&*self.shared, self.inference.run(&slot.pixels));
        if let Err(Error::Closed) = made {
            return shared.counters.dropped(Dropped::Closed);
        }
        let mut recording = shared.recording();
        let result = recording.push(frame, made, slot);
        let result =
            result.map(|score| score.timed(*sampling, shared.timer.now().saturating_sub(*submitted)));
        shared.counters.finished(&result);
        let failure =
            |error| Event::Failed(Failure { sequence: frame.sequence, timestamp: frame.timestamp(), error });
        shared.events.change(|queue| {
            queue.publish(result.map_or_else(failure, Event::Scored), self.inference.values())
        });
        shared.announce(&mut recording);
    }

    /// Lets the last score hold until `now`, if it is the `newest` there will be, and returns when time alone
    /// will next raise an event.
    pub fn advance(&self, now: Duration, newest: bool) -> Option<Duration> {
        let running = self.shared.time_running(now);
        let mut recording = self.shared.recording();
        let wait = recording.advance(running, newest);
        self.shared.announce(&mut recording);
        wait.filter(|_| !self.shared.pace.is_paused()).map(|wait| now.saturating_add(wait))
    }
}
