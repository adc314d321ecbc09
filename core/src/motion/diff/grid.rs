//! A frame as a few mean levels. 8×8 are enough to tell one scene from another, whatever their sizes.

use std::array::from_fn;

use bytemuck::cast;

use super::difference::peak;
use super::signature::{Layout, MOST_COLUMNS};

/// Cells along a side of the fine grid, and in all of the coarse one.
const SIDE: usize = 16;
const CELLS: usize = 8 * 8;
/// Columns whose sums stay in registers all the way down a cell.
const STRIP: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid<const SIDE: usize = 8>([[u8; SIDE]; SIDE]);

impl<const SIDE: usize> Default for Grid<SIDE> {
    fn default() -> Self {
        Self([[0; SIDE]; SIDE])
    }
}

impl Grid<SIDE> {
    pub(super) fn new(samples: &[u8], layout: &Layout) -> Self {
        let part =
            |cell: usize, len: usize| cell * len / SIDE..((cell + 1) * len / SIDE).max(cell * len / SIDE + 1);
        let columns: [_; SIDE] = from_fn(|cell| part(cell, layout.columns));
        let widths: [f32; SIDE] = from_fn(|cell| columns[cell].len() as f32);
        let (mut cells, mut sums) = ([[0; SIDE]; SIDE], [0_u16; MOST_COLUMNS]);
        for (band, cells) in cells.iter_mut().enumerate() {
            // The tallest frame has 2,048 rows of samples, so a band's sums fit.
            let rows = part(band, layout.rows);
            for (strip, sums) in
                sums.as_chunks_mut().0[..layout.columns.div_ceil(STRIP)].iter_mut().enumerate()
            {
                *sums = sum_down(
                    &samples[rows.start * layout.columns + strip * STRIP..],
                    layout.columns,
                    rows.len(),
                );
            }
            // Dividing is left to a loop that the compiler vectorises.
            let totals: [u32; SIDE] =
                from_fn(|cell| sums[columns[cell].clone()].iter().fold(0, |all, &sum| all + u32::from(sum)));
            *cells = from_fn(|cell| (totals[cell] as f32 / (widths[cell] * rows.len() as f32) + 0.5) as u8);
        }
        Self(cells)
    }

    /// Takes from `other` the cells that touch these first and last columns and rows of samples.
    pub(super) fn follow(&mut self, other: &Self, [x, y]: [(usize, usize); 2], layout: &Layout) {
        let cells = |(first, last): (usize, usize), len: usize| {
            first * SIDE / len..((last + 1) * SIDE).div_ceil(len).min(SIDE)
        };
        let columns = cells(x, layout.columns);
        cells(y, layout.rows)
            .for_each(|y| self.0[y][columns.clone()].copy_from_slice(&other.0[y][columns.clone()]));
    }

    pub(super) fn largest_difference(&self, other: &Self) -> u8 {
        peak(self.0.as_flattened(), other.0.as_flattened())
    }

    pub(super) fn halved(&self) -> Grid {
        let sum = |x: usize, y: usize| u16::from(self.0[y][2 * x]) + u16::from(self.0[y][2 * x + 1]);
        Grid(from_fn(|y| from_fn(|x| ((sum(x, 2 * y) + sum(x, 2 * y + 1) + 2) / 4) as u8)))
    }
}

impl Grid {
    fn cells(&self) -> [u8; CELLS] {
        cast(self.0)
    }

    pub fn brightness(&self) -> f32 {
        self.cells().iter().map(|&cell| u32::from(cell)).sum::<u32>() as f32 / CELLS as f32
    }

    /// The mean difference, in 8-bit levels.
    pub fn distance(&self, other: &Self) -> f32 {
        self.cells().iter().zip(&other.cells()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() as f32
            / CELLS as f32
    }

    /// The share of the cells that differ by over half the mean difference.
    pub fn spread(&self, other: &Self) -> f32 {
        let half = self.distance(other) / 2.0;
        let cells =
            self.cells().into_iter().zip(other.cells()).filter(|(a, b)| f32::from(a.abs_diff(*b)) > half);
        cells.count() as f32 / CELLS as f32
    }

    /// The distance with no regard to where each level is, which a pan or a scroll keeps small.
    pub fn distance_in_tones(&self, other: &Self) -> f32 {
        let [own, other] = [*self, *other].map(|mut grid| {
            grid.0.as_flattened_mut().sort_unstable();
            grid
        });
        own.distance(&other)
    }

    /// The correlation: 1 for the same lights and darks, about 0 for unrelated or flat pictures.
    pub fn likeness(&self, other: &Self) -> f32 {
        let [a, b] = [self, other].map(|grid| {
            let mean = grid.brightness();
            grid.cells().map(|cell| f32::from(cell) - mean)
        });
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(1.0)
    }
}

/// The sums of the first columns. Those beyond the end of a row mean nothing.
fn sum_down(samples: &[u8], columns: usize, rows: usize) -> [u16; STRIP] {
    // Two samples are added as one number, and the second's share is taken out afterwards.
    let (mut both, mut seconds, mut padded) = ([0_u16; STRIP / 2], [0_u16; STRIP / 2], [0; STRIP]);
    for y in 0..rows {
        let row = &samples[y * columns..];
        let strip = row.first_chunk().unwrap_or_else(|| {
            padded[..row.len()].copy_from_slice(row);
            &padded
        });
        let pairs = cast::<[u8; STRIP], [u16; STRIP / 2]>(*strip).map(u16::from_le);
        both = from_fn(|at| both[at].wrapping_add(pairs[at]));
        seconds = from_fn(|at| seconds[at] + (pairs[at] >> 8));
    }
    let sums: [_; STRIP / 2] = from_fn(|at| [both[at].wrapping_sub(seconds[at] << 8), seconds[at]]);
    cast(sums)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_is_the_mean_of_its_samples() {
        let mut dice = fastrand::Rng::with_seed(1);
        for (width, height) in [(1, 1), (3, 128), (17, 37), (9, 2)] {
            let layout = Layout::shrunk((SIDE * width, SIDE * height), (1, 1));
            let samples: Vec<u8> = (0..layout.len()).map(|_| dice.u8(100..)).collect();
            let mut sums = [0.0; SIDE * SIDE];
            for (at, &sample) in samples.iter().enumerate() {
                sums[at / layout.columns / height * SIDE + at % layout.columns / width] += f64::from(sample);
            }
            let means = sums.map(|sum| (sum / (width * height) as f64).round() as u8);
            assert_eq!(Grid::new(&samples, &layout), Grid(cast(means)), "cells of {width} by {height}");
        }
    }
}
