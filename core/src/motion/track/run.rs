//! Pictures that follow one another without a stop.

use std::time::Duration;

use super::pictures::Picture;

/// The longest gap within a motion. Key frames come more seldom, and are not bold.
const SLOWEST: Duration = Duration::from_millis(700);
pub(super) const SLOWEST_BOLD: Duration = Duration::from_millis(1250);
/// Gaps up to this long are all alike.
const FLUID: Duration = Duration::from_millis(210);
/// A change that the next dwarfs by this much energy was an encoder's, and not the start of a motion.
const DWARFS: f32 = 5.0;
/// An encoder's touches die away, each with less than this share of the energy of the last.
const DIES: f32 = 0.75;

/// The mean of the last ten or so gaps.
#[derive(Clone, Copy, Default)]
pub(super) struct Cadence {
    pub gaps: u32,
    pub mean: Duration,
}

impl Cadence {
    pub fn push(&mut self, gap: Duration) {
        self.gaps = self.gaps.saturating_add(1);
        let weight = self.gaps.min(10);
        self.mean = (self.mean.saturating_mul(weight - 1).saturating_add(gap)) / weight;
    }

    /// The gap that is a stop, as WebRTC defines a freeze. Timestamps may be a millisecond out.
    pub fn longest(&self) -> Duration {
        self.mean.saturating_mul(3).max(self.mean.saturating_add(Duration::from_millis(150)))
            - Duration::from_millis(2)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// The first three, and the last three with the newest first.
    pub first: [Picture; 3],
    pub last: [Picture; 3],
    pub cadence: Cadence,
    /// Of the last eight or so.
    pub mean_energy: f32,
    /// Of those after the first.
    pub count: u32,
}

impl Run {
    pub fn starting(picture: Picture) -> Self {
        Self {
            first: [picture; 3],
            last: [picture; 3],
            cadence: Cadence::default(),
            mean_energy: picture.energy,
            count: 0,
        }
    }

    pub fn push(&mut self, picture: Picture) {
        self.cadence.push(picture.gap / picture.count.max(1));
        self.count = self.count.saturating_add(picture.count);
        self.first.iter_mut().skip(self.cadence.gaps as usize).for_each(|first| *first = picture);
        self.mean_energy += (picture.energy - self.mean_energy) / (self.cadence.gaps.min(7) + 1) as f32;
        self.last = [picture, self.last[0], self.last[1]];
    }

    /// Adds a picture to one that is not yet [a motion](Self::is_motion), less what turns out to be no part of it.
    pub fn joined(mut self, picture: Picture, filmed: bool) -> Self {
        let last = self.last[0];
        let longest = if last.bold { SLOWEST_BOLD } else { SLOWEST };
        if picture.gap > longest || picture.energy > DWARFS * self.first[0].energy.max(last.energy) {
            return Self::starting(picture);
        }
        // Taps come at any time, and a slow motion at regular ones.
        if !filmed
            && self.cadence.gaps > 0
            && picture.gap.max(last.gap) > FLUID.max(picture.gap.min(last.gap) * 5 / 2)
        {
            self = Self::starting(last);
        }
        self.push(picture);
        self
    }

    /// As the sequel to a motion of this cadence, which the stop before it slows a little.
    pub fn after(self, mut cadence: Cadence) -> Self {
        cadence.push(self.first[0].gap.min(cadence.longest()));
        Self { cadence, ..self }
    }

    pub fn is_motion(&self) -> bool {
        let gaps = if self.cadence.mean <= FLUID { 2 } else { 3 };
        self.cadence.gaps >= gaps && self.last[0].energy > DIES * self.last[1].energy
    }

    /// Whether it was continuous and still in full flight, unlike a screen's transition that eases to its end.
    pub fn is_cut_off(&self) -> bool {
        self.cadence.gaps >= 3 && self.last_step(|step| step.energy) > 0.3 * self.mean_energy
    }

    pub fn end(&self) -> Duration {
        self.last[0].time
    }

    /// The middle measure of the last three steps.
    pub fn last_step(&self, measure: impl Fn(&Picture) -> f32) -> f32 {
        let [a, b, c] = self.last.each_ref().map(measure);
        a.max(b).min(a.min(b).max(c))
    }
}
