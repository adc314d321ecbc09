//! Different pictures a second, counting only the gaps that are part of a motion.

use std::time::Duration;

use super::Events;
use super::pictures::{FLUID, Picture, REPEAT_ENERGY, SLOWEST, SMALL};
use crate::{MotionEvent, MotionKind};

/// Something small that changes more slowly than this is being typed or tapped.
const SMALL_GAP: Duration = Duration::from_millis(110);
/// The gaps in a row that make a motion.
const PROOF: usize = 3;
/// The least energy at which a picture halfway through the gap would have been noticed.
const CLEAR: f32 = 0.03;
/// How long an encoder may go on touching up a picture.
const TOUCHING_UP: Duration = Duration::from_millis(500);
const WINDOW: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Default)]
struct Count {
    pictures: u64,
    time: Duration,
}

impl Count {
    fn add(&mut self, gap: Duration) {
        *self = Self { pictures: self.pictures + 1, time: self.time.saturating_add(gap) };
    }

    fn fps(self) -> Option<f64> {
        (!self.time.is_zero()).then(|| self.pictures as f64 / self.time.as_secs_f64())
    }
}

#[derive(Clone, Default)]
pub(super) struct Rate {
    total: Count,
    /// The last picture's energy, and the time and the most energy of the touches to it since.
    last: f32,
    touches: (Duration, f32),
    /// The recent mean gap, while the picture moves.
    cadence: Option<Duration>,
    /// Gaps that wait for enough of their like.
    unproven: [Duration; PROOF],
    waiting: usize,
    window: Count,
    /// From the start of the first gap not yet reported to the end of the last, until rest has been reported.
    span: Option<(Duration, Duration)>,
}

impl Rate {
    pub fn fps(&self) -> Option<f64> {
        self.total.fps()
    }

    pub fn push(&mut self, picture: &Picture, events: &mut Events) {
        let (gap, murmur) = (self.touches.0.saturating_add(picture.gap), self.touches.1.max(picture.murmur));
        if !picture.bold && picture.energy < REPEAT_ENERGY * self.last && gap <= TOUCHING_UP {
            self.touches = (gap, murmur.max(picture.energy));
            return;
        }
        (self.last, self.touches) = (picture.energy, Default::default());
        // Near the noise, which frames pass for new is chance.
        if picture.energy < CLEAR || murmur > 0.2 * picture.energy {
            self.waiting = 0;
            return;
        }
        let longest = match picture {
            Picture { area: ..SMALL, .. } => SMALL_GAP,
            _ if (picture.bold || picture.lively) && !picture.is_cut() => SLOWEST,
            _ => FLUID,
        };
        self.count(picture.time, gap, longest, events);
    }

    /// A frame that is known to have come, but was not seen.
    pub fn push_unseen(&mut self, time: Duration, gap: Duration, events: &mut Events) {
        self.count(time, gap, FLUID, events);
    }

    fn count(&mut self, time: Duration, gap: Duration, longest: Duration, events: &mut Events) {
        if gap > longest {
            self.waiting = 0;
            self.cadence = self.cadence.filter(|_| gap <= SLOWEST);
        } else if let Some(cadence) = self.cadence.filter(|&cadence| gap <= FLUID.max(5 * cadence)) {
            self.waiting = 0;
            self.cadence = Some((cadence * 7 + gap) / 8);
            self.add(time, gap, events);
        } else {
            let alike = |other: &Duration| gap.max(*other) <= FLUID.max(gap.min(*other) * 5 / 2);
            if !self.unproven[..self.waiting].iter().all(alike) {
                self.waiting = 0;
            }
            self.unproven[self.waiting] = gap;
            self.waiting += 1;
            if self.waiting == PROOF {
                let all: Duration = self.unproven.iter().sum();
                (self.waiting, self.cadence) = (0, Some(all / PROOF as u32));
                let mut end = time.saturating_sub(all);
                for gap in self.unproven {
                    end += gap;
                    self.add(end, gap, events);
                }
            }
        }
    }

    fn add(&mut self, end: Duration, gap: Duration, events: &mut Events) {
        self.total.add(gap);
        let start =
            self.span.filter(|_| self.window.pictures > 0).map_or(end.saturating_sub(gap), |span| span.0);
        self.window.add(gap);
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
        let due = self.span?.1.saturating_add(SLOWEST);
        if now <= due {
            return Some(due.saturating_add(Duration::from_millis(1)));
        }
        self.rest(now, events);
        None
    }

    pub fn end(&mut self, now: Duration, events: &mut Events) {
        self.rest(now, events);
        (self.cadence, self.waiting) = (None, 0);
    }

    fn rest(&mut self, now: Duration, events: &mut Events) {
        self.report(events);
        if let Some((_, end)) = self.span.take() {
            events.push(MotionEvent::new(MotionKind::Rate, end, now.max(end)));
        }
    }
}
