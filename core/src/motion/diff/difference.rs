//! How much two signatures differ.

use super::counts::{self, Counts, Levels};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Difference {
    /// The samples that differ by more than each of the [`Levels`].
    pub changed: u32,
    pub plain: u32,
    pub strong: u32,
    /// The sum of the squares of what exceeds the noise.
    pub energy: u32,
    pub peak: u8,
    /// The first sample and the one after the last between which all that changed lie.
    pub bounds: (usize, usize),
}

impl Difference {
    pub fn between(now: &[u8], before: &[u8], levels: Levels) -> Self {
        let mut sum = Self::default();
        for (chunk, (now, before)) in now.chunks(counts::MOST).zip(before.chunks(counts::MOST)).enumerate() {
            if now == before {
                continue;
            }
            let Counts { counts: [changed, plain, strong], energy, peak } = Counts::of(now, before, levels);
            if changed > 0 {
                let start = chunk * counts::MOST;
                sum.bounds = (if sum.changed == 0 { start } else { sum.bounds.0 }, start + now.len());
            }
            sum.changed += changed;
            sum.plain += plain;
            sum.strong += strong;
            sum.energy += energy;
            sum.peak = sum.peak.max(peak);
        }
        sum
    }

    /// Whether large differences are too common to be an encoder's errors, which thin out quickly with size.
    pub fn is_bold(&self) -> bool {
        self.strong > 0 && 5 * self.strong >= self.plain
    }

    /// The level that the largest of this many errors is unlikely to pass: it grows with their logarithm.
    pub fn beyond_errors(&self, levels: Levels) -> u8 {
        (f32::from(levels.plain) * (0.6 + 0.36 * (self.changed as f32).ln_1p())) as u8
    }
}

/// The largest difference in one sample.
pub(super) fn peak(now: &[u8], before: &[u8]) -> u8 {
    now.iter().zip(before).fold(0, |most, (now, before)| now.abs_diff(*before).max(most))
}

/// From 0 to 1: how far the lit samples agree on growing brighter or darker. A lamp moves them all, while
/// scrolling text, which can also swing the mean of the sampled rows, leaves its ground as it was.
pub(super) fn relit(now: &[u8], before: &[u8]) -> f32 {
    const LIT: u8 = 24;
    let step = (now.len() / 400) | 1;
    let (mut lit, mut lead) = (0, 0);
    for at in (0..now.len()).step_by(step) {
        // Counted by multiplying, since no branch here could be predicted.
        let is_lit = i32::from(now[at].min(before[at]) > LIT);
        lit += is_lit;
        lead += is_lit * now[at].cmp(&before[at]) as i32;
    }
    lead.abs() as f32 / lit.max(40) as f32
}
