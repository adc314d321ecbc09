//! How much two signatures differ.

use super::counts::{self, Counts, Levels};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Difference {
    /// The samples that differ by more than each of the [`Levels`].
    pub changed: u32,
    pub plain: u32,
    pub strong: u32,
    /// The sum of the squares of what exceeds rounding.
    pub energy: u32,
    pub peak: u8,
    /// The level that an encoder's errors are unlikely to pass. The largest grows with the logarithm of their number,
    /// which shows in the slightest differences: a clean change has few of those.
    pub beyond_errors: u8,
    /// Whether there are so many of those that an encoder has refreshed the picture.
    pub is_refresh: bool,
    /// The first sample and the one after the last between which all that changed lie.
    pub bounds: (usize, usize),
}

impl Difference {
    pub fn between(now: &[u8], before: &[u8], levels: Levels) -> Self {
        let (mut sum, mut slight) = (Self::default(), 0);
        for (chunk, (now, before)) in now.chunks(counts::MOST).zip(before.chunks(counts::MOST)).enumerate() {
            if now == before {
                continue;
            }
            let Counts { counts: [faint, changed, plain, strong], energy, peak } =
                Counts::of(now, before, levels);
            if changed > 0 {
                let start = chunk * counts::MOST;
                sum.bounds = (if sum.changed == 0 { start } else { sum.bounds.0 }, start + now.len());
            }
            slight += faint - changed;
            sum.changed += changed;
            sum.plain += plain;
            sum.strong += strong;
            sum.energy += energy;
            sum.peak = sum.peak.max(peak);
        }
        let beyond_errors = (f32::from(levels.noise) * (1.5 + 1.3 * (slight as f32).ln_1p())) as u8;
        Self { beyond_errors, is_refresh: slight as usize > now.len() / 100 && !sum.is_bold(), ..sum }
    }

    /// Whether large differences are too common to be an encoder's errors, which thin out quickly with size.
    pub fn is_bold(&self) -> bool {
        self.strong > 0 && 5 * self.strong >= self.plain
    }
}

/// The largest difference in one sample.
pub(super) fn peak(now: &[u8], before: &[u8]) -> u8 {
    now.iter().zip(before).fold(0, |most, (now, before)| now.abs_diff(*before).max(most))
}
