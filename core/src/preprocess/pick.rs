//! Resampling in which every output is one source pixel, so that there is nothing to weigh.

use super::kernels;
use super::taps::Taps;

/// Far enough for memory to deliver even a short row in time.
const ROWS_AHEAD: usize = 2;
const CACHE_LINE: usize = 64;
const GROUP: usize = 16;

/// Channels that lie alike in their buffers, and the pixels to take from them.
pub(super) struct Picks<'a> {
    /// Each column's distance in bytes from the start of a row.
    pub columns: &'a [u32],
    pub rows: &'a Taps,
    pub row_stride: usize,
}

impl Picks<'_> {
    /// Copies from each channel, which starts at its first sample, into a tight plane.
    pub fn copy<const N: usize>(&self, channels: [&[u8]; N], mut outs: [&mut [u8]; N]) {
        let (width, last) = (self.columns.len(), self.rows.len() - 1);
        let reach = self.columns.iter().max().map_or(0, |&column| column as usize + 1);
        let start = |y: usize| self.rows.get(y.min(last)).first * self.row_stride;
        let interleaved =
            channels.iter().all(|c| c.as_ptr().addr().abs_diff(channels[0].as_ptr().addr()) < 4);
        // Fetching a little before each group of columns keeps memory and the processor both busy.
        let lines = reach.div_ceil(CACHE_LINE * width.div_ceil(GROUP));
        for y in 0..=last {
            let mut coming = channels.map(|channel| channel[start(y + ROWS_AHEAD)..].as_ptr());
            // Rows of one length share one bounds check.
            let from = channels.map(|channel| &channel[start(y)..][..reach]);
            for (group, columns) in self.columns.chunks(GROUP).enumerate() {
                for at in &mut coming[..if interleaved { 1 } else { N }] {
                    (0..lines).for_each(|line| kernels::prefetch(at.wrapping_add(line * CACHE_LINE)));
                    *at = at.wrapping_add(lines * CACHE_LINE);
                }
                let mut to =
                    outs.each_mut().map(|out| &mut out[y * width + group * GROUP..][..columns.len()]);
                for (x, &column) in columns.iter().enumerate() {
                    for (to, from) in to.iter_mut().zip(from) {
                        to[x] = from[column as usize];
                    }
                }
            }
        }
    }
}
