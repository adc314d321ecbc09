//! Resampling in which every output is one source pixel or the mean of two by two, so that nothing is weighed.

use super::kernels::{self, Columns};
use super::taps::Taps;

/// Far enough for memory to deliver even a short row in time.
const ROWS_AHEAD: usize = 2;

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
        self.each_row(outs, |at, columns, out| kernels::pick(channels.map(|data| &data[at..]), columns, out));
    }

    /// For one channel, whose samples are `step` bytes apart, and under four.
    pub fn pairs(&self, data: &[u8], step: usize, out: &mut [u8]) {
        self.each_row([out], |at, columns, [out]| {
            kernels::pairs(self.two_rows(data, at), step, columns, out)
        });
    }

    /// For the first three channels of four-byte pixels.
    pub fn pixel_pairs(&self, data: &[u8], outs: [&mut [u8]; 3]) {
        self.each_row(outs, |at, columns, out| kernels::pixel_pairs(self.two_rows(data, at), columns, out));
    }

    fn two_rows<'a>(&self, data: &'a [u8], at: usize) -> [&'a [u8]; 2] {
        [&data[at..], &data[at + self.row_stride..]]
    }

    fn each_row<const N: usize>(
        &self,
        mut outs: [&mut [u8]; N],
        fill: impl Fn(usize, Columns, [&mut [u8]; N]),
    ) {
        let (width, last, mut columns) =
            (self.columns.len(), self.rows.len() - 1, Columns::new(self.columns));
        let start = |y: usize| self.rows.get(y.min(last)).first * self.row_stride;
        for y in 0..=last {
            columns.ahead = start(y + ROWS_AHEAD).wrapping_sub(start(y)) as isize;
            fill(start(y), columns, outs.each_mut().map(|out| &mut out[y * width..][..width]));
        }
    }
}
