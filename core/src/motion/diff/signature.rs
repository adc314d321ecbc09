//! A frame's signature: the brightness of short runs along every eighth row, in the buffer's own order.

use std::ops::Range;

use super::runs::{self, RUN};
use crate::frame::{Depth, Family, Run, View};
use crate::{Frame, Region};

/// Enough for 4K. A larger frame has its rows further apart.
pub(super) const MOST_SAMPLES: usize = 1 << 17;
/// A wider frame has longer runs.
pub(super) const MOST_COLUMNS: usize = 2048;
/// A taller frame has its rows further apart.
const MOST_ROWS: usize = 2048;
/// The small letters of 14 px text are this tall, so that a row crosses each.
const ROW_STEP: usize = 8;
/// A small frame has its rows closer together, to keep this many.
const FEWEST_ROWS: usize = 88;

/// Where a signature's samples lie. Two signatures compare only if their layouts are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub columns: usize,
    pub rows: usize,
    /// Pixels across and down from one sample to the next.
    pub step: (usize, usize),
    /// The upright picture, wherever in its buffer it starts.
    view: View,
}

impl Layout {
    pub fn of(frame: &Frame) -> Self {
        let view = frame.view();
        let (across, down) = axes(view);
        let run = RUN.min(across.len).max(across.len.div_ceil(MOST_COLUMNS));
        let columns = across.len / run;
        let step = (down.len / FEWEST_ROWS)
            .clamp(1, ROW_STEP)
            .max(down.len.div_ceil(MOST_ROWS.min(MOST_SAMPLES / columns)));
        let view = View { x: Run { start: 0, ..view.x }, y: Run { start: 0, ..view.y }, ..view };
        Self { columns, rows: down.len / step, step: (run, step), view }
    }

    /// An upright plane that was shrunk from a picture of `size`, with a sample for each of its pixels.
    pub fn shrunk((columns, rows): (usize, usize), size: (u32, u32)) -> Self {
        let step = ((size.0 as usize / columns).max(1), (size.1 as usize / rows).max(1));
        let run = |len| Run { start: 0, len, reversed: false };
        Self {
            columns,
            rows,
            step,
            view: View { x: run(columns * step.0), y: run(rows * step.1), transposed: false },
        }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The columns and rows of the samples that touch a part of the upright picture.
    pub fn covering(&self, region: Region) -> (Range<usize>, Range<usize>) {
        let (across, down) = axes(self.view.part(region));
        let samples = |run: Run, step: usize, count: usize| {
            (run.start / step).min(count)..(run.start + run.len).div_ceil(step).min(count)
        };
        (samples(across, self.step.0, self.columns), samples(down, self.step.1, self.rows))
    }

    /// The first row of the buffer that is read.
    fn top(&self, frame: &Frame) -> usize {
        axes(frame.view()).1.start + self.step.1 / 2
    }

    /// Fills `samples`, which has room for exactly this layout.
    pub fn read(&self, frame: &Frame, samples: &mut [u8]) {
        let ((across, _), plane) = (axes(frame.view()), frame.planes[0]);
        let stride = plane.pixel_stride;
        let (family, depth) = (frame.anatomy.family, frame.anatomy.depth);
        let pixel: &[u8] = match (family, depth) {
            (Family::Rgb, _) => &[255, 255, 255, 0],
            (_, Depth::Eight) => &[255],
            _ => &[0, 255],
        };
        let mask = std::array::from_fn(|at| pixel[at % pixel.len()]);
        let tight = stride == frame.anatomy.pixel_bytes[0] && self.step.0 == RUN && depth != Depth::Float;
        let rows = &plane.data[self.top(frame) * plane.row_stride + across.start * stride..];
        // A lone row's stride may be anything.
        let (pitch, columns) = (plane.row_stride.saturating_mul(self.step.1), self.columns);
        let mut each_row = |fill: &dyn Fn(&[u8], &mut [u8])| {
            samples.chunks_exact_mut(columns).enumerate().for_each(|(y, out)| fill(&rows[y * pitch..], out));
        };
        match (tight, stride) {
            (true, 1) => runs::means::<1>(rows, pitch, &mask, columns, samples),
            (true, 2) if depth == Depth::TenLow => each_row(&runs::means_of_low_bits),
            (true, 2) => runs::means::<2>(rows, pitch, &mask, columns, samples),
            (true, 3) => runs::means::<3>(rows, pitch, &mask, columns, samples),
            (true, 4) => runs::means::<4>(rows, pitch, &mask, columns, samples),
            _ => each_row(&|row, out| {
                for (x, out) in out.iter_mut().enumerate() {
                    let run = x * self.step.0..(x + 1) * self.step.0;
                    let sum: usize = run.map(|x| thrice_level(&row[x * stride..], family, depth)).sum();
                    *out = (sum / (3 * self.step.0)) as u8;
                }
            }),
        }
    }
}

/// The runs along the buffer's rows and down its columns.
fn axes(view: View) -> (Run, Run) {
    if view.transposed { (view.y, view.x) } else { (view.x, view.y) }
}

fn thrice_level(pixel: &[u8], family: Family, depth: Depth) -> usize {
    match (family, depth) {
        (Family::Rgb, _) => pixel[..3].iter().map(|&byte| usize::from(byte)).sum(),
        (_, Depth::Eight) => 3 * usize::from(pixel[0]),
        (_, Depth::TenHigh | Depth::Sixteen) => 3 * usize::from(pixel[1]),
        (_, Depth::TenLow) => 3 * (usize::from(u16::from_le_bytes([pixel[0], pixel[1]]) >> 2).min(255)),
        (_, Depth::Float) => {
            let value = f32::from_le_bytes([pixel[0], pixel[1], pixel[2], pixel[3]]);
            if value.is_finite() { (value.clamp(0.0, 1.0) * 765.0).round() as usize } else { 0 }
        }
    }
}
