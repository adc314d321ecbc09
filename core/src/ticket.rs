//! What is known of a frame apart from its pixels.

use std::time::Duration;

use crate::clock::Stamp;
use crate::motion::Glance;
use crate::{Score, Timing};

/// What the timeline hears of every frame, scored or not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sighting {
    pub sequence: u64,
    pub stamp: Stamp,
    /// Of the cropped, upright picture.
    pub size: (u32, u32),
    /// `None` unless motion is judged and the pixels were at hand.
    pub glance: Option<Glance>,
}

/// Which frame a slot holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ticket {
    pub sequence: u64,
    /// `None` for a still.
    pub stamp: Option<Stamp>,
    /// How long sampling took.
    pub sampling: Duration,
}

impl Ticket {
    pub fn timestamp(&self) -> Duration {
        self.stamp.map_or(Duration::ZERO, |stamp| stamp.reported)
    }

    /// A model's score as this frame's.
    pub fn sign(&self, score: Score) -> Score {
        let timing = Timing { submit: self.sampling, ..score.timing };
        Score { sequence: self.sequence, timestamp: self.timestamp(), timing, ..score }
    }
}
