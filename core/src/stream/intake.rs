//! The capture thread's side: admit a frame, sample it into a free slot and hand that over.

use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TrySendError};

use super::{Shared, Submitted};
use crate::error::guard;
use crate::preprocess::{Sampler, Slot, Ticket};
use crate::{Admission, Dropped, Error, Frame, Result, Timebase};

/// Both ends of a bounded channel of slots.
#[derive(Clone)]
pub(super) struct Channel {
    pub sender: Sender<Slot>,
    pub receiver: Receiver<Slot>,
}

impl Channel {
    pub fn new(capacity: usize) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(capacity);
        Self { sender, receiver }
    }

    pub fn take(&self) -> Option<Slot> {
        self.receiver.try_recv().ok()
    }

    /// For the free channel, which has room for every slot.
    pub fn give_back(&self, slot: Slot) {
        _ = self.sender.try_send(slot);
    }
}

pub(super) struct Intake {
    pub sampler: Sampler,
    pub free: Channel,
    pub ready: Channel,
    /// Under drop-new, the place of the last admitted frame on the cap's schedule.
    pub admitted_at: Option<Duration>,
    /// The first frame's time, which is zero on a recording's timeline.
    pub origin: Option<Duration>,
}

impl Intake {
    pub fn submit(&mut self, frame: &Frame, sequence: u64, shared: &Shared) -> Result<Submitted> {
        let now = shared.clock.now();
        if let Some(cause) = self.refusal(now, shared) {
            shared.counters.dropped(cause);
            return Ok(Submitted::Dropped(cause));
        }
        // Of three slots, at most one waits and one is being scored.
        let mut slot = self.free.take().ok_or_else(|| Error::Internal("no slot is free".into()))?;
        shared.counters.admitted();
        let sampled = guard(|| {
            self.sampler.sample(frame, &mut slot);
            Ok(())
        });
        if let Err(cause) = sampled {
            self.free.give_back(slot);
            shared.counters.finished(&Err(cause.clone()));
            return Err(cause);
        }
        let (paused, sampling) = (shared.pace.time_paused(), shared.clock.now().saturating_sub(now));
        let mut timestamp = frame.timestamp.unwrap_or(now);
        if shared.timebase == Timebase::Recording {
            let origin = *self.origin.get_or_insert(timestamp.saturating_sub(paused));
            timestamp = timestamp.saturating_sub(paused).saturating_sub(origin);
        }
        slot.ticket = Ticket { sequence, timestamp: Some(timestamp), submitted: now, paused, sampling };
        shared.counters.submit.record(sampling);

        while let Err(TrySendError::Full(newer)) = self.ready.sender.try_send(slot) {
            slot = newer;
            if let Some(older) = self.ready.take() {
                self.free.give_back(older);
                shared.counters.dropped(Dropped::Replaced);
            }
        }
        shared.wake();
        Ok(Submitted::Accepted { sequence })
    }

    fn refusal(&mut self, now: Duration, shared: &Shared) -> Option<Dropped> {
        if shared.pace.is_paused() {
            return Some(Dropped::Paused);
        }
        if shared.admission == Admission::KeepLatest {
            return None;
        }
        let interval = shared.pace.interval();
        let due = self.admitted_at.map_or(now, |last| last + interval);
        if now < due {
            return Some(Dropped::RateCap);
        }
        if self.ready.sender.is_full() {
            return Some(Dropped::Busy);
        }
        // Counting from when the frame was due, not from when it came, keeps a jittery 30 fps camera at a
        // cap of 15 from falling to 10. The limit keeps a gap from being made up with a burst.
        self.admitted_at = Some(due.max(now.saturating_sub(interval.mul_f32(0.75))));
        None
    }
}
