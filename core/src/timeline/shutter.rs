//! A trigger for auto-capture.

use std::time::Duration;

use super::moment::Moment;
use super::sketch::Sketch;
use crate::Score;
use crate::recent::Recent;

/// Fires once, when the picture has stayed sharp and steady for a while, and again only after a reset.
/// To watch one part of the picture, give the frames a [`Region`](crate::Region).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shutter {
    /// How long the picture must stay good. Default: half a second.
    pub hold: Duration,
    /// The least quality that counts. Default: 0.5.
    pub min_quality: f32,
    /// The most blur that counts. Default: 0.4.
    pub max_blur: f32,
    /// How far the picture may drift during the hold, as a mean difference from 0 to 1. Default: 0.02.
    pub max_motion: f32,
}

impl Default for Shutter {
    fn default() -> Self {
        Self { hold: Duration::from_millis(500), min_quality: 0.5, max_blur: 0.4, max_motion: 0.02 }
    }
}

#[derive(Clone)]
struct Steady {
    since: Duration,
    first: Sketch,
    /// The latest frame's sequence number and timestamp.
    frame: (u64, Duration),
}

#[derive(Clone)]
pub(super) struct Trigger {
    shutter: Shutter,
    fired: bool,
    steady: Option<Steady>,
}

impl Trigger {
    pub fn new(shutter: Shutter) -> Self {
        Self { shutter, fired: false, steady: None }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.shutter);
    }

    pub fn interrupt(&mut self) {
        self.steady = None;
    }

    pub fn push(&mut self, score: &Score, sketch: &Sketch, now: Duration) {
        let Shutter { min_quality, max_blur, max_motion, .. } = self.shutter;
        let sharp = !score.flags.blank
            && score.quality.is_none_or(|quality| quality >= min_quality)
            && score.defects.is_none_or(|defects| defects.blur <= max_blur);
        let frame = (score.sequence, score.timestamp);
        self.steady = match self.steady.take() {
            _ if self.fired || !sharp => None,
            Some(steady) if steady.first.distance(sketch) <= max_motion * 255.0 => {
                Some(Steady { frame, ..steady })
            }
            _ => Some(Steady { since: now, first: sketch.clone(), frame }),
        };
    }

    /// Fires if that is due by `now`, and otherwise returns when it will be.
    pub fn advance(&mut self, now: Duration, moments: &mut Recent<Moment>) -> Option<Duration> {
        let Steady { since, frame: (sequence, timestamp), .. } = *self.steady.as_ref()?;
        let due = since.saturating_add(self.shutter.hold);
        if due > now {
            return Some(due);
        }
        (self.fired, self.steady) = (true, None);
        moments.push(Moment::Shutter { sequence, timestamp });
        None
    }
}
