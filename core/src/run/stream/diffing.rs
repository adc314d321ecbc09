//! Takes every frame's difference on the capture thread, for a stream that judges motion.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::shared::Shared;
use crate::error::guard;
use crate::motion::{Differ, FrameDiff};
use crate::system::sync::{AtomicBool, Mutex, MutexGuard, lock, try_lock};
use crate::{Frame, Result};

/// A differ, with how long the stream had been paused in all when it last looked.
type State = Option<(Differ, Duration)>;

pub(super) struct SharedDiffer {
    state: Mutex<State>,
    /// Once a source offers its frames, those that it submits have been seen already.
    pub offered: AtomicBool,
}

/// Hold it until the frame has been admitted or refused, so that differences reach the timeline in the order they were taken.
pub(super) struct Look<'a> {
    pub diff: Option<FrameDiff>,
    _turn: Option<MutexGuard<'a, State>>,
}

impl SharedDiffer {
    pub fn new(differ: Option<Differ>) -> Self {
        Self { state: Mutex::new(differ.map(|differ| (differ, Duration::ZERO))), offered: false.into() }
    }

    /// Never waits: a frame that comes while another is being looked at goes unseen.
    pub fn look(&self, frame: &Frame, submitted: bool, shared: &Shared) -> Result<Look<'_>> {
        let wanted = !(shared.pace.is_paused() || (submitted && self.offered.load(SeqCst)));
        let mut turn = try_lock(&self.state).filter(|_| wanted);
        let diff = turn.as_deref_mut().and_then(Option::as_mut).map(|(differ, paused)| {
            let time = frame.timestamp.unwrap_or_else(|| shared.timer.now());
            let mut diff = guard(|| Ok(differ.diff(frame, time)))?;
            let in_all = shared.pace.time_paused();
            diff.follows_a_pause = std::mem::replace(paused, in_all) != in_all;
            Ok(diff)
        });
        Ok(Look { diff: diff.transpose()?, _turn: turn })
    }

    pub fn close(&self) {
        *lock(&self.state) = None;
    }
}
