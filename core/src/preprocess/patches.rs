//! Native-resolution luma patches, placed where the thumbnail shows detail.

use super::kernels::{self, DETAIL_CELLS, DetailGrid, Mix};
use super::resample::{Canvas, Plan, Resampler, luma_row, place};
use super::taps::Filter;
use crate::frame::{Depth, Family, Run, View};
use crate::memory::Ledger;
use crate::{Frame, Matrix, Result};

pub(super) const PATCHES: usize = 16;
pub(super) const PATCH_SIDE: usize = 64;
const AREA: usize = PATCH_SIDE * PATCH_SIDE;
/// BT.709 luma in 256ths. Every format is brought to these weights, so that all give the same patch.
const LUMA: [u8; 3] = [54, 183, 19];

pub(super) struct Patcher {
    /// Y, U, V and luma of one patch, in buffer orientation.
    scratch: Vec<u8>,
}

impl Patcher {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        Ok(Self { scratch: ledger.buffer(4 * AREA)? })
    }

    /// `green` starts at the thumbnail's green plane.
    pub fn gather(
        &mut self,
        frame: &Frame,
        view: View,
        green: &[u8],
        resampler: &mut Resampler,
        out: &mut [u8],
    ) {
        let mut grid = [0; DETAIL_CELLS * DETAIL_CELLS];
        kernels::detail(green, &mut grid);
        let views: [View; PATCHES] = std::array::from_fn(|_| {
            let (x, y) = take_best_cell(&mut grid);
            View { x: around_cell(view.x, x), y: around_cell(view.y, y), ..view }
        });
        let step = frame.planes[0].pixel_stride;
        let direct = view.x.len.min(view.y.len) >= PATCH_SIDE
            && frame.anatomy.depth == Depth::Eight
            && !frame.is_hdr()
            && frame.anatomy.pixel_bytes[0] == step
            && step != 3;
        for (index, (&view, out)) in views.iter().zip(out.chunks_exact_mut(AREA)).enumerate() {
            if direct {
                self.copy(frame, view, views[(index + 1).min(PATCHES - 1)], out);
            } else {
                let canvas =
                    Canvas { data: out, row_stride: PATCH_SIDE, plane_stride: AREA, luma: Some(weights()) };
                resampler.draw(frame, Plan::stretch(view, PATCH_SIDE, PATCH_SIDE, Filter::Copy), canvas);
            }
        }
    }

    /// The common formats need no filter tables. The `next` patch is fetched into the cache meanwhile.
    fn copy(&mut self, frame: &Frame, view: View, next: View, out: &mut [u8]) {
        let in_buffer = |view: View| if view.transposed { (view.y, view.x) } else { (view.x, view.y) };
        let ((columns, rows), (next_columns, next_rows)) = (in_buffer(view), in_buffer(next));
        let (plane, family) = (frame.planes[0], frame.anatomy.family);
        let step = plane.pixel_stride;
        let mut byte_weights = [0; 4];
        frame.anatomy.channels.iter().zip(LUMA).for_each(|(at, weight)| byte_weights[at.offset] = weight);

        let (yuv, luma) = self.scratch.split_at_mut(3 * AREA);
        let first = if family == Family::Yuv { &mut yuv[..AREA] } else { &mut *luma };
        for (y, to) in first.chunks_exact_mut(PATCH_SIDE).enumerate() {
            let coming = &plane.data[(next_rows.start + y) * plane.row_stride + next_columns.start * step..];
            (0..=step).for_each(|line| kernels::prefetch(coming.as_ptr().wrapping_add(64 * line)));
            let from = &plane.data[rows.slice(y, 1).start * plane.row_stride + columns.start * step..];
            if family == Family::Rgb {
                kernels::luma(from, byte_weights, to);
            } else {
                to.copy_from_slice(&from[..PATCH_SIDE]);
            }
        }
        if family == Family::Yuv {
            let mut matrix = luma_row(weights(), frame.color.to_rgb(Depth::Eight));
            if frame.color.matrix == Matrix::Bt709 {
                // Y is already the luma we want, so chroma is left unread.
                matrix = [matrix[0], 0.0, 0.0, matrix[3] + 128.0 * (matrix[1] + matrix[2])];
            } else {
                spread_chroma(frame, (columns, rows), (next_columns, next_rows), &mut yuv[AREA..]);
            }
            kernels::mix([&yuv[..AREA], &yuv[AREA..], &yuv[2 * AREA..]], Mix::new(matrix), luma);
        }
        if columns.reversed {
            for row in luma.as_chunks_mut::<PATCH_SIDE>().0 {
                let words: [u64; PATCH_SIDE / 8] = bytemuck::cast(*row);
                let mut flipped = words.map(u64::swap_bytes);
                flipped.reverse();
                *row = bytemuck::cast(flipped);
            }
        }
        place(luma, PATCH_SIDE, view.transposed, out, PATCH_SIDE);
    }
}

fn weights() -> [f32; 3] {
    LUMA.map(|weight| f32::from(weight) / 256.0)
}

/// Fills a U and a V plane with the sample that covers each pixel of the patch, and fetches the `next` one's.
fn spread_chroma(frame: &Frame, (columns, rows): (Run, Run), next: (Run, Run), out: &mut [u8]) {
    // One sample more than half a patch serves an odd start. The rest rounds it up to whole vectors.
    const SAMPLES: usize = PATCH_SIDE / 2 + 8;
    let odd = columns.start % 2;
    for (at, out) in frame.anatomy.channels[1..].iter().zip(out.chunks_exact_mut(AREA)) {
        let plane = frame.planes[at.plane];
        let (step, stride) = (plane.pixel_stride, plane.row_stride);
        let start = |(columns, rows): (Run, Run), y: usize| {
            rows.slice(y, 1).start / 2 * stride + columns.start / 2 * step + at.offset
        };
        // Two rows share their samples, except the first and last of a patch that starts between them.
        let alone = (rows.slice(0, 1).start / 2 != rows.slice(1, 1).start / 2).into();
        let (first, rest) = out.as_chunks_mut::<PATCH_SIDE>().0.split_at_mut(alone);
        let (mut doubled, mut y) = ([0_u16; SAMPLES], 0);
        for pair in first.chunks_mut(1).chain(rest.chunks_mut(2)) {
            let coming = plane.data[start(next, y)..].as_ptr();
            kernels::prefetch(coming);
            kernels::prefetch(coming.wrapping_add(step * PATCH_SIDE / 2));
            let from = &plane.data[start((columns, rows), y)..];
            let twice = |(to, sample): (&mut u16, u16)| *to = (sample & 0xFF) * 0x101;
            let to = doubled.iter_mut();
            match (step, from.first_chunk::<{ 2 * SAMPLES }>()) {
                // With a fixed step and length the compiler vectorises these two.
                (1, Some(from)) => to.zip(from.iter().map(|&sample| sample.into())).for_each(twice),
                (2, Some(from)) => {
                    to.zip(from.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))).for_each(twice)
                }
                _ => to.zip(from.iter().step_by(step).map(|&sample| sample.into())).for_each(twice),
            }
            for to in &mut *pair {
                to.copy_from_slice(&bytemuck::cast_slice(&doubled)[odd..][..PATCH_SIDE]);
            }
            y += pair.len();
        }
    }
}

/// Picks the cell with the most detail. Its neighbours are ruled out and cells near it count for less, so
/// patches spread over a busy frame and gather on the few lines of text of a bare one.
fn take_best_cell(grid: &mut DetailGrid) -> (usize, usize) {
    let most = grid.iter().copied().max().unwrap_or(0);
    let best = grid.iter().position(|&detail| detail == most).unwrap_or(0);
    let (x, y) = (best % DETAIL_CELLS, best / DETAIL_CELLS);
    let near = |centre: usize| centre.saturating_sub(3)..(centre + 4).min(DETAIL_CELLS);
    for row in near(y) {
        for column in near(x) {
            let cell = &mut grid[row * DETAIL_CELLS + column];
            *cell = if row.abs_diff(y) <= 1 && column.abs_diff(x) <= 1 { -1 } else { *cell >> 1 };
        }
    }
    (x, y)
}

fn around_cell(run: Run, cell: usize) -> Run {
    let len = run.len.min(PATCH_SIDE);
    let centre = (2 * cell + 1) * run.len / (2 * DETAIL_CELLS);
    run.slice(centre.saturating_sub(PATCH_SIDE / 2).min(run.len - len), len)
}
