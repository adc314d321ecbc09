//! Kernels that weigh nothing: each output is one sample of a row, or the mean of two by two.
//!
//! They read the frame itself, and only near their columns, so they need no line in between.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;

/// The vector code reads this many bytes at each column, and twice as many for a pair of pixels.
const WORD: usize = 4;

/// Where the outputs lie in a row.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(dead_code))]
pub(in crate::sample) struct Columns<'a> {
    /// In bytes from the row's start.
    starts: &'a [u32],
    furthest: usize,
    /// Fetching at every so many columns leaves out no cache line.
    fetch_every: usize,
    /// How many bytes further on lies a row that will soon be read. It need not be valid.
    pub ahead: isize,
}

impl<'a> Columns<'a> {
    pub fn new(starts: &'a [u32]) -> Self {
        let furthest = starts.iter().max().map_or(0, |&start| start as usize);
        Self { starts, furthest, fetch_every: (64 * starts.len() / (furthest + 1)).max(1), ahead: 0 }
    }

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    fn fetch<const ROWS: usize>(&self, rows: [*const u8; ROWS], eight: &[u32; 8]) {
        let mut at = 0;
        while let Some(&start) = eight.get(at) {
            for row in rows {
                super::prefetch(row.wrapping_offset(self.ahead).wrapping_add(start as usize));
            }
            at += self.fetch_every;
        }
    }

    /// How many outputs the vector code may make, if it reads `bytes` at each column of `row`.
    fn in_vectors(&self, row: &[u8], bytes: usize) -> usize {
        if self.furthest + bytes <= row.len() { self.starts.len() / 8 * 8 } else { 0 }
    }

    fn split_at(self, count: usize) -> (Self, &'a [u32]) {
        let (starts, rest) = self.starts.split_at(count);
        (Self { starts, ..self }, rest)
    }
}

/// The sample at each column, for each of up to three channels.
pub(in crate::sample) fn pick<const N: usize>(
    channels: [&[u8]; N],
    columns: Columns,
    mut out: [&mut [u8]; N],
) {
    assert!(N <= 3 && out.iter().all(|out| out.len() == columns.starts.len()));
    // Android hands interleaved chroma over as two planes, so only the addresses tell that one read serves all.
    let row = channels.into_iter().min_by_key(|channel| channel.as_ptr()).unwrap_or_default();
    let offsets = channels.map(|channel| channel.as_ptr().addr() - row.as_ptr().addr());
    if offsets.iter().any(|&offset| offset >= WORD) {
        return channels.into_iter().zip(out).for_each(|(channel, out)| pick([channel], columns, [out]));
    }
    let (most, rest) = columns.split_at(columns.in_vectors(row, WORD));
    for (channel, out) in channels.into_iter().zip(&mut out) {
        scalar::pick_from(channel, rest, &mut out[most.starts.len()..]);
    }
    dispatch!(pick(row, offsets, most, out))
}

/// The mean of the samples at each column and `step` bytes on, in both `rows`.
pub(in crate::sample) fn pairs(rows: [&[u8]; 2], step: usize, columns: Columns, out: &mut [u8]) {
    assert!((1..WORD).contains(&step) && out.len() == columns.starts.len());
    let (most, rest) =
        columns.split_at(columns.in_vectors(rows[0], WORD).min(columns.in_vectors(rows[1], WORD)));
    scalar::pairs_from(rows, step, rest, &mut out[most.starts.len()..]);
    dispatch!(pairs(rows, step, most, out))
}

/// [`pairs`] for the first three channels of four-byte pixels.
pub(in crate::sample) fn pixel_pairs(rows: [&[u8]; 2], columns: Columns, mut out: [&mut [u8]; 3]) {
    assert!(out.iter().all(|out| out.len() == columns.starts.len()));
    let count = columns.in_vectors(rows[0], 2 * WORD).min(columns.in_vectors(rows[1], 2 * WORD));
    let (most, rest) = columns.split_at(count);
    for (channel, out) in out.iter_mut().enumerate() {
        scalar::pairs_from(rows.map(|row| &row[channel..]), WORD, rest, &mut out[count..]);
    }
    dispatch!(pixel_pairs(rows, most, out))
}
