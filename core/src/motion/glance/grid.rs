//! A frame as 8×8 mean levels: enough to tell one scene from another, whatever their sizes.

use super::signature::{Layout, MOST_COLUMNS};

const SIDE: usize = 8;
const CELLS: usize = SIDE * SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid([u8; CELLS]);

impl Default for Grid {
    fn default() -> Self {
        Self([0; CELLS])
    }
}

impl Grid {
    pub(super) fn new(samples: &[u8], layout: &Layout) -> Self {
        let part =
            |cell: usize, len: usize| cell * len / SIDE..((cell + 1) * len / SIDE).max(cell * len / SIDE + 1);
        let (mut cells, mut sums) = ([0; CELLS], [0_u16; MOST_COLUMNS]);
        let sums = &mut sums[..layout.columns];
        for (band, cells) in cells.chunks_exact_mut(SIDE).enumerate() {
            // The tallest frame has 2,048 rows of samples, so a band's sums fit.
            let rows = part(band, layout.rows);
            sums.fill(0);
            for row in samples.chunks_exact(layout.columns).skip(rows.start).take(rows.len()) {
                sums.iter_mut().zip(row).for_each(|(sum, &sample)| *sum += u16::from(sample));
            }
            for (cell, mean) in cells.iter_mut().enumerate() {
                let sums = &sums[part(cell, layout.columns)];
                let count = (sums.len() * rows.len()) as u32;
                *mean = ((sums.iter().map(|&sum| u32::from(sum)).sum::<u32>() + count / 2) / count) as u8;
            }
        }
        Self(cells)
    }

    pub fn brightness(&self) -> f32 {
        self.0.iter().map(|&cell| u32::from(cell)).sum::<u32>() as f32 / CELLS as f32
    }

    /// The mean difference, in 8-bit levels.
    pub fn distance(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() as f32 / CELLS as f32
    }

    /// The share of the cells that differ by over half the mean difference.
    pub fn spread(&self, other: &Self) -> f32 {
        let half = self.distance(other) / 2.0;
        let cells = self.0.iter().zip(&other.0).filter(|(a, b)| f32::from(a.abs_diff(**b)) > half);
        cells.count() as f32 / CELLS as f32
    }

    /// The distance with no regard to where each level is, which a pan or a scroll keeps small.
    pub fn distance_in_tones(&self, other: &Self) -> f32 {
        let [own, other] = [*self, *other].map(|mut grid| {
            grid.0.sort_unstable();
            grid
        });
        own.distance(&other)
    }

    /// The correlation: 1 for the same lights and darks, about 0 for unrelated or flat pictures.
    pub fn likeness(&self, other: &Self) -> f32 {
        let [a, b] = [self, other].map(|grid| {
            let mean = grid.brightness();
            grid.0.map(|cell| f32::from(cell) - mean)
        });
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(1.0)
    }
}
