//! Pictures that follow one another without a stop.

use std::time::Duration;

use super::pictures::{Picture, median};

/// By how much a stop exceeds the mean gap, at the least.
const BEYOND_THE_MEAN: Duration = Duration::from_millis(150);
/// An app's transitions are over sooner than this, and a camera's motion is not.
const SUSTAINED: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub len: u32,
    /// The first three, and the last three with the newest first.
    pub first: [Picture; 3],
    pub last: [Picture; 3],
    /// Of the last ten or so.
    pub mean_gap: Duration,
    pub mean_energy: f32,
}

impl Run {
    pub fn push(&mut self, picture: Picture) {
        if let Some(first) = self.first.get_mut(self.len as usize) {
            *first = picture;
        }
        if self.len > 0 {
            let weight = self.len.min(10);
            self.mean_gap = (self.mean_gap * (weight - 1) + picture.gap) / weight;
        }
        self.mean_energy += (picture.energy - self.mean_energy) / (self.len.min(7) + 1) as f32;
        self.last = [picture, self.last[0], self.last[1]];
        self.len = self.len.saturating_add(1);
    }

    pub fn is_motion(&self) -> bool {
        self.len >= 3
    }

    pub fn is_sustained(&self) -> bool {
        self.last[0].time.saturating_sub(self.first[0].time) >= SUSTAINED
    }

    /// Whether it was slowing to a halt.
    pub fn eases(&self) -> bool {
        self.last.iter().all(|step| step.energy < 0.12 * self.mean_energy)
    }

    /// The middle measure of the last three steps.
    pub fn last_step(&self, measure: impl Fn(&Picture) -> f32) -> f32 {
        median(self.last.each_ref().map(measure))
    }

    /// The gap that is a stop, as WebRTC defines a freeze. Timestamps may be a millisecond out.
    pub fn longest_gap(&self) -> Duration {
        (3 * self.mean_gap).max(self.mean_gap + BEYOND_THE_MEAN) - Duration::from_millis(2)
    }
}
