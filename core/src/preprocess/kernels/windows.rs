//! Horizontal filter taps, laid out so that one dot product serves any pixel stride.

use crate::Result;
use crate::memory::Ledger;

/// For each output pixel, a window over a line of interleaved samples. All windows have one length, and
/// samples of other channels or beyond the filter have weight zero.
pub(in crate::preprocess) struct Windows {
    starts: Vec<u32>,
    weights: Vec<i16>,
    len: usize,
    reach: usize,
}

impl Windows {
    /// The widest pixel that windows are made for.
    pub const MAX_STEP: usize = 4;

    /// Room for `outputs` windows whose longest tap list, times their number, is at most `taps`.
    pub fn new(outputs: usize, taps: usize, ledger: &mut Ledger) -> Result<Self> {
        let weights = ledger.list(taps * Self::MAX_STEP + outputs * 16)?;
        Ok(Self { starts: ledger.list(outputs)?, weights, len: 8, reach: 0 })
    }

    /// Takes each output's first pixel and weights, for pixels that are `step` samples apart.
    pub fn rebuild<'a>(&mut self, taps: impl Iterator<Item = (usize, &'a [u16])> + Clone, step: usize) {
        let longest = taps.clone().map(|(_, weights)| (weights.len() - 1) * step + 1).max().unwrap_or(1);
        self.starts.clear();
        self.weights.clear();
        self.len = if longest <= 8 { 8 } else { longest.next_multiple_of(16) };
        self.reach = 0;
        for (first, weights) in taps {
            let at = self.weights.len();
            self.weights.resize(at + self.len, 0);
            for (to, &weight) in self.weights[at..].iter_mut().step_by(step).zip(weights) {
                *to = weight as i16;
            }
            self.reach = self.reach.max(first * step + self.len);
            self.starts.push((first * step) as u32);
        }
    }

    pub(super) fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// [`len`](Self::len) weights for each start.
    pub(super) fn weights(&self) -> &[i16] {
        &self.weights
    }

    /// Samples in a window: 8, or a multiple of 16.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Where the furthest window ends.
    pub(super) fn reach(&self) -> usize {
        self.reach
    }
}
