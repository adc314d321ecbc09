//! Which frames are scored under a rate cap: live by real time, and from a file by its timestamps.

use std::time::Duration;

/// Containers round times to the millisecond, and a frame that is meant to be on a tick belongs to it.
const ROUNDING: f64 = 0.000_6;

/// A live cap's schedule.
#[derive(Default)]
pub(crate) struct Turns {
    /// The place on it of the frame that last had its turn.
    last: Option<Duration>,
}

impl Turns {
    /// When the next turn comes, if that is after `now`.
    pub fn due(&self, now: Duration, interval: Duration) -> Option<Duration> {
        self.last.map(|last| last + interval).filter(|&due| due > now)
    }

    /// Counting from when the frame was due, not from when it came, keeps a jittery 30 fps camera at a cap of 15
    /// from falling to 10. A gap is not made up with a burst.
    pub fn take(&mut self, now: Duration, interval: Duration) {
        let due = self.last.map_or(now, |last| last + interval);
        self.last = Some(due.max(now.saturating_sub(interval.mul_f32(0.75))));
    }

    /// For a frame that could wait for its turn, so that there is no jitter to allow for.
    pub fn take_now(&mut self, now: Duration) {
        self.last = Some(now);
    }
}

/// Of a file, the first frame of each tick is scored, and any that stays for a tick's length: a screen's last
/// frame before a rest speaks for that rest, and not one from the motion before.
#[derive(Default)]
pub(crate) struct FileRate {
    /// Ticks a second. Without them, every frame is scored.
    pub fps: Option<f64>,
    /// The first frame's time, and the last frame's tick from there.
    last: Option<(Duration, f64)>,
}

impl FileRate {
    pub fn starts_a_tick(&mut self, time: Duration) -> bool {
        let origin = self.last.map_or(time, |(origin, _)| origin);
        let Some(tick) = self.ticks_in(time.saturating_sub(origin)) else { return true };
        self.last.replace((origin, tick)).is_none_or(|(_, last)| last != tick)
    }

    pub fn lasts_a_tick(&self, shown: Duration) -> bool {
        self.ticks_in(shown) != Some(0.0)
    }

    /// The next frame is a file's first.
    pub fn restart(&mut self) {
        self.last = None;
    }

    fn ticks_in(&self, time: Duration) -> Option<f64> {
        self.fps.map(|fps| ((time.as_secs_f64() + ROUNDING) * fps).floor())
    }
}
