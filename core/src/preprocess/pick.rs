//! Resampling in which every output is one source pixel, so that there is nothing to weigh.

use super::kernels;
use super::taps::Taps;

/// Far enough for memory to deliver even a short row in time.
const ROWS_AHEAD: usize = 2;
const CACHE_LINE: usize = 64;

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
        // A short row is fetched at once. A long one would stall that way, so it is fetched pixel by pixel.
        let is_long = interleaved && reach > width * CACHE_LINE / 4;
        for y in 0..=last {
            let coming = channels.map(|channel| channel[start(y + ROWS_AHEAD)..].as_ptr());
            let from = channels.map(|channel| &channel[start(y)..][..reach]);
            let to = outs.each_mut().map(|out| &mut out[y * width..][..width]);
            if is_long {
                row(self.columns, from, to, |column| kernels::prefetch(coming[0].wrapping_add(column)));
                continue;
            }
            for coming in &coming[..if interleaved { 1 } else { N }] {
                (0..reach).step_by(CACHE_LINE).for_each(|at| kernels::prefetch(coming.wrapping_add(at)));
            }
            row(self.columns, from, to, |_| {});
        }
    }
}

/// Eight samples go out in one store: single bytes that alternate between planes are much slower.
#[inline(always)]
fn row<const N: usize>(columns: &[u32], from: [&[u8]; N], mut to: [&mut [u8]; N], fetch: impl Fn(usize)) {
    let (eights, rest) = columns.as_chunks::<8>();
    for (at, eight) in eights.iter().enumerate() {
        eight.iter().for_each(|&column| fetch(column as usize));
        for (to, from) in to.iter_mut().zip(from) {
            let word = eight.iter().rfold(0, |word, &column| word << 8 | u64::from(from[column as usize]));
            to[8 * at..][..8].copy_from_slice(&word.to_le_bytes());
        }
    }
    for (to, from) in to.iter_mut().zip(from) {
        to[8 * eights.len()..].iter_mut().zip(rest).for_each(|(to, &column)| *to = from[column as usize]);
    }
}
