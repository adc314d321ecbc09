//! A container's timestamps as times from its first frame. Unlike a live source, a file can be read a frame ahead,
//! which tells a stray timestamp from a new start before the frame is scored.

use std::time::Duration;

/// A step forward beyond this may be a stray, and a step back beyond it is no mere disorder.
const LEAP: i64 = 500_000;
/// A first frame that is alone for an hour had a zero where the others have the device's uptime.
const UPTIME: i64 = 3_600_000_000;

/// A stretch in which the timestamps keep rising.
#[derive(Clone, Copy)]
struct Run {
    first_pts: i64,
    highest_pts: i64,
    start: Duration,
}

/// Timestamps are in microseconds from the container's start.
#[derive(Default)]
pub struct FileClock {
    run: Option<Run>,
    last: Duration,
}

fn micros(from: i64, to: i64) -> Duration {
    Duration::from_micros(to.saturating_sub(from).max(0) as u64)
}

impl FileClock {
    /// The frame's time, which never runs backwards. It is `next` if the timestamp is of no use. `following` waits
    /// for the next frame's timestamp.
    pub fn place(
        &mut self,
        pts: Option<i64>,
        next: Duration,
        following: impl FnOnce() -> Option<i64>,
    ) -> Duration {
        let last = self.last;
        let time = match (pts, &mut self.run) {
            (None, _) => next,
            (Some(pts), None) => self.restart(pts, next),
            (Some(pts), Some(run)) => {
                let step = pts.saturating_sub(run.highest_pts);
                let following = if (0..=LEAP).contains(&step) { None } else { following() };
                let resumed = following
                    .filter(|&then| then > run.highest_pts && (step < 0 || then < pts.saturating_sub(LEAP)));
                let after_placeholder = last.is_zero()
                    && step > UPTIME
                    && following.is_some_and(|then| then.saturating_sub(pts) < step / 30);
                if let Some(then) = resumed {
                    next.min((last + run.start + micros(run.first_pts, then)) / 2)
                } else if after_placeholder || step < -LEAP || (step < 0 && pts <= run.first_pts) {
                    self.restart(pts, next)
                } else {
                    run.highest_pts = run.highest_pts.max(pts);
                    run.start + micros(run.first_pts, pts)
                }
            }
        };
        self.last = time.max(last);
        self.last
    }

    /// The first frame's timestamp, unless they have started again since.
    pub fn origin(&self) -> Option<i64> {
        self.run.filter(|run| run.start.is_zero()).map(|run| run.first_pts)
    }

    fn restart(&mut self, pts: i64, start: Duration) -> Duration {
        self.run.insert(Run { first_pts: pts, highest_pts: pts, start }).start
    }
}
