//! Whether the picture rests. A miniature shows any broad change, however gentle, and each frame's difference tells
//! typing, which moves the picture, from a clock, which does not.

use std::ops::Range;
use std::time::Duration;

use super::activity::{Activity, Pulse};
use super::{FrameDiff, Ignored, Miniature};

/// Levels by which a cell of a still picture may waver, as it does when an encoder refreshes it.
const STILL_LEVELS: u8 = 3;

/// Differences can run ahead of the miniatures, so what they show is kept by its time until those have caught up.
#[derive(Clone, Default)]
pub(crate) struct Stillness {
    activity: Activity,
    busy: Option<Range<Duration>>,
    ticked: Option<Duration>,
    spun: Option<Duration>,
    /// The picture when it last moved.
    resting: Option<Miniature>,
    /// Whether differences are taken of every frame, and not only of those that have a miniature.
    pub sees_every_frame: bool,
}

impl Stillness {
    /// Of a frame without a difference, anything may have changed.
    pub fn push(&mut self, time: Duration, diff: Option<&FrameDiff>) -> Pulse {
        let pulse = diff.map_or(Pulse::Busy(time..time), |diff| self.activity.push(time, diff));
        match &pulse {
            Pulse::Quiet => {}
            Pulse::Ticks => self.ticked = Some(time),
            Pulse::Spins => self.spun = Some(time),
            Pulse::Busy(busy) => {
                self.busy =
                    Some(self.busy.take().map_or(busy.start, |held| held.start.min(busy.start))..busy.end);
            }
        }
        pulse
    }

    /// What went before has no bearing on the next difference.
    pub fn break_off(&mut self) {
        self.activity = Activity::default();
    }

    /// The time up to `now` through which something was happening, and that has not been taken yet.
    pub fn take_busy(&mut self, now: Duration) -> Option<Range<Duration>> {
        let Range { start, end } = self.busy.take_if(|busy| busy.start <= now)?;
        self.busy = (end > now).then_some(now..end);
        Some(start..end.min(now))
    }

    /// Whether `picture` still rests, after one that has shown `since` then. Without such a one, a rest starts here.
    pub fn rests(&mut self, picture: &Miniature, since: Option<Duration>, ignored: &Ignored) -> bool {
        let is_same =
            |resting: &Miniature| resting.largest_difference_outside(picture, ignored) <= STILL_LEVELS;
        if since.is_some() && self.resting.as_ref().is_some_and(is_same) {
            return true;
        }
        self.resting = Some(picture.clone());
        // A miniature's cells are coarse, while a frame's difference knows just what to ignore.
        let excused = (self.sees_every_frame && ignored.is_any()) || self.ticked > since;
        since.is_some() && excused && self.spun <= since
    }
}
