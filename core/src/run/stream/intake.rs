//! The capture thread's work on an admitted frame: sample it into a free slot and hand that over.

use std::sync::atomic::Ordering::SeqCst;

use super::admission::Admitted;
use super::shared::{Shared, Waiting};
use crate::error::guard;
use crate::sample::Sampler;
use crate::{Dropped, Error, Frame, Result};

pub(super) fn take_in(
    frame: &Frame,
    admitted: Admitted,
    sampler: &mut Sampler,
    shared: &Shared,
) -> Result<()> {
    let submitted = shared.timer.now();
    let failed = |cause: &Error| shared.counters.finished(&Err(cause.clone()));
    // Of three slots, at most one waits and one is being scored.
    let mut slot =
        shared.free.take().ok_or_else(|| Error::Internal("no slot is free".into())).inspect_err(failed)?;
    let sampled = guard(|| {
        sampler.sample(frame, &mut slot);
        Ok(())
    });
    if let Err(cause) = sampled.inspect_err(failed) {
        shared.give_back(slot);
        return Err(cause);
    }
    let (Admitted { frame, due }, sampling) = (admitted, shared.timer.now().saturating_sub(submitted));
    shared.counters.submit.record(sampling);
    shared.ready_is_due.store(due, SeqCst);
    shared.ready.put(Waiting { slot, frame, sampling, submitted }, |older| {
        shared.give_back(older.slot);
        shared.counters.dropped(Dropped::Replaced);
    });
    shared.wake();
    Ok(())
}
