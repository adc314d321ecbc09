//! Kernels that weigh nothing: each output is one sample of a plane, or the mean of two by two.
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

/// Where a few rows of outputs lie in a plane.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(dead_code))]
pub(in crate::sample) struct Band<'a> {
    /// In bytes from the plane's start.
    rows: &'a [usize],
    /// The rows that will be read next. They need not be valid.
    next: [usize; Band::ROWS],
    /// In bytes from a row's start.
    columns: &'a [u32],
    furthest: usize,
    /// Fetching at every so many columns leaves out no cache line.
    fetch_every: usize,
}

impl<'a> Band<'a> {
    /// Rows that are read side by side. Memory serves several pages at once sooner than one after another.
    pub const ROWS: usize = 4;

    /// It has no rows until it is put [`at`](Self::at) some.
    pub fn new(columns: &'a [u32]) -> Self {
        let furthest = columns.iter().max().map_or(0, |&column| column as usize);
        let fetch_every = (64 * columns.len() / (furthest + 1)).max(1);
        Self { rows: &[], next: [0; Band::ROWS], columns, furthest, fetch_every }
    }

    pub fn at(self, rows: &'a [usize], next: [usize; Band::ROWS]) -> Self {
        Self { rows, next, ..self }
    }

    fn len(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// Whether the vector code may make the outputs, if it reads `bytes` for each from every one of the `planes`.
    fn suits_vectors(&self, planes: &[&[u8]], bytes: usize) -> bool {
        let end = self.rows.iter().max().map_or(0, |row| row.saturating_add(self.furthest + bytes));
        self.columns.len() >= 8 && planes.iter().all(|plane| end <= plane.len())
    }

    /// Calls `make` with a row in each plane, eight of the columns, and the place of the first of their outputs.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    fn each_eight<const N: usize>(
        &self,
        planes: [&[u8]; N],
        mut make: impl FnMut([*const u8; N], &[u32; 8], usize),
    ) {
        let (width, at) = (self.columns.len(), |row| planes.map(|plane| plane.as_ptr().wrapping_add(row)));
        // The last eight overlap those before them rather than leave a ragged end.
        for x in (0..width.div_ceil(8)).map(|eight| (8 * eight).min(width - 8)) {
            let Some(eight) = self.columns[x..].first_chunk() else { return };
            let mut column = 0;
            while let Some(&start) = eight.get(column) {
                for row in self.next {
                    at(row.wrapping_add(start as usize)).into_iter().for_each(super::prefetch);
                }
                column += self.fetch_every;
            }
            for (y, &row) in self.rows.iter().enumerate() {
                make(at(row), eight, y * width + x);
            }
        }
    }
}

/// The sample at each place, for each of up to three channels.
pub(in crate::sample) fn pick<const N: usize>(channels: [&[u8]; N], band: Band, out: [&mut [u8]; N]) {
    assert!(N <= 3 && out.iter().all(|out| out.len() == band.len()));
    // Android hands interleaved chroma over as two planes, so only the addresses tell that one read serves all.
    let plane = channels.into_iter().min_by_key(|channel| channel.as_ptr()).unwrap_or_default();
    let offsets = channels.map(|channel| channel.as_ptr().addr() - plane.as_ptr().addr());
    if offsets.iter().any(|&offset| offset >= WORD) {
        return channels.into_iter().zip(out).for_each(|(channel, out)| pick([channel], band, [out]));
    }
    if !band.suits_vectors(&[plane], WORD) {
        return channels
            .into_iter()
            .zip(out)
            .for_each(|(channel, out)| scalar::pick(channel, [0], band, [out]));
    }
    dispatch!(pick(plane, offsets, band, out))
}

/// The mean of the samples at each place and `step` bytes on, in both `planes`. The second starts a row further down.
pub(in crate::sample) fn pairs(planes: [&[u8]; 2], step: usize, band: Band, out: &mut [u8]) {
    assert!((1..WORD).contains(&step) && out.len() == band.len());
    if !band.suits_vectors(&planes, WORD) {
        return scalar::pairs(planes, step, band, out);
    }
    dispatch!(pairs(planes, step, band, out))
}

/// [`pairs`] for the first three channels of four-byte pixels.
pub(in crate::sample) fn pixel_pairs(planes: [&[u8]; 2], band: Band, out: [&mut [u8]; 3]) {
    assert!(out.iter().all(|out| out.len() == band.len()));
    if !band.suits_vectors(&planes, 2 * WORD) {
        return scalar::pixel_pairs(planes, band, out);
    }
    dispatch!(pixel_pairs(planes, band, out))
}
