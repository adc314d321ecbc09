//! Resampling in which every output is one source pixel or the mean of two by two, so that nothing is weighed.

use std::array::from_fn;

use super::kernels::{self, Band};
use super::taps::Taps;

/// The pixels to take from a plane. Each method's channels start at their first sample, and fill tight planes.
pub(super) struct Gather<'a> {
    /// Each column's distance in bytes from the start of a row.
    pub columns: &'a [u32],
    pub rows: &'a Taps,
    pub row_stride: usize,
}

impl Gather<'_> {
    /// For channels that lie alike in their buffers.
    pub fn singles<const N: usize>(&self, channels: [&[u8]; N], outs: [&mut [u8]; N]) {
        self.each_band(outs, |band, out| kernels::pick(channels, band, out));
    }

    /// For one channel, whose samples are `step` bytes apart, and under four.
    pub fn pairs(&self, data: &[u8], step: usize, out: &mut [u8]) {
        self.each_band([out], |band, [out]| {
            kernels::pairs([data, &data[self.row_stride..]], step, band, out)
        });
    }

    /// For the first three channels of four-byte pixels.
    pub fn pixel_pairs(&self, data: &[u8], outs: [&mut [u8]; 3]) {
        self.each_band(outs, |band, out| kernels::pixel_pairs([data, &data[self.row_stride..]], band, out));
    }

    fn each_band<const N: usize>(&self, mut outs: [&mut [u8]; N], fill: impl Fn(Band, [&mut [u8]; N])) {
        let (width, height, band) = (self.columns.len(), self.rows.len(), Band::new(self.columns));
        let starts =
            |top: usize| from_fn(|y| self.rows.get((top + y).min(height - 1)).first * self.row_stride);
        let mut next = starts(0);
        for top in (0..height).step_by(Band::ROWS) {
            let rows = std::mem::replace(&mut next, starts(top + Band::ROWS));
            let count = Band::ROWS.min(height - top);
            fill(
                band.at(&rows[..count], next),
                outs.each_mut().map(|out| &mut out[top * width..][..count * width]),
            );
        }
    }
}
