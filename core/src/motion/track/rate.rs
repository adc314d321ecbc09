//! Different pictures a second, counting only the gaps that are part of a motion.

use std::time::Duration;

use super::Events;
use super::run::SLOWEST_BOLD;
use crate::{MotionEvent, MotionKind};

const WINDOW: Duration = Duration::from_secs(1);
/// An encoder may spend this long on improving a first picture that never moves.
const MENDING: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, Default)]
struct Count {
    pictures: u64,
    time: Duration,
}

impl Count {
    fn add(&mut self, pictures: u32, time: Duration) {
        *self = Self { pictures: self.pictures + u64::from(pictures), time: self.time.saturating_add(time) };
    }

    fn fps(self) -> Option<f64> {
        (self.pictures > 0 && !self.time.is_zero()).then(|| self.pictures as f64 / self.time.as_secs_f64())
    }
}

#[derive(Clone, Default)]
pub(super) struct Rate {
    /// Whether anything has plainly moved.
    pub has_moved: bool,
    total: Count,
    window: Count,
    /// From the start of the first gap not yet reported to the end of the last, until rest has been reported.
    span: Option<(Duration, Duration)>,
}

impl Rate {
    pub fn fps(&self) -> Option<f64> {
        self.total.fps().filter(|_| self.has_moved || self.total.time > MENDING)
    }

    /// Counts so many `pictures` in the `time` up to `end`.
    pub fn add(&mut self, end: Duration, time: Duration, pictures: u32, events: &mut Events) {
        let start =
            self.span.filter(|_| !self.window.time.is_zero()).map_or(end.saturating_sub(time), |span| span.0);
        [&mut self.total, &mut self.window].into_iter().for_each(|count| count.add(pictures, time));
        self.span = Some((start, end));
        if end.saturating_sub(start) >= WINDOW {
            self.report(events);
        }
    }

    fn report(&mut self, events: &mut Events) {
        if let (Some((start, end)), fps @ Some(_)) = (self.span, std::mem::take(&mut self.window).fps()) {
            events.push(MotionEvent { fps, ..MotionEvent::new(MotionKind::Rate, start, end) });
        }
    }

    /// Returns when the picture will count as at rest.
    pub fn advance(&mut self, now: Duration, events: &mut Events) -> Option<Duration> {
        let due = self.span?.1.saturating_add(SLOWEST_BOLD);
        if now <= due {
            return Some(due.saturating_add(Duration::from_millis(1)));
        }
        self.rest(now, events);
        None
    }

    pub fn rest(&mut self, now: Duration, events: &mut Events) {
        self.report(events);
        if let Some((_, end)) = self.span.take() {
            events.push(MotionEvent::new(MotionKind::Rate, end, now.max(end)));
        }
    }
}
