//! The scoring thread.

use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::intake::Channel;
use super::{Phase, Shared};
use crate::error::{guard, lock};
use crate::judge::Judge;
use crate::preprocess::{Slot, Ticket};
use crate::timeline::Timeline;
use crate::{Admission, Dropped, Error, Failure, Score, Timebase};

/// The timeline, with what it takes to tell its time from the clock's while no frames arrive.
pub(super) struct LiveTimeline {
    pub timeline: Timeline,
    pub last: Option<Ticket>,
}

impl LiveTimeline {
    /// The timeline's time when the stream has been running, pauses aside, for `running`.
    pub fn time_at(&self, running: Duration) -> Duration {
        self.last.map_or(Duration::ZERO, |last| {
            let since = running.saturating_sub(last.submitted.saturating_sub(last.paused));
            last.timestamp.unwrap_or_default().saturating_add(since)
        })
    }

    fn push(&mut self, score: &Score, slot: &Slot, timebase: Timebase) {
        let ticket = slot.ticket;
        // Capture timestamps jump over a pause, and the score before it must not hold across the gap.
        if timebase == Timebase::Capture && self.last.is_some_and(|last| last.paused != ticket.paused) {
            self.timeline
                .end(self.time_at(ticket.submitted.saturating_sub(ticket.paused)).min(score.timestamp));
        }
        self.timeline.push(score, slot);
        self.last = Some(ticket);
    }
}

pub(super) struct Worker {
    pub shared: Arc<Shared>,
    pub judge: Judge,
    pub free: Channel,
    pub ready: Channel,
    pub wake: Receiver<()>,
}

impl Worker {
    /// Returns itself, so that the model is freed by the thread that closes the stream.
    pub fn run(mut self) -> Self {
        let mut last_start: Option<Duration> = None;
        loop {
            let (phase, now) = (self.shared.phase(), self.shared.clock.now());
            if phase == Phase::Closed {
                return self;
            }
            // Under drop-new the cap was applied on admission.
            let capped = self.shared.admission == Admission::KeepLatest && phase != Phase::Draining;
            let due =
                last_start.map(|last| last + self.shared.pace.interval()).filter(|&due| capped && due > now);
            let deadline = if self.ready.receiver.is_empty() {
                if phase == Phase::Draining {
                    return self;
                }
                self.advance(now)
            } else if due.is_some() {
                due
            } else {
                if let Some(slot) = self.ready.take() {
                    last_start = Some(now);
                    self.score(&slot);
                    self.free.give_back(slot);
                }
                continue;
            };
            self.shared.clock.sleep(&self.wake, deadline);
        }
    }

    fn score(&mut self, slot: &Slot) {
        let shared = &*self.shared;
        let result = guard(|| {
            let mut score = self.judge.judge(slot)?;
            lock(&shared.live).push(&score, slot, shared.timebase);
            score.timing.total = shared.clock.now().saturating_sub(slot.ticket.submitted);
            Ok(score)
        });
        if result == Err(Error::Closed) {
            return shared.counters.dropped(Dropped::Closed);
        }
        shared.counters.finished(&result);
        let Ticket { sequence, timestamp, .. } = slot.ticket;
        let outcome =
            result.map_err(|error| Failure { sequence, timestamp: timestamp.unwrap_or_default(), error });
        shared.results.push(outcome, self.judge.values(), &shared.counters);
        shared.results.announce(&mut lock(&shared.live).timeline);
    }

    /// Lets the last score hold until `now`, and returns when that will next raise an event.
    fn advance(&self, now: Duration) -> Option<Duration> {
        let running = self.shared.pace.time_running(now);
        let mut live = self.shared.live_now();
        let time = live.time_at(running);
        let next = live.timeline.advance(time);
        self.shared.results.announce(&mut live.timeline);
        next.filter(|_| !self.shared.pace.is_paused())
            .map(|next| now.saturating_add(next.saturating_sub(time)))
    }
}
