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

    /// What [`scale`](Self::scale) makes of a block twice a patch's side, but lying as the block does.
    pub fn halve(&mut self, read: impl FnOnce(&mut [u8]), out: &mut [[u8; PATCH]; PATCH]) {
        read(&mut self.luma);
        let pair = |two: [u8; 2]| (u16::from_le_bytes(two) & 0xFF) + (u16::from_le_bytes(two) >> 8);
        for (out, rows) in out.iter_mut().zip(self.luma.as_chunks::<2>().0.as_chunks::<{ 2 * PATCH }>().0) {
            for (x, out) in out.iter_mut().enumerate() {
                *out = ((pair(rows[x]) + pair(rows[PATCH + x]) + 2) >> 2) as u8;
            }
        }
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

#[cfg(test)]
mod tests {
    use super::super::viewing::Scale;
    use super::*;
    use crate::frame::{Run, View};

    #[test]
    fn halving_gives_the_bytes_that_the_taps_do() {
        let (mut dice, mut scaler) =
            (fastrand::Rng::with_seed(1), Scaler::new(&mut Ledger::default()).unwrap());
        let picture: Vec<[u8; 300]> = (0..300).map(|_| std::array::from_fn(|_| dice.u8(..))).collect();
        let read = |block: &Block, to: &mut [u8]| {
            let levels = picture[block.rows.clone()].iter().flat_map(|row| &row[block.columns.clone()]);
            to.iter_mut().zip(levels).for_each(|(to, level)| *to = *level);
        };
        for position in 0..224 {
            let (start, len, reversed) = (dice.usize(..20), 2 * dice.usize(PATCH..140), dice.bool());
            let (run, half) = (Run { start, len, reversed }, len as u32 / 2);
            let axis =
                Axis::new(run, Scale::of(View { x: run, y: run, transposed: false }, Some((half, half))));
            assert!(axis.is_halved());
            let [columns, rows] = [position, 223 - position].map(|at| axis.reach_in_buffer(at));
            let [mut scaled, mut halved] = [[[0; PATCH]; PATCH]; 2];
            scaler.scale((axis, position), (axis, 223 - position), read, &mut scaled);
            scaler.halve(|to| read(&Block { columns, rows }, to), &mut halved);
            let lying = |at: usize| if reversed { PATCH - 1 - at } else { at };
            assert_eq!(scaled, std::array::from_fn(|x| std::array::from_fn(|y| halved[lying(y)][lying(x)])));
        }
    }
}
