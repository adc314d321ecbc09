//! Horizontal filter taps, laid out so that one dot product serves any pixel stride.

use super::{LOBED_UNIT, UNIT};
use crate::Result;
use crate::system::memory::Ledger;

/// For each output pixel, a window over a line of interleaved samples. All windows have one length, and
/// samples of other channels or beyond the filter have weight zero.
pub(in crate::sample) struct Windows {
    starts: Vec<u32>,
    weights: Vec<i16>,
    len: usize,
    reach: usize,
    whole_pixels: bool,
}

impl Windows {
    /// The widest pixel that windows are made for.
    pub const MAX_STEP: usize = 4;

    /// Room for `outputs` windows whose longest tap list, times their number, is at most `taps`.
    pub fn new(outputs: usize, taps: usize, ledger: &mut Ledger) -> Result<Self> {
        let weights = ledger.list(taps * Self::MAX_STEP + outputs * 16)?;
        Ok(Self { starts: ledger.list(outputs)?, weights, len: 4, reach: 0, whole_pixels: false })
    }

    /// For one channel. Takes each output's first pixel and weights, for pixels `step` samples apart.
    pub fn rebuild<'a>(&mut self, taps: impl Iterator<Item = (usize, &'a [i16])> + Clone, step: usize) {
        let longest = taps.clone().map(|(_, weights)| (weights.len() - 1) * step + 1).max().unwrap_or(1);
        let len = if longest <= 4 { 4 } else { longest.next_multiple_of(16) };
        self.fill(taps, step, len, |window, tap, weight| window[tap * step] = weight);
        self.whole_pixels = false;
    }

    /// For all four channels of four-sample pixels at once. Each eight weights are one pair of taps, four times.
    pub fn rebuild_for_pixels<'a>(&mut self, taps: impl Iterator<Item = (usize, &'a [i16])> + Clone) {
        let longest = taps.clone().map(|(_, weights)| weights.len() * 4).max().unwrap_or(1);
        let len = if longest <= 8 { 8 } else { longest.next_multiple_of(16) };
        self.fill(taps, 4, len, |window, tap, weight| {
            (0..4).for_each(|channel| window[tap / 2 * 8 + 2 * channel + tap % 2] = weight);
        });
        self.whole_pixels = true;
    }

    fn fill<'a>(
        &mut self,
        taps: impl Iterator<Item = (usize, &'a [i16])>,
        step: usize,
        len: usize,
        put: impl Fn(&mut [i16], usize, i16),
    ) {
        self.starts.clear();
        self.weights.clear();
        (self.len, self.reach) = (len, 0);
        for (first, weights) in taps {
            let at = self.weights.len();
            self.weights.resize(at + len, 0);
            // Makes up for the half that a lobed filter lacks in each pass.
            let gain = if weights.iter().sum::<i16>() == LOBED_UNIT { (UNIT / LOBED_UNIT).pow(2) } else { 1 };
            for (tap, &weight) in weights.iter().enumerate() {
                put(&mut self.weights[at..], tap, weight * gain);
            }
            self.reach = self.reach.max(first * step + len);
            self.starts.push((first * step) as u32);
        }
    }

    pub fn is_for_pixels(&self) -> bool {
        self.whole_pixels
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// [`len`](Self::len) weights for each start.
    pub(super) fn weights(&self) -> &[i16] {
        &self.weights
    }

    /// Samples in a window: 4 for one channel, 8 for whole pixels, or else a multiple of 16.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Where the furthest window ends.
    pub fn reach(&self) -> usize {
        self.reach
    }
}
