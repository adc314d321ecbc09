//! Scales one patch, a block of the source at a time, so that any reduction takes the same memory.
//!
//! Nothing is rounded until both axes are done, so their order, and with it the rotation, changes no byte.

use std::ops::Range;

use super::PATCH;
use super::luma::{BLOCK, Block};
use super::viewing::{Axis, MOST_TAPS, Tap};
use crate::Result;
use crate::system::memory::Ledger;

/// Pixels that the vertical pass takes at once. With a fixed number the compiler vectorises it.
const LANES: usize = 32;

pub(super) struct Scaler {
    columns: Vec<Tap>,
    rows: Vec<Tap>,
    /// A block's luma, and room for the last row's lanes to run over.
    luma: Vec<u8>,
    /// The block's columns, scaled to the patch's rows.
    strip: Vec<[u16; BLOCK]>,
}

impl Scaler {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            columns: ledger.list(MOST_TAPS)?,
            rows: ledger.list(MOST_TAPS)?,
            luma: ledger.buffer(BLOCK * BLOCK + LANES)?,
            strip: ledger.buffer(PATCH)?,
        })
    }

    /// Takes the axes that run along and across the buffer's rows, each with the patch's position. `out` gets
    /// a line for each pixel of the first.
    pub fn scale(
        &mut self,
        (across, x): (Axis, usize),
        (down, y): (Axis, usize),
        mut read: impl FnMut(&Block, &mut [u8]),
        out: &mut [[u8; PATCH]; PATCH],
    ) {
        across.taps(x, &mut self.columns);
        down.taps(y, &mut self.rows);
        let (bands, mut sums) = (pieces(&self.rows), [[1 << 15; PATCH]; PATCH]);
        let strip: &mut [[u16; BLOCK]; PATCH] =
            self.strip.first_chunk_mut().expect("a row for each of a patch");
        for columns in pieces(&self.columns) {
            let (width, groups) = (columns.len(), columns.len().div_ceil(LANES));
            strip.as_flattened_mut().fill(0);
            for rows in bands.clone() {
                read(&Block { columns: columns.clone(), rows: rows.clone() }, &mut self.luma);
                for (from, to, weight) in within(&self.rows, rows) {
                    let levels = self.luma[from * width..][..groups * LANES].as_chunks().0;
                    for (sums, levels) in strip[to].as_chunks_mut().0.iter_mut().zip(levels) {
                        add_levels(sums, *levels, weight);
                    }
                }
            }
            for (from, to, weight) in within(&self.columns, columns) {
                let column: [u16; PATCH] = std::array::from_fn(|row| strip[row][from % BLOCK]);
                for (sum, level) in sums[to].iter_mut().zip(column) {
                    *sum += u32::from(weight) * u32::from(level);
                }
            }
        }
        out.as_flattened_mut()
            .iter_mut()
            .zip(sums.as_flattened())
            .for_each(|(out, sum)| *out = (sum >> 16) as u8);
    }
}

#[inline(always)]
fn add_levels(sums: &mut [u16; LANES], levels: [u8; LANES], weight: u16) {
    for i in 0..LANES {
        sums[i] += weight * u16::from(levels[i]);
    }
}

/// The source pixels that the taps read, in pieces of a block's side.
fn pieces(taps: &[Tap]) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
    let (first, last) =
        taps.iter().fold((u16::MAX, 0), |(first, last), tap| (first.min(tap[0]), last.max(tap[0])));
    let end = usize::from(last) + 1;
    (usize::from(first)..end).step_by(BLOCK).map(move |start| start..end.min(start + BLOCK))
}

/// The taps that read `piece`, with their source pixel counted from its start.
fn within(taps: &[Tap], piece: Range<usize>) -> impl Iterator<Item = (usize, usize, u16)> {
    taps.iter().filter_map(move |&[from, to, weight]| {
        let from = usize::from(from).wrapping_sub(piece.start);
        (from < piece.len()).then_some((from, usize::from(to), weight))
    })
}
