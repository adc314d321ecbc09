//! What finer looks add to the sketches on whether the picture is still: typing moves it, and a clock does not.

use std::ops::Range;
use std::time::Duration;

use crate::motion::Pulse;

/// Pulses can run ahead of the scores, so each is kept by its time until a score has caught up.
#[derive(Clone, Default)]
pub(super) struct Stillness {
    busy: Option<Range<Duration>>,
    ticked: Option<Duration>,
    spun: Option<Duration>,
}

impl Stillness {
    pub fn hear(&mut self, pulse: Pulse) {
        match pulse {
            Pulse::Quiet => {}
            Pulse::Ticks(time) => self.ticked = Some(time),
            Pulse::Spins(time) => self.spun = Some(time),
            Pulse::Busy(busy) => {
                self.busy =
                    Some(self.busy.take().map_or(busy.start, |held| held.start.min(busy.start))..busy.end);
            }
        }
    }

    /// The time up to `now` through which something was happening, and that has not been taken yet.
    pub fn take_busy(&mut self, now: Duration) -> Option<Range<Duration>> {
        let Range { start, end } = self.busy.take_if(|busy| busy.start <= now)?;
        self.busy = (end > now).then_some(now..end);
        Some(start..end.min(now))
    }

    /// Whether a caret or a clock accounts for a change after `since`.
    pub fn only_ticked(&self, since: Duration) -> bool {
        self.ticked > Some(since) && !self.spun(since)
    }

    pub fn spun(&self, since: Duration) -> bool {
        self.spun > Some(since)
    }
}
